"""A situation for every button, and for every action of every kind of inbox item."""

import json
from collections.abc import Callable
from typing import NamedTuple

from evals.rig.transcripts import bash_call
from tests.agent.test_tidy import CONFLICT, NOTE, REWORD, propose
from tests.dead_links import DEAD, plant
from tests.machines import Machines
from tests.talking import PNPM, hear, say
from tests.working import COMMIT, watched, work

RULE = "Use pnpm, not npm"
BY_HAND = "written by hand"


class Case(NamedTuple):
    """`prepare` gives the button's fields, `asks` is on the confirm page, and `edit` spoils it."""

    action: str
    prepare: Callable
    asks: str
    edit: Callable
    is_done: Callable
    runs: int = 1


def lesson(*commands):
    def prepare(world):
        name = world.learn(RULE)
        for verb, *flags in commands:
            world.ok(verb, name, *flags)
        return {"id": name}

    return prepare


def with_fields(prepare, **more):
    return lambda world: {**prepare(world), **more}


def item(situation, kind, choice, **more):
    def prepare(world):
        situation(world)
        row = next(one for one in world.json("inbox")["items"] if one["kind"] == kind)
        return {"id": row["id"], "choice": choice, **more}

    return prepare


def entry(world):
    world.ok("add", "rule", RULE)
    return {"id": world.entries()[0]["handle"]}


def task(world):
    world.ok("add", "task", "Move the cron jobs")
    return {"id": "TASK-20260320-001"}


def pinned_run(world):
    lesson(("edit", "--pin"))(world)
    return {"run": str(world.json("undo", "--dry-run")["run"])}


def last_run(world):
    world.learn("Keep subjects short")
    world.learn(RULE)
    return {}


def unaccepted_guard(world):
    fields = lesson(("guard", "--command", "npm install"))(world)
    text = world.read(note_of(world))
    world.ok("guard", fields["id"], "--off")
    world.write(note_of(world), text)
    return fields


def failure(world):
    for conversation in "abc":
        facts = {"cwd": str(world.root), "timestamp": "2026-03-02T10:00:00Z"}
        output = "Exit code 1\nerror: linker `cc` not found"
        failed = bash_call(conversation, "cargo build", output, True, **facts)
        world.write(world.memory.parent / f"{conversation}.jsonl", failed)


def mutable(world):
    for conversation in "ab":
        world.fail(conversation, "error: linker `cc` not found")
    world.fail("a", "fatal: no remote called origin")
    return {"id": "linker"}


def fix(world):
    failure(world)
    plan, cards, _ = world.brief()
    draft = {"title": "No linker", "cause": "No compiler is there.", "solution": "Install gcc."}
    decisions = json.dumps([{"id": cards[0]["id"], "do": "draft", **draft}])
    world.ok("apply", "--plan", plan, "--decisions", decisions)


def heard(world):
    say(world, "a", "03-02", "no, we use pnpm here")
    hear(world, lambda name: [{"id": name("we use"), "quote": "we use pnpm", **PNPM}])


def suits(target):
    def situation(world):
        world.ok("add", "rule", RULE)
        plan, cards, _ = world.brief()
        decision = {**PNPM, "id": cards[0]["id"], "do": "promote", target: True}
        world.ok("apply", "--plan", plan, "--decisions", json.dumps([decision]))

    return situation


def tidied(decision):
    def situation(world):
        world.write(world.claude_md, "- Write short commit subjects\n- Push only when asked\n")
        world.write(
            world.memory_md,
            "- Always push after every commit\n- Keep subjects short\n"
            "- [Deploys](deploys.md) — the staging host takes `main` and nothing else\n",
        )
        world.write(world.memory / "deploys.md", NOTE.format("deploys", "On deploys"))
        world.ok(*propose(world, decision))

    return situation


def often_broken(world):
    watched(world)
    work(world, "b", "03-12", COMMIT * 6)


def arrival(world):
    machines = Machines(world.home.path / "tmp" / "machines", world.home)
    laptop = machines.new("laptop")
    laptop.learn("Never push to main", "--global")
    laptop.sync()
    world.sync("--remote", machines.remote)


def token(world):
    world.ok("token", "add", "builder")
    return {"name": "builder", "id": tokens(world)[0]["id"]}


def tokens(world):
    return world.json("token", "list")["tokens"]


def note_of(world):
    (path,) = (one for one in world.memory.rglob("*.md") if "promoted:" in world.read(one))
    return path


def adds_to(file):
    return lambda world: world.append(file(world), f"\n# {BY_HAND}\n")


def changes(file, words):
    return lambda world: world.replace(file(world), words, BY_HAND)


def index(world):
    return world.memory_md


def users_file(world):
    return world.claude_md


def team_file(world):
    return ".claude/rules/lessons.md"


def settings(world):
    return world.state / "settings.yaml"


def journal_with(words):
    return lambda world: next(p for p in world.memory.rglob("*.md") if words in world.read(p))


def drops_it(world):
    world.ok("inbox", world.json("inbox")["items"][0]["id"], "drop")


def replaces_the_token(world):
    world.ok("token", "revoke", "builder")
    world.ok("token", "add", "builder")


def has(file, words):
    return lambda world: words in world.read(file(world))


def lacks(file, words):
    return lambda world: words not in world.read(file(world))


def nothing_waits(world):
    return world.json("inbox")["items"] == []


def guards_run(*flags):
    def check(world):
        running = [one["flags"] for one in world.json("status")["guards"] if one["running"]]
        return len(running) == bool(flags) and all(flag in str(running) for flag in flags)

    return check


