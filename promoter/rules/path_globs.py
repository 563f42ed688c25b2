"""A guard's globs, which read like the lines of a `.gitignore`, and may hold `{a,b}`."""

from __future__ import annotations

import os

_MOST_CHOICES = 64


def matches(glob: str, path: str, tree: str, home: str) -> bool:
    """`*.go` is found at any depth, and `src/*.go` from `tree`. A folder covers its files."""
    path, tree, home = (one.replace(os.sep, "/") for one in (path, tree, home))
    glob = home + glob[1:] if glob.startswith("~/") else glob
    return any(_matches(one, path, tree) for one in choices(glob))


def choices(glob: str) -> list[str]:
    done: list[str] = []
    waiting = [glob]
    while waiting and len(done) < _MOST_CHOICES:
        one = waiting.pop()
        head, brace, after = one.partition("}")
        before, opener, listed = head.rpartition("{")
        if brace and opener and "," in listed:
            waiting += [before + choice + after for choice in listed.split(",")]
        else:
            done.append(one)
    return done


def _matches(glob: str, path: str, tree: str) -> bool:
    glob = glob.rstrip("/")
    if (glob.startswith("/") or os.path.isabs(glob)) and _covers(glob, path):
        return True
    is_inside = path.startswith(tree.rstrip("/") + "/")
    if "/" not in glob or glob.startswith("**/"):
        return _covers(f"**/{glob}", path[len(tree) :] if is_inside else path)
    return is_inside and _covers(glob, path[len(tree) :])


def _covers(glob: str, path: str) -> bool:
    names, reached = [name for name in path.split("/") if name], {0}
    parts = [part for part in glob.split("/") if part not in ("", ".")]
    for number, part in enumerate(parts, 1):
        if part == "**" and reached:
            reached = set(range(min(reached), len(names) + 1))
        else:
            # `*.js` speaks of files: a folder called `next.js` is not meant.
            is_for_files = number == len(parts) and part.startswith("*.")
            first = len(names) - 1 if is_for_files else 0
            reached = {i + 1 for i in reached if first <= i < len(names) and fits(names[i], part)}
    return bool(reached)


def fits(name: str, part: str) -> bool:
    if name == part:  # Such as the folder `[id]`.
        return True
    if "?" in part or "[" in part:
        from fnmatch import fnmatchcase  # It imports `re`, which a hook can seldom afford.

        return fnmatchcase(name, part)
    if "*" not in part:
        return False
    first, *middle, last = part.split("*")
    at = len(first)
    for piece in middle:
        if (at := name.find(piece, at)) < 0:
            return False
        at += len(piece)
    return name.startswith(first) and name[at:].endswith(last)
