"""The pages on which a model writes watches, and tries them."""

import json

import pytest

from evals.rig.transcripts import bash_call, tool_call

RULES = "# Work\n- Run the tests before each commit\n\n```sh\nmake test\n```\n- Be brief\n"
TESTED = {"command": ["git commit"], "needs": ["make test"]}
WATCH = [{"id": "w1", "do": "watch", "check": TESTED}]
SECRET = "ghp_" + "a1B2c3D4e5" * 4


@pytest.fixture
def busy(world):
    world.write("CLAUDE.md", RULES)
    commands = ["make test", "git commit -m a", f"just ci {SECRET}", "git commit -m b"]
    calls = (
        bash_call(f"c{n}", one, "", False, cwd=str(world.root)) for n, one in enumerate(commands)
    )
    world.write(world.memory.parent / "past.jsonl", "".join(calls))
    return world


def answered(world, *answers, verb="tidy", first=None):
    """What the command prints after these answers to its pages."""
    text = first or world.ok("tidy")
    plan = text.split()[1]
    for page, answer in enumerate(answers, 1):
        text = world.ok(verb, "--plan", plan, "--page", page, "--decisions", json.dumps(answer))
    return text


def counts(world):
    return [(row["kept"], row["occasions"]) for row in world.json("status")["followed"]]


def reasons(world):
    return [one["reason"] for one in world.json("status")["not_counted"]]


def test_the_page_has_its_instructions_the_usual_commands_and_a_lines_surroundings(busy):
    page = answered(busy, [])

    assert "HOW TO ANSWER\n  You write watches" in page
    assert "git commit, just ci, make test" in page
    assert "| # Work\nw1| - Run the tests before each commit\n| ```sh\n| make test" in page


def test_a_watch_is_tried_and_kept_without_a_yes_or_a_change_to_any_file(busy):
    before = busy.snapshot()
    trial = answered(busy, [], WATCH)
    assert "git commit -m b" in trial
    assert "just ci" in trial
    assert SECRET not in trial
    assert counts(busy) == []

    assert "1 more rule is now counted" in answered(busy, [], WATCH, [])

    assert (counts(busy), reasons(busy)) == ([(1, 2)], ["no_call_shows_it"])
    assert busy.snapshot() == before
    assert not (busy.state / "guards").exists()


def test_the_trial_may_narrow_a_watch(busy):
    narrower = {**TESTED, "needs": ["make test or just ci"]}
    answered(busy, [], WATCH, [{"id": "t1", "do": "narrow", "check": narrower}])

    assert counts(busy) == [(2, 2)]


def test_the_trial_may_withdraw_a_watch_and_the_rule_is_not_asked_about_again(busy):
    answered(busy, [], WATCH, [{"id": "t1", "do": "withdraw"}])

    assert counts(busy) == []
    assert "PAGE 1 OF 1" in busy.ok("tidy")


def test_a_run_that_ends_before_the_trial_keeps_no_watch(busy):
    plan = answered(busy, []).split()[1]
    busy.ok("tidy", "--plan", plan, "--decisions", json.dumps(WATCH))

    assert (counts(busy), set(reasons(busy))) == ([], {"not_looked_at"})


def test_only_a_new_line_is_asked_about_later(busy):
    answered(busy, [], [])
    busy.append("CLAUDE.md", "- Never force a push\n")

    page = answered(busy, [])

    assert "\n| - Be brief\nw1| - Never force a push" in page


def test_a_dropped_watch_is_not_written_again(busy):
    busy.ok("guard", "CLAUDE.md:2", "--command", "git commit", "--watch")
    busy.ok("guard", "CLAUDE.md:2", "--off")

    assert "\n| - Run the tests" in answered(busy, [])


def test_a_project_without_past_calls_has_no_such_page(world):
    world.write("CLAUDE.md", RULES)

    assert "PAGE 1 OF 1" in world.ok("tidy")


def test_edits_alone_are_past_calls(world):
    world.write("CLAUDE.md", RULES)
    edit = tool_call("c", "Write", {"file_path": "a.py", "content": ""}, cwd=str(world.root))
    world.write(world.memory.parent / "past.jsonl", edit)

    assert "PAGE 1 OF 2" in world.ok("tidy")


@pytest.mark.parametrize(
    ("check", "cause"),
    [({"needs": ["make"]}, "needs a command"), ({"command": [f"curl {SECRET}"]}, "holds a secret")],
)
def test_a_bad_check_is_refused(busy, check, cause):
    plan = answered(busy, []).split()[1]
    answer = json.dumps([{**WATCH[0], "check": check}])

    assert cause in busy.refused("tidy", "--plan", plan, "--page", 2, "--decisions", answer)


def test_a_run_gives_its_new_lesson_a_watch_and_undo_takes_both_back(busy):
    busy.write("CLAUDE.md", "")
    said = "Content: run `make test` before a commit\nApplicable context: this repository\n"
    busy.write(busy.learnings, f"LEARN-20260301-001 | status:new | Tests\n{said}")
    _, [card], text = busy.brief()
    words = {"title": "Committing", "rule": "Run `make test` before each commit."}
    promote = [{"id": card["id"], "do": "promote", **words}]

    report = answered(busy, promote, WATCH, [], verb="apply", first=text)

    assert "1 more rule is now counted" in report
    assert [row["id"][:2] for row in busy.json("status")["followed"]] == ["L-"]
    busy.ok("undo")
    assert counts(busy) == []
