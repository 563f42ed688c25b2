"""Extracts the instructions for one kind of page from the prompt files."""

from __future__ import annotations

import re
import textwrap
from pathlib import Path

PLUGIN = Path(__file__).parents[2]
AGENT_FILE = "agents/memory-promoter.md"
_OURS = ("promoter/agent/watches.md", "promoter/agent/sorting.md")
PROMPT_FILES = (*_OURS, AGENT_FILE, "commands/tidy-memory.md")
HOW_TO_ANSWER = "HOW TO ANSWER"


def judgment_of(section: str) -> str:
    """The opening of the prompt file that has this section, and the section."""
    if not (judgment := _found_in(PROMPT_FILES, section)):
        raise LookupError(f"No prompt file has the section {section}")
    return judgment


def instructions_on_page(section: str) -> str:
    """For a page that both commands can end with, and that neither's prompt explains."""
    judgment = _found_in(_OURS, section)
    return f"{HOW_TO_ANSWER}\n{textwrap.indent(judgment, '  ')}\n\n" if judgment else ""


def _found_in(files: tuple[str, ...], section: str) -> str:
    for name in files:
        body = (PLUGIN / name).read_text("utf-8").split("\n---\n", 1)[-1]
        opening, *parts = re.split(r"(?m)^(?=## )", body)
        for part in parts:
            if part.startswith(f"## {section}\n"):
                return f"{opening}{part}".strip()
    return ""
