"""Claude at work in past conversations, and the counts that come of it."""

import itertools

from evals.rig.tool_calls import tool_call
from promoter.hosts.claude_code.project import directory_key
from promoter.hosts.claude_code.refusals import OUR_DENIAL

TEST_FIRST = ("--command", "git commit", "--needs", "pytest")
COMMIT, TESTED = ["git commit -m x"], ["pytest", "git commit -m x"]
_numbers = itertools.count()


def denied(command):
    return "Bash", {"command": command}, f"{OUR_DENIAL}, because of a rule"


def failed(command):
    return "Bash", {"command": command}, "Exit code 1"


def edit(path, text="x = 1"):
    return "Edit", {"file_path": str(path), "old_string": "", "new_string": text}, ""


def work(world, conversation, day, calls, cwd=None):
    """A call is a command, or a tool with its input and its error. Gives the transcript."""
    cwd = str(cwd or world.root)
    path = world.home.config / "projects" / directory_key(cwd) / f"{conversation}.jsonl"
    for call in calls:
        tool, given, error = ("Bash", {"command": call}, "") if isinstance(call, str) else call
        number = next(_numbers)
        at = f"2026-{day}T10:{number // 6000:02}:{number // 100 % 60:02}.{number % 100:02}0Z"
        lines = tool_call(f"t{number}", tool, given, error, bool(error), cwd=cwd, timestamp=at)
        world.append(path, lines)
    return path


def watched(world, rule="Run pytest before each commit", check=TEST_FIRST):
    """A lesson of March 10 with a watch. Gives its id."""
    world.on("2026-03-10").ok("add", "rule", rule, "--promote")
    (lesson,) = [one["id"] for one in world.json("status")["lessons"] if rule in one["text"]]
    if check:
        world.ok("guard", lesson, *check, "--watch")
    world.on("2026-03-20")
    return lesson


def row_of(world):
    (row,) = world.json("status")["followed"]
    return row


def counts(world):
    row = row_of(world)
    return row["kept"], row["occasions"]
