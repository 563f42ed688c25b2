"""A large home with something of every kind that a page must show."""

import os
import shutil

from promoter.hosts.claude_code.project import directory_key
from tests.talking import PNPM, hear, say
from tests.working import COMMIT, TEST_FIRST, TESTED, work
from tests.world import World

MARKUP = "<img src=x onerror=alert(1)>"
TYPED = (
    f"Never paste {MARKUP} into a template",
    "Write &lt; for a less-than sign in the feed",
    "#include guards go in every header",
    "数据库迁移之前必须先备份",
)
SHARED = "Keep every commit subject under fifty characters"
TESTS_FIRST = "Run pytest before each commit"
FAILURE = "ModuleNotFoundError: No module named 'shop_settings'"
KEY = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
OWN_LINE = "./CLAUDE.md:2"


def word(number):
    """Words that share nothing, so that no two rules count as repeats."""
    syllables = ("ba", "ko", "mi", "du", "re", "zo", "fa", "nu", "pi", "ve")
    return "".join(syllables[int(digit)] for digit in f"{number * 7919 % 10000:04}")


def lesson_with(world, words):
    (found,) = [one["id"] for one in world.json("status")["lessons"] if words in one["text"]]
    return found


def untidy(world):
    world.settings("memory_lessons: 150\n")
    _repository(world)
    _lessons(world)
    _said(world)
    _counts(world)
    _open_work(world)
    _disorder(world)
    _other_projects(world)
    return world


def _repository(world):
    rules = ["# Rules", "- Lint before you push", "- Never push to main", f"- Deploy with {KEY}"]
    world.write("CLAUDE.md", "\n".join(rules) + "\n")
    world.write(world.claude_md, "- Answer briefly\n")
    world.commit()
    world.git("remote", "add", "origin", "https://example.invalid/shop.git")


def _lessons(world):
    world.on("2026-03-10")
    for rule in (TESTS_FIRST, *TYPED, SHARED, "Indent with tabs", "Use the staging bucket"):
        world.ok("add", "rule", rule, "--promote")
    fix = ("--cause", "The path is unset", "--solution", "Export PYTHONPATH=src first")
    world.ok("add", "error", FAILURE, *fix, "--promote")
    many = (f"RULE: Prefer {word(n)} over {word(n + 100)} in {word(n + 200)}" for n in range(60))
    world.ok("add", "--promote", stdin="\n".join(many))
    world.ok("retire", lesson_with(world, "staging"), "--reason", "the bucket is gone")
    world.replace(world.memory_md, "— Indent with tabs", "— Indent with four spaces")


def _said(world):
    """One rule is kept from the inbox, one waits there, and one contradicts a line."""
    rules = {
        "we use pnpm": PNPM,
        "sign the tags": {"do": "rule", "title": "Tags", "rule": "Sign release tags."},
        "push straight to main": {"do": "rule", "title": "Pushing", "rule": "Always push to main"},
    }
    say(world, "talk", "03-02", *(f"no, {quote} here" for quote in rules))
    hear(world, lambda name: [{"id": name(q), "quote": q, **one} for q, one in rules.items()])
    (item,) = [one for one in world.json("inbox")["items"] if "pnpm" in one["text"]]
    world.ok("inbox", item["id"], "keep")


def _counts(world):
    world.ok("guard", lesson_with(world, TESTS_FIRST), *TEST_FIRST, "--watch")
    world.ok("guard", OWN_LINE, "--command", "git push", "--needs", "ruff", "--watch")
    for day in range(2, 19):
        commits = [*TESTED, *COMMIT * (day % 3)]
        work(world, f"day{day}", f"03-{day:02}", [*commits, "ruff check", "git push"])
    world.on("2026-03-15").ok("guard", OWN_LINE)
    world.on("2026-03-20").fail("later", FAILURE)
    world.ok("add", "error", "Login returns 500 on staging")


def _open_work(world):
    waiting = (f"RULE: Wrap {word(n)} inside {word(n + 100)}" for n in range(300, 360))
    tasks = (f"TASK: Port {word(n)} to {word(n + 100)}" for n in range(500, 555))
    others = (f"TASK: Escape {MARKUP}", "DECISION: Keep SQLite\nWhy: one writer is enough")
    facts = ("FACT: storefront uses bun", "RULE: Prefer ?? over || for defaults")
    world.ok("add", stdin="\n".join([*waiting, *tasks, *others, *facts]))


def _disorder(world):
    """Dead links and filler push the later lessons past the cut."""
    dead = [f"- [Old {word(n)}](gone_{n}.md) — earlier notes" for n in range(600, 607)]
    world.write(world.memory / "notes.md", "Nothing much.\n")
    filler = [f"- [On {word(n)}](notes.md) — {word(n + 500)}" for n in range(700, 860)]
    world.write(world.memory_md, "\n".join([*dead, *filler, world.read(world.memory_md)]))
    world.append(world.errors, "\n```\na fence that is never closed\n")
    world.replace(world.memory_md, next(one for one in world.lines() if SHARED in one) + "\n", "")


def _other_projects(world):
    home = world.home
    for name in ("blog", "wiki", "old name"):
        World(home, name).ok("add", "rule", SHARED, "--promote")
    os.rename(home.path / "code" / "old name", home.path / "code" / "new name")
    shutil.copytree(world.root / ".git", home.path / "code" / "second clone" / ".git")
    World(home, "second clone").ok("add", "rule", "Rebase the clone daily", "--promote")
    unknown = home.config / "projects" / directory_key("/srv/no transcript") / "memory"
    world.write(unknown / "MEMORY.md", "- Mind the gap\n")
