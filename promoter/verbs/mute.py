"""Stops the reminders about one failure in this project. Give any words of its error message, as
`scan` or the reminder quoted it. Without words, it lists what is muted.

  promote-memory mute 'no remote called origin'
  promote-memory mute --off 'no remote called origin'"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing
from typing import Annotated, NamedTuple, TypedDict

from promoter.context import Context
from promoter.editing.changeset import Changeset
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal, wrong_usage
from promoter.rules.normalising import normalised
from promoter.rules.signature import as_quoted
from promoter.store import identity, muted
from promoter.store.failures import Failures
from promoter.store.plan import PASSED_OVER, Plan
from promoter.store.writer import carry_out
from promoter.verbs.shared.options import Flag, Word
from promoter.workspace.workspace import Workspace

_LISTED = 5


class Request(NamedTuple):
    failure: Annotated[str, Word("words from the error message", "WORDS", is_phrase=True)] = ""
    off: Annotated[bool, Flag("unmute it")] = False


class Result(TypedDict):
    messages: list[str]
    muted: list[str]


def run(context: Context, project: Project, request: Request) -> Result:
    words, messages = request.failure.strip(), []
    project_id = identity.id_of(context, project.root)
    if request.off and not words:
        raise wrong_usage("say which failure to unmute")
    if words:
        names = muted.signatures(context, project_id)
        if request.off:
            name = _named(words, names, "muted failure", "`promote-memory mute` lists them.")
            messages.append(f"No longer muted: {name}")
        else:
            with closing(Failures(context)) as failures:
                names += [sighting[0] for sighting in failures.sightings(project_id)]
            name = _named(words, names, "failure", "`promote-memory scan` lists those that recur.")
            way_back = "`promote-memory mute --off` with the same words takes that back."
            messages += [f"Muted: {name}", way_back]
        carry_out(project, lambda: _plan(Workspace(project), name, not request.off))
        project_id = identity.id_of(context, project.root)
    return {"messages": messages, "muted": muted.signatures(context, project_id)}


def as_text(result: Result) -> str:
    listed = [f"Muted: {name}" for name in result["muted"]] or ["No failure is muted."]
    return "\n".join(result["messages"] or listed)


def _plan(workspace: Workspace, signature: str, is_muted: bool) -> Plan:
    changes, path = Changeset(workspace), muted.path_in(workspace.project.state_dir)
    text = muted.changed(changes.text(path), workspace.project_ids, signature, is_muted)
    changes.rewrite(path, text)
    return changes.plan("mute", PASSED_OVER)


def _named(words: str, names: Iterable[str], what: str, hint: str) -> str:
    """The words may be those of the output itself, with its paths and numbers."""
    names, forms = sorted(set(names)), (words.lower(), normalised(words).lower())
    exact = [name for name in names if words in (name, as_quoted(name))]
    found = exact or [name for name in names if any(f and f in name.lower() for f in forms)]
    if not found:
        raise Refusal(f"No {what} of this project has the words {words!r}", hint, "not_found")
    if found[1:]:
        listed = "".join(f"\n  {name}" for name in found[:_LISTED])
        message = f"{len(found)} failures have the words {words!r}:{listed}"
        raise Refusal(message, "Give more words, or the whole line.", "ambiguous")
    return found[0]
