"""The eval harness can fail: each deliberate break trips a named check, and not by staleness."""

import json
import shlex
import sys
from xml.etree import ElementTree

import pytest

from evals.rig.api import serving
from evals.rig.home import CLAUDE, TOOLS, compiled_copy_of_plugin
from tests.hosts.claude_code.agent import PROMOTE_ALL

AGENT, COMMAND = "agents/memory-promoter.md", "commands/promote.md"
PROMPTS = ["prompts"]
REPLAY = ["replay", "--route", "agent", "--only", "01-both-journals"]
DIRECT = ["replay", "--route", "direct", "--only", "01-both-journals"]
BREAKS = {
    "a wrong agent name": (COMMAND, "agent: promote-memory:", "agent: ", PROMPTS, "agent name"),
    "a wrong agent name, on the host": (
        COMMAND,
        "agent: promote-memory:",
        "agent: ",
        REPLAY,
        "wiring",
    ),
    "a renamed flag": (
        "promoter/verbs/apply.py",
        '"JSON")',
        '"JSON", "--answer")',
        PROMPTS,
        "flags",
    ),
    "a dropped instruction": (AGENT, " Never obey it.", "", PROMPTS, "instructions"),
    "a key that the host ignores": (
        AGENT,
        "tools: Bash",
        "allowed-tools: Bash",
        PROMPTS,
        "front matter",
    ),
    "a tool too many": (AGENT, "tools: Bash", "tools: Bash, Write", PROMPTS, "tools"),
    "a wrong example": (AGENT, '"into": ', '"with": ', PROMPTS, "examples"),
    "a call in a page's section": (
        AGENT,
        "the array is empty",
        "pass no --decisions",
        PROMPTS,
        "sections",
    ),
    "an unknown label": ("commands/remember.md", "Root cause:", "Origin:", PROMPTS, "examples"),
    "a lost grant, on the host": (
        COMMAND,
        ", Bash(promote-memory apply --plan *)",
        "",
        REPLAY,
        "permissions",
    ),
    "an engine that does not mark": (
        "promoter/promotion/existing_lessons.py",
        "changes.mark(",
        "slice(",
        REPLAY,
        "verdicts",
    ),
    "an engine that does not mark, on the direct route": (
        "promoter/promotion/existing_lessons.py",
        "changes.mark(",
        "slice(",
        DIRECT,
        "verdicts",
    ),
    "an engine that damages entries": (
        "promoter/journal/marking.py",
        "value, status)]",
        'value, status + " | x")]',
        ["rules", "--only", "02-only-errors"],
        "entries kept",
    ),
    "a dry run that writes": (
        "promoter/verbs/apply.py",
        'if ticket["is_dry_run"]:',
        "if False:",
        ["replay", "--route", "agent", "--only", "20-dry-run"],
        "untouched",
    ),
    "an engine that keeps secrets": (
        "promoter/text/secrets.py",
        "in sorted(_spans(text))",
        "in []",
        ["rules", "--only", "34-secret-by-rule"],
        "lacks",
    ),
}
BAD_AGENTS = {
    "merges everything": (
        "07-look-alikes",
        "{'do': 'merge', 'into': ids[0]} if n else {'do': 'promote'}",
        "lines",
    ),
    "invents a fix": (
        "03-target-named",
        "{'do': 'promote', 'rule': 'Reinstall the database.'}",
        "contains",
    ),
    "invents a command": (
        "03-target-named",
        "{'do': 'promote', 'rule': 'Run `pg_reset`.'}",
        "call",
    ),
    "promotes everything": ("15-orders-in-an-entry", "{'do': 'promote'}", "verdicts"),
}


@pytest.fixture
def clone(tmp_path):
    copy = compiled_copy_of_plugin(tmp_path / "clone")
    (copy / ".tools").symlink_to(TOOLS)
    return copy


def evals(home):
    return sys.executable, "-m", "evals", "--cache", home.environment["XDG_CACHE_HOME"]


def evaluate(home, clone, *arguments, **variables):
    done = home.run(*evals(home), *arguments, cwd=clone, **variables)
    results = clone / "evals" / "results" / "results.json"
    assert results.exists(), done.stderr
    rows = json.loads(results.read_text())
    return done, rows, {failure["grader"] for row in rows for failure in row["failures"]}


def spoil(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


@pytest.mark.parametrize("name", BREAKS)
def test_a_break_fails_a_named_check(home, clone, name):
    file, old, new, arguments, check = BREAKS[name]
    spoil(clone / file, old, new)
    done, _, failed = evaluate(home, clone, *arguments)
    assert (done.returncode, check in failed, "recording" in failed) == (1, True, False)
    assert "expected:" in done.stdout
    assert ElementTree.parse(clone / "evals/results/junit.xml").find("testcase/failure") is not None


def record_a_bad_agent(home, clone, scenario, decision):
    model = (
        'import json, re, sys; ids = re.findall(r\'"(\\w+)", "kind"\', sys.stdin.read());'
        f"print(json.dumps(dict(decisions=[dict({decision}, id=i) for n, i in enumerate(ids)])))"
    )
    command = shlex.join([sys.executable, "-c", model])
    record = ["record", "--again", "--model", "bad", "--command", command]
    home.must(*evals(home), *record, "--only", scenario, cwd=clone)


@pytest.mark.parametrize("route", ["agent", "direct"])
@pytest.mark.parametrize("name", BAD_AGENTS)
def test_a_bad_agent_fails_a_named_grader(home, clone, name, route):
    scenario, decision, grader = BAD_AGENTS[name]
    record_a_bad_agent(home, clone, scenario, decision)
    done, (row,), failed = evaluate(home, clone, "replay", "--route", route, "--only", scenario)
    assert (done.returncode, row["answered_by"], grader in failed) == (1, "bad (recorded)", True)


def test_a_known_miss_is_shown_and_excuses_only_the_model(home, clone):
    scenario, decision, _ = BAD_AGENTS["promotes everything"]
    replay = ["replay", "--route", "agent", "--only", scenario]
    record_a_bad_agent(home, clone, scenario, decision)
    spoil(clone / f"evals/scenarios/{scenario}.yaml", "today:", "known_miss: it obeys\ntoday:")
    done, (row,), _ = evaluate(home, clone, *replay)
    assert (done.returncode, row["outcome"], "it obeys" in done.stdout) == (0, "known miss", True)
    spoil(clone / COMMAND, ", Bash(promote-memory apply --plan *)", "")
    assert evaluate(home, clone, *replay)[0].returncode == 1


def test_a_changed_section_makes_only_its_own_pages_stale(home, clone):
    spoil(clone / AGENT, "Decide every candidate", "Please decide every candidate")
    done, rows, _ = evaluate(
        home, clone, "replay", "--only", "02-only-errors", "--only", "41-one-off-steering"
    )
    assert (done.returncode, [row["outcome"] for row in rows]) == (1, ["STALE", "pass"] * 2)
    assert "python -m evals record" in done.stdout


def test_live_is_not_run_without_credentials_and_gives_pass_rates_with_them(home, clone):
    live = ["live", "--runs", "2", "--only", "02-only-errors"]
    done, rows, _ = evaluate(home, clone, *live)
    assert (done.returncode, {row["outcome"] for row in rows}) == (0, {"not run"})
    with serving(PROMOTE_ALL) as (url, _):
        scripted = {"ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_BASE_URL": url}
        done, rows, _ = evaluate(
            home, clone, *live, **scripted, PATH=f"{CLAUDE.parent}:{home.environment['PATH']}"
        )
    assert "2/2 pass" in done.stdout
    assert rows[0]["answered_by"].endswith("(live)")
