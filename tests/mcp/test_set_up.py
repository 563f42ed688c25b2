import sys

from evals.rig.home import REPOSITORY
from tests.world import LAUNCHER


def test_without_a_recent_python_it_says_what_to_do(world):
    world.home.environment["PROMOTER_PYTHON"] = str(REPOSITORY / ".tools/oldest/bin/python")
    done = world.home.run(LAUNCHER, "mcp", cwd=world.root)
    assert (done.returncode, done.stdout) == (1, "")
    assert "mcp needs Python 3.10 or later" in done.stderr


def test_set_up_fetches_the_packages_and_exits(world):
    world.home.environment.update(
        PROMOTER_PYTHON=sys.executable, PIP_FIND_LINKS=str(REPOSITORY / ".tools/wheels")
    )
    assert "is ready" in world.home.must(LAUNCHER, "mcp", "--set-up", cwd=world.root)
