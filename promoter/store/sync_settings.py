"""What the user chose for sync on this machine. Only a plan changes it."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from promoter import disk
from promoter.text.secrets import masked


class SyncSettings(NamedTuple):
    """`links` gives a project's name in the repository. `left_out` has folders and ids."""

    remote: str
    links: dict[str, str]
    left_out: list[str]

    def as_text(self) -> str:
        return json.dumps(self._asdict(), indent=1) + "\n"


def path_in(state_dir: str) -> str:
    return os.path.join(state_dir, "sync", "settings.json")


def load(state_dir: str) -> SyncSettings:
    """Format 2 kept them in the working state, where they count until the first change."""
    earlier = os.path.join(state_dir, "sync", "state.json")
    return parsed(disk.read_text(path_in(state_dir)) or disk.read_text(earlier))


def parsed(text: str) -> SyncSettings:
    saved = disk.json_object(text)
    links, left_out = saved.get("links"), saved.get("left_out")
    return SyncSettings(
        str(saved.get("remote", "")),
        {str(key): str(name) for key, name in links.items()} if isinstance(links, dict) else {},
        [str(one) for one in left_out] if isinstance(left_out, list) else [],
    )


def newly_shared(before: SyncSettings, after: SyncSettings) -> Iterator[str]:
    """In words, whatever would now leave this machine for a place where it did not go before."""
    address = shown_url(after.remote)
    if after.remote != before.remote:
        yield f"send the memory of all your projects to {address}"
    for name in {name for one, name in after.links.items() if before.links.get(one) != name}:
        yield f"join this project's memory with that of {name} in {address}"
    if {*before.left_out} - {*after.left_out}:
        yield f"sync this project's memory with {address} again"


def shown_url(url: str) -> str:
    return masked(re.sub(r"(?<=://)[^/@\s]*@", "", url))
