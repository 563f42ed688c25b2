"""What the agent is shown: the best candidates, and the rules already in force."""

from __future__ import annotations

from typing import Any, NamedTuple

from promoter.agent.answers import for_a_shell
from promoter.promotion.candidates import Candidate
from promoter.promotion.promotion import Promotion
from promoter.rules.groups import Group
from promoter.rules.repeats import LIKELY, subject_terms
from promoter.text import words
from promoter.text.inert import inert
from promoter.workspace.rules_in_force import Rule, rules_in_force

END = "END OF BRIEF"
# The answer must fit one Bash call of about 9,900 characters, and the brief 29,000.
MOST_CANDIDATES = 20
_CANDIDATES_LIMIT, _RULES_LIMIT, _NEAR_LIMIT = 17_000, 8_000, 2_500
_SHOWN = {
    "problem": 200,
    "error": 160,
    "cause": 240,
    "fix": 420,
    "action": 260,
    "context": 160,
    "resolution": 200,
}


class Brief(NamedTuple):
    """`near` are entries that do not qualify alone, but may repeat a candidate."""

    candidates: list[Candidate]
    near: list[Group]
    rules: list[Rule]
    text: str


def make_brief(promotion: Promotion) -> Brief:
    verdicts = promotion.judge.verdicts
    codes = {c.group.name: verdicts[c.lead.entry.handle].code for c in promotion.candidates}
    ready = [c for c in promotion.candidates if codes[c.group.name] in ("qualified", "budget")]
    has_room = "qualified" in codes.values() or "budget" not in codes.values()
    pool = [*ready, *promotion.judge.unworded] if has_room else []
    # What has room comes first, so that a full MEMORY.md cannot hide a global lesson.
    pool.sort(key=lambda candidate: codes.get(candidate.group.name) != "qualified")
    cards = _fitting([_card(c, promotion) for c in pool[:MOST_CANDIDATES]], _CANDIDATES_LIMIT)
    chosen = pool[: len(cards)]
    if not chosen:
        return Brief([], [], [], "")
    subjects = {
        c.group.name: subject_terms(c.lead.gist) | words.terms(c.lead.entry.prose[:400])
        for c in chosen
    }
    rules = _closest_rules(rules_in_force(promotion.workspace.lines), list(subjects.values()))
    near = _near(promotion, subjects)
    others = {**subjects, **{rule.where: words.terms(rule.text) for rule in rules if rule.lesson}}
    others.update({group.name: subject_terms(group.members[0].gist) for group in near})
    for card in cards:
        scores = {
            name: words.overlap(subjects[card["id"]], terms) for name, terms in others.items()
        }
        like = [name for name in scores if name != card["id"] and scores[name] >= LIKELY]
        card.update(
            {"like": sorted(like, key=scores.__getitem__, reverse=True)[:3]} if like else {}
        )
    sections = {
        f"CANDIDATES ({len(chosen)}; {len(pool) - len(chosen)} more wait for the next run)": cards,
        "NEAR (not candidates; merge one only if it repeats a candidate)": [
            _near_card(g) for g in near
        ],
        "RULES IN FORCE": [_rule_card(rule) for rule in rules],
    }
    blocks = (
        "\n".join([title, *map(for_a_shell, rows)]) for title, rows in sections.items() if rows
    )
    return Brief(chosen, near, rules, "\n\n".join(blocks))


def _card(candidate: Candidate, promotion: Promotion) -> dict[str, Any]:
    entry = candidate.lead.entry
    card: dict[str, Any] = {"id": candidate.group.name, "kind": entry.kind}
    card.update(_shown(candidate.lead.gist.evidence))
    if "fix" not in card:
        has_text = "fix" in candidate.evidence()
        card.update({"text": _clip(entry.prose or entry.title, 600)} if has_text else {"fix": None})
    if candidate.occurrences > 1:
        card["seen"] = candidate.occurrences
    if candidate.group.name in promotion.named:
        card["named_by_user"] = True
    return card


def _near_card(group: Group) -> dict[str, Any]:
    evidence = group.members[0].gist.evidence
    return {
        "id": group.name,
        **{k: _clip(evidence[k], 140) for k in ("problem", "cause", "fix") if k in evidence},
    }


def _rule_card(rule: Rule) -> dict[str, Any]:
    return {"id" if rule.lesson else "at": rule.where, "rule": _clip(rule.text, 240)}


def _shown(evidence: dict[str, str]) -> dict[str, str]:
    return {
        name: _clip(evidence[name], limit) for name, limit in _SHOWN.items() if name in evidence
    }


def _clip(text: str, limit: int) -> str:
    text = inert(text[: limit * 4].replace("```text", "```"))
    return text if len(text) <= limit else f"{text[:limit]}… [cut]"


def _fitting(cards: list[dict[str, Any]], limit: int) -> list[dict[str, Any]]:
    for count, card in enumerate(cards):
        limit -= len(for_a_shell(card)) + 50
        if limit < 0:
            return cards[:count]
    return cards


def _closest_rules(rules: list[Rule], subjects: list[frozenset[str]]) -> list[Rule]:
    """All of them when they fit; otherwise those nearest to the candidates."""
    nearest = sorted(
        rules, key=lambda rule: -max(words.overlap(words.terms(rule.text), s) for s in subjects)
    )
    kept = {
        id(rule)
        for rule in nearest[: len(_fitting([_rule_card(r) for r in nearest], _RULES_LIMIT))]
    }
    return [rule for rule in rules if id(rule) in kept]


def _near(promotion: Promotion, subjects: dict[str, frozenset[str]]) -> list[Group]:
    near = [
        group
        for group in promotion.groups
        if not group.lesson
        and group.name not in subjects
        and not group.members[0].gist.is_garbled
        and promotion.judge.verdicts[group.name].code in ("incomplete", "unconfirmed", "too_young")
        and any(
            words.overlap(subject_terms(group.members[0].gist), s) >= LIKELY
            for s in subjects.values()
        )
    ]
    return near[: len(_fitting([_near_card(group) for group in near[:20]], _NEAR_LIMIT))]
