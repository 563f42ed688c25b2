"""A warm hook runs on every failed command and every turn, so it may import nothing slow."""

import json
import re
import shlex
import sys

import pytest

from tests.entries import error
from tests.world import LAUNCHER

SLOW = ("typing", "pathlib", "dataclasses", "hashlib", "argparse", "subprocess", "json", "re")
READER_AND_PROMOTION = tuple(
    f"promoter.{name}"
    for name in ("journal", "lessons", "operations", "workspace", "promotion", "verbs")
)
OURS = ("promoter", "launcher")
KNOWN_FAILURE = "ModuleNotFoundError: No module named 'yaml'"
UNRECORDED_FAILURE = "fatal: no remote called origin"


def failure(output):
    return {
        "tool_name": "Bash",
        "tool_input": {"command": "make build"},
        "error": f"Exit code 1\n{output}",
    }


@pytest.fixture
def busy(world):
    """A project that gives each hook something to say, on the real clock as a user has it."""
    del world.home.environment["PROMOTER_TODAY"]
    world.settings("memory_lessons: 30")
    world.write(world.errors, error(fix="pip install pyyaml", error="No module named 'yaml'"))
    world.home.must(LAUNCHER, "apply", cwd=world.root)
    world.home.must(LAUNCHER, "add", "task", "Rotate keys", cwd=world.root)
    for conversation in ("cold", "warm"):
        run_hook(world, "failure", failure(UNRECORDED_FAILURE), conversation)
    return world


def run_hook(world, hook, event, conversation, **variables):
    stdin = json.dumps({**event, "session_id": conversation})
    done = world.home.run(LAUNCHER, "hook", hook, cwd=world.root, stdin=stdin, **variables)
    assert done.returncode == 0, done.stderr
    return done


def verbose_python(home):
    """The launcher's -I ignores PYTHONVERBOSE, so the flag goes in through a wrapper."""
    script = home.path / "verbose-python"
    script.write_text(
        "#!/bin/sh\n"
        'case "$*" in *sys.version_info*) echo "$0"; exit ;; esac\n'
        f'exec {shlex.quote(sys.executable)} -v "$@"\n'
    )
    script.chmod(0o700)
    return str(script)


def is_within(module, packages):
    return any(module == package or module.startswith(f"{package}.") for package in packages)


def outside_the_standard_library(home, modules):
    """Asks a Python that has no packages, since 3.9 keeps no list of its own modules."""
    unfound = (
        "import importlib.util as u, sys; print(*(n for n in sys.argv[1:] if not u.find_spec(n)))"
    )
    tops = {module.partition(".")[0] for module in modules} - set(OURS)
    return home.must(sys.executable, "-I", "-S", "-c", unfound, *sorted(tops)).split()


@pytest.mark.parametrize(
    ("hook", "event", "said"),
    [
        ("failure", failure(KNOWN_FAILURE), "pip install pyyaml"),
        ("failure", failure(UNRECORDED_FAILURE), "Root cause:"),
        ("start", {"source": "startup"}, "Rotate keys"),
        ("stop", {}, "is not recorded"),
    ],
    ids=["known failure", "unrecorded failure", "start", "stop"],
)
def test_a_warm_hook_imports_nothing_slow(busy, home, hook, event, said):
    python = verbose_python(home)
    run_hook(busy, hook, event, "cold", PROMOTER_PYTHON=python)

    conversation = "warm" if hook == "stop" else "new"
    done = run_hook(busy, hook, event, conversation, PROMOTER_PYTHON=python)

    modules = set(re.findall(r"(?m)^import '([\w.]+)'", done.stderr))
    assert said in done.stdout
    assert {"_json", "promoter"} <= modules
    assert [name for name in modules if is_within(name, (*SLOW, *READER_AND_PROMOTION))] == []
    assert outside_the_standard_library(home, modules) == []


def test_no_python_starts_after_a_turn_until_a_command_has_failed(world):
    world.home.must(LAUNCHER, "log", cwd=world.root)  # Installs the packages.
    python = verbose_python(world.home)
    assert run_hook(world, "stop", {}, "one", PROMOTER_PYTHON=python).stderr == ""

    run_hook(world, "failure", failure(UNRECORDED_FAILURE), "one")

    assert "import" in run_hook(world, "stop", {}, "one", PROMOTER_PYTHON=python).stderr
