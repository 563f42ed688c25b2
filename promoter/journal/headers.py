"""What the first line of an entry says: id, status, date and title."""

from __future__ import annotations

import re
from typing import NamedTuple

from promoter import clock
from promoter.journal.vocabulary import CLOSED, Vocabulary, plain

_ID = re.compile(
    r"[^\w\[]{0,8}(?P<bracket>\[)?(?P<id>(?P<prefix>[A-Za-z]{1,12})-"
    r"(?P<number>(?:\d|(?:YYYY|NN|XX))[A-Za-z0-9]{0,15}(?:-[A-Z0-9][A-Za-z0-9]{0,7}|-[a-z0-9]{1,4}"
    r"(?![\w-])){0,4}))(?![A-Za-z0-9])\]?\**"
)
_DATE = re.compile(r"(?<!\d)(20\d\d)(?:[-/.年](\d\d?)[-/.月](\d\d?)日?|(\d\d)(\d\d))(?!\d)")
_DATE_PART = (
    r"[\[(（][^\[\]()（）]{0,20}20\d\d[-/.年]\d[^\[\]()（）]{0,60}[\])）]"
    r"|^\W{0,4}20\d\d[-/.年]\d\d?(?:[-/.月]\d\d?日?)?(?:[T ]\d\d:\d\d[:\dZ]{0,4})?"
    r"|[—–|-] ?20\d\d-\d\d-\d\d$"
)
_NUMBERING = r"(?i)^(?:(?:lesson|learning|error|bug|rule|pattern) ?#?\d{0,4} ?[:.—–]|\d{1,3}[.)] )"
_EDGES = " \t:：—–-|·"


_STRUCK = ("~~", "<del>", "<s>")
_LABELLED_TAG = r"(?:[(\[（]|[—–|,-] )\**(\w{2,12})\**[:：]([^()\[\]（）|`]{1,40})(?:[)\]）]|$)"
_TAG = (
    r"^\W{0,3}[(\[【]([^()\[\]]{2,20})[)\]】]|[(\[（]([^()\[\]]{2,20})[)\]）]\W{0,3}$"
    r"|^\W{0,3}([A-Z][A-Z_' ]{3,20}) ?[:—–-] |[—–-] ([A-Z][A-Z_' ]{3,20})$"
    r"| [—–-] ([A-Za-z][a-z_' ]{3,20})$"
)
_MAY_HAVE_TAGS = re.compile(r"[(\[（【:：]|[—–-] ")
_PIPE_OUTSIDE_CODE = r"[|｜](?=[^`]*(?:`[^`]*`[^`]*)*$)"


class Header(NamedTuple):
    """`tags` are the statuses that it shows apart from `status`, which is the one we rewrite."""

    id: str = ""
    title: str = ""
    date: str = ""
    status: str = ""
    status_label: str = ""
    is_piped: bool = False
    is_bracketed: bool = False
    is_numbered: bool = False
    is_template: bool = False
    is_document: bool = False
    tags: tuple[str, ...] = ()


def read_header(text: str, vocabulary: Vocabulary) -> Header:
    match = _ID.match(text)
    if match and _is_id(match, text, vocabulary):
        return _with_id(match, text[match.end() :].strip(), vocabulary)
    title = re.sub(_DATE_PART, "", text).strip(_EDGES) if "20" in text else text
    unnumbered = re.sub(_NUMBERING, "", title).strip(_EDGES)
    header = Header(
        title=unnumbered,
        date=find_date(text),
        is_numbered=unnumbered != title.strip(_EDGES),
        is_template="YYYY" in text[:12] or _opens_with_a_date_label(text, vocabulary),
    )
    return _with_tags(header, text, vocabulary)


def bare_header(line: str, vocabulary: Vocabulary) -> Header | None:
    """A native header that is no Markdown heading."""
    match = _ID.match(line)
    if not match or line.startswith(("    ", "\t", ">", "|")) or "`" in line[: match.start("id")]:
        return None
    if match["prefix"].upper() not in vocabulary.kind_by_prefix:
        return None
    rest = line[match.end() :].strip()
    header = _with_id(match, rest, vocabulary)
    starts_line = not line[: match.start("id")].strip()
    return (
        header
        if header.status
        or (header.tags and header.is_piped)
        or (starts_line and (header.is_piped or not rest))
        else None
    )


