"""Reading only what changed gives what reading the whole journal gives."""

from hypothesis import given, settings
from hypothesis import strategies as st

from promoter.journal.reader import read_journal
from promoter.workspace.entry_cache import parse_changed
from tests.test_properties import VOCABULARY

HEADERS = ["## ERR-20260301-00{} | status:new | It hangs", "## [LRN-20260301-00{}] insight"]
HEADERS += ["ERR-20260301-00{} | status:promoted | It fails"]
LINES = ["", "", "Solution: wait", "**Status**: pending", "### Summary", "prose", "---", "- item"]
LINES += ["```", "```py", "<!--", "-->", "# Archive", "## Rejected", "### Rejected", "    code"]
ENTRIES = st.tuples(st.integers(1, 9), st.lists(st.sampled_from(LINES[:8] * 4 + LINES), max_size=4))


def parse(text):
    entries, notices = read_journal(text, "errors.md", "errors.md", VOCABULARY)
    return [(tuple(entry), ()) for entry in entries], [tuple(notice) for notice in notices]


@settings(max_examples=600)
@given(
    st.sampled_from(HEADERS),
    st.sampled_from(["", "# Errors\n\n", "# Archive\nprose\n", "```\n"]),
    st.sampled_from(["\n", "\r\n"]),
    st.lists(ENTRIES, min_size=1, max_size=4),
    st.lists(st.tuples(st.integers(0, 4), st.none() | ENTRIES), max_size=3),
)
def test_it_equals_a_whole_reading_after_any_edits(header, opening, eol, entries, edits):
    known = {}
    for place, entry in [(9, None), *edits]:
        entries[place : place + (not entry)] = [entry] if entry else []
        lines = [line for number, body in entries for line in (header.format(number), *body)]
        text = (opening + "\n".join(lines) + "\n").replace("\n", eol)
        parsed, keys = parse_changed(text, known, parse)
        assert parsed == parse(text)
        known = dict(zip(keys, parsed[0]))


def test_only_the_changed_entry_is_parsed():
    text = "".join(f"{HEADERS[0].format(n)}\nSolution: step {n}\n\n" for n in range(1, 4))
    (rows, _), keys = parse_changed(text, {}, parse)
    seen = []
    changed = text.replace("step 2", "another step")
    parse_changed(changed, dict(zip(keys, rows)), lambda part: seen.append(part) or parse(part))
    assert ["another step" in part and "step 1" not in part for part in seen] == [True]
