"""A journal's text as clean lines: secrets masked, and damage made visible."""

from __future__ import annotations

import re

from promoter.text.document import BOM, line_ending
from promoter.text.inert import printable
from promoter.text.secrets import MASK, masked

GARBLED = "\ufffd"
# Invalid bytes, NULs from appended UTF-16, and what text turns into when decoded wrongly.
_DAMAGE = "[\ud800-\udfff\0\ufffd]+|Ã[\x80-\xbf]|â€|锟斤拷|[äåæçèé][\x80-\x9f\xa1-\xbf][\x80-\xbf]"
_WIDE_RUN = "[^\0-\xff]{8,}"
_LOST_CHARACTERS = r"\?{4,}"


def separator(text: str) -> str:
    return line_ending(text)[-1]


def clean_lines(text: str) -> tuple[list[str], list[int]]:
    """The lines, and the index of each in which a secret was masked."""
    text = text.replace(BOM, "").replace(separator(text), "\n")
    if not text.isascii() or "\0" in text:
        text = re.sub(_WIDE_RUN, _unless_appended_utf8, text)
        text = re.sub(_DAMAGE, GARBLED, text).replace("\xa0", " ").replace("\u200b", "")
    if "\x1b" in text:
        text = printable(text)
    if "????" in text:
        text = re.sub(_LOST_CHARACTERS, GARBLED, text)
    safe = masked(text)
    lines = safe.split("\n")
    pairs = enumerate(zip(text.split("\n"), lines)) if safe != text else ()
    secrets = [index for index, (before, after) in pairs if before != after and MASK in after]
    return [line.rstrip() for line in lines], secrets


def _unless_appended_utf8(run: re.Match[str]) -> str:
    """UTF-8 that was appended to a UTF-16 file decodes without a fault, as random characters."""
    for encoding in ("utf-16-le", "utf-16-be"):
        data = run[0].encode(encoding, "surrogatepass")
        if data.count(b" ") + data.count(b"\n") > 1:
            words = data.decode("utf-8", "surrogateescape").split()
            if "".join(words).isprintable() and re.search(rb"[A-Za-z]{3}|[\x80-\xff]{3}", data):
                return GARBLED
    return run[0]


def take_inline_statuses(lines: list[str]) -> dict[int, str]:
    """Removes the marks that list items carry, and gives them by line index."""
    statuses = {}
    for index, line in enumerate(lines):
        if "<!-- status:" in line and (mark := re.search(r" <!-- status:(\w{1,30}) -->", line)):
            statuses[index] = mark[1]
            lines[index] = line.replace(mark[0], "").rstrip()
    return statuses


def garbled_stretches(lines: list[str]) -> list[int]:
    """The index at which each run of damaged lines starts."""
    damaged = {index for index, line in enumerate(lines) if GARBLED in line}
    return sorted(index for index in damaged if index - 1 not in damaged)
