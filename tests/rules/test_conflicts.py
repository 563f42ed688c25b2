import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from promoter.rules.conflicts import contradicts, topics
from tests.entries import error

WORDS = "use never not tabs spaces npm pnpm node 18 20 cache , set prefer over".split()


@pytest.mark.parametrize(
    ("first", "second", "code"),
    [
        ("Use Node 18 for the build", "Use Node 22 for the build", "conflict"),
        ("Set the pool size to 10", "Keep the pool size at 50", "conflict"),
        ("Use jest for unit tests", "Use mocha for unit tests", "conflict"),
        ("Format the code with black", "Format the code with ruff", "conflict"),
        ("提交前必须运行格式化", "提交前不要运行格式化", "conflict"),
        ("Tests must hit the network", "Tests must not hit the network", "conflict"),
        ("Run the tests before merging", "Run the tests after merging", "qualified"),
        ("Use Node 18 for the build", "Use Node 22 for the docs", "qualified"),
        ("Use Node 18 for the build", "Use Node 18.2 for the build", "qualified"),
        ("Use the polyfill on Node 16", "Use the polyfill on Node 18", "qualified"),
    ],
)
def test_which_rules_conflict(world, first, second, code):
    world.write(world.learnings, f"## Rules\n- {first}\n- {second}\n")
    assert world.codes() == [code, code]


def test_fixes_of_different_errors_may_set_different_numbers(world):
    world.write(
        world.errors,
        error(1, title="Upload stalls", cause="big files", fix="set the timeout to 300")
        + error(2, title="Probe hangs", cause="dead peer", fix="set the timeout to 5"),
    )
    assert world.codes() == ["qualified", "qualified"]


@given(*[st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join)] * 2)
@settings(max_examples=3000)
@example("use tabs", "use spaces")
def test_rules_that_contradict_each_other_share_a_topic(first, second):
    assert not contradicts(first, second) or topics(first) & topics(second)
