"""Turns tidy's proposals into inbox offers that survive edits elsewhere in their files."""

from __future__ import annotations

from typing import Any

from promoter.agent.answers import Answers
from promoter.agent.tidy_proposals import Proposal
from promoter.agent.tidy_subjects import Subjects
from promoter.editing.anchors import anchor_of_lesson, anchor_of_line
from promoter.editing.line_change import LineChange, stretch_digest
from promoter.editing.proposed_changes import Change
from promoter.store.offers import Offer, item_id


def offers_of(subjects: Subjects, decisions: Answers, proposals: list[Proposal]) -> list[Offer]:
    """The two resolutions of a conflict are one offer."""
    offers: dict[str, Offer] = {}
    for one in proposals:
        decision = {} if one.is_rival else decisions[one.changed]
        if one.is_rival:
            name = item_id("c", *sorted(map(subjects.subject, (one.changed, one.keeps))))
        else:
            place = str(subjects.lines[one.changed][:2]) if one.changed in subjects.lines else ""
            name = item_id(
                "t", subjects.subject(one.changed), decision["do"], _twin(subjects, one, place)
            )
        facts = {"do": decision.get("do", "conflict"), "reason": decision.get("reason", "")}
        offer = offers.setdefault(name, Offer(name, "tidy", {**facts, "ways": []}))
        offer.facts["ways"].append(
            {
                "changed": _anchor(subjects, one.changed),
                "keeps": _anchor(subjects, one.keeps),
                "changes": [
                    _record(subjects, change) for change in (one.change, one.also) if change
                ],
            }
        )
    return list(offers.values())


def _twin(subjects: Subjects, proposal: Proposal, place: str) -> str:
    """Only where two lines have the same words is the place part of the id."""
    subject = subjects.subject(proposal.changed)
    return place if sum(line.subject == subject for line in subjects.lines.values()) > 1 else ""


def _anchor(subjects: Subjects, name: str) -> dict[str, Any] | None:
    if line := subjects.lines.get(name):
        return anchor_of_line(subjects.workspace, line.file, line.number)._asdict()
    is_lesson = name in subjects.lessons
    return anchor_of_lesson(subjects.workspace, name)._asdict() if is_lesson else None


def _record(subjects: Subjects, change: Change) -> dict[str, Any]:
    if not isinstance(change, LineChange):
        return {"lesson": change._asdict()}
    record: dict[str, Any] = {"lines": change._asdict()}
    if change.line:
        record["start"] = anchor_of_line(subjects.workspace, change.file, change.line)._asdict()
        record["stretch"] = stretch_digest(subjects.workspace.files, change)
    return record
