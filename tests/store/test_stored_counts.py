"""The counts in followed.db, and who may write a watch."""

import sqlite3
from contextlib import closing

import pytest

from promoter.store import database
from tests.callers import through_the_writer
from tests.working import COMMIT, TEST_FIRST, TESTED, counts, edit, row_of, watched, work

SECRET = "ghp_" + "a1B2" * 9


@pytest.fixture
def stored(world):
    """One saved occasion whose transcript is gone, and one that is not counted yet."""
    watched(world)
    cleaned_up = work(world, "a", "03-12", COMMIT)
    assert counts(world) == (0, 1)
    cleaned_up.unlink()
    work(world, "b", "03-13", TESTED)
    return world.state / "followed.db"


@pytest.fixture
def cache(world, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(world.home.path / "own cache"))
    return world.home.path / "own cache"


def files_in(*folders):
    return {path: path.read_bytes() for one in folders for path in one.rglob("*") if path.is_file()}


def counts_and_warning(world):
    status = world.json("status")
    (row,), (warning,) = status["followed"], status["warnings"]
    assert warning["file"] == str(world.state / "followed.db")
    return (row["kept"], row["occasions"]), warning["message"]


def test_counts_and_breaches_outlive_their_transcripts(world, stored):
    assert counts(world) == (1, 2)
    assert [one["call"] for one in row_of(world)["breaches"]] == ["Bash: git commit -m x"]
    assert stored.stat().st_mode & 0o077 == 0


def test_only_the_latest_breaches_are_kept(world):
    watched(world)
    for day in range(11, 18):
        work(world, f"talk{day}", f"03-{day}", [f"git commit -m day{day}"])
        calls = [one["call"][-2:] for one in row_of(world)["breaches"]]
    assert calls == ["17", "16", "15", "14", "13"]
    with closing(sqlite3.connect(world.state / "followed.db")) as sql:
        assert sql.execute("SELECT count(*) FROM breaches").fetchone() == (5,)


def test_a_damaged_file_is_set_aside_and_what_is_left_is_counted_again(world, stored):
    stored.write_bytes(b"not a database" * 500)
    found, warning = counts_and_warning(world)
    assert found == (1, 1) and "set aside" in warning and "still on disk" in warning
    assert len(list(world.state.glob("followed.db.corrupt-*"))) == 1
    assert world.json("status")["warnings"] == []


@pytest.mark.parametrize(
    ("lock", "expected", "said"),
    [("IMMEDIATE", (1, 2), "cannot be saved"), ("EXCLUSIVE", (1, 1), "cannot be read")],
)
def test_a_locked_file_costs_only_a_warning(world, stored, lock, expected, said):
    with closing(sqlite3.connect(stored, isolation_level=None)) as other:
        other.execute(f"BEGIN {lock}")
        found, warning = counts_and_warning(world)
        assert found == expected and said in warning
        assert f"Warning: {warning}" in world.ok("show", "pytest")
    assert (counts(world), world.json("status")["warnings"]) == ((1, 2), [])


def test_a_read_only_file_still_gives_its_counts(world, stored, monkeypatch):
    # No permission stops root, so SQLite is told.
    connect = database.connect
    monkeypatch.setattr(
        database,
        "connect",
        lambda path, patience: (
            sqlite3.connect(f"{stored.as_uri()}?mode=ro", uri=True)
            if path == str(stored)
            else connect(path, patience)
        ),
    )
    found, warning = counts_and_warning(world)
    assert found == (1, 2) and "readonly" in warning


def test_a_file_of_a_newer_version_is_left_alone(world, stored):
    with closing(sqlite3.connect(stored)) as sql:
        sql.execute("PRAGMA user_version = 99")
    before = stored.read_bytes()
    found, warning = counts_and_warning(world)
    assert found == (1, 1) and "newer" in warning and stored.read_bytes() == before


@pytest.mark.parametrize(
    ("check", "call"),
    [
        (TEST_FIRST, f"git commit -m {SECRET}"),
        (TEST_FIRST, f"git commit -m '{'word ' * 17}{SECRET}'"),
        (("--adds", "login("), edit("a.py", f"login('{SECRET}')")),
    ],
)
def test_a_secret_in_a_breach_is_masked_before_it_is_stored(world, cache, check, call):
    watched(world, check=check)
    work(world, "a", "03-12", [call] * 5)
    assert row_of(world)["breaches"]
    assert SECRET[:10] not in world.ok("status") + world.ok("inbox")
    files = files_in(world.state, cache)
    assert [path for path, data in files.items() if SECRET[:10].encode() in data] == []


def test_a_dry_run_stores_no_count_and_no_date(world, cache):
    world.write("CLAUDE.md", "- Run pytest before each commit\n")
    world.git("init", "-q")
    world.git("add", "-A")
    world.git("commit", "-qm", "rules", "--date=2026-03-01T12:00:00Z")
    world.ok("guard", "CLAUDE.md:1", *TEST_FIRST, "--watch")
    work(world, "a", "03-12", COMMIT * 5)
    (item,) = [one["id"] for one in world.json("inbox")["items"] if one["kind"] == "guard"]
    work(world, "b", "03-13", COMMIT)
    world.git("commit", "-qm", "more", "--allow-empty")
    before = files_in(world.state, cache)
    world.ok("inbox", item, "keep", "--dry-run")
    world.ok("guard", "CLAUDE.md:1", "--command", "git push", "--watch", "--dry-run")
    assert files_in(world.state, cache) == before


@pytest.mark.parametrize("caller", ["noticing", "client"])
@pytest.mark.parametrize("flags", [("--command", "git push", "--watch"), ("--off",)])
def test_noticing_and_a_client_can_neither_write_nor_drop_a_watch(world, caller, flags):
    words = ["guard", watched(world), *flags]
    before = row_of(world)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(world.root)
        said = through_the_writer(world, words, caller).said
        assert "Only the user can change which rules are counted" in said
        assert row_of(world) == before
        through_the_writer(world, words, "agent")
    assert world.json("status")["followed"] != [before]
