"""The host's list of every prompt, which outlives the transcripts."""

from __future__ import annotations

from datetime import datetime, timedelta

from promoter.hosts.claude_code.json_lines import Record, text_of
from promoter.hosts.claude_code.typed_text import prompt_words
from promoter.hosts.conversation import Message


def prompts_in(record: Record, path: str, offset: int, line: int) -> list[Message]:
    text, at = prompt_words(text_of(record, "display")), _moment(record.get("timestamp"))
    conversation = text_of(record, "sessionId")
    return [Message(conversation, path, line, offset, at, text, "history")] if text else []


def _moment(milliseconds: object) -> str:
    if not isinstance(milliseconds, (int, float)):
        return ""
    try:
        moment = datetime(1970, 1, 1) + timedelta(milliseconds=milliseconds)
    except (OverflowError, ValueError):
        return ""
    return moment.isoformat(timespec="milliseconds") + "Z"
