"""Other ways to type the same command, for common tools. The one place that knows them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Each row is one command.
SAME_COMMANDS = (
    "bun install, bun i",
    "bun add, bun a",
    "cargo build, cargo b",
    "cargo check, cargo c",
    "cargo run, cargo r",
    "cargo test, cargo t",
    "docker compose, docker-compose",
    "git checkout -b, git checkout -B, git switch -c, git switch -C, git switch --create",
    "npm install, npm i, npm add",
    "npm run, npm run-script",
    "npm start, npm run start",
    "npm test, npm t, npm run test",
    "npm uninstall, npm remove, npm rm, npm un",
    "pip, pip3",
    "pnpm install, pnpm i",
    "pnpm remove, pnpm rm, pnpm uninstall",
    "pnpm test, pnpm t",
    "pytest, py.test",
    "python, python3",
)
# By command: each row is one option.
SAME_OPTIONS = {
    "docker compose": ("--detach -d", "--volumes -v"),
    "git add": ("--all -A", "--force -f", "--update -u"),
    "git branch": ("--delete -d", "--force -f"),
    "git checkout": ("--force -f",),
    "git clean": ("--force -f", "--dry-run -n"),
    "git commit": ("--no-verify -n", "--all -a", "--signoff -s", "--gpg-sign -S", "--message -m"),
    "git pull": ("--rebase -r",),
    "git push": ("--force -f", "--delete -d", "--set-upstream -u", "--dry-run -n"),
    "git rebase": ("--interactive -i",),
    "kubectl": ("--namespace -n", "--all-namespaces -A"),
    "npm": ("--global -g", "--save-dev -D", "--force -f"),
    "pip": ("--upgrade -U", "--editable -e", "--requirement -r"),
    "pnpm": ("--global -g", "--save-dev -D", "--recursive -r", "--filter -F"),
    "pytest": ("--exitfirst -x", "--verbose -v", "--quiet -q"),
    "rm": ("--recursive -r -R", "--force -f"),
    "sed": ("--in-place -i",),
}
_UV = "--with --with-requirements --python -p --project --directory --package --extra --group"
# What runs the command that follows it, each with its options that take a value.
RUNNERS = {
    "bun x": "-p --package",
    "bundle exec": "",
    "bunx": "-p --package",
    "conda run": "-n --name -p --prefix",
    "hatch run": "",
    "mise exec": "",
    "npm exec": "-p --package -w --workspace",
    "npx": "-p --package",
    "pdm run": "",
    "pipenv run": "",
    "pipx run": "--spec --python",
    "pnpm dlx": "--package",
    "pnpm exec": "",
    "poetry run": "",
    "python -m": "",
    "rtk": "",
    "rtk err": "",
    "rtk proxy": "",
    "rtk test": "",
    "uv run": f"{_UV} --env-file",
    "uvx": f"{_UV} --from",
    "yarn dlx": "-p --package",
    "yarn exec": "",
}
# `pnpm run lint` is `pnpm lint`.
RUN_IS_OPTIONAL = ("bun", "mise", "pnpm", "yarn")
# Every operand is a target, in any order.
WITH_TARGETS = ("make",)
# A short option may have its value attached, as in `-i.bak`.
WITH_ATTACHED_VALUES = ("perl", "ruby", "sed")
# Their long options have one dash, so `-name` does not hold `-n`.
WITHOUT_BUNDLES = ("find", "go", "java", "terraform", "ffmpeg", "openssl", "xcodebuild")


def spellings_of(command: str) -> list[str]:
    """The command first, and then the others that it stands for."""
    program, *rest = command.split()
    found = [" ".join((program, *rest))]
    if program in RUN_IS_OPTIONAL and rest[:1] == ["run"] and rest[1:]:
        found.append(" ".join((program, *rest[1:])))
    for spelling in found[:]:
        for row in SAME_COMMANDS:
            same = row.split(", ")
            for start in (one for one in same if f"{spelling} ".startswith(f"{one} ")):
                found += [other + spelling[len(start) :] for other in same]
    if program in RUN_IS_OPTIONAL and rest and rest[0] != "run":
        found.append(" ".join((program, "run", *rest)))
    return list(dict.fromkeys(found))


def examples_for(commands: Sequence[str], options: Sequence[str]) -> list[str]:
    """Other spellings of these, to show to a user."""
    found = [other for command in commands for other in spellings_of(command)[1:]]
    for command in commands:
        program, *words = command.split()
        rows = (row for row in same_options(program, tuple(words)) if set(row) & set(options))
        found += [f"{command} {one}" for row in rows for one in row if one not in options]
    return found


def same_options(program: str, arguments: tuple[str, ...]) -> list[list[str]]:
    """For a run of that program."""
    program = plain_name(program)
    commands = (program, *(f"{program} {word}" for word in arguments[:6]))
    return [row.split() for command in commands for row in SAME_OPTIONS.get(command, ())]


def plain_name(program: str) -> str:
    """`python3.12` is `python`, and `prettier@3` is `prettier`."""
    name = program.rstrip("0123456789.")
    return name if name in ("python", "pip") else program.partition("@")[0]
