"""One sync: merge every folder into the repository, push, and only then write what arrives.

After the push the repository holds all that a folder offered, so that offer becomes the folder's
base. A run that stops at any point therefore leaves an ordinary merge for the next.
"""

from __future__ import annotations

import os
from contextlib import closing
from functools import partial
from typing import NamedTuple

from promoter.editing.changeset import Changeset
from promoter.exchange import synced_projects, waiting
from promoter.exchange.folder import Texts, changed_names, path_of, stamp_of, write_folder
from promoter.exchange.merging import merged, without_global_lessons
from promoter.exchange.mirror import Mirror
from promoter.exchange.note_merge import notes_in
from promoter.exchange.outgoing import Offer, offer_of
from promoter.hosts.claude_code.names import MEMORY_FILE
from promoter.hosts.claude_code.project import Project
from promoter.lessons.guard import digest_of
from promoter.lessons.lesson import PROJECT, Lesson
from promoter.lessons.target import Target
from promoter.refusal import Refusal
from promoter.rules.guard_matching import trigger_words
from promoter.store import identity
from promoter.store.history import History
from promoter.store.plan import Event, Plan
from promoter.store.sync_state import CONFLICTS, SyncState
from promoter.store.writer import carry_out
from promoter.text.document import Document, digest
from promoter.text.inert import inert
from promoter.workspace import guards
from promoter.workspace.workspace import Workspace

PUSHES = 4
_GLOBAL = "global/"


class _Folder(NamedTuple):
    """`prefix` is its place in the repository, and `stamp` is from before it was read."""

    project: Project
    path: str
    prefix: str
    stamp: str
    offer: Offer


