"""After a failed command: count it, and hand back the known fix or ask for a record."""

from __future__ import annotations

from promoter.hosts.claude_code.events import HookEvent
from promoter.hosts.claude_code.project import Project
from promoter.rules.matching import failure_needle, match_strength
from promoter.rules.signature import signature
from promoter.store import identity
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


def respond(event: HookEvent, project: Project, known: Callable[[], dict[str, Any]]) -> str:
    """The count is kept even if `known` fails, as it does before any package is installed."""
    name, conversation = signature(*event.failed_command()), event.conversation
    if not name:
        return ""
    project_id = identity.id_for_writing(project.context, project.root)
    failures = Failures(project.context, writing=True)
    try:
        failures.see(project_id, name, conversation, project.context.clock.now())
        failures.commit()
        index = known()
        entry, fix = best_match(name, index)
        seen = failures.conversations(project_id, name)
        is_worth_saying = (fix or seen > 1) and entry not in index["withdrawn"]
        if not is_worth_saying or not failures.is_first_remark(
            conversation, entry if fix else name
        ):
            return ""
        failures.commit()
    finally:
        failures.close()
    return _advice(name, seen, entry, fix, index)


def _advice(name: str, seen: int, entry: str, fix: str, known: dict[str, Any]) -> str:
    if fix:
        return f"[promote-memory] A note from the journal ({entry}) on this failure: {fix}"
    if entry:
        how = f"and its entry {entry} is still open, add them there (see {known['journal']})."
    else:
        # The signature is tool output, so it must not pass for one of the host's tags.
        quoted = name.replace("<", "&lt;").replace("&lt;n>", "<n>").replace("&lt;path>", "<path>")
        how = _NEW_ENTRY.format(journal=known["journal"], id=known["free_id"], signature=quoted)
    return _REQUEST.format(count=seen, how=how)


def best_match(name: str, known: dict[str, Any]) -> tuple[str, str]:
    """The name of the entry or lesson that describes the failure, and its fix."""
    failure = failure_needle(name)
    best, found = (False, 0), ("", "")
    for needles, entry, fix in known["errors"]:
        strength = match_strength(failure, needles)
        if strength and (bool(fix), strength) > best:
            best, found = (bool(fix), strength), (entry, fix)
    return found
