"""Only what a person said counts, and it counts once."""

import json
import shutil
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from evals.rig.transcripts import bash_call, replied, typed
from promoter.conversations.conversation_index import ConversationIndex
from promoter.conversations.typed_messages import TypedMessages, said_since
from promoter.conversations.unread_conversations import count_unread
from promoter.hosts.claude_code.project import Project, directory_key
from promoter.hosts.process import this_process
from promoter.store.history import History
from promoter.store.plan import Plan, Reading

RULE = "we use pnpm here"
HUMAN = {"origin": {"kind": "human"}}
REFUSAL = "The user doesn't want to proceed. To tell you how, the user said:\n"


def at(seconds):
    moment = datetime(2026, 1, 1) + timedelta(seconds=seconds)
    return moment.isoformat(timespec="milliseconds") + "Z"


def line(sort, **facts):
    return json.dumps({"type": sort, **facts}) + "\n"


def prompt(text, seconds=0, **facts):
    return typed(text, timestamp=at(seconds), **facts)


def write(world, conversation, *lines):
    path = world.memory.parent / f"{conversation}.jsonl"
    world.append(path, line("system", cwd=str(world.root)) + "".join(lines))
    return path


def history(world, conversation, text, seconds=0):
    row = {"display": text, "project": str(world.root), "sessionId": conversation}
    row["timestamp"] = (1767225600 + seconds) * 1000
    world.append(world.home.config / "history.jsonl", json.dumps(row) + "\n")


def project(world):
    return Project(this_process(), str(world.root))


def messages(world):
    found = TypedMessages(project(world))
    return sorted(found.read(found.ids), key=lambda message: (message.at, message.text))


def said(world):
    return [(message.conversation, message.text) for message in messages(world)]


@pytest.mark.parametrize(
    "record",
    [
        prompt(RULE, entrypoint="sdk-py"),
        prompt(RULE, entrypoint="sdk-ts"),
        prompt(RULE, entrypoint="claude-code-github-action"),
        prompt(RULE, entrypoint="claude-vscode", promptSource="sdk"),
        prompt(f'<scheduled-task name="nightly">{RULE}</scheduled-task>', entrypoint="cli"),
    ],
)
def test_a_scripts_prompt_is_not_typed(world, record):
    write(world, "a", record)
    assert (said(world), count_unread(project(world), 5)) == ([], 0)


def test_a_person_behind_the_sdk_is_read_with_their_feedback(world):
    opening = prompt(RULE, entrypoint="sdk-ts", promptSource="sdk", **HUMAN)
    refused = bash_call("1", "npm i", REFUSAL + "no", True, entrypoint="sdk-ts", timestamp=at(1))
    write(world, "a", opening, refused)
    assert (said(world), count_unread(project(world), 5)) == ([("a", RULE), ("a", "no")], 1)


@pytest.mark.parametrize(("seconds", "counted"), [(27, "a"), (600, "a"), (601, "ab")])
def test_a_text_sent_again_soon_counts_once(world, seconds, counted):
    write(world, "b", prompt(RULE, seconds))
    write(world, "a", prompt(RULE))
    assert said(world) == [(name, RULE) for name in counted]


def test_the_same_feedback_on_two_calls_counts_twice(world):
    for seconds, name in enumerate("ab"):
        write(world, name, bash_call(name, "npm i", REFUSAL + RULE, True, timestamp=at(seconds)))
    assert said(world) == [("a", RULE), ("b", RULE)]


@pytest.mark.parametrize("has_original", [True, False])
@pytest.mark.parametrize("is_marked", [True, False])
def test_a_forks_copy_belongs_to_the_original(world, is_marked, has_original):
    mark = {"forkedFrom": {"sessionId": "original"}} if is_marked else {}
    write(world, "fork", prompt(RULE, 1.02, uuid="u", **mark), prompt("go on", 9))
    (first, _) = messages(world)
    history(world, "original", RULE, 0.95)
    if has_original:
        write(world, "original", prompt(RULE, 1.02, uuid="u"))
    assert said(world) == [("original", RULE), ("fork", "go on")]
    assert messages(world)[0].id == first.id


def test_a_marked_copy_needs_no_history_and_is_not_new(world):
    path = write(world, "fork", prompt(RULE, forkedFrom={"sessionId": "original"}))
    assert said(world) == [("original", RULE)]
    assert said_since(str(path), "fork", (0, 0))[0] == []


def test_a_forks_copy_of_queued_text_counts_once_however_long_it_waited(world):
    queued = {"type": "queued_command", "prompt": RULE}
    attached = line("attachment", attachment=queued, uuid="u", timestamp=at(3000))
    entered = line("queue-operation", operation="enqueue", content=RULE, timestamp=at(0))
    write(world, "fork", attached)
    write(world, "original", entered, attached)
    assert said(world) == [("original", RULE)]


