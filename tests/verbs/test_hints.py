import shlex

import pytest

from promoter.verbs.shared.hints import for_a_shell, for_claude_code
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
