"""The findings that code can repair, under the names that `status` gives them."""

from __future__ import annotations

from promoter.review import audit
from promoter.review.finding import Finding
from promoter.review.outcomes import outcomes
from promoter.workspace.workspace import Workspace


def open_repairs(workspace: Workspace) -> dict[str, list[Finding]]:
    """Equal lines share a name. A line with several findings gets the first one's repair."""
    live = workspace.live_lessons
    found = (*audit.findings(workspace, live, outcomes(workspace, live)), *audit.advice(workspace))
    repairs: dict[str, list[Finding]] = {}
    for finding in found:
        if finding.repair:
            alike = repairs.setdefault(finding.repair.subject(workspace.files), [])
            if all((one.file, one.line) != (finding.file, finding.line) for one in alike):
                alike.append(finding)
    return repairs