class Sync:
    """`verb` names its runs in the history."""

    def __init__(
        self, project: Project, state: SyncState, mirror: Mirror, verb: str, is_dry: bool
    ) -> None:
        self.project, self.context, self.state, self.mirror = (
            project,
            project.context,
            state,
            mirror,
        )
        self.verb, self.is_dry = verb, is_dry
        self.plans: list[Plan] = []
        self.messages: list[str] = []
        self.sent = 0
        self.global_home = self.context.global_notes_dir

    def exchange(self) -> None:
        state = self.state
        roots, strays = synced_projects.local_roots(self.project, state)
        self.messages += [f"Not synced, as its project is not here: {one}" for one in strays]
        head = self.mirror.fetch()
        folders = [*roots, self.global_home]
        if head == state.head and all(state.agreed.get(f) == stamp_of(f) for f in folders):
            self.messages += self._elsewhere
            return
        self._finish_interrupted_runs()
        for attempt in range(PUSHES):
            if not self.is_dry:
                state.settle(partial(self.mirror.descends, head))
            is_related = bool(head and state.head) and self.mirror.descends(head, state.head)
            if not (is_related or self.is_dry):
                state.start_afresh()
            before = self.mirror.texts(head)
            after, offered = self._merged(roots, before, is_related)
            offers = {one.path: (one.prefix.split("/")[1], one.offer.texts) for one in offered}
            if after == before or self.is_dry:
                break
            state.expect(commit := self.mirror.commit(head, before, after), offers)
            try:
                self.mirror.push(commit)
                head = commit
                break
            except Refusal:
                tried, head = head, self.mirror.fetch()
                if head == tried or attempt == PUSHES - 1:
                    raise
        self.sent = len(changed_names(before, after))
        self.messages += [
            f"Passed over in the repository, as no plain text file: {inert(name)}"
            for name in self.mirror.passed_over
        ]
        self.messages += self._elsewhere
        if not self.is_dry:
            state.agree_on(head, offers)
        self._receive_all(after, offered)

    @property
    def _elsewhere(self) -> list[str]:
        names = self.state.elsewhere
        if not names:
            return []
        listed = ", ".join(f"{inert(title)} ({name})" for name, title in names.items())
        return [f"Not on this machine: {listed}. If this is one of them: sync --link ID"]

    def _finish_interrupted_runs(self) -> None:
        with closing(History(self.context)) as history:
            is_needed = history.unfinished() and not self.is_dry
        if is_needed:
            self.messages += carry_out(self.project, lambda: Plan(self.verb)).messages

    def _merged(
        self, roots: dict[str, str], before: Texts, is_related: bool
    ) -> tuple[Texts, list[_Folder]]:
        repository, offered, state = dict(before), [], self.state
        cards = synced_projects.cards_in(repository)
        state.elsewhere = {name: card.name for name, card in cards.items()}
        places = [(self.project, self.global_home, _GLOBAL, is_related)]
        for path, root in roots.items():
            project = (
                self.project if path == self.project.memory_dir else Project(self.context, root)
            )
            project_id, own = synced_projects.own_card(self.context, root, self.is_dry)
            name = synced_projects.name_for(own, project_id, cards, state)
            state.elsewhere.pop(name, None)
            is_unused = name not in cards and not (os.path.isdir(path) and os.listdir(path))
            if is_unused or project.memory_dir != path or {*own.ids} & {*state.left_out}:
                state.agreed[path] = stamp_of(path)
                continue
            earlier = cards.get(name)
            for other in earlier.ids if earlier and not self.is_dry else ():
                if other not in own.ids:
                    identity.add_alias(self.context, project_id, other)
            repository.update(synced_projects.card_file(name, own, earlier))
            cards = {**cards, name: earlier or own}
            has_past = is_related and bool(earlier) and state.places.get(path) == name
            places.append((project, path, f"projects/{name}/memory/", has_past))
        for project, path, prefix, has_past in places:
            stamp, workspace, theirs = stamp_of(path), Workspace(project), _part(repository, prefix)
            has_past = has_past and (bool(theirs) or prefix == _GLOBAL)
            offer = offer_of(workspace, path, state.base(path) if has_past else {})
            texts = merged(offer.base, offer.texts, theirs, workspace)
            if prefix == _GLOBAL:
                global_notes = notes_in(texts)
            elif texts != theirs or _part(before, _GLOBAL) != _part(repository, _GLOBAL):
                texts = without_global_lessons(texts, global_notes)
            for name in theirs.keys() - texts.keys():
                del repository[prefix + name]
            repository.update({prefix + name: text for name, text in texts.items()})
            offered.append(_Folder(project, path, prefix, stamp, offer))
        return repository, offered

    def _receive_all(self, repository: Texts, offered: list[_Folder]) -> None:
        state = self.state
        state.withheld = []
        for folder in offered:
            theirs, offer = _part(repository, folder.prefix), folder.offer
            state.withheld += offer.withheld.values()
            if folder.prefix == _GLOBAL:
                state.waiting = waiting.about_global(offer.texts, theirs)
            if theirs == offer.texts and not offer.withheld:
                state.agreed[folder.path] = folder.stamp
            elif not (folder.prefix == _GLOBAL and state.waiting):
                try:
                    self._receive(folder.project, folder.path, offer.texts, theirs)
                except Refusal as refusal:
                    state.withheld.append(f"{refusal.message}. {refusal.hint}")

    def _receive(
        self, project: Project, path: str, base: Texts, theirs: Texts, is_asked: bool = False
    ) -> None:
        """Merges again under the writer's lock, since the folder may have changed meanwhile."""
        new_base: Texts = {}
        arrived: dict[str, str] = {}

        def make_plan() -> Plan:
            changes = Changeset(workspace := Workspace(project))
            offer = offer_of(workspace, path, base)
            texts = merged(offer.base, offer.texts, theirs, workspace)
            kept = {name: offer.texts.get(name) for name in offer.withheld}
            blocked = write_folder(changes, path, offer.texts, _with(texts, kept))
            kept.update({name: offer.texts.get(name) for name in blocked})
            changes.messages += [
                f"Not written: {path_of(path, name)}: {why}" for name, why in blocked.items()
            ]
            texts = _with(texts, kept)
            new_base.clear()
            new_base.update(_with(theirs, {name: base.get(name) for name in kept}))
            arrived.update(waiting.new_guards(offer.texts, texts))
            waiting.end_guards(changes, offer.texts, texts)
            if path == self.global_home:
                if not is_asked and waiting.about_global(offer.texts, texts):
                    raise Refusal("The global lessons changed meanwhile", "Run sync again.")
                waiting.rebuild_global_lines(changes, offer.texts, texts)
            _report(changes, path, offer.texts, texts)
            return changes.plan(self.verb)

        self.plans.append(make_plan() if self.is_dry else carry_out(project, make_plan))
        self.state.guards.update(arrived)
        if not self.is_dry:
            self.state.save_base(path, new_base)

    def questions(self) -> list[str]:
        """All that waits for the user's yes."""
        self.state.waiting_guards = list(map(waiting.about_guard, self._waiting_guards()))
        return [*self.state.waiting, *self.state.waiting_guards]

    def accept(self) -> None:
        """Lands what the last sync showed, and fetches nothing."""
        state, questions = self.state, self.questions()
        if not questions or state.shown != digest(*questions):
            self.messages += [] if questions else ["Nothing waits."]
            return
        question = "Accept from your other machines:\n" + "\n".join(questions)
        if not self.is_dry:
            carry_out(self.project, lambda: Plan(self.verb, question=question))
        if state.waiting:
            theirs = _part(self.mirror.texts(state.head), _GLOBAL)
            self._receive(
                self.project, self.global_home, state.base(self.global_home), theirs, True
            )
            state.waiting = []

        def make_plan() -> Plan:
            changes = Changeset(Workspace(self.project))
            for lesson in self._waiting_guards():
                assert lesson.guard
                changes.accept_guard(lesson, lesson.guard, trigger_words(lesson.guard))
                changes.events.append(Event(lesson.id, "guarded", "accepted from another machine"))
                changes.messages.append(f"The guard of {lesson.id} is on.")
            return changes.plan(self.verb)

        self.plans.append(make_plan() if self.is_dry else carry_out(self.project, make_plan))
        state.guards = {}

    def _waiting_guards(self) -> list[Lesson]:
        found: dict[str, Lesson] = {}
        roots = filter(os.path.isdir, self.state.roots.values()) if self.state.guards else ()
        for workspace in (Workspace(Project(self.context, root)) for root in roots):
            accepted = guards.accepted(workspace)
            for one in guards.guarded(workspace):
                wanted = one.guard and digest_of(one.guard)
                if self.state.guards.get(one.id) == wanted != accepted.get(one.id):
                    found.setdefault(one.id, one)
        return list(found.values())


