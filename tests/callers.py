"""Runs a command line as each caller of the gate would."""

import json
import os
import shlex
from typing import NamedTuple
from unittest import mock

from promoter.cli.arguments import arguments_in, parsed
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.refusal import Refusal
from promoter.verbs.table import VERBS

INSIDE = {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "s1"}


class Outcome(NamedTuple):
    """`question` is what the user was asked, if they were."""

    question: str
    said: str


def as_claude(world, words, stdin="", turn="turn1", says_yes=True):
    """Through the consent hook, as the host would run it."""
    command = shlex.join(["promote-memory", *map(str, words), "--project", str(world.root)])
    heredoc = f" <<'END'\n{stdin}\nEND" if stdin else ""
    call = {"tool_name": "Bash", "tool_input": {"command": command + heredoc}}
    with mock.patch.dict(os.environ, INSIDE):
        event = {"cwd": str(world.root), "permission_mode": "default", "prompt_id": turn, **call}
        answer = world.hook("consent", **event)["hookSpecificOutput"]
        assert not (world.state / "faults" / "consent").exists()
        question = answer.get("permissionDecisionReason", "")
        if question and not says_yes:
            return Outcome(question, "")
        command = answer["updatedInput"]["command"].removesuffix(heredoc)
        result = world.run(*shlex.split(command, comments=True)[1:], stdin=f"{stdin}\n")
    return Outcome(question, result.out + result.err)


def type_command(world, stem, words, turn="turn1"):
    name = f"promote-memory:{stem}"
    world.hook("typed", session_id="s1", prompt_id=turn, command_name=name, command_args=words)


def typed(world, words):
    """What /promote-memory prints, when the user types it with these words."""
    type_command(world, "promote", words)
    with mock.patch.dict(os.environ, INSIDE):
        return world.ok("brief", stdin=f"{world.root}\n{words}\n")


def in_a_shell(world, words, **variables):
    with mock.patch.dict(os.environ, variables):
        result = world.run(*words)
    return Outcome("", result.out + result.err)


def through_the_writer(world, words, caller, origin=""):
    """Past the front ends' own limits, so that the gate alone decides."""
    context, verb = this_process(), VERBS[words[0]]
    context.caller, context.origin, context.can_ask = caller, origin, False
    request = verb.module.Request(**arguments_in(parsed(verb.name, words), verb))
    try:
        return Outcome("", json.dumps(verb.module.run(context, Project(context, ""), request)))
    except Refusal as refusal:
        return Outcome("", str(refusal))
