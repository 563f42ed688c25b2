import json

import pytest

from evals.rig.transcripts import typed
from promoter.conversations.message_places import short_hash

RULE = "Install packages with pnpm in this repository"
ON = "learn_from_codex: true"


def said(text):
    return {"type": "UserMessage", "content": [{"type": "text", "text": text}]}


def ran(command, code=0, output=""):
    words = ["/bin/bash", "-lc", command]
    facts = {"command": words, "exit_code": code, "aggregated_output": output}
    return {"type": "CommandExecution", "id": command, **facts}


def codex(world, number, *items, home=None, **session):
    name = f"019b0000-0000-7000-8000-{number:012}"
    home = home or world.home.path / ".codex"
    path = home / f"sessions/2026/01/02/rollout-2026-01-02T10-00-00-{name}.jsonl"

    def add(kind, payload):
        at = f"2026-01-02T10:{number:02}:{len(world.read(path).splitlines()):02}.000Z"
        world.append(path, json.dumps({"timestamp": at, "type": kind, "payload": payload}) + "\n")

    if not path.exists():
        add("session_meta", {"id": name, "cwd": str(world.root), "source": "cli", **session})
    for item in items:
        add("event_msg", {"type": "item_completed", "item": item})
    return path


def texts(world):
    return sorted(message["text"] for message in world.json("scan")["messages"])


@pytest.mark.parametrize("off", ["", f"{ON}\nlearn_from_conversations: false"])
def test_codex_is_read_only_while_it_is_turned_on(world, off):
    codex(world, 1, said(RULE))
    world.settings(ON)
    assert texts(world) == [RULE]
    world.settings(off)
    assert (texts(world), world.json("scan")["transcripts"]) == ([], 0)


def test_the_brief_holds_what_was_typed_to_either_agent(world):
    world.settings(ON)
    codex(world, 1, said(RULE))
    world.write(world.memory.parent / "one.jsonl", typed("Never push to main", cwd=str(world.root)))
    brief = world.brief()[2]
    assert RULE in brief
    assert "Never push to main" in brief


def test_other_projects_scripts_and_subagents_are_left_out(world):
    world.settings(ON)
    codex(world, 1, said(RULE))
    codex(world, 2, said("Use yarn in the other one"), cwd=f"{world.root}-v2")
    codex(world, 3, said("Always answer in JSON"), source="exec")
    codex(world, 4, said("Never edit the tests"), source={"subagent": "review"})
    assert texts(world) == [RULE]


def test_codex_home_is_followed(world, monkeypatch):
    world.settings(ON)
    codex(world, 1, said("Use yarn for everything"))
    codex(world, 2, said(RULE), home=world.home.path / "else[where]")
    monkeypatch.setenv("CODEX_HOME", str(world.home.path / "else[where]"))
    assert texts(world) == [RULE]


def test_a_growing_transcript_is_read_on_past_broken_records(world):
    world.settings(ON)
    path = codex(world, 1, said(RULE))
    assert texts(world) == [RULE]
    world.append(path, "{broken\n")
    codex(world, 1, {"type": "UserMessage", "content": 3}, said("Never push to main"))
    assert texts(world) == [RULE, "Never push to main"]
    assert world.json("scan")["skipped"] == 1


def test_a_failure_that_recurs_is_listed_with_what_worked_next(world):
    world.settings(ON)
    for number in (1, 2):
        failed = ran("python app.py", 1, "ModuleNotFoundError: No module named 'yaml'")
        codex(world, number, failed, ran("uv run app.py"))
    (found,) = world.json("scan")["recurring"]
    assert (found["conversations"], found["failed"]) == (2, "python app.py")
    assert found["worked_next"] == "uv run app.py"


@pytest.mark.parametrize("heading", ["## My request for Codex:", "## My request:"])
def test_the_editors_block_is_left_out_and_the_id_is_still_the_whole_texts(world, heading):
    world.settings(ON)
    whole = f"# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n{heading}\n{RULE}"
    codex(world, 1, said(whole))
    (message,) = world.json("scan")["messages"]
    assert message["text"] == RULE
    assert message["id"] == short_hash(f"2026-01-02T10:01:01 {short_hash(whole)}")


def test_an_archived_conversation_is_read(world):
    world.settings(ON)
    path = codex(world, 1, said(RULE))
    world.write(world.home.path / ".codex/archived_sessions" / path.name, world.read(path))
    path.unlink()
    assert texts(world) == [RULE]


def test_a_message_counts_once_in_either_form_or_both(world):
    world.settings(ON)
    path = codex(world, 1, said(RULE))
    for text in (RULE, "go on"):
        payload = {"type": "user_message", "message": text}
        record = {"timestamp": "2026-01-02T10:01:02.000Z", "type": "event_msg", "payload": payload}
        world.append(path, json.dumps(record) + "\n")
    assert texts(world) == [RULE, "go on"]
