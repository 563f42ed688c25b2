"""The verbs that a client may call, described as MCP tools."""

from __future__ import annotations

from typing import Any

from mcp import types

from promoter.verbs.shared.options import Field, fields_of
from promoter.verbs.table import NOT_FOR_CLIENTS, Verb

_JSON_TYPES = {str: "string", int: "integer", bool: "boolean", list: "array"}


def tool_for(verb: Verb) -> types.Tool:
    fields = [f for f in fields_of(verb.module.Request) if f.name not in NOT_FOR_CLIENTS]
    return types.Tool(
        name=verb.name,
        description=f"Project memory: {verb.summary}.",
        input_schema={
            "type": "object",
            "properties": {field.name: _schema(field) for field in fields},
            "required": [field.name for field in fields if field.is_required],
            "additionalProperties": False,
        },
        annotations=types.ToolAnnotations(
            read_only_hint=not verb.writes,
            destructive_hint=verb.writes and not getattr(verb.module, "ONLY_ADDS", False),
            open_world_hint=False,
        ),
    )


def _schema(field: Field) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": _JSON_TYPES[field.type], "description": field.option.help}
    if field.type is list:
        schema["items"] = {"type": "string"}
    if choices := getattr(field.option, "choices", ()):
        schema.get("items", schema)["enum"] = list(choices)
    return schema
