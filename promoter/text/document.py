"""Bytes as text that encodes back to the same bytes, and edits of that text."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

BOM = "\ufeff"


class Splice(NamedTuple):
    start: int
    old: str
    new: str


class Document(NamedTuple):
    """`text` keeps a byte-order mark, and holds invalid bytes as lone surrogates."""

    text: str
    encoding: str = "utf-8"

    def encode(self) -> bytes:
        errors = "surrogateescape" if self.encoding == "utf-8" else "surrogatepass"
        return self.text.encode(self.encoding, errors)

    def spliced(self, splices: Iterable[Splice]) -> Document:
        pieces, position = [], 0
        for start, old, new in splices:
            pieces += [self.text[position:start], new]
            position = start + len(old)
        return self._replace(text="".join([*pieces, self.text[position:]]))


def decode(data: bytes, encoding: str = "") -> Document:
    encoding = encoding or _wide_encoding(data)
    if encoding not in ("", "utf-8"):
        with suppress(UnicodeDecodeError):
            return Document(data.decode(encoding, "surrogatepass"), encoding)
    return Document(data.decode("utf-8", "surrogateescape"))


def _wide_encoding(data: bytes) -> str:
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if data.startswith(BOM.encode(encoding)):
            return encoding
    head = data[:400]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if b"\n" in data and max(even, odd) > len(head) / 8 > min(even, odd) * 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    return ""


def is_binary(text: str) -> bool:
    """NULs alone do not decide it: PowerShell appends UTF-16 to UTF-8 files."""
    head = text[:4096]
    if "\0" not in head:
        return False
    controls = sum(char < " " and char not in "\0\t\n\r" for char in head)
    return controls > len(head) / 50 or head.count("\0") > len(head) * 0.6 or "\n" not in head


def line_ending(text: str) -> str:
    first = text.find("\n")
    if first < 0:
        return "\r" if "\r" in text else "\n"
    return "\r\n" if text[first - 1 : first] == "\r" else "\n"


def inverse(splices: Iterable[Splice]) -> tuple[Splice, ...]:
    undone, shift = [], 0
    for start, old, new in splices:
        undone.append(Splice(start + shift, new, old))
        shift += len(new) - len(old)
    return tuple(undone)


def digest(*parts: str | bytes, length: int = 16) -> str:
    encoded = (p if isinstance(p, bytes) else p.encode("utf-8", "surrogatepass") for p in parts)
    return hashlib.sha256(b"\x1f".join(encoded)).hexdigest()[:length]
