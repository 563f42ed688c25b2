"""A call of each verb that writes. Each function prepares a world, and gives the command."""

import json
import os
import re

from tests.dead_links import DEAD
from tests.entries import error, learning
from tests.machines import Machines
from tests.talking import PNPM, about, hear, say, twice
from tests.world import World

ERROR, LEARNING = "ERR-20260301-001", "LEARN-20260301-001"


def furnish(world, words):
    """`words` are in every file that the user wrote, and in a conversation."""
    world.commit()
    world.write(world.errors, error(cause=f"the watcher never exits {words}"))
    world.write(world.learnings, learning(context="all projects", details=words))
    world.write(world.memory_md, f"- mine {words}\n- Deploys go out on Tuesdays\n")
    world.write(world.claude_md, f"mine too {words}\n")
    earlier = World(world.home, "earlier")
    earlier.write(earlier.memory / "old.md", words)
    earlier.write(earlier.memory_md, "- [Old](old.md)\n")


def after(preparation, *command):
    def prepare(world, words):
        if preparation:
            world.ok(*preparation)
        return [word.replace("WORDS", words) for word in command]

    return prepare


def learn(world, words):
    say(world, "a", "03-02", f"no, we use pnpm here {words}")
    say(world, "b", "03-09", "you ran npm again")
    world.ok("apply")
    plan, cards, _ = world.brief()
    return ["apply", "--plan", plan, "--decisions", json.dumps(twice(lambda w: about(cards, w)))]


def accept_an_offer(world, words):
    say(world, "a", "03-02", f"no, we use pnpm here {words}")
    world.ok("apply")
    report = hear(world, lambda name: [{"id": name("we use"), "quote": "we use pnpm", **PNPM}])
    return ["scan", "--accept", re.search(r"--accept (\w+)", report)[1]]


def decide(*action):
    def prepare(world, words):
        accept_an_offer(world, words)
        item = next(one for one in world.json("inbox")["items"] if one["kind"] == "rule")
        return ["inbox", item["id"], *(word.replace("WORDS", words) for word in action)]

    return prepare


def decide_a_repair(world, words):
    repair(world, words)
    item = next(one for one in world.json("inbox")["items"] if one["kind"] == "repair")
    return ["inbox", item["id"], "keep"]


def mark_a_repeat(world, words):
    """With nothing for the agent to judge, `brief` itself writes."""
    world.ok("apply")
    world.append(world.errors, error(2, cause=f"the watcher never exits {words}"))
    return ["brief"]


def repair(world, words):
    world.append(world.memory_md, DEAD)
    return ["repair", "--all"]


def tidy(world, words):
    change = {"id": "B2", "do": "reword", "quote": "Deploys go out", "rule": "Deploy on Tuesdays"}
    plan = world.ok("tidy").split()[1]
    preview = world.json("tidy", "--plan", plan, "--decisions", json.dumps([change]))
    return ["tidy", "--accept", preview["token"]]


def mute(world, words):
    world.fail("a", f"fatal: no remote called origin {words}")
    return ["mute", "no remote"]


def revoke(world, words):
    world.ok("token", "add", "builder")
    return ["token", "revoke", "builder"]


def receive(world, words):
    machines = Machines(world.home.path / "tmp", world.home)
    world.git("remote", "add", "origin", "https://example.invalid/team/shop.git")
    world.write(world.memory / "build.md", "Build with make.\n")
    world.ok("sync", "--remote", machines.remote)
    machines.plant(f"{machines.memory_path()}/build.md", "Build with just.\n")
    machines.plant(f"{machines.memory_path()}/deploy.md", "Deploy on Tuesdays.\n")
    return ["sync"]


def export(world, words):
    world.ok("apply")
    world.ok("export", world.home.path / "vault")
    world.ok("edit", ERROR, "--rule", "Pass --run in CI.")
    return ["export", os.fspath(world.home.path / "vault")]


CALLS = {
    "apply": after([], "apply"),
    "apply --team": after(["apply"], "apply", "--team", ERROR),
    "apply --decisions": learn,
    "brief": mark_a_repeat,
    "undo": after(["apply"], "undo"),
    "retire": after(["apply"], "retire", ERROR, "--reason", "gone WORDS"),
    "edit": after(["apply"], "edit", LEARNING, "--rule", "Take a backup WORDS"),
    "add": after(["add", "task", "Test it"], "add", "task", "Ship it WORDS"),
    "add --promote": after([], "add", "rule", "Use pnpm, not npm WORDS", "--promote"),
    "scan --accept": accept_an_offer,
    "inbox reword": decide("reword", "--rule", "Use pnpm WORDS"),
    "inbox keep, a repair": decide_a_repair,
    "mute": mute,
    "repair": repair,
    "tidy --accept": tidy,
    "guard": after(["apply"], "guard", ERROR, "--command", "npm"),
    "relink": after([], "relink", "../earlier"),
    "sync": receive,
    "token revoke": revoke,
    "export": export,
}
