"""Keeps track of where Claude last said or did something."""

from __future__ import annotations

from promoter.hosts.claude_code import record_parts as parts
from promoter.hosts.claude_code.json_lines import Record, part_of, text_of
from promoter.hosts.claude_code.typed_text import INTERRUPTED


class PrecedingTurn:
    """A block's offset is its record's plus its index there, or -1 when there is none."""

    def __init__(self) -> None:
        self._text = self._call = -1
        self._was_interrupted = False

    def see(self, record: Record, blocks: list[Record], offset: int) -> None:
        if record.get("isSidechain"):
            return
        if record.get("type") == "user":
            texts = parts.texts_in(blocks)
            self._was_interrupted |= any(one.startswith(INTERRUPTED) for one in texts)
        # The host writes errors, and "No response requested.", in Claude's name.
        elif part_of(record, "message").get("model") != "<synthetic>":
            self._was_interrupted = False
            for index, block in enumerate(blocks):
                if parts.is_call(block):
                    self._call = offset + index
                elif text_of(block, "text").strip():
                    self._text = offset + index

    def offset(self, is_mid_turn: bool) -> int:
        is_cut_short = is_mid_turn or self._was_interrupted
        return self._call if self._call >= 0 and (is_cut_short or self._text < 0) else self._text

    def begin_turn(self) -> None:
        self._call = -1
