"""A teammate has the committed file, and no note, journal or setting."""

import shutil

import pytest

from tests.world import World

FILE = ".claude/rules/lessons.md"
ERROR = "ModuleNotFoundError: No module named 'yamlish'"
JOURNAL = f"""## ERR-20260301-001 | status:new | The build stops on a fresh checkout
Error: {ERROR}
Root cause: the extras are missing
Solution: Run scripts/bootstrap first
"""


def block(*lines):
    lines = ["<!-- promote-memory:begin -->", *lines, "<!-- promote-memory:end -->"]
    return "\n".join(lines) + "\n"


def share(world):
    world.write(world.errors, JOURNAL)
    world.ok("apply", "--team", "ERR-20260301-001")


def teammate(world, home):
    world.commit()
    world.git("clone", "-q", ".", "../clone")
    shutil.rmtree(world.memory)
    shutil.rmtree(world.state)
    return World(home, "clone")


@pytest.mark.parametrize("file", [FILE, "CLAUDE.md"])
def test_a_clone_lists_finds_and_hands_back_a_team_lesson(world, home, file):
    world.settings(f"team_files: {{~/code/{world.root.name}: {file}}}")
    share(world)
    assert len(world.json("status")["lessons"]) == 1
    clone = teammate(world, home)

    [lesson] = clone.json("status")["lessons"]
    assert (lesson["id"], lesson["target"], lesson["loaded"]) == (f"{file}:4", "team", True)
    for word in ("bootstrap", "yamlish"):
        [found] = clone.json("search", word)["results"]
        assert (found["kind"], found["line"]) == ("lesson", 4)
    assert "Run scripts/bootstrap first" in clone.fail("one", ERROR)
    assert clone.fail("two", ERROR.replace("yamlish", "other")) == ""
    assert clone.json("status", "--all")["proposals"] == []


def test_an_entry_that_contradicts_a_team_lesson_is_held(world, home):
    world.ok("add", "rule", "Always use pnpm to install packages")
    world.ok("apply", "--team", world.entries()[0]["id"])
    clone = teammate(world, home)
    clone.ok("add", "rule", "Never use pnpm to install packages")
    assert clone.codes() == ["conflict"]


def test_a_line_without_a_comment_is_matched_by_its_text_as_soon_as_it_is_pulled(world):
    assert world.fail("one", ERROR) == ""
    world.write(FILE, block(f"- {ERROR}: Run scripts/bootstrap first"))
    assert "Run scripts/bootstrap first" in world.fail("two", ERROR)
    assert world.fail("three", ERROR.replace("yamlish", "other")) == ""


def test_a_comment_does_not_pass_to_another_line(world, home):
    share(world)
    world.replace(FILE, world.lines(FILE)[0], "- Keep commits small")
    assert teammate(world, home).fail("one", ERROR) == ""


def test_the_comment_goes_and_comes_back_with_its_lesson(world):
    share(world)
    written = world.read(FILE)
    world.ok("retire", "ERR-20260301-001")
    assert world.read(FILE) == ""
    world.ok("undo")
    assert world.read(FILE) == written
    world.ok("undo")
    assert world.read(FILE) == ""


def test_a_team_file_that_links_outside_is_not_read(world):
    outside = world.write(world.root.parent / "private.md", block("- Keep commits small"))
    (world.root / "CLAUDE.md").symlink_to(outside)
    assert world.json("status")["lessons"] == []


def test_one_projects_team_file_is_not_anothers(world):
    world.settings("team_files: {~/code/other: CLAUDE.md}")
    share(world)
    assert len(world.lines(FILE)) == 1


@pytest.mark.parametrize("row", ["shop: AGENTS.md", "~/code/shop: ../x.md", "~/code/shop: 3"])
def test_a_bad_row_of_team_files_is_refused(world, row):
    world.settings(f"team_files: {{{row}}}")
    assert "`team_files." in world.refused("status")


@pytest.mark.parametrize(
    "error",
    [
        "OSError: [Errno 98] Address already in use",
        "Error: cannot open /home/ann/shop/schema.lock for writing",
    ],
)
def test_an_error_with_a_number_or_a_path_is_known_in_a_clone(world, home, error):
    world.write(world.errors, JOURNAL.replace(ERROR, error))
    world.ok("apply", "--team", "ERR-20260301-001")
    assert "ann/" not in world.read(FILE)
    assert "bootstrap" in teammate(world, home).fail("one", error.replace("ann/", "bo/"))


def test_a_comment_holds_no_home_path(world):
    world.write(world.errors, JOURNAL + "Signature: make: /home/ann/shop/out is locked by gradle\n")
    world.ok("apply", "--team", "ERR-20260301-001")
    assert "yamlish" in world.read(FILE)
    assert "ann/" not in world.read(FILE)
