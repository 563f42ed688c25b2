import json
import sqlite3
from contextlib import closing

import pytest

from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.store.history import History
from promoter.store.plan import Event, Plan
from promoter.store.records import as_record

FORMAT_2 = """
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT, memory_dir TEXT, verb TEXT, day TEXT,
    is_done INTEGER, takes_back INTEGER, edits TEXT, root TEXT, caller TEXT);
CREATE TABLE events (run INTEGER, subject TEXT, event TEXT);
PRAGMA user_version = 2;
"""


def record(world, plan, caller="user", origin=""):
    context = this_process()
    context.caller, context.origin = caller, origin
    with closing(History(context, writing=True)) as history:
        history.finish(history.begin(plan, Project(context, str(world.root))))


@pytest.mark.parametrize(
    ("caller", "origin", "is_approved", "words"),
    [
        ("user", "", False, "by you"),
        ("agent", "", False, "by Claude"),
        ("agent", "", True, "by Claude, with your approval"),
        ("agent", "Codex", False, "by Codex"),
        ("client", "token ci", False, "by token ci"),
    ],
)
def test_the_log_says_who_acted(world, caller, origin, is_approved, words):
    plan = Plan("edit", events=(Event("L-1", "pinned", ""),), is_approved=is_approved)
    record(world, plan, caller, origin)
    assert world.ok("log").strip().endswith(f" L-1 pinned {words}")


def test_undo_goes_by_the_policy_whatever_the_verb_is_called(world):
    for verb, undo in [
        ("add", "plain"),
        ("a", "when_named"),
        ("b", "passed_over"),
        ("c", "is_undo"),
    ]:
        record(world, Plan(verb, events=(Event(verb, "closed", ""),), undo=undo))
    said = world.ok("undo")
    assert ("Took back the `add`" in said, "a stays recorded" in said) == (True, True)


def test_an_add_that_promotes_is_recorded_as_an_add(world):
    world.ok("add", "rule", "Never push to main", "--promote")
    assert "Took back the `add`" in world.ok("undo")
    assert world.lines() == []


@pytest.mark.parametrize("writing", [False, True])
def test_format_2_gets_the_fields(world, writing):
    runs = {
        ("add", "client token ci"): ("client", "token ci", "when_named", False),
        ("apply", "agent"): ("agent", "", "plain", False),
        ("review", "user"): ("user", "", "passed_over", True),
        ("tidy", "user"): ("user", "", "plain", True),
        ("background sync", "user"): ("user", "", "passed_over", False),
        ("undo", "user"): ("user", "", "is_undo", False),
    }
    reasons = ["replaced by L-2", "moved to CLAUDE.md as L-3", "worse than L-4", "by you"]
    world.state.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(world.state / "history.db")) as database, database:
        database.executescript(FORMAT_2)
        database.executemany(
            "INSERT INTO runs VALUES (NULL, '', '', ?, '', 1, 0, '[]', '/r', ?)", runs
        )
        for reason in reasons:
            event = dict(list(as_record(Event("L-1", "retired", reason)).items())[:6])
            database.execute("INSERT INTO events VALUES (2, 'L-1', ?)", [json.dumps(event)])
    with closing(History(this_process(), writing)) as history:
        found = [(r.actor, r.origin, r.undo, r.is_tidy) for r in history.runs_in_force("/r")]
        events = [(event.reason, event.replaced_by) for _, event in history.events()]
        actions = history.sql.execute("SELECT DISTINCT action FROM events").fetchall()
    assert (found, actions) == (list(runs.values()), [("retired",)])
    assert events == [*zip(reasons, ["L-2", "L-3", ""]), ("", "")]
