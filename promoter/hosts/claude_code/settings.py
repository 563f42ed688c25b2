"""Claude Code's settings files. Warm hooks use this, so a file is parsed only if it has the key."""

from __future__ import annotations

import os
import sys

from promoter import disk
from promoter.context import Context

MANAGED_DIR = (
    "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
)
# One value of another type makes the host ignore the whole file. It checks more keys than these.
_TYPES: dict[str, type] = {
    **dict.fromkeys(("autoMemoryDirectory", "model", "outputStyle", "apiKeyHelper"), str),
    **dict.fromkeys(("autoMemoryEnabled", "disableAllHooks", "includeCoAuthoredBy"), bool),
    **dict.fromkeys(("env", "permissions"), dict),
    "claudeMdExcludes": list,
    "cleanupPeriodDays": int,
}


class HostSettings:
    """`files` are the strongest first."""

    def __init__(self, config: str, directory: str, root: str) -> None:
        self.managed_dir = MANAGED_DIR
        drop_ins = os.path.join(MANAGED_DIR, "managed-settings.d")
        names = (n for n in reversed(disk.names(drop_ins)) if n.endswith(".json") and n[0] != ".")
        self.managed = [os.path.join(drop_ins, name) for name in names]
        self.managed.append(os.path.join(MANAGED_DIR, "managed-settings.json"))
        self.user = os.path.join(config, "settings.json")
        self.files = [
            *self.managed,
            os.path.join(root, ".claude", "settings.local.json"),
            os.path.join(directory, ".claude", "settings.local.json"),
            os.path.join(directory, ".claude", "settings.json"),
            self.user,
        ]
        self._texts = {path: disk.read_text(path) for path in dict.fromkeys(self.files)}

    def values(self, key: str, files: list[str] | None = None) -> dict[str, object]:
        """By file, the strongest first."""
        paths = (path for path in files or self.files if f'"{key}"' in self._texts[path])
        return {path: data[key] for path in paths if key in (data := self._accepted(path))}

    def value(self, key: str, files: list[str] | None = None) -> object:
        return next(iter(self.values(key, files).values()), None)

    def variable(self, name: str, context: Context) -> str:
        """As the host sees it: `env` in the settings beats the shell."""
        files = [path for path in self.files if name in self._texts[path]]
        for block in self.values("env", files).values() if files else ():
            if isinstance(block, dict) and name in block:
                return str(block[name])
        return context.variables.get(name, "")

    def hooks_switch(self) -> tuple[str, str] | None:
        """The key that stops a plugin's hooks, and its file."""
        for key, files in (("allowManagedHooksOnly", self.managed), ("disableAllHooks", None)):
            file, value = next(iter(self.values(key, files).items()), ("", None))
            if value is True:
                return key, file
        return None

    def memory_switch(self) -> tuple[str, int] | None:
        """The file and line that turn auto-memory off."""
        file, value = next(iter(self.values("autoMemoryEnabled").items()), ("", None))
        return (file, self.line_of("autoMemoryEnabled", file)) if value is False else None

    def line_of(self, key: str, file: str) -> int:
        return self._texts[file].partition(f'"{key}"')[0].count("\n") + 1

    def _accepted(self, path: str) -> dict[str, object]:
        data = disk.read_json(path)
        is_valid = all(isinstance(data[key], kind) for key, kind in _TYPES.items() if key in data)
        return data if is_valid or path in self.managed else {}
