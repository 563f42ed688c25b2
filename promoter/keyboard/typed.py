"""What the user typed after /promote-memory or /tidy-memory."""

from __future__ import annotations

from typing import Any

from promoter.cli.slash_commands import parse_typed, words_in
from promoter.hosts.claude_code.project import Project
from promoter.keyboard import pane
from promoter.keyboard.step import Step, saying
from promoter.refusal import Refusal
from promoter.verbs import door
from promoter.verbs.table import VERBS, Verb


def command(project: Project, name: str, typed: str) -> Step:
    if name == "tidy-memory":
        return _direct_run(project, "tidy", {})
    words = words_in(typed)
    verb, arguments = parse_typed(words)
    project.context.words = words if words[:1] == [verb.name] else ["apply", *words]
    given = {name for name, value in arguments.items() if value}
    if verb.name == "brief":
        return _direct_run(project, "promotion", arguments)
    if verb.name == "tidy" and not given:
        raise Refusal("Tidying has its own command", "Type /tidy-memory.")
    if verb.name == "inbox" and given <= {"all"}:
        return pane.opened(project, with_postponed=bool(given))
    if verb.name == "status" and not given:
        return _short_status(project)
    return _said_by(project, verb, arguments)


def without_a_pane(project: Project, said: str) -> Step:
    return {"state": None, "say": said + _said_by(project, VERBS["inbox"], {})["say"]}


def _direct_run(project: Project, job: str, arguments: dict[str, Any]) -> Step:
    from promoter.keyboard.direct_run import started

    return started(project, job, arguments)


def _short_status(project: Project) -> Step:
    from promoter.verbs.shared.status_text import render_status

    result = door.call(project.context, VERBS["status"], {}, project.directory)
    return saying(render_status(result, is_short=True))


def _said_by(project: Project, verb: Verb, arguments: dict[str, Any]) -> Step:
    result = door.call(project.context, verb, arguments, project.directory)
    return saying(verb.module.as_text(result))
