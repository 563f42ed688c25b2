"""A project with its own `.git` in a scratch home, and the CLI pointed at it."""

import contextlib
import io
import json
import os
import re
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from evals.rig.home import REPOSITORY
from promoter.cli import main
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process

LAUNCHER = REPOSITORY / "bin" / "promote-memory"
FIXTURES = REPOSITORY / "tests" / "fixtures"
COMMITTER = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")


class Result(NamedTuple):
    status: int
    out: str
    err: str


class World:
    def __init__(self, home, name):
        self.home, self.root = home, home.path / "code" / name
        if not (self.root / ".git").exists():
            (self.root / ".git").mkdir(parents=True)
        self.memory = Path(Project(this_process(), str(self.root)).memory_dir)
        self.state = home.config / "promote-memory"
        self.errors, self.learnings = self.memory / "errors.md", self.memory / "learnings.md"
        self.memory_md, self.claude_md = self.memory / "MEMORY.md", home.config / "CLAUDE.md"

    def write(self, path, content):
        path = self.root / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def append(self, path, text):
        self.write(path, self.read(path) + text)

    def replace(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def read(self, path):
        path = self.root / path
        return path.read_bytes().decode(errors="replace") if path.exists() else ""

    def lines(self, path=None):
        return [line for line in self.read(path or self.memory_md).split("\n") if line[:2] == "- "]

    def settings(self, text):
        return self.write(self.state / "settings.yaml", text)

    def on(self, day):
        os.environ["PROMOTER_TODAY"] = self.home.environment["PROMOTER_TODAY"] = day
        return self

    def git(self, *arguments):
        return self.home.must("git", *COMMITTER, *arguments, cwd=self.root)

    def commit(self):
        self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "work")

    def run(self, *arguments, stdin=""):
        out, err = io.StringIO(), io.StringIO()
        arguments = [str(word) for word in arguments]
        place = (
            []
            if arguments[0] == "hook" or "--project" in arguments
            else ["--project", str(self.root)]
        )
        feed = mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with feed, contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                status = main([*arguments, *place])
            except SystemExit as stop:
                status = stop.code
        assert "fault in promote-memory" not in out.getvalue() + err.getvalue(), (
            out.getvalue(),
            err.getvalue(),
        )
        return Result(status, out.getvalue(), err.getvalue())

    def ok(self, *arguments, stdin=""):
        result = self.run(*arguments, stdin=stdin)
        assert result.status == 0, result
        return result.out

    def json(self, *arguments):
        return json.loads(self.ok(*arguments, "--json"))

    def refused(self, *arguments, stdin=""):
        result = self.run(*arguments, "--json", stdin=stdin)
        assert result.status == 1, result
        refusal = json.loads(result.out)
        assert refusal["hint"]
        return f"{refusal['error']} {refusal['hint']}"

    def entries(self, *arguments):
        return self.json("plan", *arguments)["entries"]

    def codes(self, *arguments):
        return [entry["code"] for entry in self.entries(*arguments)]

    def findings(self):
        return {finding["code"]: finding for finding in self.json("status")["findings"]}

    def brief(self, typed=""):
        """The plan id, the cards in the brief, and its text."""
        text = self.ok("brief", stdin=f"{self.root}\n{typed}\n")
        plan = re.match(r"PLAN (\w+)", text)
        cards = [json.loads(line) for line in text.split("\n") if line.startswith("{")]
        return plan and plan[1], cards, text

    def hook(self, name, **event):
        with mock.patch.dict(os.environ, CLAUDE_PROJECT_DIR=str(self.root)):
            out = self.ok("hook", name, stdin=json.dumps(event))
        return json.loads(out) if out else {}

    def fail(self, conversation, output, command="make build", **more):
        """What the failure hook tells Claude."""
        event = {"tool_name": "Bash", "tool_input": {"command": command}, **more}
        said = self.hook(
            "failure", session_id=conversation, error=f"Exit code 1\n{output}", **event
        )
        return said.get("hookSpecificOutput", {}).get("additionalContext", "")

    def snapshot(self):
        """Every journal, note and target."""
        files = (path for path in self.home.path.rglob("*") if path.is_file())
        return {
            str(path): path.read_bytes()
            for path in files
            if not {".git", "tmp"} & set(path.relative_to(self.home.path).parts)
            and (self.state not in path.parents or self.state / "notes" in path.parents)
        }
