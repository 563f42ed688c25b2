"""Gives candidates their lines, best first, until the room runs out."""

from __future__ import annotations

import os

from promoter.journal.entry import Notice
from promoter.lessons.lesson import GLOBAL, PROJECT, Lesson
from promoter.operations import making, room
from promoter.operations.draft import Draft
from promoter.operations.judging import Candidate, Judge
from promoter.operations.naming import group_named
from promoter.operations.request import Decision
from promoter.operations.rulebook import conflict_with, rule_of, rules_in_force
from promoter.operations.tending import promote
from promoter.refusal import Refusal
from promoter.rules import coverage
from promoter.rules.groups import Group
from promoter.rules.repeats import says_the_same
from promoter.rules.wording import word
from promoter.store.plan import Event

# A shorter line may fit where a longer one did not, but only so many are tried.
MAX_MISSES = 10
_ONLY_SUGGESTS = ", which is only a suggestion from this source"


class Placer:
    """`disputes` gathers pairs of this run's own candidates that contradict each other."""

    def __init__(self, draft: Draft, judge: Judge, groups: list[Group]) -> None:
        self.draft, self.judge, self.groups = draft, judge, groups
        self.workspace = draft.workspace
        self.rules = rules_in_force(draft)
        self.disputes: dict[str, str] = {}
        self.waiting: dict[str, Candidate] = {}
        self.placed: dict[str, Candidate] = {}
        self._misses: dict[str, list[str]] = {}
        self._older_sections = coverage.older_sections(draft.target(GLOBAL))
        self._memory_before = draft.target(PROJECT)
        self._our_links = {
            lesson.link for lesson in draft.lessons.values() if lesson.target != GLOBAL
        }

    def place(
        self, candidate: Candidate, asked: str, is_named: bool, decision: Decision | None
    ) -> None:
        if self._older_plugin_has(candidate):
            return
        target, why = self._target(candidate, asked)
        replaces = self._superseded(candidate)
        misses = self._misses.setdefault(target, [])
        try:
            if not replaces:
                if len(misses) >= MAX_MISSES:
                    raise room.NoRoom(misses[-1], "")
                self.draft.check_room(target)
            lesson = self._lesson(candidate, target, decision)
            objection = None if is_named else self._objection(candidate, lesson, replaces)
            if objection:
                self.judge.skip(candidate.members, *objection, candidate.group.name)
                return
            reason = "; ".join(
                filter(None, (candidate.reason, why, replaces and f"replaces {replaces.id}"))
            )
            self.draft.put(lesson, "promoted", reason, replaces)
        except room.NoRoom as refusal:
            misses.append(refusal.message)
            self.waiting.setdefault(target, candidate)
            self.judge.skip(candidate.members, "budget", refusal.message, candidate.group.name)
            return
        promote(self.draft, self.judge, candidate.members, lesson, reason)
        self.placed[lesson.id] = candidate
        self.rules = [rule for rule in self.rules if not replaces or rule.where != replaces.id]
        self.rules.append(rule_of(lesson))
        is_suggested = why.endswith(_ONLY_SUGGESTS) or (decision and decision.suggests_global)
        if is_suggested and target == PROJECT and not asked:
            self.draft.messages.append(
                f'"{lesson.title}" may suit every project. To move it to CLAUDE.md: '
                f"promote-memory apply --global {candidate.lead.entry.handle}"
            )

    def offer_swaps(self) -> None:
        for target, best in self.waiting.items():
            present = self.draft.placements(self.draft.target(target))
            lessons = [self.draft.lessons[name] for name in present if name not in self.placed]
            unpinned = [lesson for lesson in lessons if not lesson.pinned]
            weakest = min(unpinned, key=lambda one: (one.weight, one.promoted), default=None)
            if weakest and best.weight > weakest.weight:
                entry = best.lead.entry
                self.draft.messages.append(
                    f'{entry.name} outranks "{weakest.title}". To swap them: promote-memory retire '
                    f"{weakest.id} --reason 'made room' && promote-memory apply {entry.handle}"
                )

    def _target(self, candidate: Candidate, asked: str) -> tuple[str, str]:
        if asked:
            return asked, f"{room.label(asked, self.workspace)} as you asked"
        target, why = self.judge.target(candidate.lead)
        if target == GLOBAL and not candidate.lead.may_go_global:
            return PROJECT, why + _ONLY_SUGGESTS
        return target, why

    def _lesson(self, candidate: Candidate, target: str, decision: Decision | None) -> Lesson:
        evidence = candidate.evidence()
        title, rule = word(evidence, candidate.lead.gist.is_error, candidate.occurrences)
        if (
            candidate.lead.gist.is_error
            and candidate.lead.entry.status == "open"
            and "fix" in evidence
        ):
            rule += " (fix not confirmed)"
        if decision and decision.rule and "fix" in evidence:
            title, rule = decision.title or title, decision.rule
        lesson = making.new_lesson(self.draft, candidate.members, target, (title, rule))
        usual = os.path.join(self.workspace.project.memory_dir, self._usual_link(candidate))
        older = self.workspace.other_notes.get(usual)
        is_free = all(other.path != usual for other in self.draft.lessons.values())
        if older and is_free and target != GLOBAL:
            is_the_same = coverage.is_about(candidate.lead.gist, f"{older.name} {older.body}")
            lesson = lesson._replace(path=usual) if is_the_same else lesson
        return making.with_evidence(lesson, evidence)._replace(weight=candidate.weight)

    def _objection(
        self, candidate: Candidate, lesson: Lesson, replaces: Lesson | None
    ) -> tuple[str, str] | None:
        by_name = f"promote-memory apply {candidate.lead.entry.handle}"
        spot = replaces and self.draft.placement(replaces)
        if replaces and (
            replaces.target not in (PROJECT, lesson.target) or (spot and spot.is_edited)
        ):
            state = (
                "whose line was edited"
                if replaces.target == PROJECT
                else f"a {replaces.target} lesson"
            )
            return "held", f"would replace {replaces.id}, {state}; to allow it: {by_name}"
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
                        f"{both} contradict each other; name the right one"
                    )
            return "conflict", reason
        for other in others:
            if not other.lesson and any(
                says_the_same(ours, other.text) for ours in (rule.claim, rule.text)
            ):
                return "held", f'{other.where} already says so: "{other.text}"'
        return None

    def _superseded(self, candidate: Candidate) -> Lesson | None:
        for member in candidate.members:
            for name in member.entry.superseded_ids():
                try:
                    lesson = group_named(name, self.groups, self.workspace.project.root).lesson
                except Refusal as refusal:
                    notice = Notice(
                        member.entry.file, member.entry.line, f"Supersedes: {refusal.message}"
                    )
                    self.workspace.notices += [notice] if "-" in name else []
                    continue
                if lesson and not self.draft.lessons[lesson.id].retired:
                    return self.draft.lessons[lesson.id]
        return None

    def _usual_link(self, candidate: Candidate) -> str:
        entry = candidate.members[0].entry
        return coverage.note_link(entry, self.workspace.kinds[entry.kind])

    def _older_plugin_has(self, candidate: Candidate) -> bool:
        gist, link, where = candidate.lead.gist, self._usual_link(candidate), ""
        if link in self._memory_before.document.text and link not in self._our_links:
            note = self.workspace.other_notes.get(
                os.path.join(self.workspace.project.memory_dir, link)
            )
            said = [line for line in self._memory_before.lines if link in line]
            if coverage.is_about(gist, " ".join([*said, note.body if note else ""])):
                where = "MEMORY.md"
        if self._older_sections and coverage.is_in_older_section(gist, self._older_sections):
            where = "CLAUDE.md"
        for member in candidate.members if where else ():
            reason = f"already in {where}, from the older plugin"
            self.judge.close(member, reason)
            if member.may_mark and member.entry.status != "promoted":
                self.draft.events.append(Event(member.entry.name, "marked", reason))
                self.draft.mark(member.entry, "promoted", where)
        return bool(where)
