"""Runs a real promotion on a shipped example, in a temporary folder. Your files stay untouched.

No model is called: the example brings the wording that the agent would give."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from typing import Any, NamedTuple

from promoter import disk
from promoter.agent.candidate_pages import CandidatePage
from promoter.agent.promotion_run import AgentRun
from promoter.context import Context
from promoter.hosts.claude_code.names import MEMORY_FILE, USER_FILE_IN_FULL
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import context_at
from promoter.promotion.selection import Selection
from promoter.store.plan import Plan
from promoter.verbs import add
from promoter.verbs.apply import promote
from promoter.verbs.shared import report

_EXAMPLE = os.path.join(os.path.dirname(__file__), "example")


class Request(NamedTuple):
    pass


class Result(report.Report):
    said: list[list[str]]
    report: str
    files: dict[str, str]


def run(context: Context, project: Project, request: Request) -> Result:
    example: Any = disk.read_json(os.path.join(_EXAMPLE, "conversations.json"))
    with tempfile.TemporaryDirectory(prefix="promote-memory-demo-") as temporary:
        shop = _example_project(os.path.realpath(temporary), example["said"])
        result = promote(shop, lambda: _plan(shop, example))
        targets = {MEMORY_FILE: shop.memory_md, USER_FILE_IN_FULL: shop.claude_md}
        files = {name: disk.read_text(path) for name, path in targets.items()}
        said = [one for one in example["said"] if any(q in one[1] for q in example["quotes"])]
        # The log goes with the temporary folder.
        text = report.render({**result, "log": None})
        return {**result, "said": said, "report": text, "files": files}


def as_text(result: Result) -> str:
    said = [
        "In two conversations, you said:",
        *(f"  {day}  {text}" for day, text in result["said"]),
    ]
    files = (f"{name} now holds:\n{text}" for name, text in result["files"].items())
    closing = (
        "The agent's wording came with the example; no model was called. The temporary folder is "
        "gone again.\nTry /promote-memory --dry-run in a project of yours."
    )
    return "\n".join([*said, "", result["report"], "", *files, closing])


def example_to_browse(home: str) -> Project:
    """The example after its run, with something waiting and some open work."""
    example: Any = disk.read_json(os.path.join(_EXAMPLE, "conversations.json"))
    shop = _example_project(os.path.realpath(home), example["said"])
    promote(shop, lambda: _plan(shop, example))
    add.run(
        shop.context, shop, add.Request(text=disk.read_text(os.path.join(_EXAMPLE, "later.txt")))
    )
    return shop


def _example_project(home: str, said: list[list[str]]) -> Project:
    os.makedirs(os.path.join(home, "shop", ".git"))
    project = Project(context_at(home, home, {}), "shop")
    os.makedirs(project.memory_dir)
    for name in ("errors.md", "learnings.md"):
        shutil.copyfile(os.path.join(_EXAMPLE, name), os.path.join(project.memory_dir, name))
    for day, text in said:
        record = {"type": "user", "cwd": project.root, "timestamp": f"{day}T10:00:00.000Z"}
        path = os.path.join(os.path.dirname(project.memory_dir), f"{day}.jsonl")
        with open(path, "a", encoding="utf-8") as file:
            print(json.dumps({**record, "message": {"role": "user", "content": text}}), file=file)
    return project


def _plan(project: Project, example: dict[str, Any]) -> Plan:
    agent_run = AgentRun(project, Selection(), is_dry_run=False)
    first, again = (
        {"id": name, "quote": quote}
        for quote in example["quotes"]
        for name, message in agent_run.messages.by_name.items()
        if quote in message.text
    )
    heard = [
        {**first, "do": "rule", **example["rule"]},
        {**again, "do": "again", "of": first["id"]},
    ]
    for page in agent_run.brief.pages:
        promoted = [{"id": name, "do": "promote"} for name in getattr(page, "candidates", ())]
        agent_run.brief.answer(json.dumps(promoted if isinstance(page, CandidatePage) else heard))
    return agent_run.plan()
