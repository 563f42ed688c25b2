"""A note's YAML front matter: read as text, and changed key by key so that the rest stays."""

from __future__ import annotations

import re
from textwrap import indent
from typing import Any

import frontmatter
import yaml

# Every value stays a string: to a loader with types, `12:30` is 750 and `no` is false.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def split(text: str) -> tuple[str, str]:
    """The YAML between the dashes, and the body."""
    handler, text = frontmatter.YAMLHandler(), text.strip()
    if not handler.detect(text) or len(handler.FM_BOUNDARY.findall(text)) < 2:
        return "", text
    head, body = handler.split(text)
    return head.strip("\n") + "\n", body.strip()


def load(head: str) -> dict[str, Any]:
    try:
        values = yaml.load(head, _LOADER)
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError("its front matter is not valid YAML") from error
    return values if isinstance(values, dict) else {}


def dump(values: dict[str, Any]) -> str:
    return yaml.safe_dump(values, sort_keys=False, width=10_000, allow_unicode=True)


def updated(head: str, wanted: dict[str, Any]) -> str:
    """YAML that means `wanted`. It is written anew where flow style or anchors defeat an edit."""
    anew = dump(wanted)
    meaning = load(anew)
    try:
        edited = _edited(head, wanted, meaning)
        return edited if load(edited) == meaning else anew
    except (ValueError, yaml.YAMLError):
        return anew


def _edited(head: str, wanted: dict[str, Any], meaning: dict[str, Any], parent: str = "") -> str:
    found = load(head)[parent] if parent else load(head)
    if not found:
        raise ValueError("there is nothing to keep")
    for key in {**found, **wanted}:
        old, new = found.get(key), meaning.get(key)
        if old == new:
            continue
        if not parent and old and isinstance(old, dict) and isinstance(new, dict):
            head = _edited(head, wanted[key], new, key)
        else:
            head = _with_entry(head, parent, key, dump({key: wanted[key]}) if key in wanted else "")
    return head


def _with_entry(head: str, parent: str, key: str, entry: str) -> str:
    mapping: Any = yaml.compose(head, yaml.BaseLoader)
    if parent:
        mapping = {name.value: value for name, value in mapping.value}[parent]
    if mapping.flow_style:
        raise ValueError("its entries have no lines of their own")
    entries = {name.value: (name, value) for name, value in mapping.value}
    name, value = entries.get(key, mapping.value[-1])
    lines, stop = head.splitlines(keepends=True), _line_after(value)
    start = name.start_mark.line if key in entries else stop
    new = indent(_comments("".join(lines[start:stop])) + entry, " " * name.start_mark.column)
    return "".join([*lines[:start], new, *lines[stop:]])


def _line_after(node: Any) -> int:
    """A block's own end lies past the comments that follow it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _line_after(last[1] if isinstance(node, yaml.MappingNode) else last)
    return int(node.end_mark.line + bool(node.end_mark.column))


def _comments(text: str) -> str:
    """What the scanner passes over between tokens."""
    gaps, position = [], 0
    for token in yaml.scan(text, yaml.BaseLoader):
        gaps.append(text[position : token.start_mark.index])
        position = max(position, token.end_mark.index)
    return "".join(f"{comment}\n" for comment in re.findall("#.*", "\n".join(gaps)))
