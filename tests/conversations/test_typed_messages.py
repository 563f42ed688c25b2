import json
import os
from contextlib import closing
from pathlib import Path

from evals.rig.transcripts import bash_call, typed
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.store.history import History
from promoter.store.plan import Plan, Reading

RULE = "Install packages with pnpm in this repository"


def say(world, conversation, *texts, day=1, **facts):
    path = world.memory.parent / f"{conversation}.jsonl"
    for text in texts:
        at = f"2026-01-{day:02}T10:00:{len(world.read(path).splitlines()):02}.000Z"
        world.append(path, typed(text, cwd=str(world.root), timestamp=at, **facts))
    return path


def texts(world):
    return [message["text"] for message in world.json("scan")["messages"]]


def reminder(world):
    return world.hook("start", source="startup").get("systemMessage", "")


def test_a_paraphrased_repeat_outranks_routine_and_nothing_is_left_out(world):
    routine, repeats = (
        "Commit the work and open a pull request",
        ["数据库迁移之前先备份数据", "先备份数据再做数据库迁移"],
    )
    for day in range(1, 5):
        say(world, f"routine{day}", routine, "yes", day=day)
    say(world, "a", repeats[0], day=5)
    say(world, "b", repeats[1], "Move the logo two pixels further left", day=6)
    found = texts(world)
    assert set(found[:2]) == set(repeats)
    assert found[-4:] == ["yes"] * 4
    assert len(found) == 11


def test_a_resumed_copy_is_one_message_with_the_same_id(world):
    original = say(world, "first", RULE)
    before = world.json("scan")["messages"]
    copy = world.write(original.with_name("resumed.jsonl"), world.read(original))
    assert world.json("scan")["messages"] == before
    original.unlink()
    (after,) = world.json("scan")["messages"]
    assert (after["id"], after["file"], after["line"]) == (before[0]["id"], str(copy), 1)


def test_the_prompt_history_stands_in_for_a_deleted_transcript(world):
    path = say(world, "first", RULE)
    row = {"display": RULE, "timestamp": 1767261598000, "project": str(world.root)}
    world.write(
        world.home.config / "history.jsonl", json.dumps({**row, "sessionId": "first"}) + "\n"
    )
    (before,) = world.json("scan")["messages"]
    path.unlink()
    (after,) = world.json("scan")["messages"]
    assert (after["id"], after["kind"], after["text"]) == (before["id"], "history", RULE)


def test_a_transcript_that_grew_or_was_replaced_is_read_rightly(world):
    path = say(world, "first", RULE)
    world.append(path, "{broken\n")
    assert texts(world) == [RULE]
    say(world, "first", "go on")
    found = world.json("scan")
    assert ([one["line"] for one in found["messages"]], found["skipped"]) == ([1, 3], 1)
    world.write(path, "")
    say(world, "first", "A longer text than both of the others " * 20)
    assert [text[:8] for text in texts(world)] == ["A longer"]


def test_secrets_are_masked_no_word_is_kept_and_a_pipe_gets_no_progress(world):
    token = "ghp_" + "a1B2" * 9
    say(world, "first", f"Deploy the zeppelin with {token}")
    result = world.run("scan")
    assert ("zeppelin" in result.out, token in result.out, result.err) == (True, False, "")
    kept = list(Path(os.environ["XDG_CACHE_HOME"]).glob("promote-memory/index/*"))
    assert kept
    assert not any(b"zeppelin" in path.read_bytes() for path in kept)


def test_the_setting_turns_off_messages_and_their_reminder(world):
    for number in range(5):
        say(world, number, RULE, day=number + 1)
    assert len(texts(world)) == 5
    world.settings("learn_from_conversations: false")
    assert (texts(world), reminder(world)) == ([], "")


def test_a_failure_behind_a_pipe_counts_and_its_fix_may_come_later(world):
    def run(conversation, call, command, output):
        record = bash_call(conversation + call, command, output, False, cwd=str(world.root))
        world.append(world.memory.parent / f"{conversation}.jsonl", record)

    for name in "ab":
        run(name, "1", "make 2>&1 | tail -5", "Checked error: handling")
        run(name, "2", "python app.py 2>&1 | tail -5", "ModuleNotFoundError: No module named 'x'")
    assert [one["worked_next"] for one in world.json("scan")["recurring"]] == [""]
    run("b", "3", "uv sync", "done")
    assert [one["worked_next"] for one in world.json("scan")["recurring"]] == ["uv sync"]


def test_five_unread_conversations_bring_a_weekly_reminder(world):
    world.on("2026-02-01")
    for number in range(4):
        say(world, number, RULE)
    say(world, "scripted", RULE, entrypoint="sdk-cli")
    assert reminder(world) == ""
    say(world, "fifth", RULE)
    assert "conversations are unread" in reminder(world)
    assert (reminder(world), reminder(world.on("2026-02-07"))) == ("", "")
    assert "conversations are unread" in reminder(world.on("2026-02-08"))


def test_what_follows_a_rejected_call_comes_first_with_that_call(world):
    path = say(world, "first", "Move the logo of the shop two pixels further left")
    refusal = "The user doesn't want to proceed with this tool use."
    world.append(path, bash_call("1", "npm install", refusal, True))
    say(world, "first", "Hier nehmen wir pnpm", "Now make the footer of the shop a little darker")
    best = world.json("scan")["messages"][0]
    assert (best["line"], best["kind"], best["call"]) == (4, "rejection", "Bash: npm install")


def test_conversations_that_began_before_the_last_reading_are_not_unread(world):
    for number in range(6):
        say(world, number, RULE, day=number + 1)
    world.on("2026-02-01")
    project = Project(this_process(), str(world.root))
    with closing(History(project.context, writing=True)) as history:
        history.finish(history.begin(Plan("apply", readings=[Reading("id", "0")]), project))
    assert reminder(world) == ""
