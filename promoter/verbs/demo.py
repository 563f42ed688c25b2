"""Runs a real promotion on a shipped example, in a temporary folder. Your files stay untouched."""

from __future__ import annotations

import os
import shutil
import tempfile
from typing import NamedTuple

from promoter import disk
from promoter.context import Context
from promoter.hosts.claude_code.names import MEMORY_FILE, USER_FILE_IN_FULL
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import context_at
from promoter.promotion.selection import Selection
from promoter.verbs.apply import promote
from promoter.verbs.plan import by_rule
from promoter.verbs.shared import report

_EXAMPLE = os.path.join(os.path.dirname(__file__), "example")


class Request(NamedTuple):
    pass


class Result(report.Report):
    report: str
    files: dict[str, str]


def run(context: Context, project: Project, request: Request) -> Result:
    with tempfile.TemporaryDirectory(prefix="promote-memory-demo-") as temporary:
        shop = _example_project(os.path.realpath(temporary))
        result = promote(shop, lambda: by_rule(shop, Selection()))
        targets = {MEMORY_FILE: shop.memory_md, USER_FILE_IN_FULL: shop.claude_md}
        files = {name: disk.read_text(path) for name, path in targets.items()}
        return {**result, "report": report.render(result), "files": files}


def as_text(result: Result) -> str:
    files = (f"{name} now holds:\n{text}" for name, text in result["files"].items())
    closing = "The temporary folder is gone again. Try `promote-memory plan` in a project of yours."
    return "\n".join([result["report"], "", *files, closing])


def _example_project(home: str) -> Project:
    os.makedirs(os.path.join(home, "shop", ".git"))
    project = Project(context_at(home, home, {}), "shop")
    shutil.copytree(_EXAMPLE, project.memory_dir, copy_function=shutil.copyfile)
    os.chmod(project.memory_dir, 0o700)
    return project
