"""Finds the line of a command's output that names its failure."""

from __future__ import annotations

from functools import lru_cache

# Lines that name the failure, strongest first.
_STRONG = ("error", "fatal", "exception", "panic", "undefined reference", "***")
_WEAK = (
    *("not found", "no such", "denied", "cannot", "can't", "could not", "couldn't", "unable"),
    *("failed", "invalid", "unknown", "unrecognized", "not a ", "missing", "refus", "unexpected"),
    *("unbound", "does not", "doesn't", "not recogni", "unterminated", "unmatched", "conflict"),
    *("rejected", "are ignored"),
)
# Summaries, pointers and quoted source, which many different failures share.
_UNSPECIFIC = (
    *("warning", "hint:", "note:", "help:", "at ", "file ", "traceback", "throw ", "raise ", "^"),
    *("npm warn", "npm error code", "npm error a complete", "npm error syscall", "npm error path"),
    *("npm error errno", "npm err! code", "[notice]", "collect2", "error: aborting", "usage:"),
    *("error: could not compile", "for more information", "error: failed to push", "-- "),
    *("during handling", "the above exception", "return ", "const ", "triggeruncaught", "|"),
)
_SUMMARIES = (
    "] Error ",
    ": warning:",
    "exiting now",
    "Exiting with",
    "aborted due",
    "read from remote",
)
_RED_TEST = (
    *("assertionerror", "assertion failed", "assertion `", "--- fail:", "test result: failed"),
    *("failed (failures", "expect(received)", "\nnot ok ", "\ne       assert", " - assert "),
    *("\ntests:  ", " failing\n", "err_assertion"),
    *(
        "failed (errors",
        "\n test files ",
        " example, ",
        " examples, ",
        "tests run: ",
        "\nfailures!",
    ),
    *("failed!  - failed", " tests failed out of", " tests completed, "),
)
_BROKEN_SETUP = (
    "connection refused",
    "operationalerror",
    "no module named",
    "cannot find module",
    "command not found",
    "importerror",
)
_MOST_LINES = 10


@lru_cache(maxsize=8)
def error_line(output: str) -> str:
    raw = [line[:1000] for line in output.split("\n") if line.strip()]
    if "Traceback (most recent call last)" in output or '  File "' in output:
        ends = [b for a, b in zip(raw, raw[1:]) if a[0] == " " and b[0] != " " and _is_raised(b)]
        if ends:
            return ends[-1]
    lines = [
        line
        for line in map(str.strip, raw)
        if not line.lower().startswith(_UNSPECIFIC) and not line.partition(" |")[0].isdigit()
    ]
    specific = [line for line in lines if not _is_summary(line)]
    for cues in (_STRONG, _WEAK):
        for index, line in enumerate(specific):
            if any(cue in line.lower() for cue in cues) and not _is_source(line, cues):
                return _with_its_subject(line, specific[index + 1 : index + 5])
    last = (specific or lines or [""])[-1]
    # Anything else may be ordinary output, which is never kept.
    return last if len(lines) <= 3 and (": " in last or last.endswith(".")) else ""


def error_lines(output: str) -> list[str]:
    """The first few messages in a test run, which may hold one for each test."""
    found = {}
    for text in output.split("\n"):
        line = text[:1000].strip()
        if line.startswith(("FAILED ", "ERROR ")):
            line = line.partition(" - ")[2]
        is_marked = line.startswith("E   ")
        line = line.removeprefix("E   ").strip()
        names_an_error = is_marked or any(cue in line.lower() for cue in _STRONG)
        if ": " in line and names_an_error and not line.lower().startswith((*_UNSPECIFIC, ">")):
            found[line] = True
    return list(found)[:_MOST_LINES]


def is_red_test(output: str) -> bool:
    last = output.rstrip().rpartition("\n")[2]
    is_summary = " failed" in last and (" in " in last or "passed" in last) and "==" in output
    names_a_test = "\nfailed " in output and "::" in output
    is_red = is_summary or names_a_test or any(cue in output for cue in _RED_TEST)
    return (
        is_red
        and "static assertion" not in output
        and not any(cue in output for cue in _BROKEN_SETUP)
    )


def _is_summary(line: str) -> bool:
    is_exit_status = " status " in line and ("returned" in line or "exit" in line)
    return is_exit_status or any(cue in line for cue in _SUMMARIES)


def _is_raised(line: str) -> bool:
    name = line.partition(":")[0]
    return name.replace(".", "_").isidentifier() and name.rpartition(".")[2][0].isupper()


def _is_source(line: str, cues: tuple[str, ...]) -> bool:
    """Code and file names mention errors too; a message puts a colon after the word."""
    return cues is _STRONG and ":" not in line and not line.lower().startswith(("npm", "error"))


def _with_its_subject(line: str, following: list[str]) -> str:
    if line.endswith("cannot find symbol"):
        return " ".join([line, *(text for text in following if text.startswith("symbol:"))])
    if line.endswith(":") and following and (line.startswith("CMake") or "panicked" in line):
        return f"{'panic' if 'panicked' in line else 'CMake Error'}: {following[0]}"
    return line
