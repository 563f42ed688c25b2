"""Starting, replaying and ending a guard, and the offer of one."""

import json
import shlex

import pytest

from evals.rig.transcripts import bash_call
from tests.talking import hear, say, taught_twice

RULE, NPM = "RULE-20260320-001", ("--command", "npm install")


@pytest.fixture
def taught(world):
    taught_twice(world)
    for n, (day, command) in enumerate(
        [("01", "npm install a"), ("21", "cd . && npm install b"), ("22", "pnpm install")]
    ):
        facts = {"cwd": str(world.root), "timestamp": f"2026-03-{day}T10:00:00.000Z"}
        world.append(
            world.memory.parent / "calls.jsonl", bash_call(f"t{n}", command, "", False, **facts)
        )
    return world


def decision(world, command="npm install x"):
    said = world.hook(
        "guard", tool_name="Bash", tool_input={"command": command}, cwd=str(world.root)
    )
    return said.get("hookSpecificOutput", {}).get("permissionDecision")


def test_a_dry_run_replays_it_and_starts_nothing(taught):
    before = taught.snapshot()
    tried = taught.json("guard", RULE, *NPM, "--dry-run")["replay"]
    assert [tried[key] for key in ("calls", "fires", "before", "since")] == [3, 2, 1, 1]
    assert (taught.snapshot(), decision(taught)) == (before, None)


@pytest.mark.parametrize("end", [("guard", RULE, "--off"), ("retire", RULE)])
@pytest.mark.parametrize("is_touched", [False, True])
def test_a_guard_ends_and_undo_brings_it_back(taught, end, is_touched):
    taught.ok("guard", RULE, *NPM)
    assert decision(taught) == "deny"
    assert "is off" in taught.ok(*end)
    assert decision(taught) is None
    if is_touched:
        taught.append(taught.memory_md, "- mine\n")
    taught.ok("undo")
    assert decision(taught) == "deny"
    taught.ok("undo")
    assert decision(taught) is None
    assert "guarded by you: '--command=npm install'" in taught.ok("log", RULE)


def test_a_restored_lesson_does_not_start_its_guard_again(taught):
    taught.ok("guard", RULE, *NPM)
    taught.ok("retire", RULE)
    taught.ok("edit", RULE, "--restore")
    assert decision(taught) is None


def test_a_guard_follows_its_lesson_to_global(taught, home):
    other = type(taught)(home, "other")
    taught.ok("guard", RULE, *NPM)
    assert decision(other) is None
    taught.ok("apply", "--global", RULE)
    assert decision(other) == "deny"


def test_a_rule_of_your_own_gets_a_guard_and_no_second_line(world):
    world.write(world.claude_md, "# Mine\n- Never use npm\n")
    world.ok("guard", "~/.claude/CLAUDE.md:2", *NPM, "--ask")
    assert (world.read(world.claude_md), world.lines()) == ("# Mine\n- Never use npm\n", [])
    assert (decision(world), world.findings()) == ("ask", {})
    world.write(world.claude_md, "# Mine\n- Moved down\n- Never use npm\n")
    assert decision(world) == "ask"
    world.write(world.claude_md, "# Mine\n")
    assert decision(world) is None
    assert "No rule of yours" in world.refused("guard", "~/.claude/CLAUDE.md:1", *NPM)


