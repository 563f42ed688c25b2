"""A line of the user's as it must be read: with the lead-in above it, or the list that it opens."""

from __future__ import annotations

import re

from promoter.text.inert import inert
from promoter.text.secrets import masked
from promoter.workspace.rules_in_force import Rule
from promoter.workspace.workspace import Workspace

_ITEM = r"\s*(?:[-*+]|\d{1,3}[.)])\s"
_FORBIDS = r"(?i)\b(?:never|not|avoid|forbidden|anti-?patterns?)\b|n['’]ts?\b|❌|不要|禁止|避免"
_LONGEST_LEAD_IN, _LONGEST_SEQUEL = 80, 160


def in_full(workspace: Workspace, rule: Rule) -> str:
    """Under "Don't:", the bare line would say the opposite of the rule."""
    if not rule.file:
        return rule.text
    lines = workspace.files.text(rule.file).split("\n")
    before, own, after = lines[: rule.line - 1], lines[rule.line - 1], lines[rule.line :]
    lead_in = _lead_in(before) if re.match(_ITEM, own) else ""
    is_reversed = re.search(_FORBIDS, lead_in) and not re.search(_FORBIDS, rule.text)
    text = f"{lead_in}: {rule.text}" if is_reversed else rule.text
    return (
        f"{text} {_following_block(after)}".rstrip() if own.rstrip("*_ \r").endswith(":") else text
    )


def _lead_in(before: list[str]) -> str:
    above = (one for one in reversed(before) if one.strip() and not re.match(rf"{_ITEM}|\s", one))
    line = next(above, "").strip()
    is_label = line.startswith("#") or line.endswith((":", "**", "："))
    fits = is_label and len(line) <= _LONGEST_LEAD_IN
    return inert(masked(re.sub(r"^#+|\*\*", "", line))).strip(": ：") if fits else ""


def _following_block(after: list[str]) -> str:
    """The fence or the list that follows."""
    block = re.match(rf"\s*(?:```.*\n((?s:.*?))```|((?:{_ITEM}.*\n?)+))", "\n".join(after[:40]))
    rows = (block[1] or block[2] or "").split("\n") if block else []
    plain = (re.sub(rf"^{_ITEM}|(?:^|\s)#\s.*", "", row).strip() for row in rows)
    text = inert(masked("; ".join(filter(None, plain))))
    return text if len(text) <= _LONGEST_SEQUEL else f"{text[:_LONGEST_SEQUEL]}…"
