import mistune
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promoter.text.inert import inert_title
from tests.entries import error
from tests.test_properties import tokens_in

PIECES = [*"[]()`\\! a", "[[b]]", "](x.md)", "]: x"]


@pytest.mark.parametrize(
    ("title", "stored"),
    [
        ("arr[0] is undefined in [id].tsx", "arr[0] is undefined in [id].tsx"),
        ("Build skips [[slug]] pages", "Build skips `[[slug]]` pages"),
        ("Parser stops at ] in a header", "Parser stops at \\] in a header"),
    ],
)
def test_a_title_keeps_its_brackets(world, title, stored):
    world.write(world.errors, error(title=title))
    world.ok("apply")
    assert world.lines()[0].startswith(f"- [{stored}](errors/err_20260301_001.md) — ")
    status = world.json("status")
    (lesson,) = status["lessons"]
    assert lesson["text"].startswith(stored)
    assert (lesson["edited"], status["findings"], status["advice"]) == (False, [], [])
    world.ok("retire", lesson["id"])
    assert world.lines() == []


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_no_title_breaks_its_link_or_changes_when_it_is_read_again(text):
    title = inert_title(text)
    assert inert_title(title) == title
    assert (title.count("["), title.count("]")) == (text.count("["), text.count("]"))
    line = f"- [{title}](note.md) — rule"
    assert list(tokens_in(mistune.create_markdown(renderer=None)(line))).count("link") == 1
    assert 'href="note.md"' in mistune.html(line)