def test_an_agent_cannot_start_one_without_the_user(taught, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "no proof" in taught.refused("guard", RULE, *NPM)
    assert "no proof" in taught.brief(f"guard {RULE} --command npm")[2]
    assert decision(taught) is None


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("", "needs a command"),
        ("--with=-f", "needs a command"),
        ("--needs pytest", "needs a command"),
        ("--command npm --path '*.go'", "not both"),
        ("--command npm --tool Read", "takes no command"),
        ("--tool Read --except npm", "need a `command`"),
        ("--command npm --off", "cannot be combined"),
        ("--remind --off", "cannot be combined"),
        ("--command npm --ask --watch", "only one of"),
        ("--command ' '", "text on one line"),
        ("--command 'npm or yarn'", "repeat --command"),
        ("--command 'make && make test'", "repeat --command"),
        ("--command=--force", "would match nothing"),
        ("--command npm --needs 'CI=1 pytest'", "would match nothing"),
        ("--command npm --needs 'pytest or'", "both sides"),
        ("--command npm --needs 'cd a && make'", "one command"),
        ("--command npm --except npm", "never fire"),
        ("--command npm --needs npm", "never fire"),
    ],
)
def test_a_guard_that_means_nothing_is_wrong_usage(world, flags, said):
    world.write("CLAUDE.md", "- Never use npm\n")
    before = world.snapshot()
    result = world.run("guard", "CLAUDE.md:1", *shlex.split(flags))
    assert (result.status, said in result.err, world.snapshot()) == (2, True, before)


@pytest.mark.parametrize(
    "line", ["- Never use npm.", "- Never use `npm`", "* **NEVER** use _npm_!", "1. Never  use npm"]
)
def test_a_guard_and_a_watch_outlive_a_change_of_punctuation(world, line):
    world.write("CLAUDE.md", "- Never use npm\n")
    world.ok("guard", "CLAUDE.md:1", *NPM, "--watch")
    world.ok("guard", "CLAUDE.md:1")
    world.write("CLAUDE.md", f"# Mine\n{line}\n")
    assert (decision(world), "Guard missing" in world.ok("status")) == ("deny", False)
    world.ok("guard", "CLAUDE.md:2", "--off")
    assert (decision(world), len(world.json("status")["followed"])) == (None, 1)


def test_status_tells_of_a_guard_whose_line_was_reworded(world):
    world.write("CLAUDE.md", "- Never use npm\n")
    world.ok("guard", "CLAUDE.md:1", *NPM)
    world.write("CLAUDE.md", "- Now use npm\n")
    assert decision(world) is None
    status = world.ok("status")
    assert "that line is reworded" in status
    world.ok(*shlex.split(status.partition("fix: promote-memory ")[2].split("\n")[0]))
    assert "Guard missing" not in world.ok("status")


def test_the_spelling_that_the_rule_prescribes_passes(world):
    world.write("CLAUDE.md", "- `uv run pytest`, never bare pytest\n")
    assert "other than as `uv run`" in world.ok("guard", "CLAUDE.md:1", "--command", "pytest")
    commands = ("uv run pytest", "pytest", "python -m pytest")
    assert [decision(world, one) for one in commands] == [None, "deny", "deny"]
    world.ok("guard", "CLAUDE.md:1", "--command", "pytest", "--except", "python -m")
    assert [decision(world, one) for one in commands] == ["deny", "deny", None]


def test_a_guard_accepted_by_an_earlier_version_widens_only_when_accepted_again(taught):
    taught.ok("guard", RULE, *NPM)
    taught.replace(taught.state / "guards", "\t+wide", "")
    assert (decision(taught), decision(taught, "npm i x")) == ("deny", None)
    taught.ok("guard", RULE)
    assert decision(taught, "npm i x") == "deny"
    taught.ok("undo")
    assert (decision(taught), decision(taught, "npm i x")) == ("deny", None)


def test_a_watch_stops_nothing_and_is_in_log_and_undo(taught):
    def counted():
        return [row["occasions"] for row in taught.json("status")["followed"]]

    taught.write("CLAUDE.md", "- Never use npm\n")
    watch = ("guard", "CLAUDE.md:1", *NPM, "--watch")
    assert "It would count: never `npm install`." in taught.ok(*watch, "--dry-run")
    assert counted() == []
    assert taught.json(*watch)["replay"]["fires"] == 2
    assert (decision(taught), counted()) == (None, [2])
    assert """'--command=npm install', for "Never use npm\"""" in taught.ok("log")
    taught.ok("guard", "CLAUDE.md:1", "--off")
    assert counted() == []
    taught.ok("undo")
    assert counted() == [2]
    taught.ok("undo")
    assert counted() == []


