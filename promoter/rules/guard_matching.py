"""What one tool call means to one guard, whatever came before it."""

from __future__ import annotations

import os

from promoter.rules import path_globs
from promoter.rules.command_patterns import Arguments, Commands, plain_word
from promoter.rules.program_runs import UNKNOWN_DIRECTORY, Run, Runs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    from promoter.hosts.action import Action

    Guard = Mapping[str, Any]
    # Its role; a bit for each need that it meets before the occasion, and for each that it meets
    # afterwards; and whether it is an edit that `after_edit` names. A tuple can be stored.
    Meaning = tuple[int, int, int, bool]

# A call's role. `git push` is allowed by a guard against `git push --force`, which it could break.
UNRELATED, ALLOWED, MATCHED = range(3)
NEEDS = ("needs", "needs_edit", "needs_tool")
_EDIT_KEYS = ("file_path", "notebook_path")


class Call:
    """`is_here` is asked about a folder or a file, and `branch_in` about a folder."""

    def __init__(
        self,
        tool: str,
        directory: str,
        actions: Sequence[Action],
        is_here: Callable[[str], bool],
        branch_in: Callable[[str], str],
    ) -> None:
        self.tool, self.directory = tool, directory
        self.is_here, self.branch_in = is_here, branch_in
        self.edits = [action for action in actions if action.path]
        self._shell = next((action for action in actions if action.command), None)
        self._runs: Runs | None = None

    def runs_of(self, commands: Commands) -> list[Run]:
        if not (self._shell and commands.may_be_in(self._shell.command)):
            return []
        shell = self._shell
        self._runs = self._runs or Runs(shell.command, shell.directory, shell.home)
        return commands.runs_among(self._runs)


