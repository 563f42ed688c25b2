"""The edits that change an entry's status, in its own dialect, and nothing else."""

from __future__ import annotations

import re
from itertools import accumulate

from promoter.journal.entry import SELF_IMPROVING, Entry
from promoter.text.document import Splice, line_ending

UNDERLINE = re.compile(r"(?:-{3,}|={3,})\s*$")
_VALUE_END = r"[|｜]|(?<= )\*\*[\w -]{2,24}(?:\*\*[:：]|[:：]\*\*)|\r?$"


class Marker:
    def __init__(self, text: str) -> None:
        self.text, self.eol = text, line_ending(text)
        self.lines = text.split(self.eol[-1])
        self.lengths_before = list(accumulate(map(len, self.lines), initial=0))

    def mark(self, entry: Entry, status: str, where: str) -> list[Splice]:
        """The earlier status stays readable, unless it was the native `new`."""
        start, line = self._line(entry.slot_line)
        end = start + len(line)
        if entry.slot == "inline":
            return [Splice(start + len(line.rstrip()), "", f" <!-- status:{status} -->")]
        if entry.slot == "new-field":
            below = "".join(self.lines[entry.slot_line : entry.slot_line + 1])
            is_underlined = bool(UNDERLINE.match(below)) and not line.startswith("#")
            field = entry.slot_label.format("Status") + status
            return [self.line_after(entry.slot_line + is_underlined, field)]
        if entry.slot == "header" and not entry.slot_label:
            return [Splice(self._after_id(entry), "", f" | status:{status}")]
        position, value = self._value(entry)
        if not value or (entry.slot == "header" and value.lower() == "new"):
            return [Splice(position, value, status)]
        opening = f"{status} (was "
        ends_line = not self.text[position + len(value) : end].strip()
        if entry.dialect == SELF_IMPROVING and status == "promoted" and ends_line:
            label = self.text[start:position].lstrip("\ufeff")
            label = label.replace(entry.slot_label, "Promoted") if entry.slot_label else ""
            opening = f"{status}{self.eol}{label or '**Promoted**: '}{where} (was "
        return [Splice(position, "", opening), Splice(position + len(value), "", ")")]

    def unmark(self, entry: Entry, had_status: bool) -> list[Splice]:
        """Nothing, if the mark is no longer as we wrote it."""
        start, line = self._line(entry.slot_line)
        if entry.slot == "inline":
            return self._removal(r" <!-- status:\w+ -->", start, start + len(line))
        if entry.slot == "new-field":
            return []
        position, value = self._value(entry)
        if not had_status and entry.slot == "header":
            return self._removal(r" \| status:\w+", start, start + len(line))
        if not had_status:
            return [Splice(start - len(self.eol), self.eol + line, "")] if value.isalpha() else []
        last_start, last = self._line(min(entry.slot_line + 1, len(self.lines)))
        earlier = re.compile(r"(\w+(?:\s{1,2}[^\n(]{0,60}Promoted[^\n(]{0,200}| )\(was )(.*)\)")
        is_two_lines = entry.dialect == SELF_IMPROVING and value.isalpha()
        stop = last_start + len(last) if is_two_lines else position + len(value)
        if match := earlier.match(self.text, position, stop):
            return [Splice(position, match[1], ""), Splice(match.end() - 1, ")", "")]
        return [Splice(position, value, "new")] if value.isalpha() else []

    def line_after(self, number: int, text: str) -> Splice:
        start, line = self._line(number)
        return Splice(start + len(line), "", self.eol + text)

    def _line(self, number: int) -> tuple[int, str]:
        index = number - 1
        return self.lengths_before[index] + index, self.lines[index].removesuffix("\r")

    def _after_id(self, entry: Entry) -> int:
        start, line = self._line(entry.slot_line)
        match = re.search(re.escape(entry.id) + r"\]?\**", line)
        return start + (match.end() if match else len(line))

    def _value(self, entry: Entry) -> tuple[int, str]:
        start, line = self._line(entry.slot_line)
        label = re.escape(entry.slot_label)
        label_end = rf"{label}(?:(?:\*\*|__)\s{{0,3}}(?:[:：]|[—–-])?|\s{{0,3}}[:：](?:\*\*|__)?)"
        opening = re.search(label_end if label else r"^\s{0,8}(?:[-*+] )?", line)
        # A label with damaged decoration still ends at its colon.
        opening = opening or re.search(r"[:：](?:\*\*)?", line)
        rest = line[opening.end() :] if opening else ""
        closing = re.search(_VALUE_END, rest)
        value = rest[: closing.start()] if closing else rest
        position = len(line) - len(rest) + len(value) - len(value.lstrip())
        return start + position, value.strip()

    def _removal(self, pattern: str, start: int, stop: int) -> list[Splice]:
        match = re.compile(pattern).search(self.text, start, stop)
        return [Splice(match.start(), match[0], "")] if match else []
