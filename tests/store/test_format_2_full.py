"""fixtures/format-2-full was written by version 0.2.0, through its CLI. Never regenerate it.

memory.bundle is its sync repository, and given.json has the ids and tokens that it printed.
undoing.json holds what that version made of the files, undoing each run where it was written.
"""

import hashlib
import json
import os
import shutil
import sys

import pytest

from evals.rig.home import Home
from tests.machines import BRANCH, Machine, texts_in
from tests.relocation import Relocation
from tests.world import COMMITTER, FIXTURES, World

if sys.version_info >= (3, 10):
    from tests.web.conftest import start_server  # noqa: F401

FIXTURE = FIXTURES / "format-2-full"
GIVEN = json.loads((FIXTURE / "given.json").read_bytes())
OLD_HOME = "/tmp/format-2-full"

HANG = "Tests hang in CI: pass --run (cause: the watcher never exits)"
PNPM = "Always install packages with pnpm, never with npm"
CENTS = "Keep prices in cents"
CENTS_NOTE = "learnings/rule_20260309_001.md"
BACK_UP = "Back up the database first"
DATES = "Write dates as YYYY-MM-DD"
DIARY = "Keep the diary in plain text"
OWNER = "Give every page an owner"
SIGN = "Sign every release tag"


def checked_out(home, name, first_commit, has_remote):
    """With the very first commit by which the fixture knows the project."""
    root, day = home.path / "code" / name, "2026-03-01T00:00:00Z"
    home.must("git", "init", "-q", "--template=", "-b", "main", root)
    commit = ("git", *COMMITTER, "commit", "-q", "--allow-empty", "-m", first_commit)
    assert home.run(*commit, cwd=root, GIT_AUTHOR_DATE=day, GIT_COMMITTER_DATE=day).returncode == 0
    if has_remote:
        url = f"https://example.invalid/team/{name}.git"
        home.must("git", "remote", "add", "origin", url, cwd=root)
    return Machine(home, name)


class Released:
    """The fixture, moved into a scratch home before the product first opens it.

    `blog` was relinked from `weblog`, `wiki` is linked to another machine's project, and
    `diary` is left out of sync.
    """

    def __init__(self, home):
        self.home, self.remote = home, home.path / "tmp" / "memory.git"
        self.shop = checked_out(home, "shop", "shop", has_remote=True)
        self.diary = checked_out(home, "diary", "diary", has_remote=True)
        self.blog = checked_out(home, "blog", "weblog", has_remote=False)
        self.wiki = checked_out(home, "wiki", "wiki", has_remote=False)
        self.here = [self.shop, self.blog, self.diary, self.wiki]
        weblog = World(home, "weblog")
        shutil.rmtree(weblog.root)
        self.projects = {world.root.name: world for world in (*self.here, weblog)}
        self.places = {f"projects/{n}": world.memory.parent for n, world in self.projects.items()}
        self.places["config"] = home.config
        for name, place in self.places.items():
            shutil.copytree(FIXTURE / name, place, dirs_exist_ok=True)
        memories = {
            f"{OLD_HOME}/.claude/projects/-tmp-format-2-full-code-{name}/memory": world.memory
            for name, world in self.projects.items()
        }
        self.relocation = Relocation({**memories, OLD_HOME: home.path})
        self.relocation.files(home.config)
        self.relocation.history_of_format_2(self.shop.state / "history.db")
        self._move_sync(self.shop.state / "sync")

    def _move_sync(self, folder):
        self.home.must("git", "clone", "-q", "--bare", FIXTURE / "memory.bundle", self.remote)
        old_head = self.tip()
        self.relocation.repository(self.remote)
        self.shop.replace(folder / "state.json", old_head, self.tip())
        mirror = folder / "mirror.git"
        for name in ("objects", "refs"):
            (mirror / name).mkdir()
        fetched = f"{BRANCH}:refs/remote/{BRANCH}"
        self.home.must("git", "fetch", "-q", self.remote, fetched, cwd=mirror)
        saved = json.loads((FIXTURE / "config/promote-memory/sync/state.json").read_bytes())
        for place in saved["places"]:
            old, new = (base_name(path) for path in (place, self.relocation.text(place)))
            os.rename(folder / "bases" / old, folder / "bases" / new)

    def tip(self):
        return self.home.must("git", "rev-parse", BRANCH, cwd=self.remote).strip()

    def path(self, name):
        place = next(place for place in self.places if name.startswith(f"{place}/"))
        return self.places[place] / name.removeprefix(f"{place}/")

    def undo_every_run(self):
        expected = self.shop.snapshot()
        for number, step in enumerate(json.loads((FIXTURE / "undoing.json").read_bytes())):
            for name, text in step["changes"].items():
                if text is None:
                    del expected[str(self.path(name))]
                else:
                    expected[str(self.path(name))] = self.relocation.text(text).encode()
            if str(self.shop.memory / CENTS_NOTE) not in expected:
                index = str(self.shop.memory_md)
                expected[index] = without_the_dead_line(expected[index].decode()).encode()
            world = self.projects[step["project"]]
            world.root.mkdir(exist_ok=True)
            said = world.ok(*step["command"])
            assert self.shop.snapshot() == expected, (number, said)


