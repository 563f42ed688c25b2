"""Whether a person, a script or the host itself wrote a record."""

from __future__ import annotations

from promoter.hosts.claude_code.json_lines import Record, part_of

_NOT_TYPED = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly")
_SCRIPTS = ("sdk-", "claude-code-github-action", "mcp")


def is_human(record: Record) -> bool:
    """Older hosts name no origin, so a script's prompt passes too."""
    is_flagged = any(record.get(flag) for flag in _NOT_TYPED)
    return not is_flagged and part_of(record, "origin").get("kind", "human") == "human"


def runs_scripts(entrypoint: str) -> bool:
    return entrypoint.startswith(_SCRIPTS)


def is_scripts_prompt(record: Record, otherwise: bool) -> bool:
    """An editor sends a person's prompts through the SDK too, but says that they are a person's."""
    if part_of(record, "origin").get("kind") == "human":
        return False
    source = record.get("promptSource")
    return source == "sdk" or (otherwise and source != "typed")
