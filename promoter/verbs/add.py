"""Records an entry in a journal in the project's memory folder, and gives it the next free id.

  promote-memory add error 'Tests hang in CI' --cause 'the watcher waits' --solution 'pass --run'
  promote-memory add learning 'Back up before migrating' --context 'all projects'
  promote-memory add rule 'Use pnpm, not npm' --promote
  promote-memory add 'TASK: Move the cron jobs'

Without TEXT it reads entries from standard input, written like this:

  DECISION: Keep SQLite
  Why: one writer is enough
  TASK: Move the cron jobs"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from promoter import disk
from promoter.context import Context
from promoter.editing.filing import Filing
from promoter.hosts.claude_code.names import HOST_NAME
from promoter.hosts.claude_code.project import Project, is_home_or_top
from promoter.journal.composing import NewEntry, as_marked_lines, read_marked_lines
from promoter.journal.vocabulary import Vocabulary
from promoter.lessons.lesson import GLOBAL
from promoter.refusal import Refusal, wrong_usage
from promoter.rules.scope import declared_scope, states_general_scope
from promoter.store import typed_commands
from promoter.store.plan import Plan
from promoter.store.settings import load_settings
from promoter.store.writer import carry_out
from promoter.verbs.shared.changes import Changes, changes_as_text, changes_of
from promoter.verbs.shared.options import Flag, Word
from promoter.workspace.workspace import Workspace

ONLY_ADDS = True
_WITH_A_FLAG = ("cause", "solution", "error", "content", "context", "supersedes")
_NOT_GIVEN = ("status", "promoted", "other")


class Request(NamedTuple):
    kind: Annotated[
        str, Word("error, learning, rule, decision, task, handoff, fact or your own", "KIND")
    ] = ""
    text: Annotated[
        str, Word("what it says; with no kind, lines such as `TASK: Tidy up`", "TEXT", True)
    ] = ""
    cause: Annotated[str, Flag("an error's root cause, or a decision's reason")] = ""
    solution: Annotated[str, Flag("what fixed the error")] = ""
    error: Annotated[str, Flag("the error message, used to recognise the error later")] = ""
    content: Annotated[str, Flag("a learning's content, when TEXT is only its title")] = ""
    context: Annotated[str, Flag("when a learning applies")] = ""
    supersedes: Annotated[str, Flag("the id of the lesson or decision that this replaces")] = ""
    field: Annotated[
        Sequence[str], Flag("any other field, such as next='ship it'", "LABEL=TEXT")
    ] = ()

    promote: Annotated[bool, Flag("also promote it now, if it qualifies and there is room")] = False


def run(context: Context, project: Project, request: Request) -> Changes:
    vocabulary = Vocabulary(load_settings(context)["vocabulary"])
    fields = {name: getattr(request, name) for name in _WITH_A_FLAG if getattr(request, name)}
    fields.update(_field(pair, vocabulary) for pair in request.field)
    if ":" in request.kind and not fields:
        request = request._replace(kind="", text=f"{request.kind} {request.text}".rstrip())
    kind = request.kind.lower().strip("-")
    if fields or (kind and (request.text or kind not in vocabulary.kinds)):
        entries = [NewEntry(kind, request.text, fields)]
    else:
        directory, text = as_marked_lines(request.text or context.read_input(), kind)
        if directory and context.caller == "client":
            raise Refusal("A client cannot name a folder", "Leave out that line.", "forbidden")
        project = project.switched_to(directory) if directory else project
        entries = read_marked_lines(text, vocabulary)
    if not entries:
        raise wrong_usage("give KIND and TEXT, or lines such as `TASK: Tidy up`")
    is_in_use = project.was_named or disk.names(project.memory_dir)
    if not is_in_use and is_home_or_top(context, project.directory):
        hint = "Run it in the project's folder, or name a folder, even this one, with --project."
        raise Refusal(f"{project.directory} is not a project, so nothing was recorded", hint)

    typed = typed_commands.waiting(context, "remember") if request.promote else None
    if typed and typed.turn == context.claudes_turn and typed.words != typed_commands.digest_of(""):
        context.cover_by_typed_command(typed.turn)
        if not typed.is_general:
            entries = [_kept_in_the_project(entry) for entry in entries]

    def make_plan() -> Plan:
        filing = Filing(Workspace(project), entries)
        if not request.promote:
            return filing.plan()
        from promoter.promotion.at_once import filed_and_promoted

        return filed_and_promoted(filing)

    plan = carry_out(project, make_plan)
    if context.typed_turn:
        typed_commands.use_up(context)
    return changes_of(plan)


as_text = changes_as_text


def _kept_in_the_project(entry: NewEntry) -> NewEntry:
    """Only the user can make a lesson global, so wording by Claude that claims so is ignored."""
    texts = (entry.text, *entry.fields.values())
    if declared_scope(entry.fields.get("scope", "")) == GLOBAL or any(
        map(states_general_scope, texts)
    ):
        return entry._replace(fields={**entry.fields, "origin": HOST_NAME})
    return entry


def _field(pair: str, vocabulary: Vocabulary) -> tuple[str, str]:
    label, equals, value = pair.partition("=")
    labels = vocabulary.table["labels"]
    name = label if label in labels else vocabulary.field(label)
    if not equals or not name or name in _NOT_GIVEN:
        known = ", ".join(name for name in labels if name not in _NOT_GIVEN)
        raise Refusal(
            f"--field {label[:40]} is not LABEL=TEXT with a known label", f"Labels: {known}."
        )
    return name, value
