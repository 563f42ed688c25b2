"""Three homes and one bare repository, under random verbs, outside edits, moves and syncs."""

import itertools
import random
import re

import pytest

from tests.exchange.markdown_writer import BLOCKS, REPEATED, SHARED_HEADINGS, Added, with_block
from tests.machines import Machine, settle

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


class Writer(Person):
    """Keeps a list of the blocks that they add to Claude's files."""

    def __init__(self, seed):
        super().__init__(seed)
        self.blocks = []

    def block(self, machine):
        name = self.random.choice(("MEMORY.md", "deploy.md"))
        known = re.findall(r"(?m)^## \w+", machine.read(machine.memory / name))
        self._unique(machine, name, self.random.choice((*SHARED_HEADINGS, *known)))

    def section(self, machine):
        name, heading = self.random.choice(("MEMORY.md", "deploy.md")), f"## {next(self.words)}"
        for text in REPEATED:
            self._write(machine, Added(name, (heading,), text))

    def child(self, machine):
        items = [one for one in self._here(machine) if one.text.startswith("- Ask")]
        if items:
            item, word = self.random.choice(items), next(self.words)
            eol = "\r\n" if "\r\n" in machine.read(machine.memory / item.file) else "\n"
            machine.replace(machine.memory / item.file, item.text, f"{item.text}{eol}  - or {word}")
            self.blocks.append(
                Added(item.file, (*item.above, item.text), f"  - or {word}", (word,))
            )

    def remove(self, machine):
        if items := [one for one in self._here(machine) if "queue" in one.text]:
            item = self.random.choice(items)
            for line in item.text.split("\n"):
                text = machine.read(machine.memory / item.file)
                machine.write(machine.memory / item.file, re.sub(rf"{line}\r?\n", "", text))

    def resave(self, machine):
        for path in (machine.memory_md, machine.memory / "deploy.md"):
            if text := machine.read(path):
                other = text.replace("\r", "") if "\r" in text else text.replace("\n", "\r\n")
                machine.write(path, other)

    def move(self, machine):
        """Something is written at the new place before the old memory is brought there."""
        name = f"moved to {next(self.words)}"
        machine.root.rename(machine.root.with_name(name))
        moved = Machine(machine.home, name)
        self.block(moved)
        self.section(moved)
        moved.ok("relink", machine.root)
        return moved

    def _here(self, machine):
        texts = machine.files()
        return [one for one in self.blocks if one.is_in_place(texts)]

    def _unique(self, machine, name, heading):
        words = next(self.words), next(self.words)
        text = self.random.choice(BLOCKS).format(*words)
        self._write(machine, Added(name, (heading,), text, words), self.random.random() < 0.3)

    def _write(self, machine, added, at_the_top=False):
        path = machine.memory / added.file
        machine.write(path, with_block(machine.read(path), *added.above, added.text, at_the_top))
        self.blocks.append(added)


WRITING = {
    "block": 7,
    "section": 3,
    "child": 2,
    "remove": 1,
    "resave": 1,
    "learn": 1,
    "retire": 1,
    "move": 1,
    "undo": 2,
    "sync": 8,
}


@pytest.mark.parametrize("seed", range(4))
def test_every_added_block_ends_up_whole_under_its_heading(machines, seed):
    person = Writer(seed)
    three = [machines.new(name) for name in ("laptop", "desktop", "server")]
    authors, erased = {}, set()
    for action in person.random.choices(list(WRITING), list(WRITING.values()), k=STEPS):
        number = person.random.randrange(len(three))
        machine = three[number]
        print(machine.home.path.name, action)
        before = machine.files()
        if action == "sync":
            machine.sync_and_accept()
        else:
            three[number] = getattr(person, action)(machine) or machine
        after = three[number].files()
        for block in person.blocks:
            is_own = authors.setdefault(block, number) == number
            if block.is_in_place(after):
                continue
            assert not block.has_left_a_trace(after), (block, after)
            if block.is_in_place(before) and block not in erased:
                # Undo takes back what a sync or a relink brought, and never what was typed since.
                was_moved = "moved" in machine.root.name
                may_go = action == "remove" or (action == "undo" and (was_moved or not is_own))
                assert may_go, (block, before, after)
                erased.add(block)
    settle(*three)

    assert set(person.blocks) - erased
    for machine in three:
        texts = machine.files()
        assert texts == three[0].files()
        for block in person.blocks:
            is_gone = block in erased and not block.has_left_a_trace(texts)
            assert is_gone or block.is_in_place(texts), (block, texts)