def without_the_dead_line(index):
    """That version wrongly left the line of a note that it deleted.

    As the file then differed, it put a retired line back at the end, and not in its place.
    """
    rows = [row for row in index.splitlines(keepends=True) if CENTS_NOTE not in row]
    if rows[-1].startswith("- [Lint fails]") and PNPM in rows[-2]:
        rows[-2:] = rows[-1], rows[-2]
    return "".join(rows)


def base_name(folder):
    return f"{hashlib.sha256(ascii(folder).encode()).hexdigest()[:16]}.json"


@pytest.fixture
def released(home):
    return Released(home)


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def decision(world, command):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "cwd": str(world.root)}
    answer = world.hook("guard", session_id="new", hook_event_name="PreToolUse", **call)
    return answer.get("hookSpecificOutput", {}).get("permissionDecision")


def test_every_lesson_is_there(released):
    statuses = [world.json("status") for world in released.here]
    assert [columns(status["lessons"], "target", "text", "loaded") for status in statuses] == [
        [*(("project", text, True) for text in texts), ("global", BACK_UP, True)]
        for texts in ([HANG, PNPM, CENTS], [DATES], [DIARY], [OWNER])
    ]
    assert columns(statuses[0]["retired"], "on", "reason") == [("2026-03-05", "we left eslint")]
    assert [columns(status["findings"], "code", "id") for status in statuses] == [
        [("stale", "TASK-20260305-001")],
        [],
        [],
        [],
    ]
    primed = released.shop.ok("prime")
    assert ("Rotate the keys" in primed, "stored in Postgres" in primed) == (True, True)


def test_the_log_is_whole(released):
    def days_and_actions(world):
        events = world.json("log")["events"]
        return ", ".join(f"{event['date'][-2:]} {event['action']}" for event in events)

    assert [days_and_actions(world) for world in released.here] == [
        "02 promoted, 02 promoted, 02 promoted, 03 recorded, 03 promoted, 04 guarded, 04 guarded, "
        "05 recorded, 05 retired, 05 reworded, 09 promoted, 10 synced, 12 synced, 14 heard",
        "02 promoted, 04 guarded, 06 recorded, 06 promoted, 07 relinked",
        "02 promoted, 04 guarded, 07 recorded, 07 promoted",
        "02 promoted, 04 guarded, 09 promoted, 10 joined",
    ]


def test_reading_changes_no_byte_and_adds_only_the_counts(released, home):
    def every_file():
        return {path: path.read_bytes() for path in home.config.rglob("*") if path.is_file()}

    before = every_file()
    for world in released.here:
        for command in ("status", "status --all", "plan", "log", "prime", "search --all cents"):
            world.ok(*command.split())
    after = every_file()
    del after[home.config / "promote-memory" / "followed.db"]
    assert after == before


def test_the_guards_fire(released):
    commands = ("npm install left-pad", "git push --force", "git push")
    assert [decision(released.shop, command) for command in commands] == ["deny", "deny", None]
    assert [decision(released.blog, command) for command in commands] == [None, "deny", None]


def test_the_mute_holds_and_other_failures_are_still_counted(released):
    assert released.shop.fail("new", "fatal: no remote called upstream") == ""
    assert "in 3 conversations" in released.shop.fail("new", "fatal: the lock file is stale")
    assert released.shop.json("mute", "--off", "no remote")["muted"] == []
    assert "conversations" in released.shop.fail("newer", "fatal: no remote called upstream")


