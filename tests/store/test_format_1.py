"""fixtures/format-1-full was written by version 0.1.0, through its CLI. Never regenerate it.

Its undoing.json holds what that version made of the files, undoing each run where it was written.
"""

import json
import shutil

import pytest

from tests.entries import error
from tests.relocation import Relocation
from tests.world import FIXTURES, World

FIXTURE = FIXTURES / "format-1-full"
OLD_HOME = "/tmp/format-1-full"
TIDY_TOKEN = "cf5a81369f"

HANG = "Tests hang in CI: pass --run (cause: the watcher never exits)"
LINT = "Lint fails: upgrade eslint (cause: old rules)"
UPLOADS = "Uploads time out: raise the proxy limit (cause: the proxy limit is low)"
UPLOADS_REWORDED = "Uploads time out: Raise the proxy limit to 50 MB — 上传前"
CENTS = "billing code: Keep prices in cents"
BACK_UP = "Back up the database first"
IMAGES = "Images are missing: clear the image cache (cause: the cache is stale)"
FEED = "The feed is invalid: escape each title (cause: a raw ampersand)"
DATES = "Write dates as YYYY-MM-DD"


class Released:
    """The fixture, moved into a scratch home before the product first opens it."""

    def __init__(self, home):
        self.projects = {name: World(home, name) for name in ("shop", "blog")}
        self.shop, self.blog = self.projects.values()
        self.places = {
            "config": home.config,
            "memory/shop": self.shop.memory,
            "memory/blog": self.blog.memory,
            "team": self.shop.root / ".claude" / "rules",
        }
        for name, place in self.places.items():
            shutil.copytree(FIXTURE / name, place)
        memories = {
            f"{OLD_HOME}/.claude/projects/-tmp-format-1-full-code-{name}/memory": world.memory
            for name, world in self.projects.items()
        }
        self.relocation = Relocation({**memories, OLD_HOME: home.path})
        self.relocation.files(home.path)
        self.relocation.history(self.shop.state / "history.db")
        self.relocation.failures(self.shop.state / "failures.db")

    def path(self, name):
        place = next(place for place in self.places if name.startswith(f"{place}/"))
        return self.places[place] / name.removeprefix(f"{place}/")

    def undo_every_run(self):
        expected = self.shop.snapshot()
        for step in json.loads((FIXTURE / "undoing.json").read_bytes()):
            for name, text in step["changes"].items():
                if text is None:
                    del expected[str(self.path(name))]
                else:
                    expected[str(self.path(name))] = self.relocation.text(text).encode()
            self.projects[step["project"]].ok(*step["command"])
            assert self.shop.snapshot() == expected, (step["project"], step["takes back"])


@pytest.fixture
def released(home):
    return Released(home)


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_every_lesson_is_there(released):
    shop, blog = released.shop.json("status"), released.blog.json("status")
    facts = ("id", "target", "text", "pinned", "edited", "entries")
    assert columns(shop["lessons"], *facts) == [
        ("L-28657689", "project", HANG, True, False, ["ERR-20260301-001"]),
        ("L-52b892c9", "project", UPLOADS_REWORDED, False, False, ["ERR-20260301-003"]),
        ("L-fd5bc641", "team", CENTS, False, False, ["LEARN-20260301-002"]),
        ("L-e2492506", "global", BACK_UP, False, False, ["LEARN-20260301-001"]),
    ]
    assert columns(blog["lessons"], *facts) == [
        ("L-f9b7e1ff", "project", IMAGES, False, True, ["ERR-20260301-001"]),
        ("L-5e56201e", "project", FEED, False, False, ["ERR-20260301-002"]),
        ("L-e2492506", "global", BACK_UP, False, False, ["LEARN-20260301-001"]),
    ]
    assert columns(shop["retired"] + blog["retired"], "id", "text", "on", "reason") == [
        ("L-f623a853", LINT, "2026-03-07", "we left eslint")
    ]
    assert all(lesson["loaded"] for lesson in shop["lessons"] + blog["lessons"])
    assert columns(shop["findings"] + blog["findings"], "code", "id") == [
        ("recurring", "L-28657689"),
        ("stale", "TASK-20260308-001"),
    ]
    assert columns(shop["warnings"] + blog["warnings"], "file", "line") == [
        (str(released.blog.memory_md), 1)
    ]


