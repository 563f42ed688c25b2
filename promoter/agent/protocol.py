"""How a model works through a brief: a ticket, numbered pages, and answers that accumulate.

Nothing is written until the one plan at the end, which may rest on the first pages only.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from promoter.agent import kept_answers
from promoter.agent.answers import Answers, BadAnswer, Forms, for_a_shell
from promoter.agent.prompt_files import instructions_on_page
from promoter.agent.salvage import REFUSED, good_part
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal
from promoter.store import tickets
from promoter.text.document import digest
from promoter.text.secrets import masked

END = "END OF BRIEF"


class PageKind(Protocol):
    """`section` is the heading in a prompt file under which it says how to judge such a page."""

    section: str
    forms: Forms


class Page(PageKind, Protocol):
    """`earlier` holds the decisions on the pages before it, by id."""

    def text(self, earlier: Answers) -> str: ...

    def read(self, answer: str, earlier: Answers, is_partial: bool = False) -> Answers:
        """The decisions in an answer; BadAnswer if any is wrong, or missing unless partial."""


class Brief:
    def __init__(
        self,
        project: Project,
        ticket_id: str,
        purpose: tickets.Purpose,
        facts: dict[str, Any],
        pages: Sequence[Page],
        later_pages: Callable[[list[Answers]], list[Page]] = lambda answers: [],
    ) -> None:
        """`facts` is all that is needed to make the same pages again.

        Which `later_pages` follow depends on the answers so far.
        """
        self.project, self.id, self.purpose = project, ticket_id, purpose
        self.facts, self.first_pages, self._later_pages = facts, list(pages), later_pages
        self._known: tuple[list[Answers], list[Page]] | None = None
        ticket = tickets.load(project.context, ticket_id, purpose) or {}
        self.answers: list[Answers] = ticket.get("answers", [])
        self._kept = kept_answers.load(project) if purpose == "promotion" else {}
        self._catch_up()

    @property
    def pages(self) -> list[Page]:
        if not (self._known and self._known[0] is self.answers):
            self._known = (self.answers, [*self.first_pages, *self._later_pages(self.answers)])
        return self._known[1]

    @property
    def is_answered(self) -> bool:
        return len(self.answers) >= len(self.pages)

    @property
    def decisions(self) -> Answers:
        return joined(self.answers)

    def page(self, number: int = 0) -> str:
        """By default the first that has no answer, so that an interrupted run goes on there."""
        number = number or len(self.answers) + 1
        if not 0 < number <= len(self.pages):
            raise Refusal(f"There is no page {number}", f"The last is {len(self.pages)}.")
        page = self.pages[number - 1]
        text = instructions_on_page(page.section) + page.text(joined(self.answers[: number - 1]))
        return f"PLAN {self.id}\nPAGE {number} OF {len(self.pages)}\n\n{text}\n\n{END}"

    def answer(self, answer: str, number: int = 0) -> None:
        """A page may be answered again, which drops the answers after it."""
        if not self.pages:
            raise Refusal("This plan asks for no decisions", "Leave out --decisions.", "bad_answer")
        expected = min(len(self.answers) + 1, len(self.pages))
        if not 0 <= number <= expected:
            raise Refusal(
                f"Page {number} is not the next", f"Answer page {expected}.", "bad_answer"
            )
        self._take(self.answers[: (number or expected) - 1], answer, False)
        self._catch_up()

    def salvage(self, answer: str) -> None:
        """Answers the next page with those decisions that pass. What the rest is about waits."""
        self._take(self.answers, answer, True)
        self._catch_up()

    def keep(self) -> None:
        tickets.save(self.project, self.id, self.purpose, {**self.facts, "answers": self.answers})
        if self.purpose == "promotion":
            kept_answers.save(self.project, self.facts, self._kept)

    def start_over(self) -> None:
        self.answers, self._kept = [], {}
        self.keep()

    def _take(self, earlier: list[Answers], answer: str, is_salvaged: bool) -> None:
        page, before = self.pages[len(earlier)], joined(earlier)
        given = good_part(page.read, answer, before) if is_salvaged else page.read(answer, before)
        self._kept[digest(page.text(before))] = (masked(answer), is_salvaged)
        self.answers = [*earlier, given]

    def _catch_up(self) -> None:
        """A page that reads as it did in a dry run, or in a broken one, has its answer already."""
        while self._kept and not self.is_answered:
            text = self.pages[len(self.answers)].text(self.decisions)
            try:
                self._take(self.answers, *self._kept[digest(text)])
            except (KeyError, BadAnswer):
                return


def sections(records: Mapping[str, Sequence[object]]) -> str:
    """Each heading that has any records, with a line of JSON for each."""
    blocks = (
        "\n".join([title, *map(for_a_shell, rows)]) for title, rows in records.items() if rows
    )
    return "\n\n".join(blocks)


def joined(answers: list[Answers]) -> Answers:
    return {name: one for page in answers for name, one in page.items() if one["do"] != REFUSED}
