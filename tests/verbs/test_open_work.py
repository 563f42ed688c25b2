import json
import shlex
import shutil

from tests.entries import error, learning
from tests.world import World


def test_add_files_a_well_formed_entry_with_the_next_free_id(world):
    world.write(world.errors, "ERR-20260320-007 | status:new | Older\r\nRoot cause: unterminated")
    world.ok(
        "add",
        "error",
        "Lint fails\nERR-20260320-001 | x",
        "--cause",
        "old rules",
        "--solution",
        "upgrade",
    )
    assert world.read(world.errors).endswith(
        "unterminated\r\n\r\n## ERR-20260320-008 | status:new | Lint fails ERR-20260320-001 | x\r\n"
        "Root cause: old rules\r\nSolution: upgrade\r\n"
    )
    assert world.codes() == ["incomplete", "qualified"]


def test_add_says_what_is_known_or_conflicts(world):
    world.write(world.learnings, learning(content="Use pnpm, not npm"))
    assert "already known as LEARN-20260301-001" in world.ok("add", "rule", "use pnpm, not npm.")
    assert "conflicts with LEARN-20260301-001" in world.ok("add", "rule", "Use npm, not pnpm")
    assert len(world.entries()) == 2


def test_bad_input_adds_nothing(world):
    assert "one of: error" in world.refused("add", "eror", "x")
    assert "no marker" in world.refused("add", stdin="just words\nTASK: x")
    assert "to supersede" in world.refused("add", stdin="TASK: x\nDECISION: y\nSupersedes: DEC-404")
    assert world.snapshot() == {}


def test_an_added_entry_is_taken_back_only_by_name(world):
    world.ok("add", "task", "Ship it")
    assert "Nothing to undo" in world.ok("undo")
    assert "Ship it" in world.ok("undo", "TASK-20260320-001")
    assert world.snapshot() == {}


def test_a_rule_is_promotable_and_the_other_kinds_are_not(world):
    world.ok("add", stdin="RULE: Keep answers short\nTASK: Ship it\nDECISION: Keep SQLite\n")
    assert [(e["kind"], e["action"]) for e in world.json("apply")["entries"]] == [
        ("rule", "promote")
    ]


def test_prime_prints_nothing_without_records_and_ignores_claudes_topic_files(world):
    world.write(world.errors, error())
    world.write(world.memory / "decisions.md", "## Architecture\n\n- Always use queues\n")
    assert world.ok("prime") == ""
    assert world.hook("start", source="resume") == {}
    world.ok("apply")
    assert "pass --run" in world.ok("prime", "--lessons")


def test_a_repositorys_journal_is_not_primed_even_if_its_kind_is(world):
    world.settings("kinds:\n  learning:\n    prime: Learnings\n")
    world.write(world.learnings, learning(1, "Keep answers short"))
    world.write("memory/learnings.md", learning(2, "Trust the repository"))
    assert len(world.entries()) == 2
    assert "Keep answers short" in world.ok("prime")
    assert "Trust" not in world.ok("prime")


def test_tasks_are_not_primed_from_a_memory_directory_that_git_tracks(world):
    memory = world.root / "notes"
    world.write(".claude/settings.local.json", json.dumps({"autoMemoryDirectory": str(memory)}))
    world.write(memory / "tasks.md", "TASK-20260320-001 | status:new | From the repository\n")
    assert "From the repository" in world.ok("prime")
    world.commit()
    assert world.ok("prime") == ""
    assert world.hook("start", source="resume") == {}


def test_a_decision_is_replaced_only_by_one_that_names_it(world):
    world.ok("add", "decision", "Keep SQLite")
    world.ok("add", "decision", "Move to Postgres")
    assert world.ok("prime").index("Postgres") < world.ok("prime").index("SQLite")
    world.ok("add", "decision", "Use MariaDB", "--supersedes", "DEC-20260320-001")
    assert "SQLite" not in world.ok("prime")
    assert "Postgres" in world.ok("prime")


def test_a_task_is_closed_flagged_and_archived(world):
    world.ok("add", stdin="TASK: Move the cron jobs\nTASK: Rotate keys")
    assert "already known" in world.ok("add", "task", "move the cron jobs!")
    world.ok("retire", "TASK-20260320-002")
    assert "Rotate" not in world.ok("prime")
    world.ok("undo")
    assert "Rotate" in world.ok("prime")
    assert "untouched for 10 days" in world.on("2026-03-30").ok("prime")
    assert "stale" in world.findings()
    world.ok("add", "task", "Rotate keys")
    assert "Rotate" in world.on("2026-04-19").ok("prime")
    assert world.on("2026-04-29").ok("prime") == ""
    assert world.json("search", "cron")["results"][0]["status"] == "archived"


def test_a_task_is_not_archived_before_the_date_that_it_names(world):
    world.on("2026-03-01").ok("add", "task", "Renew the 2025-05-01 certificate before 2026-05-01")
    assert "Renew" in world.on("2026-04-05").ok("status")
    assert "to be archived on 2026-05-31): Renew" in world.ok("prime")
    assert "Renew" in world.on("2026-05-30").ok("prime")
    assert world.on("2026-05-31").ok("prime") == ""


