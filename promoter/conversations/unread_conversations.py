"""How many of a project's conversations /promote-memory has yet to read."""

from __future__ import annotations

from contextlib import closing
from typing import TypedDict

from promoter.hosts.claude_code.project import Project
from promoter.hosts.claude_code.transcript_files import find_transcripts
from promoter.hosts.claude_code.transcript_opening import was_begun_by_a_person
from promoter.store import identity
from promoter.store.history import History
from promoter.workspace.workspace import Workspace

_INDEXING_SECONDS = 0.1


class Unread(TypedDict):
    """The messages of `uncounted_conversations` are not in `messages` yet."""

    messages: int
    uncounted_conversations: int


def unread_messages(workspace: Workspace) -> Unread:
    """Indexes only for a moment, so after many new conversations it takes several calls."""
    from promoter.conversations.conversation_index import ConversationIndex

    project = workspace.project
    index = ConversationIndex(project, _INDEXING_SECONDS, workspace.transcripts)
    with closing(History(project.context)) as history:
        readings = history.readings(workspace.project_id)
    return {
        "messages": len(index.places().keys() - {reading.message for reading in readings}),
        "uncounted_conversations": len({index.files[p].conversation for p in index.unindexed}),
    }


def count_unread(project: Project, enough: int) -> int:
    """Counts no further than `enough`. What began before the last reading had its turn then."""
    read, last_reading = _what_was_read(project)
    unread: set[str] = set()
    for transcript in find_transcripts(project):
        if transcript.conversation not in read and was_begun_by_a_person(transcript, last_reading):
            unread.add(transcript.conversation)
            if len(unread) == enough:
                break
    return len(unread)


def _what_was_read(project: Project) -> tuple[set[str], str]:
    """A run has only a day, but it came after every message that it read.

    Noticing looks at single messages, so it leaves their conversation unread.
    """
    with closing(History(project.context)) as history:
        rows = history.sql.execute(
            "SELECT run, message FROM readings JOIN runs ON run = id WHERE actor != 'noticing'"
        ).fetchall()
        runs, messages = {run for run, _ in rows}, {message for _, message in rows}
        readings = history.readings(identity.id_of(project.context, project.root))
        readings = [reading for reading in readings if reading.message in messages]
        days = [run.day for run in history.runs_in_force(project.root) if run.id in runs]
    moments = [*days, *(reading.at for reading in readings)]
    return {reading.conversation for reading in readings}, max(moments, default="")
