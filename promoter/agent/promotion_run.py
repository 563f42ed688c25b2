"""A run of /promote-memory: its pages, and the one plan made from the answers."""

from __future__ import annotations

from contextlib import closing
from functools import cached_property
from typing import Any

from promoter.agent import failure_page, kept_answers
from promoter.agent.answers import Answers, suggestion_in
from promoter.agent.candidate_pages import CandidatePage, candidate_pages
from promoter.agent.failure_page import FailurePage
from promoter.agent.guard_offers import GuardPage, broken_rules, offer_of
from promoter.agent.message_decisions import MessageDecisions
from promoter.agent.message_pages import MESSAGES_A_RUN, MessagePage, Messages, paged
from promoter.agent.protocol import Brief, Page
from promoter.agent.salvage import REFUSED, is_refused
from promoter.agent.watching import Watching, news_of, watches_in_force, with_their_checks
from promoter.conversations.recurring_failures import scan
from promoter.conversations.typed_messages import TypedMessages
from promoter.hosts.claude_code import limits
from promoter.hosts.claude_code.project import Project
from promoter.lessons.quotation import SEPARATOR
from promoter.promotion.heard_rules import Learned, learned
from promoter.promotion.promotion import Promotion
from promoter.promotion.selection import Decision, Selection
from promoter.promotion.waiting_rules import HeardRule
from promoter.refusal import Refusal
from promoter.store.history import History
from promoter.store.offers import Offer
from promoter.store.plan import PASSED_OVER, Plan, Reading
from promoter.text.document import digest
from promoter.workspace.rules_in_force import offered_rule, rule_of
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
        if ids and "pages" not in self._shown:
            self._shown["pages"] = paged(self.messages)
        pages: list[Page] = [*candidate_pages(self.promotion)]
        if self._shown.get("failures"):
            pages.append(FailurePage(self.workspace, self._shown["failures"]))
        pages += [MessagePage(self.messages, names) for names in self._shown.get("pages", ())]
        self._pages = pages
        facts = {"selection": selection._asdict(), "is_dry_run": is_dry_run, "shown": self._shown}
        facts["typed_turn"] = project.context.typed_turn
        self._last: tuple[list[Answers], list[Page], Watching] | None = None
        self.brief = Brief(project, self._ticket_id(), "promotion", facts, pages, self._later_pages)

    def check_is(self, plan_id: str) -> None:
        if plan_id not in (self.by_rule.id, self.brief.id):
            raise Refusal(
                f"Plan {plan_id} is stale or unknown: a journal or a target has changed since",
                "Nothing was written. Run /promote-memory again, or `plan` for a new id.",
                "stale",
            )

    def plan(self) -> Plan:
        """From the pages answered so far; with none, by rule."""
        answers = self.brief.answers
        if not answers:
            return self.by_rule
        plan = self._learned(self.brief.pages, answers).plan
        if len(answers) < len(self._pages):
            return plan
        guard_pages, watching = self._after(answers)
        settled = watching.settled(answers[len(self._pages) + len(guard_pages) :])
        watched = watches_in_force(settled)
        offers = (*with_their_checks(plan.offers, settled), *watched)
        news = [] if self._is_dry_run else news_of(watched)
        undo = plan.undo if plan.tells_history or plan.edits or not watched else PASSED_OVER
        return plan._replace(offers=offers, messages=(*plan.messages, *news), undo=undo)

    def _learned(self, pages: list[Page], answered: list[Answers]) -> Learned:
        decisions: dict[str, Decision] = {}
        readings: list[Reading] = []
        offers: list[Offer] = []
        remarks: list[str] = []
        for page, answers in zip(pages, answered):
            if isinstance(page, CandidatePage):
                passed = ((name, one) for name, one in answers.items() if one["do"] != REFUSED)
                decisions.update((name, _decision(one)) for name, one in passed)
            elif isinstance(page, FailurePage):
                offers += page.offers(answers)
                readings += page.readings(answers)
                remarks += page.held(answers)
            elif isinstance(page, GuardPage):
                readings += [broken.reading for broken in page.broken.values()]
                for name in (name for name in answers if "guard" in answers[name]):
                    proposed = offer_of(self.workspace, page.broken[name], answers[name]["guard"])
                    offers.append(proposed.offer)
                    remarks += [] if self.workspace.context.has_pane else [proposed.text]
        remarks += _refused(answered)
        if not (self._shown.get("messages") or readings):
            plan = Promotion(self.workspace, self._selection, decisions).plan()
            return Learned(plan._replace(messages=(*remarks, *plan.messages)), {})
        message_decisions = self._message_decisions(answered)
        plan, heard = learned(
            self.workspace,
            self._selection,
            decisions,
            list(message_decisions.rules.values()),
            message_decisions.reversed_entries,
            message_decisions.reversed_lessons,
        )
        would_wait = _would_wait([*heard.values()], offers) if self._is_dry_run else []
        said = (
            *self._progress(message_decisions.count),
            *would_wait,
            *message_decisions.remarks,
            *remarks,
        )
        plan = plan._replace(
            messages=tuple(dict.fromkeys((*said, *plan.messages))),
            readings=(*readings, *message_decisions.readings),
            offers=(*offers, *plan.offers),
            new_items=(*(offer.id for offer in offers), *plan.new_items),
        )
        return Learned(plan, heard)

    def _message_decisions(self, answers: list[Answers]) -> MessageDecisions:
        answered = [pair for pair in zip(self._pages, answers) if isinstance(pair[0], MessagePage)]
        given = {name: one for _, page in answered for name, one in page.items()}
        names = (name for page, _ in answered for name in getattr(page, "names", ()))
        return MessageDecisions(
            self.messages, [n for n in names if not is_refused(given, n)], given
        )

    def _later_pages(self, answers: list[Answers]) -> list[Page]:
        if len(answers) < len(self._pages):
            return []
        guard_pages, watching = self._after(answers)
        return [*guard_pages, *watching.pages(answers[len(self._pages) + len(guard_pages) :])]

    def _after(self, answers: list[Answers]) -> tuple[list[Page], Watching]:
        """What follows once the first pages are answered."""
        answers = answers[: len(self._pages)]
        if not (self._last and self._last[0] == answers):
            plan, heard = self._learned(self._pages, answers) if answers else (self.by_rule, {})
            lessons = {} if any(self._selection) else {o.id: o for o in self.workspace.live_lessons}
            lessons.update((one.after.id, one.after) for one in plan.events if one.after)
            rules = [rule_of(one) for one in lessons.values() if not one.retired]
            rules += [offered_rule(name, one.rule) for name, one in heard.items()]
            self._last = (answers, self._guard_pages(answers), Watching(self.workspace, rules))
        return self._last[1:]

    def _guard_pages(self, answers: list[Answers]) -> list[Page]:
        if any(self._selection) or not self.workspace.settings["hooks"]["guards"]:
            return []
        broken = broken_rules(self.workspace, self._message_decisions(answers).readings).values()
        unoffered = [one for one in broken if one.reading.message not in self._read]
        return [GuardPage(unoffered)] if unoffered else []

    @cached_property
    def _read(self) -> set[str]:
        with closing(History(self.workspace.context)) as history:
            return {reading.message for reading in history.readings(self.workspace.project_id)}

    @cached_property
    def _typed(self) -> TypedMessages:
        return TypedMessages(self.workspace.project, SCAN_SECONDS)

    def _choose(self) -> dict[str, Any]:
        """The best unread messages, by time. A run for named entries reads no conversation."""
        workspace, project = self.workspace, self.workspace.project
        if any(self._selection) or not workspace.settings["learn_from_conversations"]:
            return {}
        typed, read = self._typed, self._read
        unread = [message_id for message_id in typed.ids if message_id not in read]
        best = sorted(typed.read(unread[:MESSAGES_A_RUN]), key=lambda one: (one.at, one.line))
        shown: dict[str, Any] = {"messages": [one.id for one in best], "unread": len(unread)}
        shown["unindexed"] = typed.unindexed_conversations
        # One more message would shift every page, and with it lose the answers that were kept.
        earlier = kept_answers.recent_facts(project).get("shown", {})
        if earlier.get("messages") and {*earlier["messages"]} <= {*unread}:
            shown.update(messages=earlier["messages"], pages=earlier["pages"])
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
        if not (waiting or unindexed):
            return ["Read your new message." if read == 1 else f"Read all {read} new messages."]
        more = f", and {unindexed} conversations not looked at yet," if unindexed else ""
        return [f"Read {read} of your messages; {waiting}{more} wait for the next run."]


def _refused(answers: list[Answers]) -> list[str]:
    count = sum(one["do"] == REFUSED for page in answers for one in page.values())
    later = "What they were about is left for the next run."
    return [f"{count} of the model's decisions did not pass the checks. {later}"] * bool(count)


def _would_wait(heard: list[HeardRule], offers: list[Offer]) -> list[str]:
    """A dry run puts nothing into the inbox, so its report lists what would go there."""
    lines = [
        f"Said {'once' if rule.conversations == 1 else 'more than once'}: {rule.rule}\n"
        f"    {SEPARATOR.join(quote.shown for quote in rule.all_quotes)}"
        for rule in heard
    ]
    lines += [
        f"Keeps failing: {offer.facts['title']}\n    {offer.facts['fields']['solution']}"
        for offer in offers
        if offer.kind == "fix"
    ]
    return ["\n".join(["These would wait for your decision:", *lines])] if lines else []


def _decision(answer: dict[str, Any]) -> Decision:
    return Decision(
        answer["do"],
        answer.get("title", ""),
        answer.get("rule", ""),
        suggestion_in(answer),
        answer.get("into", ""),
        answer.get("reason", ""),
    )
