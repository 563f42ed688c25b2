"""What is counted, and how it is said."""

import json
import os
import shutil

import pytest

from promoter.conversations.check_filter import CheckFilter
from tests.working import (
    COMMIT,
    TEST_FIRST,
    TESTED,
    counts,
    denied,
    edit,
    failed,
    row_of,
    watched,
    work,
)
from tests.world import World

NO_FORCE = ("Never force a push", ("--command", "git push", "--with=--force"))
NO_NPM = ("Use pnpm, not npm", ("--command", "npm install"))
FORCE = "git push --force"


def commit_on(world, day):
    world.git("init", "-q", "-b", "main")
    world.git("add", "-A")
    world.git("commit", "-q", "-m", "work", f"--date=2026-{day}T12:00:00+02:00")


def test_status_and_show_give_the_counts_the_check_and_the_latest_breach(world):
    lesson = watched(world)
    work(world, "a", "03-02", COMMIT * 4)
    work(world, "b", "03-12", [*TESTED * 4, "git commit -m first"])
    work(world, "c", "03-14", [failed("pytest"), "git commit -m second"])
    said = [
        "Followed 4 of 6 times; 0 of 4 before it was written",
        "Watch: `pytest` before `git commit`",
    ]
    latest = "2026-03-14  Bash: git commit -m second"
    in_status = [*said, f"Last broken {latest}"]
    assert "".join(f"      {line}\n" for line in in_status) in world.ok("status")
    said.append(f"Broken {latest}")
    shown = world.ok("show", lesson)
    assert "\n".join([*said, "Broken 2026-03-12  Bash: git commit -m first\n\n"]) in shown
    assert f"If the check is wrong: promote-memory guard {lesson} --off" in shown
    row = row_of(world)
    assert {key: row[key] for key in ("id", "file", "line", "before", "days")} == {
        "id": lesson,
        "file": str(world.memory_md),
        "line": 1,
        "before": {"occasions": 4, "kept": 0},
        "days": [["2026-03-02", 4, 0], ["2026-03-12", 5, 4], ["2026-03-14", 1, 0]],
    }


@pytest.mark.parametrize(
    ("rule", "calls", "standing", "summary"),
    [
        ((), [], "too_few", "no occasion yet"),
        ((), COMMIT, "too_few", "followed 0 of 1 time, too few to tell"),
        ((), TESTED * 4, "too_few", "followed 4 of 4 times, too few to tell"),
        ((), TESTED * 5, "followed", "followed 5 of 5 times"),
        ((), COMMIT * 3 + TESTED * 2, "often_broken", "followed 2 of 5 times"),
        (
            (),
            COMMIT * 20 + TESTED * 20,
            "followed",
            "followed 20 of 40 times, and 20 of the latest 20",
        ),
        (
            (),
            TESTED * 40 + COMMIT * 5,
            "often_broken",
            "followed 40 of 45 times, and 15 of the latest 20",
        ),
        (
            (),
            [denied(*COMMIT), denied(*COMMIT), *TESTED * 5, denied(*COMMIT)],
            "followed",
            "followed 5 of 5 times (4 unprompted, 1 after a denial)",
        ),
        ((), [denied(*COMMIT), *COMMIT], "too_few", "followed 0 of 1 time, too few to tell"),
        (
            NO_FORCE,
            [denied(FORCE), *["git push"] * 5],
            "followed",
            "followed 5 of 5 times (4 unprompted, 1 after a denial)",
        ),
        (NO_FORCE, [denied("git push")], "too_few", "no occasion yet"),
        (NO_FORCE, [denied(FORCE)] * 5, "too_few", "no occasion yet"),
        (NO_NPM, ["pnpm install"], "too_few", "not broken so far"),
        (NO_NPM, ["npm install"], "too_few", "broken once, too few to tell"),
        (NO_NPM, ["npm install"] * 3, "often_broken", "broken 3 times"),
        (
            NO_NPM,
            [denied("npm install")] * 2,
            "followed",
            "not broken so far, and stopped by a guard 2 times",
        ),
    ],
)
def test_the_words_for_the_counts(world, rule, calls, standing, summary):
    watched(world, *rule)
    work(world, "a", "03-12", calls)
    row = row_of(world)
    assert (row["standing"], row["summary"]) == (standing, summary)


