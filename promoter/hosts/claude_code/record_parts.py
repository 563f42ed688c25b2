"""The parts of a transcript's record: its turn, its blocks, and tool calls."""

from __future__ import annotations

from promoter.hosts.claude_code.json_lines import Record, part_of, text_of

MAX_CALL_CHARACTERS = 300
_SUBJECTS = ("command", "file_path", "notebook_path", "pattern", "url", "query", "description")


def turn_in(record: Record) -> Record:
    """The record, or the subagent's record that it wraps."""
    is_wrapper = record.get("type") == "progress"
    return part_of(part_of(record, "data"), "message") if is_wrapper else record


def blocks_in(turn: Record) -> list[Record]:
    return as_blocks(part_of(turn, "message").get("content"))


def as_blocks(content: object) -> list[Record]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else objects_in(content)


def texts_in(blocks: list[Record]) -> list[str]:
    return [text_of(block, "text") for block in blocks if block.get("type") == "text"]


def is_call(block: Record) -> bool:
    return "name" in block and "input" in block


def calls_in(record: Record) -> list[Record]:
    return [block for block in blocks_in(turn_in(record)) if is_call(block)]


def in_one_line(call: Record) -> str:
    """Such as `Bash: git push`. A long one is cut between words, so no secret is cut in half."""
    given = part_of(call, "input")
    subject = next(filter(None, (text_of(given, key) for key in (*_SUBJECTS, "plan", "skill"))), "")
    line = " ".join(f"{text_of(call, 'name')}: {subject}".split()).removesuffix(":")
    if len(line) > MAX_CALL_CHARACTERS:
        return line[:MAX_CALL_CHARACTERS].rpartition(" ")[0] + " …"
    return line


def objects_in(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
