"""What one folder offers to the repository: no secret, and no deletion by accident."""

from __future__ import annotations

from contextlib import closing
from typing import NamedTuple

from promoter.exchange.folder import Texts, path_of, read_folder
from promoter.store.edit import ABSENT
from promoter.store.history import History
from promoter.text.secrets import masked
from promoter.workspace.workspace import Workspace


class Offer(NamedTuple):
    """A file that is `withheld`, with its reason, is in `texts` as it last was in `base`."""

    base: Texts
    texts: Texts
    withheld: dict[str, str]


def offer_of(workspace: Workspace, folder: str, base: Texts) -> Offer:
    texts, left = read_folder(workspace.files, folder)
    withheld = {name: f"{path_of(folder, name)}: {reason}" for name, reason in left.items()}
    for name, text in texts.items():
        if text != base.get(name) and (line := _line_of_secret(text)):
            withheld[name] = f"{path_of(folder, name)}:{line}: this line holds a secret"
    texts = {name: text for name, text in texts.items() if name not in withheld}
    for name, text in base.items():
        if any(f"{name}/".startswith(f"{blocked}/") for blocked in withheld):
            texts[name] = text
    return Offer(_trusted(workspace, folder, base, texts), texts, withheld)


def _line_of_secret(text: str) -> int:
    pairs = enumerate(zip(text.split("\n"), masked(text).split("\n")), 1)
    return next((number for number, (line, safe) in pairs if line != safe), 0)


def _trusted(workspace: Workspace, folder: str, base: Texts, texts: Texts) -> Texts:
    """Of a folder that was emptied, only what a run of ours deleted counts as deleted."""
    missing = base.keys() - texts.keys()
    if not missing or any(_is_mostly_there(base[name], texts.get(name, "")) for name in base):
        return base
    with closing(History(workspace.context)) as history:
        latest = history.latest_states()
    deleted = {name for name in missing if latest.get(path_of(folder, name)) == ABSENT}
    return base if deleted == missing else {name: base[name] for name in deleted}


def _is_mostly_there(before: str, now: str) -> bool:
    lines = set(filter(str.strip, before.split("\n")))
    return 2 * len(lines & set(now.split("\n"))) > len(lines)