def _part(repository: Texts, prefix: str) -> Texts:
    part = {n[len(prefix) :]: text for n, text in repository.items() if n.startswith(prefix)}
    return waiting.global_part(part) if prefix == _GLOBAL else part


def _with(texts: Texts, instead: dict[str, str | None]) -> Texts:
    return {name: text for name, text in {**texts, **instead}.items() if text is not None}


def _report(changes: Changeset, folder: str, before: Texts, after: Texts) -> None:
    if not (names := changed_names(before, after)):
        return
    listed = ", ".join(names[:6]) + (f" and {len(names) - 6} more" if names[6:] else "")
    changes.messages.append(f"Received in {folder}: {listed}")
    changes.events.append(Event("sync", "synced", listed))
    changes.messages += [
        f"Two machines changed the same words; both are kept. See {path_of(folder, name)}"
        for name in names
        if name.startswith(f"{CONFLICTS}/") and name in after
    ]
    index = Target(PROJECT, MEMORY_FILE, Document(after.get(MEMORY_FILE, "")))
    if MEMORY_FILE in names and index.lines_cut:
        changes.messages.append(
            f"{path_of(folder, MEMORY_FILE)} now passes the host's cut: its last "
            f"{index.lines_cut} lines do not load. Run /tidy-memory."
        )
