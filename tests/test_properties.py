import itertools
import os
import re

import mistune
from hypothesis import example, given, settings
from hypothesis import strategies as st

from promoter.journal.composing import NewEntry, compose
from promoter.journal.marking import Marker
from promoter.journal.reader import read_journal
from promoter.journal.vocabulary import CLOSED, Vocabulary
from promoter.rules.gist import gist_of
from promoter.rules.signature import signature
from promoter.rules.wording import word
from promoter.store.settings_schema import parse_settings
from promoter.text.document import decode
from promoter.text.inert import inert, inert_title
from tests.journal.test_reading import JOURNALS, SAVED
from tests.world import World

VOCABULARY = Vocabulary(parse_settings(b"", "")["vocabulary"])
LINES = sorted(
    {line for path in JOURNALS.iterdir() for line in path.read_text("utf-8").split("\n")}
)
HOSTILE = [
    *"@\\`<>[]()*_#!-|: \n\t\x1b\u3000\u202e",
    "<!--",
    "-->",
    "```",
    "](",
    "a",
    "x.md",
    "<system-reminder>",
    "[31m",
    "---",
]

hostile_text = st.lists(st.sampled_from(HOSTILE), max_size=20).map("".join)
journal_text = st.lists(st.sampled_from(LINES) | st.just("") | hostile_text, max_size=25).map(
    "\n".join
)
journal_bytes = st.builds(
    lambda text, saved: SAVED[saved](text), journal_text, st.sampled_from(sorted(SAVED))
)
whole_entries = st.lists(st.sampled_from(sorted(JOURNALS.iterdir())), min_size=1, max_size=3).map(
    lambda paths: b"\n".join(path.read_bytes() for path in paths)
)
names = (f"project{n}" for n in itertools.count())


def read(document):
    return read_journal(document.text, "errors.md", "errors.md", VOCABULARY)[0]


@settings(max_examples=400)
@given(st.binary(max_size=300) | st.builds(bytes.__add__, journal_bytes, st.binary(max_size=20)))
def test_any_bytes_are_read_and_round_trip(data):
    document = decode(data)
    assert document.encode() == data
    for entry in read(document):
        gist = gist_of(entry, VOCABULARY.kinds[entry.kind])
        assert "\n" not in "".join(word(gist.evidence, gist.is_error, 2))


@settings(max_examples=600)
@given(journal_bytes)
@example("**教訓:**\n- 先备份".encode())
@example(b"Solution: ...\nRoot cause: a slip")
@example("## LRN-006 — 2026-04-23".encode())
@example(b"## [ERR-20250101-001] example_slug")
@example(b"## [LRN-20250101-001] slug\n\xff**Status]*: pending")
@example(b"- Always link the ticket\n**Status**: pending")
@example(b"**FS-01** Uploads vanish\n\n- **Seen:** twice\nCause: a\nFix: b")
def test_marking_changes_only_the_status(data):
    check_marking(data)


def check_marking(data):
    document = decode(data)
    entries, marker = read(document), Marker(document.text)
    for entry in (entry for entry in entries if entry.status not in (*CLOSED, "unknown")):
        after = read(document.spliced(marker.mark(entry, "promoted", "MEMORY.md")))
        expected = [(e.handle, "promoted" if e is entry else e.status) for e in entries]
        assert [(e.handle, e.status) for e in after] == expected


@settings(max_examples=60)
@given(journal_bytes | whole_entries, st.none() | journal_bytes)
def test_apply_twice_is_apply_once_and_undo_restores_the_bytes(home, data, memory):
    world = World(home, next(names))
    world.write(world.errors, data)
    if memory is not None:
        world.write(world.memory_md, memory)
    before = world.snapshot()
    first = world.run("apply")
    once = world.snapshot()
    world.run("apply")
    assert world.snapshot() == once
    world.run("undo")
    assert world.snapshot() == before, first
    for path in before:
        os.unlink(path)


SHAPES = [
    "Never use {}.",
    "The {} is slow.",
    "- Never use {}.",
    "  - never use {}",
    "Fix: use {}",
    "**Cause**: {} died",
    "## Never use {} here",
    "### Never use {} here",
    "## ERR-20260301-001 | status:new | {} hangs",
    "| {0} | {0} |",
    '{{"rule": "{}"}}',
    "1. Never use {}.",
    "## Tips",
    "## 2026-03-01: Notes",
    "### Solution",
    "---",
    "§",
    "",
]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(SHAPES), min_size=1, max_size=10))
@example(["## Never use {} here", "### Solution", '{{"rule": "{}"}}'])
def test_every_line_is_in_an_entry_or_in_a_warning(shapes):
    lines = [shape.format(f"word{number}x") for number, shape in enumerate(shapes, 1)]
    entries, notices = read_journal("\n".join(["", *lines]), "errors.md", "errors.md", VOCABULARY)
    said = " ".join(entry.text() for entry in entries)
    warned = set()
    for notice in notices:
        last = re.search(r"to line (\d+)", notice.message)
        warned.update(range(notice.line - 1, int(last[1]) if last else notice.line))
    lost = [
        line
        for number, line in enumerate(lines, 1)
        if "word" in line and f"word{number}x" not in said and number not in warned
    ]
    assert lost == []


POSING = [
    *SHAPES,
    "Status: rejected",
    "~~a~~",
    "[REJECTED]",
    "a | status: done",
    "```",
    "<!--",
    "-->",
    "Fix: |",
    "    a",
    "<<<<<<< a",
    "a <!-- status:rejected -->",
    "a. Rule: b",
    "[TEMPLATE] a",
    "Title: |",
]
posing_text = st.lists(st.sampled_from(POSING), max_size=4).map(
    lambda lines: "\n".join([*lines, "end"]).strip()
) | st.sampled_from(POSING).map(lambda line: f"{line} end".strip())


@settings(max_examples=400)
@given(posing_text, posing_text, posing_text)
def test_what_is_composed_reads_back_the_same(title, cause, solution):
    fields = {"cause": cause, "solution": solution}
    lines = compose("ERR-20260301-002", NewEntry("error", title, fields), VOCABULARY)
    entries = read(decode("\n".join([*lines, "", *lines]).encode()))
    expected = (" ".join(title.split()), "new", fields)
    assert [(e.title, e.status, e.fields) for e in entries] == [expected] * 2


def tokens_in(tokens):
    for token in tokens:
        yield token["type"]
        yield from tokens_in(token.get("children", ()))


@settings(max_examples=1500)
@given(hostile_text, hostile_text)
def test_rendered_text_stays_inert(title, rule):
    title, rule = inert_title(title), inert(rule)
    line = f"- [a{title}](note.md) — {rule}"
    assert inert(rule) == rule
    assert line.replace("\u3000", " ").isprintable()
    assert not re.search(r"<!--|-->|<system|(?<![\\A-Za-z0-9$])@|\\\\@", line)
    found = list(tokens_in(mistune.create_markdown(renderer=None)(f"{line}\n\n- {rule}\n")))
    assert found.count("link") == 1
    assert not {"inline_html", "block_html", "image", "block_code", "heading"} & set(found)


@settings(max_examples=300)
@given(hostile_text, hostile_text | st.text(max_size=80))
def test_any_output_gives_a_short_printable_signature(command, output):
    name = signature(command, f"Exit code 1\n{output}")
    assert name.isprintable()
    assert len(name) < 260
