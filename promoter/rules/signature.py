"""Reduces a failed command to its program and its telling line.

The failure hook imports this, so it needs only `re`, and compiles a pattern only when it applies.
"""

from __future__ import annotations

import re
from functools import lru_cache

from promoter.text.secrets import masked

MAX_LINE = 200
_WRAPPERS = ("sudo", "time", "env", "exec", "command", "timeout", "nohup", "npx", "xargs", "run")
_SCENERY = ("cd", "export", "set", "source", ".", "echo", "pushd", "true", "mkdir", "printf")
_FAMILIES = {
    **dict.fromkeys(("bash", "sh", "zsh", "dash"), "shell"),
    **dict.fromkeys(("gcc", "g++", "cc", "c++", "clang", "clang++", "ld"), "cc"),
    **dict.fromkeys(("rustc", "cargo"), "rust"),
    "nodejs": "node",
    "gmake": "make",
    "pytest": "python",
}
# Lines that name the failure, strongest first.
_STRONG = ("error", "fatal", "exception", "panic", "undefined reference", "***")
_WEAK = (
    *("not found", "no such", "denied", "cannot", "can't", "could not", "couldn't", "unable"),
    *("failed", "invalid", "unknown", "unrecognized", "not a ", "missing", "refus", "unexpected"),
    *("unbound", "does not", "doesn't", "not recogni", "unterminated", "unmatched", "conflict"),
    *("rejected", "are ignored"),
)
# Summaries, pointers and quoted source, which many different failures share.
_UNTELLING = (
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
_TRAILING_PLACES = (" imported from ", " (from line ", " while parsing ", " (@INC contains")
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
_ABOUT_A_FILE = ("no such", "not found", "cannot", "can't", "could not", "not exist", "denied")
_PREFIXES = ("error", "err", "fatal", "npm")
# Names such as react-dom and google.auth stay whole, or they would match their neighbours.
_SEPARATORS = str.maketrans(dict.fromkeys("!\"#$%&'()*,:;<=>?@[\\]^`{|}~，。：“”", " "))
_GENERIC = frozenset(
    """os non-zero returned exited process occurred something went wrong enoent eacces typeerror
    valueerror keyerror importerror syntaxerror runtimeerror
    a an the is to of in on for with at or no not error errors err fatal failed failure fails
    exit code status command found such file directory permission denied cannot find module named
    n path hash line unknown exception timeout timed out connection refused npm
    modulenotfounderror build test tests""".split()
)


def signature(command: str, error: str) -> str:
    """`program: line`, or nothing for a failure that can teach nothing."""
    if not error.startswith("Exit code ") or error[10:13] in ("130", "143"):
        return ""
    output = error.partition("\n")[2]
    if len(output) > 20_000:
        output = f"{output[:10_000]}\n{output[-10_000:]}"
    if "\x1b" in output:
        output = re.sub(r"\x1b\[[0-9;]{0,40}[A-Za-z]", "", output)
    if _is_red_test(output.lower()):
        return ""
    line = telling_line(masked(output))
    if not line:
        return ""
    program = _program(masked(command[:2000]), line, output)
    return f"{program}: {normalised(line)}"


@lru_cache(maxsize=8)
def telling_line(output: str) -> str:
    raw = [line[:1000] for line in output.split("\n") if line.strip()]
    if "Traceback (most recent call last)" in output or '  File "' in output:
        ends = [b for a, b in zip(raw, raw[1:]) if a[0] == " " and b[0] != " " and _is_raised(b)]
        if ends:
            return ends[-1]
    lines = [
        line
        for line in map(str.strip, raw)
        if not line.lower().startswith(_UNTELLING) and not line.partition(" |")[0].isdigit()
    ]
    specific = [line for line in lines if not _is_summary(line)]
    for cues in (_STRONG, _WEAK):
        for index, line in enumerate(specific):
            if any(cue in line.lower() for cue in cues) and not _is_source(line, cues):
                return _with_its_subject(line, specific[index + 1 : index + 5])
    last = (specific or lines or [""])[-1]
    # Anything else may be ordinary output, which is never kept.
    return last if len(lines) <= 3 and (": " in last or last.endswith(".")) else ""


def normalised(line: str, keep_numbers: bool = False) -> str:
    """The line without what changes from one run to the next."""
    line = line.replace("‘", "'").replace("’", "'").strip().removeprefix("E   ")
    head, separator, rest = line.partition(": ")
    if head.startswith("make["):
        line = f"make: {rest}"
    while separator and _is_location(head, rest):
        line = rest
        head, separator, rest = line.partition(": ")
    if line.startswith("command not found: "):
        line = f"{line[19:]}: command not found"
    for place in _TRAILING_PLACES:
        line = line.partition(place)[0]
    if " at " in line or "(at " in line:
        line = re.sub(r" at \S{1,200} line \d+.*| \(at \S{1,200}:\d+\)", "", line)
    keeps_names = any(cue in line.lower() for cue in _ABOUT_A_FILE)
    masks, previous = [], ""
    for word in line.split():
        is_code = previous.lower().strip(":") in ("http", "status", "error", "code", "[errno")
        if "/" in word or "\\" in word:
            word = _masked_path(word, keeps_names and previous not in ("in", "from", "under"))
        if not (is_code or word.isalpha()):
            word = _masked_numbers(word, keep_numbers and previous != "line")
        masks.append(word)
        previous = word
    return "".join(filter(str.isprintable, " ".join(masks)))[:MAX_LINE]


def needle(line: str) -> str:
    """A normalised line as bare words, to be found inside another; empty if it is too general."""
    if not line.isascii():
        line = "".join(char if char.isascii() else f" {char} " for char in line)
    parts = line.lower().translate(_SEPARATORS).split()
    found = [word for part in parts if (word := part.strip("-_./"))]
    while found and found[0] in _PREFIXES:
        del found[0]
    is_specific = any(word not in _GENERIC and not word.isdigit() for word in found)
    return f" {' '.join(found)} " if is_specific and (found[1:] or len(found[0]) > 7) else ""


def _is_red_test(output: str) -> bool:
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


def _is_location(head: str, rest: str) -> bool:
    name, colon, position = head.partition(":")
    if head.isdigit() or head.startswith(("line ", "(.text", "(eval)")) or head in ("-c", "eval"):
        return True
    if " " in head:
        return False
    is_source_position = bool(colon) and (position[:1].isdigit() or position.startswith("("))
    is_script = rest.startswith("line ") or rest.partition(": ")[0].isdigit()
    return is_source_position or is_script or _family(name) == "shell" or name.endswith(")")


def _masked_path(word: str, keeps_name: bool) -> str:
    core = word.strip("'\"`()[],:;.")
    parts = core.replace("\\", "/").rstrip("/").split("/")
    is_rooted = parts[0] in ("", "~") or parts[0].endswith(":") or word.lstrip("'\"`(")[0] == "."
    if not core.strip("/\\") or "://" in core or not (is_rooted or "." in parts[-1]):
        return word
    start = word.index(core)
    mask = parts[-1] if keeps_name and not parts[-1].startswith("tmp") else "<path>"
    return word[:start].rstrip(".") + mask + word[start + len(core) :]


def _masked_numbers(word: str, keep_small: bool) -> str:
    if not any(map(str.isdigit, word)):
        return word
    word = re.sub(r"\b(?:0x[0-9a-f]+|(?=[a-f]{0,20}\d)[0-9a-f][0-9a-f-]{6,})\b", "<n>", word)
    if keep_small:
        return re.sub(r"\d{1,2}:\d\d(?::\d\d)?|\b\d{1,9}(?:\.\d{1,9})?m?s\b", "<n>", word)
    return re.sub(r"(?<![A-Za-z\d])\d+(?:[.:]\d+)*", "<n>", word)


def _family(program: str) -> str:
    name = program.rpartition("/")[2]
    name = name.rstrip("0123456789.") if name.startswith(("python", "pip")) else name
    return _FAMILIES.get(name, name)


def _program(command: str, line: str, output: str) -> str:
    """The output knows best: `make` and `npm run` only pass another program's failure on."""
    head, _, rest = line.partition(": ")
    source = head.partition(":")[0].rpartition(".")[2]
    if _family(head) == "shell" or rest.startswith("line ") or "command not found" in line:
        return "shell"
    if "Traceback (most" in output or '  File "' in output or line.startswith("E   "):
        return "python"
    if "\nNode.js v" in output:
        return "node"
    if source in ("c", "h", "cc", "cpp", "hpp") or "collect2" in output:
        return "cc"
    if head.startswith(("npm ", "make")) or "*** " in line:
        return "npm" if head.startswith("npm") else "make"
    if line.startswith(("fatal: ", "CMake Error")):
        return "git" if line[0] == "f" else "cmake"
    programs = programs_in(command)
    names_itself = bool(rest) and head.islower() and head.isalnum() and head not in _STRONG
    return _family(head) if names_itself else programs[0] if programs else "shell"


def programs_in(command: str) -> list[str]:
    for joint in ("&&", "||", ";", "|", "("):
        command = command.replace(joint, "\n")
    found = []
    for step in command.split("\n"):
        names = [w for w in step.split() if "=" not in w and w not in _WRAPPERS and not w.isdigit()]
        if names[1:3] == ["-m", "pip"]:
            names = ["pip"]
        if names and names[0] not in _SCENERY:
            found.append("".join(filter(str.isprintable, _family(names[0].strip("'\")"))))[:40])
    return found
