"""Writes what a sync brings, through the one writer. Global lessons and guards need approval."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from promoter.editing.changeset import Changeset
from promoter.exchange import waiting
from promoter.exchange.folder import Texts, changed_names, path_of, write_folder
from promoter.exchange.merging import merged
from promoter.exchange.mirror import Mirror
from promoter.exchange.outgoing import offer_of
from promoter.exchange.repository import GLOBAL_PART, Folder, parts_of
from promoter.hosts.claude_code.names import MEMORY_FILE
from promoter.hosts.claude_code.project import Project
from promoter.lessons.guard import digest_of
from promoter.lessons.lesson import PROJECT, Lesson
from promoter.lessons.target import Target
from promoter.refusal import Refusal
from promoter.store.plan import Event, EventAction, Hold, Plan, UndoPolicy
from promoter.store.sync_state import CONFLICTS, SyncState
from promoter.store.writer import carry_out
from promoter.text.document import Document, digest
from promoter.workspace import guards
from promoter.workspace.workspace import Workspace

_NAMES_LISTED = 6


class Receiver:
    """`undo` is the policy of its runs.

    `with_link` makes the plan of this project's arrival, until a new link has landed with it.
    """

    def __init__(self, project: Project, state: SyncState, undo: UndoPolicy) -> None:
        self.project, self.state, self.undo = project, state, undo
        self.is_dry = project.context.is_dry_run
        self.plans: list[Plan] = []
        self.with_link: Callable[[Changeset], Plan] | None = None

    def receive_all(self, repository: Texts, offered: list[Folder]) -> None:
        state, parts = self.state, parts_of(repository)
        state.withheld, state.held, state.endings = [], {}, []
        for folder in offered:
            theirs, offer, is_global = (
                parts[folder.prefix],
                folder.offer,
                folder.prefix == GLOBAL_PART,
            )
            state.withheld += offer.withheld.values()
            if is_global:
                state.waiting = waiting.about_global(offer.texts, theirs)
            if theirs == offer.texts and not (offer.withheld or folder.holds):
                state.agreed[folder.path] = folder.stamp
            elif not (is_global and state.waiting):
                action: EventAction = "joined" if folder.is_new else "synced"
                try:
                    self._receive(
                        folder.project, folder.path, offer.texts, theirs, action, folder.holds
                    )
                except _StopsGuards as stop:
                    state.held[folder.path] = folder.prefix
                    state.endings = list(dict.fromkeys([*state.endings, *stop.questions]))
                except Refusal as refusal:
                    state.withheld.append(f"{refusal.message}. {refusal.hint}")

    def questions(self) -> list[str]:
        """Everything that needs the user's approval."""
        starts = map(waiting.about_guard, self._waiting_guards())
        self.state.waiting_guards = list(dict.fromkeys([*self.state.endings, *starts]))
        return [*self.state.waiting, *self.state.waiting_guards]

    def accept(self, mirror: Mirror) -> list[str]:
        """Writes what the last sync showed, without fetching. Returns messages for the user."""
        state, questions = self.state, self.questions()
        if not questions:
            return ["Nothing waits."]
        if state.shown != digest(*questions):
            return ["Nothing was accepted, since you had not been shown all of this."]
        home = self.project.context.global_notes_dir
        prefixes = {**({home: GLOBAL_PART} if state.waiting else {}), **state.held}
        parts = parts_of(mirror.texts(state.head)) if prefixes else {}
        new_bases: dict[str, Texts] = {}

        def make_plan() -> Plan:
            changes, to_start = Changeset(Workspace(self.project)), self._waiting_guards()
            for path, prefix in prefixes.items():
                root, base = state.roots.get(path, self.project.root), state.base(path)
                own = Workspace(Project(self.project.context, root))
                arrival = _merge_into(changes, own, path, base, parts[prefix], "accepted")
                if path != home and not {*arrival.questions} <= {*questions}:
                    raise Refusal("The guards changed meanwhile", "Run sync again.")
                new_bases[path] = arrival.base
                to_start += arrival.guarded
            for lesson in to_start:
                assert lesson.guard
                changes.accept_guard(lesson, lesson.guard)
                changes.events.append(Event(lesson.id, "guarded", "accepted from another machine"))
                changes.messages.append(f"The guard of {lesson.id} is on.")
            changes.evidence += ["From your other machines:", *questions]
            return changes.plan("sync", self.undo)

        self.plans.append(carry_out(self.project, make_plan))
        for path, base in () if self.is_dry else new_bases.items():
            state.save_base(path, base)
        state.waiting, state.endings, state.held, state.guards = [], [], {}, {}
        return [f"Accepted: {one}" for one in questions]

    def _receive(
        self,
        project: Project,
        path: str,
        base: Texts,
        theirs: Texts,
        action: EventAction,
        holds: Sequence[Hold] = (),
    ) -> None:
        """Merges again under the writer's lock, since the folder may have changed meanwhile."""
        arrivals: list[_Arrival] = []
        with_link = self.with_link if path == self.project.memory_dir else None

        def make_plan() -> Plan:
            changes = Changeset(Workspace(project))
            arrivals.append(
                arrival := _merge_into(changes, changes.workspace, path, base, theirs, action)
            )
            if arrival.stopped and path != changes.workspace.global_home:
                raise _StopsGuards(arrival.questions)
            changes.holds += holds
            changes.events += [Event(hold.handle, "held", hold.reason) for hold in holds]
            changes.messages += [f"Held back: {hold.handle}, {hold.reason}." for hold in holds]
            plan = with_link(changes) if with_link else changes.plan("sync", self.undo)
            return plan._replace(is_arrival=True)

        self.plans.append(carry_out(project, make_plan))
        if with_link:
            self.with_link = None
        new_base, guarded, _ = arrivals[-1]
        self.state.guards.update({one.id: digest_of(one.guard) for one in guarded if one.guard})
        if not self.is_dry:
            self.state.save_base(path, new_base)

    def _waiting_guards(self) -> list[Lesson]:
        found: dict[str, Lesson] = {}
        roots = filter(os.path.isdir, self.state.roots.values()) if self.state.guards else ()
        for workspace in (Workspace(Project(self.project.context, root)) for root in roots):
            accepted = {name: one.digest for name, one in guards.accepted(workspace).items()}
            for one in guards.guarded(workspace):
                wanted = one.guard and digest_of(one.guard)
                if self.state.guards.get(one.id) == wanted != accepted.get(one.id):
                    found.setdefault(one.id, one)
        return list(found.values())


