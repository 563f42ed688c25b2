import json

import pytest

from evals.rig.transcripts import bash_call, replied, typed
from promoter.conversations.typed_messages import TypedMessages, said_since
from promoter.hosts.claude_code.project import Project
from promoter.hosts.claude_code.transcripts import LOOK_BACK_BYTES
from promoter.hosts.process import this_process

SAID, RAN = replied("I will\n  install it."), bash_call("1", "npm install", "ok", False)
NO = typed("no, pnpm")
QUEUED = json.dumps({"type": "queue-operation", "operation": "enqueue", "content": "no, pnpm"})
DELIVERED = json.dumps({"type": "queue-operation", "operation": "remove"})
STOPPED = typed("[Request interrupted by user]")


def start(world, *lines):
    first = typed("set it up", cwd=str(world.root), timestamp="2026-01-01T10:00:00.000Z")
    return str(world.write(world.memory.parent / "one.jsonl", first + "".join(lines)))


def indexed(world):
    messages = TypedMessages(Project(this_process(), str(world.root)))
    return sorted(messages.read(messages.ids), key=lambda message: message.line)


@pytest.mark.parametrize(
    ("lines", "before"),
    [
        ([RAN, SAID, NO], "I will install it."),
        ([SAID, replied("A subagent's", isSidechain=True), NO], "I will install it."),
        ([SAID, RAN, STOPPED, NO], "Bash: npm install"),
        ([SAID, RAN, QUEUED + "\n", DELIVERED + "\n"], "Bash: npm install"),
        ([RAN, SAID, typed("go on"), STOPPED, NO], "I will install it."),
        ([SAID, bash_call("1", "npm i", "The user doesn't want to proceed", True), NO], ""),
    ],
)
def test_a_message_comes_with_what_it_answers_live_and_from_the_index(world, lines, before):
    found, _ = said_since(start(world, *lines), "one", (0, 0))
    assert (found[0].before, found[-1].text, found[-1].before) == ("", "no, pnpm", before)
    assert found == indexed(world)


def test_the_end_is_kept_and_a_secret_across_the_cut_is_masked(world):
    start(world, replied("Well. " * 50 + "ghp_" + "a1B2" * 9 + " so" * 73 + " Done?"), NO)
    before = indexed(world)[-1].before
    assert (len(before), before[-5:], "a1B2" in before) == (240, "Done?", False)


def test_reading_on_gives_only_what_is_new_however_far_back_claude_spoke(world):
    path = start(world, SAID, typed("x" * LOOK_BACK_BYTES, isMeta=True))
    _, position = said_since(path, "one", (0, 0))
    world.append(world.memory.parent / "one.jsonl", NO)
    (message,), position = said_since(path, "one", position)
    assert (message.line, message.before) == (4, "I will install it.")
    assert said_since(path, "one", position) == ([], position)
