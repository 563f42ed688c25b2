"""The commands and tools that Claude often uses in a project, for a model that writes watches."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator

from promoter.conversations.conversation_files import files_by_conversation
from promoter.hosts.claude_code.call_log import CallLog, LoggedCall
from promoter.hosts.claude_code.tool_calls import COMMAND_TOOLS, EDIT_TOOLS, actions_of
from promoter.rules.program_runs import Run, Runs
from promoter.store import cache
from promoter.text.secrets import masked
from promoter.workspace.workspace import Workspace

_BYTES_READ = 60 * 2**20
_MOST_COMMANDS, _MOST_TOOLS = 80, 20
_OURS = "promote-memory"
# Their arguments are data, and no rule tells one use from another.
_WITHOUT_SUBCOMMANDS = (
    "awk cat cd cp cut echo find grep head ls mkdir mv printf rg rm sed sleep sort tail tr wc which"
).split()


def commonly_used(workspace: Workspace) -> list[str]:
    """Empty if Claude has only looked around. It holds for a day, so that a page stays the same."""
    context, name = workspace.context, f"common commands {workspace.project.root}"
    used: list[str] = cache.load(context, name, workspace.today) or []
    if not used and (used := _counted(workspace)):
        cache.save(context, name, workspace.today, used)
    return used


def _counted(workspace: Workspace) -> list[str]:
    commands: Counter[str] = Counter()
    tools: Counter[str] = Counter()

    def note(call: LoggedCall) -> None:
        if call.tool not in COMMAND_TOOLS:
            tools.update([call.tool] if re.fullmatch(r"[\w-]{1,80}", call.tool) else [])
        for action in actions_of(call.tool, call.input, "/", False):
            if _OURS not in action.command:
                commands.update({" ".join(_leading(run)) for run in Runs(action.command, "/").all})

    left = _BYTES_READ
    for files in reversed(files_by_conversation(workspace).values()):
        CallLog({}, {}).read(files, note)
        if (left := left - sum(map(os.path.getsize, filter(os.path.exists, files)))) < 0:
            break
    del commands[""]
    if not (commands.keys() - _WITHOUT_SUBCOMMANDS or tools.keys() & EDIT_TOOLS):
        return []
    found = sorted(masked(name) for name, _ in commands.most_common(_MOST_COMMANDS))
    return [*found, *sorted(f"the tool {name}" for name, _ in tools.most_common(_MOST_TOOLS))]


def _leading(run: Run) -> Iterator[str]:
    """The program, and up to two words that look like subcommands."""
    if re.fullmatch(r"[\w.-]{1,40}", run.program):
        yield run.program
        most = 0 if run.program in _WITHOUT_SUBCOMMANDS else 1 if run.program == "git" else 2
        for word in run.arguments[:most]:
            if not re.fullmatch(r"[a-z][a-z0-9:_-]{0,23}", word):
                return
            yield word
