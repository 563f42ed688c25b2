"""A client changes this project's ordinary lessons, and nothing that is the user's to decide."""

import pytest

from promoter.hosts.process import this_process
from promoter.refusal import Refusal
from promoter.verbs import door
from promoter.verbs.table import VERBS

RULE = "RULE-20260320-001"
GENERAL = "LEARNING: Back up before migrating\nContext: all projects"


def client(world, verb, name="codex", **arguments):
    context = this_process()
    context.caller, context.origin = "client", name
    return door.call(context, VERBS[verb], arguments, str(world.root))


def is_forbidden(world, verb, **arguments):
    before = world.snapshot()
    with pytest.raises(Refusal) as refused:
        client(world, verb, **arguments)
    return refused.value.code == "forbidden" and world.snapshot() == before


@pytest.fixture
def taught(world):
    world.ok("add", "rule", "Use pnpm, not npm", "--promote")
    return world


def test_its_entry_is_stamped_whatever_it_claims_and_stays_in_the_project(world):
    client(world, "add", text=f"{GENERAL}\nFiled from: the user")
    assert "Filed from: codex" in world.read(world.learnings)
    world.ok("apply")
    assert (len(world.lines()), world.read(world.claude_md)) == (1, "")


def test_it_leaves_the_users_general_entry_for_the_user(world):
    world.ok("add", stdin=f"{GENERAL}\nRULE: Use pnpm, not npm")
    client(world, "apply")
    assert (len(world.lines()), world.read(world.claude_md)) == (1, "")
    world.ok("apply")
    assert len(world.lines(world.claude_md)) == 1


@pytest.mark.parametrize(
    "protect",
    [
        ("edit", RULE, "--pin"),
        ("apply", "--global", RULE),
        ("apply", "--team", RULE),
        ("guard", RULE, "--command", "npm"),
    ],
)
def test_it_cannot_retire_a_protected_lesson(taught, protect):
    taught.ok(*protect)
    assert is_forbidden(taught, "retire", id=RULE)


def test_it_cannot_remove_a_line_that_the_user_edited(taught):
    taught.replace(taught.memory_md, "not npm", "not npm, except in legacy/")
    assert is_forbidden(taught, "retire", id=RULE)


@pytest.mark.parametrize("more", [{"to_global": [RULE]}, {"to_team": [RULE]}, {"files": ["x.md"]}])
def test_it_names_no_wider_target_and_no_path(taught, more):
    assert is_forbidden(taught, "apply", **more)


def test_it_undoes_only_its_own_runs(taught):
    assert is_forbidden(taught, "undo", id=RULE)
    client(taught, "retire", id=RULE)
    client(taught, "undo", name="another")
    assert taught.lines() == []
    for _ in range(2):
        client(taught, "undo")
        assert len(taught.lines()) == 1


def test_a_handoff_says_who_wrote_it(world, monkeypatch):
    client(world, "add", text="HANDOFF: Move the cron jobs")
    assert "Filed from: codex" in world.ok("prime")
    monkeypatch.setenv("CLAUDECODE", "1")
    world.ok("add", "handoff", "Test the cron jobs")
    assert "Filed from: Claude Code" in world.ok("prime")


@pytest.mark.parametrize("protect", [("edit", RULE, "--pin"), ("guard", RULE, "--command", "npm")])
def test_its_entry_replaces_no_protected_lesson_in_a_later_run(taught, protect):
    taught.ok(*protect)
    client(taught, "add", kind="rule", text="Install with yarn", supersedes=RULE)
    client(taught, "add", kind="rule", text="Store dates in UTC")
    client(taught, "apply")
    assert "would retire" in taught.ok("apply")
    assert ["pnpm" in line or "UTC" in line for line in taught.lines()] == [True, True]


def test_a_preview_refuses_what_the_run_would(taught):
    assert is_forbidden(taught, "undo", id=RULE, dry_run=True)


def test_log_names_the_client_that_acted(taught):
    client(taught, "retire", id=RULE)
    assert "retired by codex: no reason given" in taught.ok("log")


def test_another_agents_shell_reaches_no_further_than_a_client(taught, monkeypatch):
    taught.ok("guard", RULE, "--command", "npm")
    monkeypatch.setenv("CODEX_THREAD_ID", "1")
    taught.ok("add", "rule", "Store dates in UTC", "--promote")
    before = taught.snapshot()
    for command in (("guard", RULE, "--off"), ("apply", "--global", "RULE-20260320-002")):
        assert "Only the user" in taught.refused(*command)
    assert taught.snapshot() == before