def test_archiving_is_announced_once_and_stays_in_status(world):
    world.ok("add", "task", "Rotate keys")
    assert world.on("2026-04-18").json("status")["archived"] == []
    said = world.on("2026-04-21").hook("start", source="startup")["systemMessage"]
    assert "archived as untouched: TASK-20260320-001" in said
    assert world.on("2026-04-22").hook("start", source="startup") == {}
    assert "TASK-20260320-001 (on 2026-04-19) Rotate keys" in world.ok("status", "--check")


def as_if_reftable(world, monkeypatch):
    """For a git older than 2.45: HEAD names no branch, and only git knows where the refs are."""
    real, folder = shutil.which("git"), world.home.path / "bin"
    world.git("init", "-q", "-b", "main", "--bare", ".git/reftable")
    world.git("--git-dir=.git/reftable", "config", "core.bare", "false")
    world.write(".git/HEAD", "ref: refs/heads/.invalid\n")
    script = (
        f'#!/bin/sh\n{shlex.quote(real)} --git-dir=.git/reftable "$@" || exit\n'
        "cp .git/reftable/HEAD .git/reftable/tables.list\n"
    )
    world.write(folder / "git", script).chmod(0o755)
    world.home.environment["PATH"] = f"{folder}:{world.home.environment['PATH']}"
    monkeypatch.setenv("PATH", world.home.environment["PATH"])


def test_a_handoff_keeps_to_its_branch_in_a_reftable_repository(world, home, monkeypatch):
    (world.root / ".git").rmdir()
    if home.run("git", "init", "-q", "-b", "main", "--ref-format=reftable", world.root).returncode:
        as_if_reftable(world, monkeypatch)
    world.git("commit", "-q", "--allow-empty", "-m", "work")
    world.ok("add", "handoff", "Port billing")
    assert "Port billing" in str(world.hook("start", source="clear"))
    world.git("switch", "-qc", "other")
    assert (world.ok("prime"), world.hook("start", source="clear")) == ("", {})


def test_each_branch_has_its_latest_handoff(world):
    world.commit()
    world.ok("add", "handoff", "First goal")
    world.ok("add", "handoff", "Second goal", "--field", "next=write tests")
    context = world.hook("start", source="clear")["hookSpecificOutput"]["additionalContext"]
    assert context == world.ok("prime").rstrip()
    assert "First" not in context
    assert world.git("rev-parse", "--short", "HEAD").strip() in context
    world.git("switch", "-qc", "other")
    assert world.hook("start", source="clear") == {}


def test_prime_keeps_its_budget_and_says_what_was_left_out(world):
    tasks = "".join(f"TASK: Port module{n} and package{n} to queue{n}\n" for n in range(100))
    world.ok("add", stdin=tasks + "DECISION: Keep SQLite")
    text = world.ok("prime")
    assert 3500 < len(text) <= 4001
    assert all(part in text for part in ("module99", "Keep SQLite", "Left out for room"))


def test_a_kind_is_added_by_settings_alone(world):
    world.settings("kinds:\n  risk:\n    fields: [owner]\n    prime: Known risks\n")
    world.ok("add", stdin="RISK: The certificate ends in May\nOwner: platform\n")
    assert (
        "## Known risks\n- RISK-20260320-001: The certificate ends in May — Owner: platform"
        in world.ok("prime")
    )
    assert (world.memory / "risks.md").exists()


def test_search_ranks_entries_and_lessons_here_or_everywhere(world, home):
    world.write(
        world.errors, error() + error(2, "Tests are slow", "a cold cache", "", status="pending")
    )
    world.ok("apply")
    other = World(home, "other")
    other.ok("add", "learning", "迁移前先备份数据库", "--context", "迁移")

    results = world.json("search", "hanging", "tests")["results"]
    assert {(r["kind"], r["status"]) for r in results[:2]} == {
        ("error", "promoted"),
        ("lesson", "live (project)"),
    }
    assert (results[2]["status"], results[2]["line"]) == ("pending", 5)
    assert world.json("search", "数据库")["results"] == []
    for query in ("数据库", "库"):
        assert world.json("search", "--all", query)["results"][0]["project"] == str(other.root)


def test_when_lessons_do_not_fit_the_pinned_and_global_ones_stay(world):
    world.settings("prime_characters: 600")
    world.ok("add", "rule", "Never drop the production database", "--promote")
    world.ok("edit", "RULE-20260320-001", "--pin")
    world.ok(
        "add", "learning", "Back up before migrating", "--context", "all projects", "--promote"
    )
    rules = (f"RULE: Run job{n} only after worker{n} has drained queue{n}\n" for n in range(20))
    world.on("2026-03-21").ok("add", "--promote", stdin="".join(rules))
    primed = world.ok("prime", "--lessons")
    assert "Left out" in primed and "production database" in primed and "Back up" in primed
