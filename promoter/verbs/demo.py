"""`demo`: the real pipeline, on a shipped example, in a temporary folder."""

from __future__ import annotations

import os
import shutil
import tempfile
from typing import Any
from unittest import mock

from promoter import disk
from promoter.hosts.claude_code.project import Project
from promoter.promotion import report
from promoter.promotion.selection import Selection
from promoter.verbs import apply

_EXAMPLE = os.path.join(os.path.dirname(__file__), "example")


def demo() -> dict[str, Any]:
    with tempfile.TemporaryDirectory(prefix="promote-memory-demo-") as temporary:
        home = os.path.realpath(temporary)
        places = {"CLAUDE_CONFIG_DIR": f"{home}/.claude", "XDG_CACHE_HOME": f"{home}/.cache"}
        with mock.patch.dict(os.environ, {"HOME": home, **places}, clear=True):
            os.makedirs(f"{home}/shop/.git")
            project = Project(f"{home}/shop")
            shutil.copytree(_EXAMPLE, project.memory_dir, copy_function=shutil.copyfile)
            os.chmod(project.memory_dir, 0o700)
            plan = apply.promote(project, Selection())
            return {
                **report.as_json(plan, project),
                "report": report.render(plan, project, is_dry_run=False),
                "files": {
                    "MEMORY.md": disk.read_text(project.memory_md),
                    "~/.claude/CLAUDE.md": disk.read_text(project.claude_md),
                },
            }
