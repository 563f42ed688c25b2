"""What each button calls. In a dry run the same call only plans."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from promoter.hosts.claude_code.project import Project
from promoter.inbox import acting, listing
from promoter.refusal import Refusal
from promoter.verbs import door
from promoter.verbs.inbox import Row, row_of
from promoter.verbs.shared.changes import changes_of
from promoter.verbs.table import VERBS
from promoter.verbs.undo import undone
from promoter.workspace.workspace import Workspace

FIELDS = ("id", "rule", "reason", "choice", "evidence", "run", "name", "scope", "only")
PROJECT_ACTIONS = (
    "accept", "reword", "pin", "unpin", "restore", "retire",
    "inbox", "repair", "mute", "guard", "unguard", "undo",
)  # fmt: skip
TOKEN_ACTIONS = ("add", "revoke")

Result = Mapping[str, Any]


class Press(NamedTuple):
    """A button that was pressed. `project` is the key in the address, and empty for a token."""

    project: str
    action: str
    fields: dict[str, str]

    def field(self, name: str) -> str:
        return self.fields.get(name, "")

    def with_fields(self, **fields: str) -> Press:
        return self._replace(fields={**self.fields, **fields})


def perform(project: Project, press: Press) -> Result:
    if press.action not in (PROJECT_ACTIONS if press.project else TOKEN_ACTIONS):
        raise Refusal("There is no such action", "Use a page's own buttons.", "not_found")
    if not press.project:
        return _token(project, press)
    if press.action == "undo":
        return _undo(project, press)
    name = press.field("id")
    if not name:
        raise Refusal("The form does not say what this is about", "Reload its page.", "usage")
    if press.action == "inbox":
        return _decide(project, press)
    if press.action == "reword" and not press.field("rule"):
        raise Refusal("The new wording is empty", "Type the rule as it should read.", "usage")
    calls: dict[str, tuple[str, dict[str, Any]]] = {
        "accept": ("apply", {"ids": [name]}),
        "reword": ("edit", {"id": name, "rule": press.field("rule")}),
        "pin": ("edit", {"id": name, "pin": True}),
        "unpin": ("edit", {"id": name, "unpin": True}),
        "restore": ("edit", {"id": name, "restore": True}),
        "retire": ("retire", {"id": name, "reason": press.field("reason")}),
        "repair": ("repair", {"ids": [name]}),
        "mute": ("mute", {"failure": name}),
        "guard": ("guard", {"id": name}),
        "unguard": ("guard", {"id": name, "off": True}),
    }
    return _call(project, *calls[press.action])


def item_of(project: Project, press: Press) -> Row | None:
    """The inbox item that the press is about, for as long as it is undecided."""
    if press.action != "inbox" or not press.field("id"):
        return None
    workspace = Workspace(project)
    item = listing.find(workspace, press.field("id"))
    if not item or (state := listing.state_of(workspace, item)) == "decided":
        return None
    return row_of(item, None, state == "postponed")


def _call(project: Project, verb: str, arguments: Mapping[str, Any]) -> Result:
    directory = project.directory if project.was_named else ""
    result: Result = door.call(project.context, VERBS[verb], arguments, directory)
    return result


def _decide(project: Project, press: Press) -> Result:
    name, choice, rule, evidence = map(press.field, ("id", "choice", "rule", "evidence"))
    if choice == "later" and (item := item_of(project, press)) and item["is_postponed"]:
        raise Refusal("That is put off already", "It comes back by itself.")
    return changes_of(acting.act(project, name, choice, rule, evidence))


def _undo(project: Project, press: Press) -> Result:
    run = press.field("run")
    if run and not (run.isdecimal() and len(run) < 19 and int(run)):
        raise Refusal("That is not the number of a run", "Use a page's own buttons.", "usage")
    return undone(project, "" if run else press.field("id"), int(run or 0))


def _token(project: Project, press: Press) -> Result:
    given = {key: press.field(key) or None for key in ("name", "scope", "only")}
    result = _call(project, "token", {**given, "action": press.action})
    if press.action == "revoke" and project.context.is_dry_run:
        ids = [one["id"] for one in result["tokens"] if one["name"] == press.field("name")]
        if press.field("id") not in ("", *ids):
            hint = "The token that has this name now is a newer one, and stays."
            raise Refusal(f"That token {press.field('name')} is revoked already", hint)
    return result
