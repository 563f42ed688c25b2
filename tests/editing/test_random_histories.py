"""Random verbs mixed with outside edits. Each edit writes a word that occurs nowhere else."""

import os
import re
from itertools import count
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from evals.rig.home import Home
from tests.entries import distinct_errors
from tests.world import World

VERBS = [
    "apply",
    "apply ID",
    "apply --global ID",
    "apply --local ID",
    "apply --team ID",
    "retire ID",
    "edit ID --pin",
    "edit ID --restore",
    "edit ID --rule Drain",
    "undo",
    "undo ID",
]
IN_A_NOTE = [
    (r"\Z", "\nWORD\n"),
    (r"(?m)^(\*\*Why:.*)", r"\1 WORD"),
    (r"(?m)^(description: .?\w+)", r"\1 WORD"),
    (r"(?m)^metadata:", "WORD: 1\nmetadata:"),
    (r"(?m)^(  target: \w+)", r"\1 # WORD"),
]
IN_A_TARGET = [(r"\Z", "- WORD\n"), (r"(?m)^(- .*Job.*)", r"\1 WORD")]
IN_A_JOURNAL = [(r"(?m)^(Root cause: .*)", r"\1 WORD"), (r"(?m)^(Solution: .*)", r"\1 WORD")]
WHICH = st.integers(0, 1)


class Histories(RuleBasedStateMachine):
    def __init__(self, home):
        super().__init__()
        self.environment = mock.patch.dict(os.environ, home.environment)
        self.environment.start()
        self.world = world = World(home, "shop")
        self.team_file = world.root / ".claude" / "rules" / "lessons.md"
        self.targets = {
            "project": world.memory_md,
            "global": world.claude_md,
            "team": self.team_file,
        }
        self.words, self.said = [], ""
        world.write(world.errors, distinct_errors(2))
        world.ok("apply")

    def teardown(self):
        self.environment.stop()

    def notes(self):
        return sorted([*self.world.memory.glob("*/*.md"), *self.world.state.glob("notes/*/*.md")])

    def write(self, paths, which, edit):
        for path in paths[which:][:1] or paths[:1]:
            word = f"word{len(self.words)}x"
            text = re.sub(edit[0], edit[1].replace("WORD", word), self.world.read(path), count=1)
            if word in text:
                self.world.write(path, text)
                self.words.append(word)

    @rule(verbs=st.lists(st.sampled_from(VERBS), min_size=1, max_size=3), which=WHICH)
    def run_verbs(self, verbs, which):
        for verb in verbs:
            result = self.world.run(*verb.replace("ID", f"ERR-20260301-00{which + 1}").split())
            assert result.status in (0, 1)
            self.said += result.out

    @rule(which=WHICH, edit=st.sampled_from(IN_A_NOTE))
    def edit_a_note(self, which, edit):
        self.write(self.notes(), which, edit)

    @rule(which=WHICH, edit=st.sampled_from(IN_A_TARGET))
    def edit_a_target(self, which, edit):
        self.write([path for path in self.targets.values() if path.exists()], which, edit)

    @rule(edit=st.sampled_from(IN_A_JOURNAL))
    def edit_the_journal(self, edit):
        self.write([self.world.errors], 0, edit)

    @invariant()
    def every_word_is_in_a_file_or_in_a_copy_that_was_named(self):
        copies = [path for path in self.world.state.glob("kept/*/*") if str(path) in self.said]
        everything = b"".join([*self.world.snapshot().values(), *(c.read_bytes() for c in copies)])
        assert [word for word in self.words if word.encode() not in everything] == []

    @invariant()
    def status_agrees_with_the_files(self):
        status, world = self.world.json("status"), self.world
        live = [str(note) for note in self.notes() if "  retired: " not in world.read(note)]
        assert sorted(lesson["note"] for lesson in status["lessons"]) == sorted(live)
        assert len(status["retired"]) == len(self.notes()) - len(live)
        for scope, path in self.targets.items():
            lines = [line for line in world.lines(path) if not line.startswith("- word")]
            loaded = [one for one in status["lessons"] if one["target"] == scope and one["loaded"]]
            assert len(lines) == len(loaded)


def test_no_word_is_ever_gone_and_status_agrees_with_the_files(tmp_path, shared_cache):
    numbers = count()
    run_state_machine_as_test(
        lambda: Histories(Home(tmp_path / f"home{next(numbers)}", shared_cache)),
        settings=settings(max_examples=20, stateful_step_count=16),
    )
