"""python -m benchmarks.tidying SETUPS.json EXCHANGE: what a model finds with /tidy-memory's pages.

SETUPS.json lists laid-out set-ups: {"home", "projects": [...], "labels": [{"kind", "a", "b"}]},
where a side is [absolute path, line]. The model answers through files in EXCHANGE.
"""

from __future__ import annotations

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.exchange import Exchange
from promoter.agent.tidy import TidyRun
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.refusal import Refusal

_FINDS = {"conflict": {"conflict"}, "duplicate": {"merge"}, "unrelated": {"conflict", "merge"}}
Pair = frozenset[tuple[str, int]]


def flagged(home: str, directory: str, exchange: Exchange) -> dict[Pair, str]:
    """All the pages come in one prompt, as a conversation holds them by its last answer."""
    tidy = TidyRun(Project(this_process({"HOME": home}), directory))
    pages = "\n\n".join(tidy.brief.page(n + 1) for n in range(len(tidy.brief.pages)))
    lines, found = tidy.subjects.lines, {}
    for decision in exchange.ask_agent("commands/tidy-memory.md", pages) or ():
        try:
            tidy.brief.pages[0].read(json.dumps([decision]), {})
        except Refusal as refusal:
            print(refusal.message)
            continue
        sides = [decision["id"], decision.get("with") or decision.get("into")]
        if all(side in lines for side in sides):
            found[frozenset(lines[side][:2] for side in sides)] = decision["do"]
    return found


def main(setups: list[dict[str, Any]], exchange: Exchange) -> None:
    labelled: Counter[str] = Counter()
    hits: Counter[str] = Counter()
    near: Counter[str] = Counter()
    for setup in setups:
        found: dict[Pair, str] = {}
        for directory in setup["projects"]:
            found.update(flagged(setup["home"], directory, exchange))
        for label in (label for label in setup["labels"] if label["kind"] in _FINDS):
            pair = frozenset((label[side][0], label[side][1]) for side in "ab")
            labelled[label["kind"]] += 1
            of_its_kind = [other for other, do in found.items() if do in _FINDS[label["kind"]]]
            hits[label["kind"]] += pair in of_its_kind
            near[label["kind"]] += any(
                pair & other and _files(pair) == _files(other) for other in of_its_kind
            )
    exchange.stop_if_waiting()
    for kind, count in labelled.items():
        print(f"{kind}: {hits[kind]} of {count} flagged exactly, {near[kind]} by one line")


def _files(pair: Pair) -> set[str]:
    return {file for file, _ in pair}


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(json.loads(Path(sys.argv[1]).read_text("utf-8")), Exchange(Path(sys.argv[2])))
