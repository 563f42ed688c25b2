"""After a failed command: count it, and hand back the known fix or ask for a record."""

from __future__ import annotations

from promoter.hosts.claude_code.events import HookEvent
from promoter.hosts.claude_code.project import Project
from promoter.rules.matching import failure_needle, match_strength
from promoter.rules.signature import red_test_signatures, signature
from promoter.store import cache, identity, muted
from promoter.store.failures import Failures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_REQUEST = """\
[promote-memory] This failure has now occurred in {count} conversations. Carry on with the task. \
If you find its cause and a fix that works, {how} No secrets, no guesses."""
_NEW_ENTRY = """\
append this entry, filled in and after a blank line, to {journal} with the Edit tool \
(Write if the file does not exist; keep what it holds):

## {id} | status:new | <short title>
Root cause: <why it fails>
Solution: <what fixed it>
Signature: {signature}
Source: claude

"""


_THROUGH_A_TOOL = """\
give these lines, filled in, to {tool}:

ERROR: <short title>
Root cause: <why it fails>
Solution: <what fixed it>
Signature: {signature}

"""


def respond(
    event: HookEvent, project: Project, known: Callable[[], dict[str, Any]], tool: str = ""
) -> str:
    """The count is kept even if `known` fails, as it does before any package is installed.

    An agent that cannot edit the journal records through its `tool`.
    """
    name, conversation = signature(*event.failed_command()), event.conversation
    if not name:
        return _fix_for_red_tests(event, project, known)
    project_id = identity.id_for_writing(project.context, project.root)
    failures = Failures(project.context, writing=True)
    try:
        failures.see(project_id, name, conversation, project.context.clock.now())
        failures.commit()
        index = known()
        entry, fix = best_match(name, index)
        seen = failures.conversations(project_id, name)
        if (
            not (fix or seen > 1)
            or entry in index["withdrawn"]
            or is_muted(project, project_id, name)
        ):
            return ""
        if fix:
            return _fix_once(failures, conversation, entry, fix)
        if not failures.is_first_remark(conversation, name):
            return ""
        if tool:
            how = _THROUGH_A_TOOL.format(tool=tool, signature=_escaped(name))
        elif entry:
            how = f"and its entry {entry} is still open, add them there (see {index['journal']})."
        else:
            new_id = _unoffered_id(failures, project_id, index["free_id"])
            how = _NEW_ENTRY.format(journal=index["journal"], id=new_id, signature=_escaped(name))
        failures.commit()
        return _REQUEST.format(count=seen, how=how)
    finally:
        failures.close()


def is_muted(project: Project, project_id: str, name: str) -> bool:
    return name in muted.signatures(project.context, project_id)


def _fix_for_red_tests(
    event: HookEvent, project: Project, known: Callable[[], dict[str, Any]]
) -> str:
    names = red_test_signatures(*event.failed_command())
    index = known() if names else {}
    for name in names:
        entry, fix = best_match(name, index)
        if fix and not is_muted(project, identity.id_of(project.context, project.root), name):
            failures = Failures(project.context, writing=True)
            try:
                if advice := _fix_once(failures, event.conversation, entry, fix):
                    return advice
            finally:
                failures.close()
    return ""


def _fix_once(failures: Failures, conversation: str, entry: str, fix: str) -> str:
    """A fix that has changed is news, even in the same conversation."""
    if not failures.is_first_remark(conversation, f"{entry} {cache.short_name(fix)}"):
        return ""
    failures.commit()
    # A teammate's lesson goes by its file and line.
    source = "the team's lessons" if ":" in entry else "the journal"
    return f"[promote-memory] A note from {source} ({entry}) on this failure: {fix}"


def _unoffered_id(failures: Failures, project_id: str, free_id: str) -> str:
    """An id that an earlier request offered may yet be written, so it is not offered again."""
    stem, _, digits = free_id.rpartition("-")
    number = int(digits)
    while not failures.is_first_remark(f"ids of {project_id}", f"{stem}-{number:03}"):
        number += 1
    return f"{stem}-{number:03}"


def _escaped(name: str) -> str:
    """The signature is tool output, so it must not pass for one of the host's tags."""
    return name.replace("<", "&lt;").replace("&lt;n>", "<n>").replace("&lt;path>", "<path>")


def best_match(name: str, known: dict[str, Any]) -> tuple[str, str]:
    """The name of the entry or lesson that describes the failure, and its fix."""
    failure = failure_needle(name)
    best, found = (False, 0), ("", "")
    for needles, entry, fix in known["errors"]:
        strength = match_strength(failure, needles)
        if strength and (bool(fix), strength) > best:
            best, found = (bool(fix), strength), (entry, fix)
    return found
