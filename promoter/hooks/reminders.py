"""The rare line for the user: at start-up, and when a conversation stops."""

from __future__ import annotations

import os

from promoter import clock, disk
from promoter.hosts.claude_code import journal_places
from promoter.hosts.claude_code.events import HookEvent
from promoter.hosts.claude_code.project import Project
from promoter.store import cache
from promoter.store.settings import settings_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ENOUGH_READY = 5
TIDY_EVERY_DAYS = 7
# For how long after it happened an archiving is still announced, once.
ANNOUNCED_DAYS = 30


def before_set_up(event: HookEvent, project: Project) -> str:
    """No journal can be read yet, nor the settings, so anyone who has settings is left in peace."""
    has_journals = journal_places.find_journals(project, ["errors.md", "learnings.md"])
    text = _shadowed(project) or (
        has_journals and "run /promote-memory --dry-run once to finish setting up."
    )
    is_wanted = event.is_new_conversation and not disk.stamp(settings_path(project.state_dir))
    return f"promote-memory: {text}" if text and is_wanted and _is_due(project, text, 1) else ""


def at_start(project: Project, known: dict[str, Any]) -> str:
    """The same reminder comes at most once a day, and the one to tidy once a week."""
    if archived := [name for name in known["archived"] if _is_due(project, name, ANNOUNCED_DAYS)]:
        names = ", ".join(archived[:3]) + (f" and {len(archived) - 3} more" if archived[3:] else "")
        return f"promote-memory: archived as untouched: {names}; see `promote-memory status`."
    if shadowed := _shadowed(project):
        text, days = shadowed, 1
    elif known["ready"] >= ENOUGH_READY:
        text, days = f"{known['ready']} entries are ready; run /promote-memory.", 1
    elif known["repeated"]:
        text, days = f"the error {known['repeated'][0]} has repeated; run /promote-memory.", 1
    elif known["tidy"]:
        text, days = f"{known['tidy']}; consider /tidy-memory.", TIDY_EVERY_DAYS
    else:
        return ""
    is_due = _is_due(project, "tidy" if days > 1 else text, days)
    return f"promote-memory: {text}" if is_due else ""


def at_stop(event: HookEvent, project: Project, settings: dict[str, Any]) -> str:
    from promoter.hooks import failure, index
    from promoter.rules.signature import as_quoted
    from promoter.store import identity
    from promoter.store.failures import Failures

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
                    "time, or silence it with `promote-memory mute WORDS`."
                )
    finally:
        failures.close()
    return ""


def _shadowed(project: Project) -> str:
    shadows = project.shadowing_files()
    return f"the older plugin's {shadows[0]} shadows ours; move it away." if shadows else ""


def _is_due(project: Project, subject: str, days: int) -> bool:
    name = cache.short_name(f"{project.root} {subject}")
    path = os.path.join(project.state_dir, "reminded", name)
    last, today = disk.read_text(path), project.context.clock.today()
    if last == today or (clock.is_day(last) and 0 <= clock.days_between(last, today) < days):
        return False
    from promoter.store import files

    files.write_private(path, today.encode())
    files.keep_newest(os.path.dirname(path), 200)
    return True
