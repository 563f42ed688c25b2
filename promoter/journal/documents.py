"""A file that is one entry: its title is at the top, and its headings are the labels."""

from __future__ import annotations

import re

from promoter.journal.fields import FieldReader
from promoter.journal.headers import Header, bare_header, find_date, read_header


def after_front_matter(reader: FieldReader) -> int:
    lines = reader.lines
    if not (lines[0] == "---" and "---" in lines[2:80] and ":" in lines[1]):
        return 0
    closing = lines.index("---", 2)
    is_entry = any(bare_header(line, reader.vocabulary) for line in lines[:closing])
    return 0 if is_entry or lines[1].startswith("#") else closing + 1


def document_header(reader: FieldReader, start: int) -> tuple[int, Header] | None:
    """The row after which the entry's fields begin, and what the top of the file says."""
    vocabulary = reader.vocabulary
    headings = sorted(item for item in reader.blocks.headings.items() if item[0] >= start)
    top = headings.pop(0) if headings and headings[0][1][0] == 1 else None
    outer = min((level for _, (level, _) in headings), default=0)
    parts = [text for _, (level, text) in headings if level == outer]
    fields = [vocabulary.field(text) for text in parts if not text.casefold().endswith("fixes")]
    if fields.count("solution") != 1 or not (start or {"cause", "symptom"} & set(fields)):
        return None
    inner = (read_header(text, vocabulary) for text in parts)
    if any(header.id or header.date for header in inner):
        return None
    matter = _front_matter(reader.lines[:start])
    header = read_header(top[1][1] if top else "", vocabulary)
    if header.id or not (top or start):
        return None
    return top[0] if top else start - 1, header._replace(
        title=matter.get("title") or header.title,
        date=find_date(matter.get("date", "")) or header.date,
        tags=(*header.tags, *filter(vocabulary.status, [matter.get("status", "")])),
        is_document=True,
    )


def _front_matter(lines: list[str]) -> dict[str, str]:
    """By line and not as YAML, which rejects the colon that people leave in a title."""
    pairs = re.findall(r"(?m)^(\w+):[ \t]*(?:[>|]-?$)?(.*(?:\n[ \t].*)*)", "\n".join(lines))
    return {
        key.lower(): re.sub(r"^([\"'])(.*)\1$", r"\2", " ".join(value.split()))
        for key, value in pairs
    }
