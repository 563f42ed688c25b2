"""How templates spell a result's text, numbers and commands."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from markupsafe import Markup, escape

from promoter import disk
from promoter.text.inert import as_typed
from promoter.verbs.shared.hints import for_a_project
from promoter.verbs.shared.status_text import counted, entry_state
from promoter.web.chart import chart_of

_TICK = Markup('<span class="tick">`</span>')


def prose(text: str) -> Markup:
    """Code spans are set as code. The backticks stay, so that copied text is what was typed."""
    parts = re.split(r"`([^`\n]+)`", text)
    return Markup().join(
        Markup("<code>{0}{1}{0}</code>").format(_TICK, part) if index % 2 else escape(part)
        for index, part in enumerate(parts)
    )


def command_line(words: Sequence[str], folder: str) -> str:
    return shlex.join(("promote-memory", *words, "--project", folder))


def inside(path: str, folder: str) -> str:
    """Empty for a path that lies elsewhere."""
    return os.path.relpath(path, folder) if disk.is_inside(path, folder) else ""


def has_slash_command(text: str) -> bool:
    return bool(re.search(r"(?<![\w/.~-])/(?:promote-memory|tidy-memory|remember)(?![\w/-])", text))


FILTERS: dict[str, Callable[..., Any]] = {
    "segment": lambda text: quote(text, safe=""),
    "name": lambda path: Path(path).name,
    "shell_word": shlex.quote,
    "typed": as_typed,
    "prose": prose,
    "words": lambda text: prose(as_typed(text)),
    "sentence": lambda text: text[:1].upper() + text[1:] + "." * (text[-1:] not in ".?!…"),
    "number": "{:,}".format,
    "counted": counted,
    "command_line": command_line,
    "chart": chart_of,
    "entry_state": entry_state,
    "inside": inside,
    "for_project": for_a_project,
    "has_slash_command": has_slash_command,
}
