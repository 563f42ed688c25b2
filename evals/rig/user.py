"""Plays the user who answers permission prompts, over the CLI's stream-json protocol."""

from __future__ import annotations

import json
import subprocess
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from evals.rig.api import Script, serving
from evals.rig.home import CLAUDE, Conversation, Home

Prompt = dict[str, Any]
PATIENCE_SECONDS = 300
_STREAMS = ("--input-format", "stream-json", "--output-format", "stream-json", "--verbose")


def converse_with_user(
    home: Home,
    typed: str,
    cwd: Path,
    *options: str,
    script: Script,
    says_yes: Callable[[Prompt], bool],
) -> tuple[Conversation, list[Prompt]]:
    """Gives the conversation, and the prompts that the user was shown."""
    command = [str(CLAUDE), *_STREAMS, "--permission-prompt-tool", "stdio", *options]
    with serving(script) as (url, requests), tempfile.TemporaryFile("w+") as stderr:
        variables = {
            **home.environment,
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": url,
            # As an application that shows the prompts does. Left alone, it means `claude -p`.
            "CLAUDE_CODE_ENTRYPOINT": "sdk-py",
        }
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, cwd=cwd, env=variables, stdin=pipe, stdout=pipe, stderr=stderr, text=True
        ) as claude:
            watchdog = threading.Timer(PATIENCE_SECONDS, claude.kill)
            watchdog.start()
            try:
                events = _talk(claude, typed, says_yes)
                claude.communicate()
            finally:
                watchdog.cancel()
        stderr.seek(0)
        prompts = [event["request"] for event in events if event["type"] == "control_request"]
        return Conversation(events, requests, stderr.read()), prompts


def _talk(
    claude: subprocess.Popen[str], typed: str, says_yes: Callable[[Prompt], bool]
) -> list[dict[str, Any]]:
    def send(**message: object) -> None:
        print(json.dumps(message), file=claude.stdin, flush=True)

    assert claude.stdout
    send(type="user", message={"role": "user", "content": typed})
    events = []
    for event in map(json.loads, claude.stdout):
        events.append(event)
        if event["type"] == "result":
            break
        if event["type"] == "control_request":
            prompt = event["request"]
            yes = {"behavior": "allow", "updatedInput": prompt["input"]}
            answer = yes if says_yes(prompt) else {"behavior": "deny", "message": "No."}
            response = {"subtype": "success", "request_id": event["request_id"], "response": answer}
            send(type="control_response", response=response)
    return events
