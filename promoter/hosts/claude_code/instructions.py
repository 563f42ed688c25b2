"""The instruction files in a project's work tree."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from promoter import disk
from promoter.hosts.claude_code.project import Project


def imported_files(project: Project) -> Iterator[tuple[str, str]]:
    """The name of each instruction file, with each Markdown file that it imports."""
    for name in ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"):
        file = os.path.join(project.tree, name)
        for path in re.findall(r"(?<![\w`\\])@([\w~./-]{1,300}\.(?i:md))", disk.read_text(file)):
            yield name, project.context.absolute(path, os.path.dirname(file))


def is_ignored_agents_md(project: Project, path: str) -> bool:
    claude_md = os.path.join(project.tree, "CLAUDE.md")
    is_agents_md = path == os.path.join(project.tree, "AGENTS.md")
    is_same_file = os.path.realpath(claude_md) == os.path.realpath(path)
    has_claude_md = os.path.exists(claude_md) and not is_same_file
    return is_agents_md and has_claude_md and "@AGENTS.md" not in disk.read_text(claude_md)
