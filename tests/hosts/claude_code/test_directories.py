"""Our memory directory is the one that the real CLI reports."""

import json
import os
from unittest import mock

import pytest

from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from tests.world import COMMITTER

GIT = "git " + " ".join(COMMITTER) + " -c protocol.file.allow=always"
REPO = f"git init -q repo && {GIT} -C repo commit -q --allow-empty -m x"
MODULE = f"{REPO} && git clone -q repo lib && {GIT} -C repo submodule -q add ../lib mod"
NAMES = [
    "my_app.v2",
    "v1.2/.hid",
    "a b",
    "MiXed",
    "记忆项目",
    "e😀x",
    "nfc-caf\xe9",
    "nfd-cafe\u0301",
]
LAYOUTS = {
    "symlink": ("mkdir real && ln -s real link", "link"),
    "no git": ("mkdir -p plain/sub", "plain/sub"),
    "subdirectory": (f"{REPO} && mkdir -p repo/a/b", "repo/a/b"),
    "worktree": (f"{REPO} && git -C repo worktree add -q ../wt && mkdir wt/s", "wt/s"),
    "inner worktree": (
        f"{REPO} && git -C repo worktree add -q .claude/worktrees/x",
        "repo/.claude/worktrees/x",
    ),
    "submodule": (f"{MODULE} && mkdir repo/mod/s", "repo/mod/s"),
    "worktree of a submodule": (f"{MODULE} && git -C repo/mod worktree add -q ../../wt", "wt"),
    "nested": (f"{REPO} && git init -q repo/nested", "repo/nested"),
    "unborn": ("git init -q unborn && mkdir unborn/s", "unborn/s"),
    "empty .git": ("mkdir -p fake/.git fake/s", "fake/s"),
    "bare": (
        f"{REPO} && git clone -q --bare repo bare.git && git -C bare.git worktree add -q ../wt",
        "wt",
    ),
    "dot bare": (
        f"{REPO} && git clone -q --bare repo p/.bare && git -C p/.bare worktree add -q ../wt",
        "p/wt",
    ),
    "separate git dir": ("git init -q --separate-git-dir store sepwt", "sepwt"),
    "moved worktree": (f"{REPO} && git -C repo worktree add -q ../wt && mv wt moved", "moved"),
}
USER, PROJECT, LOCAL = (
    ".claude/settings.json",
    "repo/.claude/settings.json",
    "repo/.claude/settings.local.json",
)
SUB, SUB_LOCAL = "repo/sub/.claude/settings.json", "repo/sub/.claude/settings.local.json"
SETTINGS = {
    "user": ({USER: "~/user"}, "repo"),
    "project over user": ({USER: "~/user", PROJECT: "~/project"}, "repo"),
    "local over project": ({PROJECT: "~/project", LOCAL: "~/local"}, "repo"),
    "relative is refused": ({USER: "~/user", PROJECT: "relative"}, "repo"),
    "variable is refused": ({USER: "$HOME/x"}, "repo"),
    "home is refused": ({USER: "~/"}, "repo"),
    "root's project settings are not the subdirectory's": ({PROJECT: "~/project"}, "repo/sub"),
    "subdirectory": ({PROJECT: "~/project", SUB: "~/sub"}, "repo/sub"),
    "root's local wins": ({LOCAL: "~/local", SUB_LOCAL: "~/sub"}, "repo/sub"),
    "main tree's local in a worktree": ({LOCAL: "~/local"}, "wt"),
}


def assert_agrees(home, directory, **variables):
    reported = home.converse("hi", directory, **variables).event("system", "init")["memory_paths"]
    with mock.patch.dict(os.environ, variables):
        assert Project(this_process(), str(directory)).memory_dir == reported["auto"].rstrip("/")


@pytest.mark.parametrize("name", NAMES)
def test_names(home, name):
    (home.path / name).mkdir(parents=True)
    assert_agrees(home, home.path / name)


@pytest.mark.parametrize(("length", "letter"), [(200, "a"), (201, "a"), (230, "é"), (260, "z")])
def test_long_paths(home, length, letter):
    room = length - len(str(home.path)) - 2
    directory = home.path / (letter * (room // 2)) / ("b" * (room - room // 2))
    directory.mkdir(parents=True)
    assert_agrees(home, directory)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(home, layout):
    commands, directory = LAYOUTS[layout]
    home.must("bash", "-c", commands)
    assert_agrees(home, home.path / directory)


@pytest.mark.parametrize("case", SETTINGS)
def test_auto_memory_directory(home, case):
    files, directory = SETTINGS[case]
    home.must("bash", "-c", f"{REPO} && mkdir repo/sub && git -C repo worktree add -q ../wt")
    for name, value in files.items():
        (home.path / name).parent.mkdir(exist_ok=True)
        (home.path / name).write_text(json.dumps({"autoMemoryDirectory": value}))
    assert_agrees(home, home.path / directory)


def test_environment_variables(home, world):
    elsewhere = str(home.path / "elsewhere")
    assert_agrees(home, world.root, CLAUDE_CONFIG_DIR=elsewhere)
    assert_agrees(home, world.root, CLAUDE_CODE_PROJECT_DIR_NAME="named")
    assert_agrees(
        home, world.root, CLAUDE_CONFIG_DIR=elsewhere, CLAUDE_CODE_PROJECT_DIR_NAME="named"
    )
    assert_agrees(
        home, world.root, CLAUDE_CONFIG_DIR=elsewhere, CLAUDE_CODE_PROJECT_DIR_NAME="my.app"
    )
    assert_agrees(home, world.root, CLAUDE_CONFIG_DIR=f"{elsewhere}-cafe\u0301")
    assert_agrees(home, world.root, CLAUDE_CODE_REMOTE_MEMORY_DIR=elsewhere)
    assert_agrees(home, world.root, CLAUDE_COWORK_MEMORY_PATH_OVERRIDE=elsewhere)


@pytest.mark.parametrize(
    "local",
    [
        {"autoMemoryDirectory": None},
        {"autoMemoryDirectory": "~/local", "model": 5},
        {"autoMemoryDirectory": "~/cafe\u0301"},
    ],
)
def test_odd_local_settings(home, world, local):
    world.write(home.path / USER, json.dumps({"autoMemoryDirectory": "~/user"}))
    world.write(".claude/settings.local.json", json.dumps(local))
    assert_agrees(home, world.root)
