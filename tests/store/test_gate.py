"""Every verb that writes, for every caller, against the table of who may do what."""

import os
import re
import shutil

import pytest

from promoter.store import gate
from promoter.verbs.table import VERBS
from tests.callers import INSIDE, as_claude, in_a_shell, through_the_writer
from tests.machines import Machines
from tests.store.test_every_writer import timeless
from tests.store.writing_verbs import CALLS, ERROR, LEARNING, after, decide, furnish

CALLERS = {
    "user": lambda world, words: in_a_shell(world, words),
    "claude": lambda world, words: as_claude(world, words),
    "unseen": lambda world, words: in_a_shell(world, words, **INSIDE),
    "other_agent": lambda world, words: in_a_shell(world, words, CODEX_THREAD_ID="1"),
    "noticing": lambda world, words: through_the_writer(world, words, "noticing"),
    "client": lambda world, words: through_the_writer(world, words, "client", "token ci"),
}
# In the order of CALLERS. An unseen call that needs a yes cannot be asked about, and is refused.
ENTRY = "yes yes yes yes yes yes"
ORDINARY = "yes yes yes yes no yes"
AGENTS = "yes yes yes yes no no"
PROTECTED = "yes yes yes no no no"
THEIRS_BY_UNDO = "yes asks yes yes no no"
ASKED = "yes asks yes no no no"
PROVEN = "yes asks no no no no"


def steps(*commands):
    def prepare(world, words):
        for command in commands[:-1]:
            command(world) if callable(command) else world.ok(*command)
        return list(commands[-1])

    return prepare


def edit_the_line(world):
    world.replace(world.memory_md, ".md) — ", ".md) — Except on Fridays: ")


def undo_a_repair(world, words):
    world.ok(*CALLS["repair"](world, words))
    return ["undo"]


def set_a_remote(world, words):
    return ["sync", "--remote", str(Machines(world.home.path / "tmp", world.home).remote)]


def include(world, words):
    world.ok(*set_a_remote(world, words))
    world.ok("sync", "--leave-out")
    return ["sync", "--include"]


def with_a_laptop(world):
    machines = Machines(world.home.path / "tmp", world.home)
    return machines, machines.new("laptop")


def link(world, words):
    machines, laptop = with_a_laptop(world)
    laptop.learn("Never push to main")
    laptop.sync()
    world.ok("sync", "--remote", str(machines.remote))
    return ["sync", "--link", laptop.json("status")["project_id"]]


def accept(world, words):
    machines, laptop = with_a_laptop(world)
    laptop.learn("Never push to main", "--global")
    laptop.sync()
    world.ok("sync", "--remote", str(machines.remote))
    return ["sync", "--accept"]


APPLY, GUARD = ["apply"], ["guard", ERROR, "--command", "npm"]
CASES = {
    "add": (CALLS["add"], ENTRY),
    "add --promote": (CALLS["add --promote"], ORDINARY),
    "apply ID": (after([], "apply", ERROR), ORDINARY),
    "apply, the user's general entry": (after([], "apply", LEARNING), PROTECTED),
    "apply --global": (after(APPLY, "apply", "--global", ERROR), ASKED),
    "apply --team": (CALLS["apply --team"], ASKED),
    "apply --local": (after(APPLY, "apply", "--local", LEARNING), PROTECTED),
    "apply --local, guarded": (
        steps(APPLY, ["guard", LEARNING, "--command", "npm"], ["apply", "--local", LEARNING]),
        ASKED,
    ),
    "apply --decisions": (CALLS["apply --decisions"], ORDINARY),
    "brief": (CALLS["brief"], ORDINARY),
    "scan --accept": (CALLS["scan --accept"], ORDINARY),
    "inbox keep": (decide("keep"), ORDINARY),
    "inbox global": (decide("global"), ASKED),
    "inbox team": (decide("team"), ASKED),
    "inbox keep, a repair": (CALLS["inbox keep, a repair"], PROVEN),
    "edit": (after(APPLY, "edit", ERROR, "--rule", "Pass --run."), ORDINARY),
    "edit, global": (CALLS["edit"], PROTECTED),
    "edit --pin": (after(APPLY, "edit", ERROR, "--pin"), PROTECTED),
    "retire": (CALLS["retire"], ORDINARY),
    "retire, edited": (steps(APPLY, edit_the_line, ["retire", ERROR]), THEIRS_BY_UNDO),
    "retire, guarded": (steps(APPLY, GUARD, ["retire", ERROR]), ASKED),
    "guard": (CALLS["guard"], PROVEN),
    "guard, weaker": (steps(APPLY, GUARD, [*GUARD, "--ask"]), PROVEN),
    "guard --off": (steps(APPLY, GUARD, ["guard", ERROR, "--off"]), ASKED),
    "undo ID": (after(APPLY, "undo", ERROR), AGENTS),
    "undo, a guard": (steps(APPLY, GUARD, ["undo"]), ASKED),
    "undo, a guard's end": (steps(APPLY, GUARD, ["guard", ERROR, "--off"], ["undo"]), ASKED),
    "undo, a repair": (undo_a_repair, THEIRS_BY_UNDO),
    "repair": (CALLS["repair"], PROVEN),
    "tidy --accept": (CALLS["tidy --accept"], PROVEN),
    "mute": (CALLS["mute"], AGENTS),
    "relink": (CALLS["relink"], AGENTS),
    "sync": (CALLS["sync"], AGENTS),
    "sync --remote": (set_a_remote, PROVEN),
    "sync --link": (link, PROVEN),
    "sync --accept": (accept, PROVEN),
    "sync --include": (include, PROVEN),
    "sync --leave-out": (after([], "sync", "--leave-out"), AGENTS),
    "token add": (after([], "token", "add", "builder"), PROVEN),
    "token revoke": (CALLS["token revoke"], AGENTS),
}
# It writes a vault and no memory, so it has no plan. No client is offered it.
WITHOUT_A_PLAN = {"export"}


def everything(world):
    names = ("guards", "sync/settings.json")
    return {**timeless(world), **{name: world.read(world.state / name) for name in names}}


def test_no_verb_that_writes_and_no_caller_is_left_out():
    walked = {re.match(r"\w+", name)[0] for name in CASES}
    assert walked | WITHOUT_A_PLAN == {verb.name for verb in VERBS.values() if verb.writes}
    assert tuple(CALLERS) == gate.CALLERS
    assert not any("client" in VERBS[name].front_ends for name in WITHOUT_A_PLAN)


@pytest.mark.parametrize("name", CASES)
def test_each_caller_gets_what_the_table_says(world, tmp_path, name):
    prepare, expected = CASES[name]
    furnish(world, "at all")
    os.chdir(world.root)
    words, before, outcomes = prepare(world, "at all"), everything(world), []
    shutil.copytree(world.home.path, tmp_path / "start")
    for call in CALLERS.values():
        question, said = call(world, words)
        is_done = everything(world) != before
        assert is_done or re.search("user|Nobody can be asked|Nothing to undo", said)
        outcomes.append("no" if not is_done else "asks" if question else "yes")
        os.chdir(tmp_path)
        shutil.rmtree(world.home.path)
        shutil.copytree(tmp_path / "start", world.home.path)
        os.chdir(world.root)
    assert " ".join(outcomes) == expected
