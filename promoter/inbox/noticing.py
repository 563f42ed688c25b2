"""The question whether to turn noticing on. It is asked until the settings have an answer."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from functools import partial

from promoter.editing.changeset import Changeset
from promoter.inbox.item import Action, Item
from promoter.refusal import Refusal
from promoter.store.history import History
from promoter.store.plan import Plan
from promoter.store.settings import settings_path
from promoter.text.document import line_ending
from promoter.workspace.short_paths import short_path
from promoter.workspace.workspace import Workspace

ID = "notice"


def question(workspace: Workspace, only: str) -> Iterator[Item]:
    """Only the mod can notice, so only the pane asks, and not before the user has seen a run."""
    settings = workspace.settings
    if settings["names_notice"] or not settings["learn_from_conversations"]:
        return
    if only == ID or (workspace.context.has_pane and _has_had_a_run(workspace)):
        yield Item(
            ID,
            "setting",
            "A question",
            "Notice lessons as you teach them?",
            [
                "After each turn, your message and the end of what Claude had said go to a small "
                "model, with secrets masked, on your own Claude login. If it may hold a lesson, it "
                "goes to your session's model with the nearest of your rules. One row above the "
                "prompt then offers the rule, and nothing loads until you keep it.",
                "This uses your plan: about 650 to 1,500 input tokens a message, for at most "
                f"{settings['notice_messages_a_day']} messages a day. `status` shows the total.",
            ],
            {
                "keep": Action("yes, in all projects", partial(_answered, workspace, True)),
                "drop": Action("no", partial(_answered, workspace, False)),
            },
        )


def _has_had_a_run(workspace: Workspace) -> bool:
    with closing(History(workspace.context)) as history:
        return bool(history.runs_in_force(workspace.project.root))


def _answered(workspace: Workspace, is_on: bool, wording: str) -> Plan:
    from promoter.store.settings_schema import parse_settings

    changes, path = Changeset(workspace), settings_path(workspace.project.state_dir)
    text, line = changes.text(path), f"notice: {str(is_on).lower()}"
    eol, where = line_ending(text), short_path(workspace.project, path)
    text += eol * bool(text and not text.endswith("\n")) + line + eol
    try:
        parse_settings(text.encode(), path)
    except Refusal:
        message = f"A line cannot be added to {where} as it is laid out"
        raise Refusal(message, f"Put `{line}` into it yourself.") from None
    changes.rewrite(path, text)
    changes.messages.append(f"Noticing is {'on' if is_on else 'off'}: `{line}` in {where}.")
    return changes.plan("inbox")
