"""Guards that depend on what a conversation has done so far."""

import pytest

from tests.case_blind_disk import ignore_case_under
from tests.hooks.conversation import COMMIT, TESTS, TESTS_FIRST, Conversation, guard

FAILED = "Exit code 1\n1 failed"


@pytest.fixture(params=["written", "lagging", "missing"])
def claude(request, claude):
    """The answers are the same whether the transcript is up to date, far behind or not there."""
    if request.param == "lagging":
        claude.run("true")
    claude.lags = request.param != "written"
    yield claude
    assert "hook_fault" not in claude.world.findings()


def test_a_denial_names_the_rule_and_the_steps_that_are_missing(world, claude):
    guard(world, *TESTS_FIRST, "--needs", "git pull or git fetch")
    claude.run(TESTS)

    assert claude.run(COMMIT) == "deny"
    assert (
        "- Run the tests before a commit\n  First run `git pull` or `git fetch`." in claude.reason
    )
    claude.run("git fetch")
    assert claude.run(COMMIT) == "pass"


def test_a_failed_run_does_not_count(world, claude):
    guard(world, *TESTS_FIRST)
    claude.run(TESTS, error=FAILED)
    assert claude.run(COMMIT) == "deny"


@pytest.mark.parametrize("mode", [(), ("--remind",)])
def test_a_run_that_another_guard_denied_does_not_count(world, claude, mode):
    guard(world, *TESTS_FIRST)
    guard(world, "--command", "pytest", "--with=-x", *mode, rule="Let every test run")
    assert [claude.run("pytest -x"), claude.run(COMMIT)] == ["deny", "deny"]


def test_a_commit_that_failed_uses_up_no_step(world, claude):
    guard(world, *TESTS_FIRST)
    claude.run(TESTS)
    assert [claude.run(COMMIT, error=FAILED), claude.run(COMMIT)] == ["pass", "pass"]


def test_a_subagents_run_counts_and_another_conversations_does_not(world, claude):
    guard(world, *TESTS_FIRST)
    Conversation(world, "two").run(TESTS)
    assert claude.run(COMMIT) == "deny"
    claude.run(TESTS, agent="a1")
    assert claude.run(COMMIT) == "pass"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (f"{TESTS} && git add . && {COMMIT}", "pass"),
        (f"uv run {TESTS} && {COMMIT}", "pass"),
        (f"{TESTS}; {COMMIT}", "deny"),
        (f"{TESTS} || {COMMIT}", "deny"),
        (f"{COMMIT} && {TESTS}", "deny"),
    ],
)
def test_a_step_counts_earlier_in_the_same_chain(world, claude, command, expected):
    guard(world, *TESTS_FIRST)
    assert claude.run(command) == expected


def test_after_an_edit_the_step_must_come_again(world, claude):
    guard(world, *TESTS_FIRST, "--after-edit", "src/**")
    claude.edit("README.md")
    assert claude.run(COMMIT) == "pass"
    claude.run(TESTS)
    claude.edit("src/a.py")
    assert claude.run(COMMIT) == "deny"
    claude.run(TESTS)
    assert claude.run(COMMIT) == "pass"


def test_an_edit_can_be_needed(world, claude):
    guard(world, "--command", "git commit", "--needs-edit", "CHANGELOG.md")
    claude.edit("README.md")
    assert claude.run(COMMIT) == "deny"
    assert "First edit `CHANGELOG.md`." in claude.reason
    claude.edit("CHANGELOG.md")
    assert claude.run(COMMIT) == "pass"


def test_a_tool_can_be_the_occasion_and_the_step(world, claude):
    guard(world, "--tool", "ExitPlanMode", "--needs-tool", "mcp__review__*")
    assert claude.call("ExitPlanMode", {"plan": "x"}) == "deny"
    assert claude.call("mcp__review__plan", {}) == "pass"
    assert claude.call("ExitPlanMode", {"plan": "x"}) == "pass"


def test_the_third_denial_asks_and_the_step_ends_the_asking(world, claude):
    guard(world, *TESTS_FIRST, "--after-edit", "*.py")
    claude.edit("a.py")
    again = [claude.call("Bash", {"command": COMMIT, "description": n}) for n in "abcd"]
    assert again == ["deny", "deny", "ask", "ask"]
    assert "First run `pytest`" in claude.reason
    claude.edit("a.py")
    claude.run(TESTS)
    assert claude.run(COMMIT) == "pass"
    claude.edit("a.py")
    assert claude.run(COMMIT) == "deny"


def test_a_call_that_is_reworded_each_time_ends_in_a_question_too(world, claude):
    guard(world, *TESTS_FIRST)
    assert [claude.run(f"git commit -m {n}") for n in range(5)] == ["deny"] * 4 + ["ask"]


@pytest.mark.parametrize("flags", [(), ("--after-edit", "*.py")])
def test_a_guard_that_forbids_always_denies(world, claude, flags):
    guard(world, *TESTS_FIRST)
    guard(world, "--command", "git commit", *flags, rule="Leave commits to me")
    claude.edit("a.py")
    assert {claude.run(COMMIT) for _ in range(6)} == {"deny"}
    assert "First run" not in claude.reason


def test_a_reminder_comes_once_in_each_conversation(world, claude):
    guard(world, "--command", "git commit", "--remind", rule="Keep subjects short")
    assert claude.run(COMMIT) == "deny"
    assert "Keep subjects short" in claude.reason
    guard(world, "--command", "git push", "--remind", rule="Push to your own branch")
    assert [claude.run(COMMIT), claude.run("git commit --amend")] == ["pass", "pass"]
    assert Conversation(world, "two").run(COMMIT) == "deny"


def test_a_reminder_is_not_used_up_by_a_call_that_was_forbidden(world, claude):
    guard(world, "--command", "git commit", "--remind", rule="Keep subjects short")
    guard(world, "--command", "git commit", "--with=-n", "--after-edit=*.py", rule="Run the hooks")
    claude.edit("a.py")
    assert [claude.run(one) for one in (f"{COMMIT} -n", COMMIT, COMMIT)] == ["deny", "deny", "pass"]


def test_a_command_in_the_monitor_tool_is_an_occasion_and_a_step(world, claude):
    guard(world, *TESTS_FIRST)
    answers = [claude.call("Monitor", {"command": one}) for one in (COMMIT, TESTS, COMMIT)]
    assert answers == ["deny", "pass", "pass"]


def test_a_path_minds_case_only_where_the_disk_does(world, claude, monkeypatch):
    guard(world, "--path", "gen/**")
    if not (world.root / "claude.MD").exists():
        assert claude.edit("GEN/a.py") == "pass"
    with monkeypatch.context() as patch:
        ignore_case_under(world.root.parent, patch)
        assert claude.edit("GEN/a.py") == "deny"
