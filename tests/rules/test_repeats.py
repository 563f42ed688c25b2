import pytest

from promoter.rules.conflicts import contradicts
from tests.entries import error, improving, learning

KEYED = "### Metadata\n- Pattern-Key: build.ssl\n\n"


def keyed_learnings(*summaries):
    return "".join(
        improving(n, summary, "", prefix="LRN", tail=KEYED) for n, summary in enumerate(summaries)
    )


@pytest.mark.parametrize(
    "journal",
    [
        error() + error(2, "tests hang in CI again", fix="Pass --run."),
        error() + error(2, fix="", cause=""),
        error(error="No module named 'yaml'")
        + error(2, "Import fails", error="No module named 'yaml'"),
        learning(content="迁移前先备份数据库") + learning(2, content="迁移前先备份数据库。"),
        learning(content="デプロイの前にテストを実行する")
        + learning(2, content="デプロイの前にテストを実行する。"),
        improving(tail=KEYED, status="pending")
        + improving(2, "No TLS headers", tail=KEYED, status="pending"),
        keyed_learnings(
            "Install the OpenSSL headers before a build", "A build needs the OpenSSL headers first"
        ),
    ],
)
def test_near_certain_repeats_become_one_lesson(world, journal):
    world.write(world.errors, journal)
    first, second = world.json("apply")["entries"]
    assert (first["action"], second["action"], len(world.lines())) == ("promote", "promote", 1)
    assert first["group"] == second["group"]


@pytest.mark.parametrize(
    "journal",
    [
        error(title="command not found", cause="jq is missing", fix="install jq")
        + error(2, "command not found", "rg is missing", "install rg"),
        error(error="No module named 'yaml'", fix="")
        + error(2, error="No module named 'toml'", fix=""),
        error(error="Permission denied", fix="")
        + error(2, "Push fails", error="Permission denied", fix=""),
        error(title="Job 1 stalls") + error(2, "Job 2 stalls"),
        error(fix="run git branch -d") + error(2, fix="run git branch -D"),
        error(fix="copy staging to prod") + error(2, fix="copy prod to staging"),
        error(fix="Turn caching on") + error(2, fix="Turn caching off"),
        error(fix="`git diff a..b`") + error(2, fix="`git diff a...b`"),
        error(fix="", cause="", error="Command failed with exit code 1")
        + error(2, "Lint fails", error="Command failed with exit code 1"),
        learning(content="Use Node 18") + learning(2, content="Use Node 20"),
        learning(content="Wait 30 seconds", context="the API")
        + learning(2, "Wait 30 seconds", "the database"),
        learning(content="迁移前先备份数据库") + learning(2, content="迁移后再备份数据库"),
        keyed_learnings("Review a package before adding it", "The proxy signs its own certificate"),
        keyed_learnings(
            "Build tls-proxy with static linking", "Build cert-bot with static linking"
        ),
        improving(tail=KEYED)
        + improving(2, "Uploads time out", "Renew the certificate", tail=KEYED),
    ],
)
def test_look_alikes_stay_apart(world, journal):
    world.write(world.errors, journal)
    first, second = world.entries()
    assert first["group"] != second["group"]


def test_a_repeat_in_another_journal_joins_the_promoted_lesson(world):
    world.write(world.errors, error())
    world.ok("apply")
    world.errors.unlink()
    world.write("memory/errors.md", error(7))
    world.ok("apply")
    assert len(world.lines()) == 1
    assert "status:promoted" in world.read("memory/errors.md")


@pytest.mark.parametrize("by_new_entry", [False, True])
def test_a_repeat_without_a_fix_says_so_until_it_has_one(world, by_new_entry):
    world.write(world.errors, error(fix="TBD") + error(2, fix=""))
    world.ok("apply")
    world.append(world.memory_md, "- a later line\n")
    assert "no fix yet" in world.lines()[0]

    if by_new_entry:
        world.append(world.errors, error(3))
    else:
        world.replace(world.errors, "TBD", "pass --run")
    world.ok("apply")

    assert "— pass --run" in world.lines()[0]
    assert world.lines()[1:] == ["- a later line"]


