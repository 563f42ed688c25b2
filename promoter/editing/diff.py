"""A unified diff made straight from splices, so that its cost does not grow with the file."""

from __future__ import annotations

from promoter.store.edit import ABSENT, Edit
from promoter.text.document import Document, Splice
from promoter.text.inert import printable
from promoter.text.secrets import masked


def render_diff(edit: Edit, before: str) -> str:
    old_name = "/dev/null" if edit.before == ABSENT else edit.path
    lines = [f"--- {old_name}", f"+++ {'/dev/null' if edit.after == ABSENT else edit.path}"]
    position, number, shift = 0, 1, 0
    for start, stop, splices in _hunks(before, edit.splices):
        number += before.count("\n", position, start)
        position = start
        moved = [splice._replace(start=splice.start - start) for splice in splices]
        old = before[start:stop].splitlines()
        new = Document(before[start:stop]).spliced(moved).text.splitlines()
        while old and new and old[-1] == new[-1]:
            old, new = old[:-1], new[:-1]
        lines.append(f"@@ -{number - (not old)},{len(old)} +{number + shift},{len(new)} @@")
        lines += [f"-{line}" for line in old] + [f"+{line}" for line in new]
        shift += len(new) - len(old)
    return masked(printable("\n".join(lines)))


def _hunks(text: str, splices: tuple[Splice, ...]) -> list[tuple[int, int, list[Splice]]]:
    hunks: list[tuple[int, int, list[Splice]]] = []
    for splice in splices:
        start = text.rfind("\n", 0, splice.start) + 1
        stop = text.find("\n", splice.start + len(splice.old)) + 1 or len(text)
        if hunks and start < hunks[-1][1]:
            start, _, earlier = hunks.pop()
            hunks.append((start, stop, [*earlier, splice]))
        else:
            hunks.append((start, stop, [splice]))
    return hunks
