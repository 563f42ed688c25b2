"""How the guard hook reads a transcript that lags, and what it does when it can keep nothing."""

import pytest

from promoter.hooks import guard_history
from promoter.store import files, guard_progress
from tests.hooks.conversation import COMMIT, TESTS, TESTS_FIRST, Conversation, guard

REJECTED = "The user doesn't want to proceed with this tool use."
REMINDER = ("--command", "git commit", "--remind")


@pytest.mark.parametrize("lags", [False, True], ids=["written", "missing"])
def test_each_commit_needs_its_own_run(world, claude, lags):
    guard(world, *TESTS_FIRST)
    claude.lags = lags
    answers = [claude.run(one) for one in (TESTS, COMMIT, COMMIT, TESTS, COMMIT)]
    assert answers == ["pass", "pass", "deny", "pass", "pass"]


@pytest.mark.parametrize("agent", ["", "a1"])
def test_a_step_from_before_the_guard_counts(world, claude, agent):
    guard(world, "--command", "git push", "--needs", "git fetch", rule="Fetch first")
    claude.run(TESTS, agent=agent)
    claude.run("git push")
    guard(world, *TESTS_FIRST)
    assert claude.run(COMMIT) == "pass"


def test_it_waits_for_a_step_that_it_did_not_see(world, claude, hooks_time):
    claude.lags = True
    claude.run(TESTS)
    guard(world, *TESTS_FIRST)
    hooks_time.meanwhile = lambda: hooks_time.now >= 0.25 and claude.catch_up()
    assert claude.run(COMMIT) == "pass"


def test_it_waits_to_see_that_the_user_rejected_the_step(world, claude, hooks_time):
    guard(world, *TESTS_FIRST)
    claude.lags, hooks_time.meanwhile = True, claude.catch_up
    claude.run(TESTS, error=REJECTED)
    assert claude.run(COMMIT) == "deny"


def test_it_waits_to_see_that_a_commit_used_up_the_step(world, claude, hooks_time):
    guard(world, *TESTS_FIRST)
    claude.run(TESTS)
    claude.lags, hooks_time.meanwhile = True, claude.catch_up
    assert [claude.run(COMMIT), claude.run(COMMIT)] == ["pass", "deny"]


def test_a_rejected_commit_that_is_not_written_yet_uses_up_no_step(world, claude):
    guard(world, *TESTS_FIRST)
    claude.run(TESTS)
    claude.lags = True
    assert [claude.run(COMMIT, error=REJECTED), claude.run(COMMIT)] == ["pass", "pass"]


def test_a_commit_that_is_not_written_yet_may_have_taken_the_edit(world, claude):
    guard(world, *TESTS_FIRST, "--after-edit", "*.py")
    claude.edit("a.py")
    claude.lags = True
    assert [claude.run(f"{TESTS} && {COMMIT}"), claude.run(COMMIT)] == ["pass", "pass"]


@pytest.mark.parametrize("lines", range(6))
def test_a_transcript_that_stops_at_any_line_causes_no_denial(world, claude, lines):
    guard(world, *TESTS_FIRST, "--after-edit", "*.py")
    claude.lags = True
    claude.edit("a.py")
    claude.run(TESTS)
    assert claude.run(COMMIT, error="Exit code 1") == "pass"
    claude.catch_up(lines)
    assert claude.run(COMMIT) == "pass"


def test_a_run_that_a_subagent_has_not_finished_does_not_count(world, claude):
    guard(world, *TESTS_FIRST)
    claude.lags = True
    claude.run(TESTS, agent="a1")
    claude.catch_up(1)
    assert claude.run(COMMIT) == "deny"


def test_a_subagents_file_may_lag_behind_the_conversations(world, claude):
    guard(world, *TESTS_FIRST, "--needs", "ruff")
    claude.lags = True
    claude.run(TESTS, agent="a1")
    claude.lags, claude.unwritten = False, []
    assert [claude.run("ruff"), claude.run(COMMIT)] == ["pass", "pass"]


def test_a_step_that_never_shows_does_not_count_for_ever(world, claude):
    guard(world, *TESTS_FIRST)
    claude.run("true")
    world.hook("guard", **claude.event("Bash", {"command": TESTS}))
    assert [claude.run(COMMIT), claude.run(COMMIT)] == ["pass", "deny"]


def test_it_waits_only_in_doubt_and_not_twice_for_a_transcript_that_stands_still(
    world, claude, hooks_time
):
    guard(world, *TESTS_FIRST)
    assert [claude.run(TESTS), claude.run(COMMIT), hooks_time.now] == ["pass", "pass", 0]
    claude.lags = True
    for _ in range(3):
        assert [claude.run(TESTS), claude.run(COMMIT)] == ["pass", "pass"]
        assert 0 < hooks_time.now <= 0.3


