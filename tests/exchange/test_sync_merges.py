"""What two machines have after they worked apart."""

import shutil

import pytest

from tests.machines import settle

PUSH, LINT, DATES = "Never push to main", "Run the linter before a commit", "Store dates in UTC"


def test_lessons_and_claudes_notes_reach_a_clone_at_another_path(laptop, desktop):
    lesson = laptop.learn(PUSH)
    laptop.write(laptop.memory / "topics" / "build.md", "Größe\r\nno last newline")
    settle(laptop, desktop)
    assert desktop.files() == laptop.files()
    assert desktop.files()["topics/build.md"] == "Größe\r\nno last newline"
    assert (list(desktop.lessons()), desktop.findings()) == ([lesson], laptop.findings())


def test_one_sync_carries_every_project_and_mixes_none(machines, laptop, desktop):
    here, there = (machines.clone(one.home, "blog", "blog") for one in (laptop, desktop))
    laptop.learn(PUSH)
    here.learn(LINT)
    there.learn(DATES)
    settle(laptop, desktop)
    assert len(here.lines()) == 2 and here.files() == there.files()
    assert len(desktop.lines()) == 1 and PUSH in desktop.lines()[0]


def test_a_fork_gets_nothing_unasked(machines, laptop):
    laptop.learn(PUSH)
    laptop.sync()
    fork = machines.new("fork", connect=False)
    fork.git("remote", "set-url", "origin", "https://example.invalid/other/shop.git")
    fork.sync("--remote", machines.remote)
    assert fork.lines() == []


@pytest.mark.parametrize("order", [1, -1])
def test_machines_that_added_edited_and_retired_apart_end_the_same(laptop, desktop, order):
    edited, retired = laptop.learn(PUSH), laptop.learn(LINT)
    settle(laptop, desktop)
    laptop.ok("edit", edited, "--rule", "Open a pull request")
    desktop.ok("retire", retired)
    ours, theirs = laptop.learn(DATES), desktop.learn("Keep migrations reversible")
    settle(*[laptop, desktop][::order])
    assert laptop.files() == desktop.files()
    assert set(laptop.lessons()) == {edited, ours, theirs}
    assert len(laptop.lines()) == 3 and "Open a pull request" in laptop.lessons()[edited]
    ids = [entry["id"] for entry in laptop.entries()]
    assert (len(ids), len(set(ids))) == (4, 3)
    assert "sync_conflict" not in laptop.findings()


def test_two_lessons_with_one_note_name_both_survive(laptop, desktop):
    for machine, content in ((laptop, "Always use the blue pool"), (desktop, "Never skip smoke")):
        machine.ok("add", "learning", "Deploys", "--content", content)
        machine.ok("apply", machine.entries()[0]["handle"])
    assert set(laptop.files()) == set(desktop.files())
    settle(laptop, desktop)
    assert laptop.files() == desktop.files()
    assert len(laptop.lessons()) == len(laptop.lines()) == 2
    links = {line.split("](")[1].split(")")[0] for line in laptop.lines()}
    assert len(links) == 2 and links <= set(laptop.files())


def test_an_entry_promoted_on_both_machines_has_one_line(laptop, desktop):
    laptop.ok("add", "rule", PUSH)
    settle(laptop, desktop)
    laptop.ok("apply")
    desktop.on("2026-03-21").ok("apply")
    settle(laptop, desktop)
    assert laptop.files() == desktop.files()
    assert len(laptop.lines()) == len(laptop.lessons()) == len(laptop.entries()) == 1
    assert laptop.findings() == {}


def test_two_appends_both_survive(laptop, desktop):
    laptop.write(laptop.memory / "build.md", "first\n")
    settle(laptop, desktop)
    laptop.append(laptop.memory / "build.md", "ours\n")
    desktop.append(desktop.memory / "build.md", "theirs\n")
    settle(laptop, desktop)
    assert laptop.files() == desktop.files()
    assert sorted(laptop.files()["build.md"].split()) == ["first", "ours", "theirs"]
    assert "sync_conflict" not in laptop.findings()


