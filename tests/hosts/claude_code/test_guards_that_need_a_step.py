"""On the real CLI, with a model that answers at once, so that the transcript lags."""

import pytest

from evals.rig.api import text_in, tool, tool_result_blocks, tool_results, turns
from evals.rig.user import converse_with_user
from promoter.hosts.action import DENIED, FAILED, RAN
from promoter.hosts.claude_code.call_log import CallLog
from promoter.hosts.claude_code.refusals import OUR_DENIAL
from tests.hooks.conversation import guard
from tests.world import COMMITTER

MAY_RUN = ("--allowedTools", "Bash,Write,Agent,Monitor,Glob")
TESTS_FIRST = ("--command", "git commit", "--needs", "sh check.sh")
COMMIT = tool("Bash", command=f"git {' '.join(COMMITTER)} commit --allow-empty -m more")
TESTS, FAILING_TESTS = tool("Bash", command="sh check.sh 0"), tool("Bash", command="sh check.sh 1")


@pytest.fixture(autouse=True)
def installed(home, plugin, world):
    world.write("check.sh", "exit $1\n")
    world.commit()
    home.install_from_marketplace(plugin)
    home.must(plugin / "bin" / "promote-memory", "status", cwd=world.root)


def outcomes(run):
    results = zip(tool_result_blocks(run.requests[-1]), tool_results(run.requests[-1]))
    return [
        DENIED if OUR_DENIAL in text else FAILED if block.get("is_error") else RAN
        for block, text in results
    ]


def work(world, *steps, options=()):
    return world.home.converse("work", world.root, *MAY_RUN, *options, script=turns(*steps))


def commits(world):
    return int(world.git("rev-list", "--count", "HEAD")) - 1


@pytest.mark.parametrize("options", [(), ("--no-session-persistence",)], ids=["kept", "missing"])
def test_a_commit_is_denied_until_the_tests_have_passed_since_the_edit(world, options):
    guard(world, *TESTS_FIRST, "--after-edit", "*.py")
    first, second = (
        tool("Write", file_path=str(world.root / n), content="") for n in ("a.py", "b.py")
    )
    steps = (first, COMMIT, FAILING_TESTS, COMMIT, TESTS, COMMIT, second, COMMIT)

    run = work(world, *steps, options=options)

    assert outcomes(run) == [RAN, DENIED, FAILED, DENIED, RAN, RAN, RAN, DENIED]
    assert "First run `sh check.sh`." in tool_results(run.requests[-1])[1]
    assert commits(world) == 1
    transcripts = [str(path) for path in world.memory.parent.glob("*.jsonl")]
    logged = [outcome for *_, outcome in CallLog({}, {}).read(transcripts, bool)]
    assert logged == ([] if options else outcomes(run))


def test_rounds_of_tests_and_commits_are_never_denied(world):
    guard(world, *TESTS_FIRST)
    assert outcomes(work(world, *[TESTS, COMMIT] * 8, COMMIT)) == [RAN] * 16 + [DENIED]


def test_a_reminder_comes_once_and_again_after_a_compaction(home, world):
    guard(world, "--command", "git commit", "--remind", rule="Keep subjects short")
    assert outcomes(work(world, COMMIT, COMMIT, COMMIT)) == [DENIED, RAN, RAN]

    def go_on():
        steps = iter([COMMIT, COMMIT])
        script = lambda _: next(steps, "done")  # noqa: E731
        run = home.converse("go on", world.root, *MAY_RUN, "--continue", script=script)
        return outcomes(run)[-2:]

    assert go_on() == [RAN, RAN]
    home.converse("/compact", world.root, "--continue", script=lambda _: "A summary")
    assert go_on() == [DENIED, RAN]


@pytest.mark.parametrize(("step", "expected"), [(TESTS, RAN), (FAILING_TESTS, DENIED)])
def test_a_subagents_run_counts_if_it_passed(home, world, step, expected):
    guard(world, *TESTS_FIRST)
    task = {"description": "work", "prompt": "SUBTASK", "subagent_type": "general-purpose"}
    main = turns(tool("Agent", **task, run_in_background=False), COMMIT)

    def script(request):
        return (turns(step) if "SUBTASK" in text_in(request["messages"][0]) else main)(request)

    assert outcomes(home.converse("work", world.root, *MAY_RUN, script=script)) == [RAN, expected]


def test_the_user_is_asked_after_two_denials(home, world):
    guard(world, *TESTS_FIRST)
    script = turns(*[COMMIT] * 4)

    run, [prompt] = converse_with_user(
        home, "work", world.root, *MAY_RUN, script=script, says_yes=bool
    )

    assert outcomes(run) == [DENIED, DENIED, RAN, DENIED]
    assert "Run the tests before a commit" in text_in(prompt)


def test_a_tool_can_be_the_occasion_and_a_tool_and_an_edit_the_steps(world):
    guard(world, "--tool", "Glob", "--needs-tool", "Read", "--needs-edit", "NOTES.md")
    search, read = tool("Glob", pattern="*"), tool("Read", file_path=str(world.root / "check.sh"))
    write = tool("Write", file_path=str(world.root / "NOTES.md"), content="x")
    run = work(world, search, read, search, write, search)
    assert outcomes(run) == [DENIED, RAN, DENIED, RAN, RAN]