def test_a_half_written_line_is_read_again(world, claude):
    guard(world, "--command", "git commit", "--needs", "pytest", "--needs", "ruff")
    claude.lags = True
    claude.run(TESTS, error=REJECTED)
    claude.catch_up(1)
    path, line = claude.unwritten.pop()
    world.append(path, line[:20])
    world.hook("guard", **claude.event("Bash", {"command": "ruff"}))
    world.append(path, line[20:])
    assert claude.run(COMMIT) == "deny"


@pytest.mark.parametrize("lags", [False, True], ids=["written", "missing"])
def test_a_reminder_comes_again_after_a_compaction(world, claude, lags):
    guard(world, *REMINDER)
    claude.lags = lags
    for _ in range(2):
        assert [claude.run(COMMIT), claude.run(COMMIT)] == ["deny", "pass"]
        claude.compact()


def test_a_compaction_that_is_written_late_brings_one_reminder(world, claude):
    guard(world, *REMINDER)
    claude.run(COMMIT)
    claude.lags = True
    claude.compact()
    answers = [claude.run(COMMIT)]
    claude.catch_up()
    answers += [claude.run(COMMIT), claude.run(COMMIT)]
    assert answers.count("deny") == 1


def test_a_commit_from_before_the_guard_was_no_reminder(world, claude):
    claude.run(COMMIT)
    guard(world, *REMINDER)
    assert claude.run(COMMIT) == "deny"


def test_a_yes_holds_for_one_call(world, claude):
    guard(world, *TESTS_FIRST)
    answers = [claude.run(COMMIT, says_yes=attempt == 2) for attempt in range(4)]
    assert answers == ["deny", "deny", "ask", "deny"]


def test_a_step_in_a_call_that_the_user_allowed_counts_at_once(world, claude):
    guard(world, *TESTS_FIRST)
    guard(world, "--command", "pytest", "--ask", rule="Ask before the slow tests")
    claude.lags = True
    assert [claude.run(TESTS, says_yes=True), claude.run(COMMIT)] == ["ask", "pass"]


def test_what_is_kept_is_bounded_and_holds_no_text_of_a_call(world, claude, monkeypatch):
    monkeypatch.setattr(guard_history, "MOST_PENDING", 2)
    monkeypatch.setattr(guard_progress, "MOST_CONVERSATIONS", 2)
    guard(world, *TESTS_FIRST, "--needs", "ruff")
    for name in "abc":
        Conversation(world, name).run(TESTS)
    claude.lags = True
    for command in ("ruff", *["pytest -k payroll"] * 5):
        claude.run(command)

    assert claude.run(COMMIT) == "pass"
    kept = [path.read_text() for path in world.state.glob("guard-progress/conversations/*")]
    assert len(kept) == 2
    assert not any("payroll" in text or text.count("toolu_") > 2 for text in kept)


def test_damaged_progress_is_read_again_from_the_transcript(world, claude):
    guard(world, *TESTS_FIRST)
    claude.run(TESTS)
    [path] = world.state.glob("guard-progress/conversations/*")
    path.write_text('{"offsets": {')
    assert [claude.run(COMMIT), claude.run(COMMIT)] == ["pass", "deny"]
    assert "hook_fault" not in world.findings()


@pytest.fixture(params=["no lock", "no room"])
def keeps_nothing(request, world, monkeypatch):
    write = files.write_private

    def fail(path, *more, **options):
        if "guard-progress" in path:
            raise OSError("No space left on device")
        write(path, *more, **options)

    if request.param == "no lock":
        world.write(world.state / "guard-progress", "a file in the folder's place")
    else:
        monkeypatch.setattr(files, "write_private", fail)


@pytest.mark.usefixtures("keeps_nothing")
class TestWhenNoProgressCanBeKept:
    def test_no_reminder_loops_and_status_shows_the_fault(self, world, claude):
        guard(world, *REMINDER)
        assert [claude.run(COMMIT), claude.run(COMMIT)] == ["pass", "pass"]
        assert world.findings()["hook_fault"]["id"] == "guard"

    @pytest.mark.parametrize(
        ("flags", "expected"),
        [((), "deny"), (("--after-edit", "*.py"), "deny"), (("--ask",), "ask")],
    )
    def test_no_forbidden_call_runs(self, world, claude, flags, expected):
        guard(world, *REMINDER)
        guard(world, "--command", "git commit", *flags, rule="Leave commits to me")
        claude.edit("a.py")
        assert claude.run(COMMIT) == expected

    def test_a_missing_step_is_put_to_the_user(self, world, claude):
        guard(world, *TESTS_FIRST)
        claude.run("true")
        assert [claude.run(one) for one in (COMMIT, TESTS, COMMIT)] == ["ask", "pass", "pass"]

    def test_with_no_transcript_either_no_step_is_said_to_be_missing(self, world, claude):
        guard(world, *TESTS_FIRST)
        claude.lags = True
        assert [claude.run(TESTS), claude.run(COMMIT)] == ["pass", "pass"]