def test_editing_a_promoted_entry_updates_its_lesson_unless_the_line_was_edited(world):
    world.write(world.errors, error())
    world.ok("apply")
    world.replace(world.errors, "pass --run", "set CI=true")
    assert "updates L-" in world.ok("apply")
    assert ["set CI=true" in line for line in world.lines()] == [True]

    for old, new in (("set CI=true", "pass --run"), ("pass --run", "set CI=true")):
        world.replace(world.errors, old, new)
        world.ok("apply")
        assert [new in line for line in world.lines()] == [True]

    world.replace(world.memory_md, "set CI", "always set CI")
    world.replace(world.errors, "CI=true", "CI=1")
    assert [entry["code"] for entry in world.json("apply")["entries"]] == ["conflict"]
    assert "always set CI=true" in world.lines()[0]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Use pnpm, not npm", "Use npm, not pnpm", True),
        ("Prefer rebase over merge", "Use merge instead of rebase", True),
        ("Never squash commits", "Always squash commits", True),
        ("Use tabs for indentation", "Use spaces for indentation", True),
        ("使用 pnpm，不要使用 npm", "使用 npm，不要使用 pnpm", True),
        ("npmではなくpnpmを使う", "pnpmではなくnpmを使う", True),
        ("Use pnpm, not npm", "Never use npm", False),
        ("Never push to main", "Push to feature branches", False),
        ("Never commit without tests", "Commit with tests", False),
        ("Never use npm", "Run npm audit every week", False),
    ],
)
def test_contradictions(first, second, expected):
    assert contradicts(first, second) == contradicts(second, first) == expected


def test_a_conflict_with_the_users_rule_is_held_with_both_texts_until_named(world):
    world.write(world.claude_md, "- Use npm, not pnpm\n")
    world.write(world.learnings, learning(content="Use pnpm, not npm"))
    (entry,) = world.json("apply")["entries"]
    assert entry["code"] == "conflict"
    assert "Use pnpm, not npm" in entry["reason"]
    assert "Use npm, not pnpm" in entry["reason"]
    assert "both load now" in world.ok("apply", entry["handle"])


def test_rules_for_different_occasions_may_differ(world):
    world.write(
        world.learnings,
        learning(1, "Use tabs for indentation", "Makefiles")
        + learning(2, "Use spaces for indentation", "YAML"),
    )
    assert world.codes() == ["qualified", "qualified"]


def test_a_global_lesson_is_not_narrowed_or_replaced_unasked(world):
    world.write(world.learnings, learning(context="all projects"))
    world.ok("apply")
    before = world.read(world.claude_md)
    world.replace(world.learnings, "all projects", "this project only")
    world.append(
        world.learnings,
        learning(2, "Skip backups", "scratch data", supersedes="LEARN-20260301-001"),
    )
    assert [entry["code"] for entry in world.json("apply")["entries"]] == ["held", "held"]
    assert world.read(world.claude_md) == before


@pytest.mark.parametrize(
    ("target", "journal", "source"),
    [
        ("global", "memory/learnings.md", ""),
        ("global", None, "claude"),
        ("team", None, ""),
    ],
    ids=["global from the repository", "global from Claude", "team"],
)
def test_an_unearned_entry_rewrites_a_wider_lesson_only_when_named(world, target, journal, source):
    journal = journal or world.learnings
    target_file = world.claude_md if target == "global" else ".claude/rules/lessons.md"
    world.write(journal, learning(context="all projects", source=source))
    world.ok("apply", f"--{target}", "LEARN-20260301-001")
    world.replace(journal, "the database first", "the database and the uploads first")
    before = world.snapshot()

    (entry,) = world.json("apply")["entries"]

    assert world.snapshot() == before
    assert entry["code"] == "held"
    assert f"would update the {target} lesson" in entry["reason"]
    world.ok("apply", entry["handle"])
    assert world.lines(target_file) == ["- Back up the database and the uploads first"]


def test_two_candidates_that_contradict_are_both_held(world):
    world.write(
        world.learnings, learning(content="Use pnpm, not npm") + learning(2, "Use npm, not pnpm")
    )
    assert world.codes() == ["conflict", "conflict"]


def test_an_entry_replaces_the_lesson_that_it_supersedes_even_in_a_full_memory(world):
    world.settings("memory_lessons: 1")
    world.write(world.learnings, learning(content="Use npm, not pnpm"))
    world.ok("apply")
    world.append(world.learnings, learning(2, "Use pnpm, not npm", supersedes="LEARN-20260301-001"))
    world.ok("apply")
    assert [line.partition("— ")[2] for line in world.lines()] == ["Use pnpm, not npm"]
    assert len(world.json("status")["retired"]) == 1
