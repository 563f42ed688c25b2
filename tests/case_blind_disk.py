"""A folder that ignores case and Unicode form, as a Mac's does, simulated in the os calls."""

import builtins
import io
import os
from unicodedata import normalize

_TAKE_A_PATH = ("stat", "lstat", "open", "access", "chmod", "listdir", "mkdir", "rmdir", "unlink")


def ignore_case_under(root, monkeypatch):
    """A name keeps the spelling that it was made with, and any other spelling reaches it."""
    root, listdir = str(root), os.listdir

    def key(name):
        return normalize("NFD", name).lower()

    def stored(path):
        text = os.fspath(path) if isinstance(path, (str, os.PathLike)) else ""
        if not (isinstance(text, str) and text.startswith(root + os.sep)):
            return path
        found = root
        for part in text[len(root) + 1 :].split(os.sep):
            try:
                names = listdir(found)
            except OSError:
                names = []
            found = os.path.join(found, next((n for n in names if key(n) == key(part)), part))
        return found

    def with_one_path(call):
        return lambda path=".", *more, **options: call(stored(path), *more, **options)

    def with_two_paths(call):
        def rename(old, new, **options):
            is_respelling = stored(old) == stored(new)
            return call(stored(old), new if is_respelling else stored(new), **options)

        return rename

    for module, name in ((builtins, "open"), (io, "open"), *((os, n) for n in _TAKE_A_PATH)):
        monkeypatch.setattr(module, name, with_one_path(getattr(module, name)))
    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, with_two_paths(getattr(os, name)))
