"""python -m evals [prompts] [rules] [replay] [live] | record"""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from evals import modes, recorder, recordings, results
from evals.modes import Result
from evals.prompts import check_prompts
from evals.rig.home import REPOSITORY
from evals.scenario import Scenario, load_scenarios
from evals.stage import Stage

MODES = ("prompts", "rules", "replay", "live", "record")
T = TypeVar("T")


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m evals", description="See evals/README.md.")
    parser.add_argument(
        "modes", nargs="*", metavar="MODE", help=f"of {', '.join(MODES)}; default: the first three"
    )
    parser.add_argument("--only", action="append", default=[], metavar="SCENARIO")
    parser.add_argument("--route", choices=("agent", "direct"), help="replay only this one")
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="live runs a scenario")
    parser.add_argument("--out", type=Path, default=REPOSITORY / "evals" / "results", metavar="DIR")
    parser.add_argument("--recordings", type=Path, default=recordings.FOLDER, metavar="DIR")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keeps the plugin's packages")
    recording = parser.add_argument_group("record")
    recording.add_argument("--model", help="the name of the model that answers")
    recording.add_argument("--again", action="store_true", help="also those that are not stale")
    way = recording.add_mutually_exclusive_group()
    way.add_argument("--command", help="reads a prompt on standard input and prints the answer")
    way.add_argument("--export", type=Path, metavar="DIR")
    way.add_argument("--import", dest="replies", type=Path, metavar="DIR")
    options = parser.parse_args()
    options.modes = options.modes or MODES[:3]
    if not set(options.modes) <= set(MODES) or options.runs < 1:
        parser.error(f"the modes are {', '.join(MODES)}, and --runs is 1 or more")
    if "record" in options.modes and not (
        options.export or (options.model and (options.command or options.replies))
    ):
        parser.error("record needs --export DIR, or --model with --command or --import DIR")
    return options


class Scratch(NamedTuple):
    homes: Path
    cache: Path


def on_each(scenarios: list[Scenario], scratch: Scratch, work: Callable[[Stage], T]) -> list[T]:
    def staged(scenario: Scenario) -> T:
        folder = Path(tempfile.mkdtemp(dir=scratch.homes))
        return work(Stage(scenario, folder, REPOSITORY, scratch.cache))

    with ThreadPoolExecutor(3) as pool:
        return list(pool.map(staged, scenarios))


def record(options: argparse.Namespace, scenarios: list[Scenario], scratch: Scratch) -> None:
    if options.command:
        answerer = recorder.by_command(options.command)
    else:
        answerer = recorder.through_files(options.export or options.replies, not options.export)

    def record_one(stage: Stage) -> str:
        return recorder.record(stage, options.recordings, options.again, options.model, answerer)

    print(*on_each(scenarios, scratch, record_one), sep="\n")


def evaluate(
    options: argparse.Namespace, scenarios: list[Scenario], scratch: Scratch
) -> list[Result]:
    found = []
    if "prompts" in options.modes:
        for name, failures in check_prompts(REPOSITORY).items():
            outcome = modes.FAIL if failures else modes.PASS
            found.append(Result(name, "prompts", "the parser", outcome, tuple(failures)))
    if "rules" in options.modes:
        found += on_each(scenarios, scratch, modes.rules)
    if "replay" in options.modes:
        folder = options.recordings
        if options.route != "direct":
            typed = [scenario for scenario in scenarios if not scenario.is_noticing]
            found += on_each(typed, scratch, lambda stage: modes.replay(stage, folder))
        if options.route != "agent":
            paged = [scenario for scenario in scenarios if scenario.verb != "remember"]
            found += on_each(paged, scratch, lambda stage: modes.direct(stage, folder))
    if "live" in options.modes:
        found += on_each([s for s in scenarios for _ in range(options.runs)], scratch, modes.live)
    return found


def main() -> int:
    options = parse()
    scenarios = load_scenarios(options.only)
    with tempfile.TemporaryDirectory(prefix="evals-") as folder:
        scratch = Scratch(Path(folder), (options.cache or Path(folder, "cache")).resolve())
        if "record" in options.modes:
            record(options, scenarios, scratch)
            return 0
        found = evaluate(options, scenarios, scratch)
    print(results.table(found))
    results.write(found, options.out)
    return int(any(result.outcome in (modes.FAIL, modes.STALE) for result in found))


if __name__ == "__main__":
    sys.exit(main())
