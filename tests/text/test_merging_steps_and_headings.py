"""A step is known without its number, and a rule stays under the heading that it was given."""

import pytest

from promoter.text.block_merge import merge_blocks


def steps(*names):
    return "".join(f"{number}. {name}\n" for number, name in enumerate(names, 1))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("theirs", "merged"),
    [
        (["Lint", "Build", "Migrate", "Start"], ["Lint", "Build", "Back up", "Migrate", "Start"]),
        (["Build", "Start"], ["Build", "Back up", "Start"]),
        (["Build", "Migrate", "Start it"], ["Build", "Back up", "Migrate", "Start it"]),
    ],
)
def test_renumbering_is_no_edit(theirs, merged, order):
    sides = (steps("Build", "Back up", "Migrate", "Start"), steps(*theirs))
    result = merge_blocks(steps("Build", "Migrate", "Start"), *sides[::order])
    assert [line[3:] for line in result.text.splitlines()] == merged


@pytest.mark.parametrize("underline", ["--", "---", "----"])
def test_a_name_with_a_short_underline_is_a_heading(underline):
    live = f"Live\n{underline}\n- never reseed\n"
    test = f"\nTest\n{underline}\n- back up\n"
    assert merge_blocks("", live + test, f"{live}- back up\n").text == f"{live}- back up\n{test}"


@pytest.mark.parametrize("order", [1, -1])
def test_a_rule_does_not_follow_its_neighbours_into_a_new_section(order):
    renamed = "## Staging\n- drain\n## Production\n- drain\n- page Ops\n"
    sides = (renamed, "## Prod\n- drain\n- never reseed\n")
    text = merge_blocks("## Prod\n- drain\n", *sides[::order]).text
    assert "## Prod\n- never reseed\n" in text
    assert renamed in text
