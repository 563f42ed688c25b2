"""A call of any tool, as the host writes it into a transcript."""

from __future__ import annotations

import json


def tool_call(
    call_id: str, tool: str, given: dict[str, str], output: str, is_error: bool, **facts: str
) -> str:
    """Two lines, the call and its result, each with the `facts`."""
    use = {"type": "tool_use", "id": call_id, "name": tool, "input": given}
    result = {"tool_use_id": call_id, "type": "tool_result", "content": output}
    turns = (("assistant", use), ("user", {**result, "is_error": is_error}))
    records = (
        {"type": role, **facts, "message": {"role": role, "content": [block]}}
        for role, block in turns
    )
    return "".join(f"{json.dumps(record)}\n" for record in records)
