import json

import pytest

from tests.entries import error, learning

LONG = " and ".join(f"the {name} cache of the nightly build is stale" for name in "abcdefgh")


def rule(text):
    return f"## Database\n- {text}\n"


def fix(text, title="Export hangs"):
    return f"### {title}\n**Symptom**: no file comes\n**Fix**: {text}\n"


def test_a_rule_with_no_title_loads_once(world):
    world.write(world.learnings, rule("Never seed twice."))
    world.ok("apply")
    [line] = world.lines()
    assert line.startswith("- [seed](")
    assert line.endswith(") — Never seed twice.")


def test_a_line_has_no_stray_markup(world):
    text = "always name a digest, as [[page]] and [the guide](docs/a.md) say of `[[bin]]`."
    world.write(world.learnings, f"### ✅ **Pin the image**\n**Lesson**: {text}\n")
    world.ok("apply")
    [line] = world.lines()
    assert line.startswith("- [Pin the image](")
    assert line.endswith("as `[[page]]` and the guide (docs/a.md) say of `[[bin]]`.")


def test_a_long_condition_stays(world):
    condition = f"always wipe it when {LONG[:179]} on the release host"
    world.write(world.learnings, rule(f"**Wipe the cache**: {condition}"))
    world.ok("apply")
    assert world.lines()[0].endswith(condition)


@pytest.mark.parametrize(
    ("file", "entry", "why"),
    [
        ("learnings", rule(f"**Wipe the cache**: always wipe it when {LONG}"), "leave out"),
        ("learnings", rule("Added the export button, must merge it next"), "progress note"),
        ("learnings", rule("Never do that again."), "when it applies"),
        ("learnings", "### Slow list\n**Lesson**: Each row makes a query.\n", "what to do"),
        ("errors", fix("Added a null check to the exporter."), "already made"),
        ("errors", fix("Run the commands above."), "point to text"),
        ("errors", error(fix="see above"), "point to text"),
        ("errors", error(fix=f"Wipe it. Then {LONG}. NEVER on the release host"), "leave out"),
    ],
)
def test_a_line_that_cannot_stand_alone_waits_until_it_is_named(world, file, entry, why):
    world.write(getattr(world, file), entry)
    [verdict] = world.entries()
    assert verdict["code"] == "held"
    assert why in verdict["reason"]
    assert "/promote-memory" in verdict["reason"]
    world.ok("apply", verdict["handle"])
    assert len(world.lines()) == 1


def test_the_agent_sees_a_waiting_entry_and_its_wording_promotes_it(world):
    world.write(world.errors, fix("Added a null check to the exporter."))
    plan, [card], _ = world.brief()
    answer = [{"id": card["id"], "do": "promote", "rule": "Check rows for null first"}]
    world.ok("apply", "--plan", plan, "--decisions", json.dumps(answer))
    assert world.lines()[0].endswith("— Check rows for null first")


@pytest.mark.parametrize(
    "entry",
    [
        error(fix="Added a null check"),
        error(title="Error", fix="restart it"),
        fix("Added a null check. Always check rows before an export."),
        fix("Renamed files must be staged first."),
        fix("Keep the batch below 500 rows."),
    ],
)
def test_a_whole_line_is_promoted_by_rule(world, entry):
    world.write(world.errors, entry)
    assert world.codes() == ["qualified"]


def test_naming_an_entry_whose_lesson_is_gone_promotes_it_again(world):
    world.write(world.learnings, learning(status="promoted"))
    [verdict] = world.entries()
    assert verdict["code"] == "closed"
    world.ok("apply", verdict["id"])
    assert len(world.lines()) == 1
