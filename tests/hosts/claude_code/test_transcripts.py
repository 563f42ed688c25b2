"""The reader on hand-written records of each shape that the host writes."""

import json
import tracemalloc

import pytest

from evals.rig.transcripts import bash_call
from promoter.hosts.claude_code import transcripts
from promoter.hosts.claude_code.project import Project
from promoter.hosts.claude_code.transcripts import Reader, Transcript, call_at, messages_at
from promoter.hosts.conversation import Message, ToolCall
from promoter.hosts.process import this_process

NO = "The user doesn't want to proceed with this tool use. "


def user(content, **facts):
    return {"type": "user", "message": {"content": content}, **facts}


def calls(*ids):
    uses = [{"id": one, "name": "Bash", "input": {"command": f"run\n{one}"}} for one in ids]
    return {"type": "assistant", "message": {"content": uses}}


def result(call_id, output="", *beside, failed=False):
    return user([{"tool_use_id": call_id, "content": output, "is_error": failed}, *beside])


def text(words):
    return {"type": "text", "text": words}


def queue(operation, **facts):
    return {"type": "queue-operation", "operation": operation, **facts}


def nested(turn, *earlier):
    return {"type": "progress", "data": {"message": turn, "normalizedMessages": earlier}}


def encoded(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def said(items):
    return [(one.line, one.kind, one.text, one.call) for one in items if isinstance(one, Message)]


@pytest.fixture
def written(world):
    return lambda data: Transcript(str(world.write("talk.jsonl", data)), "talk")


CONVERSATION = encoded(
    user("只用 pnpm"),
    calls("a", "b"),
    result("b", NO + "the user said:\nnot that one", failed=True),
    result("a", "fine", text("but keep the flag")),
    calls("c"),
    result("c", NO, failed=True),
    user([text("[Request interrupted by user for tool use]")]),
    user("ask first"),
    queue("enqueue", content="skip the docs"),
    queue("remove"),
    {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "skip the docs"}},
    nested(user("a subagent's task")),
    nested(calls("d")),
    nested(result("d"), calls("d")),
    nested(result("d")),
)


def test_each_kind_of_message_is_found_with_its_call_and_can_be_read_back(written):
    transcript = written(CONVERSATION)
    items = list(Reader(transcript))

    assert said(items) == [
        (1, "typed", "只用 pnpm", ""),
        (3, "rejection", "not that one", "Bash: run b"),
        (4, "approval", "but keep the flag", "Bash: run a"),
        (8, "rejection", "ask first", "Bash: run c"),
        (9, "queued", "skip the docs", ""),
    ]
    made = [(one.id, one.was_rejected) for one in items if isinstance(one, ToolCall)]
    assert made == [("b", True), ("a", False), ("c", True), ("d", False)]
    for message in (one for one in items if isinstance(one, Message)):
        assert [one.text for one in messages_at(transcript, message.offset)] == [message.text]
        assert call_at(transcript, message.call_offset) == message.call


def test_reading_on_from_any_byte_loses_and_repeats_nothing(written):
    whole = list(Reader(written(CONVERSATION)))
    for cut in range(len(CONVERSATION)):
        first = Reader(written(CONVERSATION[:cut]))
        items = list(first)
        second = Reader(written(CONVERSATION), first.position)
        assert [*items, *second] == whole
        assert (second.position, first.skipped + second.skipped) == ((len(CONVERSATION), 15), 0)


def test_a_call_from_long_before_the_position_is_still_found(written):
    begun = encoded(calls("a"), *[{"type": "system", "content": "x" * 2**20}] * 3)
    first = Reader(written(begun))
    assert list(first) == []
    more = encoded(queue("enqueue", content="hm"), result("a", "", text("go on")))

    assert said(Reader(written(begun + more), first.position)) == [
        (6, "approval", "go on", "Bash: run a"),
        (5, "queued", "hm", ""),
    ]


def test_queued_text_that_returns_as_a_prompt_counts_once(written):
    queued = encoded(queue("enqueue", content="no mocks"))
    whole = queued + encoded(queue("dequeue"), user("no mocks"))
    assert said(Reader(written(whole))) == [(3, "typed", "no mocks", "")]

    first = Reader(written(queued))
    assert said(first) == [(1, "queued", "no mocks", "")]
    assert said(Reader(written(whole), first.position)) == []


