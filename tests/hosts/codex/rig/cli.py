"""The real Codex CLI in a scratch home, talking only to the scripted API."""

import json
import shutil
from typing import NamedTuple

from evals.rig.api import text_in
from evals.rig.home import TOOLS
from tests.hosts.codex.rig.api import serving

CODEX = TOOLS / "codex" / "node_modules" / ".bin" / "codex"
# Found on import, since a test's own PATH is cut down.
NODE = shutil.which("node")
CONFIG = """\
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.scripted]
name = "scripted"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""


class Conversation(NamedTuple):
    requests: list

    def seen(self, index=-1):
        """All the text that reached the model in one request."""
        return text_in(self.requests[index]["input"])

    @property
    def results(self):
        items = self.requests[-1]["input"]
        return [text_in(i["output"]) for i in items if i["type"] == "custom_tool_call_output"]


class Codex:
    def __init__(self, home):
        self.home = home
        (home.path / ".codex").mkdir()
        (home.path / ".codex" / "config.toml").write_text(CONFIG)

    def install(self, plugin):
        self._run("plugin", "marketplace", "add", plugin)
        self._run("plugin", "add", "promote-memory@promote-memory")

    def converse(self, prompt, cwd, *calls):
        """The flag stands in for the user's review of the hooks. No sandbox hides a write."""
        options = ("--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access")
        return Conversation(self._run("exec", *options, prompt, cwd=cwd, calls=calls))

    def _run(self, *arguments, cwd=None, calls=()):
        with serving(calls) as (url, requests):
            address = f"model_providers.scripted.base_url={json.dumps(url + '/v1')}"
            # As the proxy, the scripted API refuses whatever Codex would fetch from elsewhere.
            variables = {"SCRIPTED_API_KEY": "dummy", "HTTPS_PROXY": url, "https_proxy": url}
            done = self.home.run(NODE, CODEX, "-c", address, *arguments, cwd=cwd, **variables)
        assert done.returncode == 0, done.stdout + done.stderr
        return requests
