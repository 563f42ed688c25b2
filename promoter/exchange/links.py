"""`sync --link` in the repository: a pointer from one project to another, which can be removed.

The two manifests stay apart, since ids that were joined once cannot be told apart again.
"""

from __future__ import annotations

import json

from promoter import disk
from promoter.exchange.folder import Texts

LINK_FILE = "link.json"


def target_of(repository: Texts, name: str) -> str:
    return str(_pointer(repository, name).get("to", ""))


def followed(repository: Texts, name: str) -> str:
    """The project that holds this one's memory. In a cycle, every machine picks the same one."""
    seen: list[str] = []
    while name not in seen:
        seen.append(name)
        target = target_of(repository, name)
        name = target if f"projects/{target}/project.json" in repository else name
    return min(seen[seen.index(name) :])


def publish(repository: Texts, name: str, target: str, by: str, is_new: bool) -> None:
    """`by` is the project's id on this machine: only the project that set a link can remove it."""
    pointer = _pointer(repository, name)
    if pointer and pointer.get("by") != by and not is_new:
        return
    if target in ("", name):
        repository.pop(_path(name), None)
    else:
        repository[_path(name)] = json.dumps({"to": target, "by": by}, indent=1) + "\n"


def _pointer(repository: Texts, name: str) -> dict[str, object]:
    return disk.json_object(repository.get(_path(name), ""))


def _path(name: str) -> str:
    return f"projects/{name}/{LINK_FILE}"
