"""Tidy changes a line's words, and not what kind of line it is."""

import pytest

from tests.editing.test_whole_blocks import proposal, reword, tidied

TABLE = "| Base | Rule |\n|--|--|\n"
ROW = "| Live | do not ever reseed |\n"


@pytest.mark.parametrize("rule", ["Ship it", "- [ ] Ship it"])
@pytest.mark.parametrize("box", ["[ ]", "[x]"])
def test_a_checkbox_stays(world, box, rule):
    decision = reword("A1", "Ship the thing", rule)
    assert tidied(world, f"- {box} Ship the thing\n", decision) == f"- {box} Ship it\n"


def test_a_row_keeps_its_cells(world):
    world.write(world.memory_md, TABLE + ROW)
    assert "row of a table" in world.refused(*proposal(world, reword("A3", "ever reseed", "Never")))
    decision = reword("A3", "ever reseed", "| Live | never reseed |")
    assert tidied(world, TABLE + ROW, decision) == f"{TABLE}| Live | never reseed |\n"
