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

    @classmethod
    def as_named(cls, commands: Iterable[str], but_not: Iterable[str] = ()) -> Commands:
        """Here a program's folder matters: `scripts/test` is not the shell's `test`.

        What is exempt from the commands `but_not` must not bring them along as other spellings.
        """
        named = cls((), True)
        but_not = [" ".join(one.split()) for one in but_not]
        for command in commands:
            same = spellings.spellings_of(command)
            others = [one for one in but_not if not spellings.starts_with(same[0], one)]
            if any(spellings.starts_with(spelling, one) for spelling in same for one in others):
                same = same[:1]
            named._patterns += [_Pattern(one, True, minds_folder=True) for one in same]
        return named

    @property
    def words(self) -> list[str]:
        return sorted({one.word for one in self._patterns})

    def may_be_in(self, script: str) -> bool:
        return any(one.word in script for one in self._patterns)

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
        commands = spellings.commands_of(program, arguments) if is_wide else []
        valued = "".join(spellings.ATTACHED_VALUES.get(one, "") for one in commands)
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
            if is_short and valued:
                word = word[: min(word.find(one) + 1 or len(word) for one in valued)]
            if is_short and program not in spellings.WITHOUT_BUNDLES and word[1:].isalnum():
                self._letters.update(word[1:])
        self._in_order = "\0".join(("", *arguments, "")).replace("=", "\0")
        if is_wide:
            self._add_other_spellings(run, commands)

    def has(self, wanted: str) -> bool:
        if wanted in self._words:
            return True
        if wanted[0] == "-" and wanted[1:].isalpha():
            return self._letters.issuperset(wanted[1:])
        # `--env=prod` and `--env prod` are the same.
        pieces = wanted.replace("=", " ").split()
        return len(pieces) > 1 and "\0".join(("", *pieces, "")) in self._in_order

    def _add_other_spellings(self, run: Run, commands: list[str]) -> None:
        if run.program == "git" and "push" in run.arguments:
            for refspec in (word for word in run.arguments if not word.startswith("-")):
                self._words.add(refspec.rpartition(":")[2].lstrip("+").removeprefix("refs/heads/"))
                self._words.update({"+": ["--force"], ":": ["--delete"]}.get(refspec[:1], ()))
        for command in commands:
            for option, parts in spellings.COMBINED_OPTIONS.get(command, {}).items():
                self._words.update(parts if self.has(option) else ())
        for same in spellings.same_options(run.program, run.arguments):
            if any(map(self.has, same)):
                self._words.update(same)
                self._letters.update(option[1] for option in same if len(option) == 2)
        for command in commands:
            for option, parts in spellings.COMBINED_OPTIONS.get(command, {}).items():
                self._words.update([option] * all(map(self.has, parts)))


def plain_word(text: str) -> str:
    """The longest stretch that neither JSON nor a shell pattern would change."""
    kept = (char if char.isascii() and (char.isalnum() or char in "_.-") else " " for char in text)
    return max("".join(kept).split(), key=len, default="")[:_LONGEST_TRIGGER]


class _Pattern:
    def __init__(self, command: str, is_wide: bool, minds_folder: bool = False) -> None:
        program, *words = command.split()
        self._path = _from_a_slash(program) if minds_folder and "/" in program else ""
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
            and (not self._path or self._is_at(run.path))
            and self._has_subcommands(run)
            and (not self._flags or all(map(Arguments(run, self._is_wide).has, self._flags)))
        )

    def _is_at(self, path: str) -> bool:
        shorter, longer = sorted((self._path, _from_a_slash(path)), key=len)
        return bool(path) and longer.endswith(shorter)

    def _has_subcommands(self, run: Run) -> bool:
        """Where the options that take a value are not known, any option may take one."""
        wanted, valued = self._subcommands, VALUED_OPTIONS.get(run.program)
        if self._is_wide and run.program in spellings.WITH_TARGETS:
            valued = spellings.WITH_TARGETS[run.program].split()
            pairs = zip(("", *run.arguments), run.arguments)
            return set(wanted) <= {word for before, word in pairs if before not in valued}
        found, previous = 0, ""
        for word in run.arguments:
            if found == len(wanted) or word == "--":
                break
            is_value = valued is not None and previous in valued
            may_be_value = valued is None and previous.startswith("-") and "=" not in previous
            if self._is_same(word, wanted[found]) and not is_value:
                found += 1
            elif not (is_value or may_be_value or word.startswith(("-", "+"))):
                return False
            previous = word
        return found == len(wanted)

    def _is_same(self, word: str, wanted: str) -> bool:
        """`./tests/` is `tests`."""
        if self._is_wide:
            word, wanted = (one.removeprefix("./").removesuffix("/") for one in (word, wanted))
        return word == wanted


def _from_a_slash(path: str) -> str:
    return "/" + path.removeprefix("./").removeprefix("~").strip("/")
