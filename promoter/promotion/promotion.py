"""From a project's journals to verdicts and edits."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import TYPE_CHECKING

from promoter.editing.changeset import Changeset
from promoter.journal.entry import Notice
from promoter.journal.vocabulary import CLOSED
from promoter.lessons.lesson import GLOBAL, PROJECT, SCOPES, TEAM, Scope, protection_of
from promoter.promotion.candidates import Candidate, Judge
from promoter.promotion.existing_lessons import unsettled_members, update_lesson
from promoter.promotion.new_lessons import NewLessons
from promoter.promotion.selection import Decision, Selection
from promoter.refusal import Refusal
from promoter.rules.groups import Group
from promoter.store import gate
from promoter.store.plan import Event, Hold, Plan
from promoter.workspace.lookup import by_name, group_named
from promoter.workspace.workspace import Workspace

if TYPE_CHECKING:
    from promoter.editing.proposed_changes import Change

PROPOSAL = r"(?i)P-[0-9a-f]{6}"
# Holding both sides of a dispute frees room, which may let in another pair.
_PASSES = 3
# A hold binds an entry while it has the hold's status, so one with this status binds none.
_NO_STATUS = "compared"


class Promotion:
    """With `decisions`, by group name, only the groups that the agent saw are promoted.

    `only` limits the run to the entries with these handles, and unlike naming overrides nothing.
    `reversed_lessons` are retired first, each for the reason given. The entries in `may_widen` go
    where their words say although they are stamped; the gate then asks the user. The changes in
    `first` are made before all else. With `named_only`, what the selection does not name is left.
    """

    def __init__(
        self,
        workspace: Workspace,
        selection: Selection,
        decisions: dict[str, Decision] | None = None,
        only: Set[str] | None = None,
        reversed_lessons: Mapping[str, str] | None = None,
        may_widen: Set[str] = frozenset(),
        first: Sequence[Change] = (),
        named_only: bool = False,
    ) -> None:
        self._first, self._named_only = first, named_only or bool(selection.ids)
        self._reversed, self._may_widen = reversed_lessons or {}, may_widen
        self._is_limited = gate.is_limited(workspace.context)
        self.workspace, self.selection, self.decisions = workspace, selection, decisions
        self.groups = workspace.groups()
        self.asked = self._asked_targets()
        self.named = {*self.asked, *(self._group(name).name for name in selection.ids)}
        self._merge()
        self.left_out = self._left_out(only)
        disputes: dict[str, str] = {}
        for _ in range(_PASSES):
            found = self._run(disputes)
            if not found:
                break
            disputes.update(found)

    def plan(self) -> Plan:
        verdicts = (self.judge.verdicts[member.entry.handle] for member in self.workspace.members)
        notices = tuple(self.warnings(self.workspace.promotable_journals))
        return self.changes.plan("apply")._replace(verdicts=tuple(verdicts), notices=notices)

    def warnings(self, journals: list[str]) -> list[Notice]:
        found = (
            *self.workspace.warnings(journals),
            *self._loaded_journals(),
            *self.changes.notices,
            *self._edited_lines(),
        )
        return list(dict.fromkeys(found))

    def _run(self, disputes: dict[str, str]) -> dict[str, str]:
        self.changes, self.judge = Changeset(self.workspace), Judge(self.workspace)
        if self._first:
            from promoter.editing import proposed_changes

            proposed_changes.make(self.changes, self._first)
        for lesson_id, reason in self._reversed.items():
            self.changes.retire(self.changes.lessons[lesson_id], reason)
        self._accept_proposals()
        self.candidates = self._candidates()
        new_lessons = NewLessons(self.changes, self.judge, self.groups, self._may_widen)
        for candidate in self.candidates:
            name = candidate.group.name
            decision = (self.decisions or {}).get(name)
            if name in disputes and name not in self.named:
                self.judge.skip(candidate.members, "conflict", disputes[name], name)
            elif self._only_the_user_may_place(candidate):
                self.judge.defer(candidate.members, "only the user makes a lesson global", name)
            elif name in self.left_out:
                self.judge.defer(candidate.members, "not named", name)
            elif self.decisions is not None and not decision and name not in self.named:
                self.judge.defer(candidate.members, "not in the brief", name)
            else:
                new_lessons.place(candidate, self.asked.get(name), name in self.named, decision)
        new_lessons.offer_swaps()
        new_lessons.memo.save()
        return new_lessons.disputes

    def _only_the_user_may_place(self, candidate: Candidate) -> bool:
        if not self._is_limited or candidate.group.name in self.asked:
            return False
        return self.judge.target(candidate.lead)[0] == GLOBAL and candidate.lead.may_go_global

    def _candidates(self) -> list[Candidate]:
        superseded = self._superseded_entries()
        candidates = []
        for group in self.groups:
            name, is_named = group.name, group.name in self.named
            decision = (self.decisions or {}).get(name)
            if decision and decision.do == "apart":
                self._note_as_compared(group)
                decision = None
            beyond = self._is_limited and group.lesson and protection_of(group.lesson)
            if group.lesson and (name in self.left_out or (beyond and not is_named)):
                unsettled = unsettled_members(self.judge, group, group.lesson)
                why = f"only the user changes {beyond}" if beyond else "not named"
                self.judge.defer(unsettled, why, name)
            elif group.lesson:
                update_lesson(self.changes, self.judge, group, is_named, self.asked.get(name))
            elif decision and decision.do == "hold":
                self._hold(group, decision.reason)
            elif name in superseded and not is_named:
                self.judge.skip(group.members, "held", f"superseded by {superseded[name]}", name)
            elif candidate := self.judge.candidate(group, is_named, bool(decision)):
                candidates.append(candidate)
        return sorted(candidates, key=self._rank, reverse=True)

    def _rank(self, candidate: Candidate) -> tuple[bool, int, str]:
        newest = max(member.entry.date for member in candidate.members)
        return candidate.group.name in self.named, candidate.weight, newest

    def _left_out(self, only: Set[str] | None) -> set[str]:
        if only is not None:
            return {
                g.name for g in self.groups if all(m.entry.handle not in only for m in g.members)
            }
        return {g.name for g in self.groups} - self.named if self._named_only else set()

    def _note_as_compared(self, group: Group) -> None:
        """So that it is shown again only beside an entry that is new."""
        if group.name not in self.workspace.holds:
            self.changes.holds.append(Hold(group.name, _NO_STATUS, "compared with similar entries"))

    def _hold(self, group: Group, reason: str) -> None:
        reason = f"held back by the agent: {reason}"
        if any(member.gist.needles and member.gist.fix_key for member in group.members):
            reason = (
                f"{reason.rstrip('.。')}. If the error comes back, Claude is still shown its fix."
            )
        for member in group.members:
            entry = member.entry
            if entry.status in CLOSED:
                self.judge.close(member)
            else:
                self.judge.skip([member], "held", reason, group.name)
                self.changes.holds.append(Hold(entry.handle, entry.status, reason))
                self.changes.events.append(Event(entry.name, "held", reason, handle=entry.handle))

    def _superseded_entries(self) -> dict[str, str]:
        """Groups that are still open, with the entry that replaces each."""
        handles = {member.entry.handle for member in self.workspace.members}
        newer = {
            name.lower(): member.entry
            for member in self.workspace.members
            if "supersedes" in member.entry.fields and member.gist.fix_key
            for name in member.entry.superseded_names(handles)
            if name != member.entry.id and member.entry.status not in ("rejected", "retired")
        }
        named = by_name(self.groups) if newer else {}
        return {
            group.name: newer[name].name
            for group in (self.groups if newer else ())
            for member in group.members
            for name in (member.entry.id.lower(), member.entry.handle)
            if name in newer and all(other is group for other in named.get(name, ()))
            if all(m.entry.status not in CLOSED for m in group.members)
        }

    def _merge(self) -> None:
        by_name = {group.name: group for group in self.groups} if self.decisions else {}
        for name, decision in (self.decisions or {}).items():
            if decision.do == "merge" and name in by_name and decision.into in by_name:
                by_name[decision.into].members += by_name[name].members
                by_name[decision.into].is_merged_by_agent = True
                self.groups.remove(by_name[name])

    def _group(self, name: str) -> Group:
        return group_named(name, self.groups)

    def _asked_targets(self) -> dict[str, Scope]:
        selection = self.selection
        asked: dict[str, Scope] = {}
        by_target: dict[Scope, Sequence[str]] = {
            GLOBAL: [name for name in selection.to_global if not re.fullmatch(PROPOSAL, name)],
            PROJECT: selection.to_local,
            TEAM: selection.to_team,
        }
        for target, names in by_target.items():
            for name in names:
                if asked.setdefault(self._group(name).name, target) != target:
                    raise Refusal(f"{name} was sent to two targets", "Give one flag for it.")
        return asked

    def _accept_proposals(self) -> None:
        for name in self.selection.to_global:
            if re.fullmatch(PROPOSAL, name):
                from promoter.promotion.proposals import accept

                accept(self.changes, name)

    def _loaded_journals(self) -> Iterator[Notice]:
        journals = {os.path.realpath(path): path for path in self.workspace.journals}
        for file in self.workspace.loaded.files:
            if journal := journals.get(os.path.realpath(file.file)):
                name = file.imported_by or "Claude Code"
                message = f"{name} already loads this journal; a promoted line would load twice"
                yield Notice(journal, 1, message)

    def _edited_lines(self) -> Iterator[Notice]:
        lines = self.changes.lines
        for target in map(lines.target, SCOPES):
            for name, placement in lines.placements(target).items():
                if placement.is_edited:
                    message = f"the line of {name} was edited, and is left as it is"
                    yield Notice(target.path, placement.row + 1, message)
