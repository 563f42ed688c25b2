"""Times the hooks and the verbs that have a target. Arguments name the parts to run."""

from __future__ import annotations

import itertools
import json
import shutil
import statistics
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks import workloads
from benchmarks.timing import FLOOR, LAUNCHER, Bench, Timing, hook_command, report, scratch_bench
from evals.rig.transcripts import bash_call
from promoter.hosts.claude_code.project import directory_key

PARSE_LINES = """
import json, sys
for path in sys.argv[1:]:
    for line in open(path, "rb"):
        json.loads(line)
"""


def time_scan(bench: Bench) -> None:
    workloads.write_transcripts(bench.keyed, bench.project, 500)
    indexes = Path(bench.home.environment["XDG_CACHE_HOME"], "promote-memory", "index")
    parsing = bench.time([*FLOOR[:-1], PARSE_LINES, *map(str, bench.keyed.glob("*.jsonl"))], 3)
    first = bench.time([LAUNCHER, "scan"], 3, lambda: shutil.rmtree(indexes))
    if "What you typed" not in first.output:
        raise SystemExit("scan found no message, so its time means nothing")
    work = "scan, 500 MB of transcripts"
    report(work, first, first.megabytes, 100, "MB")
    report(work, first, first.seconds / parsing.seconds, 3, "× json.loads")
    again = bench.time([LAUNCHER, "scan"], 15)
    report("scan, nothing new", again, again.ratio, 15)


def time_hooks(bench: Bench) -> None:
    bench.journal.write_text(workloads.journal(1000))
    conversations = itertools.count()

    def failure() -> str:
        event = {"tool_name": "Bash", "tool_input": {"command": "python3 run.py"}}
        error = f"Exit code 1\n{workloads.message(500)}"
        return json.dumps({**event, "error": error, "session_id": next(conversations)})

    timing = bench.time(hook_command("PostToolUseFailure"), 41, failure)
    if "A note from the journal" not in timing.output:
        raise SystemExit("The failure hook handed back no fix, so its time means nothing")
    report("failure hook, 1,000 entries", timing, timing.ratio, 3)

    timing = bench.time(
        hook_command("PostToolUseFailure"), 41, lambda: failure().replace("x'", "x' (try 2)")
    )
    report("failure hook, a number to mask", timing, timing.ratio, 3)

    def failure_after_an_edit() -> str:
        bench.edit_journal()
        return failure()

    timing = bench.time(hook_command("PostToolUseFailure"), 15, failure_after_an_edit)
    report("failure hook, one entry added", timing, timing.ratio, 12)
    after_edit = timing.seconds
    timing = bench.time(hook_command("SessionStart"), 41, lambda: '{"source": "startup"}')
    report("start-up hook, 1,000 entries", timing, timing.ratio, 3)

    def start_after_an_edit() -> str:
        bench.edit_journal()
        return '{"source": "startup"}'

    timing = bench.time(hook_command("SessionStart"), 15, start_after_an_edit)
    report("start-up hook, one added, reminded today", timing, timing.ratio, 12)

    def first_start_of_the_day() -> str:
        shutil.rmtree(bench.home.config / "promote-memory" / "reminded")
        return start_after_an_edit()

    timing = bench.time(hook_command("SessionStart"), 15, first_start_of_the_day)
    report("start-up hook, one added, not yet reminded", timing, timing.ratio, 12)

    def start_after_a_failure() -> str:
        event = json.loads(failure())
        event["error"] = f"Exit code 1\n{workloads.message(10**6 + event['session_id'])}"
        bench.once(hook_command("PostToolUseFailure"), json.dumps(event))
        return '{"source": "startup"}'

    bench.journal.write_text(workloads.journal(10_000))
    timing = bench.time(hook_command("PostToolUseFailure"), 5, failure_after_an_edit)
    report(
        "failure hook, 10,000 entries, one added",
        timing,
        timing.seconds / after_edit,
        10,
        "× 1,000",
    )
    timing = bench.time(hook_command("SessionStart"), 9, start_after_a_failure)
    report("start-up hook, 10,000 entries, a new failure", timing, timing.ratio, 12)


