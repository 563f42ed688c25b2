"""Splits a shell script into its simple commands, in linear time. A hook imports this.

Quotes are removed from words, and expansions stay as they are written. Any text can be split.
"""

from __future__ import annotations

_DEEPEST = 40
_WORD_ENDS = " \t\n;&|()<>"
_OPENERS = frozenset("! { } if then elif else fi while until do done coproc".split())
_REDIRECTIONS = ("<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">")
_ESCAPES = {"n": "\n", "t": "\t", "'": "'", '"': '"', "\\": "\\"}
# For `bytes.translate`: with a 1 for each special character, `find` leaps over plain text.
_SPECIAL = bytes(chr(code) in _WORD_ENDS + "\\'\"`$}" for code in range(256))
_SPECIAL_IN_QUOTES = bytes(chr(code) in '\\"`$' for code in range(256))


class Command:
    """`words` lack leading assignments and redirections. `inputs` are its here-documents.

    `subshell` numbers the subshells around it, outermost first. `chain` numbers its list of `&&`
    and `|`, at the top and in each of those. Its last word stops at `end` in `script`, which is
    the whole text unless it stands in backticks.
    """

    __slots__ = ("chain", "end", "inputs", "script", "subshell", "words")

    def __init__(self, subshell: tuple[int, ...], chain: tuple[int, ...], script: str) -> None:
        self.script, self.end = script, 0
        self.words: list[str] = []
        self.inputs: list[str] = []
        self.subshell, self.chain = subshell, chain


def split(script: str) -> list[Command]:
    """A substitution comes before the command that holds it. Absurd nesting ends the reading."""
    found: list[Command] = []
    try:
        _Scanner(script, found, ()).commands()
    except _TooDeep:
        return found
    return found


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").partition("[")[0].isidentifier()


class _TooDeep(Exception):
    pass


class _Scanner:
    def __init__(self, text: str, found: list[Command], subshell: tuple[int, ...]) -> None:
        self.text, self.at, self.found, self.subshell = text, 0, found, subshell
        self.depth = len(subshell)
        self.chain: tuple[int, ...] = (0,)
        narrow = text.encode("ascii", "replace")
        self.special = narrow.translate(_SPECIAL) + b"\1"
        self.special_in_quotes = narrow.translate(_SPECIAL_IN_QUOTES) + b"\1"
        self.awaited: list[tuple[Command, str, bool, bool]] = []

    def commands(self) -> None:
        """Reads up to the end, or past the `)` that closes this subshell."""
        open_cases, is_joined = 0, False
        while char := self._next():
            was_joined, is_joined = is_joined, False
            if char == ")":
                self.at += 1
                if self.subshell:
                    return
            elif char == "\n":
                self._new_line()
                if not (is_joined := was_joined):
                    self._end_chain()
            elif open_cases and self._take(";;&", ";;", ";&"):
                self._end_chain()
                open_cases -= not self._case_pattern()
            elif char in ";|" or (char == "&" and not self._next_is("&>")):
                is_joined = self._take("&&", "||", "|&", char) in ("&&", "|", "|&")
                if not is_joined:
                    self._end_chain()
            elif char == "(":
                self._parentheses()
            else:
                open_cases = max(0, open_cases + self._command())

    def _end_chain(self) -> None:
        self.chain = (*self.chain[:-1], self.chain[-1] + 1)

    def _command(self) -> int:
        """Gives 1 if it opens a `case`, and -1 if it closes one."""
        command = Command(self.subshell, self.chain, self.text)
        words = command.words
        while (char := self._next()) and char not in "\n;|()":
            if char in "<>&" and not self._next_is("<(", ">("):
                if not self._redirection(command):
                    break
                continue
            start = self.at
            word = self._word()
            written = self.text[start : self.at]
            if written.isdigit() and self._next_is("<", ">"):
                continue
            if is_assignment(written) and written[-1] == "=" and self._take("("):
                self._words_until(")")
            elif words:
                words.append(word)
            elif written in ("case", "esac"):
                return -1 if written == "esac" else self._case_head()
            elif not (self._keyword(written) or is_assignment(written)):
                words.append(word)
            command.end = self.at
        is_definition = char == "(" and len(words) == 1 and words != ["time"]
        if words and not is_definition:
            self.found.append(command)
        return 0

    def _keyword(self, written: str) -> bool:
        """Reads past the words that belong to it."""
        if written == "[[":
            self._words_until("]]")
        elif written in ("for", "select", "function"):
            self._next()
            self._word()
            if written != "function" and self._next() and self._take("in ", "in\t"):
                self._words_until(";", "\n")
        elif written == "time":
            self._next()
            self._take("-p ")
        else:
            return written in _OPENERS
        return True

    def _case_head(self) -> int:
        self._next()
        self._word()
        self._skip_lines()
        self._take("in")
        return self._case_pattern()

    def _case_pattern(self) -> bool:
        """False if the `case` ends instead."""
        self._skip_lines()
        if self._next_is("esac") and self.text[self.at + 4 : self.at + 5] in _WORD_ENDS:
            self.at += 4
            return False
        self._words_until(")")
        return True

    def _words_until(self, *ends: str) -> None:
        """Words that are not a command. Only their substitutions run."""
        while char := self._next():
            if char == "\n":
                self._new_line()
                if "\n" in ends:
                    return
            elif self._take(*ends):
                return
            elif char in _WORD_ENDS and not self._next_is("<(", ">("):
                self.at += 1
            else:
                self._word()

    def _redirection(self, command: Command) -> bool:
        operator = self._take(*_REDIRECTIONS)
        if operator:
            self._next()
            start = self.at
            word = self._word()
            if operator == "<<<":
                command.inputs.append(word)
            elif operator in ("<<", "<<-"):
                expands = word == self.text[start : self.at]
                self.awaited.append((command, word, operator == "<<-", expands))
        return bool(operator)

    def _new_line(self) -> None:
        self.at += 1
        awaited, self.awaited = self.awaited, []
        for command, delimiter, strips_tabs, expands in awaited:
            body = self._here_document(delimiter, strips_tabs)
            command.inputs.append(body)
            if expands:
                self._inner(body)._quoted(closer="")

    def _here_document(self, delimiter: str, strips_tabs: bool) -> str:
        text, start = self.text, self.at
        while self.at < len(text):
            line_start, end = self.at, self._find("\n")
            line = text[line_start:end].lstrip("\t" if strips_tabs else "")
            self.at = end + 1
            if line == delimiter:
                return text[start:line_start]
            if self.subshell and line.startswith(delimiter) and line[len(delimiter)] == ")":
                self.at = end - len(line) + len(delimiter)
                return text[start:line_start]
        return text[start:]

    def _word(self, ends: str = _WORD_ENDS) -> str:
        text, pieces = self.text, []
        while self.at < len(text):
            stop = self.special.find(1, self.at)
            pieces.append(text[self.at : stop])
            self.at, char = stop, text[stop : stop + 1]
            if char in ("<", ">") and self._next_is("(", offset=1):
                self.at += 1
                self._subshell()
                pieces.append(text[stop : self.at])
            elif char in ends:
                break
            elif char in "$`" and not self._next_is("$'", '$"'):
                pieces.append(self._expansion())
            else:
                pieces.append(self._literal())
        return "".join(pieces)

    def _literal(self) -> str:
        opener = self._take("$'", '$"') or self._character()
        if opener == "\\":
            return self._character().strip("\n")
        if opener == "'":
            start, self.at = self.at, self._find("'") + 1
            return self.text[start : self.at - 1]
        if opener == "$'":
            return self._escaped_until("'", _ESCAPES)
        return self._quoted('"') if opener[-1] == '"' else opener

    def _quoted(self, closer: str) -> str:
        text, pieces = self.text, []
        while self.at < len(text):
            stop = self.special_in_quotes.find(1, self.at)
            pieces.append(text[self.at : stop])
            self.at = stop
            if self._next_is("$", "`"):
                pieces.append(self._expansion())
            elif (char := self._character()) == closer:
                break
            elif char == "\\" and self._next_is("$", "`", '"', "\\", "\n"):
                pieces.append(self._character().strip("\n"))
            else:
                pieces.append(char)
        return "".join(pieces)

    def _expansion(self) -> str:
        start = self.at
        if self._character() == "`":
            script = self._escaped_until("`", {"`": "`", "\\": "\\", "$": "$"})
            self._inner(script).commands()
        elif self._next_is("("):
            self._parentheses()
        elif self._take("{", "$") == "{":
            self._descend()
            self._word(ends="}")
            self._take("}")
            self.depth -= 1
        return self.text[start : self.at]

    def _escaped_until(self, closer: str, escapes: dict[str, str]) -> str:
        pieces = []
        while (char := self._character()) not in closer:
            if char == "\\":
                escaped = self._character()
                char = escapes.get(escaped, char + escaped)
            pieces.append(char)
        return "".join(pieces)

    def _parentheses(self) -> None:
        if self._is_arithmetic():
            self._arithmetic()
        else:
            self._subshell()

    def _is_arithmetic(self) -> bool:
        """`((a) | b)` is two subshells. Looking only so far ahead keeps the time linear."""
        if not self._next_is("(("):
            return False
        ahead, unclosed = self.text[self.at + 2 : self.at + 200], 1
        for index, char in enumerate(ahead):
            unclosed += (char == "(") - (char == ")")
            if not unclosed:
                return ahead.startswith("))", index)
        return False

    def _arithmetic(self) -> None:
        self._descend()
        self.at += 2
        unclosed = 2
        while unclosed and self.at < len(self.text):
            if self._next_is("$", "`"):
                self._expansion()
            else:
                char = self._character()
                unclosed += (char == "(") - (char == ")")
        self.depth -= 1

    def _subshell(self) -> None:
        self._descend()
        outer, awaited = self.subshell, self.awaited
        self.at += 1
        self.subshell, self.awaited = (*outer, len(self.found)), []
        self.chain += (0,)
        self.commands()
        self.chain = self.chain[:-1]
        awaited.extend(self.awaited)
        self.subshell, self.awaited = outer, awaited
        self.depth -= 1

    def _inner(self, text: str) -> _Scanner:
        inner = _Scanner(text, self.found, (*self.subshell, len(self.found)))
        inner.depth, inner.chain = self.depth, (*self.chain, 0)
        inner._descend()
        return inner

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise _TooDeep

    def _next(self) -> str:
        """Goes past blanks and a comment, and gives the character there."""
        while True:
            char = self.text[self.at : self.at + 1]
            if char in (" ", "\t"):
                self.at += 1
            elif char == "#":
                self.at = self._find("\n")
            elif char != "\\" or not self._take("\\\n"):
                return char

    def _skip_lines(self) -> None:
        while self._next() == "\n":
            self._new_line()

    def _character(self) -> str:
        self.at += 1
        return self.text[self.at - 1 : self.at]

    def _next_is(self, *texts: str, offset: int = 0) -> bool:
        return self.text.startswith(texts, self.at + offset)

    def _take(self, *texts: str) -> str:
        for text in texts:
            if self.text.startswith(text, self.at):
                self.at += len(text)
                return text
        return ""

    def _find(self, char: str) -> int:
        index = self.text.find(char, self.at)
        return len(self.text) if index < 0 else index
