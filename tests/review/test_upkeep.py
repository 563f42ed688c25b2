import json
import re
import shlex

import pytest

from tests.entries import distinct_errors, error, improving, learning
from tests.world import World


def mend(world, code):
    assert world.run("status", "--check").status == 1
    world.ok(*shlex.split(world.findings()[code]["fix"])[1:])
    assert code not in world.findings()


@pytest.fixture
def promoted(world):
    world.write("scripts/ci.sh", "")
    world.write(world.errors, error(fix="always pass --run in scripts/ci.sh"))
    world.ok("apply")
    assert world.run("status", "--check").status == 0
    return world


@pytest.mark.parametrize(
    ("code", "damage"),
    [
        ("line_missing", lambda w: w.write(w.memory_md, "")),
        ("dead_link", lambda w: (w.memory / "errors" / "err_20260301_001.md").unlink()),
        ("path_gone", lambda w: (w.root / "scripts" / "ci.sh").unlink()),
        ("duplicate", lambda w: w.write(w.claude_md, "- Pass --run in scripts/ci.sh\n")),
        ("conflict", lambda w: w.write(w.claude_md, "- Never pass --run in scripts/ci.sh\n")),
        (
            "retired_loads",
            lambda w: (
                w.ok("retire", "ERR-20260301-001"),
                w.write(w.memory_md, "- [x](errors/err_20260301_001.md) — y\n"),
            ),
        ),
    ],
)
def test_each_finding_comes_with_the_command_that_mends_it(promoted, code, damage):
    damage(promoted)
    mend(promoted, code)


def test_a_line_past_the_cut_is_not_loaded_and_costs_nothing(promoted):
    assert promoted.json("status")["cost"]["characters"] == len(promoted.read(promoted.memory_md))
    promoted.write(promoted.memory_md, "- x\n" * 200 + promoted.read(promoted.memory_md))
    status = promoted.json("status")
    assert (status["lessons"][0]["loaded"], status["cost"]["characters"]) == (False, 0)
    assert "past_cut" in promoted.findings()


@pytest.mark.parametrize(
    "line",
    [
        "* CI: see [this](errors/err_20260301_001.md)",
        "- CI tests hang unless scripts/ci.sh is passed --run; the watcher never exits",
    ],
)
def test_a_reworded_line_is_still_recognised(promoted, line):
    promoted.write(promoted.memory_md, f"# Index\n\n{line}\n")
    (lesson,) = promoted.json("status")["lessons"]
    assert (lesson["loaded"], lesson["edited"], promoted.findings()) == (True, True, {})


def test_retiring_leaves_a_line_that_holds_more_than_our_lesson(promoted):
    merged = "- CI: [hangs](errors/err_20260301_001.md) and [secrets](ci.md)\n"
    promoted.write(promoted.memory_md, merged)
    assert "edit it by hand" in promoted.ok("retire", "ERR-20260301-001")
    assert promoted.read(promoted.memory_md) == merged


@pytest.mark.parametrize(
    "change",
    [
        ["retire", "--reason", "gone"],
        ["edit", "--rule", "Set CI."],
        ["edit", "--pin"],
        ["apply", "--global"],
        ["apply", "--team"],
    ],
)
def test_every_change_can_be_undone(promoted, change):
    before = promoted.snapshot()
    is_flag_first = change[0] == "apply"
    promoted.ok(*change, "ERR-20260301-001") if is_flag_first else promoted.ok(
        change[0], "ERR-20260301-001", *change[1:]
    )
    assert promoted.snapshot() != before
    promoted.ok("undo")
    assert promoted.snapshot() == before


def test_log_tells_what_happened_and_what_was_in_force(promoted):
    promoted.on("2026-04-01").ok("edit", "ERR-20260301-001", "--rule", "Set CI.")
    promoted.on("2026-05-01").ok("retire", "ERR-20260301-001", "--reason", "we left vitest")

    events = promoted.json("log", "ERR-20260301-001")["events"]
    assert [(e["date"], e["action"]) for e in events] == [
        ("2026-03-20", "promoted"),
        ("2026-04-01", "reworded"),
        ("2026-05-01", "retired"),
    ]
    assert events[-1]["reason"] == "we left vitest"
    assert "--run" in promoted.ok("log", "--at", "2026-03-31")
    assert "Set CI." in promoted.ok("log", "--at", "2026-04-30")
    assert promoted.json("log", "--at", "2026-05-01")["lessons"] == []
    assert "YYYY-MM-DD" in promoted.refused("log", "--at", "May")
    (promoted.state / "history.db").unlink()
    assert [e["action"] for e in promoted.json("log")["events"]] == ["promoted", "retired"]


