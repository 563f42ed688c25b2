"""One sync: merge every folder into the repository, push, and only then write what arrives.

After the push the repository holds all that a folder offered, so that offer becomes the folder's
base. A run that stops at any point therefore leaves an ordinary merge for the next.
"""

from __future__ import annotations

import os
from contextlib import closing
from functools import partial

from promoter import git
from promoter.exchange import synced_projects
from promoter.exchange.folder import Texts, changed_names, stamp_of
from promoter.exchange.links import LINK_FILE
from promoter.exchange.mirror import MIRROR_FOLDER, Mirror
from promoter.exchange.receiving import Receiver
from promoter.exchange.repository import Folder, with_local_folders
from promoter.exchange.rollback import Rollback
from promoter.exchange.synced_projects import MANIFEST_FILE
from promoter.refusal import Refusal
from promoter.store.history import History
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.text.inert import inert

PUSHES = 4


class Sync:
    """`sent` and `removed` count files. `link` is the name that this project is to go by."""

    def __init__(self, mirror: Mirror, receiver: Receiver, link: str = "") -> None:
        self.mirror, self.receiver, self.link = mirror, receiver, link
        self.project, self.state, self.is_dry = receiver.project, receiver.state, receiver.is_dry
        self.messages: list[str] = []
        self.sent = self.removed = 0

    def exchange(self) -> None:
        state = self.state
        roots, strays = synced_projects.local_roots(self.project, state)
        self.messages = [f"Not synced, as its project is not here: {one}" for one in strays]
        head = self.mirror.fetch()
        folders = [*roots, self.project.context.global_notes_dir]
        # A folder that is away misses what this sync brings.
        state.agreed = {f: state.agreed[f] for f in folders if f in state.agreed}
        if head != state.head or any(state.agreed.get(f) != stamp_of(f) for f in folders):
            self._finish_interrupted_runs()
            self._merge_and_push(head, roots)
        if state.elsewhere:
            listed = ", ".join(f"{inert(title)} ({n})" for n, title in state.elsewhere.items())
            self.messages.append(
                f"Not on this machine: {listed}. If this is one of them: sync --link ID"
            )

    def _merge_and_push(self, head: str, roots: dict[str, str]) -> None:
        state = self.state
        for attempt in range(PUSHES):
            if not self.is_dry:
                state.settle(partial(self.mirror.descends, head))
            shared = self._last_shared_commit(head)
            if not (shared or self.is_dry):
                state.start_afresh()
            rollback = None
            if shared and shared != state.head:
                rollback = Rollback(self.mirror.texts(state.head), self.mirror.texts(shared))
            before = self.mirror.texts(head)
            after, offered = with_local_folders(
                before, self.project, roots, state, self.link, bool(shared), rollback, self.is_dry
            )
            offers = {one.path: (one.place, one.offer.texts) for one in offered}
            if rollback and not self.is_dry:
                # The bases of the folders that are away rest on commits that are lost.
                state.places = {f: place for f, place in state.places.items() if f in offers}
                state.agreed = {}
                state.save()
            if after == before or self.is_dry:
                break
            state.expect(commit := self.mirror.commit(head, before, after), offers)
            tried = head, self.mirror.hash_name
            try:
                self.mirror.push(commit)
                head = commit
                break
            except Refusal:
                head = self.mirror.fetch()
                if (head, self.mirror.hash_name) == tried or attempt == PUSHES - 1:
                    raise
        self._count(before, after)
        self._tell_of_unknown_first_commits(offered)
        self.messages += [
            f"Skipped in the repository, since it is not a plain text file: {inert(name)}"
            for name in self.mirror.passed_over
        ]
        if not self.is_dry:
            state.record_merge_base(head, offers)
        self.receiver.receive_all(after, offered)

    def _last_shared_commit(self, head: str) -> str:
        if not (head and self.state.head):
            return ""
        if self.is_dry:
            self.mirror.read_also(os.path.join(self.state.folder, MIRROR_FOLDER))
        return self.mirror.common_ancestor(head, self.state.head)

    def _tell_of_unknown_first_commits(self, offered: list[Folder]) -> None:
        for project in (folder.project for folder in offered if folder.is_new):
            if cause := git.first_commit(project.root, project.context.variables).why_unknown:
                self.messages.append(
                    f"The first commit of {project.root} is unknown, as {cause}. "
                    "Your other machines recognise it by its remote alone."
                )

    def _count(self, before: Texts, after: Texts) -> None:
        names = [
            name
            for name in changed_names(before, after)
            if name.split("/")[2:] not in ([MANIFEST_FILE], [LINK_FILE])
        ]
        self.sent += sum(name in after for name in names)
        self.removed += sum(name not in after for name in names)

    def _finish_interrupted_runs(self) -> None:
        with closing(History(self.project.context)) as history:
            is_needed = history.unfinished() and not self.is_dry
        if is_needed:
            self.messages += carry_out(self.project, lambda: Plan("sync")).messages
