"""Gives each entry that has no lesson yet its verdict, or makes it a candidate."""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

from promoter.editing.budget import OverBudget, UnusableTarget
from promoter.journal.entry import NATIVE
from promoter.journal.lines import GARBLED
from promoter.journal.vocabulary import CLOSED
from promoter.lessons.lesson import GLOBAL, PROJECT, Scope
from promoter.rules import criteria, scope
from promoter.rules.groups import Group, Member
from promoter.rules.matching import failure_needle, match_strength
from promoter.rules.rank import weight
from promoter.rules.wording import CONDITION, from_its_rule
from promoter.store.plan import Verdict
from promoter.workspace.workspace import Workspace

UNWORDED = "; run /promote-memory to write a rule from its text, or give its id to `apply`"


class Candidate(NamedTuple):
    """`lead` is the member whose words the lesson takes."""

    group: Group
    members: list[Member]
    lead: Member
    reason: str
    occurrences: int
    weight: int

    def evidence(self) -> dict[str, str]:
        lead = self.lead
        evidence = {k: v for member in reversed(self.members) for k, v in _context(member).items()}
        evidence.update(lead.gist.evidence)
        if "fix" not in evidence and has_prose(lead):
            evidence["fix"] = from_its_rule(lead.entry.prose or lead.entry.title)
        return evidence


