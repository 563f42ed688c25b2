"""One guard over the calls of a conversation."""

import pytest

from promoter.hosts.action import COMPACTED, DENIED, FAILED, RAN, REJECTED
from promoter.rules.guard_matching import Check
from promoter.rules.guard_steps import AT_THE_START, after_compaction, step
from tests.rules.guard_calls import call_of

COMMIT = "git commit -m x"
TESTED = {"command": ["git commit"], "needs": ["pytest or make test"]}


def verdicts(guard, *calls):
    """`!` for each occasion that fires, and `.` for each other. A call may have an outcome."""
    check, state, marks = Check(guard, False), AT_THE_START, ""
    for call in calls:
        text, outcome = (call, RAN) if isinstance(call, str) else call
        if text == COMPACTED:
            state = after_compaction(state)
        elif meaning := check.meaning_of(_call(text)):
            state, occasion = step(check, state, meaning, outcome)
            marks += ("!" if occasion.fires else ".") if occasion else ""
    return marks


def _call(text):
    kind, _, rest = text.partition(" ")
    if kind == "edit":
        return call_of("Edit", {"file_path": rest, "new_string": "x"})
    return call_of(rest, {}) if kind == "tool" else call_of("Bash", {"command": text})


def test_each_occasion_that_goes_ahead_needs_the_step_anew():
    assert verdicts(TESTED, COMMIT, "uv run pytest", COMMIT, COMMIT, "make test", COMMIT) == "!.!."


@pytest.mark.parametrize("outcome", [FAILED, REJECTED, DENIED])
def test_a_call_that_did_not_succeed_meets_no_need_and_uses_none_up(outcome):
    assert verdicts(TESTED, ("pytest", outcome), COMMIT) == "!"
    assert verdicts(TESTED, "pytest", (COMMIT, outcome), COMMIT) == ".."


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("pytest && git add . && git commit", ".!"),
        ("pytest 2>&1 | tail &&\n git commit", ".!"),
        ("(cd api && pytest) && git commit", ".!"),
        ("bash -c 'pytest && git commit'", ".!"),
        ("bash -c pytest && git commit", ".!"),
        ("pytest; git commit", "!!"),
        ("pytest\ngit commit", "!!"),
        ("pytest || git commit", "!!"),
        ("pytest & git commit", "!!"),
        ("(pytest; git commit) && true", "!!"),
        ("echo pytest && git commit", "!!"),
        ("(cd /other && pytest) && git commit", "!!"),
        ("git commit && pytest", "!."),
    ],
)
def test_a_step_in_the_same_call_counts_if_it_is_earlier_in_the_chain(script, expected):
    assert verdicts(TESTED, script, COMMIT) == expected


def test_every_need_must_be_met_in_any_order():
    guard = {**TESTED, "needs_edit": ["CHANGELOG.md or docs/"], "needs_tool": ["mcp__*review"]}
    steps = ["pytest", "edit docs/a.md", "tool mcp__team__review"]
    assert verdicts(guard, *steps, COMMIT, *reversed(steps), COMMIT) == ".."
    for left_out in steps:
        assert verdicts(guard, *(one for one in steps if one != left_out), COMMIT) == "!"


def test_after_an_edit_the_command_must_run_again():
    guard = {**TESTED, "after_edit": ["*.py"]}
    assert verdicts(guard, "edit a.md", "edit /other/a.py", ("edit a.py", FAILED), COMMIT) == ""
    assert verdicts(guard, "pytest", "edit a.py", (COMMIT, DENIED), "pytest", COMMIT) == "!."
    assert verdicts(guard, "edit a.py", "pytest", "edit a.md", COMMIT, COMMIT) == "."


def test_a_needed_edit_may_come_before_the_edit_that_calls_for_it():
    guard = {"command": ["git commit"], "after_edit": ["*.py"], "needs_edit": ["CHANGELOG.md"]}
    assert verdicts(guard, "edit CHANGELOG.md", "edit a.py", COMMIT, "edit a.py", COMMIT) == ".!"


@pytest.mark.parametrize(
    ("guard", "needed", "call"),
    [
        ({"command": ["git push"], "needs": ["git push --dry-run"]}, "git push -n", "git push"),
        ({"path": ["*.py"], "needs_edit": ["test_*.py"]}, "edit test_a.py", "edit a.py"),
        ({"tool": ["mcp__db*"], "needs_tool": ["*backup"]}, "tool mcp__db_backup", "tool mcp__db"),
    ],
)
def test_the_needed_step_is_no_occasion_itself(guard, needed, call):
    assert verdicts(guard, (call, DENIED), needed, call) == "!."


def test_a_needed_script_is_not_the_program_of_that_name():
    guard = {**TESTED, "needs": ["scripts/test"]}
    assert verdicts(guard, "test -f a", "other/test", COMMIT) == "!"
    for spelling in ("./scripts/test", "bash scripts/test", "cd scripts && ./test"):
        assert verdicts(guard, spelling, COMMIT) == "."


def test_a_reminder_comes_once_and_again_after_a_compaction():
    guard, plan = {"tool": ["ExitPlanMode"], "remind": True}, "tool ExitPlanMode"
    assert verdicts(guard, (plan, DENIED), plan, "tool Read", plan, COMPACTED, plan) == "!..!"


def test_a_reminder_of_a_step_waits_until_the_step_is_missing():
    assert verdicts({**TESTED, "remind": True}, "pytest", COMMIT, COMMIT, COMMIT) == ".!."


def test_a_compaction_forgets_no_step():
    assert verdicts(TESTED, "pytest", COMPACTED, COMMIT) == "."


def test_a_forbidding_guard_always_fires_and_an_allowed_use_is_a_kept_occasion():
    guard, forced = {"command": ["git push"], "with": ["--force"]}, ("git push -f", DENIED)
    assert verdicts(guard, forced, forced, forced, "git pull", "git push") == "!!!."
