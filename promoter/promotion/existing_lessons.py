"""Keeps an existing lesson in step with its entries: repeats, edits, a late fix, a move."""

from __future__ import annotations

from promoter.editing import budget, lesson_fields
from promoter.editing.changeset import Changeset
from promoter.journal.vocabulary import CLOSED
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM, Lesson, Scope
from promoter.promotion.candidates import Judge, best_of
from promoter.rules.criteria import VerdictCode
from promoter.rules.groups import Group, Member, lesson_gist
from promoter.rules.rank import weight
from promoter.rules.wording import word
from promoter.store.plan import EventAction, Verdict
from promoter.text.inert import inert
from promoter.workspace.rules_in_force import conflict_with, rule_of, rules_that_may_load


def update_lesson(
    changes: Changeset, judge: Judge, group: Group, is_named: bool, asked_target: Scope | None
) -> None:
    assert group.lesson
    lesson = changes.lessons[group.lesson.id]
    unsettled = unsettled_members(judge, group, lesson)
    if not is_named:
        unsettled = judge.not_held_back(unsettled, lesson.id)
    target = asked_target or lesson.target
    is_moving = target != lesson.target
    if not unsettled and not is_moving:
        return
    placement = changes.lines.placement(lesson)
    # On another branch the team file may simply not have the line yet.
    is_unfinished = lesson.target != TEAM and any(m.entry.handle in group.known for m in unsettled)
    if not is_named and (lesson.retired or not (placement or is_unfinished)):
        state = "was retired" if lesson.retired else "is missing its line"
        reason = f"its lesson {state}; to have it back: promote-memory edit {lesson.id} --restore"
        judge.skip(unsettled, "held", reason, lesson.id)
        return
    after, action, reason = _revised(changes, judge, group, lesson, unsettled)
    if is_moving:
        after = lesson_fields.retargeted(changes, after, target)
        action, reason = (
            "moved",
            f"moved to {budget.label(target, changes.workspace)}, as you asked",
        )
    is_reworded = after.rule != lesson.rule or after.title != lesson.title
    may_matter = is_reworded or (action == "updated" and target == GLOBAL)
    if not is_named and may_matter and (objection := _objection(changes, after, unsettled)):
        judge.skip(unsettled, *objection, lesson.id)
        return
    try:
        if is_reworded or is_moving or not placement:
            changes.put(after._replace(retired="", reason=""), action, reason)
        else:
            changes.annotate(after, action, reason)
    except budget.OverBudget as refusal:
        if not unsettled:
            raise
        judge.skip_for_lack_of_room(unsettled, refusal, lesson.id)
        return
    promote(changes, judge, group.members if is_moving else unsettled, after, reason)


def promote(
    changes: Changeset, judge: Judge, members: list[Member], lesson: Lesson, reason: str
) -> None:
    """Marks the entries of a lesson that was just written."""
    for member in members:
        entry = member.entry
        verdict = Verdict(
            entry, "promote", "qualified", reason, lesson.target, lesson.text, lesson.id
        )
        judge.verdicts[entry.handle] = verdict
        if entry.status in CLOSED:
            continue
        if member.may_mark or (
            lesson.target == TEAM and not changes.workspace.files.leads_outside(entry.file)
        ):
            changes.mark(entry, "promoted", budget.label(lesson.target, changes.workspace))
        else:
            changes.messages.append(
                f"{entry.file} is left unmarked, since it is the team's (tracked by git, or linked "
                "from elsewhere). Its promoted entries are still remembered. "
                "`mark_tracked_journals: true` in the settings marks tracked ones."
            )


def unsettled_members(judge: Judge, group: Group, lesson: Lesson) -> list[Member]:
    """Returns the members that may change the lesson. The rest get their verdict here."""
    unsettled = []
    for member in group.members:
        entry, was = member.entry, group.edited.get(member.entry.handle)
        is_open = entry.status not in CLOSED
        if was:
            is_unsettled = (
                was.evidence_digest != member.as_source().evidence_digest and not lesson.retired
            )
        else:
            is_unsettled = is_open and (member.may_mark or entry.handle not in group.known)
        if is_unsettled:
            unsettled.append(member)
        else:
            state = "retired" if lesson.retired else "promoted"
            reason = f"already {state} as {lesson.id}" if entry.status != "rejected" else ""
            judge.close(member, reason, lesson.id)
    return unsettled


def _revised(
    changes: Changeset, judge: Judge, group: Group, lesson: Lesson, unsettled: list[Member]
) -> tuple[Lesson, EventAction, str]:
    if not unsettled:
        return lesson, "moved", ""
    added = [member.as_source() for member in unsettled if member.entry.handle not in group.known]
    edited = [member for member in unsettled if member.entry.handle in group.edited]
    lead = best_of(edited or unsettled)
    occurrences = judge.occurrences(group, lead)
    rank = max(weight(group.members, occurrences, changes.workspace.vocabulary), lesson.weight)
    # In a repository the entry's earlier text may live on in another worktree, so stays known.
    outdated = [group.edited[member.entry.handle] for member in edited if member.is_private]
    kept = (source for source in lesson.sources if source not in outdated)
    after = lesson._replace(sources=(*kept, *added), weight=rank)
    if lead.gist.fix_key and (edited or lesson.lacks_a_fix):
        wording = word(lead.gist.evidence, lead.gist.is_error, occurrences)
        after = lesson_fields.with_evidence(
            lesson_fields.worded(changes, after, wording), lead.gist.evidence
        )
        cause = "it now has a fix" if lesson.lacks_a_fix else "edited since its promotion"
        return after, "updated", f"{cause}; updates {lesson.id}"
    if added:
        return after, "repeated", f"repeats {lesson.id}, which is already there"
    return after, "promoted", f"finishes the promotion of {lesson.id}"


def _objection(
    changes: Changeset, after: Lesson, unsettled: list[Member]
) -> tuple[VerdictCode, str] | None:
    placement = changes.lines.placement(after)
    by_name = f"promote-memory apply {unsettled[0].entry.handle}"
    if placement and placement.is_edited:
        line = inert(changes.lines.target(after.target, after.place).lines[placement.row][:300])
        return "conflict", (
            f'would update {after.id} to "{after.text}", but its line was edited to "{line}"; '
            f"to replace that: {by_name}"
        )
    was_general = lesson_gist(changes.lessons[after.id], changes.workspace.kinds).is_general
    is_earned = after.target == GLOBAL and all(member.may_go_global for member in unsettled)
    if is_earned and was_general and not any(member.gist.is_general for member in unsettled):
        move = f"promote-memory apply --local {unsettled[0].entry.handle}"
        return "held", f"no longer states general scope; to move {after.id} to MEMORY.md: {move}"
    if after.target != PROJECT and not is_earned:
        return "held", f"would update the {after.target} lesson {after.id}; to allow it: {by_name}"
    others = [rule for rule in rules_that_may_load(changes.lines) if rule.where != after.id]
    clash = conflict_with(rule_of(after), others)
    return ("conflict", clash[1]) if clash else None
