"""Names that are one name on a disk that ignores case and Unicode form, as a Mac's does."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from itertools import accumulate

from promoter.store.files import folded


def name_clashes(
    here: Collection[str], there: Collection[str], base: Collection[str]
) -> dict[str, str]:
    """The files that must be neither sent, written nor deleted, each with the reason.

    A spelling that both sides have goes on, and beside it a second one may be deleted here.
    """
    ours, theirs, earlier = (
        {path for name in side for path in _with_folders(name)} for side in (here, there, base)
    )
    spellings: dict[str, set[str]] = defaultdict(set)
    for path in ours | theirs:
        spellings[folded(path)].add(path)
    reasons = {}
    for paths in (paths for paths in spellings.values() if len(paths) > 1):
        shared = paths & ours & theirs
        deleted = (paths & earlier) - ours if shared else set()
        for path in paths - shared - deleted:
            reasons[path] = (
                f"{path} and {min(paths - {path})} differ only by case or Unicode form, which "
                "some disks ignore; use one spelling, or another name"
            )
    return {
        name: reasons[path]
        for name in (sorted({*here, *there}) if reasons else ())
        for path in _with_folders(name)
        if path in reasons
    }


def _with_folders(name: str) -> list[str]:
    return list(accumulate(name.split("/"), lambda folder, part: f"{folder}/{part}"))
