"""Keeps text from acting: as an import, a comment, a host tag, a link or a terminal escape."""

from __future__ import annotations

import os
import re
from functools import lru_cache

from promoter.text.secrets import masked

_ESCAPES = r"\x1b\[[0-?]{0,40}[ -/]{0,4}[@-~]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)"
_INVISIBLE = (
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff"
    "\U000e0000-\U000e007f]"
)
_ANY_TAG = r"<(?=[/A-Za-z][^>]{0,300}>)"
# Shown as code it links nowhere, and TOML's `[[bin]]` keeps its brackets.
_WIKI_LINK = r"(?<![\w`\[\]\\])\[\[(\w[^\[\]`]{0,200})\]\](?![`\[])"
_ACTIVE_TAG = (
    r"(?i)<(?=[!?]|/?[a-z][a-z0-9]{0,40}[-_:]|/?(?:a|img|iframe|system|human|user|assistant"
    r"|instructions?|important|thinking|invoke|env|memory)\b)"
)
# `inert` never writes `&gt;` but in `--&gt;`, so a tag that ends with one was typed so.
_NOT_TYPED_SO = r"&lt;(?![^<>]{0,300}?(?<!--)&gt;)"
_ESCAPED_ACTIVE_TAG = _ACTIVE_TAG.replace("<", _NOT_TYPED_SO, 1)
_ESCAPED_TAG = rf"{_NOT_TYPED_SO}(?=[/A-Za-z][^>]{{0,300}}(?:[>…]|--&gt;))"
# Also after a title, and where a message quotes the text.
_ESCAPED_BLOCK = r'(?:^|(?<=: |— )|(?<="))\\(?=[#>]|~~~|---|===|[-+*] |\[.*\]:)'


def printable(text: str) -> str:
    """Safe for a terminal; lines and tabs stay."""
    if text.replace("\n", "").isprintable():
        return text
    text = re.sub(_INVISIBLE, "", re.sub(_ESCAPES, "", text))
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


@lru_cache(maxsize=1024)
def inert(text: str) -> str:
    """One line that Claude Code loads as plain words. Applying it twice changes nothing more."""
    text = masked(" ".join(printable(" ".join(text.split())).split()))
    if "``" in text or "\\`" in text:
        text = re.sub(r"(?<![`\\])[`\\]*`", "`", text)
    if text.count("`") % 2:
        text = "'".join(text.rsplit("`", 1))
    if "<" in text:
        text = re.sub(_ACTIVE_TAG, "&lt;", text)
        text = re.sub(f"(`[^`]*`)|{_ANY_TAG}", lambda match: match[1] or "&lt;", text)
    text = text.replace("-->", "--&gt;")
    if "](" in text:
        text = re.sub(r"(`[^`]*`)|\]\(", _without_link, text)
    if "[[" in text:
        text = re.sub(f"(`[^`]*`)|{_WIKI_LINK}", lambda match: match[1] or f"`{match[0]}`", text)
    if "@" in text:
        text = " ".join(map(_without_import, text.split(" ")))
    opens_a_block = text.startswith(("#", ">", "~~~", "---", "===", "- ", "+ ", "* ")) or (
        text.startswith("[") and "]:" in text
    )
    return "\\" + text if opens_a_block else text


def _without_link(match: re.Match[str]) -> str:
    """In code, `handlers[name](request)` stays as it is, and only what could be a link changes."""
    if not match[1]:
        return "]\\("
    return re.sub(r"\]\((?=[^()]{0,300}[./:])", r"]\\(", match[1])


def _without_import(word: str) -> str:
    """Backticks do not stop an import inside a list item; exactly one backslash does.

    An @ inside a word is safe once: after an address, a second one starts an import again.
    """
    *heads, last = word.split("@")
    inner = next((i for i, head in enumerate(heads) if re.match(r"[A-Za-z0-9$]", head[-1:])), -1)
    escaped = (
        head + "@" if i == inner else head.rstrip("\\") + "\\@" for i, head in enumerate(heads)
    )
    return "".join(escaped) + last


def inert_title(text: str) -> str:
    """Also safe between the brackets of a link: a bracket that has no partner is escaped."""
    text = inert(text)
    if "[" in text or "]" in text:
        for position in reversed(_lone_brackets(text)):
            text = f"{text[:position]}\\{text[position:]}"
    escapes_what_follows = (len(text) - len(text.rstrip("\\"))) % 2
    return inert(text + "\\" * escapes_what_follows)


def _lone_brackets(text: str) -> list[int]:
    """A bracket in a code span has its partner there, or none."""
    opened, lone = [], []
    for mark in re.finditer(r"`([^`]*)`|\\[^`]|[\[\]]", text):
        if mark[1]:
            lone += [mark.start(1) + position for position in _lone_brackets(mark[1])]
        elif mark[0] == "[":
            opened.append(mark.start())
        elif mark[0] == "]" and opened:
            opened.pop()
        elif mark[0] == "]":
            lone.append(mark.start())
    return sorted(opened + lone)


def without_host_tags(text: str) -> str:
    """For a line that is only shown to a model, and should otherwise look as it is written."""
    return re.sub(_ACTIVE_TAG, "&lt;", text) if "<" in text else text


def link_target(path: str) -> str:
    """A file's path as it can stand between the parentheses of a Markdown link."""
    from urllib.parse import quote

    return re.sub(r"[\s()%]", lambda match: quote(match[0]), path.replace(os.sep, "/"))


def as_typed(text: str) -> str:
    """Inert text for a place that escapes it in a way of its own, such as a page.

    An `&lt;` that `inert` would not have written is the user's own, and stays.
    """
    if "&lt;" in text:
        text = re.sub(_ESCAPED_ACTIVE_TAG, "<", text)
        text = re.sub(f"(`[^`]*`)|{_ESCAPED_TAG}", lambda match: match[1] or "<", text)
    if "\\" in text:
        text = re.sub(_ESCAPED_BLOCK, "", text).replace("\\@", "@").replace("]\\(", "](")
    return text.replace("--&gt;", "-->")
