import json
import os
import shutil

import pytest

from promoter.hooks import index
from promoter.hosts.claude_code import settings
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.review.setup_checks import advice_on_setup
from promoter.workspace.workspace import Workspace
from tests.entries import error, improving, learning

RULE = "Always use npm for installs"


@pytest.fixture(autouse=True)
def managed(home, monkeypatch):
    monkeypatch.setattr(settings, "MANAGED_DIR", str(home.path / "managed"))
    return home.path / "managed"


def workspace_of(world):
    return Workspace(Project(this_process(), str(world.root)))


@pytest.mark.parametrize(
    ("line", "code"), [("Never use npm for installs", "conflict"), (RULE, "held")]
)
@pytest.mark.parametrize(
    "name",
    ["CLAUDE.md", "i.md", "../CLAUDE.md", "../../.claude/rules/a.md", "../../managed/CLAUDE.md"],
)
def test_any_loaded_line_holds_a_candidate(world, name, line, code):
    world.write("CLAUDE.local.md", "@i.md")
    path = world.write(name, f"# Tools\n\n- {line}\n").resolve()
    world.write(world.learnings, learning(content=RULE, context="installs"))

    (entry,) = world.entries()

    assert entry["code"] == code
    assert f"{path}:3" in entry["reason"]


def test_the_brief_has_short_paths_and_no_empty_rules(world):
    world.write("CLAUDE.md", "# Top\n1. [How to build](#build)\n---\nIndent with tabs\n")
    world.write(world.claude_md, "Answer briefly\n")
    world.write(world.errors, error())

    places = {card["at"].replace(os.sep, "/") for card in world.brief()[1] if "at" in card}

    assert places == {"./CLAUDE.md:4", "~/.claude/CLAUDE.md:1"}


@pytest.mark.parametrize(
    ("team_file", "files", "cause"),
    [
        ("AGENTS.md", {"CLAUDE.local.md": "x"}, "ignores AGENTS.md"),
        ("AGENTS.md", {"CLAUDE.md": "`@AGENTS.md`"}, "ignores AGENTS.md"),
        ("docs/lessons.md", {}, "no file that loads imports it"),
        (".claude/rules/a.md", {".claude/rules/a.md": "---\npaths: [a]\n---\n"}, "paths:"),
    ],
)
def test_a_team_file_that_would_not_load_is_refused(world, team_file, files, cause):
    for name, text in files.items():
        world.write(name, text)
    world.settings(f"team_file: {team_file}")
    world.write(world.errors, error())

    assert cause in world.refused("apply", "--team", "ERR-20260301-001")


def test_a_team_file_that_is_imported_takes_a_line(world):
    world.write("CLAUDE.md", "@./AGENTS.md")
    world.settings("team_file: AGENTS.md")
    world.write(world.errors, error())

    world.ok("apply", "--team", "ERR-20260301-001")

    assert len(world.lines("AGENTS.md")) == 1
    assert not world.findings()


def test_a_global_lesson_that_is_excluded_later_is_found(world):
    world.write(world.errors, error())
    world.ok("apply", "--global", "ERR-20260301-001")
    world.write(".claude/settings.json", json.dumps({"claudeMdExcludes": ["**/CLAUDE.md"]}))

    assert "claudeMdExcludes" in world.findings()["not_loaded"]["message"]


def test_the_last_managed_drop_in_wins(world, managed):
    for file in ("managed-settings.json", "managed-settings.d/a.json", "managed-settings.d/b.json"):
        world.write(managed / file, json.dumps({"autoMemoryDirectory": f"~/{file}"}))
    world.write(".claude/settings.local.json", json.dumps({"autoMemoryDirectory": "~/local"}))

    chosen = world.home.path / "managed-settings.d" / "b.json"
    assert workspace_of(world).project.memory_dir == str(chosen)


def test_managed_settings_switch_memory_and_hooks_off(world, managed):
    text = '{"autoMemoryEnabled": false,\n"allowManagedHooksOnly": true}'
    path = world.write(managed / "managed-settings.json", text)
    world.write(world.errors, error())

    assert world.codes() == ["budget"]
    (advice,) = advice_on_setup(workspace_of(world))
    assert (advice.code, advice.file, advice.line) == ("hooks_off", str(path), 2)


def test_a_purged_lesson_is_found_and_its_fix_works(world):
    world.write(".learnings/ERRORS.md", improving())
    world.ok("apply")
    lines = world.lines()
    shutil.rmtree(world.memory)

    world.ok(*world.findings()["lesson_gone"]["fix"].split()[1:])

    assert world.lines() == lines
    assert not world.findings()


def test_only_imports_that_plainly_mean_a_file_are_dead(world):
    world.write("CLAUDE.md", "Ask @ann about @scope/pkg and @/components\nSee @docs/gone.md.\n")
    (world.root / "CLAUDE.local.md").mkdir()

    dead = workspace_of(world).loaded.dead_imports

    assert dead == [(str(world.root / "CLAUDE.md"), 2, "docs/gone.md")]


def test_the_reminder_follows_a_change_to_a_loaded_file(world):
    world.write(world.learnings, learning(content=RULE, context="installs"))
    project = workspace_of(world).project
    user_settings = workspace_of(world).settings
    assert index.start(project, user_settings)["ready"] == 1

    world.write(".claude/rules/a.md", RULE)

    assert index.start(project, user_settings)["ready"] == 0
