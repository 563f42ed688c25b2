"""The project's own rules: layers, and docs that cannot drift."""

import ast
import re
import shlex

import pytest
import yaml

from evals.rig.home import REPOSITORY
from promoter.cli.dispatch import VERBS, build_parser
from promoter.store.settings_schema import DEFAULTS, parse_settings

LAYERS = [
    "__main__",
    "__init__",
    "api",
    "cli",
    "recall",
    "operations",
    "store",
    "rules",
    "lessons",
    "journal",
    "host",
    "text",
    "disk",
    "clock",
    "refusal",
]
PAGES = [
    REPOSITORY / "README.md",
    REPOSITORY / "CONTRIBUTING.md",
    *sorted(REPOSITORY.glob("docs/*.md")),
]


def imported_layers(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("promoter"):
            yield from node.module.split(".")[1:2] or (name.name for name in node.names)


def test_imports_run_down_the_layers_only():
    package = REPOSITORY / "promoter"
    upward = [
        (path.name, layer)
        for path in package.rglob("*.py")
        for layer in imported_layers(path)
        if layer in LAYERS[: LAYERS.index(path.relative_to(package).parts[0].removesuffix(".py"))]
    ]
    assert upward == []


@pytest.mark.parametrize("verb", VERBS)
def test_every_verb_and_flag_is_in_the_reference(world, verb):
    reference = (REPOSITORY / "docs" / "commands.md").read_text("utf-8")
    flags = re.findall(r"(?m)^  (--[a-z-]+)", world.ok(verb, "--help"))
    assert [word for word in (f"`{verb}", *flags) if word not in reference] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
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


def test_the_documented_defaults_are_the_defaults():
    text = (REPOSITORY / "docs" / "settings.md").read_text("utf-8")
    assert yaml.safe_load(re.search(r"(?s)```yaml\n(.*?)```", text)[1]) == DEFAULTS
