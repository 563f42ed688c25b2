"""The rare line for the user when a conversation stops: a failure recurs, and has no entry."""

from __future__ import annotations

from promoter.hooks import failure, index
from promoter.hosts.claude_code.events import HookEvent
from promoter.hosts.claude_code.project import Project
from promoter.rules.signature import as_quoted
from promoter.store import identity
from promoter.store.failures import Failures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def at_stop(event: HookEvent, project: Project, settings: dict[str, Any]) -> str:
    conversation = event.conversation
    failures = Failures(project.context, writing=True)
    try:
        project_id = identity.id_of(project.context, project.root)
        recurring = failures.recurring(project_id, conversation)
        known = index.fixes(project, settings) if recurring else {}
        for name, count in recurring.items():
            if failure.best_match(name, known)[0] or failure.is_muted(project, project_id, name):
                continue
            if failures.is_first_remark(conversation, "stop"):
                failures.commit()
                return (
                    f"promote-memory: “{as_quoted(name)}” has failed in {count} conversations and "
                    "is not recorded. /remember its cause and fix to have it handed back next "
                    "time, or silence it with `/promote-memory mute WORDS`."
                )
    finally:
        failures.close()
    return ""
