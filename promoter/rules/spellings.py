"""Other ways to type the same command, for common tools. The one place that knows them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Each row is one command.
SAME_COMMANDS = (
    "bun install, bun i",
    "bun add, bun a",
    "bun remove, bun rm",
    "cargo build, cargo b",
    "cargo check, cargo c",
    "cargo run, cargo r",
    "cargo test, cargo t",
    "docker compose, docker-compose",
    "git checkout -b, git checkout -B, git switch -c, git switch -C, git switch --create",
    "mise run, mise r",
    "npm ci, npm clean-install",
    "npm install, npm i, npm add",
    "npm run, npm run-script",
    "npm start, npm run start",
    "npm test, npm t, npm run test",
    "npm uninstall, npm remove, npm rm, npm un",
    "pip, pip3",
    "pnpm install, pnpm i",
    "pnpm remove, pnpm rm, pnpm uninstall",
    "pnpm test, pnpm t",
    "pnpm update, pnpm up, pnpm upgrade",
    "pytest, py.test",
    "python, python3",
)
# By command: each row is one option.
SAME_OPTIONS = {
    "docker compose": ("--detach -d", "--volumes -v"),
    "docker-compose": ("--detach -d", "--volumes -v"),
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
# By command: an option that stands for several.
COMBINED_OPTIONS = {"git branch": {"-D": ("--delete", "--force"), "-M": ("--move", "--force")}}
# By command: the short options whose value may be attached, as in `-i.bak`.
ATTACHED_VALUES = {"git commit": "uSFCct", "perl": "iIMmF", "ruby": "iIrF", "sed": "ief"}
_UV = "--with --with-requirements --python -p --project --directory --package --extra --group"
# What runs the command that follows it, each with its options that take a value.
RUNNERS = {
    "bun x": "-p --package",
    "bundle exec": "",
    "bunx": "-p --package",
    "conda run": "-n --name -p --prefix",
    "coverage run": "--source --rcfile --include --omit",
    "cross-env": "",
    "hatch run": "",
    "mise exec": "",
    "mise x": "",
    "npm exec": "-p --package -w --workspace",
    "npx": "-p --package",
    "pdm run": "",
    "pipenv run": "",
    "pipx run": "--spec --python",
    "pixi run": "-e --environment",
    "pnpm dlx": "--package",
    "pnpm exec": "",
    "poetry run": "",
    "python -m": "",
    "rtk": "",
    "rtk err": "",
    "rtk proxy": "",
    "rtk test": "",
    "rye run": "",
    "uv run": f"{_UV} --env-file",
    "uvx": f"{_UV} --from",
    "xvfb-run": "-n -s",
    "yarn dlx": "-p --package",
    "yarn exec": "",
}
_PACKAGE_VERBS = "add audit create exec i init install link outdated publish remove rm update"
# `pnpm run lint` is `pnpm lint`, but these subcommands are the program's own.
RUN_IS_OPTIONAL = {
    "bun": f"{_PACKAGE_VERBS} a build test upgrade x",
    "mise": "exec fmt install r use x",
    "pnpm": f"{_PACKAGE_VERBS} deploy dlx pack setup t uninstall up upgrade",
    "yarn": f"{_PACKAGE_VERBS} check dlx pack upgrade version workspace",
}
# `yarn jest` runs the program, as do `pnpm` and `bun`. Any other word may be a script's name.
NODE_PROGRAMS = (
    "biome cypress drizzle-kit eslint jest mocha next playwright prettier prisma tsc tsx turbo "
    "vite vitest wrangler"
).split()
# Every operand is a target, in any order. Each has its options that take a value.
WITH_TARGETS = {"make": "-C --directory -f --file -I -o -W"}
# Their long options have one dash, so `-name` does not hold `-n`.
WITHOUT_BUNDLES = ("find", "go", "java", "terraform", "ffmpeg", "openssl", "xcodebuild")


def spellings_of(command: str) -> list[str]:
    """The command first, and then the others that it stands for."""
    found = _with_same_commands([" ".join(command.split())])
    for program, *rest in [one.split() for one in found]:
        script = rest[1:] if rest[:1] == ["run"] else rest
        own = RUN_IS_OPTIONAL.get(program, "").split()
        if own and script and script[0] not in own:
            found += [" ".join((program, *verb, *script)) for verb in ((), ("run",))]
    return _with_same_commands(found)


def _with_same_commands(commands: list[str]) -> list[str]:
    found = commands[:]
    for command in commands:
        for row in SAME_COMMANDS:
            if command.partition(" ")[0] in row:
                same = row.split(", ")
                for start in (one for one in same if starts_with(command, one)):
                    found += [other + command[len(start) :] for other in same]
    return list(dict.fromkeys(found))


def starts_with(command: str, start: str) -> bool:
    return f"{command} ".startswith(f"{start} ")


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
    rows = (SAME_OPTIONS.get(command, ()) for command in commands_of(program, arguments))
    return [row.split() for some in rows for row in some]


def commands_of(program: str, arguments: tuple[str, ...]) -> list[str]:
    """The keys that the tables of options may have for that run."""
    program = plain_name(program)
    return [program, *(f"{program} {word}" for word in arguments[:6])]


def plain_name(program: str) -> str:
    """`python3.12` is `python`, and `prettier@3` is `prettier`."""
    name = program.rstrip("0123456789.")
    return name if name in ("python", "pip") else program.partition("@")[0]


def without_release(program: str) -> str:
    """`python3.12` is `python3`, which a rule may set against `python`."""
    is_numbered = plain_name(program) in ("python", "pip")
    return program.partition("." if is_numbered else "@")[0]
