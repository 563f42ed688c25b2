"""A scripted stand-in for the Messages API."""

from __future__ import annotations

import itertools
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Union

Request = dict[str, Any]
Turn = Union[str, dict[str, Any]]
Script = Callable[[Request], Turn]

_ids = itertools.count(1)
_USAGE = {"input_tokens": 10, "output_tokens": 1}
_ERROR_TYPES = {400: "invalid_request_error", 429: "rate_limit_error", 529: "overloaded_error"}


class Failure(Exception):
    """Raised by a script, it is answered with this HTTP status, which the CLI does not retry."""

    def __init__(self, status: int) -> None:
        self.status = status


class Hang:
    """A script whose requests get no answer from `script` until `release()`."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._released = threading.Event()

    def __call__(self, request: Request) -> Turn:
        self._released.wait()
        return self._script(request)

    def release(self) -> None:
        self._released.set()


def tool(name: str, **arguments: object) -> Turn:
    return {"type": "tool_use", "name": name, "input": arguments}


def turns(*steps: Turn) -> Script:
    """Plays a step for each assistant turn that the conversation already holds."""

    def script(request: Request) -> Turn:
        played = sum(message["role"] == "assistant" for message in request["messages"])
        return steps[played] if played < len(steps) else "done"

    return script


def text_in(value: object) -> str:
    if isinstance(value, (list, dict)):
        parts = value.values() if isinstance(value, dict) else value
        return "\n".join(filter(None, map(text_in, parts)))
    return value if isinstance(value, str) else ""


def tool_result_blocks(request: Request) -> list[dict[str, Any]]:
    contents = (message["content"] for message in request["messages"])
    blocks = (block for content in contents if isinstance(content, list) for block in content)
    return [block for block in blocks if block["type"] == "tool_result"]


def tool_results(request: Request) -> list[str]:
    results = (block["content"] for block in tool_result_blocks(request))
    return [r if isinstance(r, str) else "\n".join(p.get("text", "") for p in r) for r in results]


@contextmanager
def serving(script: Script) -> Iterator[tuple[str, list[Request]]]:
    """Gives the base URL, and the list in which requests gather."""
    requests: list[Request] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            if self.path.split("?")[0] != "/v1/messages":
                return self.reply(200, '{"input_tokens": 10}')
            requests.append(request)
            try:
                turn = _played(script, request)
            except Failure as failure:
                return self.reply(failure.status, json.dumps(_error(failure.status)))
            if not request.get("stream"):
                return self.reply(200, json.dumps(_whole_message(request["model"], turn)))
            events = _events(request["model"], turn)
            body = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
            return self.reply(200, body, "text/event-stream")

        def reply(self, status: int, body: str, sort: str = "application/json") -> None:
            with suppress(ConnectionError):  # The CLI may have given up on a request that hung.
                self.send_response(status)
                self.send_header("content-type", sort)
                self.send_header("content-length", str(len(body)))
                self.send_header("x-should-retry", "false")
                self.end_headers()
                self.wfile.write(body.encode())

        def log_message(self, format: str, *args: object) -> None:
            """Quiet."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def _played(script: Script, request: Request) -> Turn:
    """A dropped connection would have the CLI retry for minutes."""
    try:
        return script(request)
    except Failure:
        raise
    except Exception as error:
        return f"The script failed: {error!r}"


def _error(status: int) -> dict[str, Any]:
    error = {"type": _ERROR_TYPES.get(status, "api_error"), "message": "The script failed this."}
    return {"type": "error", "error": error}


def _empty_message(model: str) -> dict[str, Any]:
    message = {"id": f"msg_{next(_ids)}", "type": "message", "role": "assistant", "model": model}
    return {**message, "content": [], "usage": _USAGE}


def _stop_reason(turn: Turn) -> str:
    return "end_turn" if isinstance(turn, str) else "tool_use"


def _whole_message(model: str, turn: Turn) -> dict[str, Any]:
    if isinstance(turn, str):
        block = {"type": "text", "text": turn}
    else:
        block = {**turn, "id": f"toolu_{next(_ids):06}"}
    return {**_empty_message(model), "content": [block], "stop_reason": _stop_reason(turn)}


def _events(model: str, turn: Turn) -> Iterator[dict[str, Any]]:
    yield {"type": "message_start", "message": _empty_message(model)}
    start: dict[str, Any]
    if isinstance(turn, str):
        start, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": turn}
    else:
        start = {**turn, "id": f"toolu_{next(_ids):06}", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(turn["input"])}
    yield {"type": "content_block_start", "index": 0, "content_block": start}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": _stop_reason(turn)}, "usage": _USAGE}
    yield {"type": "message_stop"}