def test_a_lesson_reworded_on_both_keeps_both_sides_and_is_a_finding(laptop, desktop):
    lesson = laptop.learn(PUSH)
    settle(laptop, desktop)
    laptop.ok("edit", lesson, "--rule", "Open a pull request")
    desktop.ok("edit", lesson, "--rule", "Ask the release manager")
    settle(laptop, desktop)
    assert laptop.files() == desktop.files()
    for machine in (laptop, desktop):
        assert "pull request" in machine.all_text() and "release manager" in machine.all_text()
        assert len(machine.lines()) == 1 and "<<<<<<<" not in machine.read(machine.memory_md)
        assert "sync_conflict" in machine.findings()


def test_a_line_of_the_index_changed_on_both_leaves_no_marker(laptop, desktop):
    laptop.write(laptop.memory_md, "# Memory\nThe port is 80\n")
    settle(laptop, desktop)
    laptop.replace(laptop.memory_md, "80", "8080")
    desktop.replace(desktop.memory_md, "80", "9090")
    settle(laptop, desktop)
    assert laptop.files() == desktop.files()
    assert "8080" in laptop.all_text() and "9090" in laptop.all_text()
    assert "=======" not in laptop.read(laptop.memory_md)
    assert "sync_conflict" in laptop.findings()


def test_a_merged_index_that_passes_the_cut_is_reported(laptop, desktop):
    for machine, word in ((laptop, "ours"), (desktop, "theirs")):
        machine.write(machine.memory_md, "".join(f"- {word} {n}\n" for n in range(120)))
    laptop.sync()
    said = " ".join(desktop.sync()["messages"])
    assert len(desktop.lines()) == 240
    assert "MEMORY.md" in said and "load" in said


def test_a_dry_run_shows_what_would_arrive_and_changes_neither_side(machines, laptop, desktop):
    laptop.learn(PUSH)
    laptop.sync()
    desktop.write(desktop.memory / "build.md", "not sent\n")
    before = desktop.snapshot(), machines.tip()
    assert PUSH in desktop.sync("--dry-run")["diff"]
    assert (desktop.snapshot(), machines.tip()) == before
    assert PUSH in desktop.sync()["diff"]


def test_the_undo_of_a_sync_travels_like_any_edit(laptop, desktop):
    laptop.write(laptop.memory / "build.md", "first\n")
    settle(laptop, desktop)
    laptop.append(laptop.memory / "build.md", "a mistake\n")
    settle(laptop, desktop)
    desktop.ok("undo")
    settle(desktop, laptop)
    assert laptop.files()["build.md"] == desktop.files()["build.md"] == "first\n"


def test_bare_undo_skips_a_background_sync(laptop, desktop):
    desktop.learn(LINT)
    laptop.write(laptop.memory / "build.md", "arrives\n")
    laptop.sync()
    desktop.ok("sync", "--background")
    desktop.ok("undo")
    assert (desktop.lines(), desktop.files()["build.md"]) == ([], "arrives\n")


def test_a_deleted_file_is_deleted_on_the_other_machine(laptop, desktop):
    for name in ("old.md", "kept.md"):
        laptop.write(laptop.memory / name, "text\n")
    settle(laptop, desktop)
    (laptop.memory / "old.md").unlink()
    settle(laptop, desktop)
    assert list(desktop.files()) == ["kept.md"]


@pytest.mark.parametrize("is_emptied", [False, True])
def test_a_missing_or_emptied_folder_is_not_a_deletion(laptop, desktop, is_emptied):
    laptop.learn(PUSH)
    settle(laptop, desktop)
    before = desktop.files()
    shutil.rmtree(laptop.memory)
    if is_emptied:
        laptop.memory.mkdir()
    settle(laptop, desktop)
    assert desktop.files() == laptop.files() == before