def test_a_lesson_of_two_repositories_is_proposed_and_replaces_our_copies(world, home):
    other, third = World(home, "other"), World(home, "third")
    world.write(world.learnings, learning())
    world.ok("apply")
    world.commit()
    world.git("worktree", "add", "-q", "../tree")
    assert World(home, "tree").json("status", "--all")["proposals"] == []
    other.write(other.learnings, learning(content="Always back up the database first."))
    other.ok("apply")
    claudes = (
        "---\nname: b\ndescription: Back up the database first\nmetadata:\n  type: feedback\n---\n"
    )
    note = third.write(third.memory / "backups.md", claudes)
    before = world.snapshot()

    overview = other.json("status", "--all")
    (proposal,) = overview["proposals"]
    assert len(overview["projects"]) == len(proposal["evidence"]) == 3
    world.ok(*proposal["fix"].split()[1:])

    assert (len(world.lines(world.claude_md)), world.lines(), other.lines()) == (1, [], [])
    assert (third.read(note), other.codes()) == (claudes, ["closed"])
    assert other.json("status", "--all")["proposals"] == []
    world.ok("undo")
    assert world.snapshot() == before


@pytest.mark.parametrize("folder", ["{home}", "/Users/x"])
def test_a_team_lesson_has_no_home_paths_and_marks_the_tracked_journal(world, folder):
    fix = f"Run {world.root}/bin/setup, not {folder.format(home=world.home.path)}/setup"
    world.write(".learnings/ERRORS.md", improving(fix=fix))
    world.write("AGENTS.md", "# Agents\n")
    world.commit()
    world.settings("team_file: AGENTS.md")

    world.ok("apply", "--team", "ERR-20260301-001")

    assert world.lines("AGENTS.md")[0].endswith("Run bin/setup, not ~/setup")
    assert "**Promoted**: AGENTS.md" in world.read(".learnings/ERRORS.md")
    world.write("CLAUDE.md", "ours\n")
    assert "@AGENTS.md" in world.findings()["not_loaded"]["fix"]


@pytest.mark.parametrize("team_file", ["../outside.md", "docs/../../outside.md", "{outside}"])
def test_a_notes_team_file_may_not_leave_the_repository(world, team_file):
    world.write(world.learnings, learning())
    world.ok("apply", "--team", "LEARN-20260301-001")
    outside = world.write(world.root.parent / "outside.md", world.read(".claude/rules/lessons.md"))
    note = world.memory / "learnings" / "learn_20260301_001.md"
    world.replace(note, ".claude/rules/lessons.md", team_file.format(outside=outside))
    before = world.snapshot()

    world.run("retire", "LEARN-20260301-001")

    assert world.snapshot() == before
    assert "`team-file` lies outside the repository" in world.ok("status")


def tidy_command(world, decide):
    brief = world.ok("tidy")
    names = re.findall(r'"id": "(L-\w+)"', brief)
    return "tidy", "--plan", brief.split()[1], "--decisions", json.dumps(decide(*names))


def preview_tidy(world, decide):
    return world.json(*tidy_command(world, decide))


def test_tidy_applies_exactly_the_previewed_diff(world):
    world.write(world.errors, distinct_errors(4))
    world.ok("apply")
    before = world.snapshot()
    preview = preview_tidy(
        world,
        lambda a, b, c, d: [
            {"id": a, "do": "reword", "rule": "Restart `worker1` or `worker2`."},
            {"id": b, "do": "merge", "into": a},
            {"id": c, "do": "retire", "reason": "gone"},
            {"id": d, "do": "global"},
        ],
    )
    assert world.snapshot() == before

    assert world.json("tidy", "--accept", preview["token"])["diff"] == preview["diff"]
    assert [line.partition("— ")[2] for line in world.lines()] == [
        "Restart `worker1` or `worker2`."
    ]
    assert "worker4" in world.read(world.claude_md)


@pytest.mark.parametrize(
    "decide",
    [
        lambda pinned, other: [{"id": pinned, "do": "retire", "reason": "gone"}],
        lambda pinned, other: [{"id": pinned, "do": "merge", "into": other}],
    ],
    ids=["retire", "merge"],
)
def test_tidy_may_not_take_a_pinned_lesson_away(world, decide):
    world.write(world.errors, distinct_errors(2))
    world.ok("apply")
    world.ok("edit", "ERR-20260301-001", "--pin")
    assert "is pinned" in world.refused(*tidy_command(world, decide))


