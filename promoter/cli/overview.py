"""The text of `promote-memory --help`."""

from __future__ import annotations

from promoter.verbs.table import VERBS

SERVERS = {
    "serve": "show your memory in a browser, and serve it to other machines",
    "mcp": "serve your memory to another agent, over MCP",
}
_GROUPS = {
    "Everyday": "status inbox add show guard undo",
    "Promote from journals": "plan apply",
    "Look things up": "search log scan prime demo",
    "Keep memory up to date": "edit retire repair mute",
    "Other machines and tools": "sync relink export serve token",
    "Plumbing, which slash commands and other agents call": "brief tidy mcp",
}
_OPENING = """\
Turns what you keep teaching Claude Code into a few rules that load, and counts
how often they are followed.

To learn from your conversations, type /promote-memory in Claude Code.
`promote-memory demo` shows an example and touches none of your files."""
CLOSING = "`promote-memory VERB --help` shows a verb's flags."


def overview() -> str:
    summaries = {name: verb.summary for name, verb in VERBS.items()} | SERVERS
    groups = (
        "\n".join([f"{heading}:", *(f"  {name:8}{summaries[name]}" for name in names.split())])
        for heading, names in _GROUPS.items()
    )
    return "\n\n".join([_OPENING, *groups])
