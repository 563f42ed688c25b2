import re

from promoter.cli.arguments import build_parser
from promoter.verbs.table import offered_by


def listed():
    return re.findall(r"(?m)^  ([a-z]+)  +\S", build_parser().format_help())


def test_every_verb_is_listed_once():
    assert sorted(listed()) == sorted([*offered_by("cli"), "serve", "mcp"])


def test_everyday_verbs_come_first_and_plumbing_last():
    assert listed()[:6] == ["status", "inbox", "add", "show", "guard", "undo"]
    assert listed()[-3:] == ["brief", "tidy", "mcp"]


def test_it_fits_80_columns():
    assert [line for line in build_parser().format_help().split("\n") if len(line) > 80] == []


def test_a_verbs_usage_names_the_program_and_the_verb_only(world):
    assert world.run("undo", "--help").out.startswith("usage: promote-memory undo [-h]")
