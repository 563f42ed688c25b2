import pytest

from evals.rig.terminal import TMUX
from tests.terminal.user import SKIP_NOTHING


@pytest.fixture(autouse=True)
def ready(home, plugin, world):
    """A real repository, and a launcher that has its packages."""
    if not TMUX:
        (pytest.fail if SKIP_NOTHING else pytest.skip)("no tmux; run scripts/setup-tmux")
    world.commit()
    world.settings("notice: false")
    home.must(plugin / "bin" / "promote-memory", "status", cwd=world.root)