class Check:
    """A guard, ready to be applied. `needs` has each need's key and its choices."""

    def __init__(self, guard: Guard, is_global: bool, is_wide: bool = True) -> None:
        self.guard, self.is_global, self.is_wide = guard, is_global, is_wide
        self.needs = [(key, choices_in(need)) for key in NEEDS for need in guard.get(key, ())]
        self._commands = Commands(guard.get("command", ()), is_wide)
        self.command_words = self._commands.words
        self._exempt = Commands.as_named(guard.get("except", ()), guard.get("command", ()))
        self._needed = [Commands.as_named(some) for key, some in self.needs if key == "needs"]
        self._is_for_edits = bool(guard.get("path") or guard.get("adds"))

    def meaning_of(self, call: Call) -> Meaning | None:
        """None if it has none."""
        role, occasions = self._role(call)
        before = after = 0
        for index, (key, choices) in enumerate(self.needs):
            if key == "needs":
                runs = [run for run in call.runs_of(self._needed[index]) if self._counts(run, call)]
                before |= any(run.leads_to(one) for one in occasions[:1] for run in runs) << index
                last = occasions[-1].number if occasions else -1
                after |= any(run.number > last for run in runs) << index
            elif key == "needs_edit":
                after |= self._edits(call, choices) << index
            else:
                after |= _is_named(call.tool, choices) << index
        is_edit = self._edits(call, self.guard.get("after_edit", ()))
        return (role, before, after, is_edit) if role or after or is_edit else None

    def trigger_words(self) -> list[str]:
        """Plain ASCII words, one of which is in the JSON of any call that has a bearing on it.

        `@word` stands for a word in the tool's name.
        """
        guard = self.guard
        words = [word or "command" for one in (self._commands, *self._needed) for word in one.words]
        if self._is_for_edits:
            words += _edit_words(guard.get("path", ()), guard.get("adds", ()))
        for glob in (*guard.get("after_edit", ()), *self._choices("needs_edit")):
            words += _edit_words([glob], ())
        tools = (*guard.get("tool", ()), *self._choices("needs_tool"))
        return sorted({*words, *(f"@{_glob_word(one)}" for one in tools)})

    def _choices(self, kind: str) -> list[str]:
        return [one for key, choices in self.needs if key == kind for one in choices]

    def _role(self, call: Call) -> tuple[int, list[Run]]:
        """A needed step is no occasion itself, or nothing could ever meet the need."""
        guard = self.guard
        if self._is_for_edits:
            return max((self._role_of(edit, call) for edit in call.edits), default=UNRELATED), []
        if guard.get("tool"):
            is_named = _is_named(call.tool, guard["tool"])
            if not is_named or _is_named(call.tool, self._choices("needs_tool")):
                return UNRELATED, []
            return MATCHED if self._is_on_branch(call, call.directory) else ALLOWED, []
        runs = [run for run in call.runs_of(self._commands) if self._holds(call, run.directory)]
        steps = {run for needed in self._needed if runs for run in call.runs_of(needed)}
        matched = [run for run in runs if run not in steps and self._matches(run, call)]
        return MATCHED if matched else ALLOWED if runs else UNRELATED, matched

    def _matches(self, run: Run, call: Call) -> bool:
        wanted, excusing = self.guard.get("with", ()), self.guard.get("without", ())
        if wanted or excusing:
            has = Arguments(run, self.is_wide).has
            if (wanted and not any(map(has, wanted))) or any(map(has, excusing)):
                return False
        switched_to = run.branch if self.is_wide else None
        is_exempt = self._exempt.started(run)
        return not is_exempt and self._is_on_branch(call, run.directory, switched_to)

    def _role_of(self, edit: Action, call: Call) -> int:
        paths, added = self.guard.get("path"), self.guard.get("adds")
        if (paths and not _is_among(edit, paths)) or not self._holds(call, edit.path):
            return UNRELATED
        if _is_among(edit, [*self.guard.get("not_path", ()), *self._choices("needs_edit")]):
            return UNRELATED
        is_added = not added or any(map(edit.adds, added))
        is_match = is_added and self._is_on_branch(call, os.path.dirname(edit.path))
        return MATCHED if is_match else ALLOWED

    def _edits(self, call: Call, globs: Sequence[str]) -> bool:
        return any(_is_among(one, globs) and self._holds(call, one.path) for one in call.edits)

    def _holds(self, call: Call, place: str) -> bool:
        return self.is_global or (place != UNKNOWN_DIRECTORY and call.is_here(place))

    def _counts(self, needed: Run, call: Call) -> bool:
        """A step in a folder that cannot be told has the benefit of the doubt."""
        return needed.directory == UNKNOWN_DIRECTORY or self._holds(call, needed.directory)

    def _is_on_branch(self, call: Call, folder: str, switched_to: str | None = None) -> bool:
        if not (branches := self.guard.get("branch")):
            return True
        if folder == UNKNOWN_DIRECTORY:
            return False
        return (call.branch_in(folder) if switched_to is None else switched_to) in branches


def choices_in(need: str) -> list[str]:
    return [one.strip() for one in f" {need} ".split(" or ")]


def trigger_words(guard: Guard) -> list[str]:
    return Check(guard, False).trigger_words()


def _is_named(tool: str, names: Sequence[str]) -> bool:
    return any(path_globs.fits(tool.lower(), name.lower()) for name in names)


def _is_among(edit: Action, globs: Sequence[str]) -> bool:
    places = (edit.path, edit.tree, edit.home)
    if edit.ignores_case:
        return any(path_globs.matches(*map(str.lower, (one, *places))) for one in globs)
    return any(path_globs.matches(one, *places) for one in globs)


def _edit_words(globs: Sequence[str], texts: Sequence[str]) -> Sequence[str]:
    added = [plain_word(text) for text in texts]
    paths = [_glob_word(one) for glob in globs for one in path_globs.choices(glob)]
    usable = [words for words in (added, paths) if words and all(words)]
    return max(usable, key=lambda words: min(map(len, words)), default=_EDIT_KEYS)


def _glob_word(glob: str) -> str:
    before, bracket, rest = glob.partition("[")
    literal = f"{before} {rest.rpartition(']')[2]}" if bracket else glob
    return plain_word(literal.partition("/")[2] if glob.startswith("~") else literal)