def test_each_token_opens_what_it_did(released, start_server):
    server, tokens = start_server(released.shop), GIVEN["tokens"]
    shop, blog = (world.json("status")["project_id"] for world in (released.shop, released.blog))

    def status(name, verb, project, **body):
        body = {"project": project, **body}
        return server.send("POST", f"/api/v1/{verb}", body, tokens[name]).status

    assert [status("reader", "prime", project) for project in (shop, blog)] == [200, 200]
    assert status("reader", "add", shop, text="TASK: Ship it") == 403
    assert [status("builder", "add", one, text="TASK: Ship") for one in (shop, blog)] == [200, 403]
    released.shop.ok("token", "revoke", "reader")
    assert [status(name, "prime", shop) for name in ("reader", "builder")] == [401, 200]


def test_the_open_offer_can_be_accepted_and_keeps_its_quotation(released):
    shop = released.shop
    assert shop.codes().count("heard") == 1
    shop.ok("scan", "--accept", GIVEN["offer"])
    assert shop.lesson("Keep commit subjects short.")
    assert '2026-03-13 23:00: "keep commit subjects short"' in shop.read(shop.memory / "rules.md")


def test_the_message_that_was_read_is_not_read_again(released):
    assert released.shop.brief()[2].startswith("REPORT")


def test_the_tidy_preview_lands_once_it_has_the_plan_id_of_the_new_place(released):
    shop, token = released.shop, GIVEN["tidy preview"]
    assert "changed since" in shop.refused("tidy", "--accept", token)
    ticket = shop.state / "plans" / f"{token}.json"
    shop.replace(ticket, GIVEN["tidy plan"], shop.ok("tidy").split()[1])
    shop.ok("tidy", "--accept", token)
    assert "- A nightly job warms the cache" in shop.lines()


def test_what_waited_for_a_yes_still_waits_and_can_be_accepted(released):
    shop = released.shop
    assert [SIGN in line for line in shop.json("status")["sync"]["waiting"]] == [True]
    assert SIGN not in shop.read(shop.claude_md)
    shop.sync("--accept")
    assert shop.read(shop.claude_md).count(SIGN) == 1


def test_a_sync_with_no_news_changes_no_file_here(released):
    before = released.shop.snapshot()
    for world in released.here:
        world.sync()
    assert released.shop.snapshot() == before


def test_sync_goes_on_with_nothing_lost_or_doubled(released, home, tmp_path):
    shop = released.shop
    # Only a remembered base can tell a deletion from a file that has yet to arrive.
    (shop.memory / "build.md").unlink()
    released.wiki.ok("add", "rule", "Link every page from the index", "--promote")
    released.diary.ok("add", "fact", "The diary is private")
    shop.sync()
    other_home = Home(tmp_path / "other", home.environment["XDG_CACHE_HOME"])
    other_home.environment["PROMOTER_TODAY"] = home.environment["PROMOTER_TODAY"]
    other = checked_out(other_home, "shop", "shop", has_remote=True)
    other.sync("--remote", released.remote)
    other.sync_and_accept()
    other.ok("add", "rule", "Round half to even", "--promote")
    other.sync()
    shop.sync_and_accept()

    assert texts_in(other.memory) == texts_in(shop.memory)
    assert "build.md" not in shop.files()
    assert sorted(shop.lessons().values()) == sorted(
        [HANG, PNPM, CENTS, "Round half to even", BACK_UP, SIGN]
    )
    assert (len(shop.lines()), len(shop.entries())) == (7, 8)
    projects = home.must("git", "ls-tree", f"{BRANCH}:projects", cwd=released.remote)
    assert len(projects.splitlines()) == 3
    pushed = home.must("git", "log", "--patch", BRANCH, cwd=released.remote)
    assert ("Link every page" in pushed, "diary" in pushed) == (True, False)


def test_every_run_can_be_undone_in_turn(released):
    shop = released.shop
    released.undo_every_run()
    assert shop.read(shop.claude_md) == "# Mine\n\n- Answer in English\n- Never force a push\n"
    assert "- Deploys go out on Tuesdays" in shop.lines()
    assert shop.read(shop.memory / "build.md") == "Build with make.\n"
    assert decision(shop, "git push --force") is None
    assert all("Nothing to undo" in world.ok("undo") for world in released.here)


def test_undo_passes_from_new_runs_into_the_released_ones(released):
    shop = released.shop
    before = shop.snapshot()
    shop.ok("edit", shop.lesson(CENTS), "--rule", "Keep prices in whole cents.")
    shop.ok("retire", shop.lesson(BACK_UP))
    shop.ok("undo")
    shop.ok("undo")
    assert shop.snapshot() == before
    released.undo_every_run()
