"""Accounts for every line: it is part of an entry, is known boilerplate, or has a warning."""

from __future__ import annotations

import re

from promoter.journal.blocks import COMMENT
from promoter.journal.fields import RULE_LINE
from promoter.journal.lines import GARBLED
from promoter.journal.lists import is_byline
from promoter.journal.outline import KEEPING_THE_JOURNAL, Outline
from promoter.journal.sections import WHAT_NOT_TO_DO
from promoter.text.imperative import is_imperative, states_a_rule

_ABOUT_A_JOURNAL = (
    r"(?i)\b(?:entry|entries|journal|log|learnings|lessons|errors|failures|corrections)\b|记录"
)
_OBLIGES = r"(?i)\b(?:always|never|must|don't|do not)\b"
_AN_ASIDE = r"[_*(（].{0,80}[_*)）]"


def unread_stretches(outline: Outline) -> list[tuple[int, str]]:
    """A warning for each paragraph that is neither in an entry nor boilerplate."""
    lines, is_known = outline.lines, bytearray(len(outline.lines))
    spans = [(record.row, record.body.stop) for record in outline.records]
    for start, stop in [*spans, *outline.boilerplate]:
        is_known[start:stop] = b"\1" * (stop - start)
    for record in outline.records:
        for row in record.body.unread:
            is_known[row] = False
    first_entry = min((start for start, _ in spans), default=0)
    stretches: list[list[int]] = []
    for row in (row for row, known in enumerate(is_known) if not known and lines[row]):
        if GARBLED in lines[row]:  # It has its own warning.
            continue
        if _is_boilerplate(outline, row) or _introduces_the_journal(outline, row, first_entry):
            continue
        if stretches and stretches[-1][1] == row - 1:
            stretches[-1][1] = row
        else:
            stretches.append([row, row])
    return [(first, _warning(first, last)) for first, last in stretches]


def _warning(first: int, last: int) -> str:
    extent = f" (to line {last + 1})" if last > first else ""
    return f"this text{extent} belongs to no entry and is not read; give it a heading or a bullet"


def _is_boilerplate(outline: Outline, row: int) -> bool:
    line, blocks = outline.lines[row], outline.reader.blocks
    if row in blocks.headings:
        level, title = blocks.headings[row]
        is_a_rule = is_imperative(title) and states_a_rule(title)
        return level < 2 or not is_a_rule or bool(re.search(WHAT_NOT_TO_DO, title))
    if blocks.line_types[row] == COMMENT or RULE_LINE.match(line) or not re.search(r"\w", line):
        return True
    if is_byline(line, outline.vocabulary) or re.search(KEEPING_THE_JOURNAL, line[:600]):
        return True
    is_an_aside = line.endswith((":", "：")) or re.fullmatch(_AN_ASIDE, line)
    is_empty = outline.vocabulary.is_placeholder(line) and not line.startswith(("{", "[{"))
    return bool(is_an_aside or is_empty) and not states_a_rule(line.strip("_*"))


def _introduces_the_journal(outline: Outline, row: int, first_entry: int) -> bool:
    """Whether the line stands right under the file's title, and only says what the file is."""
    line = outline.lines[row]
    if row not in outline.introduction or re.search(_OBLIGES, line) or line[0] in "|{":
        return False
    if any(label.field for label, _ in outline.reader.labels_on(row)):
        return False
    is_about_a_journal = bool(re.search(_ABOUT_A_JOURNAL, line))
    if row < first_entry:
        return is_about_a_journal or not (states_a_rule(line) or line.startswith(("- ", "* ")))
    return is_about_a_journal and not states_a_rule(line)