def has_id(line: str, vocabulary: Vocabulary) -> bool:
    if "-" not in line[:30]:
        return False
    if line.startswith(("#", "---#")):
        header: Header | None = read_header(line.lstrip("-#")[:200].strip(), vocabulary)
    else:
        header = bare_header(line, vocabulary)
    return bool(header and header.id and not header.is_template)


def find_date(text: str) -> str:
    match = _DATE.search(text)
    if not match:
        return ""
    year, month, day = (int(part) for part in match.groups() if part)
    date = f"{year}-{month:02}-{day:02}"
    return date if clock.is_day(date) else ""


def _opens_with_a_date_label(text: str, vocabulary: Vocabulary) -> bool:
    return text.startswith("[") and vocabulary.field(text[:12].partition("]")[0]) == "date"


def _is_id(match: re.Match[str], text: str, vocabulary: Vocabulary) -> bool:
    """An unknown prefix needs more proof: "UTF-8 files" and "SHA-256 sums" have no id."""
    if match["prefix"].upper() in vocabulary.kind_by_prefix:
        return True
    number, follows = match["number"], text[match.end() :].lstrip()[:1]
    is_serial = number.startswith(("0", "NN", "XX", "YYYY")) or len(number) >= 8
    return match["prefix"].isupper() and bool(is_serial or match["bracket"] or follows in ":—–|")


def _with_id(match: re.Match[str], rest: str, vocabulary: Vocabulary) -> Header:
    is_piped = rest.startswith(("|", "｜"))
    label = status = ""
    tags: list[str] = []
    if is_piped:
        has_code = rest.count("`") % 2 == 0 and "`" in rest[:1000] and len(rest) < 1000
        parts = re.split(_PIPE_OUTSIDE_CODE if has_code else "[|｜]", rest[1:])
        for index, part in enumerate(parts):
            name, colon, value = part.replace("：", ":").partition(":")
            if colon and vocabulary.field(name) == "status":
                label, status = name.strip(" \t*"), value.strip(" \t*")
                del parts[index]
                break
        if len(parts) > 1 or not label:
            tags = [part.strip() for part in parts if vocabulary.is_status(part)]
        rest = "|".join([part for part in parts if part.strip() not in tags] or parts)
    dated = find_date(match["id"])
    header = Header(
        id=match["id"],
        title=(rest if dated else re.sub(_DATE_PART, "", rest)).strip(_EDGES),
        date=dated or find_date(rest),
        status=status,
        status_label=label,
        is_piped=is_piped,
        is_bracketed=bool(match["bracket"]),
        is_template=not match["number"][0].isdigit(),
        tags=tuple(tags),
    )
    return _with_tags(header, match.string, vocabulary)


def _with_tags(header: Header, text: str, vocabulary: Vocabulary) -> Header:
    """Reads what decorates a title: a strike, "(status: x)", "[REJECTED]" or "[TEMPLATE]"."""
    if not _MAY_HAVE_TAGS.search(header.title) and "~" not in text and "<" not in text:
        return header
    title, tags = header.title, list(header.tags)
    if text.lstrip("*- ").startswith(_STRUCK) or title.lstrip("*").startswith(_STRUCK):
        tags.append("retired")
    for match in re.finditer(_LABELLED_TAG, title[:1000]) if ":" in title or "：" in title else ():
        if vocabulary.field(match[1]) == "status" and vocabulary.status(match[2]):
            tags.append(match[2].strip(" *"))
            title = title.replace(match[0], "").strip(_EDGES)
    is_example = False
    for match in re.finditer(_TAG, title[:1000]):
        word = match[match.lastindex or 0]
        # A small "[template]" or "[deprecated]" in front is a subject, as "[deploy]" is.
        is_a_subject = bool(match[1]) and word.islower()
        # Without an id, "the v1 API - deprecated" is a fact about the API.
        is_a_subject |= bool(match[5]) and not header.id
        if vocabulary.is_status(word) and vocabulary.status(word) in CLOSED and not is_a_subject:
            tags.append(word)
        if not (is_a_subject or match[5]):
            is_example |= plain(word) in vocabulary.table["headings"]["examples"]
    if (title, tuple(tags), is_example) == (header.title, header.tags, False):
        return header
    is_template = header.is_template or is_example
    return header._replace(title=title, tags=tuple(tags), is_template=is_template)
