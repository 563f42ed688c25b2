"""The launcher lets through every call that bears on a guard, and few others."""

import pytest

from tests.hooks.conversation import COMMIT, TESTS_FIRST, guard
from tests.hooks.test_guard_hook import decision, event, launched
from tests.hooks.test_hook_imports import READER_AND_PROMOTION, SLOW, is_within


@pytest.mark.parametrize(
    ("flags", "bearing", "unrelated"),
    [
        (TESTS_FIRST, ("Bash", {"command": "py.test"}), ("Bash", {"command": "git status"})),
        (TESTS_FIRST, ("Monitor", {"command": COMMIT}), ("Grep", {"pattern": COMMIT})),
        (("--tool", "ExitPlanMode"), ("ExitPlanMode", {}), ("Bash", {"command": "ExitPlanMode"})),
        (("--tool", "*"), ("Read", {}), None),
        (("--command=make", "--needs-tool=mcp__lint__*"), ("mcp__lint__all", {}), ("Read", {})),
        (
            ("--command=make", "--needs-edit=CHANGELOG.md"),
            ("Edit", {"file_path": "ChangeLog.md"}),
            ("Read", {"file_path": "CHANGELOG.md"}),
        ),
        (
            ("--command=make", "--after-edit=*.proto"),
            ("Write", {"file_path": "a.proto"}),
            ("Write", {"file_path": "a.txt", "content": "+wide"}),
        ),
    ],
)
def test_python_starts_only_for_a_call_that_bears_on_a_guard(world, flags, bearing, unrelated):
    guard(world, *flags)
    assert launched(world, event(world, bearing[1], bearing[0]))[1]
    if unrelated:
        assert launched(world, event(world, unrelated[1], unrelated[0])) == ({}, [])


@pytest.mark.parametrize("beside_a_guard", [False, True])
def test_a_watch_starts_no_python(world, beside_a_guard):
    guard(world, *TESTS_FIRST, "--watch")
    if beside_a_guard:
        guard(world, "--command", "rsync", rule="Never copy to the server")
    assert launched(world, event(world, {"command": COMMIT})) == ({}, [])


def test_a_guard_from_an_earlier_version_stays_narrow_until_it_is_accepted_again(world):
    guard(world, "--command", "pytest", rule="Leave the tests to CI")
    world.replace(world.state / "guards", "\t+wide", "")

    def answers():
        calls = (event(world, {"command": one}) for one in ("pytest", "python -m pytest"))
        return [decision(launched(world, call)[0]) for call in calls]

    assert answers() == ["deny", None]
    world.ok("guard", f"{world.root / 'CLAUDE.md'}:1")
    assert answers() == ["deny", "deny"]


def test_a_warm_guard_with_needs_imports_nothing_slow(world):
    guard(world, *TESTS_FIRST)
    launched(world, event(world, {"command": COMMIT}))

    answer, modules = launched(world, event(world, {"command": COMMIT}))

    assert decision(answer) == "deny"
    assert [one for one in modules if is_within(one, (*SLOW, *READER_AND_PROMOTION))] == []
