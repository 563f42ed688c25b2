"""Results as a table, as JSON and as JUnit XML."""

from __future__ import annotations

import json
import textwrap
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from evals.modes import FAIL, PASS, STALE, Result
from promoter.text.inert import printable


def table(results: list[Result]) -> str:
    runs: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        runs.setdefault((result.mode, result.scenario), []).append(result)
    rows = [("mode", "scenario", "outcome", "answered by", "")]
    for (mode, scenario), same in runs.items():
        passes = sum(result.outcome == PASS for result in same)
        is_rate = len(same) > 1 and same[0].outcome in (PASS, FAIL)
        outcome = f"{passes}/{len(same)} pass" if is_rate else same[0].outcome
        rows.append((mode, scenario, outcome, same[0].answered_by, same[0].remark))
    widths = [max(len(row[column]) for row in rows) for column in range(5)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    lines += [f"\n{r.mode} {r.scenario}\n{_details(r)}" for r in results if r.failures]
    lines.append("")
    for mode in dict.fromkeys(result.mode for result in results):
        counts = Counter(result.outcome for result in results if result.mode == mode)
        lines.append(f"{mode}: {', '.join(f'{n} {outcome}' for outcome, n in counts.items())}")
    return "\n".join(lines)


def write(results: list[Result], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rows = [{**r._asdict(), "failures": [f._asdict() for f in r.failures]} for r in results]
    (folder / "results.json").write_text(json.dumps(rows, indent=2) + "\n")
    failed = [result for result in results if result.outcome in (FAIL, STALE)]
    suite = ElementTree.Element(
        "testsuite", name="evals", tests=str(len(results)), failures=str(len(failed))
    )
    for result in results:
        case = ElementTree.SubElement(
            suite, "testcase", classname=result.mode, name=result.scenario
        )
        if result in failed:
            ElementTree.SubElement(case, "failure", message=result.outcome).text = _details(result)
        elif result.outcome != PASS:
            ElementTree.SubElement(case, "skipped", message=f"{result.outcome}: {result.remark}")
        ElementTree.SubElement(case, "system-out").text = f"answered by {result.answered_by}"
    ElementTree.ElementTree(suite).write(folder / "junit.xml", "utf-8", xml_declaration=True)


def _details(result: Result) -> str:
    def indented(text: str) -> str:
        return textwrap.indent(printable(text[:1500]).strip() or "(nothing)", " " * 14).lstrip()

    return "\n".join(
        f"  {f.grader}\n    expected: {indented(f.expected)}\n    actual:   {indented(f.actual)}"
        for f in result.failures
    )
