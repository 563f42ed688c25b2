"""Reads the input of Claude Code's tools as actions. A hook imports this."""

from __future__ import annotations

import os

from promoter import disk, git, quick_json
from promoter.hosts.action import Action
from promoter.hosts.claude_code.names import SHELL_TOOLS

COMMAND_TOOLS = (*SHELL_TOOLS, "Monitor")
WRITE_TOOL = "Write"
EDIT_TOOLS = ("Edit", "MultiEdit", WRITE_TOOL, "NotebookEdit")
_LONGEST_PATH = 4096


def actions_of(
    tool: str, tool_input: object, directory: str, is_live: bool, home: str = ""
) -> list[Action]:
    """For a past call, the disk no longer says what a file held, and is not asked."""
    if tool in COMMAND_TOOLS:
        command = _text(tool_input, "command")
        return [Action(command, directory, home=home)] if command else []
    named = _text(tool_input, "notebook_path" if tool == "NotebookEdit" else "file_path")
    if tool not in EDIT_TOOLS or not 0 < len(named) <= _LONGEST_PATH or "\0" in named:
        return []
    named = home + named[1:] if named.startswith("~/") else named
    path = os.path.normpath(os.path.join(directory, named))
    action = Action("", directory, path, tree=_tree_of(path, directory), home=home)
    action.ignores_case = disk.ignores_case(action.tree)
    if tool == WRITE_TOOL:
        action.new_texts = [_text(tool_input, "content")]
        action.old_text = lambda: disk.read_text(path) if is_live else ""
    elif tool == "NotebookEdit":
        mode = _text(tool_input, "edit_mode") or "replace"
        action.new_texts = [] if mode == "delete" else [_text(tool_input, "new_source")]
        if is_live and mode == "replace":
            action.old_text = lambda: _cell_source(path, _text(tool_input, "cell_id"))
    else:
        edits = _list(tool_input, "edits") if tool == "MultiEdit" else [tool_input]
        action.new_texts = [_text(edit, "new_string") for edit in edits]
        action.old_text = lambda: "\n".join(_text(edit, "old_string") for edit in edits)
    return [action]


def _tree_of(path: str, directory: str) -> str:
    """Outside git, the conversation's directory stands in for a work tree."""
    tree = git.work_tree(os.path.dirname(path))
    return tree if os.path.exists(os.path.join(tree, ".git")) else directory


def _cell_source(path: str, cell_id: str) -> str:
    try:
        cells = _list(quick_json.loads(disk.read_text(path)), "cells")
    except ValueError:
        return ""
    for number, cell in enumerate(cells):
        if cell_id in (_text(cell, "id"), f"cell-{number}"):
            return _text(cell, "source") or "".join(map(str, _list(cell, "source")))
    return ""


def _text(given: object, key: str) -> str:
    value = given.get(key) if isinstance(given, dict) else None
    return value if isinstance(value, str) else ""


def _list(given: object, key: str) -> list[object]:
    value = given.get(key) if isinstance(given, dict) else None
    return value if isinstance(value, list) else []
