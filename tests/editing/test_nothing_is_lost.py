import re
from pathlib import Path

import pytest

from promoter.editing.changeset import Changeset
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.lessons.note import read_note
from promoter.lessons.target import Target
from promoter.promotion.selection import Selection
from promoter.store.edit import JOURNAL, edit_between
from promoter.store.plan import Event
from promoter.store.writer import carry_out
from promoter.text.document import Document
from promoter.verbs.plan import by_rule
from promoter.workspace.workspace import Workspace
from tests.entries import error
from tests.world import World

ID = "ERR-20260301-001"
ENTRY = error(1, "Build hangs", "stale lock", "delete build.lock")


@pytest.fixture
def note(world):
    world.write(world.errors, ENTRY)
    world.ok("apply")
    return world.memory / "errors" / "err_20260301_001.md"


def land(world, fill):
    project = Project(this_process(), str(world.root))

    def make_plan():
        changes = Changeset(Workspace(project))
        fill(changes)
        return changes.plan("tidy")

    return "\n".join(carry_out(project, make_plan).messages)


def copy_named_in(text):
    return Path(re.search(r"copy is kept at (.*\.md)\.", text)[1])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("apply:** delete build.lock", "apply:** delete build.lock, says Ann"),
        ("metadata:", "owner: ops\nmetadata:"),
        ("metadata:", "# ask ops\nmetadata:"),
    ],
)
@pytest.mark.parametrize("verb", ["undo", "apply"])
def test_what_was_added_to_a_note_stays(world, note, old, new, verb):
    world.replace(note, old, new)
    world.ok("edit", ID, "--pin")
    if verb == "undo":
        world.ok("undo")
    world.replace(world.errors, "delete build.lock", "remove the lock")
    world.ok(verb)
    assert new.removesuffix("\nmetadata:") in world.read(note)
    assert ["remove the lock" in line for line in world.lines()] == [True] * (verb == "apply")


def test_a_comment_on_a_changed_key_and_the_spelling_of_other_keys_stay(world, note):
    world.replace(note, "\nmetadata:", " # by Ann\nat: 12:30\nids: [007, no]\nmetadata:")
    assert "copy" in world.ok("edit", ID, "--rule", "Wait.")
    assert "# by Ann\ndescription: Wait.\nat: 12:30\nids: [007, no]\n" in world.read(note)


def test_our_own_text_needs_no_copy(world, note):
    world.replace(world.errors, "stale lock", "old lock")
    for verb in (["apply"], ["edit", ID, "--rule", "Wait."], ["apply", "--global", ID]):
        world.ok(*verb)
    world.ok("retire", ID)
    assert not (world.state / "kept").exists()


def test_a_paragraph_moves_back_with_its_note(world, note):
    world.ok("apply", "--global", ID)
    (moved,) = world.state.glob("notes/*/*.md")
    world.append(moved, "\nMy paragraph\n")
    world.ok("undo")
    assert (world.read(note).endswith("\nMy paragraph\n"), moved.exists()) == (True, False)


def test_undoing_the_move_of_a_retired_lesson_brings_its_note_back_whole(world, note):
    world.append(note, "\nMy paragraph\n")
    world.ok("retire", ID)
    retired = world.read(note)
    world.ok("apply", "--global", ID)
    world.append(world.claude_md, "- mine\n")
    world.ok("undo")
    assert sorted(world.read(note).split("\n")) == sorted(retired.split("\n"))
    assert (len(world.json("status")["retired"]), world.lines(world.claude_md)) == (1, ["- mine"])


@pytest.mark.parametrize("verb", [["retire", ID], ["edit", ID, "--rule", "Wait."]])
def test_an_edited_line_is_copied_and_returns_after_later_edits(world, note, verb):
    world.replace(world.memory_md, "lock)", "lock), says Ann")
    (line,), before = world.lines(), world.memory_md.read_bytes()
    copy = copy_named_in(world.ok(*verb))
    assert (copy.read_bytes(), copy.stat().st_mode & 0o777) == (before, 0o600)
    world.append(world.memory_md, "- mine\n")
    world.ok("undo")
    assert sorted(world.lines()) == [line, "- mine"]


def test_a_line_that_holds_two_lessons_is_left(world, note):
    world.append(world.errors, error(2, "Slow login", "a table scan", "add the index"))
    world.ok("apply")
    line = f"- [Build hangs](errors/{note.name}) — delete build.lock; slow login: add the index"
    world.write(world.memory_md, f"{line}\n")
    for _ in range(2):
        assert "so it stays" in world.ok("retire", ID)
        assert world.lines() == [line]
    assert [lesson["loaded"] for lesson in world.json("status")["lessons"]] == [True]


@pytest.mark.parametrize("head", ['name: ""', "description: a: b\nlesson-id: x"])
def test_a_damaged_note_is_a_finding_whose_fix_works(world, note, head):
    world.write(note, f"---\n{head}\n---\nMy paragraph\n")
    assert str(note) in world.refused("undo")
    world.ok(*world.findings()["bad_note"]["fix"].split()[1:])
    status = world.json("status")
    assert ([one["loaded"] for one in status["lessons"]], status["findings"]) == ([True], [])
    assert "My paragraph" in world.read(note)


def test_an_entry_edited_before_the_undo_can_be_promoted_again(world, note):
    world.replace(world.errors, "stale lock", "old lock")
    world.ok("undo")
    assert world.codes() == ["held"]
    world.ok("apply", ID)
    assert "old lock" in world.lines()[0]


def test_undo_can_be_previewed(world, note):
    before, (line,) = world.snapshot(), world.lines()
    assert f"\n-{line}\n" in world.ok("undo", "--dry-run", "--diff")
    assert world.snapshot() == before


