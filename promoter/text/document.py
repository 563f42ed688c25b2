"""Bytes as text that encodes back to the same bytes, and edits of that text."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from typing import NamedTuple

BOM = "\ufeff"


class Splice(NamedTuple):
    start: int
    old: str
    new: str


class Document(NamedTuple):
    """`text` keeps a byte-order mark, and holds invalid bytes as lone surrogates.

    `fault` says why the bytes are not in the encoding that they start in.
    """

    text: str
    encoding: str = "utf-8"
    fault: str = ""

    def encode(self) -> bytes:
        return self.text.encode(self.encoding, _error_handler(self.encoding))

    def spliced(self, splices: Iterable[Splice]) -> Document:
        pieces, position = [], 0
        for start, old, new in splices:
            pieces += [self.text[position:start], new]
            position = start + len(old)
        return self._replace(text="".join([*pieces, self.text[position:]]))


def decode(data: bytes, encoding: str = "") -> Document:
    encoding = encoding or json.detect_encoding(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        # Those two codecs would drop the byte-order mark, and write it back in another order.
        encoding += "-le" if data[0] == 0xFF else "-be"
    try:
        return Document(data.decode(encoding, _error_handler(encoding)), encoding)
    except UnicodeDecodeError as error:
        fault = f"it starts as {encoding.upper()} but does not decode ({error.reason})"
        return decode(data, "utf-8")._replace(fault=fault)


def _error_handler(encoding: str) -> str:
    return "surrogateescape" if encoding == "utf-8" else "surrogatepass"


def is_binary(document: Document) -> bool:
    """NULs alone do not decide it: PowerShell appends UTF-16 to UTF-8 files."""
    head = document.text[:4096]
    if document.encoding != "utf-8" and not head.startswith(BOM) and "\n" not in head:
        return True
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
