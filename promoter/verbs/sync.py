"""Exchanges every project's memory, and your global lessons, with a private git repository of
yours. Global lessons and guards from another machine are shown, and wait for --accept.

  promote-memory sync --remote URL   the first time on each machine; the URL is remembered
  promote-memory sync --dry-run
  promote-memory sync --leave-out    keeps this project's memory on this machine"""

from __future__ import annotations

import os
import tempfile
from contextlib import nullcontext, suppress
from functools import partial
from typing import Annotated, NamedTuple

from promoter import git
from promoter.context import Context
from promoter.editing.changeset import Changeset
from promoter.exchange import placeholders
from promoter.exchange.mirror import MIRROR_FOLDER, Mirror
from promoter.exchange.receiving import Receiver
from promoter.exchange.syncing import Sync
from promoter.hosts.claude_code import session
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal, wrong_usage
from promoter.review.sync_checks import is_left_out
from promoter.store import gate, identity, sync_settings
from promoter.store.lock import locked
from promoter.store.plan import PASSED_OVER, PLAIN, Event, Plan
from promoter.store.sync_settings import SyncSettings, shown_url
from promoter.store.sync_state import SyncState
from promoter.store.writer import carry_out
from promoter.text.document import digest
from promoter.text.secrets import masked
from promoter.verbs.shared.changes import Changes, changes_of
from promoter.verbs.shared.options import DryRun, Flag
from promoter.workspace.workspace import Workspace


class Request(NamedTuple):
    remote: Annotated[str, Flag("your private repository, which must exist", "URL")] = ""
    accept: Annotated[bool, Flag("accept the global lessons and guards that sync showed")] = False
    leave_out: Annotated[bool, Flag("stop syncing this project on this machine")] = False
    include: Annotated[bool, Flag("sync this project again")] = False
    link: Annotated[
        str, Flag("link this project to the one with this id in the repository", "ID")
    ] = ""
    everything: Annotated[
        bool, Flag("from now on, also sync projects that are not checked out here")
    ] = False
    background: Annotated[bool, Flag("never prompt; `undo` without an ID skips it")] = False
    dry_run: DryRun = False


class Result(Changes):
    sent: int
    waiting: list[str]
    withheld: list[str]


def run(context: Context, project: Project, request: Request) -> Result:
    if request.leave_out and request.include:
        raise wrong_usage("give --leave-out or --include, not both")
    if request.accept and request._replace(accept=False, dry_run=False) != Request():
        raise wrong_usage("--accept cannot be combined with other flags")
    url = _address(context, project, request.remote)
    if not request.accept:
        # The writer decides again, but by then memory has been sent to a new address.
        gate.decide(project, _settings_plan(Changeset(Workspace(project)), request, url))
    if context.is_dry_run:
        with tempfile.TemporaryDirectory() if not request.accept else nullcontext("") as scratch:
            return _sync(project, request, url, SyncState(context.state_dir), scratch)
    with locked(context.state_dir, "sync.lock"):
        state = SyncState(context.state_dir)
        try:
            result = _sync(project, request, url, state)
        except Exception as error:
            _note_failure(context, url, error)
            raise
        state.save()
        return result


def may_ask(request: Request) -> bool:
    return bool(request.accept or request.remote or request.include or request.link)


def as_text(result: Result) -> str:
    lines = [*result["messages"], *(f"Not synced: {one}" for one in result["withheld"])]
    if result["waiting"]:
        lines += ["Waiting for your approval:", *(f"  {one}" for one in result["waiting"])]
        lines.append("To accept them: promote-memory sync --accept")
    return "\n".join(lines)


def _note_failure(context: Context, url: str, error: Exception) -> None:
    """For `status`, since nobody sees a background sync fail."""
    state = SyncState(context.state_dir)
    is_refusal = isinstance(error, Refusal)
    if is_refusal and getattr(error, "code", "") != "unreachable":
        return
    if state.settings.remote and url in ("", state.settings.remote):
        state.problem = masked(getattr(error, "message", f"{type(error).__name__}: {error}"))[:500]
        with suppress(OSError):
            state.save()


def _address(context: Context, project: Project, remote: str) -> str:
    path = context.absolute(remote)
    url = os.path.realpath(path) if remote and os.path.exists(path) else remote
    own = {git.main_remote(project.root), project.root, os.path.join(project.root, ".git")}
    if url and own & {url, git.normalised_remote(url)}:
        hint = "Make an empty, private repository for your memory, and give its URL."
        raise Refusal(f"{shown_url(url)} is this project's own repository", hint, "forbidden")
    return url


