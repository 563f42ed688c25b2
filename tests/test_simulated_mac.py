"""What differs on macOS, simulated. None of this has run on a real Mac."""

import platform
import sys

import pytest

from launcher import dependencies, start
from tests.entries import error
from tests.hooks.test_recall import write_transcript
from tests.test_install import bare  # noqa: F401
from tests.world import LAUNCHER, World

DECOMPOSED = "cafe\u0301"


@pytest.fixture
def mac(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")


def test_the_key_is_made_from_the_composed_path(home, mac):
    world = World(home, DECOMPOSED)
    assert world.json("status")["memory_dir"].endswith("-code-caf-/memory")


@pytest.mark.parametrize("is_there", [False, True])
def test_transcripts_that_name_the_composed_path_are_read(home, mac, is_there):
    world = World(home, DECOMPOSED)
    composed = world.root.with_name("caf\u00e9")
    if is_there:  # As on a Mac, where either form opens the folder.
        (composed / ".git").mkdir(parents=True, exist_ok=True)
    for name in "ab":
        write_transcript(world, composed, f"{name}.jsonl", name)
    assert len(world.json("scan")["recurring"]) == 1


def test_on_linux_the_path_is_taken_as_it_is(home, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    assert World(home, DECOMPOSED).json("status")["memory_dir"].endswith("-code-cafe-/memory")


def test_errors_and_learnings_under_the_decomposed_key_are_still_read(home, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    before = World(home, DECOMPOSED)
    before.ok("add", "learning", "Never push to main", "--context", "releases")
    before.ok("apply", "LEARN-20260320-001")
    before.write(before.errors, error())
    monkeypatch.setattr(sys, "platform", "darwin")
    now = World(home, DECOMPOSED)
    now.ok("apply")
    now.ok(*now.findings()["stranded"]["fix"].split()[1:])
    assert now.memory != before.memory
    assert [("Tests hang" in line, "Never push" in line) for line in now.lines()] == [
        (True, False),
        (False, True),
    ]


@pytest.fixture
def apple(home, bare):  # noqa: F811
    """Puts Apple's python3 and xcode-select on the PATH. Gives the file that python3 leaves."""
    del home.environment["PROMOTER_PYTHON"]
    started = home.path / "started"

    def install(has_tools):
        python = f'exec "{sys.executable}" "$@"' if has_tools else "exit 1"
        scripts = {
            "python3": f': >"{started}"; {python}',
            "xcode-select": f'[ "$1" = -p ] && exit {0 if has_tools else 2}',
        }
        for name, script in scripts.items():
            (bare / name).write_text(f"#!/bin/sh\n{script}\n")
            (bare / name).chmod(0o755)
        (bare / "python").symlink_to(bare / "python3")
        return started

    return install


def test_without_the_developer_tools_apples_python_is_never_started(home, apple):
    started = apple(has_tools=False)
    hook = home.run(LAUNCHER, "hook", "start")
    assert (hook.returncode, hook.stdout, hook.stderr) == (0, "", "")
    assert "xcode-select --install" in home.run(LAUNCHER, "plan").stderr
    assert "needs Python 3.10" in home.run(LAUNCHER, "mcp").stderr
    assert home.run(LAUNCHER, "plan", PROMOTER_PYTHON="python3").returncode == 1
    assert not started.exists()


def test_another_python_is_found_behind_it(home, apple, bare):  # noqa: F811
    started = apple(has_tools=False)
    (bare / "python3.12").symlink_to(sys.executable)
    assert "promote-memory" in home.must(LAUNCHER, "--version")
    assert not started.exists()


def test_with_the_developer_tools_it_is_used(home, apple):
    started = apple(has_tools=True)
    assert "promote-memory" in home.must(LAUNCHER, "--version")
    assert started.exists()


@pytest.mark.parametrize(
    ("machine", "command", "is_refused"),
    [
        ("x86_64", "mcp", True),
        ("x86_64", "serve", True),
        ("x86_64", "plan", False),
        ("arm64", "mcp", False),
    ],
)
def test_the_servers_refuse_an_intel_python_before_any_download(
    home, mac, monkeypatch, capsys, machine, command, is_refused
):
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(sys, "argv", ["promote-memory", command])
    monkeypatch.setenv("XDG_CACHE_HOME", str(home.path / "cache"))
    monkeypatch.setattr(dependencies, "install", lambda *_: sys.exit("downloading"))
    with pytest.raises(SystemExit) as stop:
        start.start()
    assert stop.value.code == (1 if is_refused else "downloading")
    assert ("`cryptography` has no wheel" in capsys.readouterr().err) == is_refused
