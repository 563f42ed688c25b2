"""Runs a real promotion on a shipped example, in a temporary folder. Your files stay untouched.
It then counts how the rules are followed over six weeks of made-up conversations, and guards one.

No model is called: the example brings the answers that the agent would give."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from functools import partial
from typing import Any, NamedTuple

from promoter import disk
from promoter.agent.promotion_run import AgentRun
from promoter.clock import Clock
from promoter.context import Context
from promoter.editing.watching import watch_started
from promoter.following.followed import Followed, Row, followed_in
from promoter.hosts.claude_code.names import MEMORY_FILE, USER_FILE_IN_FULL
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import context_at
from promoter.inbox import acting
from promoter.inbox.often_broken import offered_a_guard
from promoter.promotion.selection import Selection
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.text.shorten import shortened
from promoter.verbs import add
from promoter.verbs.apply import promote
from promoter.verbs.shared import example_work, report
from promoter.verbs.shared.followed_text import about_one
from promoter.workspace.workspace import Workspace

_EXAMPLE = os.path.join(os.path.dirname(__file__), "example")
_LONGEST_RULE = 78


class Request(NamedTuple):
    pass


class Result(report.Report):
    """`offered` has one rule's counts when its guard was offered; `followed`, all final counts."""

    said: list[list[str]]
    report: str
    files: dict[str, str]
    offered: Row
    followed: list[Row]


def run(context: Context, project: Project, request: Request) -> Result:
    example: Any = disk.read_json(os.path.join(_EXAMPLE, "conversations.json"))
    with tempfile.TemporaryDirectory(prefix="promote-memory-demo-") as temporary:
        shop = _example_project(os.path.realpath(temporary), example)
        result = promote(shop, lambda: _plan(shop, example))
        targets = {MEMORY_FILE: shop.memory_md, USER_FILE_IN_FULL: shop.claude_md}
        files = {name: disk.read_text(path) for name, path in targets.items()}
        said = [one for one in example["said"] if any(q in one[1] for q in example["quotes"])]
        # The log goes with the temporary folder.
        text = report.render({**result, "log": None})
        offered = _simulate_six_weeks(shop, example)
        followed = [one.row for one in Followed(Workspace(shop)).counted]
        return {
            **result,
            "said": said,
            "report": text,
            "files": files,
            "offered": offered,
            "followed": followed,
        }


def as_text(result: Result) -> str:
    said = [
        "In two conversations, you said:",
        *(f"  {day}  {text}" for day, text in result["said"]),
    ]
    memory = f"{MEMORY_FILE} now holds:\n{result['files'][MEMORY_FILE]}"
    offered = result["offered"]
    weeks = [
        "Three weeks later, the inbox offered a guard, and you started it:",
        f"  {offered['text']}",
        *(f"      {line}" for line in about_one(offered, breaches=1)),
        "",
        "Three weeks after that, `status` says:",
    ]
    for row in result["followed"]:
        weeks += [f"  {shortened(row['text'], _LONGEST_RULE)}", f"      {about_one(row, 0)[0]}"]
    closing = (
        "The conversations are made up, and the agent's answers came with the example; no model "
        "was called.\nThe temporary folder has been deleted. Try /promote-memory --dry-run in a "
        "project of yours."
    )
    return "\n".join([*said, "", result["report"], "", memory, *weeks, "", closing])


def example_to_browse(home: str) -> Project:
    """The example on its last day, with something waiting and some open work."""
    example: Any = disk.read_json(os.path.join(_EXAMPLE, "conversations.json"))
    shop = _example_project(os.path.realpath(home), example)
    promote(shop, lambda: _plan(shop, example))
    _simulate_six_weeks(shop, example)
    add.run(
        shop.context, shop, add.Request(text=disk.read_text(os.path.join(_EXAMPLE, "later.txt")))
    )
    return shop


def _example_project(home: str, example: dict[str, Any]) -> Project:
    days = example["days"]
    os.makedirs(os.path.join(home, "shop", ".git"))
    project = Project(context_at(home, home, {"PROMOTER_TODAY": days["promoted"]}), "shop")
    os.makedirs(project.memory_dir)
    for name in ("errors.md", "learnings.md"):
        shutil.copyfile(os.path.join(_EXAMPLE, name), os.path.join(project.memory_dir, name))
    for day, text in example["said"]:
        example_work.say(project, day, text)
    example_work.work(project, days["first"], days["promoted"], example["habits_before"])
    return project


def _simulate_six_weeks(shop: Project, example: dict[str, Any]) -> Row:
    """Halfway, the user starts a guard that the inbox offers. Gives its rule's counts then."""
    days, habits = example["days"], example["habits_since"]
    for words, check in example["watches"].items():
        (lesson,) = [one for one in Workspace(shop).live_lessons if words in one.text]
        carry_out(shop, partial(watch_started, Workspace(shop), lesson, check))
    example_work.work(shop, days["promoted"], days["guarded"], habits)
    shop.context.clock = Clock(days["guarded"])
    workspace, words = Workspace(shop), example["guarded"]
    (row,) = [one.row for one in followed_in(workspace).counted if words in one.row["text"]]
    (item,) = [one for one in offered_a_guard(workspace, "") if words in one.text]
    acting.act(shop, item.id, "keep")
    example_work.work(shop, days["guarded"], days["last"], habits)
    shop.context.clock = Clock(days["last"])
    return row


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
    while not agent_run.brief.is_answered:
        page = agent_run.brief.pages[len(agent_run.brief.answers)]
        promoted = [{"id": name, "do": "promote"} for name in getattr(page, "candidates", ())]
        agent_run.brief.answer(json.dumps(heard if page.section == "MESSAGES" else promoted))
    return agent_run.plan()
