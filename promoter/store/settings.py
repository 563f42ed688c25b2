"""The user's optional settings.yaml, on top of the defaults and the built-in vocabulary."""

from __future__ import annotations

import os

from promoter import disk
from promoter.context import Context
from promoter.store import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def settings_path(state_dir: str) -> str:
    return os.path.join(state_dir, "settings.yaml")


def load_settings(context: Context) -> dict[str, Any]:
    """Checked settings. `vocabulary` holds the extended tables."""
    path = settings_path(context.state_dir)
    data = disk.read(path) or b""

    def parse() -> dict[str, Any]:
        from promoter.store.settings_schema import parse_settings

        return parse_settings(data, path)

    settings: dict[str, Any] = cache.remembered(context, path, data, parse, uses_upper_layers=False)
    return settings


def project_settings(context: Context, root: str) -> dict[str, Any]:
    """With what `projects` and `team_files` give this project alone."""
    settings = load_settings(context)
    own = [(folder, {"team_file": file}) for folder, file in settings["team_files"].items()]
    for folder, values in (*own, *settings["projects"].items()):
        path = os.path.join(context.home, folder.removeprefix("~/"))
        if os.path.realpath(path) == os.path.realpath(root):
            settings = {**settings, **values}
    return settings
