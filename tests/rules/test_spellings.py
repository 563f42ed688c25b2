"""A command's ordinary other spellings, and the branch that a script switches to."""

import pytest

from promoter.rules.spellings import examples_for
from tests.rules.guard_calls import runs


def guard(command, *wanted):
    return {"command": [command], **({"with": list(wanted)} if wanted else {})}


OTHER_SPELLINGS = [
    (guard("pnpm install"), "pnpm --filter web i"),
    (guard("npm install"), "npm i left-pad"),
    (guard("npm run test"), "npm t"),
    (guard("pnpm run lint"), "pnpm lint"),
    (guard("pnpm t"), "pnpm run test"),
    (guard("mise run ci"), "mise r ci"),
    (guard("pip install"), "python3.12 -m pip install x"),
    (guard("python"), "python3.12 a.py"),
    (guard("pytest"), "python -u -m pytest"),
    (guard("pytest"), "uv run --with xdist pytest"),
    (guard("pytest"), "rtk pytest"),
    (guard("pytest"), "poetry -C api run coverage run -m pytest"),
    (guard("pytest"), "mise x python@3 -- pytest"),
    (guard("pytest tests"), "pytest -q ./tests/"),
    (guard("jest"), "npx -y cross-env CI=1 jest"),
    (guard("jest"), "yarn jest"),
    (guard("prettier"), "npx prettier@3 ."),
    (guard("playwright test"), "pnpm --filter web playwright test"),
    (guard("./deploy.sh"), "bash -eux deploy.sh"),
    (guard("manage.py flush"), "python manage.py flush"),
    (guard("git checkout -b"), "git switch --create x"),
    (guard("git commit", "--no-verify"), "git commit -anm x"),
    (guard("git push", "--force"), "git push -uf"),
    (guard("git push", "-f"), "git push origin +main"),
    (guard("git push", "--delete"), "git push origin :old"),
    (guard("git push", "release"), "git push origin HEAD:release"),
    (guard("git push", "release"), "git push origin HEAD:refs/heads/release"),
    (guard("git branch", "-D"), "git branch --delete -f x"),
    (guard("git branch", "--delete"), "git branch -D x"),
    (guard("docker compose down", "--volumes"), "docker-compose down -v"),
    (guard("rm", "-rf"), "rm --force -R x"),
    (guard("make publish"), "make TAG=1 publish"),
    (guard("make publish"), "make -j 4 build publish"),
    (guard("perl", "-i"), "perl -pi.old -e 1 a"),
    (guard("sed", "--in-place"), "sed -i~ s/a/b/ a"),
]


@pytest.mark.parametrize(("guard", "command"), OTHER_SPELLINGS)
def test_another_spelling_fires_but_not_for_a_guard_accepted_without_them(guard, command):
    assert runs(guard, command)
    assert not runs(guard, command, is_wide=False)


@pytest.mark.parametrize(
    ("guard", "command"),
    [
        (guard("npm install"), "pnpm i"),
        (guard("npm install"), "npm init"),
        (guard("pip"), "uv pip install x"),
        (guard("bun test"), "bun run test"),
        (guard("pnpm run deploy"), "pnpm deploy"),
        (guard("rm"), "pnpm rm x"),
        (guard("pytest"), "uv add pytest"),
        (guard("pytest"), "uv run --with pytest ruff"),
        (guard("pytest"), "python -c pytest"),
        (guard("pytest"), "python - pytest"),
        (guard("pytest"), "python a.py -m pytest"),
        (guard("deploy.sh"), "bash -n deploy.sh"),
        (guard("git commit", "--no-verify"), "git commit -uno"),
        (guard("git commit", "--no-verify"), "git commit -m -n"),
        (guard("git", "--no-verify"), "git push -n"),
        (guard("git push", "release"), "git push origin release:try"),
        (guard("git push", "--force"), "git push --force-with-lease"),
        (guard("git branch", "-D"), "git branch -d x"),
        (guard("make publish"), "make -C publish build"),
        (guard("make publish"), "make TARGET=publish"),
        (guard("perl", "-i"), "perl -Ilib -Mstrict a.pl"),
    ],
)
def test_a_command_that_only_looks_alike_does_not(guard, command):
    assert not runs(guard, command)


@pytest.mark.parametrize(
    ("commands", "exempt", "passes", "denied"),
    [
        (["pytest"], "uv run", "uv run python -m pytest", "uv run ruff && pytest"),
        (["pytest"], "uv run pytest", "rtk uv run -q pytest", "poetry run pytest"),
        (["pytest"], "python -m", "python3 -m pytest", "python a.py; pytest"),
        (["python"], "python3", "python3.12 a.py", "python a.py"),
        (["python3"], "python", "python a.py", "python3 a.py"),
        (["python"], ".venv/bin/python", "./.venv/bin/python a.py", "/usr/bin/python a.py"),
        (["python"], "./python", "./python a.py", "python a.py"),
        (["docker-compose"], "docker compose", "docker compose up", "docker-compose up"),
        (["pip", "pip3"], "pip3", "pip3 list", "pip list"),
        (["pnpm"], "pnpm test", "pnpm run test", "pnpm build"),
        (["npm", "pnpm"], "pnpm", "pnpm i", "npm i"),
    ],
)
def test_an_exempt_spelling_passes_and_no_other(commands, exempt, passes, denied):
    guard = {"command": commands, "except": [exempt]}
    assert (runs(guard, passes), runs(guard, denied)) == (False, True)


@pytest.mark.parametrize(
    ("before", "branch"),
    [
        ("git checkout -b try", "try"),
        ("git checkout -qb try main", "try"),
        ("git switch --create=try", "try"),
        ("git switch try && git checkout main", "main"),
        ("git switch try && git switch release && git switch -", "try"),
        ("git switch try && git checkout -", "main"),
        ("git checkout --track origin/try", "try"),
        ("git checkout release/1.x", "release/1.x"),
        ("(cd web && rtk git switch try)", "try"),
        ("git switch try && git -C /other switch main", "try"),
        ("git -C /other switch try", "main"),
        ("git checkout try -- a", "main"),
        ("git checkout src/a.py", "main"),
        ("git checkout Makefile", "main"),
        ("git checkout .gitignore", "main"),
        ("git checkout --theirs lock", "main"),
        ("git checkout -f HEAD", "main"),
        ("git branch try", "main"),
        ("git checkout -", None),
        ('git checkout "$NAME"', None),
        ("git switch --detach main", None),
        ("gh pr checkout 12", None),
    ],
)
def test_a_branch_is_the_one_that_the_script_has_reached(before, branch):
    def holds_on(name, **more):
        return runs({**guard("git merge"), "branch": [name]}, f"{before} && git merge x", **more)

    names = ("main", "try", "release/1.x")
    assert [name for name in names if holds_on(name)] == [branch] * bool(branch)
    assert [name for name in names if holds_on(name, is_wide=False)] == ["main"]


def test_a_later_switch_changes_nothing():
    assert runs({**guard("git merge"), "branch": ["main"]}, "git merge x && git switch try")


def test_the_examples_for_a_user_are_real_commands():
    assert examples_for(["pnpm install", "git push"], ["--force"]) == ["pnpm i", "git push -f"]
