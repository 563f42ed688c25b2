"""Tries guards on the project's past tool calls, through the hook's own code."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypedDict

from promoter.conversations.past_calls import PastCalls, PastOccasion
from promoter.hosts.action import FAILED, REJECTED
from promoter.lessons.guard import Guard
from promoter.rules.guard_matching import Check
from promoter.workspace.workspace import Workspace

MOST_SAMPLES = 5


class Sample(TypedDict):
    """`outcome` is `ran`, `failed`, `rejected` by the user, or `denied` by a guard."""

    at: str
    call: str
    outcome: str


class Replay(TypedDict):
    """`occasions` are the calls that could have broken the rule, and `fires` those that did.

    `before` and `since` divide the fires at the rule's date; without one, both are 0.
    """

    calls: int
    occasions: int
    fires: int
    before: int
    since: int
    rejected: int
    failed: int
    samples: list[Sample]


def replay(workspace: Workspace, guard: Guard, is_global: bool, since: str) -> Replay:
    check = Check(guard, is_global)
    calls, found = past_occasions(workspace, {"": check})
    return replay_of(check, calls, found[""], since)


def replay_of(check: Check, calls: int, occasions: list[PastOccasion], since: str) -> Replay:
    fired = [one for one in occasions if one.fires]
    before = sum(one.call.at < since for one in fired)
    return Replay(
        calls=calls,
        occasions=len(occasions),
        fires=len(fired),
        before=before,
        since=len(fired) - before if since else 0,
        rejected=sum(one.outcome == REJECTED for one in fired),
        failed=sum(one.outcome == FAILED for one in fired),
        samples=_varied(fired, check),
    )


def past_occasions(
    workspace: Workspace, checks: Mapping[str, Check]
) -> tuple[int, dict[str, list[PastOccasion]]]:
    """How many calls were read, and the occasions of each check, newest first."""
    past = PastCalls(workspace)
    found: dict[str, list[PastOccasion]] = {key: [] for key in checks}
    for conversation in past.conversations:
        for one in past.occasions(conversation, checks, recalls=True):
            found[one.key].append(one if one.unmet else one._replace(earlier=()))
    for occasions in found.values():
        occasions.sort(key=lambda one: one.call.at, reverse=True)
    return len(past.seen), found


def replay_text(replay: Replay, is_watch: bool = False) -> str:
    calls, occasions, fires = replay["calls"], replay["occasions"], replay["fires"]
    if not calls:
        return "Replay: this project has no past commands or edits to try it on."
    text = "Replay: the rule was broken by" if is_watch else "Replay: it would have fired on"
    text += f" {fires} of {calls} past tool call{'s' * (calls > 1)}"
    if occasions > fires:
        text += f" ({fires} of {occasions} occasions)"
    if replay["before"] or replay["since"]:
        text += f", {replay['before']} before the lesson and {replay['since']} since"
    if fires:
        text += f". Of those, you rejected {replay['rejected']}, and {replay['failed']} failed"
    rows = (f"  {one['at'][:10]}  {one['outcome']:8}  {one['call']}" for one in replay["samples"])
    return "\n".join((f"{text}.", *rows))


def _varied(fired: list[PastOccasion], check: Check) -> list[Sample]:
    """The newest of the calls that differ."""
    distinct: dict[tuple[str, str], Sample] = {}
    for one in fired:
        sample = Sample(at=one.call.at, call=one.call.shown(check), outcome=one.outcome)
        distinct.setdefault((sample["call"], one.outcome), sample)
        if len(distinct) == MOST_SAMPLES:
            break
    return list(distinct.values())
