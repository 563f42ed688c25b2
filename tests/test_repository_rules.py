"""The project's own rules: caches and docs that cannot drift from the code."""

import json
import re
import shlex
import sys

import pytest
import yaml

from evals.rig.home import REPOSITORY, copy_of_plugin
from promoter.cli.arguments import build_parser
from promoter.cli.reference import with_reference
from promoter.store.cache import UPPER_LAYERS
from promoter.store.settings_schema import DEFAULTS, parse_settings
from tests.entries import error

PAGES = [
    REPOSITORY / "README.md",
    REPOSITORY / "CONTRIBUTING.md",
    REPOSITORY / "evals" / "README.md",
    *sorted(REPOSITORY.glob("docs/*.md")),
]


@pytest.mark.parametrize("folder", ["store", "text"])
def test_a_change_to_any_source_file_empties_the_parse_cache(world, home, tmp_path, folder):
    clone = copy_of_plugin(tmp_path / "clone")
    world.write(world.errors, error())

    def cached():
        cache = home.path / "cache"
        command = (sys.executable, "-m", "promoter", "plan", "--project", world.root)
        assert home.run(*command, cwd=clone, XDG_CACHE_HOME=str(cache)).returncode == 0
        return {path.read_bytes() for path in cache.rglob("index/*")}

    before = cached()
    assert cached() == before != set()
    world.append(clone / "promoter" / folder / "__init__.py", "\n")
    assert not cached() & before


@pytest.mark.parametrize(
    ("hook", "folder", "index"),
    [
        ("failure", "workspace", b"fixes "),
        ("guard", "rules", b"guards "),
        ("start", "review", b"start "),
    ],
)
def test_a_hooks_index_does_not_outlive_the_code_behind_it(
    world, home, tmp_path, hook, folder, index
):
    clone = copy_of_plugin(tmp_path / "clone")
    world.write(world.errors, error())
    call = {
        "tool_name": "Bash",
        "tool_input": {"command": "make"},
        "error": "Exit code 1\nfatal: no remote",
    }
    event = json.dumps({**call, "session_id": "one", "cwd": str(world.root), "source": "startup"})

    def cached():
        cache = home.path / "cache"
        command = (sys.executable, "-m", "promoter", "hook", hook)
        home.run(*command, cwd=clone, stdin=event, XDG_CACHE_HOME=str(cache))
        kept = (path.read_bytes() for path in cache.rglob("index/*"))
        return {one for one in kept if one.startswith(b"('" + index)}

    before = cached()
    assert before <= cached() and before
    world.append(clone / "promoter" / folder / "__init__.py", "\n")
    assert not cached() & before


def test_the_import_contract_names_every_layer_that_the_cache_skips():
    contract = (REPOSITORY / "pyproject.toml").read_text("utf-8").partition("forbidden_modules")[2]
    assert set(re.findall(r"promoter\.(\w+)", contract.partition("]")[0])) == UPPER_LAYERS


def test_the_command_reference_is_what_the_table_of_verbs_gives():
    page = (REPOSITORY / "docs" / "commands.md").read_text("utf-8")
    assert "### `retire`" in page
    assert page == with_reference(page), "run: python -m promoter.cli.reference"


def sources_with(pattern):
    package = REPOSITORY / "promoter"
    found = (path for path in package.rglob("*.py") if re.search(pattern, path.read_text("utf-8")))
    return {path.relative_to(package).as_posix() for path in found}


def test_only_the_maker_of_contexts_reads_the_process():
    process = r"os\.environ|getenv|getcwd|expanduser|Path\.(home|cwd)|abspath\((?!__file__)"
    assert sources_with(process) == {"hosts/process.py"}
    assert sources_with(r"strftime|date\.today|datetime\.now") == {"clock.py"}


def test_only_hosts_know_the_hosts_names():
    names = r"""CLAUDE_[A-Z]|autoMemory|["'](\.claude\b|(CLAUDE|MEMORY|AGENTS)\.md["']|Bash["'])"""
    assert {path.partition("/")[0] for path in sources_with(names)} == {"hosts"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))
def test_commands_settings_and_links_in_the_docs_work(page):
    text = page.read_text("utf-8")
    for command in re.findall(
        r"(?m)^(?:\$ )?(?:bin/)?promote-memory ([a-z].*)",
        "".join(re.findall(r"(?s)```.*?```", text)),
    ):
        build_parser().parse_args(shlex.split(command.partition(" <<")[0], comments=True))
    for example in re.findall(r"(?s)```yaml\n# settings.yaml\n(.*?)```", text):
        parse_settings(example.encode(), page.name)
    links = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", re.sub(r"(?s)```.*?```|`.*?`", "", text))
    assert [link for link in links if not (page.parent / link).exists()] == []


def prose_of(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))
def test_a_link_to_a_section_names_one_of_its_headings(page):
    links = re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", prose_of(page))
    assert [
        f"{path}#{anchor}"
        for path, anchor in links
        if anchor not in anchors_of(page.parent / (path or page.name))
    ] == []


def test_the_documented_defaults_are_the_defaults():
    text = (REPOSITORY / "docs" / "commands.md").read_text("utf-8")
    assert yaml.safe_load(re.search(r"(?s)```yaml\n(.*?)```", text)[1]) == DEFAULTS
