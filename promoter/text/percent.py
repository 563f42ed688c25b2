"""Percent signs in links. Few have one, and `urllib` is slow to import."""

from __future__ import annotations


def unquote(text: str) -> str:
    if "%" not in text:
        return text
    from urllib import parse

    return parse.unquote(text)
