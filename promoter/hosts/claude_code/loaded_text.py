"""Every line that Claude Code puts before the model at the start of a conversation."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from promoter import disk
from promoter.hosts.claude_code import globs, limits, loading
from promoter.hosts.claude_code.imports import imports_in, plainly_means_a_file
from promoter.hosts.claude_code.project import NO_INSTRUCTIONS, Project
from promoter.refusal import Refusal

FileScope = Literal["managed", "user", "parent", "project", "local", "memory"]


class LoadedFile(NamedTuple):
    """`lines` are those that reach the model, by number; `fenced` are the numbers of its code.

    An imported file has the scope of its importer.
    """

    file: str
    scope: FileScope
    lines: dict[int, str]
    fenced: frozenset[int]
    characters: int
    imported_by: str = ""


class DeadImport(NamedTuple):
    file: str
    line: int
    path: str


class LoadedText(NamedTuple):
    """`files` are in the host's order. `deferred` rules load only once a matching file is read."""

    files: list[LoadedFile]
    dead_imports: list[DeadImport]
    deferred: list[str]


class Obstacle(NamedTuple):
    """Why a file does not load."""

    cause: str
    fix: str


def loaded_text(project: Project, text_of: Callable[[str], str]) -> LoadedText:
    walk = _Walk(project, text_of)
    return LoadedText(walk.files, walk.dead_imports, walk.deferred)


def obstacle_to(path: str, project: Project, text_of: Callable[[str], str]) -> Obstacle | None:
    """What would keep a line that is added to this file from loading. It need not exist yet."""
    if project.loads_nothing:
        return Obstacle(f"{NO_INSTRUCTIONS} is set", f"unset {NO_INSTRUCTIONS}")
    if path == project.memory_md:
        return None
    real = os.path.realpath(path)
    walk = _Walk(project, text_of, planned=path)
    if real in walk.seen and real not in walk.obstacles:
        return None
    fix = f"add the line @{os.path.relpath(path, project.tree)} to CLAUDE.md"
    return walk.obstacles.get(real, Obstacle("no file that loads imports it", fix))


def paths_that_matter(project: Project) -> list[str]:
    """The loaded text stays the same while these files and folders do, missing ones included."""
    return [*project.settings.files, *_Walk(project, disk.read_text).looked_at]


