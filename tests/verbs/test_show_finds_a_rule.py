"""`show`, and how Claude learns of it."""

import re
import shlex

import pytest

from tests.entries import error
from tests.talking import taught_twice


def commands_in(text):
    return [shlex.split(found) for found in re.findall(r"(?m): +promote-memory (.*)$", text)]


def told_to_claude(world):
    said = world.hook("start", source="startup", session_id="s")
    return said.get("hookSpecificOutput", {}).get("additionalContext", "")


def test_a_lesson_comes_with_dated_quotations_and_says_its_rule_once(world):
    taught_twice(world)
    out = world.ok("show", "pnpm")
    assert '2026-03-02 23:00  "we use pnpm"\n  2026-03-09 23:00  "npm again"' in out
    assert out.count("Use pnpm, not npm") == out.count("Installing packages") == 1


def test_evidence_keeps_the_sentences_that_the_rule_lacks(world):
    world.write(world.errors, error(fix="Pass --run. The docs have more."))
    world.ok("apply")
    world.ok("edit", "ERR-20260301-001", "--rule", "Pass --run.")
    out = world.ok("show", "ERR-20260301-001")
    assert out.count("Pass --run") == 1
    assert "Fix: The docs have more." in out
    assert "Cause: the watcher never exits" in out


def test_the_closing_commands_reword_guard_and_retire_it(world):
    taught_twice(world)
    reword, retire, guard = commands_in(world.ok("show", "install", "package"))
    world.ok(*reword)
    assert "NEW WORDING" in world.lines()[0]
    world.ok(*guard)
    assert len(world.json("status")["guards"]) == 1
    world.ok(*retire)
    assert world.lines() == []


@pytest.mark.parametrize(
    ("words", "place"),
    [
        ("the force pushing rule", "./CLAUDE.md:2"),
        ("./CLAUDE.md:2", "./CLAUDE.md:2"),
        ("数据库", "~/.claude/CLAUDE.md:2"),
    ],
)
def test_a_line_of_the_users_is_found_and_can_be_guarded(world, words, place):
    world.write("CLAUDE.md", "- Push small commits\n- Never force push\n")
    world.write(world.claude_md, "- Be brief\n- 迁移前先备份数据库\n")
    out = world.ok("show", words)
    assert f"\n{place} is a line of yours" in out
    (guard,) = commands_in(out)
    assert guard[1] == place
    world.ok(*guard)
    assert world.json("status")["guards"][0]["rule"] == out.splitlines()[0]


def test_several_rules_are_listed_with_the_commands(world):
    taught_twice(world)
    world.write("CLAUDE.md", "- Be brief\n- Keep the pnpm store in CI's cache\n")
    lesson = world.json("status")["lessons"][0]["id"]
    assert {one["id"] for one in world.json("show", "pnpm")["rules"]} == {lesson, "./CLAUDE.md:2"}
    verbs = [words[0] for words in commands_in(world.ok("show", "pnpm"))]
    assert verbs == ["edit", "retire", "guard"]


def test_one_word_of_many_is_only_a_candidate(world):
    taught_twice(world)
    assert not world.json("show", "signing docker release packages")["is_certain"]


@pytest.mark.parametrize("words", ["kubernetes", "L-00000000", '"', "CLAUDE.md:9"])
def test_words_that_fit_no_rule_are_refused(world, words):
    taught_twice(world)
    assert world.refused("show", words).startswith("No ")


def test_claude_is_told_of_show_only_where_a_rule_loads(world):
    assert told_to_claude(world) == ""
    world.write("CLAUDE.md", "- Never force push\n")
    assert "`promote-memory show " in told_to_claude(world)
    assert len(told_to_claude(world)) <= 120
    world.settings("hooks:\n  prime: false\n")
    assert told_to_claude(world) == ""
