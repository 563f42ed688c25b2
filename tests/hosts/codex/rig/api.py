"""A scripted stand-in for the Responses API."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def call(tool, **arguments):
    """Codex's default model has one tool, `exec`, and calls the others from JavaScript."""
    code = f"text(await tools.{tool}({json.dumps(arguments)}))"
    return {"type": "custom_tool_call", "name": "exec", "input": code}


def shell(command):
    return call("exec_command", cmd=command, login=False)


@contextmanager
def serving(calls):
    """Makes one call a request, then ends the turn. Gives the URL, and the list of requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            events = _events(calls, len(requests) - 1)
            body = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, format, *args):
            """Quiet."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def _events(calls, step):
    if step < len(calls):
        item = {**calls[step], "call_id": f"call_{step}"}
    else:
        content = [{"type": "output_text", "text": "done"}]
        item = {"type": "message", "role": "assistant", "content": content}
    response = {"id": f"response_{step}"}
    yield {"type": "response.created", "response": response}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": response}