class _Walk:
    """Visits files in the host's order. The `planned` one is taken to exist and to have text."""

    def __init__(self, project: Project, text_of: Callable[[str], str], planned: str = "") -> None:
        self.project, self.text_of, self.planned = project, text_of, planned
        self.files: list[LoadedFile] = []
        self.dead_imports: list[DeadImport] = []
        self.deferred: list[str] = []
        self.obstacles: dict[str, Obstacle] = {}
        self.seen: set[str] = set()
        self.looked_at: list[str] = []
        self._real_paths: dict[str, str] = {}
        self._excludes = [
            (pattern, file)
            for file, patterns in project.settings.values("claudeMdExcludes").items()
            for pattern in (patterns if isinstance(patterns, list) else ())
            if isinstance(pattern, str)
        ]
        if project.loads_nothing:
            return
        self._managed()
        mode = _instruction_mode(project)
        if mode != "managed-only":
            self._file(project.claude_md, "user")
            self._rules(os.path.join(project.config, "rules"), "user")
            self._folders(mode)
        if project.memory_is_on:
            self._add(_as_file(project.memory_md, "memory", self._lines(project.memory_md)))

    def _managed(self) -> None:
        settings = self.project.settings
        self._file(os.path.join(settings.managed_dir, "CLAUDE.md"), "managed")
        file, text = next(iter(settings.values("claudeMd", settings.managed).items()), ("", ""))
        if isinstance(text, str):
            self._add(_as_file(file, "managed", text.split("\n")))
        self._rules(os.path.join(settings.managed_dir, ".claude", "rules"), "managed")

    def _folders(self, mode: object) -> None:
        project, folders = self.project, [self.project.directory]
        while (parent := os.path.dirname(folders[0])) != folders[0]:
            folders.insert(0, parent)
        has_claude_md = False
        ends: list[tuple[int, str, FileScope]] = []
        for folder in folders:
            scope: FileScope = "project" if disk.is_inside(folder, project.tree) else "parent"
            is_main_tree = (
                scope == "parent"
                and disk.is_inside(folder, project.root)
                and disk.is_inside(project.tree, project.root)
            )
            if not is_main_tree:
                has_claude_md |= self._file(os.path.join(folder, "CLAUDE.md"), scope)
                has_claude_md |= self._file(os.path.join(folder, ".claude", "CLAUDE.md"), scope)
                self._rules(os.path.join(folder, ".claude", "rules"), scope)
            has_claude_md |= self._file(os.path.join(folder, "CLAUDE.local.md"), "local")
            ends += [] if is_main_tree else [(len(self.files), folder, scope)]
        is_ignored = mode == "claude-md" or (has_claude_md and mode != "claude-md-and-agents-md")
        without_agents, start = self.files, 0
        self.files = []
        for end, folder, scope in ends:
            self.files += without_agents[start:end]
            start = end
            for name in ("AGENTS.md", os.path.join(".claude", "AGENTS.md")):
                path = os.path.join(folder, name)
                if not is_ignored:
                    self._file(path, scope)
                elif self._real(path) not in self.seen:
                    cause = "Claude Code ignores AGENTS.md beside or below a CLAUDE.md"
                    if mode == "claude-md":
                        cause = "the setting instructionFiles turns AGENTS.md off"
                    self._leave_out(path, cause, f"add the line @{name} to CLAUDE.md")
        self.files += without_agents[start:]

    def _rules(self, folder: str, scope: FileScope) -> None:
        for path in self._rule_files(folder, set()):
            if self._may_reach(path, scope) or os.path.realpath(path) == path:
                self._file(os.path.realpath(path), scope, is_rule=True)

    def _rule_files(self, folder: str, visited: set[str]) -> Iterator[str]:
        """In the order of the directory itself, as the host does not sort them."""
        self.looked_at.append(folder)
        if (real := self._real(folder)) in visited:
            return
        visited.add(real)
        try:
            names = os.listdir(folder)
        except OSError:
            names = []
        for path in (os.path.join(folder, name) for name in names):
            if os.path.isdir(path):
                yield from self._rule_files(path, visited)
            elif path.endswith(".md"):
                yield path
        if self.planned.endswith(".md") and disk.is_inside(self.planned, folder):
            yield self.planned

    def _file(
        self, path: str, scope: FileScope, importer: str = "", hops: int = 0, is_rule: bool = False
    ) -> bool:
        """Whether it loaded."""
        real = self._real(path)
        if real in self.seen or (scope != "managed" and self._is_excluded(path)):
            return False
        self.seen.add(real)
        self.obstacles.pop(real, None)
        lines = self._lines(path)
        file = _as_file(path, scope, lines)._replace(imported_by=importer)
        if is_rule and _has_paths(lines):
            self.deferred.append(path)
            self._leave_out(path, "its `paths:` defers it", f"remove `paths:` from {path}")
        else:
            self._add(file)
        if file.lines and hops < limits.IMPORT_HOPS:
            self._imports(file, hops + 1, is_rule)
        return bool(file.lines)

    def _imports(self, file: LoadedFile, hops: int, is_rule: bool) -> None:
        folder = os.path.dirname(os.path.realpath(file.file))
        for number, written, is_prose in imports_in(file.lines, file.fenced):
            path = self.project.context.absolute(written, folder)
            if not self._exists(path):
                written = written.rstrip(".,;:!?)")
                path = self.project.context.absolute(written, folder)
            if not self._exists(path):
                if is_prose and plainly_means_a_file(written):
                    self.dead_imports.append(DeadImport(file.file, number, written))
            elif self._may_reach(path, file.scope):
                self._file(path, file.scope, file.file, hops, is_rule)
            elif os.path.realpath(path) not in self.seen:
                cause = "it is imported from outside the folder that Claude Code starts in"
                self._leave_out(path, cause, "start Claude Code there, and allow external imports")

    def _real(self, path: str) -> str:
        """Most of the files are missing, and share their folders, which are resolved once."""
        if path not in self._real_paths:
            folder, name = os.path.split(path)
            is_missing = name not in ("", ".", "..") and not os.path.lexists(path)
            real = os.path.join(self._real(folder), name) if is_missing else os.path.realpath(path)
            self._real_paths[path] = real
        return self._real_paths[path]

    def _exists(self, path: str) -> bool:
        self.looked_at.append(path)
        return path == self.planned or os.path.exists(path)

    def _may_reach(self, path: str, scope: FileScope) -> bool:
        is_inside = disk.is_inside(os.path.realpath(path), self.project.directory)
        return scope == "user" or is_inside or _allows_external_imports(self.project)

    def _is_excluded(self, path: str) -> bool:
        for pattern, file in self._excludes:
            if globs.matches(pattern, path) or globs.matches(pattern, os.path.realpath(path)):
                fix = f"remove {pattern} from claudeMdExcludes in {file}"
                self._leave_out(path, "claudeMdExcludes leaves it out", fix)
                return True
        return False

    def _lines(self, path: str) -> list[str]:
        self.looked_at.append(path)
        try:
            if os.path.isfile(path) and os.path.getsize(path) > limits.INSTRUCTION_BYTES:
                self._leave_out(path, "it is over 4 MiB", f"shorten {path}")
                return []
            text = self.text_of(path).removeprefix("\ufeff")
        except Refusal:
            self._leave_out(path, "it cannot be read", f"check {path}")
            return []
        return [*text.split("\n"), *(["planned"] if path == self.planned else [])]

    def _add(self, file: LoadedFile) -> None:
        self.files += [file] if file.lines else []

    def _leave_out(self, path: str, cause: str, fix: str) -> None:
        self.obstacles.setdefault(self._real(path), Obstacle(cause, fix))


