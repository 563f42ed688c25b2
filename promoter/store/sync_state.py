"""What this machine remembers between syncs. None of it is synced, and losing it loses nothing."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from typing import Any

from promoter import disk
from promoter.store import files, sync_settings
from promoter.text.document import digest

CONFLICTS = "sync-conflicts"


class SyncState:
    """`agreed` has, for each folder that was found equal to `head`, its stamp at that time.

    `links` gives the name in the repository of a stand-in, or of a project that format 2 linked.
    `roots` gives a memory directory's project. `merged_with` is the last sync's settings' digest.
    `held` has the prefix of each folder that waits since it would end a guard, as `endings` say.
    `places` has the name that each base belongs to, and `elsewhere` the projects that are not here.
    `guards` are the digests of guards that arrived, and `shown` that of the last question.
    """

    def __init__(self, state_dir: str) -> None:
        self.folder = os.path.join(state_dir, "sync")
        saved = disk.read_json(os.path.join(self.folder, "state.json"))
        self.settings = sync_settings.load(state_dir)
        self._format_2 = {name: saved[name] for name in ("remote", "left_out") if name in saved}
        self.head, self.last, self.problem, self.shown = (
            str(saved.get(name, "")) for name in ("head", "last", "problem", "shown")
        )
        self.agreed, self.links, self.roots, self.guards, self.places, self.elsewhere = (
            _mapping(saved.get(name))
            for name in ("agreed", "links", "roots", "guards", "places", "elsewhere")
        )
        self.held, self.merged_with = _mapping(saved.get("held")), str(saved.get("merged_with", ""))
        self.waiting, self.endings, self.waiting_guards, self.withheld = (
            [str(one) for one in given] if isinstance(given := saved.get(name), list) else []
            for name in ("waiting", "endings", "waiting_guards", "withheld")
        )

    def save(self) -> None:
        own = {k: v for k, v in vars(self).items() if k not in ("folder", "settings", "_format_2")}
        self._write("state.json", {**self._format_2, **own})

    def base(self, folder: str) -> dict[str, str]:
        """The last state that the folder and the repository are both known to have had."""
        return _mapping(disk.read_json(os.path.join(self.folder, self._base_name(folder))))

    def save_base(self, folder: str, texts: dict[str, str]) -> None:
        if texts != self.base(folder):
            self._write(self._base_name(folder), texts)

    def expect(self, commit: str, offers: dict[str, tuple[str, dict[str, str]]]) -> None:
        """Call it before a push, with each folder's place in the repository and its texts."""
        self._write("pushing.json", {"commit": commit, "offers": offers})

    def settle(self, has_arrived: Callable[[str], bool]) -> None:
        """Once the expected commit is in the repository, the offers in it are the bases."""
        path = os.path.join(self.folder, "pushing.json")
        expected: Any = disk.read_json(path)
        if expected and has_arrived(expected["commit"]):
            self.record_merge_base(expected["commit"], expected["offers"])
        files.remove(path)

    def record_merge_base(self, commit: str, offers: dict[str, tuple[str, dict[str, str]]]) -> None:
        for folder, (place, texts) in offers.items():
            self.save_base(folder, texts)
            # The folder that was synced last comes last.
            self.places.pop(folder, None)
            self.places[folder] = place
            self.agreed.pop(folder, None)
        self.head = commit
        self.save()
        files.remove(os.path.join(self.folder, "pushing.json"))

    def start_afresh(self) -> None:
        """With no common past, a merge keeps all that either side has."""
        for name in disk.names(os.path.join(self.folder, "bases")):
            files.remove(os.path.join(self.folder, "bases", name))
        self.agreed = {}

    def _base_name(self, folder: str) -> str:
        return os.path.join("bases", f"{digest(ascii(folder))}.json")

    def _write(self, name: str, value: Any) -> None:
        path = os.path.join(self.folder, name)
        files.write_private(path, json.dumps(value).encode(), is_durable=True)


def _mapping(given: object) -> dict[str, str]:
    return {str(k): str(v) for k, v in given.items()} if isinstance(given, dict) else {}
