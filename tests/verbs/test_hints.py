import re
import shlex

import pytest

from promoter.verbs.shared.hints import for_a_shell, for_claude_code
from tests.entries import error
from tests.talking import taught_twice
from tests.world import LAUNCHER


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("fix: promote-memory edit L-1 --restore", "fix: /promote-memory edit L-1 --restore"),
        ("`promote-memory plan` lists all", "`/promote-memory plan` lists all"),
        ("promote-memory undo\npromote-memory log", "/promote-memory undo\n/promote-memory log"),
    ],
)
def test_a_hint_becomes_the_slash_command(written, typed):
    assert for_claude_code(written) == typed


@pytest.mark.parametrize(
    "text",
    [
        "/promote-memory undo",
        "promote-memory token add NAME",
        "promote-memory serve",
        "promote-memory: nothing to do",
        "text that promote-memory did not write",
        "promote-memory shows it",
        "run in a terminal: cd /shop && promote-memory undo",
        "(in a shell: promote-memory scan --accept 1f)",
        "@@ line 3 @@\n context\n+- Run `promote-memory status` on Fridays",
    ],
)
def test_other_text_stays(text):
    assert for_claude_code(text) == text


def test_a_shell_gets_the_launcher_as_it_was_called():
    text = "Try `promote-memory token list`, or /promote-memory undo"
    expected = "Try `'/my tools/promote-memory' token list`, or /promote-memory undo"
    assert for_a_shell(text, "/my tools/promote-memory") == expected


def test_the_launcher_names_itself_only_where_it_is_not_on_the_path(home, world):
    def hint(**variables):
        return home.run(LAUNCHER, "edit", "L-1", "--pin", cwd=world.root, **variables).stderr

    assert f"`{shlex.quote(str(LAUNCHER))} plan`" in hint()
    assert "`promote-memory plan`" in hint(PATH=f"{LAUNCHER.parent}:{home.environment['PATH']}")


def test_a_typed_command_gives_hints_that_can_be_typed(world):
    taught_twice(world)
    hints = re.findall(r"(?m): +(\S*promote-memory) (.*)$", world.brief("show pnpm")[2])
    assert [program for program, _ in hints] == ["/promote-memory"] * 3
    world.brief(hints[0][1])
    assert "NEW WORDING" in world.lines()[0]


def test_the_report_that_the_agent_passes_on_has_the_slash_command(world):
    world.write(world.errors, error(2, "Login fails", "", ""))
    world.ok("apply")
    assert "`/promote-memory plan` says why" in taught_twice(world)
    assert "`promote-memory plan` says why" in world.ok("apply")


def test_a_verbs_help_can_be_typed(world):
    text = world.brief("retire --help")[2]
    assert "usage: /promote-memory retire" in text
    assert "--reason" in text


def test_a_command_for_the_users_terminal_has_the_launchers_path(home, world):
    inside = {"PATH": f"{LAUNCHER.parent}:{home.environment['PATH']}", "CLAUDECODE": "1"}
    said = home.run(LAUNCHER, "token", "add", "laptop", cwd=world.root, **inside).stderr
    assert f"&& {shlex.quote(str(LAUNCHER))} token add laptop" in said
