"""Secrets and near-verbatim repeats in the loaded text."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from promoter.hosts.claude_code.loaded_text import FileScope, LoadedFile
from promoter.lessons.lesson import SCOPES
from promoter.review.finding import TIDY, Finding
from promoter.rules.repeats import says_the_same
from promoter.store import cache
from promoter.text import words
from promoter.text.document import digest
from promoter.text.inert import printable
from promoter.text.resemblance import Resemblance
from promoter.text.secrets import NOT_A_SECRET, masked
from promoter.text.shorten import shortened
from promoter.workspace.workspace import Workspace

_LEAST_TERMS, _LEAST_OVERLAP = 4, 0.8


class Line(NamedTuple):
    file: str
    number: int
    text: str
    scope: FileScope
    is_code: bool


def their_lines(workspace: Workspace, more: Sequence[LoadedFile] = ()) -> Iterator[Line]:
    """The loaded lines that are no lesson's, and those of `more`, with secrets masked."""
    ours = _our_lines(workspace)
    for one in (*workspace.loaded.files, *more):
        texts = masked("\n".join(one.lines.values())).split("\n")
        code = one.fenced | _indented_examples(one)
        for number, text in zip(one.lines, texts):
            if text.strip() and (one.file, number) not in ours:
                yield Line(one.file, number, text, one.scope, number in code)


def _indented_examples(file: LoadedFile) -> set[int]:
    """Lines that stand four columns in from the margin, or from the text of their list item."""
    examples, margins = set(), [0]
    for number, line in file.lines.items():
        if number in file.fenced or not line.strip():
            continue
        line = line.expandtabs(4)
        indent = len(line) - len(line.lstrip(" "))
        while indent < margins[-1]:
            margins.pop()
        if indent >= margins[-1] + 4:
            examples.add(number)
        elif item := re.match(r" *(?:[-*+]|\d{1,9}[.)]) ", line):
            margins.append(item.end())
    return examples


def secrets_and_repeats(workspace: Workspace) -> list[Finding]:
    def find() -> list[tuple[object, ...]]:
        return [tuple(one) for one in (*_secrets(workspace), *_repeats(workspace))]

    stamp = digest(repr(workspace.loaded.files), repr(sorted(_our_lines(workspace))))
    name = f"loaded text of {workspace.project.tree}"
    return [Finding(*row) for row in cache.remembered(workspace.context, name, stamp, find)]


def _our_lines(workspace: Workspace) -> set[tuple[str, int]]:
    return {
        (target.path, placement.row + 1)
        for target in map(workspace.lines.target, SCOPES)
        for placement in workspace.lines.placements(target).values()
    }


def _secrets(workspace: Workspace) -> Iterator[Finding]:
    """No repair, since its diff would print the secret."""
    message = "this looks like a secret, and it is sent with every conversation"
    for one in workspace.loaded.files:
        safe = masked("\n".join(one.lines.values())).split("\n")
        changed = {n for (n, text), shown in zip(one.lines.items(), safe) if text != shown}
        for number in sorted(n for n in changed if n - 1 not in changed):
            fix = (
                "take it out of the file yourself, and replace it if it is real; "
                f"if it is none, write {NOT_A_SECRET} right after it"
            )
            yield Finding("secret", None, message, fix, one.file, number)


def _repeats(workspace: Workspace) -> Iterator[Finding]:
    statements = [
        line
        for line in their_lines(workspace)
        if not line.is_code and not re.match(r"\s*[#|]|.*:\W*$", line.text[:2000])
    ]
    claims = [re.sub(r"^\W*\[[^\]]*\]\([^)]*\)", "", line.text[:2000]) for line in statements]
    terms = [words.terms(claim) for claim in claims]
    resemblance = Resemblance(terms)
    for index, line in enumerate(statements):
        if len(terms[index]) < _LEAST_TERMS or line.scope == "managed":
            continue
        for _, other in resemblance.nearest(index, 3, 0.5, index.__gt__):
            first = statements[other]
            # The team does not load the user's own file, so it needs its copy.
            is_for_the_team = (first.scope, line.scope) == ("user", "project")
            is_close = words.overlap(terms[index], terms[other]) >= _LEAST_OVERLAP
            is_close = is_close and _labels(claims[index]) == _labels(claims[other])
            if is_close and not is_for_the_team and says_the_same(claims[index], claims[other]):
                place = f"{os.path.basename(first.file)}:{first.number}"
                quoted = shortened(printable(claims[index]).strip("-—*: \r"), 90)
                message = f'"{quoted}" repeats {place}'
                yield Finding("duplicate", None, message, TIDY, line.file, line.number)
                break


def _labels(text: str) -> set[str]:
    """The letters that tell plan A from plan B."""
    return set(re.findall(r"(?<=\w )[A-HJ-Z](?![\w'’-])", text))
