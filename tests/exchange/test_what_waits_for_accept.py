"""No guard ends on the word of another machine, and `--accept` takes only what was shown."""

import json

import pytest

from tests.machines import Machine, settle

PUSH = "Never push to main"


def denies(machine, command="git push"):
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    return '"deny"' in json.dumps(machine.hook("guard", cwd=str(machine.root), **call))


def delete_the_note(laptop, lesson):
    (name,) = (n for n, text in laptop.files().items() if lesson in text and "git push" in text)
    (laptop.memory / name).unlink()


ENDINGS = {
    "retired": lambda laptop, lesson: laptop.ok("retire", lesson),
    "off": lambda laptop, lesson: laptop.ok("guard", lesson, "--off"),
    "changed": lambda laptop, lesson: laptop.ok("guard", lesson, "--command", "git rebase"),
    "deleted": delete_the_note,
}


@pytest.mark.parametrize("how", ENDINGS)
@pytest.mark.parametrize("from_elsewhere", [False, True])
def test_a_guard_runs_until_its_end_is_accepted(laptop, desktop, how, from_elsewhere):
    lesson = laptop.learn(PUSH)
    laptop.ok("guard", lesson, "--command", "git push")
    settle(laptop, desktop)
    ENDINGS[how](laptop, lesson)
    laptop.sync()
    caller = Machine(desktop.home, "other") if from_elsewhere else desktop
    for _ in range(2):
        assert "removal of a guard" in caller.sync()["waiting"][0]
        assert denies(desktop)
    caller.sync("--accept")
    assert (denies(desktop), denies(desktop, "git rebase")) == (False, how == "changed")
    assert desktop.files() == laptop.files()
    assert caller.sync()["waiting"] == []
    caller.ok("undo")
    assert denies(desktop)


def test_a_guard_on_the_users_own_line_outlasts_the_lines_removal(laptop, desktop):
    laptop.write(laptop.memory_md, f"- Deploys are on Tuesdays\n- Lint first\n- {PUSH}\n")
    laptop.ok("guard", "MEMORY.md:3", "--command", "git push")
    settle(laptop, desktop)
    assert denies(desktop)
    laptop.replace(laptop.memory_md, f"- {PUSH}\n", "")
    laptop.sync()
    assert desktop.sync()["waiting"] and denies(desktop)
    desktop.sync("--accept")
    assert not denies(desktop)


def test_accept_takes_nothing_that_a_background_sync_brought(laptop, desktop):
    laptop.learn(PUSH, "--global")
    laptop.sync()
    desktop.sync("--background")
    assert "had not been shown" in desktop.ok("sync", "--accept")
    assert PUSH not in desktop.read(desktop.claude_md)
    desktop.sync("--accept")
    assert PUSH in desktop.read(desktop.claude_md)
