import os

import frontmatter
import pytest

import promoter
from tests.entries import distinct_errors, error, improving, learning
from tests.world import World

GLOBAL = learning(context="all projects")


def test_a_promotion_writes_note_line_mark_and_report(world):
    world.write(world.errors, error() + error(2, "Login fails", fix=""))
    world.write(world.learnings, GLOBAL)

    assert world.ok("apply").split("\n")[:8] == [
        "━" * 32,
        "✅ Memory Promotion complete",
        "━" * 32,
        "Promoted to ~/.claude/CLAUDE.md: 1 entries",
        "Promoted to MEMORY.md: 1 entries",
        "Skipped (criteria not met): 1 entries",
        "━" * 32,
        f"Full log: {world.state / 'promotion_report.md'}",
    ]
    assert world.lines() == [
        "- [Tests hang in CI](errors/err_20260301_001.md) — pass --run "
        "(cause: the watcher never exits)"
    ]
    assert world.lines(world.claude_md) == ["- Back up the database first"]
    note = frontmatter.load(world.memory / "errors" / "err_20260301_001.md")
    assert note["name"] == "tests-hang-in-ci"
    assert (
        note["metadata"].items()
        >= {
            "type": "feedback",
            "source-project": str(world.root),
            "source-id": "ERR-20260301-001",
        }.items()
    )


@pytest.mark.parametrize("verb", [["plan"], ["apply", "--dry-run", "--diff"]])
def test_a_dry_run_writes_nothing_and_never_says_promoted(world, verb):
    world.write(world.errors, error())
    before = world.snapshot()
    out = world.ok(*verb)
    assert "Promoted" not in out
    assert "+ERR-20260301-001 | status:promoted | Tests hang in CI" in out
    assert (world.snapshot(), world.state.exists()) == (before, False)


@pytest.mark.parametrize(
    "own",
    [
        b"",
        b"mine\n",
        b"\xef\xbb\xbf# Mine\r\n\xff\r\nlast",
        b"```\ncode\n```",
        b"<!-- other:begin -->\nx\n<!-- other:end -->\n",
    ],
)
def test_every_other_byte_of_a_target_stays(world, own):
    world.write(world.errors, error() + GLOBAL)
    for target in (world.memory_md, world.claude_md):
        world.write(target, own).chmod(0o640)
    mode = world.memory_md.stat().st_mode
    world.ok("apply")
    for target in (world.memory_md, world.claude_md):
        data = target.read_bytes()
        assert data.startswith(own)
        assert data.count(b"\r\n") == data.count(b"\n") * (b"\r" in own)
        assert target.stat().st_mode == mode
    assert own in [path.read_bytes() for path in world.state.glob("backups/*/*CLAUDE.md")]

    world.ok("retire", "ERR-20260301-001")
    world.ok("retire", "LEARN-20260301-001")
    assert world.memory_md.read_bytes() == world.claude_md.read_bytes() == own


@pytest.mark.parametrize(
    "own",
    ["<!-- open\nmine\n", "```\ncode\n", "<!-- promote-memory:begin -->\n", "x\n".encode("utf-16")],
)
def test_a_claude_md_that_a_block_would_change_is_left_alone(world, own):
    before = world.write(world.claude_md, own).read_bytes()
    world.write(world.learnings, GLOBAL)
    assert "Cannot add a lesson to CLAUDE.md" in world.ok("apply")
    assert world.claude_md.read_bytes() == before


def test_the_users_symlink_is_written_through(world, home):
    real = world.write(home.path / "dotfiles" / "CLAUDE.md", "mine\n")
    world.write(world.learnings, GLOBAL)
    world.claude_md.symlink_to(real)
    world.ok("apply")
    assert world.claude_md.is_symlink()
    assert "Back up" in world.read(real)


def test_a_repositorys_symlink_does_not_lead_outside(world, home):
    outside = world.write(home.path / "private" / "errors.md", error())
    (world.root / "memory").symlink_to(outside.parent)
    (world.root / ".claude").symlink_to(outside.parent)
    world.write(world.learnings, learning())
    assert "links outside the repository" in world.ok("apply", "--team", "LEARN-20260301-001")
    world.ok("apply", "--from", world.root / "memory" / "errors.md")
    assert (os.listdir(outside.parent), world.read(outside)) == (["errors.md"], error())


def test_a_removed_line_returns_only_on_request(world):
    world.write(world.errors, error())
    world.ok("apply")
    world.write(world.memory_md, "")
    world.append(world.errors, error(2))
    world.ok("apply")
    assert world.lines() == []
    world.ok("edit", "ERR-20260301-001", "--restore")
    assert len(world.lines()) == 1


def test_undo_restores_every_byte_and_holds_the_entries_until_named_or_changed(world):
    world.write(world.errors, distinct_errors(2) + GLOBAL)
    before = world.snapshot()
    world.ok("apply")
    world.ok("undo")
    assert world.snapshot() == before
    assert world.codes() == ["held"] * 3
    world.replace(world.errors, "worker2", "worker9")
    assert world.codes() == ["held", "qualified", "held"]
    assert world.codes("ERR-20260301-001")[0] == "qualified"
    assert "Nothing to undo" in world.ok("undo")


