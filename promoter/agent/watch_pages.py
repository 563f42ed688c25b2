"""The page on which a model writes watches for the rules that load."""

from __future__ import annotations

import re
from collections.abc import Iterator

from promoter.agent.answers import Answers, BadAnswer, Forms, clipped, read_answer
from promoter.agent.protocol import END
from promoter.hosts.claude_code import limits
from promoter.lessons import guard as guards
from promoter.lessons.guard import Guard
from promoter.rules.rule_wording import sparing_what_it_prescribes
from promoter.text.inert import without_host_tags
from promoter.text.secrets import masked
from promoter.workspace.rules_in_force import Rule
from promoter.workspace.short_paths import short_path
from promoter.workspace.workspace import Workspace

# Through the shell, a page carries its own instructions.
PAGE_LIMIT = limits.COMMAND_OUTPUT - 7000
_REQUEST_LIMIT = 80_000
_LINE_LIMIT = 600
FORMS: Forms = {"watch": ({"check"}, set())}


class WatchPage:
    section, forms = "WATCHES", FORMS

    def __init__(self, text: str, rules: dict[str, Rule]) -> None:
        self._text, self.rules = text, rules

    def text(self, earlier: Answers) -> str:
        return self._text

    def read(self, answer: str, earlier: Answers, is_partial: bool = False) -> Answers:
        given = read_answer(answer, self.forms, self.rules)
        for name, decision in given.items():
            decision["check"] = checked_watch(name, decision["check"], self.rules[name])
        return given


def checked_watch(name: str, given: object, rule: Rule) -> Guard:
    try:
        check = guards.without_mode(guards.checked(given))
    except ValueError as error:
        raise BadAnswer(f"the check of {name} is wrong: {error}") from error
    if any(masked(flag) != flag for flag in guards.as_flags(check)):
        raise BadAnswer(f"the check of {name} holds a secret")
    return sparing_what_it_prescribes(check, rule.text)


def watch_pages(workspace: Workspace, rules: list[Rule], used: list[str]) -> list[WatchPage]:
    """`used` are the common commands."""
    limit = _REQUEST_LIMIT if workspace.context.has_pane else PAGE_LIMIT
    opening = f"WATCHES\nOFTEN USED HERE\n{', '.join(used)}"
    pages: list[WatchPage] = []
    last_heading, count = "", 0
    for heading, line, rule in _rows(workspace, rules):
        if not pages or len(pages[-1]._text) + len(heading) + len(line) > limit:
            pages.append(WatchPage(opening, {}))
            last_heading = ""
        count += bool(rule)
        name = f"w{count}" if rule else ""
        pages[-1].rules.update({name: rule} if rule else {})
        pages[-1]._text += f"\n\n{heading}" * (heading != last_heading) + f"\n{name}| {line}"
        last_heading = heading
    return [page for page in pages if page.rules]


def _rows(workspace: Workspace, rules: list[Rule]) -> Iterator[tuple[str, str, Rule | None]]:
    """A line comes with the rest of its section, since a heading or a fence often completes it."""
    for rule in (rule for rule in rules if not rule.file):
        yield "LESSONS", clipped(rule.text, _LINE_LIMIT), rule
    by_place = {(rule.file, rule.line): rule for rule in rules if rule.file}
    for file in workspace.loaded.files:
        heading = f"FILE {short_path(workspace.project, file.file)}"
        heading = "FILE MEMORY.md" if file.scope == "memory" else heading
        sections: list[list[int]] = [[]]
        for number, line in file.lines.items():
            if re.match(r"#{1,6} ", line) and number not in file.fenced:
                sections.append([])
            sections[-1] += [number] * bool(line.strip())
        due = {number for path, number in by_place if path == file.file}
        # A heading with nothing under it belongs to the sections that follow.
        for section in (one for one in sections if due and (len(one) == 1 or due & {*one})):
            for number in section:
                yield heading, _shown(file.lines[number]), by_place.get((file.file, number))


def _shown(line: str) -> str:
    return without_host_tags(masked(line)).replace(END, END.lower())[:_LINE_LIMIT]
