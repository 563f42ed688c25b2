"""The two commands that ask the model: how each makes its brief, and writes the result."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from typing import Any, NamedTuple

from promoter.agent.protocol import Brief
from promoter.agent.salvage import REFUSED
from promoter.hosts.claude_code.names import SLASH_COMMAND
from promoter.hosts.claude_code.project import Project
from promoter.store import tickets
from promoter.verbs import door
from promoter.verbs.table import VERBS

_REVIEWED = "Reviewed all that loads here. The review itself changed none of your files."


class Job(NamedTuple):
    """`command` starts it again. Once every page is answered, `land` gives the report."""

    command: str
    brief: Brief
    land: Callable[[], str]


def promotion(project: Project, arguments: dict[str, Any], plan_id: str) -> Job:
    """With a `plan_id`, it has the pages that were made under that id, or is refused."""
    from promoter.agent.promotion_run import AgentRun
    from promoter.verbs import apply
    from promoter.verbs.brief import Request, report_without_pages, selection_of

    request, context = Request(**arguments), project.context
    selection = selection_of(project, request)
    shown = (tickets.load(context, plan_id, "promotion") or {}).get("shown") if plan_id else None
    reading = Project(context.as_dry_run(), project.directory) if request.dry_run else project
    run = AgentRun(reading, selection, request.dry_run, shown)
    if plan_id:
        run.check_is(plan_id)

    def land() -> str:
        if not run.brief.pages:
            return report_without_pages(run, selection, request.diff)
        answered = {"plan": run.brief.id, "diff": request.diff}
        return apply.as_text(door.call(context, VERBS["apply"], answered, project.directory))

    flags = [*selection.as_flags(), *["--dry-run"] * request.dry_run]
    return Job(shlex.join([SLASH_COMMAND, *flags]), run.brief, land)


def tidy(project: Project, arguments: dict[str, Any], plan_id: str) -> Job:
    from promoter.agent.tidy import TidyRun
    from promoter.verbs.tidy import as_text, preview

    run = TidyRun(project, plan_id)

    def land() -> str:
        if not run.brief.pages:
            return "Nothing loads in this project yet."
        refused = sum(one["do"] == REFUSED for page in run.brief.answers for one in page.values())
        result = preview(project, run)
        is_empty = not (result["proposals"] or result["guards"])
        said = as_text(dict(result)) if is_empty else "\n".join([_REVIEWED, *result["watches"]])
        left_out = f"\n{refused} of the model's proposals did not pass the checks."
        return said + left_out * bool(refused)

    return Job("/tidy-memory", run.brief, land)


JOBS = {"promotion": promotion, "tidy": tidy}
