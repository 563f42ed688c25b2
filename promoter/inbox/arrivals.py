"""Global lessons and guards that `sync` brought from another machine."""

from __future__ import annotations

import os
from collections.abc import Iterator

from promoter.hosts.claude_code.project import Project
from promoter.inbox.item import Action, Item
from promoter.refusal import Refusal
from promoter.store.lock import locked
from promoter.store.offers import item_id
from promoter.store.plan import PLAIN, Plan
from promoter.store.sync_state import SyncState
from promoter.text.document import digest
from promoter.workspace.workspace import Workspace


def from_sync(workspace: Workspace, only: str) -> Iterator[Item]:
    """They are one item, since a lesson, its guard and what it replaces belong together."""
    state = SyncState(workspace.project.state_dir)
    if waiting := [*state.waiting, *state.waiting_guards]:
        accept = Action("accept", lambda _: _accepted(workspace.project, waiting), True)
        text = waiting[0] if len(waiting) == 1 else f"{len(waiting)} changes need your approval"
        yield Item(
            item_id("s", *waiting),
            "arrival",
            "From your other machines",
            text,
            waiting if waiting[1:] else [],
            {"keep": accept},
            drop_label="not here",
        )


def _accepted(project: Project, shown: list[str]) -> Plan:
    from promoter.exchange.mirror import MIRROR_FOLDER, Mirror
    from promoter.exchange.receiving import Receiver

    context = project.context
    with locked(context.state_dir, "sync.lock"):
        state = SyncState(context.state_dir)
        state.shown, receiver = digest(*shown), Receiver(project, state, PLAIN)
        folder = os.path.join(state.folder, MIRROR_FOLDER)
        said = receiver.accept(Mirror(context, folder, state.settings.remote, False))
        if not receiver.plans:
            raise Refusal(
                said[0].rstrip("."), "`promote-memory sync` shows what is waiting.", "stale"
            )
        if not context.is_dry_run:
            receiver.questions()
            state.save()
    return receiver.plans[-1]._replace(messages=(*said, *receiver.plans[-1].messages))
