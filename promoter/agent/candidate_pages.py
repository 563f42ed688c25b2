"""The pages on which the agent judges journal entries, and the checks on its answers."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from promoter.agent.answers import (
    FLAGS,
    Answers,
    BadAnswer,
    Forms,
    check_grounded,
    clipped,
    read_answer,
    size_of,
)
from promoter.agent.likely_repeats import kept_together, likely_repeats
from promoter.agent.protocol import sections
from promoter.agent.shown_rules import nearest_rules, worded_records
from promoter.promotion.candidates import Candidate
from promoter.promotion.promotion import Promotion
from promoter.rules.groups import Group
from promoter.workspace.rules_in_force import Rule, rules_in_force

FORMS: Forms = {
    "promote": (set(), {"title", "rule", *FLAGS}),
    "merge": ({"into"}, set()),
    "hold": ({"reason"}, set()),
}
MOST_PAGES = 10
# The answer to a page must fit one shell command, and the page one command's output.
MOST_CANDIDATES = 20
_RECORDS_LIMIT, _RULES_LIMIT = 19_000, 8_000
_MOST_COMPARED = 400
_SHOWN = {
    "problem": 200,
    "error": 160,
    "cause": 240,
    "fix": 420,
    "action": 260,
    "context": 160,
    "resolution": 200,
}
PageRecord = dict[str, Any]


class CandidatePage:
    """`near` are entries that do not qualify alone, but may repeat another entry or a lesson."""

    section, forms = "CANDIDATES", FORMS

    def __init__(self, promotion: Promotion) -> None:
        self._promotion = promotion
        self.candidates: dict[str, PageRecord] = {}
        self.near: dict[str, PageRecord] = {}

    def has_room_for(self, candidates: dict[str, PageRecord], near: dict[str, PageRecord]) -> bool:
        records = (*self._records, *candidates.values(), *near.values())
        is_few = len(self.candidates) + len(candidates) <= MOST_CANDIDATES
        return is_few and sum(map(size_of, records)) <= _RECORDS_LIMIT

    def text(self, earlier: Answers) -> str:
        promoted = worded_records(earlier, "promote")
        rules = nearest_rules(self._rules, promoted, self._records, _RULES_LIMIT)
        shown = {record.get("id") for record in (*self._records, *rules)}
        return sections(
            {
                "CANDIDATES": [
                    _with_shown_likes(record, shown) for record in self.candidates.values()
                ],
                "NEAR": [_with_shown_likes(record, shown) for record in self.near.values()],
                "RULES IN FORCE": rules,
            }
        )

    def read(self, answer: str, earlier: Answers, is_partial: bool = False) -> Answers:
        given = read_answer(answer, FORMS, [*self.candidates, *self.near])
        undecided = [name for name in self.candidates if name not in given]
        if undecided and not is_partial:
            raise BadAnswer(f"there is no decision for {', '.join(undecided)}")
        hosts = {rule.where for rule in self._rules if rule.lesson}
        hosts.update(name for name, one in {**earlier, **given}.items() if one["do"] == "promote")
        for name, decision in given.items():
            merged = [other for other in given if given[other].get("into") == name]
            if decision["do"] == "promote" and name in self.near and not merged:
                raise BadAnswer(f"{name} is no candidate, unless a repeat is merged into it")
            if decision["do"] != "promote" and name in self._promotion.named:
                raise BadAnswer(f"the user named {name}, so it must be promoted")
            if decision["do"] == "merge" and decision["into"] not in hosts:
                raise BadAnswer(
                    f'"into" of {name} must be a promoted candidate or a rule with an id'
                )
            if decision["do"] == "promote":
                wording = f"{decision.get('title', '')} {decision.get('rule', '')}"
                check_grounded(name, wording, self._said_in([name, *merged]))
        # What is left out of NEAR, or held there, goes on waiting for its own criteria.
        judged = (name for name in self.near if name in given or not is_partial)
        apart = [name for name in judged if given.get(name, {"do": "hold"})["do"] == "hold"]
        return {**given, **{name: {"do": "apart"} for name in apart}}

    @property
    def _records(self) -> list[PageRecord]:
        return [*self.candidates.values(), *self.near.values()]

    @cached_property
    def _rules(self) -> list[Rule]:
        return rules_in_force(self._promotion.workspace.lines)

    def _said_in(self, names: list[str]) -> str:
        groups = (group for group in self._promotion.groups if group.name in names)
        return " ".join(member.entry.text() for group in groups for member in group.members)


def candidate_pages(promotion: Promotion) -> list[CandidatePage]:
    """Best first, with likely repeats on one page."""
    candidates = {one.group.name: one for one in _pool(promotion)[: MOST_PAGES * MOST_CANDIDATES]}
    near = {group.name: group for group in _not_qualified(promotion, candidates)}
    groups = [*(candidate.group for candidate in candidates.values()), *near.values()]
    lessons = [group for group in promotion.groups if group.lesson and not group.lesson.retired]
    likes = likely_repeats([*groups, *lessons], len(groups))
    pages: list[CandidatePage] = []
    for cluster in kept_together(likes):
        if not any(n in candidates or (likes[n] and _is_new(near[n], promotion)) for n in cluster):
            continue
        records = {n: _record(candidates[n], promotion) for n in cluster if n in candidates}
        near_records = {n: _near_record(near[n]) for n in cluster if n in near}
        for name, record in (*records.items(), *near_records.items()):
            record["like"] = likes[name]
        page = next((page for page in pages if page.has_room_for(records, near_records)), None)
        if not page and len(pages) < MOST_PAGES:
            pages.append(page := CandidatePage(promotion))
        if page:
            page.candidates.update(records)
            page.near.update(near_records)
    return pages


def _pool(promotion: Promotion) -> list[Candidate]:
    verdicts = promotion.judge.verdicts
    codes = {c.group.name: verdicts[c.lead.entry.handle].code for c in promotion.candidates}
    if "budget" in codes.values() and "qualified" not in codes.values():
        return []
    ready = [c for c in promotion.candidates if codes[c.group.name] in ("qualified", "budget")]
    # What has room comes first, so that a full MEMORY.md cannot hide a global lesson.
    pool = [*ready, *promotion.judge.unworded]
    return sorted(pool, key=lambda candidate: codes.get(candidate.group.name) != "qualified")


def _not_qualified(promotion: Promotion, candidates: dict[str, Candidate]) -> list[Group]:
    """Newest first. What was held as a one-off is among them, since a repeat shows it was none."""
    verdicts, holds = promotion.judge.verdicts, promotion.workspace.holds

    def is_open(group: Group) -> bool:
        verdict, hold = verdicts[group.name], holds.get(group.name)
        is_held_back = verdict.code == "held" and bool(hold)
        return verdict.code in ("incomplete", "unconfirmed", "too_young") or is_held_back

    groups = [
        group
        for group in promotion.groups
        if not (group.lesson or group.name in candidates or promotion.selection.ids)
        and not group.members[0].gist.is_garbled
        and is_open(group)
    ]
    return sorted(groups, key=lambda g: g.members[0].entry.date, reverse=True)[:_MOST_COMPARED]


def _is_new(group: Group, promotion: Promotion) -> bool:
    return group.name not in promotion.workspace.holds


def _record(candidate: Candidate, promotion: Promotion) -> PageRecord:
    entry, evidence = candidate.lead.entry, candidate.lead.gist.evidence
    record: PageRecord = {"id": candidate.group.name, "kind": entry.kind}
    record.update({key: clipped(evidence[key], n) for key, n in _SHOWN.items() if key in evidence})
    if "fix" not in record:
        has_text = "fix" in candidate.evidence()
        record.update(
            {"text": clipped(entry.prose or entry.title, 700)} if has_text else {"fix": None}
        )
    more = entry.first("details", "symptom") or entry.prose
    if more and "text" not in record and more not in evidence.values():
        record["background"] = clipped(more, 240)
    if candidate.occurrences > 1:
        record["seen"] = candidate.occurrences
    if candidate.group.name in promotion.named:
        record["named_by_user"] = True
    return record


def _near_record(group: Group) -> PageRecord:
    entry, evidence = group.members[0].entry, group.members[0].gist.evidence
    shown = (key for key in ("problem", "error", "cause", "fix") if key in evidence)
    record: PageRecord = {key: clipped(evidence[key], min(_SHOWN[key], 240)) for key in shown}
    return {"id": group.name, **(record or {"text": clipped(entry.prose, 240)})}


def _with_shown_likes(record: PageRecord, shown: set[Any]) -> PageRecord:
    like = [name for name in record["like"] if name in shown]
    return {key: value for key, value in {**record, "like": like}.items() if value != []}
