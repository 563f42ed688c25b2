"""Three homes and one bare repository, under random verbs, outside edits and syncs."""

import itertools
import random
import re

import pytest

from tests.machines import settle

STEPS = 40
MARKER = re.compile(r"(?m)^(<{7}|={7}|>{7}|\|{7})")
TOOLS = ("make", "cargo", "gradle", "yarn", "tox", "bazel")


def words_on(machine):
    return set(re.findall(r"zq[a-z]{3}x", machine.all_text()))


class Person:
    """Puts a word that occurs nowhere else into everything that they write."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.words = (f"zq{''.join(end)}x" for end in itertools.product("bcdfghjklm", repeat=3))

    def rule(self):
        return f"Run {self.random.choice(TOOLS)} with {next(self.words)} and {next(self.words)}"

    def add(self, machine):
        machine.ok("add", "rule", self.rule())

    def learn(self, machine):
        machine.ok("add", "rule", self.rule(), "--promote")

    def apply(self, machine):
        machine.ok("apply")

    def widen(self, machine):
        self._to_a_lesson(machine, "apply", "--global")

    def edit(self, machine):
        self._to_a_lesson(machine, "edit", "--rule", self.rule())

    def retire(self, machine):
        self._to_a_lesson(machine, "retire")

    def undo(self, machine):
        assert machine.run("undo").status in (0, 1)

    def append(self, machine):
        name = self.random.choice(("MEMORY.md", "build.md", "topics/deploy.md"))
        machine.append(machine.memory / name, f"Claude noted {next(self.words)}\n")

    def reword(self, machine):
        path = machine.memory / "build.md"
        lines = machine.read(path).splitlines(keepends=True) or [""]
        lines[self.random.randrange(len(lines))] = f"Now it is {next(self.words)}\n"
        machine.write(path, "".join(lines))

    def delete(self, machine):
        (machine.memory / "topics" / "deploy.md").unlink(missing_ok=True)

    def _to_a_lesson(self, machine, *command):
        if lessons := sorted(machine.lessons().items(), key=lambda lesson: lesson[1]):
            assert machine.run(*command, self.random.choice(lessons)[0]).status in (0, 1)


ACTIONS = {
    "add": 2,
    "learn": 3,
    "apply": 2,
    "widen": 1,
    "edit": 3,
    "retire": 1,
    "undo": 1,
    "append": 2,
    "reword": 2,
    "delete": 1,
    "sync": 7,
}


@pytest.mark.parametrize("seed", range(4))
def test_three_machines_converge_and_lose_no_word(machines, seed):
    person = Person(seed)
    three = [machines.new(name) for name in ("laptop", "desktop", "server")]
    written, erased = set(), set()
    for action in person.random.choices(list(ACTIONS), list(ACTIONS.values()), k=STEPS):
        machine = person.random.choice(three)
        print(machine.home.path.name, action)
        before = words_on(machine)
        if action == "sync":
            machine.sync_and_accept()
        else:
            getattr(person, action)(machine)
            written |= words_on(machine)
            erased |= before - words_on(machine)
    person.random.shuffle(three)
    settle(*three)

    tip = machines.tip()
    assert written - erased
    for machine in three:
        assert machine.files() == three[0].files()
        assert written - erased - words_on(machine) == set()
        loaded = machine.read(machine.memory_md) + machine.read(machine.claude_md)
        assert not MARKER.search(machine.all_text())
        lessons = machine.lessons()
        assert lessons == three[0].lessons()
        lines = machine.lines() + machine.lines(machine.claude_md)
        assert len(set(lines)) == len(lines) == len(lessons), loaded
        assert all(lesson["loaded"] for lesson in machine.json("status")["lessons"])
        assert machine.sync()["diff"] == ""
    assert machines.tip() == tip
