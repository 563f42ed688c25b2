"""The one journal reader."""

from __future__ import annotations

import os
import re
from collections import Counter
from functools import partial

from promoter.journal.accounting import unread_stretches
from promoter.journal.blocks import TEXT, find_blocks
from promoter.journal.conflicts import holds_a_conflict, take_conflicts
from promoter.journal.entry import DOCUMENT, NATIVE, SELF_IMPROVING, Entry, Notice
from promoter.journal.fields import STATES_A_LESSON, FieldReader
from promoter.journal.headers import find_date, has_id
from promoter.journal.lines import GARBLED, clean_lines, garbled_stretches, take_inline_statuses
from promoter.journal.literals import put_back, take_literals
from promoter.journal.outline import Outline, Record
from promoter.journal.vocabulary import CLOSED, Vocabulary
from promoter.text.document import digest
from promoter.text.secrets import MASK

HANDLE_LENGTH = 8
# Far above any real value; it bounds the work that later steps do for one entry.
MAX_VALUE = 8000
_SAYS_WHAT_TO_DO = ("solution", "rule", "action", "content")
_CONFLICT = "a git conflict is unresolved here; keep one side and remove the markers"
_SUPERSEDES = re.compile(r"[Ss]upersedes [\[`]?([A-Z]{1,12}-[\w-]{0,30}\w)")
_GLUED_HEADER = re.compile(r"(?<=[^\s`*\[\"'(])[A-Z]{3,12}-\d{8}-\d{1,4} \| status:")


def read_journal(
    text: str, path: str, identity: str, vocabulary: Vocabulary
) -> tuple[list[Entry], list[Notice]]:
    """`identity` names the journal the same way in every worktree; handles derive from it."""
    lines, secrets = clean_lines(text)
    literals = take_literals(lines)
    inline_statuses = take_inline_statuses(lines)
    blocks = find_blocks(lines, partial(has_id, vocabulary=vocabulary))
    conflicts = take_conflicts(lines, blocks)
    titles = put_back(literals, lines, blocks)
    in_conflict = {row for rows in conflicts for row in rows if lines[row]}
    problems = [*blocks.problems, *((rows[0], _CONFLICT) for rows in conflicts)]
    problems += [(row, f"what looks like a secret is read as {MASK}") for row in secrets]
    for index in garbled_stretches(lines):
        problems.append((index, "garbled text (not valid UTF-8) is never promoted; save as UTF-8"))
    for index, line in enumerate(lines):
        if " | status:" in line and blocks.line_types[index] == TEXT and _has_header_mid_line(line):
            problems.append(
                (
                    index,
                    "an entry's header starts in the middle of this line; move it to a new line",
                )
            )
            lines[index] += GARBLED
    outline = Outline(FieldReader(lines, blocks, vocabulary), titles)
    problems += unread_stretches(outline)
    entries = []
    copies: Counter[str] = Counter()
    for record in outline.records:
        if record.body.stray:
            message = f"these fields (to line {record.body.stop}) have no heading and are not read"
            problems.append((record.body.stray, message))
        if _is_template(record, vocabulary):
            continue
        if record.row in inline_statuses:
            record.body.statuses.append(inline_statuses[record.row])
        entry = _entry(record, path, vocabulary)
        said = [entry.id, entry.date, record.header.title, *entry.fields.values(), entry.prose]
        content = " ".join(" ".join(said).split())
        handle = digest(identity, content, length=HANDLE_LENGTH)
        copies[handle] += 1
        if copies[handle] > 1:
            handle = digest(handle, str(copies[handle]), length=HANDLE_LENGTH)
        if flaw := _flaw(record):
            problems.append((record.row, flaw))
        elif in_conflict and not in_conflict.isdisjoint(range(record.row, record.body.stop)):
            flaw = _CONFLICT
        problems += _partly_read(record)
        _add_conclusion(entry, vocabulary)
        entries.append(entry._replace(handle=handle, flaw=flaw))
    return entries, [Notice(path, index + 1, message) for index, message in sorted(problems)]


def _flaw(record: Record) -> str:
    fields = record.body.fields
    advice = [fields[name] for name in _SAYS_WHAT_TO_DO if name in fields]
    if any(map(holds_a_conflict, advice)):
        return _CONFLICT
    if max(map(len, [*advice, record.header.title, record.item_text or ""])) > MAX_VALUE:
        return f"what this entry advises is over {MAX_VALUE:,} characters long; shorten it"
    return ""


def _partly_read(record: Record) -> list[tuple[int, str]]:
    problems, fields = [], record.body.fields
    for label, length in record.body.repeats:
        if label.field in (*_SAYS_WHAT_TO_DO, "cause"):
            extent = f" (to line {label.row + length})" if length > 1 else ""
            message = f"this second {label.field}{extent} is not read; join it to the first"
            problems.append((label.row, message))
    evidence = [text for name, text in fields.items() if name not in _SAYS_WHAT_TO_DO]
    if max(map(len, [*evidence, record.body.prose])) > MAX_VALUE:
        problems.append((record.row, f"only {MAX_VALUE:,} characters of a long value are read"))
    return problems