def test_show_has_the_fires_from_before_the_lesson(taught):
    taught.ok("guard", RULE, *NPM)
    assert taught.json("show", RULE)["counts"]["guard_fires"] == [1, 0]


def said_again(world, words):
    say(world, "c", "03-23", "PNPM, please")
    return hear(
        world,
        lambda n: [{"id": n("PNPM"), "do": "again", "of": n(words), "quote": "PNPM"}],
        goes_on=True,
    )


def propose(world, page):
    plan, (card,) = page.split()[1], [json.loads(x) for x in page.split("\n") if x[:1] == "{"]
    answer = [{"id": card["id"], "do": "guard", "guard": {"command": ["npm install"]}}]
    return world.ok("apply", "--plan", plan, "--page", 2, "--decisions", json.dumps(answer))


def test_a_guard_is_offered_once_and_only_for_a_rule_that_was_broken(taught):
    plan, _, page = taught.brief()
    assert "\nWATCHES\n" in page
    taught.ok("apply", "--plan", plan, "--page", 1, "--decisions", "[]")
    assert taught.brief()[2].startswith("REPORT")
    report = propose(taught, said_again(taught, "Use pnpm"))
    assert ("npm install b" in report, decision(taught)) == (True, None)
    assert taught.brief()[2].startswith("REPORT")
    taught.ok(*shlex.split(report.partition("To start it: /promote-memory ")[2].split("\n")[0]))
    assert decision(taught) == "deny"


def test_a_rule_with_exceptions_is_never_offered_a_denial(world):
    world.write("CLAUDE.md", "- Do not run npm unless I ask\n")
    assert "'--command=npm install' --ask" in propose(world, said_again(world, "Do not run"))


def test_tidy_offers_a_guard_only_for_a_broken_rule(taught):
    lesson = taught.json("status")["lessons"][0]["id"]
    answer = json.dumps([{"id": lesson, "do": "guard", "guard": {"command": ["npm"]}}])

    def command():
        return "tidy", "--plan", taught.ok("tidy").split()[1], "--decisions", answer

    assert "needs no guard" in taught.refused(*command())
    taught.ok("apply", "--plan", said_again(taught, "Use pnpm").split()[1])
    assert f"promote-memory guard {lesson} --command=npm" in taught.ok(*command())


def test_the_guard_of_a_line_is_ended_from_another_worktree(world):
    world.write("CLAUDE.md", "- Never run npm\n")
    world.commit()
    world.ok("guard", "CLAUDE.md:1", "--command", "npm")
    world.git("worktree", "add", "-q", str(world.root.parent / "feature"))
    world.root = world.root.parent / "feature"

    assert "is off" in world.ok("guard", f"{world.root}/CLAUDE.md:1", "--off")
    assert world.json("status")["guards"] == []


@pytest.mark.parametrize(("mode", "action"), [((), "guarded"), (("--watch",), "watched")])
def test_log_finds_a_line_by_its_place_also_after_it_moved(world, mode, action):
    def actions(place):
        return [event["action"] for event in world.json("log", place)["events"]]

    world.write("CLAUDE.md", "- Never use npm\n")
    world.ok("guard", "CLAUDE.md:1", *NPM, *mode)
    assert actions("CLAUDE.md:1") == [action]
    world.write("CLAUDE.md", "- Keep commits small\n- Never use npm\n")
    assert (actions("CLAUDE.md:1"), actions("CLAUDE.md:2")) == ([], [action])
    assert world.run("log", "CLAUDE.md:9").status == 1


def test_a_command_that_is_exempt_as_a_whole_is_not_said_to_be_denied(world):
    world.write("CLAUDE.md", "- Use pnpm\n")
    flags = ("--command", "npm", "--command", "pnpm", "--except", "pnpm")
    assert "it denies `npm`." in world.ok("guard", "CLAUDE.md:1", *flags)
