"""Times the server on loopback, and checks that concurrent entries each land once."""

from __future__ import annotations

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import workloads
from benchmarks.timing import LAUNCHER, Bench

CLIENTS, EACH = 20, 100


def timed(name: str, work: Callable[[], object]) -> float:
    times = []
    for _ in range(41):
        start = time.perf_counter()
        work()
        times.append((time.perf_counter() - start) * 1000)
    median, slow = statistics.median(times[1:]), statistics.quantiles(times[1:], n=20)[-1]
    print(f"{name}: median {median:.0f} ms, 95th percentile {slow:.0f} ms", flush=True)
    return median


def measure(bench: Bench, link: str) -> None:
    home, project, url = bench.home, bench.project, link.partition("/sign-in")[0]
    token = json.loads(home.must(LAUNCHER, "token", "add", "bench", "--scope=write", "--json"))
    status = json.loads(home.must(LAUNCHER, "status", "--json", cwd=project))
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    )
    opener.open(link).read()

    def post(verb: str, **body: str) -> None:
        headers = {"Authorization": f"Bearer {token['token']}"}
        data = json.dumps(body).encode()
        opener.open(urllib.request.Request(f"{url}/api/v1/{verb}", data, headers)).read()

    memory = Path(status["memory_dir"])
    memory.mkdir(parents=True, exist_ok=True)
    (memory / "errors.md").write_text(workloads.journal(1000))
    home.must(LAUNCHER, "apply", cwd=project)
    timed("search", lambda: post("search", query="cache timeout"))
    page = timed("page", lambda: opener.open(f"{url}/p/{status['project_id']}").read())
    print(f"The page takes {page / timed('status', lambda: post('status')):.1f} × status; target 3")
    (memory / "errors.md").write_text(workloads.journal(100))

    def add(client: int) -> None:
        for _ in range(EACH):
            post("add", text=f"TASK: job{os.urandom(6).hex()}")

    start, promotions = time.perf_counter(), 0
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(add, client) for client in range(CLIENTS)]
        while not all(client.done() for client in clients):
            home.must(
                LAUNCHER,
                "add",
                "rule",
                f"Never run {os.urandom(4).hex()}",
                "--promote",
                cwd=project,
            )
            promotions += 1
            time.sleep(1)
        for client in clients:
            client.result()
    landed = Counter(re.findall(r"job\w{12}", (memory / "tasks.md").read_text()))
    once = sum(count == 1 for count in landed.values())
    seconds = time.perf_counter() - start
    print(f"{once} of {CLIENTS * EACH} landed once, in {seconds:.0f} s, beside {promotions} runs")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        bench = Bench(Path(folder))
        with subprocess.Popen(
            [LAUNCHER, "serve", "--port", "0"],
            cwd=bench.project,
            env=bench.home.environment,
            stdout=subprocess.PIPE,
            text=True,
        ) as server:
            try:
                measure(bench, next(line for line in server.stdout or () if "key=" in line).strip())
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
