"""A run of /promote-memory: its pages, and the one plan that the answers come to."""

from __future__ import annotations

from contextlib import closing
from functools import cached_property
from typing import Any

from promoter.agent import failure_page
from promoter.agent.candidate_pages import CandidatePage, candidate_pages
from promoter.agent.failure_page import FailurePage
from promoter.agent.guard_offers import GuardPage, broken_rules, offer_of
from promoter.agent.hearing import Hearing
from promoter.agent.message_pages import MESSAGES_A_RUN, MessagePage, Messages, paged
from promoter.agent.offers import offer
from promoter.agent.protocol import Answers, Brief, Page
from promoter.hosts.claude_code import limits
from promoter.hosts.claude_code.project import Project
from promoter.promotion.heard_rules import learned
from promoter.promotion.promotion import Promotion
from promoter.promotion.selection import Decision, Selection
from promoter.refusal import Refusal
from promoter.review.recurring_failures import scan
from promoter.review.typed_messages import TypedMessages
from promoter.store.history import History
from promoter.store.plan import Plan, Reading
from promoter.text.document import digest
from promoter.workspace.workspace import Workspace

# A first install may take most of the time that the host gives an inline command.
SCAN_SECONDS = limits.INLINE_SECONDS // 6


class AgentRun:
    def __init__(
        self,
        project: Project,
        selection: Selection,
        is_dry_run: bool,
        from_conversations: dict[str, Any] | None = None,
    ) -> None:
        """`from_conversations` is what an earlier call chose to show; else it is chosen now."""
        self.workspace, self._selection = Workspace(project, selection.files), selection
        self._is_dry_run = is_dry_run
        self.promotion = Promotion(self.workspace, selection)
        self.by_rule = self.promotion.plan()
        self._shown = self._choose() if from_conversations is None else from_conversations
        ids = self._shown.get("messages", [])
        found = self._typed.read(ids) if ids else []
        self.messages = Messages(self.workspace, ids, found)
        if ids and from_conversations is None:
            self._shown["pages"] = paged(self.messages)
        pages: list[Page] = [*candidate_pages(self.promotion)]
        if self._shown.get("failures"):
            pages.append(FailurePage(self.workspace, self._shown["failures"]))
        pages += [MessagePage(self.messages, names) for names in self._shown.get("pages", ())]
        self._pages = pages
        facts = {"selection": selection._asdict(), "is_dry_run": is_dry_run, "shown": self._shown}
        facts["typed_turn"] = project.context.typed_turn
        self.brief = Brief(project, self._ticket_id(), "promotion", facts, pages, self._guard_page)

    def check_is(self, plan_id: str) -> None:
        if plan_id not in (self.by_rule.id, self.brief.id):
            raise Refusal(
                f"Plan {plan_id} is stale or unknown: a journal or a target has changed since",
                "Nothing was written. Run /promote-memory again, or `plan` for a new id.",
                "stale",
            )

    def plan(self) -> Plan:
        """From the pages answered so far; with none, by rule."""
        if not self.brief.answers:
            return self.by_rule
        decisions: dict[str, Decision] = {}
        readings: list[Reading] = []
        drafts, remarks = [], []
        for page, answers in zip(self.brief.pages, self.brief.answers):
            if isinstance(page, CandidatePage):
                decisions.update((name, _decision(one)) for name, one in answers.items())
            elif isinstance(page, FailurePage):
                drafts, remarks = page.drafts(answers), page.held(answers)
                signatures = (failure["signature"] for failure in page.failures.values())
                readings = [Reading(failure_page.reading_id(name)) for name in signatures]
            elif isinstance(page, GuardPage):
                readings += [broken.reading for broken in page.broken.values()]
                remarks += [
                    offer_of(self.workspace, page.broken[name], one["guard"])
                    for name, one in answers.items()
                    if "guard" in one
                ]
        if not (self._shown.get("messages") or readings):
            return Promotion(self.workspace, self._selection, decisions).plan()
        hearing = self._hearing(self.brief.answers)
        plan, heard_once = learned(
            self.workspace,
            self._selection,
            decisions,
            list(hearing.rules.values()),
            hearing.reversed_entries,
            hearing.reversed_lessons,
        )
        offers = offer(self.workspace.project, heard_once, drafts, self._is_dry_run)
        said = (*self._progress(hearing.count), *offers, *hearing.remarks, *remarks, *plan.messages)
        return plan._replace(
            messages=tuple(dict.fromkeys(said)), readings=(*readings, *hearing.readings)
        )

    def _hearing(self, answers: list[Answers]) -> Hearing:
        answered = [pair for pair in zip(self._pages, answers) if isinstance(pair[0], MessagePage)]
        read = [name for page, _ in answered for name in getattr(page, "names", ())]
        return Hearing(self.messages, read, {k: v for _, one in answered for k, v in one.items()})

    def _guard_page(self, answers: list[Answers]) -> GuardPage | None:
        if any(self._selection) or not self.workspace.settings["hooks"]["guards"]:
            return None
        broken = broken_rules(self.workspace, self._hearing(answers).readings).values()
        unoffered = [one for one in broken if one.reading.message not in self._read]
        return GuardPage(unoffered) if unoffered else None

    @cached_property
    def _read(self) -> set[str]:
        with closing(History(self.workspace.context)) as history:
            return {reading.message for reading in history.readings(self.workspace.project_id)}

    @cached_property
    def _typed(self) -> TypedMessages:
        return TypedMessages(self.workspace.project, SCAN_SECONDS)

    def _choose(self) -> dict[str, Any]:
        """The unread messages, best first. A run for named entries reads no conversation."""
        workspace, project = self.workspace, self.workspace.project
        if any(self._selection) or not workspace.settings["learn_from_conversations"]:
            return {}
        typed, read = self._typed, self._read
        unread = [message_id for message_id in typed.ids if message_id not in read]
        shown: dict[str, Any] = {"messages": unread[:MESSAGES_A_RUN], "unread": len(unread)}
        shown["unindexed"] = typed.unindexed_conversations
        if not any(member.gist.is_error for member in workspace.members):
            recurring = scan(project, seconds=1, keeps_counts=not self._is_dry_run).recurring
            shown["failures"] = failure_page.unread(recurring, read)
        return shown

    def _ticket_id(self) -> str:
        """A dry run has an id of its own, so that no answer to its brief can write."""
        parts = [repr(self._shown[key]) for key in ("messages", "failures") if self._shown.get(key)]
        parts += [self.workspace.project.root] if parts else []
        parts += ["dry run"] if self._is_dry_run else []
        plan_id = self.by_rule.id
        return digest(plan_id, *parts, length=len(plan_id)) if parts else plan_id

    def _progress(self, read: int) -> list[str]:
        if not self._shown.get("messages"):
            return []
        waiting, unindexed = self._shown["unread"] - read, self._shown["unindexed"]
        more = f", and {unindexed} conversations not looked at yet," if unindexed else ""
        rest = f"{waiting}{more} wait for the next run" if waiting or more else "none wait"
        return [f"Read {read} of your messages; {rest}."]


def _decision(answer: dict[str, Any]) -> Decision:
    return Decision(
        answer["do"],
        answer.get("title", ""),
        answer.get("rule", ""),
        answer.get("global", False),
        answer.get("into", ""),
        answer.get("reason", ""),
    )
