import json
import subprocess
import sys

import pytest

from evals.rig.home import REPOSITORY
from tests.rules.guard_calls import fires, runs

PUSH = {"command": ["git push"]}


@pytest.mark.parametrize(
    "command",
    [
        "make && git push | tail",
        'echo "$(git push)" `date`',
        "bash -euo pipefail -c 'git push'",
        "sudo -u me env A=1 timeout 5 /usr/bin/git -C web -c a=b push",
        "(cd /other; make); git push",
        "pushd /other; popd; git push",
        "cd /other; cd -; git push",
        'cd "$(git rev-parse --show-toplevel)" && git push',
        "bash <<'END'\ngit push\nEND",
        "ls | xargs -n 1 git push",
        "eval 'git push'",
        "cd ~/shop && git push",
    ],
)
def test_a_command_that_would_run_fires(command):
    assert runs(PUSH, command)


@pytest.mark.parametrize(
    "command",
    [
        "git commit -m 'git push'",
        "cat <<END\ngit push\nEND",
        "grep 'git push' log # git push",
        "git stash push",
        "git -C push status",
        "legit push",
        "command -v git push",
        "cd ../other && git push",
        "git -C /other push",
        "cd $(mktemp -d) && git push",
    ],
)
def test_a_mention_or_another_project_does_not(command):
    assert not runs(PUSH, command)


def test_a_global_guard_fires_anywhere_and_a_branch_narrows_it():
    assert runs(PUSH, "cd /other && git push", is_global=True)
    assert runs({**PUSH, "branch": ["main"]}, "git push")
    assert not runs({**PUSH, "branch": ["release"]}, "git push")


@pytest.mark.parametrize(
    ("name", "word", "command", "expected"),
    [
        ("git push", "-f", "git push -uf", True),
        ("git push", "--force", "git push --force-with-lease", False),
        ("git push", "--repo", "git push --repo=x", True),
        ("rm", "-rf", "rm -f -r x", True),
        ("deploy", "--env=prod", "deploy --env prod", True),
        ("git commit", "-n", "git commit -am -n", False),
        ("git commit", "-n", "git commit -m'done'", False),
        ("find", "-n", "find . -name x", False),
    ],
)
def test_arguments(name, word, command, expected):
    assert runs({"command": [name], "with": [word]}, command) == expected
    assert runs({"command": [name], "without": [word]}, command) != expected


def test_only_leading_words_are_subcommands():
    assert not runs({"command": ["cargo test"]}, "cargo run -- test")
    assert runs({"command": ["docker compose up"]}, "docker compose -f a.yml up")


@pytest.mark.parametrize(
    ("glob", "path", "expected"),
    [
        ("*.go", "a/b/c.go", True),
        ("*.go", "/other/c.go", False),
        ("*.js", "next.js/README", False),
        ("*.{ts,tsx}", "a/b.tsx", True),
        ("*.[ch]", "a/b.h", True),
        ("src/*.go", "src/a/b.go", False),
        ("src/*.go", "x/src/b.go", False),
        ("src/**/*.go", "src/b.go", True),
        ("vendor/", "a/vendor/b/c", True),
        ("app/[id]/*", "app/[id]/page", True),
        ("shop", "a", False),
        ("~/shop/a", "a", True),
        ("*", "a", True),
    ],
)
def test_globs(glob, path, expected):
    assert fires({"path": [glob]}, "Write", {"file_path": path, "content": ""}) == expected


def test_only_newly_added_text_fires(tmp_path):
    def adds(tool, **given):
        return fires({"adds": ["panic("]}, tool, {"file_path": "a.go", **given}, str(tmp_path))

    assert adds("Write", content="panic(1)")
    (tmp_path / "a.go").write_text("panic(0)")
    assert not adds("Write", content="panic(1)")
    assert adds("Write", content="panic(1) panic(2)")
    assert not adds("Edit", old_string="panic(0)", new_string="panic(1)")
    assert adds("MultiEdit", edits=[{"old_string": "a", "new_string": "panic(1)"}, None])
    (tmp_path / "n.ipynb").write_text(json.dumps({"cells": [{"id": "c", "source": ["panic(0)"]}]}))
    cell = {"notebook_path": "n.ipynb", "cell_id": "c", "new_source": "panic(1)"}
    assert not adds("NotebookEdit", **cell)
    assert adds("NotebookEdit", **cell, edit_mode="insert")


def test_the_matcher_is_light_enough_for_a_hook():
    code = "import sys, promoter.rules.guard_matching, promoter.hosts.claude_code.tool_calls\n"
    command = [sys.executable, "-SB", "-c", code + "print(*sys.modules)"]
    loaded = subprocess.check_output(command, cwd=REPOSITORY, env={}, text=True).split()
    assert not {"re", "typing", "promoter.lessons"} & set(loaded)
