"""The command line. It parses, calls a verb and prints; the verbs hold the rules."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from promoter.hosts.claude_code.events import HookEvent
    from promoter.hosts.claude_code.project import Project


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["hook"]:
        # Hooks skip argparse, which alone would take a third of their time.
        from promoter.hooks.runner import run

        return run("".join(arguments[1:2]), consent=_consent)
    if arguments in (["mod"], ["mod", "turn"]):
        from promoter.keyboard import events

        return events.run()
    from promoter.cli.dispatch import dispatch

    return dispatch(arguments)


def _consent(event: HookEvent, project: Project) -> dict[str, Any]:
    from promoter.cli.consent_hook import ask

    return ask(event, project)
