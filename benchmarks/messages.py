"""How many labelled messages `scan` finds, and how many lessons it ranks in the top quarter.

    python -m benchmarks.messages LABELS FOLDER

LABELS lists, in JSON, `{"repo": "OWNER/NAME", "messages": [[conversation, line, label, lesson]]}`.
FOLDER/OWNER+NAME holds a `project` and a `home` with its transcripts, which are only read.
"""

from __future__ import annotations

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from evals.rig.home import REPOSITORY, Home


def ranked_messages(sample: Path) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        home = Home(Path(folder))
        home.config.mkdir()
        (home.config / "projects").symlink_to(sample / "home" / ".claude" / "projects")
        scan = ("-m", "promoter", "scan", "--json", "--project", sample / "project")
        return list(json.loads(home.must(sys.executable, *scan, cwd=REPOSITORY))["messages"])


def figures(labels: list[list[Any]], messages: list[dict[str, Any]]) -> Counter[str]:
    """A lesson is in the top quarter when any message that is labelled with it is."""
    places = [(message["conversation"], message["line"]) for message in messages]
    found, top = set(places), set(places[: len(places) // 4])
    lasting = [row for row in labels if row[2] == "lasting"]
    return Counter(
        messages=len(messages),
        labelled=len(labels),
        found=sum((row[0], row[1]) in found for row in labels),
        lessons=len({row[3] for row in lasting}),
        on_top=len({row[3] for row in lasting if (row[0], row[1]) in top}),
    )


def report(name: str, counts: Counter[str]) -> None:
    print(
        f"{name:32}{counts['messages']:6} messages; {counts['found']} of {counts['labelled']} "
        f"labelled found; {counts['on_top']} of {counts['lessons']} lessons in the top quarter"
    )


def main(labels: str, folder: str) -> None:
    total: Counter[str] = Counter()
    for sample in json.loads(Path(labels).read_text()):
        messages = ranked_messages(Path(folder, sample["repo"].replace("/", "+")).resolve())
        counts = figures(sample["messages"], messages)
        report(sample["repo"], counts)
        total += counts
    report("in all", total)


if __name__ == "__main__":
    main(*sys.argv[1:])