def test_undo_after_outside_edits_removes_only_our_unedited_lines(world):
    world.write(world.errors, distinct_errors(2))
    world.ok("apply")
    world.replace(world.memory_md, "restart worker2", "gently restart worker2")
    world.append(world.memory_md, "- mine\n")
    assert "was edited since" in world.ok("undo")
    assert ["gently" in world.lines()[0], *world.lines()[1:]] == [True, "- mine"]
    assert world.codes() == ["held", "closed"]


def test_undo_keeps_a_lesson_that_later_entries_rest_on(world, home):
    other = World(home, "other")
    for place, number in ((world, 1), (other, 2)):
        place.write(place.learnings, learning(number, context="all projects"))
        place.ok("apply")
    before = world.snapshot()
    assert "later entries depend on it" in world.ok("undo")
    assert world.lines(world.claude_md) == ["- Back up the database first"]
    assert world.snapshot() == before


def test_undo_of_one_lesson_needs_no_database(world):
    world.write(world.errors, distinct_errors(2))
    world.ok("apply")
    (world.state / "history.db").unlink()
    world.ok("undo", "ERR-20260301-001")
    assert ["worker2" in line for line in world.lines()] == [True]
    assert world.codes() == ["held", "closed"]


def test_undo_leaves_other_projects_lines(world, home):
    other = World(home, "other")
    for place, text in ((world, GLOBAL), (other, learning(1, "Keep answers short", "any project"))):
        place.write(place.learnings, text)
        place.ok("apply")
    world.ok("undo")
    assert world.lines(world.claude_md) == ["- Keep answers short"]


def test_the_teams_journal_stays_unmarked_in_every_worktree_and_each_clone_is_its_own(world, home):
    world.write(".learnings/ERRORS.md", improving())
    world.write("CLAUDE.md", "See @.learnings/ERRORS.md\n")
    world.commit()
    report = world.ok("apply")
    assert "left unmarked" in report
    assert "already loads this journal" in report
    assert world.git("status", "--porcelain") == ""

    for name in ("one", "two"):
        world.git("worktree", "add", "-q", f"../{name}")
        assert World(home, name).codes() == ["closed"]
    world.git("clone", "-q", ".", "../clone")
    clone = World(home, "clone")
    assert clone.codes() == ["qualified"]

    world.settings("mark_tracked_journals: true")
    clone.ok("apply")
    assert "**Status**: promoted" in clone.read(".learnings/ERRORS.md")


def test_an_id_reused_on_another_branch_is_no_edit(world):
    world.write(".learnings/ERRORS.md", improving())
    world.commit()
    world.ok("apply")
    world.write(".learnings/ERRORS.md", improving(1, "Uploads time out", "Raise the proxy limit"))
    world.ok("apply")
    assert len(world.lines()) == 2


def test_the_older_plugins_journals_are_read_and_its_lessons_not_repeated(world):
    older = world.home.config / "projects" / str(world.root).replace("/", "-") / "memory"
    lint = error(2, "Lint fails", "old rules", "upgrade")
    world.write(
        older / "errors.md",
        error() + lint + distinct_errors(1, 3) + distinct_errors(1, 4, status="promoted"),
    )
    world.write(world.memory_md, "- [Tests hang in CI](errors/err_20260301_001.md) — use --run\n")
    note = world.write(
        world.memory / "errors" / "err_20260301_001.md", "---\nname: Tests hang\n---\nmine\n"
    )
    world.write(world.claude_md, "## 常见错误\n\n### Lint fails\n\n根因：old rules\n")

    world.ok("apply")

    assert ["worker3" in line for line in world.lines()] == [False, True]
    assert world.read(note).endswith("mine\n")
    assert "status:new" not in world.read(older / "errors.md")
    world.ok(*world.findings()["stranded"]["fix"].split()[1:])
    assert "worker4" in world.lines()[2]


def test_anothers_note_of_the_same_name_is_never_overwritten(world):
    note = world.write(world.memory / "errors" / "err_20260301_001.md", "about something else\n")
    world.write(world.errors, error())
    world.ok("apply")
    assert world.read(note) == "about something else\n"
    assert "err_20260301_001_" in world.lines()[0]


def test_the_library_returns_what_the_cli_prints(world):
    world.write(world.errors, error())
    assert promoter.plan(world.root) == world.json("plan")
    assert promoter.apply(world.root)["entries"][0]["action"] == "promote"
    assert promoter.status(world.root)["lessons"][0]["loaded"]
    assert promoter.undo(world.root)["changes"][0]["action"] == "undone"
    with pytest.raises(promoter.Refusal, match="no journal at"):
        promoter.plan(world.root, files=["missing.md"])


def test_undo_keeps_the_users_copy_of_a_line_and_a_note_that_they_wrote_in(world):
    world.write(world.errors, error() + GLOBAL)
    world.ok("apply")
    mine = "# Mine\n- Back up the database first\n"
    world.write(world.claude_md, mine + "\n" + world.read(world.claude_md))
    note = world.memory / "errors" / "err_20260301_001.md"
    world.append(note, "\nMy own words\n")
    world.ok("undo")
    assert (world.read(world.claude_md), world.lines()) == (mine, [])
    assert "My own words" in world.read(note)
