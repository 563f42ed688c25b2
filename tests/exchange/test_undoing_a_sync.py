import os
import random
from unittest import mock

import pytest

from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.workspace.workspace import Workspace
from tests.editing.test_nothing_is_lost import land
from tests.entries import error
from tests.machines import settle

FIRST = error(1, "Build hangs", "stale lock", "delete build.lock")
SECOND = error(2, "Slow login", "a table scan", "add the index")
SPACED = SECOND.strip().replace("\n", "\n\n") + "\n\n"


def arrives(laptop, desktop, name, before, after):
    laptop.write(laptop.memory / name, before)
    settle(laptop, desktop)
    laptop.write(laptop.memory / name, after)
    settle(laptop, desktop)
    return desktop.memory / name


def handles_by_title(machine):
    with mock.patch.dict(os.environ, machine.home.environment):
        entries = Workspace(Project(this_process(), str(machine.root))).entries
    return {entry.title: entry.handle for entry in entries}


def kept(machine):
    return {path.name: path.read_text() for path in machine.state.glob("kept/**/*.*")}


@pytest.mark.parametrize(
    "second",
    [SECOND, SPACED, f"## {SPACED}"],
    ids=["bare", "bare and spaced", "under a heading"],
)
def test_an_entry_that_was_edited_since_stays_whole(laptop, desktop, second):
    third = error(3, "No fonts", "a slim image", "install fontconfig")
    journal = arrives(laptop, desktop, "errors.md", FIRST, FIRST + second + third)
    desktop.replace(journal, "add the index", "add two indexes")
    assert "stays" in desktop.ok("undo")
    expected = FIRST + second.replace("the index", "two indexes")
    assert desktop.read(journal).strip() == expected.strip()


def test_a_line_goes_only_from_the_section_that_received_it(laptop, desktop):
    before = "## EU\n- Drain first\n\n## US\n- Warn the desk\n"
    path = arrives(laptop, desktop, "ops.md", before, before + "- Drain first\n")
    desktop.write(path, "## Asia\n- Drain first\n\n" + desktop.read(path))
    desktop.ok("undo")
    assert desktop.read(path) == "## Asia\n- Drain first\n\n" + before


@pytest.mark.parametrize("eol", ["\n", "\r\n"])
@pytest.mark.parametrize("seed", range(5))
def test_a_sync_is_taken_back_around_later_additions(laptop, desktop, seed, eol):
    dice = random.Random(seed)
    shapes = ["- {0}\n", "- {0}\n  {0}wrapped\n", "- {0}\n  - {0}child\n"]
    rows = []
    for number in range(40):
        heading = f"\n## Part{number}\n" * (number % 8 == 0)
        fate = dice.choice(["same"] * 8 + ["added", "removed", "later"])
        rows += [("same", heading + f"- Always{number}\n")]
        rows += [(fate, dice.choice(shapes).format(f"word{number}"))]
    rows += [("added", "- Last\n"), ("later", "\n## Mine\n- Last\n")]

    def text(*fates):
        lines = "".join(row for fate, row in rows if fate in ("same", *fates))
        return f"# Notes\n{lines}".replace("\n", eol)

    path = arrives(laptop, desktop, "ops.md", text("removed"), text("added"))
    desktop.write(path, text("added", "later"))
    desktop.ok("undo")
    assert desktop.read(path) == text("removed", "later")


def test_additions_leave_no_copy_and_history_holds_only_their_surroundings(laptop, desktop):
    before = "".join(f"- Rule number {number}.\n" for number in range(50))
    desktop.write(desktop.memory / "ops.md", before)
    settle(desktop, laptop)
    laptop.append(laptop.memory / "ops.md", "- One more\n")
    settle(laptop, desktop)
    history = (desktop.state / "history.db").read_bytes()
    assert (kept(desktop), b"One more" in history, b"number 20." in history) == ({}, True, False)


def test_only_the_lines_that_a_sync_replaces_are_copied(laptop, desktop):
    path = arrives(laptop, desktop, "ops.md", "- Stay\n- Use npm\n", "- Stay\n- Use bun\n")
    assert kept(desktop) == {"replaced-by-sync.txt": f"==> {path}\n- Use npm\n"}
    desktop.append(path, "- Mine\n")
    desktop.ok("undo")
    assert desktop.read(path) == "- Stay\n- Use npm\n- Mine\n"


def test_a_secret_beside_what_arrives_stays_out_of_history(world):
    secret = "ghp_" + "a1B2c3D4" * 5
    path = world.write("CLAUDE.md", f"- {secret}\n")
    land(world, lambda changes: changes.rewrite(str(path), f"- {secret}\n- New\n"))
    assert secret.encode() not in (world.state / "history.db").read_bytes()
    world.append(path, "- Mine\n")
    world.ok("undo")
    assert world.read(path) == f"- {secret}\n- Mine\n"


@pytest.mark.parametrize("edits_the_note", [False, True])
def test_a_received_note_and_its_line_go_or_stay_together(laptop, desktop, edits_the_note):
    laptop.learn("Never push to main")
    settle(laptop, desktop)
    laptop.learn("Always use bun for scripts")
    settle(laptop, desktop)
    (note,) = (p for p in desktop.memory.glob("*/*.md") if "use bun" in p.read_text())
    desktop.append(desktop.memory_md, "- Mine\n")
    if edits_the_note:
        desktop.append(note, "\nMy paragraph\n")
    written = desktop.read(note)
    desktop.ok("undo")
    assert desktop.read(note) == written * edits_the_note
    assert ("use bun" in desktop.read(desktop.memory_md)) == edits_the_note
    assert desktop.lines()[-1] == "- Mine"


@pytest.fixture
def twins(laptop, desktop):
    """The handles of two tasks with one id, as the laptop has them after a sync."""
    laptop.ok("add", "task", "Renew the certificate")
    desktop.ok("add", "task", "Order the chairs")
    settle(laptop, desktop)
    return handles_by_title(laptop)


def test_undo_by_handle_never_takes_the_other_entry_with_that_id(laptop, twins):
    before = laptop.files()
    assert "not recorded here" in laptop.refused("undo", twins["Order the chairs"])
    assert laptop.files() == before
    assert "Renew the certificate" in laptop.ok("undo", twins["Renew the certificate"])
    assert list(handles_by_title(laptop)) == ["Order the chairs"]


def test_the_log_of_a_handle_leaves_out_the_other_entry_with_that_id(laptop, twins):
    laptop.ok("retire", twins["Order the chairs"])
    logs = {title: laptop.json("log", handle)["events"] for title, handle in twins.items()}
    assert {title: [one["action"] for one in log] for title, log in logs.items()} == {
        "Renew the certificate": ["recorded"],
        "Order the chairs": ["closed"],
    }
