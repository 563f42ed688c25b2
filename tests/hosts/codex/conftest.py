import os

import pytest

from tests.hosts.codex.rig.cli import CODEX, Codex

# Read on import, since a test has none of the caller's environment.
SKIP_NOTHING = os.environ.get("PROMOTER_SKIP_NOTHING")


@pytest.fixture
def codex(home, plugin, world):
    """Codex with this repository as its plugin, and a project that is a real repository."""
    if not CODEX.exists():
        stop = pytest.fail if SKIP_NOTHING else pytest.skip
        stop("The Codex CLI is not installed; run scripts/setup-codex")
    world.commit()
    home.must(plugin / "bin" / "promote-memory", "status", cwd=world.root)
    cli = Codex(home)
    cli.install(plugin)
    return cli
