"""Applies guards to a project's past conversations, as the hook would have."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from promoter import disk
from promoter.conversations.check_filter import CheckFilter
from promoter.conversations.conversation_files import files_by_conversation, paths_that_are_gone
from promoter.hosts.action import COMPACTED, RAN, Action
from promoter.hosts.claude_code.call_log import CallLog, LoggedCall
from promoter.hosts.claude_code.names import WORKTREE_PATTERN
from promoter.hosts.claude_code.tool_calls import EDIT_TOOLS, WRITE_TOOL, actions_of
from promoter.hosts.claude_code.transcript_files import (
    membership,
    starting_directory,
)
from promoter.rules.guard_matching import MATCHED, Call, Check
from promoter.rules.guard_steps import AT_THE_START, after_compaction, step
from promoter.text.inert import printable
from promoter.text.secrets import masked
from promoter.workspace.workspace import Workspace

_LONGEST_SHOWN = 20_000
_STEPS_RECALLED = 40


class PastCall(NamedTuple):
    """`subject` is its command or its path, not yet masked.

    `added` are the lines of an edit that hold a text which some check looks for.
    """

    id: str
    at: str
    tool: str
    subject: str
    added: tuple[str, ...] = ()

    def shown(self, check: Check | None = None, limit: int = 120) -> str:
        """In one line. A long script is shown from the command that the `check` is about."""
        text = masked(printable(self.subject))
        wanted = check.guard.get("adds", ()) if check else ()
        if line := next((one for one in self.added if any(word in one for word in wanted)), ""):
            added = " ".join(masked(printable(line)).split())[:limit]
            return f"{self.tool}: {'/'.join(text.split('/')[-3:])} adds {added}"
        words = check.command_words if check and len(text) > limit else ()
        if first := min((text.find(one) for one in words if one in text), default=0):
            start = max(text.rfind(end, 0, first) + len(end) for end in ("&& ", "; ", "\n"))
            text = f"… {text[start:]}" if start > 2 else text
        line = " ".join(f"{self.tool}: {text}".split()).removesuffix(":")
        if len(line) <= limit:
            return line
        is_path = self.tool in EDIT_TOOLS
        return f"{self.tool}: …{line[-limit:]}" if is_path else f"{line[:limit].rstrip()}…"


class PastOccasion(NamedTuple):
    """`key` is that of its check. `unmet` has the indexes of the needs that it lacked.

    `earlier` are the latest calls before it, if they were asked for.
    """

    key: str
    call: PastCall
    outcome: str
    fires: bool
    unmet: list[int]
    earlier: tuple[tuple[PastCall, str], ...]


class _Noted(NamedTuple):
    call: PastCall
    meanings: dict[str, tuple[int, int, int, bool]]
    written: Action | None


class PastCalls:
    """`conversations` has the files of each, oldest first. `seen` are the calls read so far."""

    def __init__(self, workspace: Workspace) -> None:
        self._project = project = workspace.project
        self._former = paths_that_are_gone(workspace)
        self.conversations = files_by_conversation(workspace)
        self._belongs = membership(project)
        self.seen: set[int] = set()

    def occasions(
        self, conversation: str, checks: Mapping[str, Check], recalls: bool = False
    ) -> Iterator[PastOccasion]:
        """A resumed conversation starts with copies of earlier calls, which are not given again."""
        states = dict.fromkeys(checks, AT_THE_START)
        earlier: list[tuple[PastCall, str]] = []
        reading = _Reading(self, conversation, checks, recalls)
        files = self.conversations[conversation]
        for _, _, noted, outcome in CallLog({}, {}).read(files, reading.note, reading.end):
            if outcome == COMPACTED:
                states = {key: after_compaction(state) for key, state in states.items()}
                continue
            call, is_new = noted.call, hash(noted.call[:2]) not in self.seen
            self.seen.add(hash(call[:2]))
            for key, meaning in noted.meanings.items():
                states[key], occasion = step(checks[key], states[key], meaning, outcome)
                if occasion and is_new:
                    found = (occasion.fires, occasion.unmet, tuple(earlier))
                    yield PastOccasion(key, call, outcome, *found)
            if recalls:
                earlier = [*earlier[1 - _STEPS_RECALLED :], (call, outcome)]


class _Reading:
    """Of one conversation. A folder that is gone, such as a worktree, was the project's then."""

    def __init__(
        self, past: PastCalls, conversation: str, checks: Mapping[str, Check], notes_all: bool
    ) -> None:
        self._project, self._belongs = past._project, past._belongs
        self._checks, self._notes_all = checks, notes_all
        self._filter = CheckFilter(checks)
        began_in = starting_directory(past.conversations[conversation][0])
        is_gone = began_in and not (os.path.exists(began_in) or self._belongs(began_in))
        self._gone = [*past._former, *[began_in] * bool(is_gone)]
        self._written: dict[str, str] = {}
        self._is_here = lru_cache(maxsize=4096)(self._holds)

    def note(self, logged: LoggedCall) -> _Noted | None:
        directory = logged.directory or self._project.root
        home = self._project.context.home
        actions = actions_of(logged.tool, logged.input, directory, False, home)
        for action in (action for action in actions if action.path):
            former = (one for one in self._gone if disk.is_inside(action.path, one))
            worktree = re.match(WORKTREE_PATTERN, action.path)
            is_removed = worktree and not os.path.exists(worktree[0])
            action.tree = worktree[0] if worktree and is_removed else next(former, action.tree)
        written = actions[0] if actions and logged.tool == WRITE_TOOL else None
        if written:
            # The disk no longer says what the file held, but an earlier write may.
            written.old_text = lambda: self._written.get(written.path, "")

        def branch_in(folder: str) -> str:
            """A transcript knows only the branch of its own project."""
            return logged.branch if self._is_here(folder) else ""

        call = Call(logged.tool, directory, actions, self._is_here, branch_in)
        keys = self._filter.keys_for(logged.tool, actions)
        meanings = {key: one for key in keys if (one := self._checks[key].meaning_of(call))}
        if not (meanings or written or (actions and self._notes_all)):
            return None
        subject = "".join(one.command or one.path for one in actions)[:_LONGEST_SHOWN]
        matched = (self._checks[key].guard for key, one in meanings.items() if one[0] == MATCHED)
        added = _lines_with([text for guard in matched for text in guard.get("adds", ())], actions)
        past = PastCall(logged.id, logged.at, logged.tool, subject, added)
        return _Noted(past, meanings, written)

    def end(self, noted: _Noted, outcome: str) -> _Noted:
        if noted.written and outcome == RAN:
            self._written[noted.written.path] = noted.written.new_texts[0]
        return noted._replace(written=None) if noted.written else noted

    def _holds(self, path: str) -> bool:
        folder = path if os.path.isdir(path) else os.path.dirname(path)
        is_former = any(disk.is_inside(path, one) for one in self._gone)
        return is_former or self._belongs(folder)


def _lines_with(texts: list[str], edits: list[Action]) -> tuple[str, ...]:
    if not texts:
        return ()
    old = {line for edit in edits for line in edit.old_text().splitlines()}
    new = [line for edit in edits for text in edit.new_texts for line in text.splitlines()]
    found = (next((one for one in new if text in one and one not in old), "") for text in texts)
    return tuple(line[:_LONGEST_SHOWN] for line in found if line)
