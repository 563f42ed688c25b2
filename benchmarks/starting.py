"""python -m benchmarks.starting [OTHER_CLONE...]: what the plugin adds to a one-turn `claude -p`.

The real CLI talks to the scripted API, with no plugin, with this one, and with each other clone.
"""

from __future__ import annotations

import statistics
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.timing import FLOOR, Bench, scratch_bench
from evals.rig.api import Request, serving
from evals.rig.home import CLAUDE, REPOSITORY

ROUNDS = 21


def time_turn(bench: Bench) -> tuple[float, float]:
    """The seconds until the model is asked, and until the process has ended."""
    asked: list[float] = []

    def script(request: Request) -> str:
        asked.append(time.perf_counter())
        return "Hello."

    with serving(script) as (url, _):
        bench.home.environment.update(ANTHROPIC_API_KEY="dummy", ANTHROPIC_BASE_URL=url)
        start = time.perf_counter()
        whole = bench.once([str(CLAUDE), "-p", "Say hello"]).seconds
    return asked[0] - start, whole


def main(plugins: list[Path]) -> None:
    times: dict[Path | None, list[tuple[float, float]]] = {one: [] for one in (None, *plugins)}
    floors = []
    with ExitStack() as stack:
        # In one home, each version would replace the other's cached results.
        benches = {plugin: stack.enter_context(scratch_bench()) for plugin in times}
        for plugin, bench in benches.items():
            bench.edit_journal()
            if plugin:
                bench.home.install_by_script(plugin)
        for _ in range(1 + ROUNDS):
            for plugin, bench in benches.items():
                floors.append(bench.once(FLOOR).seconds)
                times[plugin].append(time_turn(bench))
    medians = {one: [*map(statistics.median, zip(*found[1:]))] for one, found in times.items()}
    floor, bare = statistics.median(floors), medians.pop(None)
    print(f"no plugin: {bare[1] * 1000:.0f} ms; the floor: {floor * 1000:.1f} ms")
    for plugin, seconds in medians.items():
        before, whole = ((own - without) / floor for own, without in zip(seconds, bare))
        print(f"{plugin}: adds {whole:.1f} × the floor, {before:.1f} before the first request")


if __name__ == "__main__":
    main([REPOSITORY, *(Path(name).resolve() for name in sys.argv[1:])])