def _as_file(path: str, scope: FileScope, lines: list[str]) -> LoadedFile:
    layout = loading.layout(lines)
    rows = loading.loaded_from_memory(lines, layout.shown) if scope == "memory" else layout.shown
    kept = loading.as_loaded(lines, rows)
    shown = {row + 1: line.rstrip("\r") for row, line in kept.items()}
    fenced = frozenset(row + 1 for row in layout.fenced)
    return LoadedFile(path, scope, shown, fenced, len("\n".join(kept.values()).strip()))


def _has_paths(lines: list[str]) -> bool:
    """Read by pattern, since the host also takes globs that are not valid YAML."""
    found = re.search(r"(?m)^paths:(.*(?:\n(?:[ \t-].*)?$)*)", loading.front_matter(lines))
    value = re.sub(r"(?m)(?:^|\s)#.*", "", found[1]) if found else ""
    return bool(set(re.findall(r"""[^\s,\[\]"']+""", value)) - {"-", "**", "null"})


def _instruction_mode(project: Project) -> object:
    settings = project.settings
    configs = settings.value("pluginConfigs", [*settings.managed, settings.user])
    return _nested(configs, "agents-md@builtin", "options", "instructionFiles")


def _allows_external_imports(project: Project) -> bool:
    context, key = project.context, "hasClaudeMdExternalIncludesApproved"
    folder = project.config if context.variables.get("CLAUDE_CONFIG_DIR") else context.home
    state = disk.read_json(os.path.join(folder, ".claude.json"), key)
    return _nested(state, "projects", project.root, key) is True


def _nested(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
