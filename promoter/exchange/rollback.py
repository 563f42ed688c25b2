"""Finds a folder's merge base when the repository has lost its latest commits."""

from __future__ import annotations

from typing import NamedTuple

from promoter.exchange.folder import Texts


class Rollback(NamedTuple):
    """The repository as this machine last saw it, and at the latest commit that it still has."""

    last_seen: Texts
    remaining: Texts

    def base_for(self, prefix: str, base: Texts) -> Texts:
        """What the lost commits brought counts as changed here, so that it is sent again."""
        last_seen, remaining = (
            {path[len(prefix) :]: text for path, text in texts.items() if path.startswith(prefix)}
            for texts in self
        )
        shared = {name: text for name, text in base.items() if _agree(name, last_seen, remaining)}
        # A file that had not caught up with the repository may be older than what remains.
        shared.update({name: t for name, t in remaining.items() if _agree(name, last_seen, base)})
        return shared


def _agree(name: str, one: Texts, other: Texts) -> bool:
    return one.get(name) == other.get(name)