def test_the_log_is_whole(released):
    facts = ("date", "id", "action", "text")
    assert columns(released.shop.json("log")["events"], *facts) == [
        ("2026-03-03", "L-fd5bc641", "promoted", CENTS),
        ("2026-03-04", "ERR-20260301-004", "held", None),
        ("2026-03-04", "L-28657689", "promoted", HANG),
        ("2026-03-04", "L-f623a853", "promoted", LINT),
        ("2026-03-04", "L-52b892c9", "promoted", UPLOADS),
        ("2026-03-04", "L-e2492506", "promoted", BACK_UP),
        ("2026-03-05", "L-28657689", "pinned", HANG),
        ("2026-03-06", "L-52b892c9", "reworded", UPLOADS_REWORDED),
        ("2026-03-07", "L-f623a853", "retired", LINT),
        ("2026-03-08", "TASK-20260308-001", "recorded", None),
    ]
    assert columns(released.blog.json("log")["events"], *facts) == [
        ("2026-03-02", "L-f9b7e1ff", "promoted", IMAGES),
        ("2026-03-02", "L-5e56201e", "promoted", FEED),
        ("2026-03-04", "L-e2492506", "promoted", BACK_UP),
        ("2026-03-09", "RULE-20260309-001", "recorded", None),
        ("2026-03-10", "L-4b62bf6c", "promoted", DATES),
        ("2026-03-11", "L-4b62bf6c", "undone", DATES),
    ]


def test_what_was_held_back_or_undone_stays_so(released):
    entries = released.shop.entries() + released.blog.entries()
    assert columns((one for one in entries if one["code"] != "closed"), "id", "code", "reason") == [
        ("ERR-20260301-004", "held", "held back by the agent: a one-off"),
        ("RULE-20260309-001", "held", "undone; name it to promote it again"),
    ]
    assert len(entries) == 9


def test_failures_are_still_counted(released):
    assert released.shop.json("status")["lessons"][0]["failures"] == {"before": 2, "since": 1}
    assert "pass --run" in released.shop.fail("new", "fatal: the watcher is stuck")
    assert "in 3 conversations" in released.blog.fail("new", "fatal: no remote called origin")


def test_the_task_and_the_settings_still_hold(released):
    primed = released.shop.ok("prime")
    assert (
        "TASK-20260308-001 (untouched for 12 days; to be archived on 2026-04-07): Rotate" in primed
    )
    assert released.shop.json("status")["room"]["memory_lessons"] == {"used": 2, "limit": 30}


def test_reading_changes_no_byte(released, home):
    def every_file():
        return {path: path.read_bytes() for path in home.path.rglob("*") if path.is_file()}

    before = every_file()
    for world in released.projects.values():
        for command in ("status", "status --all", "plan", "log", "prime", "search --all cache"):
            world.ok(*command.split())
    assert every_file() == before


def test_every_run_can_be_undone_in_turn(released):
    shop, blog = released.shop, released.blog
    released.undo_every_run()
    assert shop.read(shop.memory_md) == "# Shop\n\n- Staging resets on Mondays\n"
    assert shop.read(shop.claude_md) == "# Mine\n\n- Answer in English\n"
    assert ["then reload" in line for line in blog.lines()] == [True]
    assert all("Nothing to undo" in world.ok("undo") for world in (shop, blog))


def test_the_pending_tidy_preview_is_known_but_stale_since_its_project_moved(released):
    before = released.shop.snapshot()
    assert "changed since" in released.shop.refused("tidy", "--accept", TIDY_TOKEN)
    assert released.shop.snapshot() == before


def test_the_pending_tidy_preview_lands_once_it_has_the_plan_id_of_the_new_place(released):
    shop = released.shop
    ticket = shop.state / "plans" / f"{TIDY_TOKEN}.json"
    shop.replace(ticket, "ef86369c0b", shop.ok("tidy").split()[1])
    shop.ok("tidy", "--accept", TIDY_TOKEN)
    assert ("L-52b892c9", "the proxy is gone") in columns(
        shop.json("status")["retired"], "id", "reason"
    )


def test_new_work_lands_on_top(released):
    shop, blog = released.shop, released.blog
    lines = shop.lines()
    shop.append(shop.errors, error(5, "Mail bounces", "no SPF record", "publish one") + error(6))
    shop.ok("apply")
    shop.ok("edit", "L-f623a853", "--restore")
    shop.ok("retire", "L-fd5bc641", "--reason", "moved to the wiki")
    blog.ok("apply", "RULE-20260309-001")

    assert set(shop.lines()) - set(lines) == {
        "- [Mail bounces](errors/err_20260301_005.md) — publish one (cause: no SPF record)",
        "- [Lint fails](errors/err_20260301_002.md) — upgrade eslint (cause: old rules)",
    }
    assert set(lines) < set(shop.lines())
    assert shop.json("status")["lessons"][0]["entries"] == ["ERR-20260301-001", "ERR-20260301-006"]
    assert shop.lines(".claude/rules/lessons.md") == []
    assert ["then reload" in blog.lines()[0], DATES in blog.lines()[2]] == [True, True]


def test_undo_passes_from_new_runs_into_the_released_ones(released):
    shop = released.shop
    before = shop.snapshot()
    shop.ok("edit", "L-52b892c9", "--rule", "Raise the proxy limit.")
    shop.ok("retire", "L-e2492506")
    shop.ok("undo")
    shop.ok("undo")
    assert shop.snapshot() == before
    released.undo_every_run()
