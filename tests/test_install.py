import json
import select
import shutil
import socket
import subprocess
import sys

import pytest

import promoter
from evals.rig.home import REPOSITORY, TOOLS
from launcher import dependencies
from launcher.start import REQUIREMENTS
from tests.world import COMMITTER, FIXTURES, LAUNCHER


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


def test_an_upgrade_brings_the_mod_and_leaves_no_file_of_the_version_before(home, plugin):
    installed = home.config / "skills/promote-memory"
    home.install_by_script(plugin)
    shutil.rmtree(installed / "mod")
    (installed / "commands/promote.md").rename(installed / "commands/promote-memory.md")

    home.install_by_script(plugin)

    assert sorted(path.name for path in (installed / "commands").iterdir()) == [
        "promote.md",
        "remember.md",
        "tidy-memory.md",
    ]
    (module,) = json.loads((installed / "hooks/hooks.json").read_text())["modules"]
    assert (installed / "hooks" / module).is_file()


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
    assert "Use pnpm, not npm." in home.must("venv/bin/promote-memory", "demo")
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


@pytest.fixture
def silent_index(home):
    """An index on loopback that never answers, for both pip and uv."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/simple"
        del home.environment["PIP_NO_INDEX"], home.environment["UV_OFFLINE"]
        home.environment.update(PIP_INDEX_URL=url, UV_DEFAULT_INDEX=url)
        yield server


@pytest.mark.parametrize("has_uv", [False, True])
def test_local_wheels_are_tried_before_any_index(home, bare, silent_index, has_uv):
    if has_uv:
        (bare / "uv").symlink_to(TOOLS / "current" / "bin" / "uv")
    assert "✅" in home.must(LAUNCHER, "demo")
    assert select.select([silent_index], [], [], 0)[0] == []


def test_an_installer_that_hangs_leaves_time_for_the_next(home, monkeypatch):
    monkeypatch.setenv("PATH", str(TOOLS / "current" / "bin"))
    monkeypatch.delenv("PIP_FIND_LINKS")
    allowed = []

    def time_out(command, timeout, **_):
        if "install" not in command:
            return subprocess.CompletedProcess(command, 0, b"", b"")
        allowed.append(timeout)
        raise subprocess.TimeoutExpired(command, timeout)

    monkeypatch.setattr(subprocess, "run", time_out)
    with pytest.raises(promoter.Refusal, match="did not finish"):
        dependencies.install(REQUIREMENTS, str(home.path / "cache" / "packages"))
    by_uv, _by_pip = allowed
    assert by_uv <= dependencies.SECONDS / 2


def test_a_clone_with_autocrlf_starts_and_keeps_the_fixtures_exact(home, plugin):
    source = shutil.copytree(plugin, home.path / "source")
    for step in (["init", "-q"], ["add", "-Af"], ["commit", "-qm", "all"]):
        home.must("git", *COMMITTER, *step, cwd=source)
    home.must("git", "clone", "-q", "-c", "core.autocrlf=true", source, "clone")
    clone = home.path / "clone"
    assert promoter.__version__ in home.must(clone / "bin" / "promote-memory", "--version")
    assert "Would: install" in install(home, clone, "--dry-run").stdout
    for path in FIXTURES.rglob("*.md"):
        assert (clone / path.relative_to(REPOSITORY)).read_bytes() == path.read_bytes()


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
