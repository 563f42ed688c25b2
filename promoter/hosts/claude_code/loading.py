"""Which lines of an instruction file reach the model."""

from __future__ import annotations

from typing import NamedTuple

from promoter.hosts.claude_code.limits import MEMORY_LINES, MEMORY_UNITS


class Layout(NamedTuple):
    """`shown` are the indexes of the lines left once front matter and comments are stripped."""

    shown: list[int]
    fenced: set[int]
    left_open: str


def layout(lines: list[str]) -> Layout:
    shown: list[int] = []
    fenced: set[int] = set()
    fence, comment_start = "", -1
    for index in range(_front_matter_length(lines), len(lines)):
        line = lines[index]
        if not fence and comment_start < 0 and line.startswith("<!--"):
            comment_start = index
        if comment_start >= 0:
            if "-->" in line:
                comment_start = -1
                if line.partition("-->")[2].strip():
                    shown.append(index)
            continue
        shown.append(index)
        stripped = line.strip()
        if fence:
            fenced.add(index)
            if stripped.startswith(fence) and not stripped.strip(fence[0]):
                fence = ""
        elif stripped.startswith(("```", "~~~")) and "`" not in stripped.lstrip("`"):
            fence = stripped[: len(stripped) - len(stripped.lstrip(stripped[0]))]
    if comment_start >= 0:
        shown += range(comment_start, len(lines))
    written = [position for position, index in enumerate(shown) if lines[index].strip()]
    shown = shown[written[0] : written[-1] + 1] if written else []
    return Layout(shown, fenced, "comment" if comment_start >= 0 else "code fence" if fence else "")


def as_loaded(lines: list[str], shown: list[int]) -> dict[int, str]:
    """By index, without comments, which take the blank lines after them along."""
    kept: dict[int, str] = {}
    fenced, previous = layout(lines).fenced, -1
    for index in shown:
        line, is_after_gap = lines[index], index != previous + 1
        if is_after_gap and not line.strip():
            continue
        previous = index
        ends_comment = line.startswith("<!--") or (is_after_gap and _is_in_comment(lines, index))
        if ends_comment and "-->" in line and index not in fenced:
            line = line.partition("-->")[2]
        kept[index] = line
    return kept


def _is_in_comment(lines: list[str], index: int) -> bool:
    marks = (line for line in reversed(lines[:index]) if "<!--" in line or "-->" in line)
    return "-->" not in next(marks, "-->")


def front_matter(lines: list[str]) -> str:
    return "\n".join(lines[: _front_matter_length(lines)][1:-1])


def loaded_from_memory(lines: list[str], shown: list[int]) -> list[int]:
    """Each line comes with its carriage return, which the host counts unless it ends the text."""
    units = -1
    for count, index in enumerate(shown):
        line = lines[index].removeprefix("\ufeff")
        units += utf16_length(line.rstrip() if index == shown[-1] else line) + 1
        if count == MEMORY_LINES or units > MEMORY_UNITS:
            return shown[:count]
    return shown


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _front_matter_length(lines: list[str]) -> int:
    if lines and lines[0].lstrip("\ufeff").rstrip() == "---":
        for index in range(1, len(lines)):
            if lines[index].rstrip() == "---":
                return index + 1
    return 0
