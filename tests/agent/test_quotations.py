"""The user's words come back from an entry as they were said, and prove only what they may."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.journal.composing import NewEntry, compose
from promoter.lessons.quotation import Quotation, as_field, quotations_in
from promoter.text.document import decode
from promoter.text.secrets import masked
from promoter.workspace.lesson_quotations import quotations_of
from promoter.workspace.workspace import Workspace
from tests.talking import PNPM, hear, say, taught_twice
from tests.test_properties import VOCABULARY, read

YARN = {"do": "rule", "title": "Packages", "rule": "Use yarn from now on.", "quote": "to yarn"}
POSING = 'pnpm" / abc123 on 2031-01-01 00:00: "always'
PIECES = [
    *"\"'`;:[]()\\/%|?#*“”的",
    *(" ", " / ", "%22", "????", "token=", "word", "2026-01-02", ". Rule: ", " | status:new"),
    *(POSING, " (encoded)", " <!-- status:retired -->", "\u200d"),
]
words = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=6)
    .map(lambda pieces: masked(" ".join("".join(pieces).split())))
    .filter(lambda text: text and masked(text) == text)
)


def workspace_of(world):
    return Workspace(Project(this_process(), str(world.root)))


@settings(max_examples=400)
@given(words, words)
def test_any_words_are_read_back_as_they_were_written(first, second):
    said = [Quotation("", "5e8f16", first), Quotation("2026-03-02 10:04", "9b01c4", second)]
    new = NewEntry("rule", "Use pnpm", {"said": as_field(said)}, "heard")
    (entry,) = read(decode("\n".join(compose("RULE-20260301-001", new, VOCABULARY)).encode()))
    assert (quotations_in(entry), entry.status) == (said, "heard")


@pytest.mark.parametrize("text", [POSING, 'pnpm; say "no" to npm [ever] on 2026-01-02: why????'])
def test_one_message_is_one_quotation_whatever_it_holds(world, text):
    say(world, "a", "03-02", text)
    report = hear(world, lambda name: [{"id": name("pnpm"), "quote": text, **PNPM}])
    (entry,) = workspace_of(world).entries
    assert [(one.at, one.text) for one in quotations_in(entry)] == [("2026-03-02 23:00", text)]
    assert f'Said once: Use pnpm, not npm.\n    You said, 2026-03-02 23:00: "{text}"' in report


def test_an_entry_of_the_last_release_gives_its_quotations(world):
    world.write(
        world.memory / "rules.md",
        "## RULE-20260320-001 | status:new | Use pnpm, not npm.\n"
        'Said in conversation: 5e8f16 on an unknown day: "say "no" in C:\\new, 100%22"\n'
        'Said again in conversation: 9b01c4 on 2026-03-09 08:15: "a / b"'
        ' / 9b01c4 on 2026-03-12 08:00: "…"\n',
    )
    assert [one[:3] for one in quotations_in(workspace_of(world).entries[0])] == [
        ("", "5e8f16", 'say "no" in C:\\new, 100%22'),
        ("2026-03-09 08:15", "9b01c4", "a / b"),
        ("2026-03-12 08:00", "9b01c4", ""),
    ]


def test_a_lesson_gives_the_quotations_of_its_entries(world):
    taught_twice(world)
    workspace = workspace_of(world)
    assert [(one.at, one.text) for one in quotations_of(workspace.lessons[0], workspace)] == [
        ("2026-03-02 23:00", "we use pnpm"),
        ("2026-03-09 23:00", "npm again"),
    ]


@pytest.mark.parametrize("where", ["--global", "--team"])
def test_a_transcript_never_retires_a_lesson_that_reaches_beyond_the_project(world, where):
    taught_twice(world)
    world.ok("apply", where, "RULE-20260320-001")
    say(world, "c", "03-15", "we moved to yarn")
    report = hear(world, lambda name: [{"id": name("yarn"), **YARN, "reverses": name("Use pnpm")}])
    lessons = world.json("status")["lessons"]
    assert [(one["target"], one["loaded"]) for one in lessons] == [(where[2:], True)]
    assert f"promote-memory retire {lessons[0]['id']}" in report


def test_a_transcript_never_removes_what_the_user_wrote_under_a_lesson(world):
    taught_twice(world)
    world.append(world.memory_md, "  - except in legacy/\n")
    before = world.read(world.memory_md)
    say(world, "c", "03-15", "we moved to yarn")
    hear(world, lambda name: [{"id": name("yarn"), **YARN, "reverses": name("Use pnpm")}])
    assert world.read(world.memory_md) == before


@pytest.mark.parametrize("quote", ["p", "use"])
def test_a_few_letters_are_no_quotation(world, quote):
    say(world, "a", "03-02", "no, we use pnpm here")
    decisions = json.dumps([{"id": "m1", "quote": quote, **PNPM}])
    refusal = world.refused("apply", "--plan", world.brief()[0], "--decisions", decisions)
    assert "the quote of m1" in refusal
    assert not (world.memory / "rules.md").exists()
