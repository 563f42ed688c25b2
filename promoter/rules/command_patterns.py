"""Whether a program's run is the command that a guard names, such as `git push --force`."""

from __future__ import annotations

from promoter.rules import spellings
from promoter.rules.program_runs import VALUED_OPTIONS, Run, Runs, program_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_LONGEST_TRIGGER = 24
_WITH_MESSAGES = {"commit", "tag", "merge", "stash", "notes"}


class Commands:
    """Any of some commands. Where it `is_wide`, their ordinary other spellings count too.

    `words` are plain, and one of them is in the text of every script that runs one.
    """

    def __init__(self, commands: Iterable[str], is_wide: bool) -> None:
        if is_wide:
            commands = [other for one in commands for other in spellings.spellings_of(one)]
        self._patterns = [_Pattern(one, is_wide) for one in commands]
        self.words = sorted({one.word for one in self._patterns})

    def may_be_in(self, script: str) -> bool:
        return any(word in script for word in self.words)

    def runs_among(self, runs: Runs) -> list[Run]:
        """The hook never sees a call without the word, so the replay must not count one."""
        patterns = [one for one in self._patterns if one.word in runs.script]
        return [run for run in runs.all if any(one.matches(run) for one in patterns)]

    def started(self, run: Run | None) -> bool:
        """Whether it is that run, or one of those through which it was started."""
        while run and not any(one.matches(run) for one in self._patterns):
            run = run.started_by
        return bool(run)


class Arguments:
    def __init__(self, run: Run, is_wide: bool) -> None:
        self._words: set[str] = set()
        self._letters: set[str] = set()
        program, arguments = run.program, run.arguments
        has_message = program == "git" and not _WITH_MESSAGES.isdisjoint(arguments)
        remaining = iter(arguments)
        for word in remaining:
            is_short = word[:1] == "-" and word[1:2] != "-"
            if has_message and (word == "--message" or (is_short and "m" in word)):
                if not is_short or word.index("m") == len(word) - 1:
                    next(remaining, "")
                word = word[: word.index("m") + 1] if is_short else word
            self._words.update((word, word.removeprefix("./")))
            if word.startswith("-"):
                self._words.add(word.partition("=")[0])
            if is_wide and is_short and program in spellings.WITH_ATTACHED_VALUES:
                word = word.partition(".")[0]
            if is_short and program not in spellings.WITHOUT_BUNDLES and word[1:].isalnum():
                self._letters.update(word[1:])
        self._in_order = "\0".join(("", *arguments, "")).replace("=", "\0")
        if is_wide:
            self._add_other_spellings(run)

    def has(self, wanted: str) -> bool:
        if wanted in self._words:
            return True
        if wanted[0] == "-" and wanted[1:].isalpha():
            return self._letters.issuperset(wanted[1:])
        # `--env=prod` and `--env prod` are the same.
        pieces = wanted.replace("=", " ").split()
        return len(pieces) > 1 and "\0".join(("", *pieces, "")) in self._in_order

    def _add_other_spellings(self, run: Run) -> None:
        if run.program == "git" and "push" in run.arguments:
            for refspec in (word for word in run.arguments if not word.startswith("-")):
                self._words.add(refspec.rpartition(":")[2].lstrip("+").removeprefix("refs/heads/"))
                self._words.update({"+": ["--force"], ":": ["--delete"]}.get(refspec[:1], ()))
        for same in spellings.same_options(run.program, run.arguments):
            if any(map(self.has, same)):
                self._words.update(same)
                self._letters.update(option[1] for option in same if len(option) == 2)


def plain_word(text: str) -> str:
    """The longest stretch that neither JSON nor a shell pattern would change."""
    kept = (char if char.isascii() and (char.isalnum() or char in "_.-") else " " for char in text)
    return max("".join(kept).split(), key=len, default="")[:_LONGEST_TRIGGER]


class _Pattern:
    def __init__(self, command: str, is_wide: bool) -> None:
        program, *words = command.split()
        self._program, self._is_wide = program_name(program), is_wide
        self._flags = [word for word in words if word.startswith("-")]
        self._subcommands = [word for word in words if word not in self._flags]
        self.word = max(map(plain_word, (*reversed(self._subcommands), self._program)), key=len)

    def matches(self, run: Run) -> bool:
        if self._is_wide:
            is_named = self._program in (run.program, run.plain_name)
        else:
            is_named = self._program == run.program and not run.is_through_a_runner
        return (
            is_named
            and self._has_subcommands(run)
            and (not self._flags or all(map(Arguments(run, self._is_wide).has, self._flags)))
        )

    def _has_subcommands(self, run: Run) -> bool:
        """Where the options that take a value are not known, any option may take one."""
        wanted, valued = self._subcommands, VALUED_OPTIONS.get(run.program)
        if self._is_wide and run.program in spellings.WITH_TARGETS:
            return set(wanted) <= set(run.arguments)
        found, previous = 0, ""
        for word in run.arguments:
            if found == len(wanted) or word == "--":
                break
            is_value = valued is not None and previous in valued
            may_be_value = valued is None and previous.startswith("-") and "=" not in previous
            if word == wanted[found] and not is_value:
                found += 1
            elif not (is_value or may_be_value or word.startswith(("-", "+"))):
                return False
            previous = word
        return found == len(wanted)
