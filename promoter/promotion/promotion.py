"""`plan` and `apply`: from a project's journals to verdicts and edits."""

from __future__ import annotations

import os
import re

from promoter import disk
from promoter.editing.changeset import Changeset
from promoter.journal.entry import Notice
from promoter.journal.vocabulary import CLOSED
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM
from promoter.promotion.candidates import Candidate, Judge
from promoter.promotion.existing_lessons import unsettled_members, update_lesson
from promoter.promotion.new_lessons import NewLessons
from promoter.promotion.selection import Decision, Selection
from promoter.refusal import Refusal
from promoter.rules.groups import Group
from promoter.store.plan import Event, Hold, Plan
from promoter.workspace.lookup import group_named
from promoter.workspace.workspace import Workspace

WAITS = "waits for the next run"
_UNNAMED = f"not named, so it {WAITS}"
PROPOSAL = r"(?i)P-[0-9a-f]{6}"
# Holding both sides of a dispute frees room, which may let in another pair.
_PASSES = 3


class Promotion:
    """With `decisions`, by group name, only the groups that the agent saw are promoted."""

    def __init__(
        self, workspace: Workspace, request: Selection, decisions: dict[str, Decision] | None = None
    ) -> None:
        self.workspace, self.request, self.decisions = workspace, request, decisions
        self.groups = workspace.groups()
        self.asked = self._asked_targets()
        self.named = {*self.asked, *(self._group(name).name for name in request.ids)}
        self._merge()
        self._warn_of_loaded_journals()
        disputes: dict[str, str] = {}
        for _ in range(_PASSES):
            found = self._run(disputes)
            if not found:
                break
            disputes.update(found)

    def plan(self) -> Plan:
        verdicts = (self.judge.verdicts[member.entry.handle] for member in self.workspace.members)
        return self.changes.plan("apply")._replace(verdicts=tuple(verdicts))

    def _run(self, disputes: dict[str, str]) -> dict[str, str]:
        self.changes, self.judge = Changeset(self.workspace), Judge(self.workspace)
        self._accept_proposals()
        self.candidates = self._candidates()
        new_lessons = NewLessons(self.changes, self.judge, self.groups)
        for candidate in self.candidates:
            name = candidate.group.name
            decision = (self.decisions or {}).get(name)
            if name in disputes and name not in self.named:
                self.judge.skip(candidate.members, "conflict", disputes[name], name)
            elif self.request.ids and name not in self.named:
                self.judge.skip(candidate.members, "held", _UNNAMED, name)
            elif self.decisions is not None and not decision and name not in self.named:
                self.judge.skip(candidate.members, "held", f"not in the brief, so it {WAITS}", name)
            else:
                new_lessons.place(candidate, self.asked.get(name, ""), name in self.named, decision)
        new_lessons.offer_swaps()
        self._warn_of_edited_lines()
        return new_lessons.disputes

    def _candidates(self) -> list[Candidate]:
        superseded = self._superseded_entries()
        candidates = []
        for group in self.groups:
            name, is_named = group.name, group.name in self.named
            decision = (self.decisions or {}).get(name)
            if group.lesson and self.request.ids and not is_named:
                self.judge.skip(
                    unsettled_members(self.judge, group, group.lesson), "held", _UNNAMED, name
                )
            elif group.lesson:
                update_lesson(self.changes, self.judge, group, is_named, self.asked.get(name, ""))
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

    def _hold(self, group: Group, reason: str) -> None:
        reason = f"held back by the agent: {reason}"
        for member in group.members:
            entry = member.entry
            if entry.status in CLOSED:
                self.judge.close(member)
            else:
                self.judge.skip([member], "held", reason, group.name)
                self.changes.holds.append(Hold(entry.handle, entry.status, reason))
                self.changes.events.append(Event(entry.name, "held", reason))

    def _superseded_entries(self) -> dict[str, str]:
        """Groups that are still open, with the entry that replaces each."""
        newer = {
            name.lower(): member.entry
            for member in self.workspace.members
            if "supersedes" in member.entry.fields and member.gist.fix_key
            for name in member.entry.superseded_ids()
            if name != member.entry.id and member.entry.status not in ("rejected", "retired")
        }
        return {
            group.name: newer[name].name
            for group in (self.groups if newer else ())
            for member in group.members
            for name in (member.entry.id.lower(), member.entry.handle)
            if name in newer and all(m.entry.status not in CLOSED for m in group.members)
        }

    def _merge(self) -> None:
        by_name = {group.name: group for group in self.groups} if self.decisions else {}
        for name, decision in (self.decisions or {}).items():
            if decision.do == "merge" and name in by_name and decision.into in by_name:
                by_name[decision.into].members += by_name[name].members
                self.groups.remove(by_name[name])

    def _group(self, name: str) -> Group:
        return group_named(name, self.groups, self.workspace.project.root)

    def _asked_targets(self) -> dict[str, str]:
        request = self.request
        asked: dict[str, str] = {}
        for target, names in (
            (GLOBAL, [name for name in request.to_global if not re.fullmatch(PROPOSAL, name)]),
            (PROJECT, request.to_local),
            (TEAM, request.to_team),
        ):
            for name in names:
                if asked.setdefault(self._group(name).name, target) != target:
                    raise Refusal(f"{name} was sent to two targets", "Give one flag for it.")
        return asked

    def _accept_proposals(self) -> None:
        for name in self.request.to_global:
            if re.fullmatch(PROPOSAL, name):
                from promoter.promotion.proposals import accept

                accept(self.changes, name)

    def _warn_of_loaded_journals(self) -> None:
        tree = self.workspace.project.tree
        journals = {os.path.realpath(path): path for path in self.workspace.journals}
        for name in ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"):
            file = os.path.join(tree, name)
            for imported in re.findall(
                r"(?<![\w`\\])@([\w~./-]{1,300}\.(?i:md))", disk.read_text(file)
            ):
                path = os.path.join(os.path.dirname(file), os.path.expanduser(imported))
                if journal := journals.get(os.path.realpath(path)):
                    message = f"{name} already loads this journal; a promoted line would load twice"
                    self.workspace.notices.append(Notice(journal, 1, message))

    def _warn_of_edited_lines(self) -> None:
        for scope in (PROJECT, GLOBAL, TEAM):
            target = self.changes.target(scope)
            for name, placement in self.changes.placements(target).items():
                if placement.is_edited:
                    message = f"the line of {name} was edited, and is left as it is"
                    self.workspace.notices.append(Notice(target.path, placement.row + 1, message))
