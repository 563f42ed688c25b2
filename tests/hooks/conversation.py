"""Plays Claude Code to the guard hook: it asks, runs the call, and writes the transcript."""

import itertools
import json

from evals.rig.transcripts import tool_call

COMMIT, TESTS = "git commit -m work", "pytest -q"
TESTS_FIRST = ("--command", "git commit", "--needs", "pytest")
_numbers = itertools.count()


def guard(world, *flags, rule="Run the tests before a commit"):
    world.append("CLAUDE.md", f"- {rule}\n")
    world.ok("guard", f"{world.root / 'CLAUDE.md'}:{len(world.lines('CLAUDE.md'))}", *flags)


class Conversation:
    """While it `lags`, records wait in `unwritten`. Each call gives "pass", "deny" or "ask"."""

    def __init__(self, world, name="one"):
        self.world, self.name = world, name
        self.transcript = world.home.path / "transcripts" / f"{name}.jsonl"
        self.lags, self.unwritten, self.reason = False, [], ""

    def run(self, command, **how):
        return self.call("Bash", {"command": command}, **how)

    def edit(self, path, **how):
        return self.call("Write", {"file_path": str(self.world.root / path), "content": "x"}, **how)

    def call(self, tool, given, error="", agent="", says_yes=False):
        number = next(_numbers)
        event = self.event(tool, given, f"toolu_{number}", agent)
        answer = self.world.hook("guard", **event).get("hookSpecificOutput", {})
        decision = answer.get("permissionDecision", "pass")
        self.reason = answer.get("permissionDecisionReason", "")
        error = error if decision == "pass" or says_yes else self.reason
        if error.startswith("Exit code"):
            self.world.hook("failure", **event, error=error)
        facts = {"cwd": event["cwd"], "timestamp": f"2026-03-20T10:00:00.{number:09}Z"}
        lines = tool_call(event["tool_use_id"], tool, given, error, bool(error), **facts)
        self._record(lines, agent)
        return decision

    def event(self, tool, given, call_id="toolu_x", agent=""):
        return {
            "session_id": self.name,
            "transcript_path": str(self.transcript),
            "cwd": str(self.world.root),
            "tool_name": tool,
            "tool_input": given,
            "tool_use_id": call_id,
            **({"agent_id": agent} if agent else {}),
        }

    def compact(self):
        self._record(json.dumps({"type": "system", "subtype": "compact_boundary"}) + "\n", "")
        self.world.hook("start", **self.event("", {}), source="compact")

    def catch_up(self, lines=None):
        for path, line in self.unwritten[:lines]:
            self.world.append(path, line)
        del self.unwritten[:lines]

    def _record(self, lines, agent):
        of_agent = self.transcript.with_suffix("") / "subagents" / f"agent-{agent}.jsonl"
        self.unwritten += [
            (of_agent if agent else self.transcript, line) for line in lines.splitlines(True)
        ]
        if not self.lags:
            self.catch_up()
