import random

import pytest

from promoter.text.block_merge import merge_blocks
from promoter.text.blocks import read_blocks, walk

DRAIN = "- Drain the node first\n"
FENCE = "```sh\nmake backup\n```\n"
TABLE = "| a | b |\n|---|---|\n"
CLEAN = {
    "equal words under two headings": (
        "# M\n",
        f"# M\n## EU\n{DRAIN}",
        f"# M\n## US\n{DRAIN}",
        f"# M\n## US\n{DRAIN}## EU\n{DRAIN}",
    ),
    "equal words under two lead-ins": (
        "",
        f"In the EU:\n{DRAIN}",
        f"In the US:\n{DRAIN}",
        f"In the US:\n{DRAIN}\nIn the EU:\n{DRAIN}",
    ),
    "equal fences under two paragraphs": (
        "# M\n",
        f"# M\n\nFor the shop.\n\n{FENCE}",
        f"# M\n\nFor billing.\n\n{FENCE}",
        f"# M\n\nFor billing.\n\n{FENCE}\nFor the shop.\n\n{FENCE}",
    ),
    "equal steps of two numbered lists": (
        "",
        "1. Stop web\n2. Drain\n",
        "1. Stop db\n2. Drain\n",
        "1. Stop db\n2. Drain\n1. Stop web\n2. Drain\n",
    ),
    "no common past": (
        "",
        "## Live\n## Test\n",
        "## Live\n- never reseed\n",
        "## Live\n- never reseed\n## Test\n",
    ),
    "a bullet does not fall under a new heading": (
        "## Live\n- a\n",
        "## Live\n- a\n- b\n",
        "## Live\n- a\n\n## Test\n- c\n",
        "## Live\n- a\n- b\n\n## Test\n- c\n",
    ),
    "a bullet does not fall under a new lead-in": (
        "- a\n",
        "- a\n- b\n",
        "- a\n\nOn Fridays:\n- c\n",
        "- a\n- b\n\nOn Fridays:\n- c\n",
    ),
    "a child stays with its parent": ("- a\n", "- a\n  - x\n", "- a\n- b\n", "- a\n  - x\n- b\n"),
    "we only changed line endings": (
        "# M\n- a\n- b\n",
        "\ufeff# M\r\n- a\r\n- b\r\n",
        "# M\n- b\n- c\n",
        "\ufeff# M\r\n- b\r\n- c\r\n",
    ),
    "they only changed line endings": ("- a\n- b\n", "- b\n", "\ufeff- a\r\n- b\r\n", "- b\n"),
    "a renamed heading": (
        "## Live\n- a\n- b\n",
        "## Production\n- a\n- b\n",
        "## Live\n- a\n- b\n- c\n",
        "## Production\n- a\n- b\n- c\n",
    ),
    "a new title": ("- a\n- b\n", "# M\n- a\n- b\n", "- b\n- c\n", "# M\n- b\n- c\n"),
    "a removed section keeps what was added to it": (
        "- z\n## Live\n- a\n",
        "- z\n## Live\n- a\n- b\n",
        "- z\n",
        "- z\n## Live\n- b\n",
    ),
    "rows": (TABLE, f"{TABLE}| 1 | 2 |\n", f"{TABLE}| 3 | 4 |\n", f"{TABLE}| 3 | 4 |\n| 1 | 2 |\n"),
    "two lines of one fence": (
        "```\nmake a\nmake b\n```\n",
        "```\nmake a -j\nmake b\n```\n",
        "```\nmake a\nmake b -k\n```\n",
        "```\nmake a -j\nmake b -k\n```\n",
    ),
    "a line typed under a removed item": ("- a\n- b\n", "- a\n- b\nHi\n", "- a\n", "- a\nHi\n"),
    "no final newline": ("- a\n", "- a\n- b", "- c\n- a\n", "- c\n- a\n- b"),
    "a move": ("- a\n- b\n", "- a\n- b\n  - x\n", "- b\n- a\n", "- b\n  - x\n- a\n"),
}


@pytest.mark.parametrize("case", CLEAN)
def test_changes_that_do_not_meet_are_both_made(case):
    *sides, expected = CLEAN[case]
    assert merge_blocks(*sides) == (expected, ())


def test_an_item_reworded_twice_is_kept_twice_and_whole():
    base, ours, theirs = (f"- Wait {n} minutes\n  before the deploy\n" for n in (1, 2, 3))
    assert merge_blocks(base, ours, theirs) == (theirs + ours, ((ours, theirs),))


def test_an_edited_entry_that_the_other_side_removed_stays_whole():
    first, second = "## [E-1] One\nSolution: a\n", "\n## [E-2] Two\n\nProblem: p\n\nSolution: b\n"
    now = first + second.replace(": b", ": c")
    merged = merge_blocks(first + second, now, first, lambda heading: "[E-" in heading)
    assert merged.text == now
    assert merged.in_doubt


def test_a_block_knows_its_rows_and_headings():
    text = f"# M\n## EU\n- a\n  b\n  - c\n\nRun:\n{FENCE}\n{TABLE}| 1 | 2 |\n"
    blocks = {row: one for one in walk(read_blocks(text)) for row in range(one.start, one.own_stop)}
    assert [
        (blocks[row].kind, blocks[row].start, blocks[row].stop) for row in (3, 4, 6, 8, 13)
    ] == [
        ("item", 2, 5),
        ("item", 4, 5),
        ("paragraph", 6, 10),
        ("code", 7, 10),
        ("row", 13, 14),
    ]
    assert blocks[4].headings == ("M", "EU")


LINES = (
    *("# A", "## B", "### C", "", "", " ", "- a", "- b", "-", "  - c", "\t- d", "  more", "1. x"),
    *("2. y", "text", "Do:", "```", "  ```", "    code", "> q", "<!-- c -->", "<div>", "---"),
    *("====", "| a |", "|---|", "  ## D", "k: v", "\u00a0", "a\rb", "\f", "``` a`b"),
)


@pytest.mark.parametrize("seed", range(5))
def test_any_text_is_covered_and_a_change_on_one_side_alone_is_taken(seed):
    chance = random.Random(seed)
    for _ in range(300):
        base, theirs = (chance.choices(LINES, k=chance.randrange(1, 12)) for _ in range(2))
        theirs = chance.choice((theirs, base[:3] + theirs[:2] + base[4:]))
        text = "\n".join(base) + "\n"
        rows = [row for one in walk(read_blocks(text)) for row in range(one.start, one.own_stop)]
        assert rows == sorted(set(rows)), text
        assert all(row in rows for row, line in enumerate(base) if line.strip()), text
        wanted = "\n".join(theirs) + "\n"
        merged = merge_blocks(text, text.replace("\n", "\r\n"), wanted)
        assert merged == (wanted.replace("\n", "\r\n"), ()), (text, wanted)
