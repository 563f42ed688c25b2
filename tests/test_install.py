import json
import shutil
import sys

import pytest

import promoter
from evals.rig.home import REPOSITORY, TOOLS
from tests.world import LAUNCHER


def install(home, plugin, *arguments, **variables):
    return home.run("bash", plugin / "install.sh", *arguments, **variables)


def test_install_twice_then_uninstall_leaves_memory_and_restores_the_older_plugin(
    home, plugin, world
):
    older = [
        world.write(home.config / name, "older")
        for name in ("commands/promote-memory.md", "agents/memory-promoter.md")
    ]
    world.write(world.memory_md, "- mine\n")
    before = world.snapshot()

    assert "Would: install" in install(home, plugin, "--dry-run").stdout
    assert world.snapshot() == before
    assert [install(home, plugin).returncode for _ in range(2)] == [0, 0]
    assert not any(path.exists() for path in older)
    assert "✅" in home.must(home.config / "skills/promote-memory/bin/promote-memory", "demo")

    assert install(home, plugin, "--uninstall").returncode == 0
    assert world.snapshot() == before


def test_the_target_is_chosen_by_flag_or_variable(home, plugin):
    install(home, plugin, "--target", "by flag", CLAUDE_DIR=str(home.path / "unused"))
    install(home, plugin, CLAUDE_DIR=str(home.path / "by variable"))
    assert sorted(path.parts[-3] for path in home.path.glob("*/skills/promote-memory")) == [
        "by flag",
        "by variable",
    ]
    assert (
        install(home, plugin, "--target").returncode
        == install(home, plugin, "--what").returncode
        == 2
    )


@pytest.mark.parametrize("action", [[], ["--uninstall"]])
def test_a_folder_that_is_not_ours_is_never_removed(home, plugin, world, action):
    mine = world.write(home.config / "skills/promote-memory/SKILL.md", "mine")
    assert "is not this plugin" in install(home, plugin, *action).stderr
    assert mine.exists()


def test_a_built_wheel_gives_the_cli_and_the_library(home, plugin):
    home.must(
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "-t",
        "wheel",
        "-d",
        home.path / "dist",
        cwd=plugin,
    )
    home.must(sys.executable, "-m", "venv", "venv")
    home.must("venv/bin/pip", "install", *home.path.glob("dist/*.whl"))
    assert "MEMORY.md: 1 entries" in home.must("venv/bin/promote-memory", "demo")
    assert (
        home.must("venv/bin/python", "-m", "promoter", "--version").split()[1]
        == promoter.__version__
    )


@pytest.fixture
def bare(home):
    """An empty cache, and a PATH that holds only what the launcher's shell needs."""
    folder = home.path / "bin"
    folder.mkdir()
    for program in ("mkdir", "mv", "readlink", "dirname"):
        (folder / program).symlink_to(shutil.which(program))
    home.environment.update(PATH=str(folder), XDG_CACHE_HOME=str(home.path / "cache"))
    return folder


def test_the_launcher_installs_once_and_works_through_a_symlink(home, bare):
    (bare / "python3").symlink_to(sys.executable)
    (bare / "pm").symlink_to(LAUNCHER)
    del home.environment["PROMOTER_PYTHON"]
    assert "✅" in home.must("pm", "demo")
    (bare / "python3").unlink()
    assert home.run("pm", "demo", PIP_FIND_LINKS="").returncode == 0


@pytest.mark.parametrize("arguments", [[], ["--help"], ["--version"], ["add", "--help"]])
def test_help_needs_no_packages(home, bare, arguments):
    done = home.run(LAUNCHER, *arguments, PIP_FIND_LINKS="")
    assert (done.returncode, "promote-memory" in done.stdout) == (0, True), done.stderr


def test_the_launcher_can_use_uv(home, bare):
    (bare / "uv").symlink_to(TOOLS / "current" / "bin" / "uv")
    done = home.run(LAUNCHER, "demo", PIP_FIND_LINKS="", UV_FIND_LINKS=str(TOOLS / "wheels"))
    assert done.returncode == 0, done.stderr


def test_the_launcher_can_use_ensurepip(home, bare):
    home.must(sys.executable, "-m", "venv", "--copies", "--without-pip", "venv")
    done = home.run(LAUNCHER, "demo", PROMOTER_PYTHON=str(home.path / "venv/bin/python"))
    assert done.returncode == 0, done.stderr


def test_without_a_network_it_says_what_to_do(home, bare):
    done = home.run(LAUNCHER, "plan", "--json", PIP_FIND_LINKS="")
    assert done.returncode == 1
    assert "needs the network" in json.loads(done.stdout)["hint"]
    brief = home.run(LAUNCHER, "brief", PIP_FIND_LINKS="")
    assert (brief.returncode, "END OF BRIEF" in brief.stdout) == (0, False)
    assert list(home.path.glob("cache/*/packages*")) == []


def test_without_python_it_says_what_to_do_and_hooks_stay_quiet(home, bare):
    del home.environment["PROMOTER_PYTHON"]
    assert "no Python 3.9 or later" in home.run(LAUNCHER, "plan").stderr
    hook = home.run(LAUNCHER, "hook", "start")
    assert (hook.returncode, hook.stdout, hook.stderr) == (0, "", "")


def test_the_plugin_and_the_library_have_one_version():
    manifest = json.loads((REPOSITORY / ".claude-plugin" / "plugin.json").read_text())
    assert manifest["version"] == promoter.__version__
