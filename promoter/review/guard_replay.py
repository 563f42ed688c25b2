"""Tries a guard on the project's past tool calls, through the hook's own matcher."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import TypedDict

from promoter.hosts.action import Action
from promoter.hosts.claude_code.project import Project
from promoter.hosts.claude_code.record_parts import in_one_line
from promoter.hosts.claude_code.tool_calls import action_of
from promoter.hosts.claude_code.transcript_files import find_transcripts, membership
from promoter.hosts.claude_code.transcripts import Reader
from promoter.hosts.conversation import ToolCall
from promoter.lessons.guard import Guard
from promoter.rules.guard_matching import Matcher, trigger_words
from promoter.text.inert import printable
from promoter.text.secrets import masked

MOST_SAMPLES = 5
_LONGEST_SHOWN = 20_000


class Sample(TypedDict):
    """`outcome` is `ran`, `failed` or `rejected`."""

    at: str
    call: str
    outcome: str


class Replay(TypedDict):
    """`before` and `since` divide the fires at the lesson's date; without one, both are 0."""

    calls: int
    fires: int
    before: int
    since: int
    rejected: int
    failed: int
    samples: list[Sample]


def replay(project: Project, guard: Guard, is_global: bool, since: str) -> Replay:
    belongs = membership(project)
    calls, fired = 0, []
    for call, action in past_actions(project):
        calls += 1
        if _matcher(call, action, belongs).fires(guard, is_global):
            fired.append(Sample(at=call.at, call=_shown(call, guard), outcome=_outcome(call)))
    fired.sort(key=lambda sample: sample["at"], reverse=True)
    before = sum(sample["at"] < since for sample in fired)
    return Replay(
        calls=calls,
        fires=len(fired),
        before=before,
        since=len(fired) - before if since else 0,
        rejected=sum(sample["outcome"] == "rejected" for sample in fired),
        failed=sum(sample["outcome"] == "failed" for sample in fired),
        samples=_varied(fired),
    )


def replay_text(replay: Replay) -> str:
    calls, fires = replay["calls"], replay["fires"]
    if not calls:
        return "Replay: this project has no past commands or edits to try it on."
    text = f"Replay: it would have fired on {fires} of {calls} past tool call{'s' * (calls > 1)}"
    if replay["before"] or replay["since"]:
        text += f", {replay['before']} before the lesson and {replay['since']} since"
    if fires:
        text += f". Of those, you rejected {replay['rejected']}, and {replay['failed']} failed"
    rows = (f"  {one['at'][:10]}  {one['outcome']:8}  {one['call']}" for one in replay["samples"])
    return "\n".join((f"{text}.", *rows))


def past_actions(project: Project) -> Iterator[tuple[ToolCall, Action]]:
    """Each call once, though a resumed conversation holds a copy of it."""
    seen = set()
    for transcript in find_transcripts(project):
        written: dict[str, str] = {}
        for call in Reader(transcript):
            if not isinstance(call, ToolCall):
                continue
            directory = call.directory or project.root
            action = action_of(call.tool, call.input, directory, False, project.context.home)
            if action and call.tool == "Write":
                _recall_earlier_text(action, written, call.has_failed)
            if action and (call.id, call.at) not in seen:
                seen.add((call.id, call.at))
                yield call, action


def _recall_earlier_text(action: Action, written: dict[str, str], has_failed: bool) -> None:
    earlier = written.get(action.path, "")
    action.old_text = lambda: earlier
    if not has_failed:
        written[action.path] = action.new_texts[0]


def _matcher(call: ToolCall, action: Action, belongs: Callable[[str], bool]) -> Matcher:
    def is_here(path: str) -> bool:
        return belongs(os.path.dirname(path) if action.path else path)

    # A transcript knows only the branch of its own project.
    return Matcher(action, is_here, lambda folder: call.branch if belongs(folder) else "")


def _outcome(call: ToolCall) -> str:
    return "rejected" if call.was_rejected else "failed" if call.has_failed else "ran"


def _shown(call: ToolCall, guard: Guard) -> str:
    """A long command is shown from near the guard's word, so that the reason can be seen."""
    given = {
        key: masked(printable(text[:_LONGEST_SHOWN]))
        for key in ("command", "file_path", "notebook_path")
        if isinstance(text := call.input.get(key), str)
    }
    command = given.get("command", "")
    first = min((command.find(one) for one in trigger_words(guard) if one in command), default=0)
    if first > 200:
        given["command"] = "… " + command[first - 80 :].split(None, 1)[-1]
    return in_one_line({"name": call.tool, "input": given})


def _varied(fired: list[Sample]) -> list[Sample]:
    """The newest of the calls that differ."""
    distinct: dict[tuple[str, str], Sample] = {}
    for sample in fired:
        distinct.setdefault((sample["call"], sample["outcome"]), sample)
    return list(distinct.values())[:MOST_SAMPLES]