def _add_conclusion(entry: Entry, vocabulary: Vocabulary) -> None:
    """A label such as "TL;DR" gives the rule of an entry that has none, and leaves its handle."""
    if not entry.fields.keys().isdisjoint(_SAYS_WHAT_TO_DO):
        return
    text = "\n\n".join([entry.prose, *entry.fields.values()])
    for match in re.finditer(
        r"(?m)^(?:#+ ([^:：\n]{1,40})$|([^:：\n`]{1,40})[:：](?:\*\*)?)", text
    ):
        label = match[1] or match[2]
        if len(label.split()) <= 4 and vocabulary.is_heading("conclusions", label):
            value = re.split(r"\n(?:\n|#|(?:- )?\*\*)", text[match.end() :].strip(), maxsplit=1)[0]
            if not vocabulary.is_placeholder(value):
                entry.fields["rule"] = value
                return


def _has_header_mid_line(line: str) -> bool:
    match = _GLUED_HEADER.search(line)
    return bool(match and line[: match.start()].strip("-# \tABCDEFGHIJKLMNOPQRSTUVWXYZ"))


def _is_template(record: Record, vocabulary: Vocabulary) -> bool:
    for status in record.body.statuses:
        choices = re.split("[|/]", status)
        if len(choices) > 2 and all(map(vocabulary.status, choices[:3])):
            return True
    header = record.header
    is_blank_title = header.title[:1] in ("<", "[", "{") and vocabulary.is_placeholder(header.title)
    return is_blank_title and not header.id and not STATES_A_LESSON & record.body.fields.keys()


def _entry(record: Record, path: str, vocabulary: Vocabulary) -> Entry:
    header, body = record.header, record.body
    is_item = record.item_text is not None
    fields = {name: text[:MAX_VALUE] for name, text in body.fields.items()}
    if record.item_text and header.date and record.item_text.count(" | ") == 1:
        fields.update(zip(("symptom", "rule"), record.item_text[:MAX_VALUE].split(" | ")))
    for text in (header.title, body.prose, *body.fields.values()):
        if "upersedes " in text and (older := _SUPERSEDES.search(text)):
            fields.setdefault("supersedes", older[1])
    dialect = _dialect(record)
    is_starred = header.title.startswith("*") and header.title.endswith("*")
    title = header.title.strip("*") if is_starred or dialect != NATIVE else header.title
    if dialect == SELF_IMPROVING:
        is_slug = " " not in title and title.isascii()
        title = fields.get("summary") or ("" if is_slug else title)
    written = _written_status(record, vocabulary)
    slot, slot_line, slot_label = _slot(record, dialect)
    return Entry(
        file=path,
        line=record.row + 1,
        id=header.id,
        handle="",
        kind=_kind(header.id, path, fields, vocabulary),
        dialect=dialect,
        title=title[:MAX_VALUE],
        date=find_date(fields.get("date", "")) or header.date,
        status=(vocabulary.status(written) or "unknown") if written else "new",
        written_status=written[:200],
        fields=fields,
        prose=((record.item_text or "") if is_item else body.prose)[:MAX_VALUE],
        slot=slot,
        slot_line=slot_line + 1,
        slot_label=slot_label,
    )


def _dialect(record: Record) -> str:
    header, body = record.header, record.body
    if record.item_text is not None:
        return "bullets"
    if header.is_document:
        return DOCUMENT
    if not header.id:
        return "dated" if header.date else "titled"
    has_status = any(label.field == "status" for label in body.labels)
    if header.is_piped:
        return NATIVE
    if "summary" in body.fields or (header.is_bracketed and has_status and header.date):
        return SELF_IMPROVING
    is_id_alone = not (header.title or header.is_bracketed or has_status)
    return NATIVE if is_id_alone and find_date(header.id) else "short id"


def _written_status(record: Record, vocabulary: Vocabulary) -> str:
    """A closing status wins wherever it stands; otherwise the last one does."""
    header = record.header
    own = [header.status] if header.status else []
    statuses = [*header.tags, *record.body.statuses, *own]
    if (record.item_text or "").startswith("~~"):
        return "retired"
    stubs = tuple(vocabulary.table["headings"]["stubs"])
    prose = (record.item_text or record.body.prose).lstrip("*_>-→ ").casefold()
    if prose.startswith(stubs):
        is_alone = "\n" not in prose and not record.body.fields and record.item_text is None
        if re.match(r"\w+\W{0,3}(?:→|->|=>)", prose) or (is_alone and prose.startswith("promoted")):
            return "promoted"
    struck = [tag for tag in header.tags if tag == "retired"]
    closing = (
        status for status in (*struck, *own, *statuses) if vocabulary.status(status) in CLOSED
    )
    return next(closing, statuses[-1] if statuses else "")


def _slot(record: Record, dialect: str) -> tuple[str, int, str]:
    labels = record.body.labels
    status = next((label for label in labels if label.field == "status"), None)
    if record.header.status_label or (dialect == NATIVE and not status):
        return "header", record.row, record.header.status_label
    if status and (status.pattern or not status.written):
        return "field", status.row, status.written
    if record.item_text is not None:
        return "inline", record.row, ""
    if labels and labels[0].pattern and labels[0].row <= record.row + 2:
        return "new-field", labels[0].row - 1, labels[0].pattern
    return "new-field", record.row, "**{}**: "


def _kind(entry_id: str, path: str, fields: dict[str, str], vocabulary: Vocabulary) -> str:
    by_prefix = vocabulary.kind_by_prefix.get(entry_id.partition("-")[0].upper())
    if by_prefix:
        return by_prefix
    is_a_fix = "solution" in fields and bool(fields.keys() & {"cause", "symptom", "error"})
    return "error" if is_a_fix or "error" in os.path.basename(path).lower() else "learning"
