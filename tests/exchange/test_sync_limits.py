"""What never leaves a machine, and what does not land unasked."""

import json

import pytest

from tests.machines import settle

PUSH, LINT = "Never push to main", "Run the linter before a commit"
SECRET = "ghp_" + "a1B2c3D4e5F6" * 3


def test_a_global_lesson_is_shown_and_waits_for_an_accept(machines, laptop, desktop):
    laptop.write(laptop.claude_md, "My own private words\n")
    laptop.learn(PUSH, "--global")
    laptop.sync()
    assert PUSH in " ".join(desktop.sync()["waiting"])
    assert desktop.lines(desktop.claude_md) == [] and desktop.json("status")["sync"]["waiting"]
    desktop.sync("--accept")
    (line,) = desktop.lines(desktop.claude_md)
    assert PUSH in line and desktop.sync()["waiting"] == []
    assert "private words" not in machines.everything_ever_pushed()


def test_an_accept_lands_only_what_was_shown(laptop, desktop):
    lesson = laptop.learn(PUSH, "--global")
    laptop.sync()
    desktop.sync()
    laptop.ok("edit", lesson, "--rule", "Words that nobody saw")
    laptop.sync()
    desktop.run("sync", "--accept")
    assert "nobody saw" not in desktop.read(desktop.claude_md)
    assert "nobody saw" in " ".join(desktop.sync()["waiting"])


def test_a_global_lesson_that_waits_is_not_taken_for_deleted(laptop, desktop):
    laptop.learn(PUSH, "--global")
    for machine in (laptop, desktop, desktop):
        machine.sync()
    assert laptop.sync()["waiting"] == []
    assert len(laptop.lines(laptop.claude_md)) == 1


def test_a_guard_denies_nothing_until_it_is_accepted(laptop, desktop):
    def is_denied():
        call = {"tool_name": "Bash", "tool_input": {"command": "git push"}}
        return '"deny"' in json.dumps(desktop.hook("guard", cwd=str(desktop.root), **call))

    laptop.ok("guard", laptop.learn(PUSH), "--command", "git push")
    laptop.sync()
    assert "git push" in " ".join(desktop.sync()["waiting"])
    assert not is_denied()
    desktop.sync("--accept")
    assert is_denied()


def test_a_file_with_a_secret_is_neither_sent_nor_taken_for_deleted(machines, laptop, desktop):
    path = laptop.write(laptop.memory / "deploy.md", "How to deploy\n")
    settle(laptop, desktop)
    laptop.append(path, f"token {SECRET}\n")
    laptop.write(laptop.memory / "build.md", "harmless\n")
    said = laptop.ok("sync")
    desktop.sync()
    assert "deploy.md:2" in said and SECRET not in said
    assert SECRET not in machines.everything_ever_pushed()
    assert desktop.files() == {"deploy.md": "How to deploy\n", "build.md": "harmless\n"}


def test_edits_on_both_sides_of_a_secret_meet_once_it_is_gone(machines, laptop, desktop):
    path = laptop.write(laptop.memory / "deploy.md", "first\n")
    settle(laptop, desktop)
    laptop.append(path, f"ours {SECRET}\n")
    desktop.append(desktop.memory / "deploy.md", "theirs\n")
    settle(desktop, laptop)
    laptop.replace(path, f" {SECRET}", "")
    settle(laptop, desktop)
    assert sorted(desktop.files()["deploy.md"].split()) == ["first", "ours", "theirs"]
    assert SECRET not in machines.everything_ever_pushed()


def test_transcripts_stay_and_the_projects_repository_is_untouched(machines, laptop):
    def repository():
        return {path: path.stat().st_mtime_ns for path in laptop.root.rglob("*")}

    laptop.learn(PUSH)
    laptop.write(laptop.memory.parent / "talk.jsonl", '{"text": "said in private"}\n')
    before = repository()
    laptop.sync()
    pushed = machines.everything_ever_pushed()
    assert PUSH in pushed and "said in private" not in pushed
    assert repository() == before


def test_a_project_that_is_left_out_neither_sends_nor_takes(machines, laptop, desktop):
    laptop.sync("--leave-out")
    laptop.learn(PUSH)
    desktop.learn(LINT)
    settle(desktop, laptop)
    assert PUSH not in machines.everything_ever_pushed() and LINT not in laptop.all_text()
    laptop.sync("--include")
    settle(laptop, desktop)
    assert len(laptop.lines()) == len(desktop.lines()) == 2


@pytest.mark.parametrize(
    "name", ["../planted.md", "../../../planted.md", "..\\planted.md", ".git/planted.md"]
)
def test_a_path_from_the_remote_cannot_lead_outside(machines, laptop, desktop, name):
    laptop.learn(PUSH)
    laptop.sync()
    machines.plant(f"{machines.memory_path()}/{name}", "text\n")
    machines.plant(f"global/{name}", "text\n")
    desktop.sync_and_accept()
    assert list(machines.folder.rglob("*planted.md")) == []
    assert len(desktop.lines()) == 1


def test_a_symlink_from_the_remote_is_not_made(machines, laptop, desktop):
    laptop.learn(PUSH)
    laptop.sync()
    machines.plant(f"{machines.memory_path()}/link.md", "../../../CLAUDE.md", mode="120000")
    desktop.sync()
    assert not (desktop.memory / "link.md").is_symlink()
    assert len(desktop.lines()) == 1


def test_a_symlink_here_is_neither_read_nor_written_through(machines, laptop, desktop):
    outside = desktop.write(desktop.home.path / "private" / "diary.md", "my diary\n").parent
    desktop.write(desktop.memory / "build.md", "text\n")
    (desktop.memory / "topics").symlink_to(outside)
    laptop.write(laptop.memory / "topics" / "deploy.md", "arrives\n")
    settle(laptop, desktop)
    assert [path.name for path in outside.iterdir()] == ["diary.md"]
    assert "my diary" not in machines.everything_ever_pushed()
    assert laptop.files()["topics/deploy.md"] == "arrives\n"


@pytest.mark.parametrize("text", ["not json", "[]", '{"remotes": 7, "root_commits": [[]]}'])
def test_a_damaged_record_of_another_project_stops_nothing(machines, laptop, desktop, text):
    laptop.learn(PUSH)
    laptop.sync()
    machines.plant("projects/0123456789abcdef/project.json", text)
    desktop.sync()
    assert len(desktop.lines()) == 1
