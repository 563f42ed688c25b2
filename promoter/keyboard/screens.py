"""Words and lays out what the pane shows, for a window as small as 80 by 24."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from promoter.hosts.claude_code.project import Project
from promoter.inbox.item import Item
from promoter.keyboard.step import Line, Pane, Row, State, Style
from promoter.refusal import Refusal
from promoter.verbs.shared.hints import for_claude_code
from promoter.workspace.short_paths import short_path

GAP: Line = {"text": "", "style": "plain"}
_LESSONS_LISTED = 9
_COUNTED_LISTED = 4
_CONTEXT = 2
_TWO_ROWS = 140
_KEYS_OF_ANY_SCREEN = "kyrdlgt12npufxziwm"
_WARNINGS: Pane = {
    "ifCut": "There may be more below: ↓ and ↑ scroll.",
    "ifLeft": "Your keys now go to the prompt. Ctrl+X, then Tab, brings them back here.",
}
_SUGGESTIONS = {
    "global": "press g, since it applies to any project",
    "team": "press t, since it is a convention of this repository",
}
_RETIRE_OR_UNDO = "Retire a lesson that no longer applies. Undo one that was a mistake."
# They shape emoji and Persian words, and do nothing to a terminal.
_JOINERS = "\u200c\u200d"


def with_keys(keys: dict[str, str], lines: list[Line]) -> Pane:
    row = [{"key": key, "label": label} for key, label in keys.items()]
    idle = [key for key in _KEYS_OF_ANY_SCREEN if key not in keys]
    return {"keys": row, "idleKeys": idle, "lines": lines, **_WARNINGS}


def with_input(draft: str, lines: list[Line]) -> Pane:
    how = _line("Ctrl+U clears a row. Enter on an empty field goes back without saving.", "quiet")
    field = {"label": "Rule", "value": _as_text(draft), "submitLabel": "save"}
    return {"keys": [], "idleKeys": [], "input": field, "lines": [how, *lines], **_WARNINGS}


def row(text: str, keys: dict[str, str], state: State) -> Row:
    """No key is a digit, since the host takes a bare digit in the prompt for one."""
    labels = list(keys.values())
    hints = [f"ctrl+x b: {label}" for label in labels[:1]] + ["ctrl+x tab: more"] * bool(labels[1:])
    buttons = [{"key": key, "label": label} for key, label in keys.items()]
    return {"text": _as_text(text), "keys": buttons, "hint": " · ".join(hints), "state": state}


def news(messages: Sequence[str]) -> list[Line]:
    """The first message says what the key did, and the others may warn."""
    warnings = (line for one in messages[1:] for line in for_claude_code(one).split("\n"))
    done = [
        _line(f"✓ {one}", "context" if len(one) > _TWO_ROWS else "quiet") for one in messages[:1]
    ]
    return [*done, *(_line(line, "quiet") for line in warnings)]


def refused(refusal: Refusal) -> list[Line]:
    hint = "Nothing was written." if refusal.code == "stale" else for_claude_code(refusal.hint)
    return [_line(line, "warning") for line in f"{refusal.message}. {hint}".split("\n")]


def nothing_waits() -> list[Line]:
    return [_line("Nothing waits for your decision.", "strong"), _line("Esc closes.", "quiet")]


def item(project: Project, one: Item, place: str, diffs: dict[str, str]) -> list[Line]:
    """`diffs` are by the key that makes them."""
    lines = [_line(f"{place} · {one.heading} · Esc closes", "quiet")]
    for number, side in enumerate(one.sides, 1):
        lines.append(_line(f"{number}  {side.text}  ({side.place})", "strong"))
    if not one.sides:
        lines.append(_line(one.text, "strong"))
    lines += [_line(f"Applies to: {one.condition}")] * bool(one.condition)
    evidence = one.all_evidence
    lines += [GAP, *map(_line, evidence)] * bool(evidence)
    if one.where and not diffs:
        lines += [GAP, _line(f"Goes to {one.where}")]
    if one.suggested:
        lines.append(_line(f"Suggested: {_SUGGESTIONS.get(one.suggested, one.suggested)}"))
    for key, diff in diffs.items():
        lines += [GAP, *_diff(project, key, diff)]
    return lines


def no_lessons() -> list[Line]:
    return [_line("No lesson is in force yet.", "strong"), _line("Esc closes.", "quiet")]


def lessons(texts: list[str], at: int, details: list[str]) -> list[Line]:
    """The chosen one is shown whole, among its neighbours."""
    lines = [_line(f"{at + 1} of {len(texts)} · Lessons in force · Esc closes", "quiet")]
    first = max(min(at - _LESSONS_LISTED // 2, len(texts) - _LESSONS_LISTED), 0)
    for row, text in enumerate(texts[first : first + _LESSONS_LISTED], first):
        lines.append(_line(f"> {text}", "strong") if row == at else _line(f"  {text}", "context"))
    return [*lines, GAP, *map(_line, details), GAP, _line(_RETIRE_OR_UNDO, "quiet")]


def nothing_counted(others: list[str]) -> list[Line]:
    lines = [_line("No rule is counted yet.", "strong"), *map(_line, others)]
    return [*lines, _line("Esc closes.", "quiet")]


def followed(
    rules: list[tuple[str, str]], at: int, details: list[str], others: list[str]
) -> list[Line]:
    """Each rule comes with its counts in words. The chosen one is shown whole."""
    lines = [_line(f"{at + 1} of {len(rules)} · Followed, worst first · Esc closes", "quiet")]
    first = max(min(at - 1, len(rules) - _COUNTED_LISTED), 0)
    for row, (text, summary) in enumerate(rules[first : first + _COUNTED_LISTED], first):
        lines.append(_line(f"> {text}", "strong") if row == at else _line(f"  {text}", "context"))
        lines.append(_line(f"    {summary}", "plain" if row == at else "context"))
    check, *breaches = details
    lines += [GAP, _line(check), *(_line(one, "context") for one in breaches)]
    return [*lines, GAP, *(_line(one, "quiet") for one in others)]


def _diff(project: Project, key: str, diff: str) -> Iterator[Line]:
    """Every changed line, with those around it."""
    before, *files = re.split(r"(?m)^--- (.*)\n\+\+\+ (.*)(?=\n@@ |$)", diff)
    if before.strip():
        yield _line(f"{key}: {before.strip()}", "warning")
    for old, new, hunks in zip(files[::3], files[1::3], files[2::3]):
        path = short_path(project, old if new == "/dev/null" else new)
        for number, body in re.findall(r"(?m)^@@ -(\d+).*((?:\n[-+ ].*)*)", hunks):
            rows = body.split("\n")[1:]
            changed = {n for n, row in enumerate(rows) if row[0] != " "}
            line_number = max(int(number) + min(changed, default=0), 1)
            yield _line(f"Key {key} changes {path}:{line_number}")
            for n, row in enumerate(rows):
                if n in changed:
                    yield _line(f"{row[0]} {row[1:]}", "added" if row[0] == "+" else "removed")
                elif changed & {*range(n - _CONTEXT, n + _CONTEXT + 1)} and row.strip():
                    yield _line(f" {row}", "context")


def _line(text: str, style: Style = "plain") -> Line:
    return {"text": _as_text(text), "style": style}


def _as_text(text: str) -> str:
    """What a terminal would act on or hide is spelled out, as `\\x1b`."""
    return "".join(
        one if one.isprintable() or one in _JOINERS else " " if one.isspace() else ascii(one)[1:-1]
        for one in text.expandtabs(4)
    )
