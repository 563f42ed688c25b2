"""Writes an export. A list of digests in its folder tells our files from all others."""

from __future__ import annotations

import json
import os

from promoter import disk
from promoter.store import files
from promoter.store.edit import fingerprint

_LIST = ".promote-memory.json"


def write_export(folder: str, texts: dict[str, str]) -> tuple[list[str], list[str]]:
    """Gives the files that are as wanted, and those that were left alone."""
    listing = os.path.join(folder, _LIST)
    ours = disk.read_json(listing)
    earlier = [name for name in ours if disk.stays_in_work_tree(name) and name.endswith(".md")]
    written, left = {}, []
    for name in dict.fromkeys([*texts, *earlier]):
        path = os.path.normpath(os.path.join(folder, name))
        wanted = texts[name].encode(errors="replace") if name in texts else None
        found = disk.read(path)
        is_ours = found in (None, wanted) or ours.get(name) == fingerprint(found)
        if not is_ours or os.path.realpath(path) != path:
            left.append(path)
            continue
        try:
            if found != wanted:
                files.replace(path, found, wanted, is_private=False)
        except files.Changed:
            left.append(path)
            continue
        written.update({name: fingerprint(wanted)} if wanted else {})
    files.replace(listing, disk.read(listing), json.dumps(written, indent=1).encode(), False)
    return [os.path.normpath(os.path.join(folder, name)) for name in written], left
