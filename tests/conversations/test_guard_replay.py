import pytest

from evals.rig.transcripts import bash_call, tool_call
from promoter.conversations.guard_replay import replay, replay_text
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.workspace.workspace import Workspace
from tests.world import World

REJECTION = "The user doesn't want to proceed with this tool use. The tool use was rejected."


def test_each_past_call_counts_once_and_nothing_is_written(world):
    calls = [
        ("npm install", "", False),
        ("pnpm install", "", False),
        ("PASSWORD=hunter2secret npm test", "Exit code 1", True),
        ("npm ci", REJECTION, True),
        ("cd /elsewhere && npm ci", "", False),
    ]
    lines = "".join(
        bash_call(f"c{day}", *call, cwd=str(world.root), timestamp=f"2026-01-0{day}T10:00:00Z")
        for day, call in enumerate(calls, 1)
    )
    for name in ("first", "resumed"):
        world.write(world.memory.parent / f"{name}.jsonl", lines)
    project, files = (
        Workspace(Project(this_process(), str(world.root))),
        set(world.home.path.rglob("*")),
    )
    text = replay_text(replay(project, {"command": ["npm"]}, False, "2026-01-02T00:00:00Z"))
    summary, *samples = text.splitlines()
    assert summary == (
        "Replay: it would have fired on 3 of 5 past tool calls, 1 before the lesson and 2 since. "
        "Of those, you rejected 1, and 1 failed."
    )
    assert [sample.split()[1] for sample in samples] == ["rejected", "failed", "ran"]
    assert "hunter2secret" not in text
    undated = replay(project, {"command": ["npm"]}, True, "")
    assert (undated["fires"], undated["before"], undated["since"]) == (4, 0, 0)
    assert set(world.home.path.rglob("*")) == files


@pytest.mark.parametrize(
    "flags",
    [
        ("--path", "src/*.go"),
        ("--path", "*.go", "--adds", "panic(", "--branch", "main"),
        ("--command", "git commit", "--after-edit", "src/", "--needs", "go vet"),
    ],
)
def test_calls_made_before_the_project_moved_count(world, flags):
    world.commit()
    world.ok("add", "rule", "Never panic", "--promote")
    facts = {"cwd": str(world.root), "gitBranch": "main", "timestamp": "2026-01-01T10:00:00Z"}
    paths = (world.root / "src" / "a.go", world.root.parent / "other" / "src" / "a.go")
    calls = [
        tool_call(f"e{n}", "Edit", {"file_path": str(path), "new_string": "panic(1)"}, **facts)
        for n, path in enumerate(paths)
    ]
    calls.append(bash_call("c", f"cd '{world.root}' && git commit", "", False, **facts))
    world.write(world.memory.parent / "before.jsonl", "".join(calls))
    world.root.rename(world.root.parent / "shop")
    moved = World(world.home, "shop")
    moved.ok("relink", world.root)
    lesson = moved.json("status")["lessons"][0]["id"]
    tried = moved.json("guard", lesson, *flags, "--dry-run")["replay"]
    assert (tried["occasions"], tried["fires"], tried["before"]) == (1, 1, 1)