def unwatched(world):
    return world.json("status")["followed"] == []


INDEX, NOTE_EDIT, USERS, TEAMS = map(adds_to, (index, note_of, users_file, team_file))
OTHER_WORDS = changes(journal_with("Use pnpm"), "Use pnpm")
GUARD = ("guard", "--command", "npm install")
CASES = {
    "accept": Case("accept", entry, "+- [", INDEX, has(index, RULE)),
    "reword": Case(
        "reword",
        with_fields(lesson(), rule="Use <b>bun</b>"),
        "Use <b>bun",
        INDEX,
        has(index, "bun"),
    ),
    "pin": Case("pin", lesson(), "+  pinned: true", NOTE_EDIT, has(note_of, "pinned")),
    "unpin": Case(
        "unpin", lesson(("edit", "--pin")), "-  pinned: true", NOTE_EDIT, lacks(note_of, "pinned")
    ),
    "retire": Case("retire", lesson(), "Stop loading", INDEX, lacks(index, RULE)),
    "close": Case(
        "retire",
        task,
        "Close: Move the cron jobs",
        adds_to(journal_with("cron")),
        has(journal_with("cron"), "done"),
    ),
    "restore": Case("restore", lesson(("retire",)), "+- [", INDEX, has(index, RULE)),
    "repair": Case("repair", lambda w: {"id": plant(w)}, "-- [Old", INDEX, lacks(index, DEAD)),
    "mute": Case(
        "mute",
        mutable,
        "will say nothing",
        lambda world: world.ok("mute", "linker"),
        lambda world: world.json("mute")["muted"],
        runs=0,
    ),
    "guard": Case(
        "guard", unaccepted_guard, "denies `npm", changes(note_of, "npm install"), guards_run("npm")
    ),
    "unguard": Case("unguard", lesson(GUARD), "End this guard?", NOTE_EDIT, guards_run()),
    "unwatch": Case(
        "unguard",
        lesson((*GUARD, "--watch")),
        "Stop counting this rule?",
        lambda world: world.ok("guard", world.lesson(RULE), *GUARD[1:]),
        unwatched,
    ),
    "undo a run": Case("undo", pinned_run, RULE, NOTE_EDIT, lacks(note_of, "pinned")),
    "undo the last": Case(
        "undo", last_run, RULE, INDEX, lambda w: [*w.lessons().values()] == ["Keep subjects short"]
    ),
    "undo a lesson": Case("undo", lesson(), RULE, INDEX, lacks(index, RULE)),
    "rule keep": Case("inbox", item(heard, "rule", "keep"), "+- [", INDEX, has(index, RULE)),
    "rule reword": Case(
        "inbox",
        item(heard, "rule", "reword", rule="Install with pnpm."),
        "Install with pnpm.",
        OTHER_WORDS,
        has(index, "Install with pnpm."),
    ),
    "rule global": Case(
        "inbox", item(heard, "rule", "global"), "every project", USERS, has(users_file, RULE)
    ),
    "rule team": Case(
        "inbox", item(heard, "rule", "team"), "the team", TEAMS, has(team_file, RULE)
    ),
    "rule drop": Case("inbox", item(heard, "rule", "drop"), "stay out", OTHER_WORDS, nothing_waits),
    "rule later": Case("inbox", item(heard, "rule", "later"), "7 days", drops_it, nothing_waits),
    "fix": Case("inbox", item(fix, "fix", "keep"), "+- [", INDEX, has(index, "Install gcc.")),
    "conflict first": Case(
        "inbox",
        item(tidied(CONFLICT), "conflict", "first"),
        "-- Always push",
        INDEX,
        lacks(index, "Always push"),
    ),
    "conflict second": Case(
        "inbox",
        item(tidied(CONFLICT), "conflict", "second"),
        "-- Push only",
        USERS,
        lacks(users_file, "Push only"),
    ),
    "tidy": Case(
        "inbox",
        item(tidied(REWORD), "tidy", "keep"),
        "deploy from",
        changes(index, "nothing else"),
        has(index, "deploy from"),
    ),
    "repair item": Case(
        "inbox", item(plant, "repair", "keep"), "-- [Old", INDEX, lacks(index, DEAD)
    ),
    "global": Case(
        "inbox", item(suits("global"), "global", "keep"), "+- ", USERS, has(users_file, RULE)
    ),
    "team": Case("inbox", item(suits("team"), "team", "keep"), "+- ", TEAMS, has(team_file, RULE)),
    "guard keep": Case(
        "inbox", item(often_broken, "guard", "keep"), "denies", NOTE_EDIT, guards_run("pytest")
    ),
    "guard remind": Case(
        "inbox", item(often_broken, "guard", "remind"), "remind", NOTE_EDIT, guards_run("--remind")
    ),
    "guard unwatch": Case(
        "inbox", item(often_broken, "guard", "unwatch"), "Stop counting", drops_it, unwatched
    ),
    "arrival": Case(
        "inbox", item(arrival, "arrival", "keep"), "+- ", USERS, has(users_file, "Never push")
    ),
    "setting": Case(
        "inbox",
        lambda world: {"id": "notice", "choice": "keep"},
        "+notice: true",
        adds_to(settings),
        has(settings, "notice: true"),
    ),
    "token add": Case(
        "add",
        lambda world: {"name": "builder", "scope": "write"},
        "change ordinary lessons",
        token,
        lambda world: [one["scope"] for one in tokens(world)] == ["write"],
        runs=0,
    ),
    "token revoke": Case(
        "revoke", token, "lose access", replaces_the_token, lambda w: not tokens(w), runs=0
    ),
}
