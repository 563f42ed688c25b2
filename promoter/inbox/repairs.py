"""The mechanical repairs that the audit finds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from promoter.inbox.conflicts import changed
from promoter.inbox.item import Action, Item
from promoter.review.open_repairs import open_repairs
from promoter.text.inert import as_typed
from promoter.workspace.short_paths import short_path
from promoter.workspace.workspace import Workspace

_LABELS = {"remove": "remove the line", "reword": "fix the line", "link": "link the note"}


def repairs(workspace: Workspace, only: str) -> Iterator[Item]:
    for subject, findings in open_repairs(workspace).items():
        finding, wanted = findings[0], [one.repair for one in findings if one.repair]
        change = wanted[0]
        place = short_path(workspace.project, change.file) + f":{change.line}" * bool(change.line)
        plan = partial(changed, workspace, [*wanted], f"Repaired {place}.")
        yield Item(
            f"x-{subject}",
            "repair",
            "A repair",
            as_typed(finding.message),
            [],
            {"keep": Action(_LABELS.get(change.do, "repair it"), plan)},
            place,
            shows_diff=True,
            declines=(subject,),
            drop_label="leave it",
        )
