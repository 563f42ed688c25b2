"""A scratch home with a clean environment. Nothing here can reach the real one."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple, Union

from evals.rig.api import Request, Script, serving, text_in, turns
from evals.rig.bytecode import add_bytecode

REPOSITORY = Path(__file__).resolve().parents[2]
TOOLS = REPOSITORY / ".tools"
CLAUDE = TOOLS / "host" / "node_modules" / ".bin" / "claude"
CLAUDE_BEFORE_MODS = TOOLS / "older-host" / "node_modules" / ".bin" / "claude"
_BYTECODE = TOOLS / "bytecode"
_NOT_SHIPPED = (".git", ".tools", "__pycache__", ".*_cache", ".hypothesis", "results", ".venv")
_QUIET = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_TELEMETRY": "1",
    "DISABLE_ERROR_REPORTING": "1",
}

# A text, or a whole record for the input stream.
Prompt = Union[str, dict[str, Any]]


class Conversation(NamedTuple):
    events: list[dict[str, Any]]
    requests: list[Request]
    stderr: str

    def event(self, sort: str, subtype: str = "") -> dict[str, Any]:
        found = (e for e in self.events if e["type"] == sort and subtype in ("", e.get("subtype")))
        return next(found, {})

    @property
    def reply(self) -> str:
        return str(self.event("result").get("result", self.stderr))

    @property
    def denials(self) -> list[Any]:
        return list(self.event("result").get("permission_denials", []))

    def seen(self, index: int = -1) -> str:
        """All the text that reached the model in one request."""
        return text_in([self.requests[index].get("system"), self.requests[index]["messages"]])


class Home:
    def __init__(self, path: Path, cache: Path | None = None) -> None:
        """Homes that share a `cache` install the launcher's packages once between them."""
        self.path = path.resolve()
        self.config = self.path / ".claude"
        (self.path / "tmp").mkdir(parents=True, exist_ok=True)
        self.environment = {
            "HOME": str(self.path),
            "USERPROFILE": str(self.path),
            "XDG_CACHE_HOME": str(cache or self.path / ".cache"),
            "TMPDIR": str(self.path / "tmp"),
            "CLAUDE_CODE_TMPDIR": str(self.path / "tmp"),
            "PATH": os.pathsep.join([*_needed_folders(), os.defpath]),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "PROMOTER_PYTHON": sys.executable,
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": str(TOOLS / "wheels"),
            "UV_OFFLINE": "1",
            "GIT_CONFIG_NOSYSTEM": "1",
            **_QUIET,
        }

    def run(
        self, *command: object, cwd: Path | None = None, stdin: str = "", **variables: str
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [str(word) for word in command],
            cwd=cwd or self.path,
            env={**self.environment, **variables},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    def must(self, *command: object, cwd: Path | None = None, stdin: str = "") -> str:
        done = self.run(*command, cwd=cwd, stdin=stdin)
        if done.returncode:
            raise RuntimeError(f"{command} failed: {done.stdout}{done.stderr}")
        return done.stdout

    def install_from_marketplace(self, plugin: Path) -> None:
        self.must(CLAUDE, "plugin", "marketplace", "add", plugin)
        self.must(CLAUDE, "plugin", "install", "promote-memory@promote-memory")

    def install_by_script(self, plugin: Path) -> None:
        self.must("bash", plugin / "install.sh")
        add_bytecode(self.config / "skills" / "promote-memory", _BYTECODE)

    def converse(
        self,
        prompt: Prompt,
        cwd: Path,
        *options: str,
        script: Script | None = None,
        **variables: str,
    ) -> Conversation:
        if not CLAUDE.exists():
            raise RuntimeError("The Claude Code CLI is not installed; run scripts/setup")
        with serving(script or turns()) as (url, requests):
            key = {"ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_BASE_URL": url}
            conversation = self.ask(CLAUDE, prompt, cwd, *options, **key, **variables)
        return conversation._replace(requests=requests)

    def converse_as_person(
        self, prompt: str, cwd: Path, *options: str, script: Script | None = None, **variables: str
    ) -> Conversation:
        """As in the editor's extension, which says that the prompt is a person's."""
        editor = {"CLAUDE_CODE_ENTRYPOINT": "claude-vscode", "ANTHROPIC_AUTH_TOKEN": "dummy"}
        message = {"role": "user", "content": [{"type": "text", "text": prompt}]}
        record = {"type": "user", "message": message, "origin": {"kind": "human"}}
        return self.converse(record, cwd, *options, script=script, **{**editor, **variables})

    def ask(
        self, claude: Path, prompt: Prompt, cwd: Path, *options: str, **variables: str
    ) -> Conversation:
        given, stdin = [prompt], ""
        if isinstance(prompt, dict):
            given, stdin = ["--input-format", "stream-json"], json.dumps(prompt) + "\n"
        output = ("--output-format", "stream-json", "--verbose")
        done = self.run(claude, "-p", *given, *output, *options, cwd=cwd, stdin=stdin, **variables)
        events = [json.loads(line) for line in done.stdout.split("\n") if line.startswith("{")]
        return Conversation(events, [], done.stderr)


def copy_of_plugin(destination: Path) -> Path:
    """What a clone holds, since a marketplace install copies every file in the folder."""
    shutil.copytree(REPOSITORY, destination, ignore=shutil.ignore_patterns(*_NOT_SHIPPED))
    return destination


def compiled_copy_of_plugin(destination: Path) -> Path:
    add_bytecode(copy_of_plugin(destination), _BYTECODE)
    return destination


def _needed_folders() -> list[str]:
    found = (shutil.which(program) for program in ("git", "bash"))
    return list(dict.fromkeys(os.path.dirname(path) for path in found if path))