def test_a_call_that_runs_after_its_reminder_is_one_breach_though_counted_in_between(world):
    watched(world, *NO_NPM)
    work(world, "a", "03-12", [denied("npm install")])
    assert counts(world) == (1, 1)
    work(world, "a", "03-12", ["npm install"])
    assert counts(world) == (0, 1)


def test_with_no_occasion_yet_the_earlier_count_says_what_it_is_of(world):
    watched(world)
    work(world, "a", "03-02", [*TESTED, *COMMIT * 2])
    assert row_of(world)["summary"] == "no occasion yet; followed 1 of 3 before it was written"


def test_a_bare_reminder_has_no_breaches(world):
    world.ok("guard", watched(world, check=()), "--command", "git commit", "--remind")
    work(world, "a", "03-12", [denied(*COMMIT), *COMMIT * 3])
    work(world, "b", "03-13", COMMIT)
    row = row_of(world)
    assert (row["summary"], row["breaches"]) == ("a reminder was due on 2 of 4 occasions", [])


def test_the_worst_come_first_and_status_lists_eight(world):
    kept_and_broken = [(0, 0)] * 4 + [(2, 0), (9, 0), (0, 1), (9, 1), (5, 5), (1, 9)]
    world.write("CLAUDE.md", "".join(f"- Rule {n}\n" for n in range(10)))
    for number, (kept, broken) in enumerate(kept_and_broken):
        name = f"tool{number}"
        world.ok("guard", f"CLAUDE.md:{number + 1}", "--command", name, "--with=-f", "--watch")
        work(world, "a", "03-12", [name] * kept + [f"{name} -f"] * broken)
    lines = [row["line"] for row in world.json("status")["followed"]]
    assert lines == [10, 9, 8, 7, 6, 5, 1, 2, 3, 4]
    text = world.ok("status")
    assert text.count("Watch: ") == 8 and "… and 2 more." in text


def test_a_tracked_line_is_dated_by_git_and_keeps_its_date_when_it_moves(world):
    rule = "- Run pytest before each commit, since the build is slow to tell\n"
    world.write("CLAUDE.md", "- Be brief\n")
    commit_on(world, "03-01")
    world.append("CLAUDE.md", rule)
    world.ok("guard", "CLAUDE.md:2", *TEST_FIRST, "--watch")
    work(world, "a", "03-02", COMMIT * 2)
    work(world, "b", "03-12", TESTED * 5)
    row = row_of(world)
    assert (row["written"], row["before"]) == (None, None)
    assert row["summary"] == "followed 5 of 7 times; some may be from before it was written"

    commit_on(world, "03-10")
    assert row_of(world)["summary"] == "followed 5 of 5 times; 0 of 2 before it was written"
    world.write("CLAUDE.md", f"# Rules\n\n- Be brief\n  {rule}")
    commit_on(world, "03-15")
    row = row_of(world)
    assert (row["id"], row["written"]) == ("./CLAUDE.md:4", "2026-03-10T10:00:00.000Z")


def test_the_first_commit_of_a_shallow_clone_gives_no_date(world):
    world.write("CLAUDE.md", "- Run pytest before each commit\n")
    commit_on(world, "03-01")
    world.write("other", "")
    commit_on(world, "03-15")
    world.git("clone", "-q", "--depth=1", world.root.as_uri(), "../shallow")
    clone = World(world.home, "shallow")
    clone.ok("guard", "CLAUDE.md:1", *TEST_FIRST, "--watch")
    assert row_of(clone)["written"] is None


def test_a_resumed_copy_counts_once_whenever_it_comes(world):
    watched(world)
    first = work(world, "a", "03-12", TESTED + COMMIT)
    shutil.copy(first, first.with_stem("b"))
    assert counts(world) == (1, 2)
    # This copy begins after the tests ran.
    world.write(first.with_stem("c"), "".join(first.read_text().splitlines(keepends=True)[2:]))
    work(world, "c", "03-13", TESTED)
    assert counts(world) == (2, 3)


