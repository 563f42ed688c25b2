"""What one folder offers to the repository: no secret, and no deletion by accident."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import closing
from typing import NamedTuple

from promoter.exchange.folder import Texts, path_of, read_folder
from promoter.exchange.name_clashes import name_clashes
from promoter.exchange.note_merge import notes_in
from promoter.hosts.claude_code.names import MEMORY_FILE
from promoter.store.edit import fingerprint
from promoter.store.history import History
from promoter.text.document import BOM
from promoter.text.secrets import masked
from promoter.workspace.workspace import Workspace


class Offer(NamedTuple):
    """A file that is `withheld`, with its reason, is in `texts` as it last was in `base`."""

    base: Texts
    texts: Texts
    withheld: dict[str, str]


def offer_of(workspace: Workspace, folder: str, base: Texts, theirs: Collection[str]) -> Offer:
    """`theirs` are the names of the folder's files in the repository."""
    texts, left = read_folder(workspace.files, folder)
    left.update(name_clashes({*texts, *left}, theirs, base))
    withheld = {name: f"{path_of(folder, name)}: {reason}" for name, reason in left.items()}
    for name, text in texts.items():
        if text != base.get(name) and (line := _line_of_secret(text)):
            withheld[name] = (
                f"{path_of(folder, name)}:{line}: this line seems to hold a secret. "
                "If it does not, write (not a secret) after the value"
            )
    texts = {name: text for name, text in texts.items() if name not in withheld}
    for name, text in base.items():
        if any(f"{name}/".startswith(f"{blocked}/") for blocked in withheld):
            texts[name] = text
    return Offer(_base_without_accidental_deletes(workspace, folder, base, texts), texts, withheld)


def _line_of_secret(text: str) -> int:
    pairs = enumerate(zip(text.split("\n"), masked(text).split("\n")), 1)
    return next((number for number, (line, safe) in pairs if line != safe), 0)


def _base_without_accidental_deletes(
    workspace: Workspace, folder: str, base: Texts, texts: Texts
) -> Texts:
    """Removes lost text from the base too, so that the merge restores it from the repository."""
    missing = base.keys() - texts.keys()
    is_emptied = bool(missing) and not _any_file_remains(base, texts)
    lost = {name for name in base if name in texts and _is_blank(texts[name])}
    lost = {name for name in lost if not _is_blank(base[name])}
    if is_emptied:
        lost |= missing
    elif MEMORY_FILE in missing and any(name in base[MEMORY_FILE] for name in _note_names(texts)):
        lost.add(MEMORY_FILE)
    if not lost:
        return base
    with closing(History(workspace.context)) as history:
        latest = history.latest_states()
    paths = {name: path_of(folder, name) for name in lost}
    by_a_run = {
        name
        for name, path in paths.items()
        if latest.get(path) == fingerprint(texts[name].encode() if name in texts else None)
    }
    accidents = lost - by_a_run
    names = by_a_run if is_emptied and accidents & missing else base.keys() - accidents
    blank = {name: texts[name] for name in accidents - missing}
    return {**{name: base[name] for name in names}, **blank}


def _is_blank(text: str) -> bool:
    return not text.removeprefix(BOM).strip()


def _note_names(texts: Texts) -> list[str]:
    return [note.name for note in notes_in(texts).values()]


def _any_file_remains(base: Texts, texts: Texts) -> bool:
    """Whether any file is still there, under its own name or a new one."""
    if any(_is_mostly_in(_lines(base[name]), _lines(texts.get(name, ""))) for name in base):
        return True
    from promoter.lessons import front_matter

    # Any two notes have much of their front matter in common.
    gone, new = (
        [_lines(front_matter.split(side[name])[1] or side[name]) for name in side.keys() - other]
        for side, other in ((base, texts), (texts, base))
    )
    return any(_is_mostly_in(before, now) for before in gone for now in new)


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")} - {""}


def _is_mostly_in(before: set[str], now: set[str]) -> bool:
    return 2 * len(before & now) > len(before)
