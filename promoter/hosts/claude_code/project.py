"""The directories that Claude Code uses for a project."""

from __future__ import annotations

import os
import sys

from promoter import disk, git
from promoter.context import Context
from promoter.hosts.claude_code.names import MEMORY_FILE, USER_FILE
from promoter.hosts.claude_code.settings import HostSettings
from promoter.refusal import Refusal

KEY_LIMIT = 200
NO_INSTRUCTIONS = "CLAUDE_CODE_DISABLE_CLAUDE_MDS"


class Project:
    """`directory` is where the conversation starts, `tree` its work tree, `root` the main one."""

    def __init__(self, context: Context, directory: str = "") -> None:
        """Without a `directory`, it is the project of the working directory."""
        self.context, self.was_named = context, bool(directory)
        self.directory = os.path.realpath(context.absolute(directory))
        if not os.path.isdir(self.directory):
            hint = "Give --project the project's folder."
            raise Refusal(f"{directory} is not a directory", hint, "not_found")
        self.tree = git.work_tree(self.directory)
        self.root = git.main_tree(self.tree)
        self.config, self.state_dir = _composed(context.config_dir), context.state_dir
        self.projects_dir = os.path.join(self.config, "projects")
        self.claude_md = os.path.join(self.config, USER_FILE)
        self.settings = HostSettings(self.config, self.directory, self.root)
        self.memory_dir = self._memory_dir()
        self.memory_md = os.path.join(self.memory_dir, MEMORY_FILE)
        self.loads_nothing = self._variable(NO_INSTRUCTIONS).lower() in ("1", "true", "yes", "on")
        self.memory_is_on = self._memory_is_on()

    def switched_to(self, directory: str) -> Project:
        """The project that a ticket or the input names, unless the caller named another."""
        other = Project(self.context, directory)
        if self.was_named and other.root != self.root:
            message = f"That belongs to the project {other.root}, not to {self.root}"
            raise Refusal(message, "Nothing was written. Leave out --project, or give that one.")
        return other

    def memory_dir_of(self, key: str) -> str:
        return os.path.join(self.projects_dir, key, "memory")

    def older_memory_dirs(self) -> list[str]:
        """Folders that were written to, though the host never loaded them.

        The prompt-only plugin turned only `/` to `-`, and 0.2.0 did not compose a path on macOS.
        """
        paths = (self.root, self.tree, self.directory)
        keys = (os.path.splitdrive(path)[1].replace(os.sep, "-") for path in paths)
        uncomposed = [] if as_host_spells(self.root) == self.root else [_key(self.root)]
        folders = map(self.memory_dir_of, (*keys, *uncomposed))
        return [folder for folder in dict.fromkeys(folders) if folder != self.memory_dir]

    def transcript_names(self) -> set[str]:
        """Of the conversations that began in this very directory."""
        folder = os.path.join(self.projects_dir, directory_key(self.directory))
        return {name for name in disk.names(folder) if name.endswith(".jsonl")}

    def shadowing_files(self) -> list[str]:
        """The older plugin's files, which win over ours."""
        names = ("commands/promote-memory.md", "agents/memory-promoter.md")
        return [path for name in names if os.path.exists(path := os.path.join(self.config, name))]

    def _variable(self, name: str) -> str:
        return self.settings.variable(name, self.context)

    def _memory_dir(self) -> str:
        override = self._variable("CLAUDE_COWORK_MEMORY_PATH_OVERRIDE")
        chosen = override if os.path.isabs(override) else self.settings.value("autoMemoryDirectory")
        base = self._variable("CLAUDE_CODE_REMOTE_MEMORY_DIR") or self.config
        key = _forced_key(self.context) or directory_key(self.root)
        usual = os.path.join(self.context.absolute(base, self.directory), "projects", key, "memory")
        return _composed(_chosen_directory(chosen, self.context) or usual)

    def _memory_is_on(self) -> bool:
        if disabled := self._variable("CLAUDE_CODE_DISABLE_AUTO_MEMORY").lower():
            return disabled in ("0", "false", "no", "off")
        return self.settings.value("autoMemoryEnabled") is not False


def is_home_or_top(context: Context, directory: str) -> bool:
    """Shells and programs start in these two folders when nobody has chosen one."""
    path = os.path.realpath(directory)
    return path in (os.path.realpath(context.home), os.path.dirname(path))


def as_host_spells(path: str) -> str:
    """On macOS both Unicode forms name one folder, and the host takes the composed one."""
    return _composed(path) if sys.platform == "darwin" else path


def directory_key(path: str) -> str:
    return _key(as_host_spells(path))


def _key(path: str) -> str:
    units = [unit for point in map(ord, path) for unit in _utf16_units(point)]
    key = "".join(chr(unit) if unit < 128 and chr(unit).isalnum() else "-" for unit in units)
    if len(key) <= KEY_LIMIT:
        return key
    checksum = 0
    for unit in units:
        checksum = (checksum * 31 + unit) % 2**32
    magnitude, suffix = min(checksum, 2**32 - checksum), ""
    while magnitude:
        magnitude, digit = divmod(magnitude, 36)
        suffix = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + suffix
    return f"{key[:KEY_LIMIT]}-{suffix or '0'}"


def _utf16_units(point: int) -> tuple[int, ...]:
    """By arithmetic, since loading the codec would cost every hook half a millisecond."""
    high, low = divmod(point - 0x10000, 0x400)
    return (point,) if high < 0 else (0xD800 + high, 0xDC00 + low)


def _chosen_directory(value: object, context: Context) -> str:
    if not isinstance(value, str) or not value.strip("~/") or "\0" in value:
        return ""
    path = context.absolute(value) if value.startswith("~/") else value
    return os.path.normpath(path) if os.path.isabs(path) else ""


def _forced_key(context: Context) -> str:
    name = context.variables.get("CLAUDE_CODE_PROJECT_DIR_NAME", "")
    is_accepted = name.isascii() and all(letter.isalnum() or letter in "-_" for letter in name)
    return name if context.variables.get("CLAUDE_CONFIG_DIR") and is_accepted else ""


def _composed(path: str) -> str:
    if path.isascii():
        return path
    import unicodedata

    return unicodedata.normalize("NFC", path)