class _Arrival(NamedTuple):
    """`guarded` are the lessons that came with a new guard, and `stopped` those that lose one."""

    base: Texts
    guarded: list[Lesson]
    stopped: list[Lesson]

    @property
    def questions(self) -> list[str]:
        ends = (f"removal of {waiting.about_guard(one)}" for one in self.stopped)
        return [*ends, *map(waiting.about_guard, self.guarded)]


class _StopsGuards(Exception):
    """The whole folder waits, since a note, its line and its successor only make sense together."""

    def __init__(self, questions: list[str]) -> None:
        self.questions = questions


def _merge_into(
    changes: Changeset,
    workspace: Workspace,
    path: str,
    base: Texts,
    theirs: Texts,
    action: EventAction,
) -> _Arrival:
    """`workspace` is that of the folder's project."""
    offer = offer_of(workspace, path, base, theirs)
    texts = merged(offer.base, offer.texts, theirs, workspace)
    kept = {name: offer.texts.get(name) for name in offer.withheld}
    blocked = write_folder(changes, path, offer.texts, _with(texts, kept))
    kept.update({name: offer.texts.get(name) for name in blocked})
    changes.messages += [
        f"Not written: {path_of(path, name)}: {why}" for name, why in blocked.items()
    ]
    texts = _with(texts, kept)
    waiting.end_guards(changes, offer.texts, texts)
    if path == workspace.global_home:
        if action != "accepted" and waiting.about_global(offer.texts, texts):
            raise Refusal("The global lessons changed meanwhile", "Run sync again.")
        waiting.rebuild_global_lines(changes, offer.texts, texts)
    _report(changes, path, offer.texts, texts, action)
    new_base = _with(theirs, {name: base.get(name) for name in kept})
    stopped = waiting.guards_stopped(workspace, path, offer.texts, texts)
    return _Arrival(new_base, waiting.newly_guarded(offer.texts, texts), stopped)


def _with(texts: Texts, instead: dict[str, str | None]) -> Texts:
    return {name: text for name, text in {**texts, **instead}.items() if text is not None}


def _report(
    changes: Changeset, folder: str, before: Texts, after: Texts, action: EventAction
) -> None:
    if not (names := changed_names(before, after)):
        return
    received, removed = ([n for n in names if (n in after) is side] for side in (True, False))
    said = {"received": _listed(received), "removed": _listed(removed)}
    changes.messages += [f"{how.title()} in {folder}: {said[how]}" for how in said if said[how]]
    reason = "; ".join(f"{how} {said[how]}" for how in said if said[how])
    changes.events.append(Event("memory", action, reason))
    changes.messages += [
        f"Two machines changed the same words; both are kept. See {path_of(folder, name)}"
        for name in received
        if name.startswith(f"{CONFLICTS}/")
    ]
    index = Target(PROJECT, MEMORY_FILE, Document(after.get(MEMORY_FILE, "")))
    if MEMORY_FILE in names and index.lines_cut:
        changes.messages.append(
            f"{path_of(folder, MEMORY_FILE)} is now too long: its last "
            f"{index.lines_cut} lines do not load. Run /tidy-memory."
        )


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_LISTED} more" if names[_NAMES_LISTED:] else ""
    return ", ".join(names[:_NAMES_LISTED]) + more
