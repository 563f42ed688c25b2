"""The patterns of `claudeMdExcludes`, in which `*` stops at a slash and `**` does not."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase


def matches(pattern: str, path: str) -> bool:
    if choice := re.search(r"\{([^{}]*,[^{}]*)\}", pattern):
        before, after = pattern[: choice.start()], pattern[choice.end() :]
        return any(matches(before + one + after, path) for one in choice[1].split(","))
    names, reached = path.replace(os.sep, "/").split("/"), {0}
    for part in pattern.split("/"):
        if part == "**" and reached:
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {i + 1 for i in reached if i < len(names) and fnmatchcase(names[i], part)}
    return pattern == path or len(names) in reached