def time_guards(bench: Bench) -> None:
    def time_call(work: str, command: str, most: float, denies: bool = False) -> None:
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        event = json.dumps({"session_id": "one", "cwd": str(bench.project), **call})
        timing = bench.time(hook_command("PreToolUse", 1), 41, lambda: event)
        if ('"deny"' in timing.output) != denies:
            raise SystemExit(f"The guard hook gave the wrong answer for: {work}")
        report(f"guard hook, {work}", timing, timing.ratio, most)

    def time_write(megabytes: int) -> Timing:
        content = 'print("a line")\n' * (megabytes * 2**16) + "breakpoint()"
        written = {"file_path": str(bench.project / "app.py"), "content": content}
        event = json.dumps({"cwd": str(bench.project), "tool_name": "Write", "tool_input": written})
        timing = bench.time(hook_command("PreToolUse", 1), 5, lambda: event)
        if '"deny"' not in timing.output:
            raise SystemExit("The guard hook let a large file pass, so its time means nothing")
        return timing

    script = "python3 - <<'END'\n" + 'print("a line of a long script")\n' * 140 + "END"
    time_call("no guard, 5 KB", script, 0.5)
    rules = bench.project / "CLAUDE.md"
    rules.write_text("".join(f"- Never run tool{number}x by hand\n" for number in range(100)))
    for number in range(100):
        flag = f"--command=tool{number}x run" if number else "--adds=breakpoint()"
        bench.home.must(LAUNCHER, "guard", f"{rules}:{number + 1}", flag, cwd=bench.project)
    time_call("100 guards, no word, 5 KB", script, 0.5)
    time_call("100 guards, a word", "make lint && tool99x list", 3)
    time_call("100 guards, a denial", "make lint && tool99x run", 3, denies=True)
    small, large = time_write(1), time_write(5)
    report("guard hook, 5 MB written", large, large.seconds / small.seconds, 5, "× 1 MB")


def time_needs(bench: Bench) -> None:
    """A guard that needs the tests before a commit, 50 MB into a conversation."""
    workloads.write_transcripts(bench.home.path, bench.project, 50)
    transcript = bench.home.path / "conversation.jsonl"
    with transcript.open("wb") as whole:
        for number in range(5):
            with (bench.home.path / f"{number}.jsonl").open("rb") as part:
                shutil.copyfileobj(part, whole)
    (rules := bench.project / "CLAUDE.md").write_text("- Run the tests before a commit\n")
    flags = ("--command=git commit", "--needs=pytest")
    bench.home.must(LAUNCHER, "guard", f"{rules}:1", *flags, cwd=bench.project)
    hook, numbers, place = hook_command("PreToolUse", 1), itertools.count(), str(bench.project)
    latest: list[str] = []

    def call(command: str, after: str = "make") -> str:
        """The last call's result is written, and so is that of one more."""
        results = [bash_call(f"toolu_{next(numbers)}", after, "", False, cwd=place), *latest]
        with transcript.open("a") as file:
            file.writelines(reversed(results))
        name = f"toolu_{next(numbers)}"
        latest[:] = [bash_call(name, command, "", False, cwd=place)]
        made = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": name}
        return json.dumps({"cwd": place, "transcript_path": str(transcript), **made})

    def first_call() -> str:
        shutil.rmtree(bench.home.config / "promote-memory" / "guard-progress", ignore_errors=True)
        return call("git commit", "pytest")

    def time_call(runs: int, prepare: Callable[[], str], denies: bool = False) -> Timing:
        timing = bench.time(hook, runs, prepare)
        has_fault = (bench.home.config / "promote-memory" / "faults" / "guard").exists()
        if has_fault or ('"deny"' in timing.output) != denies:
            raise SystemExit("The guard hook gave a wrong answer, so its time means nothing")
        return timing

    for work, most, prepare in (
        ("an unrelated call", 0.5, lambda: call("make lint")),
        ("the needed step", 4, lambda: call("pytest")),
        ("a call that passes", 4, lambda: call("git commit", "pytest")),
    ):
        timing = time_call(41, prepare)
        report(f"guard hook at 50 MB, {work}", timing, timing.ratio, most)
    timing = time_call(9, lambda: call("git commit"), denies=True)
    beyond_the_wait = (timing.seconds - 0.3) / (timing.seconds / timing.ratio)
    report("guard hook at 50 MB, a denial", timing, beyond_the_wait, 4, "× floor + 0.3 s")
    timing = time_call(9, first_call)
    report("guard hook at 50 MB, the first call", timing, timing.ratio, 4)


def time_plans(bench: Bench) -> None:
    plan = [LAUNCHER, "plan", "--json"]
    for state, prepare, limit in (("unchanged", str, 12), ("one added", bench.edit_journal, 18)):
        bench.journal.write_text(workloads.journal(1000))
        timing = bench.time(plan, 31, prepare)
        report(f"plan, 1,000 entries, {state}", timing, timing.ratio, limit)
        bench.journal.write_text(workloads.journal(10_000))
        large = bench.time(plan, 3, prepare)
        work = f"plan, 10,000 entries, {state}"
        report(work, large, large.seconds / timing.seconds, 10, "× 1,000 entries")
        report(work, large, large.megabytes, 200, "MB")
        bench.journal.write_text(workloads.skewed_journal(1000))
        timing = bench.time(plan, 31, prepare)
        report(f"plan, 1,000 with skewed words, {state}", timing, timing.ratio, limit)


