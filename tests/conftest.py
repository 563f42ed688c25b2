import gc
import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from evals.rig.home import Home, compiled_copy_of_plugin
from tests import selection
from tests.world import World

if sys.version_info < (3, 10):  # The server extra needs 3.10, and the terminal UI is slow to start.
    collect_ignore = ["web", "mcp", "terminal", "hosts/codex/test_handoff.py"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    selection.mark(items)


def pytest_collection_finish():
    # Or each full garbage collection would walk through all the collected tests.
    gc.freeze()


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def plugin(tmp_path_factory):
    return compiled_copy_of_plugin(tmp_path_factory.mktemp("plugin") / "promote memory")


@pytest.fixture(autouse=True)
def home(tmp_path, shared_cache, monkeypatch):
    """Every test runs in a scratch home, with none of the caller's environment."""
    scratch = Home(tmp_path / "my home", shared_cache)
    scratch.environment["PROMOTER_TODAY"] = "2026-03-20"
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name, value in scratch.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(scratch.path)
    return scratch


@pytest.fixture
def world(home):
    return World(home, "my_app.v2")
