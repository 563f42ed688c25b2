"""The rare line for the user at start-up."""

from __future__ import annotations

import os

from promoter import clock, disk
from promoter.hosts.claude_code import journal_places
from promoter.hosts.claude_code.events import HookEvent
from promoter.hosts.claude_code.project import Project
from promoter.store import cache
from promoter.store.last_days import REMINDERS, last_day, record_today
from promoter.store.settings import settings_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ENOUGH_READY = 5
ENOUGH_UNREAD = 5
TIDY_EVERY_DAYS = 7
UNREAD_EVERY_DAYS = 7
# For how long after it happened an archiving is still announced, once.
ANNOUNCED_DAYS = 30
_READY = "ready"


def before_set_up(event: HookEvent, project: Project) -> str:
    """No journal can be read yet, nor the settings, so anyone who has settings is left in peace."""
    has_journals = journal_places.find_journals(project, ["errors.md", "learnings.md"])
    text = _shadowed(project) or (
        has_journals and "run /promote-memory --dry-run once to finish setting up."
    )
    is_wanted = event.is_new_conversation and not disk.stamp(settings_path(project.state_dir))
    if not is_wanted:
        return ""
    return f"promote-memory: {text}" if text and _is_due(project, text, 1) else _unread(project)


def at_start(project: Project, known: dict[str, Any]) -> str:
    return _upkeep(project, known) or (_unread(project) if known["learns"] else "")


def _upkeep(project: Project, known: dict[str, Any]) -> str:
    """The same reminder comes at most once a day, and the one to tidy once a week."""
    if archived := [name for name in known["archived"] if _is_due(project, name, ANNOUNCED_DAYS)]:
        names = ", ".join(archived[:3]) + (f" and {len(archived) - 3} more" if archived[3:] else "")
        return f"promote-memory: archived as untouched: {names}; see /promote-memory status."
    subject, days = "", 1
    if known["moved"]:
        text = known["moved"][0]
    elif shadowed := _shadowed(project):
        text = shadowed
    elif was_told_of_ready_entries(project):
        return ""
    elif known["ready"] >= ENOUGH_READY:
        text, subject = f"{known['ready']} entries are ready; run /promote-memory.", _READY
    elif known["repeated"]:
        text = f"the error {known['repeated'][0]} has repeated; run /promote-memory."
    elif known["tidy"]:
        text, subject, days = f"{known['tidy']}; consider /tidy-memory.", "tidy", TIDY_EVERY_DAYS
    else:
        return ""
    return f"promote-memory: {text}" if _is_due(project, subject or text, days) else ""


def was_told_of_ready_entries(project: Project) -> bool:
    """Today. Until tomorrow they need not be counted again, which takes a whole plan."""
    return _last_given(project, _READY) == project.context.clock.today()


def _unread(project: Project) -> str:
    """Counted once a day, and again only when enough new transcripts have come to matter."""
    names = project.transcript_names()
    context, entry = project.context, f"unread {project.directory}"
    stamp = context.clock.today(), disk.stamp(os.path.join(project.state_dir, "history.db"))
    if counted := cache.load(context, entry, stamp):
        count, earlier_names = counted
        if not count < ENOUGH_UNREAD <= count + len(names - earlier_names):
            return ""
    from promoter.conversations.unread_conversations import count_unread

    count = count_unread(project, ENOUGH_UNREAD)
    cache.save(context, entry, stamp, (count, names))
    if count < ENOUGH_UNREAD or not _is_due(project, "unread", UNREAD_EVERY_DAYS):
        return ""
    return (
        f"promote-memory: {ENOUGH_UNREAD} or more conversations are unread; "
        "run /promote-memory to learn from what you said in them."
    )


def _shadowed(project: Project) -> str:
    shadows = project.shadowing_files()
    return f"the older plugin's {shadows[0]} shadows ours; move it away." if shadows else ""


def _record_name(project: Project, subject: str) -> str:
    return cache.short_name(f"{project.root} {subject}")


def _last_given(project: Project, subject: str) -> str:
    return last_day(project.context, REMINDERS, _record_name(project, subject))


def _is_due(project: Project, subject: str, days: int) -> bool:
    last, today = _last_given(project, subject), project.context.clock.today()
    if last == today or (clock.is_day(last) and 0 <= clock.days_between(last, today) < days):
        return False
    record_today(project.context, REMINDERS, _record_name(project, subject))
    return True
