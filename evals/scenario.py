"""Scenarios are data. evals/README.md describes their keys."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

import yaml

FOLDER = Path(__file__).parent / "scenarios"
EXPECTATIONS = (
    "verdicts",
    "lines",
    "contains",
    "lacks",
    "report",
    "inbox",
    "followed",
    "untouched",
)


class Scenario(NamedTuple):
    name: str
    about: str
    today: str
    expect: dict[str, Any]
    files: dict[str, Any] | None = None
    command: str = "/promote-memory"
    needs_judgment: bool = False
    promoted_before: dict[str, Any] | None = None
    transcripts: list[list[dict[str, str]]] | None = None
    conversation: str = ""
    accept: bool = False
    known_miss: str = ""

    @property
    def verb(self) -> str:
        return self.command.partition(" ")[0].lstrip("/")

    @property
    def is_noticing(self) -> bool:
        return self.command == "notice"

    @property
    def arguments(self) -> str:
        return self.command.partition(" ")[2]


def load_scenarios(wanted: list[str]) -> list[Scenario]:
    paths = [p for p in sorted(FOLDER.glob("*.yaml")) if not wanted or p.stem in wanted]
    if unknown := set(wanted) - {path.stem for path in paths}:
        raise SystemExit(f"No scenario is called {', '.join(unknown)}; see {FOLDER}")
    return [_load(path) for path in paths]


def file_text(content: str | dict[str, Any]) -> str:
    """Plain text, or a `template` filled in for each row of `rows`, or `count` times."""
    if isinstance(content, str):
        return content
    rows = content.get("rows") or [[]] * content["count"]
    return "".join(content["template"].format(*row, n=n) for n, row in enumerate(rows, 1))


def _load(path: Path) -> Scenario:
    try:
        data = yaml.safe_load(path.read_text("utf-8"))
        scenario = Scenario(path.stem, **{**data, "today": str(data["today"])})
    except (yaml.YAMLError, TypeError, KeyError) as error:
        raise SystemExit(f"{path}: {error}; evals/README.md lists the keys") from error
    if not scenario.expect or not set(scenario.expect) <= set(EXPECTATIONS):
        raise SystemExit(f"{path}: `expect` takes one or more of {', '.join(EXPECTATIONS)}")
    return scenario
