"""`add` does not make a project of the folder that a shell happens to start in."""

import pytest

from promoter.cli import main


def tasks(home):
    return [path.read_text() for path in home.config.glob("projects/*/memory/tasks.md")]


@pytest.mark.parametrize("folder", [".", "/"])
def test_it_is_refused_in_the_home_and_at_the_top(home, folder, monkeypatch, capsys):
    monkeypatch.chdir(home.path / folder)
    assert main(["add", "task", "Ship it"]) == 1
    assert "--project" in capsys.readouterr().err
    assert tasks(home) == []


def test_the_home_is_a_project_once_it_is_named(home):
    assert main(["add", "task", "Ship it", "--project", "."]) == 0
    assert main(["add", "task", "Water the plants"]) == 0
    assert [text.count("TASK-") for text in tasks(home)] == [2]


def test_any_other_folder_needs_no_git(home, monkeypatch):
    (home.path / "notes").mkdir()
    monkeypatch.chdir(home.path / "notes")
    assert main(["add", "task", "Ship it"]) == 0
    assert len(tasks(home)) == 1
