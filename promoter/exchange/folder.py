"""A memory folder as a value: the text of each file, by its relative path with `/`."""

from __future__ import annotations

import os
from collections.abc import Iterator

from promoter import disk
from promoter.editing.changeset import Changeset
from promoter.exchange.name_clashes import name_clashes
from promoter.refusal import Refusal
from promoter.text.document import decode, digest, is_binary
from promoter.workspace.files import ProjectFiles

Texts = dict[str, str]


def is_plain_name(name: str) -> bool:
    """Whether it stays inside the folder on every system, and is not hidden as `.git` is."""
    return name.isprintable() and not any(
        not part or part[0] == "." or part[-1] in ". " or {"\\", ":"} & set(part)
        for part in name.split("/")
    )


def path_of(folder: str, name: str) -> str:
    return os.path.join(folder, *name.split("/"))


def stamp_of(folder: str) -> str:
    return digest(ascii([(name, disk.stamp(path_of(folder, name))) for name in _names(folder)]))


def read_folder(files: ProjectFiles, folder: str) -> tuple[Texts, dict[str, str]]:
    """The texts, and for each other file the reason why it cannot travel."""
    texts, left = {}, {}
    for name in _names(folder):
        path = path_of(folder, name)
        try:
            if reason := _obstacle(folder, name):
                left[name] = reason
            elif (data := files.data(path)) is None:
                continue
            elif (text := as_text(data)) is None:
                left[name] = "it is not UTF-8 text"
            else:
                texts[name] = text
        except Refusal as refusal:
            left[name] = refusal.message
    return texts, left


def as_text(data: bytes) -> str | None:
    document = decode(data)
    return None if document.encoding != "utf-8" or is_binary(document) else document.text


def write_folder(changes: Changeset, folder: str, before: Texts, after: Texts) -> dict[str, str]:
    """Adds the difference to the changes. Returns what cannot be written, with the reason."""
    left, clashes = {}, name_clashes(after, before, base=before)
    # Notes land before the index that links to them.
    for name in sorted(changed_names(before, after), key=lambda name: ("/" not in name, name)):
        if reason := clashes.get(name) or _obstacle(folder, name):
            left[name] = reason
        else:
            changes.rewrite(path_of(folder, name), after.get(name))
    return left


def changed_names(before: Texts, after: Texts) -> list[str]:
    return sorted(name for name in {*before, *after} if before.get(name) != after.get(name))


def _obstacle(folder: str, name: str) -> str:
    if not is_plain_name(name):
        return "its name is not valid on every system"
    path = folder
    for part in name.split("/"):
        if path != folder and os.path.isfile(path):
            return "a file is in the way"
        if os.path.islink(path := os.path.join(path, part)):
            return "it is, or lies behind, a symbolic link"
    return "a folder is in the way" if os.path.isdir(path) else ""


def _names(folder: str, prefix: str = "") -> Iterator[str]:
    for name in disk.names(folder):
        path = os.path.join(folder, name)
        if name.startswith("."):
            continue
        if os.path.isdir(path) and not os.path.islink(path):
            yield from _names(path, f"{prefix}{name}/")
        else:
            yield prefix + name