def test_queued_text_has_one_id_live_and_in_the_index(world):
    entered = line("queue-operation", operation="enqueue", content=RULE, timestamp=at(0))
    path = write(world, "a", entered)
    early, position = said_since(str(path), "a", (0, 0))
    write(world, "a", line("queue-operation", operation="dequeue"), prompt(RULE, 30))
    assert early + said_since(str(path), "a", position)[0] == messages(world)


def test_what_was_rewound_is_not_read_even_from_the_history(world):
    kept = prompt("start", uuid="1", parentUuid=None), replied("Which tool?")
    gone = prompt("yarn", 1, uuid="2", parentUuid="p"), replied("Done.")
    path = write(world, "a", *kept, *gone, prompt("more", 2, uuid="3", parentUuid="q"))
    assert len(said(world)) == 3
    write(world, "a", prompt(RULE, 3, uuid="4", parentUuid="p"))
    assert [(one.text, one.before) for one in messages(world)] == [
        ("start", ""),
        (RULE, "Which tool?"),
    ]
    assert said_since(str(path), "a", (0, 0))[0] == messages(world)
    history(world, "a", "yarn", 1)
    history(world, "a", RULE, 3)
    path.unlink()
    assert said(world) == [("a", RULE)]


def test_a_summary_or_a_record_written_twice_is_no_rewind(world):
    first = prompt(RULE, uuid="1", parentUuid=None)
    summary = prompt("So far", 2, uuid="3", parentUuid=None, isCompactSummary=True)
    write(world, "a", first, prompt("more", 1, uuid="2", parentUuid="p"), summary, first)
    assert said(world) == [("a", RULE), ("a", "more")]


@pytest.mark.parametrize(
    ("answer", "is_multiple", "notes", "words"),
    [
        ("npm", False, "", []),
        ("npm, but never -g", False, "", ["npm, but never -g"]),
        ("npm, yarn, or bun", True, "", []),
        ("npm, yarn, or bun, also pnpm", True, "", ["also pnpm"]),
        ("npm", False, "only in CI", ["only in CI"]),
    ],
)
def test_only_the_typed_part_of_an_answer_is_read(world, answer, is_multiple, notes, words):
    options = [{"label": "npm"}, {"label": "yarn, or bun"}]
    result = {
        "questions": [{"question": "Which?", "options": options, "multiSelect": is_multiple}],
        "answers": {"Which?": answer},
        "annotations": {"Which?": {"notes": notes}},
    }
    call = {"id": "1", "name": "AskUserQuestion", "input": {}}
    answered = line("user", message={"content": [{"tool_use_id": "1"}]}, toolUseResult=result)
    write(world, "a", line("assistant", message={"content": [call]}), answered)
    assert [(one.text, one.before) for one in messages(world)] == [(w, "Which?") for w in words]


@pytest.mark.parametrize(
    ("was_indexed", "memory_of", "is_kept"),
    [(True, "", True), (False, "ours", True), (False, "another", False)],
)
@pytest.mark.parametrize("name", ["side", "{}-side"])
def test_a_removed_worktrees_conversations_stay(world, name, was_indexed, memory_of, is_kept):
    world.commit()
    tree = world.root.parent / name.format(world.root.name)
    projects = world.home.config / "projects"
    world.home.must("git", "worktree", "add", tree, cwd=world.root)
    memory = world.memory if memory_of == "ours" else projects / memory_of / "memory"
    told = {"type": "prompt_snapshot", "systemPrompt": [f"Your memory is in `{memory}/`."]}
    lines = prompt(RULE, cwd=str(tree)) + line("attachment", attachment=told)
    world.write(projects / directory_key(str(tree)) / "a.jsonl", lines)
    if was_indexed:
        assert said(world) == [("a", RULE)]
    shutil.rmtree(tree)
    world.home.must("git", "worktree", "prune", cwd=world.root)
    assert said(world) == [("a", RULE)] * is_kept


def test_the_start_of_a_call_is_no_broken_record(world):
    write(world, "a", line("call-started"), line("unheard-of"))
    assert ConversationIndex(project(world)).skipped == 1


@pytest.mark.parametrize(("actor", "unread"), [("noticing", 1), ("agent", 0)])
def test_noticing_leaves_a_conversation_unread(world, actor, unread):
    write(world, "a", prompt(RULE))
    ours, plan = project(world), Plan("apply", readings=[Reading("id", "a", at(5))])
    with closing(History(ours.context, writing=True)) as runs:
        runs.finish(runs.begin(plan, ours))
        with runs.sql:
            runs.sql.execute("UPDATE runs SET actor = ?", (actor,))
    assert count_unread(ours, 5) == unread