@pytest.mark.parametrize("rule", ["Run `make clean` first.", "Pass --force."])
def test_tidy_may_not_invent_a_command(promoted, rule):
    command = tidy_command(promoted, lambda a: [{"id": a, "do": "reword", "rule": rule}])
    assert "its evidence does not" in promoted.refused(*command)


def test_tidy_is_refused_if_the_files_changed_meanwhile(promoted):
    preview = preview_tidy(promoted, lambda a: [{"id": a, "do": "retire", "reason": "gone"}])
    promoted.append(promoted.memory_md, "- mine\n")
    assert "changed" in promoted.refused("tidy", "--accept", preview["token"])
    assert len(promoted.lines()) == 2


def test_tidying_is_suggested_at_most_weekly(promoted):
    def suggests(day):
        return "/tidy-memory" in promoted.on(day).hook("start", source="startup").get(
            "systemMessage", ""
        )

    assert [suggests(f"2026-04-{day}") for day in (18, 19, 25, 26)] == [False, True, False, True]
    promoted.on("2026-03-21").settings("memory_lessons: 1")
    assert "1 of 1 memory lessons" in promoted.json("status")["tidy"]


def test_six_months_in_three_projects(home):
    projects = [World(home, name) for name in ("shop", "blog", "tools")]
    shop, blog, tools = projects
    shop.settings("memory_lessons: 8")
    ever = set()

    def compact():
        kept = [re.sub(r" \(cause.*", "", line) for line in reversed(shop.lines()[1:])]
        shop.write(shop.memory_md, "\n".join(["# Compacted", *kept, ""]))

    def accept_proposal():
        tools.ok(*tools.json("status", "--all")["proposals"][0]["fix"].split()[1:])

    upsets = {
        2: compact,
        3: lambda: blog.replace(blog.memory_md, "restart", "by hand: restart"),
        4: lambda: ((tools.root / "run.sh").unlink(), next(blog.memory.glob("errors/*")).unlink()),
        5: accept_proposal,
    }
    tools.write("run.sh", "")
    tools.write(tools.errors, error(999, "Nothing starts", "no mode", "chmod run.sh"))
    for project in (shop, blog):
        project.write(project.learnings, learning())

    for month in range(1, 7):
        for number, project in enumerate(projects):
            priority = "critical" if month == 6 else "medium"
            project.append(
                project.errors, distinct_errors(2, 100 * number + 10 * month, priority=priority)
            )
            report = project.on(f"2026-{month + 3:02}-01").ok("apply")
            for command in re.findall(r"promote-memory (retire .*|apply \S+$)", report, re.M):
                project.ok(*shlex.split(command))
            ever |= {lesson["id"] for lesson in project.json("status")["lessons"]}
        upsets.get(month, list)()
        for project in projects:
            for code in list(project.findings()):
                if project.run(*shlex.split(project.findings()[code]["fix"])[1:]).status:
                    project.ok("retire", project.findings()[code]["id"], "--reason", "no room")

    statuses = [project.json("status") for project in projects]
    live = {lesson["id"]: lesson for status in statuses for lesson in status["lessons"]}
    retired = {lesson["id"]: lesson for status in statuses for lesson in status["retired"]}
    assert ever <= live.keys() | retired.keys()
    assert all(lesson["loaded"] for lesson in live.values())
    assert {"made room", "run.sh is gone"} <= {lesson["reason"] for lesson in retired.values()}
    assert [status["findings"] for status in statuses] == [[], [], []]
    assert [len(project.lines()) for project in projects] == [8, 8, 8]
    assert len(shop.lines(shop.claude_md)) == 1
    assert all(set(project.codes()) == {"closed", "budget"} for project in projects)
    assert "by hand: restart" in blog.read(blog.memory_md)


def test_rewording_takes_an_echoing_title_along_and_clears_a_recurrence(world):
    world.ok("add", "rule", "Use npm for installs")
    world.write(world.errors, error(error="fatal: the watcher is stuck"))
    world.ok("apply")
    world.on("2026-03-21").fail("a", "fatal: the watcher is stuck")
    world.ok("edit", "RULE-20260320-001", "--rule", "Use yarn for installs")
    assert "npm" not in world.read(world.memory_md)
    mend(world.on("2026-03-22"), "recurring")


def test_a_team_lesson_stays_in_its_file_when_the_setting_changes(world):
    world.write(world.learnings, learning())
    world.ok("apply", "--team", "LEARN-20260301-001")
    world.settings("team_file: AGENTS.md")
    assert world.findings() == {}
    world.ok("retire", "LEARN-20260301-001")
    assert world.lines(".claude/rules/lessons.md") == []
