"""Reduces a failed command to its program and its telling line.

The failure hook imports this, so it needs only `re`, and compiles a pattern only when it applies.
"""

from __future__ import annotations

from promoter.hosts.claude_code.events import output_in
from promoter.rules.error_line import error_line, error_lines, is_red_test
from promoter.rules.normalising import SHELLS, normalised
from promoter.rules.shown_text import without_shown_text
from promoter.text import late_re as re
from promoter.text.secrets import masked

_WRAPPERS = ("sudo", "time", "env", "exec", "command", "timeout", "nohup", "npx", "xargs", "run")
_SCENERY = ("cd", "export", "set", "source", ".", "echo", "pushd", "true", "mkdir", "printf")
_FAMILIES = {
    **dict.fromkeys(SHELLS, "shell"),
    **dict.fromkeys(("gcc", "g++", "cc", "c++", "clang", "clang++", "ld"), "cc"),
    **dict.fromkeys(("rustc", "cargo"), "rust"),
    "nodejs": "node",
    "gmake": "make",
    "pytest": "python",
}


def signature(command: str, error: str) -> str:
    """`program: line`, or nothing for a failure that can teach nothing."""
    output = _own_output(command, error)
    if is_red_test(output.lower()):
        return ""
    line = error_line(masked(output))
    if not line:
        return ""
    program = _program(masked(command[:2000]), line, output)
    return f"{program}: {normalised(line)}"


def red_test_signatures(command: str, error: str) -> list[str]:
    """Of each error that failing tests met. None is counted, but one may have a known fix."""
    output = _own_output(command, error)
    if not is_red_test(output.lower()):
        return []
    lines = [masked(line) for line in error_lines(output)]
    return [f"{_program(command[:2000], line, output)}: {normalised(line)}" for line in lines]


def as_quoted(name: str) -> str:
    """For a person: many programs start their message with their own name already."""
    program, _, line = name.partition(": ")
    return line if line.startswith((f"{program}: ", f"{program} ")) else name


def _own_output(command: str, error: str) -> str:
    output = output_in(error)
    if len(output) > 20_000:
        output = f"{output[:10_000]}\n{output[-10_000:]}"
    if "\x1b" in output:
        output = re.sub(r"\x1b\[[0-9;]{0,40}[A-Za-z]", "", output)
    return without_shown_text(command[:2000], output)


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
    names_itself = (
        bool(rest) and head.islower() and head.isalnum() and head not in ("error", "fatal", "panic")
    )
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
