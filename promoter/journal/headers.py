"""What the first line of an entry says: id, status, date and title."""

from __future__ import annotations

import re
from typing import NamedTuple

from promoter import clock
from promoter.journal.vocabulary import Vocabulary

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


class Header(NamedTuple):
    id: str = ""
    title: str = ""
    date: str = ""
    status: str = ""
    status_label: str = ""
    is_piped: bool = False
    is_bracketed: bool = False
    is_numbered: bool = False
    is_template: bool = False


def read_header(text: str, vocabulary: Vocabulary) -> Header:
    match = _ID.match(text)
    if match and _is_id(match, text, vocabulary):
        return _with_id(match, text[match.end() :].strip(), vocabulary)
    title = re.sub(_DATE_PART, "", text).strip(_EDGES) if "20" in text else text
    unnumbered = re.sub(_NUMBERING, "", title).strip(_EDGES)
    return Header(
        title=unnumbered,
        date=find_date(text),
        is_numbered=unnumbered != title.strip(_EDGES),
        is_template="YYYY" in text[:12] or _opens_with_a_date_label(text, vocabulary),
    )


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
    return header if header.status or (starts_line and (header.is_piped or not rest)) else None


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
    if is_piped:
        parts = re.split("[|｜]", rest[1:])
        for index, part in enumerate(parts):
            name, colon, value = part.replace("：", ":").partition(":")
            if colon and vocabulary.field(name) == "status":
                label, status = name.strip(" \t*"), value.strip(" \t*")
                del parts[index]
                break
        rest = "|".join(parts)
    dated = find_date(match["id"])
    return Header(
        id=match["id"],
        title=(rest if dated else re.sub(_DATE_PART, "", rest)).strip(_EDGES),
        date=dated or find_date(rest),
        status=status,
        status_label=label,
        is_piped=is_piped,
        is_bracketed=bool(match["bracket"]),
        is_template=not match["number"][0].isdigit(),
    )
