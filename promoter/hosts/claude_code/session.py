"""What Claude Code's environment variables say of the session that we run in."""

from __future__ import annotations

import os

from promoter.hosts.claude_code.names import CONFIG_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


def config_dir(variables: Mapping[str, str], home: str) -> str:
    return variables.get("CLAUDE_CONFIG_DIR") or os.path.join(home, CONFIG_FOLDER)


def is_inside(variables: Mapping[str, str]) -> bool:
    return bool(variables.get("CLAUDECODE") or variables.get("CLAUDE_CODE_ENTRYPOINT"))


def can_ask(variables: Mapping[str, str]) -> bool:
    return variables.get("CLAUDE_CODE_ENTRYPOINT") != "sdk-cli"


def conversation(variables: Mapping[str, str]) -> str:
    return variables.get("CLAUDE_CODE_SESSION_ID", "")


def launch_directory(variables: Mapping[str, str]) -> str:
    """Given to hooks only. Memory stays with it when the model changes directory."""
    return variables.get("CLAUDE_PROJECT_DIR", "")