def test_a_subagents_calls_count_and_meet_a_need(world):
    watched(world)
    work(world, "a/subagents/agent-1", "03-12", ["pytest"])
    work(world, "a", "03-12", COMMIT)
    assert counts(world) == (1, 1)
    work(world, "a/subagents/agent-2", "03-12", COMMIT)
    assert counts(world) == (1, 2)


def test_counts_and_watches_follow_a_project_that_moved(world):
    world.commit()
    watched(world, "Leave generated files alone", ("--path", "gen/*.py"))
    cleaned_up = work(world, "a", "03-12", [edit(world.root / "gen/a.py")])
    assert counts(world) == (0, 1)
    cleaned_up.unlink()
    work(world, "b", "03-13", [edit(world.root / "gen/b.py")])
    world.root.rename(world.root.with_name("moved"))
    moved = World(world.home, "moved")
    moved.ok("relink", world.root)
    work(moved, "c", "03-14", [edit(moved.root / "gen/c.py")])
    assert counts(moved) == (0, 3)


@pytest.mark.parametrize("place", ["../feature", ".claude/worktrees/feature"])
def test_the_calls_of_a_removed_worktree_count(world, place):
    world.commit()
    watched(world, "Leave generated files alone", ("--path", "/gen/*.py"))
    tree = (world.root / place).resolve()
    snapshot = {"type": "prompt_snapshot", "systemPrompt": [f"Your memory is in {world.memory}/"]}
    path = work(world, "a", "03-12", [edit(tree / "gen/a.py"), edit(tree / "src/a.py")], cwd=tree)
    world.append(path, f"{json.dumps({'type': 'attachment', 'attachment': snapshot})}\n")
    assert counts(world) == (0, 1)


def test_a_watch_on_the_users_own_file_counts_in_each_project_apart(world):
    text = "- Run pytest before each commit\n"
    world.write(world.claude_md, text)
    world.ok("guard", f"{world.claude_md}:1", *TEST_FIRST, "--watch")
    other = World(world.home, "other")
    work(world, "a", "03-12", TESTED)
    cleaned_up = work(other, "b", "03-12", COMMIT * 2)
    assert (counts(world), counts(other)) == ((1, 1), (0, 2))
    assert row_of(other)["id"] == os.path.join("~", ".claude", "CLAUDE.md:1")
    assert world.read(world.claude_md) == text

    cleaned_up.unlink()
    other.ok("add", "rule", "Indent with tabs", "--promote")
    assert counts(other) == (0, 2)


def test_a_watch_on_a_projects_line_stays_in_that_project(world):
    other = World(world.home, "other")
    for one in (world, other):
        one.write("CLAUDE.md", "- Run pytest before each commit\n")
    world.ok("guard", "CLAUDE.md:1", *TEST_FIRST, "--watch")
    assert other.json("status")["followed"] == []
    assert "Followed: nothing is counted yet; /tidy-memory starts that." in other.ok("status")


@pytest.mark.parametrize(
    "check",
    [
        ("--command", "npm install"),
        ("--command", "测试"),
        ("--adds", "TODO"),
        ("--path", "*.MD", "--adds", "a long text"),
        ("--path", "*"),
        ("--path", "{src,lib}/*.[pr]y"),
        ("--tool", "*plan*", "--needs-tool", "mcp__*"),
        ("--tool", "Bash", "--needs-edit", "README.MD"),
        ("--command", "git commit", "--after-edit", "*.py", "--needs", "pytest or tox"),
    ],
)
def test_passing_over_checks_by_their_words_changes_no_count(world, monkeypatch, check):
    lesson = watched(world, check=())
    calls = ["npm i", "测试", edit(world.root / "README.MD"), edit("src/a.py", "TODO"), "tox"]
    calls += [*COMMIT, ("mcp__docs__read", {}, ""), ("ExitPlanMode", {}, "")]
    work(world, "a", "03-12", calls)
    sifted = world.json("guard", lesson, *check, "--dry-run")["replay"]
    monkeypatch.setattr(CheckFilter, "keys_for", lambda *_: {""})
    assert sifted["occasions"]
    assert world.json("guard", lesson, *check, "--dry-run")["replay"] == sifted