def _settings_plan(changes: Changeset, request: Request, url: str) -> Plan:
    """A link is one run with the `changes` that it brings, so that one `undo` takes back both."""
    project = changes.workspace.project
    path = sync_settings.path_in(project.state_dir)
    before = sync_settings.load(project.state_dir)
    if (after := _chosen(before, project, request, url)) != before:
        changes.rewrite(path, after.as_text())
    if is_link := after.links != before.links:
        changes.events.append(Event("memory", "paired", f"linked this project to {request.link}"))
        changes.messages.append(f"Linked to {request.link}. `promote-memory undo` unlinks it.")
    # Before its first run a project has no id, so the probe's edit differs from the real one.
    plan_id = digest(before.as_text(), project.root, repr(request), after.remote, length=10)
    return changes.plan("sync", PLAIN if is_link else PASSED_OVER)._replace(given_id=plan_id)


def _chosen(settings: SyncSettings, project: Project, request: Request, url: str) -> SyncSettings:
    ids = identity.all_ids(project.context, identity.id_of(project.context, project.root))
    left_out, links = settings.left_out, settings.links
    if request.leave_out or request.include or request.link:
        # The folder counts too, since another project may share it.
        left_out = [one for one in left_out if one not in (project.memory_dir, *ids)]
    if request.leave_out:
        left_out = [*left_out, project.memory_dir, ids[0]]
    if request.link:
        links = {**links, **dict.fromkeys(ids, request.link)}
    return SyncSettings(url or settings.remote, links, left_out)


def _sync(
    project: Project, request: Request, url: str, state: SyncState, scratch: str = ""
) -> Result:
    context, messages = project.context, []
    earlier, state.settings = state.settings, _chosen(state.settings, project, request, url)
    is_changed = state.settings != earlier
    # An address or a link is remembered only once it has worked.
    is_tried_first = bool(request.link) or state.settings.remote != earlier.remote

    with_settings = partial(_settings_plan, request=request, url=state.settings.remote)

    def remember() -> Plan:
        return carry_out(project, lambda: with_settings(Changeset(Workspace(project))))

    # `undo` changes the settings too.
    if (merged_with := digest(state.settings.as_text())) != state.merged_with:
        state.agreed, state.merged_with = {}, merged_with
    if is_changed and not is_tried_first:
        remember()
    if request.leave_out:
        messages.append(
            f"{project.root} is left out. What was sent before stays in the repository."
        )
    url = state.settings.remote
    if not (url or request.leave_out):
        hint = "Make an empty, private git repository, then run: promote-memory sync --remote URL"
        raise Refusal("sync has no repository yet", hint, "not_found")
    is_in_a_shell = context.caller == "user" and not session.is_inside(context.variables)
    may_prompt = is_in_a_shell and not request.background
    mirror = Mirror(context, scratch or os.path.join(state.folder, MIRROR_FOLDER), url, may_prompt)
    receiver = Receiver(project, state, PASSED_OVER if request.background else PLAIN)
    if is_changed and request.link:
        receiver.with_link = with_settings
    sync = Sync(mirror, receiver, request.link)
    if request.accept:
        messages += receiver.accept(mirror)
    elif url and (request.remote or not request.leave_out):
        sync.exchange()
        wants_all = request.everything or placeholders.are_wanted(state)
        if wants_all and not context.is_dry_run and placeholders.stand_in(context, state, mirror):
            sync.exchange()
        state.last, state.problem = context.clock.now(), ""
        if receiver.with_link:
            receiver.plans.append(remember())
        elif is_changed and is_tried_first and not request.link:
            remember()
        messages += _summary(sync, url)
    if not request.leave_out and is_left_out(project, state):
        messages.append("This project is left out. To sync it again: promote-memory sync --include")
    messages += [f"Nothing arrives in {one} until you accept." for one in state.held]
    waiting = receiver.questions()
    state.shown = state.shown if request.background else digest(*waiting)
    parts = [changes_of(plan) for plan in receiver.plans]
    diff = "\n".join(part["diff"] for part in parts if part["diff"])
    messages += [*(line for part in parts for line in part["messages"]), *sync.messages]
    if request.dry_run:
        messages = ["Dry run: nothing was written or sent. `sync` would say:", *messages, diff]
    return {
        "changes": [change for part in parts for change in part["changes"]],
        "files": [file for part in parts for file in part["files"]],
        "messages": list(filter(None, messages)),
        "diff": diff,
        "sent": sync.sent + sync.removed,
        "waiting": waiting,
        "withheld": state.withheld,
    }


def _summary(sync: Sync, url: str) -> list[str]:
    def files(count: int) -> str:
        return f"{count} file{'s' * (count != 1)}"

    said = [f"Sent {files(sync.sent)} to {shown_url(url)}."] if sync.sent else []
    if sync.removed:
        said.append(
            f"{files(sync.removed)} that you removed here will be deleted on your other machines."
        )
    is_idle = not (said or sync.state.held or any(plan.edits for plan in sync.receiver.plans))
    return ["Nothing to send or receive."] if is_idle else said
