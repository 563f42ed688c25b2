import re

import pytest

from tests.entries import error
from tests.hooks.test_recall import NO_YAML, write_transcript
from tests.world import World

DIFF = """\
diff --git a/errors.py b/errors.py
--- a/errors.py
+++ b/errors.py
@@ -1 +1,2 @@
 def f():
+    print("Error: no user")"""
MISSING = "No such file or directory"
NO_REMOTE = "fatal: no remote called origin"
RED_TESTS = """\
>       assert total == 2
E       assert 1 == 2
E   ValueError: bad total
E   KeyError: 'APP_DSN'
FAILED t.py::test_a - assert 1 == 2
=== 3 failed in 0.1s ==="""


def second_time(world, output, command="make build"):
    world.fail("a", output, command)
    return world.fail("b", output, command)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("git diff --exit-code", DIFF),
        ("git -C app --no-pager grep Error && false", "a.py:print('Error: no user')"),
        ("black --diff --check .", DIFF),
        (
            "grep -rE 'Error|Fatal' a.py b.py",
            f"a.py:print('Error: no user')\ngrep: b.py: {MISSING}",
        ),
        ("cat build.log; test -f done", "bash: tsc: command not found\nError: no user"),
        ("diff a b", "1c1\n< Error: no user\n---\n> ok"),
        ("ls docs", f"ls: cannot access 'docs': {MISSING}"),
        ("cd app && /bin/cat .env.example 2>&1 | head", f"/bin/cat: .env.example: {MISSING}"),
        ("node -v; sed -n 1,5p a.txt", f"v22\nsed: can't read a.txt: {MISSING}"),
    ],
)
def test_shown_text_and_a_look_at_a_missing_file_are_no_failures(world, command, output):
    assert second_time(world, output, command) == ""
    assert world.hook("stop", session_id="b") == {}


@pytest.mark.parametrize(
    ("command", "output", "line"),
    [
        ("grep Error a b", "a:Error: no user\ngrep: b: Permission denied", "b: Permission denied"),
        ("git diff && make", f"{DIFF}\nError: disk is full", "Error: disk is full"),
        ("git log v9", "fatal: bad revision 'v9'", "bad revision"),
        ("rg x", "bash: line 1: rg: command not found", "rg: command not found"),
        ("./deploy.sh", f"cat: key.pem: {MISSING}", f"key.pem: {MISSING}"),
    ],
)
def test_a_real_failure_beside_shown_text_still_counts(world, command, output, line):
    assert line in re.search("Signature: .*", second_time(world, output, command))[0]


def test_stop_names_the_program_once(world):
    second_time(world, "cat: key.pem: Permission denied", "cat key.pem")
    assert "“cat: key.pem: Permission" in world.hook("stop", session_id="b")["systemMessage"]


def test_each_request_to_record_has_an_id_of_its_own(world):
    requests = [
        second_time(world, NO_YAML),
        second_time(world, NO_REMOTE),
        world.fail("c", NO_YAML),
    ]
    assert [re.search(r"ERR-\S+", text)[0] for text in requests] == [
        f"ERR-20260320-00{n}" for n in (1, 2, 3)
    ]


def test_a_fix_that_is_changed_in_its_note_is_handed_back_as_changed(world):
    world.write(world.errors, error(fix="export the old DSN", error="KeyError: 'APP_DSN'"))
    world.ok("apply")
    assert "old DSN" in world.fail("a", "KeyError: 'APP_DSN'")
    world.replace(world.json("status")["lessons"][0]["note"], "old DSN", "new DSN")
    for conversation in "ab":
        assert "new DSN" in world.fail(conversation, "KeyError: 'APP_DSN'")


def test_a_red_test_gets_a_known_fix_once_and_is_not_counted(world):
    world.write(world.errors, error(fix="export the DSN", error="KeyError: 'APP_DSN'"))
    world.ok("apply")
    assert world.fail("a", RED_TESTS.replace("APP_DSN", "APP_KEY"), "pytest") == ""
    assert "export the DSN" in world.fail("a", RED_TESTS, "pytest")
    assert world.fail("a", RED_TESTS, "pytest") == ""
    assert world.json("status")["lessons"][0]["failures"] == {"before": 0, "since": 0}


def test_a_muted_failure_is_silent_in_its_project_until_it_is_unmuted(world, home):
    second_time(world, NO_REMOTE)
    assert world.json("mute", "No", "remote")["muted"] == [f"git: {NO_REMOTE}"]
    assert (world.fail("c", NO_REMOTE), world.hook("stop", session_id="c")) == ("", {})
    assert world.ok("mute") == f"Muted: git: {NO_REMOTE}\n"
    assert "Root cause" in second_time(world, NO_YAML)
    other = World(home, "other")
    other.fail("x", NO_REMOTE)
    assert "Root cause" in other.fail("y", NO_REMOTE)
    assert world.json("mute", "--off", "no remote")["muted"] == []
    assert "in 4 conversations" in world.fail("d", NO_REMOTE)


def test_mute_needs_words_that_name_one_failure(world):
    for name in ("yaml", "toml"):
        world.fail("a", NO_YAML.replace("yaml", name))
    assert "2 failures have" in world.refused("mute", "No module")
    assert "No failure of" in world.refused("mute", "segfault")
    assert "No muted failure" in world.refused("mute", "--off", "yaml")
    assert world.run("mute", "--off").status == 2
    assert world.json("mute")["muted"] == []


def test_scan_lists_a_muted_failure_apart(world):
    for name in "ab":
        write_transcript(world, world.root, f"{name}.jsonl", name)
    (found,) = world.json("scan")["recurring"]
    world.ok("mute", found["signature"])
    assert world.json("scan")["recurring"] == []
    assert f"Muted: {found['signature']}" in world.ok("scan")
