"""Keeps an existing lesson in step with its entries: repeats, edits, a late fix, a move."""

from __future__ import annotations

from promoter.journal.vocabulary import CLOSED
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM, Lesson
from promoter.operations import making, room
from promoter.operations.draft import Draft
from promoter.operations.judging import Judge, best_of
from promoter.operations.rulebook import conflict_with, rule_of, rules_in_force
from promoter.rules.groups import Group, Member, lesson_gist
from promoter.rules.rank import weight
from promoter.rules.wording import word
from promoter.store.plan import Verdict
from promoter.text.inert import inert


def tend(draft: Draft, judge: Judge, group: Group, is_named: bool, asked_target: str) -> None:
    assert group.lesson
    lesson = draft.lessons[group.lesson.id]
    news = news_of(judge, group, lesson)
    if not is_named:
        news = judge.unheld(news, lesson.id)
    target = asked_target or lesson.target
    is_moving = target != lesson.target
    if not news and not is_moving:
        return
    spot = draft.placement(lesson)
    # On another branch the team file may simply not have the line yet.
    is_unfinished = lesson.target != TEAM and any(m.entry.handle in group.known for m in news)
    if not is_named and (lesson.retired or not (spot or is_unfinished)):
        state = "was retired" if lesson.retired else "lost its line"
        reason = f"its lesson {state}; to have it back: promote-memory edit {lesson.id} --restore"
        judge.skip(news, "held", reason, lesson.id)
        return
    after, action, reason = _revised(draft, judge, group, lesson, news)
    if is_moving:
        after = making.retargeted(draft, after, target)
        action, reason = "moved", f"moved to {room.label(target, draft.workspace)}, as you asked"
    is_reworded = after.rule != lesson.rule or after.title != lesson.title
    may_matter = is_reworded or (action == "updated" and target == GLOBAL)
    if not is_named and may_matter and (objection := _objection(draft, after, news)):
        judge.skip(news, *objection, lesson.id)
        return
    try:
        if is_reworded or is_moving or not spot:
            draft.put(after._replace(retired="", reason=""), action, reason)
        else:
            draft.annotate(after, action, reason)
    except room.NoRoom as refusal:
        if not news:
            raise
        judge.skip(news, "budget", refusal.message, lesson.id)
        return
    promote(draft, judge, group.members if is_moving else news, after, reason)


def promote(draft: Draft, judge: Judge, members: list[Member], lesson: Lesson, reason: str) -> None:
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
            lesson.target == TEAM and not draft.workspace.leads_outside(entry.file)
        ):
            draft.mark(entry, "promoted", room.label(lesson.target, draft.workspace))
        else:
            draft.messages.append(
                f"{entry.file} is left unmarked, since it is the team's (tracked by git, or linked "
                "from elsewhere). Its promoted entries are known by their handles. "
                "`mark_tracked_journals: true` in the settings marks tracked ones."
            )


def news_of(judge: Judge, group: Group, lesson: Lesson) -> list[Member]:
    """The members that ask for something. The rest get their verdict here."""
    news = []
    for member in group.members:
        entry, was = member.entry, group.edited.get(member.entry.handle)
        is_open = entry.status not in CLOSED
        if was:
            is_news = (
                was.evidence_digest != member.as_source().evidence_digest and not lesson.retired
            )
        else:
            is_news = is_open and (member.may_mark or entry.handle not in group.known)
        if is_news:
            news.append(member)
        else:
            state = "retired" if lesson.retired else "promoted"
            reason = f"already {state} as {lesson.id}" if entry.status != "rejected" else ""
            judge.close(member, reason, lesson.id)
    return news


def _revised(
    draft: Draft, judge: Judge, group: Group, lesson: Lesson, news: list[Member]
) -> tuple[Lesson, str, str]:
    if not news:
        return lesson, "", ""
    added = [member.as_source() for member in news if member.entry.handle not in group.known]
    edited = [member for member in news if member.entry.handle in group.edited]
    lead = best_of(edited or news)
    occurrences = judge.occurrences(group, lead)
    rank = max(weight(group.members, occurrences, draft.workspace.vocabulary), lesson.weight)
    # In a repository the entry's earlier text may live on in another worktree, so stays known.
    outdated = [group.edited[member.entry.handle] for member in edited if member.is_private]
    kept = (source for source in lesson.sources if source not in outdated)
    after = lesson._replace(sources=(*kept, *added), weight=rank)
    if lead.gist.fix_key and (edited or lesson.lacks_a_fix):
        wording = word(lead.gist.evidence, lead.gist.is_error, occurrences)
        after = making.with_evidence(making.worded(draft, after, wording), lead.gist.evidence)
        cause = "it now has a fix" if lesson.lacks_a_fix else "edited since its promotion"
        return after, "updated", f"{cause}; updates {lesson.id}"
    if added:
        return after, "repeated", f"repeats {lesson.id}, which is already there"
    return after, "promoted", f"finishes the promotion of {lesson.id}"


def _objection(draft: Draft, after: Lesson, news: list[Member]) -> tuple[str, str] | None:
    spot = draft.placement(after)
    by_name = f"promote-memory apply {news[0].entry.handle}"
    if spot and spot.is_edited:
        line = inert(draft.target(after.target, after.place).lines[spot.row][:300])
        return "conflict", (
            f'would update {after.id} to "{after.text}", but its line was edited to "{line}"; '
            f"to replace that: {by_name}"
        )
    was_general = lesson_gist(draft.lessons[after.id], draft.workspace.kinds).is_general
    is_earned = after.target == GLOBAL and all(member.may_go_global for member in news)
    if is_earned and was_general and not any(member.gist.is_general for member in news):
        move = f"promote-memory apply --local {news[0].entry.handle}"
        return "held", f"no longer states general scope; to move {after.id} to MEMORY.md: {move}"
    if after.target != PROJECT and not is_earned:
        return "held", f"would update the {after.target} lesson {after.id}; to allow it: {by_name}"
    others = [rule for rule in rules_in_force(draft) if rule.where != after.id]
    clash = conflict_with(rule_of(after), others)
    return ("conflict", clash[1]) if clash else None