def test_undo_tells_of_a_later_run_from_another_project(world, note, home):
    other = World(home, "other")
    other.write(other.errors, ENTRY)
    other.ok("apply")
    (proposal,) = other.json("status", "--all")["proposals"]
    other.ok(*proposal["fix"].split()[1:])
    said = world.ok("undo", "--dry-run")
    assert f"A later run touched this project: the `apply` of 2026-03-20 in {other.root}" in said


@pytest.mark.parametrize("kind", ["decision", "rule"])
def test_an_entry_that_is_no_lesson_is_closed_and_its_undo_is_logged(world, kind):
    name = world.json("add", kind, "Always keep SQLite")["changes"][0]["id"]
    before = world.snapshot()
    assert f"Closed {name}" in world.ok("retire", name)
    world.ok("apply")
    assert world.lines() == []
    world.ok("undo")
    assert [e["action"] for e in world.json("log")["events"]] == ["recorded", "closed", "undone"]
    assert world.snapshot() == before


def test_a_team_lesson_leaves_the_host_no_memory_md_to_rebuild(world):
    world.write("memory/errors.md", ENTRY)
    world.ok("apply", "--team", ID)
    assert world.memory_md.read_bytes() == b""
    rebuilt = "- [build-hangs](errors/err_20260301_001.md) — delete build.lock\n"
    for code in ("loads_twice", "retired_loads"):
        world.write(world.memory_md, rebuilt)
        world.ok(*world.findings()[code]["fix"].split()[1:])
        assert world.lines() == []
        world.ok("retire", ID, "--reason", "old")


@pytest.mark.parametrize("title", ["12:30", "no", "007", "1e3", "null"])
def test_a_title_that_lost_its_quotes_is_still_text(world, note, title):
    world.replace(note, "title: Build hangs", f"title: {title}")
    assert world.json("status")["lessons"][0]["text"].startswith(f"{title}: ")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_note_saved_on_windows_is_read_and_keeps_its_form(world, note, encoding):
    text = world.read(note).replace("\n", "\r\n")
    world.write(note, text.encode(encoding))
    world.ok("edit", ID, "--pin")
    assert note.read_bytes().decode(encoding).replace("  pinned: true\r\n", "") == text


@pytest.mark.parametrize(("eol", "loaded"), [("\n", 200), ("\r\n", 198)])
def test_carriage_returns_count_towards_the_cut(eol, loaded):
    assert len(Target("project", "", Document(("x" * 124 + eol) * 210)).loaded) == loaded


@pytest.mark.parametrize(
    ("before", "after", "later", "undone"),
    [
        ("a\nb\nc\n", "a\nB\nc\n", "0\na\nB\nc\nd\n", "0\na\nb\nc\nd\n"),
        ("a\nb\nc\n", "a\nB\nc\n", "a\nB too\nc\n", "a\nb\nB too\nc\n"),
        ("a\r\nb\r\nc", "a\r\nc", "a\r\nc\r\nd", "a\r\nb\r\nc\r\nd"),
        ("a\nb\n", "b\na\n", "c\nb\na\n", "c\na\nb\n"),
        ("a\nb\n", "b\na\n", "b\na\nc\n", "a\nc\nb\n"),
        ("a\nb\n", None, "c\n", "a\nb\n\nc\n"),
        ("a\nb\n", None, None, "a\nb\n"),
        (None, "a\n", "a\nb\n", "b\n"),
    ],
)
def test_a_rewrite_is_reversed_after_later_edits(world, before, after, later, undone):
    path = world.root / "CLAUDE.md"
    if before:
        world.write(path, before)
    land(world, lambda changes: changes.rewrite(str(path), after))
    assert (world.read(path) if path.exists() else None) == after
    if later:
        world.write(path, later)
    assert "copy" not in world.ok("undo")
    assert world.read(path) == undone


def test_a_rewrite_composes_with_a_change_to_a_lesson_in_the_same_file(world, note):
    world.append(world.memory_md, "- old\n- kept\n")
    path, before, lines = str(world.memory_md), world.memory_md.read_bytes(), world.lines()

    def fill(changes):
        changes.rewrite(path, changes.text(path).replace("- old\n", ""))
        (lesson,) = changes.lessons.values()
        changes.put(lesson._replace(rule="Wait."), "reworded", "")

    assert copy_named_in(land(world, fill)).read_bytes() == before
    assert world.lines() == [f"- [Build hangs](errors/{note.name}) — Wait.", "- kept"]
    world.append(world.memory_md, "- later\n")
    world.ok("undo")
    assert sorted(world.lines()) == sorted([*lines, "- later"])


def test_undo_of_a_run_that_filed_and_promoted_leaves_the_entry(world):
    project = Project(this_process(), str(world.root))
    world.write(world.errors, ENTRY)
    plan = by_rule(project, Selection())
    world.errors.unlink()
    filing = edit_between(str(world.errors), JOURNAL, None, ENTRY.replace(":new", ":promoted"))
    edits = (*(edit for edit in plan.edits if edit.role != JOURNAL), filing)
    events = (Event(ID, "recorded", ""), *plan.events)
    carry_out(project, lambda: plan._replace(edits=edits, events=events))
    world.ok("undo")
    assert (world.snapshot(), world.codes()) == ({str(world.errors): ENTRY.encode()}, ["held"])


def test_trailing_spaces_in_a_note_are_no_part_of_its_evidence(world, note):
    lesson = read_note(world.read(note).replace("\n", " \n"), str(note))
    assert lesson.evidence["fix"] == "delete build.lock"
