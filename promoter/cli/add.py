"""Files an entry in the project's memory directory, with the next free id.

  promote-memory add error 'Tests hang in CI' --cause 'the watcher waits' --solution 'pass --run'
  promote-memory add learning 'Back up before migrating' --context 'all projects'
  promote-memory add task 'Move the cron jobs'

Without TEXT it reads marked lines from standard input:

  DECISION: Keep SQLite
  Why: one writer is enough
  TASK: Move the cron jobs"""

from __future__ import annotations

import argparse

from promoter.cli.changes import show_changes
from promoter.cli.output import standard_input
from promoter.editing.filing import add
from promoter.hosts.claude_code.project import Project
from promoter.journal.composing import NewEntry, read_marked_lines
from promoter.journal.vocabulary import Vocabulary
from promoter.refusal import Refusal
from promoter.store.settings import load_settings

_FLAGS = {
    "cause": "an error's root cause, or a decision's reason",
    "solution": "what fixed the error",
    "error": "the error's own text, by which it is recognised later",
    "content": "a learning's content, when TEXT is only its title",
    "context": "when a learning applies",
    "supersedes": "the id of the lesson or decision that this replaces",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "kind",
        nargs="?",
        metavar="KIND",
        help="error, learning, rule, decision, task, handoff or your own",
    )
    parser.add_argument("text", nargs="*", metavar="TEXT", help="its title, or all that it says")
    for name, meaning in _FLAGS.items():
        parser.add_argument(f"--{name}", metavar="TEXT", help=meaning)
    parser.add_argument(
        "--field",
        action="append",
        default=[],
        metavar="LABEL=TEXT",
        help="any other field, such as next='ship it' (repeatable)",
    )


def run(options: argparse.Namespace) -> None:
    project = Project(options.project)
    vocabulary = Vocabulary(load_settings(project.state_dir)["vocabulary"])
    fields = {name: getattr(options, name) for name in _FLAGS if getattr(options, name)}
    fields.update(_field(pair, vocabulary) for pair in options.field)
    kind = (options.kind or "").lower().strip("-")
    if options.text or fields or (kind and kind not in vocabulary.kinds):
        entries = [NewEntry(kind, " ".join(options.text), fields)]
    else:
        text = standard_input().lstrip()
        if text.startswith("PROJECT: "):
            first, _, text = text.partition("\n")
            project = Project(first.removeprefix("PROJECT: "))
        opening = f"{kind.upper()}:" if kind and not text.startswith(f"{kind.upper()}:") else ""
        entries = read_marked_lines(opening + text, vocabulary)
    if not entries:
        options.usage_error("give KIND and TEXT, or marked lines on standard input")
    show_changes(options, add(project, entries))


def _field(pair: str, vocabulary: Vocabulary) -> tuple[str, str]:
    label, equals, value = pair.partition("=")
    labels = vocabulary.table["labels"]
    name = label if label in labels else vocabulary.field(label)
    if not equals or name in ("", "status", "promoted", "other"):
        known = ", ".join(name for name in labels if name not in ("status", "promoted", "other"))
        raise Refusal(
            f"--field {label[:40]} is not LABEL=TEXT with a known label", f"Labels: {known}."
        )
    return name, value
