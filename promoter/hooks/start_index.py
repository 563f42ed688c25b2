"""What the start-up hook says, reduced to built-in types. Imported only when it is stale."""

from __future__ import annotations

from typing import Any

from promoter import clock
from promoter.hooks.reminders import ANNOUNCED_DAYS, was_told_of_ready_entries
from promoter.hosts.claude_code.project import Project
from promoter.review.moves import moves, stranded_memory
from promoter.review.usage import reason_to_tidy
from promoter.verbs.prime import prime
from promoter.verbs.shared.hints import for_claude_code
from promoter.workspace.open_work import archived_entries
from promoter.workspace.rules_in_force import rules_in_force
from promoter.workspace.workspace import Workspace

WAY_TO_RULES = (
    "If asked to reword, retire or guard a rule, first run `promote-memory show ITS WORDS`."
)


def start_index(project: Project) -> dict[str, Any]:
    workspace = Workspace(project)
    is_counted = workspace.settings["hooks"]["reminders"] and not was_told_of_ready_entries(project)
    way_to_rules = WAY_TO_RULES if rules_in_force(workspace.lines) else ""
    return {
        **(_ready_entries(workspace) if is_counted else {"ready": 0, "repeated": []}),
        "archived": [
            entry.name
            for entry, day in archived_entries(workspace)
            if clock.days_between(day, workspace.today) < ANNOUNCED_DAYS
        ],
        "moved": [
            f"{one.message}; if it moved here, run `{for_claude_code(one.fix)}`."
            for one in moves(workspace, stranded_memory(workspace.project))
        ],
        "tidy": reason_to_tidy(workspace),
        "prime": "\n".join(filter(None, (prime(workspace), way_to_rules))),
    }


def _ready_entries(workspace: Workspace) -> dict[str, Any]:
    from promoter.promotion.promotion import Promotion
    from promoter.promotion.selection import Selection

    promotion = Promotion(workspace, Selection())
    verdicts = promotion.judge.verdicts
    ready = [c for c in promotion.candidates if verdicts[c.lead.entry.handle].action == "promote"]
    return {
        "ready": sum(len(candidate.members) for candidate in ready),
        "repeated": [
            c.lead.entry.name for c in ready if c.lead.gist.is_error and c.occurrences > 1
        ],
    }
