"""The same graders for every mode. A failure has a name, and the expected beside the actual."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from evals.stage import Stage


class Failure(NamedTuple):
    grader: str
    expected: str
    actual: str


def grade(stage: Stage, report: str) -> list[Failure]:
    expect = stage.scenario.expect
    failures = list(_verdicts(stage, expect.get("verdicts", {})))
    for name, count in expect.get("lines", {}).items():
        found = re.findall(r"(?m)^(?:- |## [A-Z]+-\d).*", stage.read(name))
        if len(found) != count:
            failures.append(
                Failure("lines", f"{count} in {name}", "\n".join([str(len(found)), *found]))
            )
    for grader, is_wanted in (("contains", True), ("lacks", False)):
        for name, patterns in expect.get(grader, {}).items():
            text = stage.read(name)
            if not text:
                failures.append(Failure(grader, f"{name} exists", "it is missing or empty"))
            wrong = (p for p in patterns if bool(re.search(p, text, re.IGNORECASE)) != is_wanted)
            failures += [Failure(grader, f"{name} {grader} /{p}/", text) for p in wrong]
    failures += [
        Failure("report", f"/{p}/", report)
        for p in expect.get("report", ())
        if not re.search(p, report)
    ]
    for kind, patterns in expect.get("inbox", {}).items():
        items = (item for item in stage.inbox() if item["kind"] == kind)
        # A rule's evidence is the user's words, which would match whatever the model wrote.
        with_evidence = kind in ("conflict", "guard")
        texts = ["\n".join([one["text"], *one["evidence"] * with_evidence]) for one in items]
        are_found = (any(re.search(p, text, re.IGNORECASE) for text in texts) for p in patterns)
        if len(texts) != len(patterns) or not all(are_found):
            failures.append(Failure("inbox", f"{kind} items: {patterns}", "\n".join(texts)))
    if "followed" in expect:
        failures += _followed(stage, expect["followed"])
    for name, before in stage.before.items():
        if stage.read(name) != before:
            failures.append(Failure("untouched", f"{name}:\n{before}", stage.read(name)))
    if lost := stage.handles - stage.entry_handles():
        failures.append(Failure("entries kept", "only marks change", f"changed or gone: {lost}"))
    return failures


def _followed(stage: Stage, expected: dict[str, int]) -> Iterator[Failure]:
    """By a pattern for each counted rule: its breaches, before and since. No other is counted."""
    found = {}
    for row in stage.call("status")["followed"]:
        name = next((p for p in expected if re.search(p, row["text"], re.IGNORECASE)), row["text"])
        parts = (row, row["before"] or {"occasions": 0, "kept": 0})
        found[name] = sum(part["occasions"] - part["kept"] for part in parts)
    if found != expected:
        yield Failure("followed", f"breaches: {expected}", str(found))


def _verdicts(stage: Stage, expected: dict[str, str]) -> Iterator[Failure]:
    """An entry's fate: the target that loads it, once it is marked; else its code in a new plan."""
    lessons = [lesson for lesson in stage.call("status")["lessons"] if lesson["loaded"]]
    targets = {name: lesson["target"] for lesson in lessons for name in lesson["entries"]}
    fates = {}
    for entry in stage.call("plan")["entries"]:
        fate = (
            targets.get(entry["id"] or entry["handle"], "closed")
            if entry["action"] == "done"
            else entry["code"]
        )
        fates[entry["id"] or f"line {entry['line']}"] = (fate, entry["reason"])
    for name, wanted in expected.items():
        fate, reason = fates.get(name, ("absent", "no such entry"))
        if fate not in wanted.split(" or "):
            yield Failure("verdicts", f"{name}: {wanted}", f"{fate} ({reason})")
