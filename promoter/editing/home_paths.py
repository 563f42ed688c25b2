"""Takes the paths of one person's machine out of text for the team."""

from __future__ import annotations

import os
import re

from promoter.hosts.claude_code.project import Project

_HOME_PATH = r"(?<![\w.])(?:/home/|/Users/|[A-Za-z]:[\\/]{1,2}Users[\\/]{1,2})[^\s\\/`'\"]+|/root\b"


def without_home_paths(text: str, project: Project) -> str:
    for root in (project.tree, project.root):
        text = re.sub(re.escape(root) + r"(?:(/)|(?![\w-]))", lambda m: "" if m[1] else ".", text)
    home = project.context.home.rstrip(os.sep)
    return re.sub(_HOME_PATH, "~", re.sub(re.escape(home) + r"\b", "~", text) if home else text)
