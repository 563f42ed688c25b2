"""Before there is a journal of errors, the agent drafts entries from the failures that recur."""

from __future__ import annotations

from typing import Any

from promoter.agent.answers import Answers, Forms, check_grounded, read_answer
from promoter.agent.protocol import sections
from promoter.agent.salvage import is_refused
from promoter.agent.shown_rules import nearest_rules, worded_records
from promoter.conversations.recurring_failures import Recurring
from promoter.store.offers import Offer, item_id
from promoter.store.plan import Reading
from promoter.text.document import digest
from promoter.text.inert import inert
from promoter.workspace.rules_in_force import rules_in_force
from promoter.workspace.workspace import Workspace

MOST_FAILURES = 10
_HELD_LISTED = 2
_RULES_LIMIT = 6_000
FORMS: Forms = {
    "draft": ({"title", "cause", "solution"}, set()),
    "hold": ({"reason"}, set()),
}


class FailurePage:
    section, forms = "FAILURES", FORMS

    def __init__(self, workspace: Workspace, failures: dict[str, dict[str, Any]]) -> None:
        self._workspace, self.failures = workspace, failures

    def text(self, earlier: Answers) -> str:
        records = [
            {
                "id": name,
                **{k: inert(v) or None if isinstance(v, str) else v for k, v in one.items()},
            }
            for name, one in self.failures.items()
        ]
        in_force, promoted = (
            rules_in_force(self._workspace.lines),
            worded_records(earlier, "promote"),
        )
        rules = nearest_rules(in_force, promoted, records, _RULES_LIMIT)
        return sections({"FAILURES": records, "RULES IN FORCE": rules})

    def read(self, answer: str, earlier: Answers, is_partial: bool = False) -> Answers:
        given = read_answer(answer, FORMS, self.failures)
        for name, decision in given.items():
            evidence = " ".join(map(str, self.failures[name].values()))
            check_grounded(name, decision.get("solution", ""), evidence)
        return given

    def offers(self, answers: Answers) -> list[Offer]:
        drafts = self._drafts(answers)
        return [Offer(item_id("f", one["fields"]["signature"]), "fix", one) for one in drafts]

    def readings(self, answers: Answers) -> list[Reading]:
        read = (one for name, one in self.failures.items() if not is_refused(answers, name))
        return [Reading(reading_id(one["signature"])) for one in read]

    def _drafts(self, answers: Answers) -> list[dict[str, Any]]:
        return [
            {
                "title": decision["title"],
                "fields": {
                    **{key: decision[key].replace("\\@", "@") for key in ("cause", "solution")},
                    "signature": self.failures[name]["signature"],
                    "source": "claude",
                },
            }
            for name, decision in answers.items()
            if decision["do"] == "draft"
        ]

    def held(self, answers: Answers) -> list[str]:
        held = {name: one["reason"] for name, one in answers.items() if one["do"] == "hold"}
        if len(held) > _HELD_LISTED:
            how = "`promote-memory scan` lists them."
            return [f"No fix was drafted for {len(held)} commands that keep failing. {how}"]
        return [f"- {self.failures[n]['signature']}: held back, {why}" for n, why in held.items()]


def reading_id(signature: str) -> str:
    return digest("failure", signature)


def unread(recurring: list[Recurring], read: set[str]) -> dict[str, dict[str, Any]]:
    failures = [one for one in recurring if reading_id(one.signature) not in read]
    return {f"F{n}": one._asdict() for n, one in enumerate(failures[:MOST_FAILURES], 1)}
