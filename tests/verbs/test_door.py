"""The library, and the door that every front end goes through."""

import inspect
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import promoter
from promoter.verbs import search
from promoter.verbs.table import VERBS
from tests.entries import error


def test_the_library_offers_every_verb_that_a_person_uses():
    assert set(promoter.__all__) == {"Refusal", *VERBS} - {"brief"}
    assert "to_global" in inspect.signature(promoter.apply).parameters
    assert not hasattr(promoter, "nosuch")


@pytest.mark.parametrize(
    ("words", "request_"),
    [
        (["search", "watcher", "exits"], {"query": "watcher exits"}),
        (["log"], {}),
        (["prime", "--lessons"], {"lessons": True}),
        (["status", "--all"], {"all": True}),
        (["scan"], {}),
    ],
)
def test_a_function_returns_what_its_verb_prints(world, words, request_):
    world.write(world.errors, error())
    world.ok("apply")
    assert getattr(promoter, words[0])(world.root, **request_) == world.json(*words)


@pytest.mark.parametrize(
    ("verb", "request_", "cause"),
    [
        ("plan", {"ids": "one"}, "is not a list"),
        ("plan", {"ids": [1]}, "type int"),
        ("plan", {"idz": []}, "takes no `idz`"),
        ("retire", {}, "needs `id`"),
        ("status", {"all": "yes"}, "type str"),
        ("edit", {"id": "x"}, "say what to change"),
    ],
)
def test_a_wrong_request_is_refused(world, verb, request_, cause):
    with pytest.raises(promoter.Refusal, match=cause) as refused:
        getattr(promoter, verb)(world.root, **request_)
    assert refused.value.code == "usage"


def test_a_locked_database_is_a_refusal_that_says_to_try_again(world):
    world.fail("a", "fatal: no remote called origin")
    with closing(sqlite3.connect(world.state / "failures.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(promoter.Refusal, match="Try again") as refused:
            promoter.plan(world.root)
    assert refused.value.code == "busy"


def test_a_fault_of_our_own_is_a_refusal_too(world, monkeypatch):
    monkeypatch.setattr(search, "run", lambda *_: 1 / 0)
    with pytest.raises(promoter.Refusal, match="ZeroDivisionError") as refused:
        promoter.search(world.root, query="x")
    assert refused.value.code == "internal"


def test_eight_threads_each_keep_to_their_own_home_and_day(world, tmp_path):
    def work(n):
        home = tmp_path / f"home{n}"
        where = {"environment": {"HOME": str(home), "PROMOTER_TODAY": f"2026-04-0{n}"}}
        for step in range(4):
            text = f"Flush queue{n}x{step} first"
            promoter.add(world.root, kind="learning", text=text, context="all projects", **where)
            promoter.apply(world.root, **where)
        promoter.undo(world.root, **where)
        promoter.demo(**where)
        events = promoter.log(world.root, **where)["events"]
        lines = (home / ".claude" / "CLAUDE.md").read_text().split("\n")
        return [line for line in lines if line[:2] == "- "], {event["date"] for event in events}

    environment = dict(os.environ)
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(work, range(1, 9)))
    assert results == [
        ([f"- Flush queue{n}x{step} first" for step in range(3)], {f"2026-04-0{n}"})
        for n in range(1, 9)
    ]
    assert not world.home.config.exists()
    assert dict(os.environ) == environment


def test_threads_that_share_a_home_lose_nothing(world):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: promoter.add(world.root, text=f"TASK: Port job{n}"), range(16)))
    assert world.read(world.memory / "tasks.md").count("## TASK-20260320-0") == 16
    assert "TASK-20260320-016" in world.ok("prime")


def test_a_mistyped_verb_or_flag_is_pointed_the_right_way(world):
    verb, flag = world.run("stauts"), world.run("apply", "--dryrun")
    assert (verb.status, flag.status) == (2, 2)
    assert "Did you mean `status`?" in verb.err
    assert "[--dry-run]" in flag.err
