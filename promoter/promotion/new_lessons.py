"""Turns candidates into lessons, best first, until there is no more room."""

from __future__ import annotations

import os
from collections.abc import Set
from functools import cached_property

from promoter.editing import budget, lesson_fields
from promoter.editing.changeset import Changeset
from promoter.journal.entry import NATIVE, Notice
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM, Lesson, Scope, protection_of
from promoter.promotion.candidates import Candidate, Judge
from promoter.promotion.existing_lessons import promote
from promoter.promotion.older_plugin import OlderLessons
from promoter.promotion.selection import Decision
from promoter.refusal import Refusal
from promoter.rules.criteria import VerdictCode
from promoter.rules.groups import Group
from promoter.rules.line_check import flaw_of
from promoter.rules.repeats import says_the_same
from promoter.rules.wording import word
from promoter.store import gate
from promoter.store.memo import Memo
from promoter.store.offers import Offer, item_id
from promoter.store.plan import Event
from promoter.text.inert import inert, inert_title
from promoter.workspace.lookup import by_name, only_group_named
from promoter.workspace.rules_in_force import conflict_with, rule_of, rules_that_may_load

# A shorter line may fit where a longer one did not, but only so many are tried.
MAX_MISSES = 10


class NewLessons:
    """`disputes` gathers pairs of this run's own candidates that contradict each other."""

    def __init__(
        self, changes: Changeset, judge: Judge, groups: list[Group], may_widen: Set[str]
    ) -> None:
        self._may_widen = may_widen
        self.changes, self.judge, self.groups = changes, judge, groups
        self.workspace = changes.workspace
        # A journal that is imported would otherwise hold back its own entries.
        journals = set(map(os.path.realpath, self.workspace.journals))
        loaded = (file.file for file in self.workspace.loaded.files)
        imported = {path for path in loaded if os.path.realpath(path) in journals}
        self.rules = [
            rule for rule in rules_that_may_load(changes.lines) if rule.file not in imported
        ]
        self.disputes: dict[str, str] = {}
        self.waiting: dict[Scope, Candidate] = {}
        self.placed: dict[str, Candidate] = {}
        self._misses: dict[str, list[budget.OverBudget]] = {}
        self._older = OlderLessons(changes)
        self.memo = Memo(self.workspace.context, f"wordings in {self.workspace.project.root}")

    def place(
        self, candidate: Candidate, asked: Scope | None, is_named: bool, decision: Decision | None
    ) -> None:
        if where := self._older.target_with(candidate.members[0]):
            self._close_as_older(candidate, where)
            return
        target, why, is_suggested = self._target(candidate, asked)
        replaces = self._superseded(candidate)
        misses = self._misses.setdefault(target, [])
        if len(misses) >= MAX_MISSES and not replaces:
            self.judge.skip_for_lack_of_room(candidate.members, misses[-1], candidate.group.name)
            return
        try:
            if not replaces:
                self.changes.check_budget(target)
            evidence = candidate.evidence()
            wording = self._wording(candidate, evidence, decision)
            if not (is_named or (decision and decision.rule)) and (
                flaw := self._flaw(candidate, evidence, target, wording)
            ):
                self.judge.leave_to_agent(candidate, flaw)
                return
            lesson = self._lesson(candidate, evidence, target, wording)
            objection = None if is_named else self._objection(candidate, lesson, replaces)
            if objection:
                self.judge.skip(candidate.members, *objection, candidate.group.name)
                return
            reason = "; ".join(
                filter(None, (candidate.reason, why, replaces and f"replaces {replaces.id}"))
            )
            self.changes.put(lesson, "promoted", reason, replaces)
        except budget.OverBudget as refusal:
            if target == TEAM and isinstance(refusal, budget.UnloadedTarget):
                raise
            misses.append(refusal)
            if not isinstance(refusal, budget.UnusableTarget):
                self.waiting.setdefault(target, candidate)
            self.judge.skip_for_lack_of_room(candidate.members, refusal, candidate.group.name)
            return
        if target == GLOBAL and not asked and candidate.lead.may_go_global:
            self.changes.earned_global.add(lesson.id)
        promote(self.changes, self.judge, candidate.members, lesson, reason)
        if is_named and not replaces and (clash := conflict_with(rule_of(lesson), self.rules)):
            way_out = (
                f"promote-memory retire {clash[0].where}" if clash[0].lesson else "edit that line"
            )
            self.changes.messages.append(
                f"Warning: both load now. {clash[1]}; to fix that: {way_out}"
            )
        self.placed[lesson.id] = candidate
        self.rules = [rule for rule in self.rules if not replaces or rule.where != replaces.id]
        self.rules.append(rule_of(lesson))
        wider = GLOBAL if is_suggested else decision and decision.suggests
        if wider and target == PROJECT and not asked:
            self._suggest_wider_target(lesson, wider, candidate.lead.entry.handle)

    def _suggest_wider_target(self, lesson: Lesson, target: Scope, handle: str) -> None:
        facts = {"lesson": lesson.id, "target": target}
        self.changes.offers.append(Offer(item_id("w", lesson.id), "wider", facts))
        if target == GLOBAL and not self.workspace.context.has_pane:
            who = "The user can" if gate.is_limited(self.workspace.context) else "To"
            self.changes.messages.append(
                f'"{lesson.text}" may suit every project. {who} move it to CLAUDE.md: '
                f"promote-memory apply --global {handle}"
            )

    def offer_swaps(self) -> None:
        for target, best in self.waiting.items():
            present = self.changes.lines.placements(self.changes.lines.target(target))
            lessons = [self.changes.lessons[name] for name in present if name not in self.placed]
            unpinned = [lesson for lesson in lessons if not lesson.pinned]
            weakest = min(unpinned, key=lambda one: (one.weight, one.promoted), default=None)
            if weakest and best.weight > weakest.weight:
                entry = best.lead.entry
                self.changes.messages.append(
                    f'{entry.name} outranks "{weakest.title}". To swap them: promote-memory retire '
                    f"{weakest.id} --reason 'made room'\n"
                    f"and then: promote-memory apply {entry.handle}"
                )

    @cached_property
    def _named(self) -> dict[str, list[Group]]:
        return by_name(self.groups)

    def _target(self, candidate: Candidate, asked: Scope | None) -> tuple[Scope, str, bool]:
        """Where it goes, why, and whether it would rather go to every project."""
        if asked:
            return asked, f"{budget.label(asked, self.workspace)} as you asked", False
        target, why = self.judge.target(candidate.lead)
        may_go = candidate.lead.may_go_global or candidate.lead.entry.handle in self._may_widen
        if target == GLOBAL and not may_go:
            return PROJECT, f"{why}, which is only a suggestion from this source", True
        return target, why, False

    def _wording(
        self, candidate: Candidate, evidence: dict[str, str], decision: Decision | None
    ) -> tuple[str, str]:
        lead = candidate.lead
        facts = lead.gist.is_error, candidate.occurrences
        title, rule = self.memo.get((*evidence.items(), *facts), lambda: word(evidence, *facts))
        if lead.gist.is_error and lead.entry.status == "open" and "fix" in evidence:
            rule += " (fix not confirmed)"
        if decision and decision.rule and "fix" in evidence:
            title, rule = decision.title or title, decision.rule
        return title, rule

    def _lesson(
        self,
        candidate: Candidate,
        evidence: dict[str, str],
        target: Scope,
        wording: tuple[str, str],
    ) -> Lesson:
        lesson = lesson_fields.new_lesson(self.changes, candidate.members, target, wording)
        note = self._older.note_of(candidate.members[0]) if target != GLOBAL else ""
        if note and all(other.path != note for other in self.changes.lessons.values()):
            lesson = lesson._replace(path=note)
        return lesson_fields.with_evidence(lesson, evidence)._replace(weight=candidate.weight)

    def _objection(
        self, candidate: Candidate, lesson: Lesson, replaces: Lesson | None
    ) -> tuple[VerdictCode, str] | None:
        by_name = f"promote-memory apply {candidate.lead.entry.handle}"
        placement = replaces and self.changes.lines.placement(replaces)
        if replaces and placement and placement.is_edited:
            return "held", f"would replace the edited line of {replaces.id}; to allow it: {by_name}"
        if replaces and replaces.target not in (PROJECT, lesson.target):
            return (
                "held",
                f"would retire {replaces.id}, which applies more widely; to allow it: {by_name}",
            )
        if replaces and (protection := self._protection(replaces, candidate)):
            return "held", f"would retire {replaces.id}, {protection}; to allow it: {by_name}"
        rule = rule_of(lesson)
        others = [other for other in self.rules if not replaces or other.where != replaces.id]
        if clash := conflict_with(rule, others):
            other, reason = clash
            if other.where in self.placed:
                rival = self.placed[other.where]
                both = (
                    f'"{rule.text}" ({candidate.lead.entry.name}) and '
                    f'"{other.text}" ({rival.lead.entry.name})'
                )
                for side in (candidate, rival):
                    self.disputes[side.group.name] = (
                        f"{both} contradict each other; run `apply ID` for the right one"
                    )
            return "conflict", f"{reason}; to promote it anyway: {by_name}"
        for other in others:
            if not (other.lesson or other.is_deferred) and any(
                says_the_same(ours, other.text) for ours in (rule.claim, rule.text)
            ):
                return "held", f'{other.where} already says so: "{other.text}"'
        return None

    def _protection(self, replaced: Lesson, candidate: Candidate) -> str:
        """An entry of the user's own may replace a pinned lesson, but turns no guard off."""
        is_stamped = any("origin" in member.entry.fields for member in candidate.members)
        is_limited = is_stamped or gate.is_limited(self.workspace.context)
        return protection_of(replaced) if is_limited or replaced.guard else ""

    def _superseded(self, candidate: Candidate) -> Lesson | None:
        for member in [m for m in candidate.members if "supersedes" in m.entry.fields]:
            for name in member.entry.superseded_names(self._named):
                try:
                    lesson = only_group_named(name, self._named).lesson
                except Refusal as refusal:
                    notice = Notice(
                        member.entry.file, member.entry.line, f"Supersedes: {refusal.message}"
                    )
                    self.changes.notices += [notice] if "-" in name else []
                    continue
                if lesson and not self.changes.lessons[lesson.id].retired:
                    return self.changes.lessons[lesson.id]
        return None

    def _close_as_older(self, candidate: Candidate, where: str) -> None:
        reason = f"already in {where}, from the older plugin"
        for member in candidate.members:
            self.judge.close(member, reason)
            if member.may_mark and member.entry.status != "promoted":
                self.changes.events.append(
                    Event(member.entry.name, "marked", reason, handle=member.entry.handle)
                )
                self.changes.mark(member.entry, "promoted", where)

    def _flaw(
        self,
        candidate: Candidate,
        evidence: dict[str, str],
        target: Scope,
        wording: tuple[str, str],
    ) -> str:
        """Of the line as it would be written."""
        title, rule = lesson_fields.wording_for(self.changes, target, wording)
        facts = {
            "is_native": candidate.lead.entry.dialect == NATIVE,
            "is_error": candidate.lead.gist.is_error,
            "has_recurred": candidate.occurrences > 1,
        }
        key = (title, rule, *evidence.items(), *facts.values())
        return self.memo.get(
            key, lambda: flaw_of(inert_title(title), inert(rule), evidence, **facts)
        )