def time_add(bench: Bench) -> None:
    journal = bench.journal.with_name("decisions.md")
    sentences = iter(workloads.sentences(6000))
    first = (f"## DEC-20260101-{n:04} | status:new | {next(sentences)}\n\n" for n in range(3000))
    text = "".join(first)

    def time_adding(count: int) -> Timing:
        def marked_lines() -> str:
            journal.write_text(text)
            return "".join(f"DECISION: {next(sentences)}\n" for _ in range(count))

        timing = bench.time([LAUNCHER, "add"], 5, marked_lines)
        if timing.output.count("Added ") != count:
            raise SystemExit("add did not file every entry, so its time means nothing")
        return timing

    one, many = time_adding(1), time_adding(200)
    report("add, 200 decisions to 3,000", many, many.seconds / one.seconds, 2, "× adding one")


def time_status(bench: Bench) -> None:
    workloads.write_notes(bench.journal.parent, 2000)
    timing = bench.time([LAUNCHER, "status"], 31)
    if "Unlinked note" not in timing.output:
        raise SystemExit("status found no unlinked note, so its time means nothing")
    report("status, 2,000 notes", timing, timing.ratio, 15)


def time_keys(bench: Bench) -> None:
    """Each key keeps one of 40 rules that were said once, and draws the next."""
    entries = (
        f"## RULE-20260302-{n:03} | status:heard | {rule}\nContext: Case {n}\n"
        f'Said in conversation: 5e8f16 on 2026-03-02 10:04: "{rule}"\n'
        for n, rule in enumerate(workloads.sentences(40), 1)
    )
    bench.journal.with_name("rules.md").write_text("\n".join(entries))
    event, state, seconds, floors = {"do": "typed", "command": "promote-memory"}, None, [], []
    for _ in range(22):
        message = {
            "project": str(bench.project),
            "state": state,
            "event": {**event, "words": "inbox"},
        }
        floors.append(bench.once(FLOOR).seconds)
        timing = bench.once([LAUNCHER, "mod"], json.dumps(message))
        event, state = {"do": "pressed", "key": "k"}, json.loads(timing.output)["state"]
        seconds.append(timing.seconds)
    if "Kept in" not in timing.output:
        raise SystemExit("The key kept no rule, so its time means nothing")
    timing = timing._replace(seconds=statistics.median(seconds[1:]))
    report("a key in the pane", timing, timing.seconds / statistics.median(floors), 20)


def time_sync(bench: Bench) -> None:
    """Against a fetch and a status in a plain clone of the same repository."""
    home, remote, clone = bench.home, bench.home.path / "memory.git", bench.home.path / "clone"
    committer = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    home.must("git", "init", "--bare", remote)
    for number in range(50):
        project = home.path / f"project{number}"
        home.must("git", "init", project)
        home.must("git", *committer, "commit", "--allow-empty", "-m", number, cwd=project)
        home.must("git", "remote", "add", "origin", f"{project}.git", cwd=project)
        memory = home.config / "projects" / directory_key(str(project)) / "memory"
        memory.mkdir(parents=True)
        (memory / "errors.md").write_text(workloads.journal(10))
        home.must(LAUNCHER, "apply", cwd=project)
    home.must(LAUNCHER, "sync", "--remote", remote, cwd=bench.project)
    home.must("git", "clone", "--branch", "memory", remote, clone)
    if len(list(clone.glob("projects/*/memory/MEMORY.md"))) != 50:
        raise SystemExit("sync did not send every project, so its time means nothing")
    by_git = sum(
        bench.time(["git", "-C", str(clone), verb], 21).seconds for verb in ("fetch", "status")
    )
    start_up = bench.time([LAUNCHER, "sync", "--help"], 21).seconds
    timing = bench.time([LAUNCHER, "sync"], 21)
    ratio = (timing.seconds - start_up) / by_git
    report("sync, 50 projects, nothing to do", timing, ratio, 3, "× git")


PARTS = {
    "hooks": time_hooks,
    "guards": time_guards,
    "needs": time_needs,
    "plan": time_plans,
    "add": time_add,
    "status": time_status,
    "keys": time_keys,
    "scan": time_scan,
    "sync": time_sync,
}


def main() -> None:
    for name in sys.argv[1:] or PARTS:
        with scratch_bench() as bench:
            floor = bench.time(FLOOR, 21).seconds * 1000
            print(f"{name}: Python {sys.version.split()[0]}, floor {floor:.1f} ms")
            PARTS[name](bench)


if __name__ == "__main__":
    main()
