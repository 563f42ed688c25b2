"""Sync works with the clones and the git settings that people have."""

import shlex
import shutil

import pytest

from tests.machines import Machine, settle

PUSH, LINT = "Never push to main", "Run the linter before a commit"


def shallow_clone(machines, home, folder):
    source = machines.folder / "projects" / "shop"
    machines.git("commit", "-q", "--allow-empty", "-m", "later", cwd=source)
    machines.git("clone", "-q", "--depth=1", source.as_uri(), home.path / "code" / folder)
    clone = Machine(home, folder)
    clone.git("remote", "set-url", "origin", "https://example.invalid/team/shop.git")
    return clone


@pytest.mark.parametrize("order", [1, -1])
def test_a_shallow_clone_shares_the_projects_memory(machines, order):
    full, other = machines.new("laptop", connect=False), machines.new("ci", "blog", connect=False)
    shallow = shallow_clone(machines, other.home, "shop")
    full.learn(PUSH)
    shallow.learn(LINT)
    said = "".join(one.ok("sync", "--remote", machines.remote) for one in [full, shallow][::order])
    settle(full, shallow)
    assert len(full.lines()) == 2 and full.files() == shallow.files()
    assert said.count("it is a shallow clone") == 1


def test_a_shallow_clone_on_the_same_machine_has_the_projects_id(machines, laptop):
    shallow = shallow_clone(machines, laptop.home, "shallow")
    laptop.learn(PUSH)
    shallow.learn(LINT)
    assert shallow.json("status")["project_id"] == laptop.json("status")["project_id"]


def test_a_new_repository_under_a_reused_name_gets_nothing(machines, laptop):
    laptop.learn(PUSH)
    laptop.sync()
    new = Machine(machines.new("desktop", "blog").home, "shop")
    new.git("init", "-q")
    new.git("remote", "add", "origin", "https://example.invalid/team/shop.git")
    new.sync()
    assert new.lines() == []


def test_a_file_named_head_does_not_hide_the_first_commit(machines):
    laptop = machines.new("laptop", connect=False)
    laptop.write("HEAD", "a file\n")
    laptop.learn(PUSH)
    laptop.sync("--remote", machines.remote)
    assert laptop.git("rev-parse", "@").strip() in machines.everything_ever_pushed()


def test_a_clone_of_another_owner_is_recognised_and_the_user_is_told(machines, laptop):
    laptop.learn(PUSH)
    laptop.sync()
    desktop = machines.new("desktop", connect=False)
    in_clone = f'[ "$(pwd -P)" = {shlex.quote(str(desktop.root.resolve()))} ]'
    script = f"{in_clone} && export GIT_TEST_ASSUME_DIFFERENT_OWNER=1\n"
    script += f'exec {shlex.quote(shutil.which("git"))} "$@"\n'
    wrapper = desktop.write(desktop.home.path / "bin" / "git", f"#!/bin/sh\n{script}")
    wrapper.chmod(0o755)
    desktop.home.environment["PATH"] = f"{wrapper.parent}:{desktop.home.environment['PATH']}"
    assert "is unknown, as git does not give it" in desktop.ok("sync", "--remote", machines.remote)
    assert desktop.files() == laptop.files()


@pytest.mark.parametrize(
    "setting", ["core.hooksPath=~/hooks", "push.gpgSign=true", "push.pushOption=ci.skip"]
)
def test_a_global_setting_for_the_users_own_work_does_not_stop_sync(machines, laptop, setting):
    laptop.write(laptop.home.path / "hooks" / "pre-push", "#!/bin/sh\nexit 1\n").chmod(0o755)
    laptop.home.environment["GIT_CONFIG_GLOBAL"] = str(laptop.home.path / "gitconfig")
    laptop.git("config", "--global", *setting.split("="))
    laptop.learn(PUSH)
    laptop.sync()
    assert machines.new("server").files() == laptop.files()


@pytest.mark.parametrize(("default", "remote"), [("sha256", "sha1"), ("sha1", "sha256")])
def test_the_repository_decides_the_hash(machines, default, remote):
    shutil.rmtree(machines.remote)
    machines.home.must("git", "init", "-q", "--bare", f"--object-format={remote}", machines.remote)
    both = [machines.new(name, connect=False) for name in ("laptop", "desktop")]
    for machine, rule in zip(both, (PUSH, LINT)):
        machine.home.environment["GIT_DEFAULT_HASH"] = default
        machine.learn(rule)
        machine.sync("--remote", machines.remote)
    assert len(both[1].lines()) == 2


def test_a_mirror_that_was_made_with_the_wrong_hash_is_made_again(machines, laptop, desktop):
    laptop.learn(PUSH)
    laptop.sync()
    shutil.rmtree(mirror := desktop.state / "sync" / "mirror.git")
    machines.git("init", "-q", "--bare", "--object-format=sha256", mirror)
    desktop.sync()
    assert desktop.files() == laptop.files()