class Judge:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.verdicts: dict[str, Verdict] = {}
        self.unworded: list[Candidate] = []

    def defer(self, members: list[Member], why: str, group: str) -> None:
        reason = f"{why}, so it waits for the next run"
        for member in members:
            verdict = Verdict(member.entry, "skip", "held", reason, group=group, is_waiting=True)
            self.verdicts[member.entry.handle] = verdict

    def skip(
        self,
        members: list[Member],
        code: criteria.VerdictCode,
        reason: str,
        group: str | None = None,
    ) -> None:
        for member in members:
            verdict = Verdict(member.entry, "skip", code, reason, group=group)
            self.verdicts[member.entry.handle] = verdict

    def skip_for_lack_of_room(self, members: list[Member], refusal: OverBudget, group: str) -> None:
        is_blocked = isinstance(refusal, UnusableTarget)
        for member in members:
            verdict = Verdict(member.entry, "skip", "budget", refusal.message, group=group)
            self.verdicts[member.entry.handle] = verdict._replace(is_blocked=is_blocked)

    def leave_to_agent(self, candidate: Candidate, flaw: str) -> None:
        reason = (
            f"{flaw}; run /promote-memory to reword it, or promote it as it is: "
            f"promote-memory apply {candidate.lead.entry.handle}"
        )
        self.skip(candidate.members, "held", reason, candidate.group.name)
        self.unworded.append(candidate)

    def close(self, member: Member, reason: str = "", group: str | None = None) -> None:
        reason = reason or f"already {member.entry.status}"
        verdict = Verdict(member.entry, "done", "closed", reason, group=group)
        self.verdicts[member.entry.handle] = verdict

    def not_held_back(self, members: list[Member], group: str) -> list[Member]:
        free = []
        for member in members:
            hold = self.workspace.holds.get(member.entry.handle)
            if hold and hold.status in (member.entry.status, ""):
                self.skip([member], "held", hold.reason, group)
            else:
                free.append(member)
        return free

    def candidate(self, group: Group, is_named: bool, is_worded: bool) -> Candidate | None:
        """For a group with no lesson, so an entry that is marked promoted may be named again."""
        members = []
        for member in group.members:
            entry = member.entry
            if entry.status in CLOSED and not (is_named and entry.status == "promoted"):
                self.close(member)
            else:
                members.append(member)
        if self.workspace.holds and not (is_named or group.is_merged_by_agent):
            members = self.not_held_back(members, group.name)
        if not members:
            return None
        lead = best_of(members)
        occurrences = self.occurrences(group, lead)
        kind, today = self.workspace.kinds[lead.entry.kind], self.workspace.today
        lead_first = (
            [lead, *(member for member in members if member is not lead)]
            if members[1:]
            else members
        )
        judged = [criteria.judge(m.entry, m.gist, kind, occurrences, today) for m in lead_first]
        reasons = [reason for code, reason in judged if code == criteria.QUALIFIED]
        if reasons and lead.gist.is_vague and lead.entry.dialect != NATIVE and not is_named:
            self.skip(members, "held", "filler: it names nothing specific to do", group.name)
            return None
        can_be_worded = bool(kind.promote) and not lead.gist.is_garbled
        is_prose = can_be_worded and not lead.gist.fix_key and has_prose(lead)
        if is_named and (is_prose or (can_be_worded and lead.gist.fix_key)):
            reasons.append("named by you")
        elif is_worded and is_prose:
            reasons.append("worded by the agent from its text")
        elif group.is_merged_by_agent and can_be_worded and lead.gist.fix_key:
            reasons.append(f"it was noted {occurrences} times")
        rank = weight(members, occurrences, self.workspace.vocabulary) if reasons or is_prose else 0
        if reasons:
            return Candidate(group, members, _with_condition(lead), reasons[0], occurrences, rank)
        for member, (code, reason) in zip(lead_first, judged):
            self.skip([member], code, reason + (UNWORDED if is_prose else ""), group.name)
        if is_prose and lead.entry.status in ("new", "resolved"):
            self.unworded.append(Candidate(group, members, lead, "prose", occurrences, rank))
        return None

    def occurrences(self, group: Group, lead: Member) -> int:
        """In the journals, or in conversations that the failure hook saw."""
        if not self._recurring:
            return group.occurrences()
        seen = (n for text, n in self._recurring if match_strength(text, lead.gist.needles))
        return max([group.occurrences(), *seen])

    def target(self, lead: Member) -> tuple[Scope, str]:
        """Where the entry's own words send it, and why. An empty reason is the default."""
        declared = scope.declared_scope(lead.entry.first("scope"))
        if declared:
            return declared, f"its Scope field says {declared}"
        if not lead.gist.is_general:
            return PROJECT, ""
        mention = scope.mention_of_project(lead.entry.text(), self._identity)
        return (PROJECT, f"it names {mention}") if mention else (GLOBAL, "it states general scope")

    @cached_property
    def _recurring(self) -> list[tuple[str, int]]:
        most_frequent = list(self.workspace.recurring.items())[:100]
        return [(failure_needle(signature), count) for signature, count in most_frequent]

    @cached_property
    def _identity(self) -> scope.Identity:
        from promoter.workspace.manifests import names_and_stack

        project = self.workspace.project
        paths = (project.root, project.tree)
        return scope.Identity(paths, *names_and_stack(project.tree, project.root))


def best_of(members: list[Member]) -> Member:
    """A fix, then a confirmed one, then the fullest."""
    if len(members) == 1:
        return members[0]
    return max(
        members,
        key=lambda m: (bool(m.gist.fix_key), m.entry.status != "open", len(m.gist.fix_key)),
    )


def has_prose(member: Member) -> bool:
    entry = member.entry
    is_unlabelled = not {"cause", "error"} & entry.fields.keys() and entry.dialect != NATIVE
    return is_unlabelled and bool(entry.prose or not entry.fields) and GARBLED not in entry.prose


def _with_condition(lead: Member) -> Member:
    """A bullet's bold lead is no whole rule when the text after it says when it holds."""
    entry, gist = lead.entry, lead.gist
    if entry.dialect != "bullets" or gist.evidence.get("fix") != entry.title:
        return lead
    if GARBLED in entry.prose or not re.search(CONDITION, entry.prose):
        return lead
    return lead._replace(gist=gist._replace(evidence={**gist.evidence, "fix": entry.prose}))


def _context(member: Member) -> dict[str, str]:
    """What a repeat can add to the lead's evidence without changing the lesson's words."""
    return {k: v for k, v in member.gist.evidence.items() if k in ("error", "signature")}