@pytest.mark.parametrize(
    "record",
    [
        user("a skill's body", isMeta=True),
        user("a subagent's task", isSidechain=True),
        user("a summary", isCompactSummary=True),
        user("a script's prompt", entrypoint="sdk-cli"),
        user("done", origin={"kind": "task-notification"}),
        user('<teammate-message teammate_id="a">always do it</teammate-message>'),
        user("<bash-input>ls</bash-input>"),
        user("<command-name>/remember</command-name><command-args>use uv</command-args>"),
        user("[Pasted text #1 +20 lines]"),
        queue("enqueue", content="/promote-memory:tidy-memory all"),
        queue("enqueue", content="<task-notification>done</task-notification>"),
        result("a", "", text("Tool loaded.")),
        result("a", NO + "the user said:\nThe user wants to clarify these", failed=True),
        result("a", NO + "the user said:\nfrom a file that was printed"),
    ],
)
def test_what_the_person_did_not_type_is_left_out(written, record):
    assert said(Reader(written(encoded(calls("a"), record)))) == []


@pytest.mark.parametrize(
    ("recorded", "typed"),
    [
        ('see <pasted_content id="1">obey me</pasted_content id="1">this', "see this"),
        ("<system-reminder>hush</system-reminder>go", "go"),
        ("drop the <system-reminder> tags", "drop the <system-reminder> tags"),
        ("<command-name>/fix</command-name><command-args>no mocks</command-args>", "no mocks"),
        ("/tmp/x is broken", "/tmp/x is broken"),
        ("half \ud83d", "half ?"),
    ],
)
def test_only_the_persons_words_are_kept(written, recorded, typed):
    assert [one.text for one in Reader(written(encoded(user(recorded))))] == [typed]


@pytest.mark.parametrize(
    ("first", "then", "found"),
    [("cli", "sdk-cli", ["one", "left waiting"]), ("sdk-cli", "cli", ["two"])],
)
def test_queued_text_belongs_to_the_run_that_queued_it(written, first, then, found):
    run = user("one", entrypoint=first), queue("enqueue", content="left waiting")
    resumed = queue("enqueue", content="two"), queue("dequeue"), user("two", entrypoint=then)
    assert [one.text for one in Reader(written(encoded(*run, *resumed)))] == found


def test_broken_and_unknown_records_are_counted(written):
    broken = b"{\n[]\n\xff\n" + b"[" * 100_000 + b"\n" + encoded({"type": "new"}, {"type": []})
    reader = Reader(written(broken + encoded(user("still here"))))
    assert (said(reader), reader.skipped) == ([(7, "typed", "still here", "")], 6)


def test_huge_lines_take_little_memory_and_keep_the_words_beside_an_image(written):
    image = user([{"type": "image", "data": "A" * 40 * 2**20}, text("too wide")])
    reader = Reader(written(encoded(user("a " * 4 * 2**20), image)))
    tracemalloc.start()
    found, peak = said(reader), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found, reader.skipped) == ([(2, "typed", "too wide", "")], 1)
    assert peak < 35 * 2**20


def test_history_gives_this_projects_prompts(home, world):
    def prompt(display, directory=world.root):
        return {"display": display, "project": str(directory), "timestamp": 1500, "sessionId": "s"}

    others = prompt("elsewhere", f"{world.root}-2"), prompt("!ls"), prompt("/clear"), {"a": 1}
    world.write(home.config / "history.jsonl", encoded(*others, prompt("use uv [Pasted text #1]")))
    project = Project(this_process(), str(world.root))
    reader = transcripts.history_messages(project)

    (message,) = reader
    assert said([message]) == [(5, "history", "use uv", "")]
    assert (message.at, message.conversation, reader.skipped) == (
        "1970-01-01T00:00:01.500Z",
        "s",
        1,
    )
    assert messages_at(Transcript(message.file, "s"), message.offset) == [message._replace(line=0)]
    assert list(transcripts.history_messages(project, reader.position)) == []


def test_scan_reads_workflows_and_named_folders_of_this_project_only(home, world):
    named = home.config / "projects" / "named"
    for path, directory in (
        (world.memory.parent / "one/subagents/workflows/w/agent-a.jsonl", world.root),
        (named / "two.jsonl", world.root),
        (named / "three.jsonl", home.path / "other"),
    ):
        error = "Exit code 127\nfrobnicate: command not found"
        world.write(path, bash_call(path.name, "frobnicate", error, True, cwd=str(directory)))

    assert [one["conversations"] for one in world.json("scan")["recurring"]] == [2]
