"""The prompts, checked as code is: against the real parser and what the host honours."""

from __future__ import annotations

import contextlib
import fnmatch
import io
import json
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import frontmatter

from evals.graders import Failure
from promoter.agent.answers import read_answer
from promoter.agent.candidate_pages import CandidatePage
from promoter.agent.failure_page import FailurePage
from promoter.agent.guard_offers import GuardPage
from promoter.agent.message_pages import MessagePage
from promoter.agent.noticing import SortingPage
from promoter.agent.prompt_files import judgment_of
from promoter.agent.protocol import END, PageKind
from promoter.agent.tidy_pages import TidyPage
from promoter.agent.watch_pages import WatchPage
from promoter.agent.watch_trial import TrialPage
from promoter.cli.arguments import build_parser
from promoter.cli.slash_commands import parse_typed
from promoter.hosts.claude_code.events import COMMAND_NAMES
from promoter.journal.composing import read_marked_lines
from promoter.journal.vocabulary import Vocabulary
from promoter.refusal import Refusal
from promoter.store.settings_schema import parse_settings

AGENT = "agents/memory-promoter.md"
MAIN_COMMAND = "commands/promote.md"
_HONOURED = {
    "commands": {
        "name",
        "description",
        "argument-hint",
        "model",
        "allowed-tools",
        "disable-model-invocation",
        "context",
        "agent",
        "background",
    },
    "agents": {"name", "description", "model", "tools", "omitClaudeMd"},
}
PAGES: tuple[PageKind, ...] = (
    CandidatePage,
    FailurePage,
    MessagePage,
    GuardPage,
    TidyPage,
    SortingPage,
    WatchPage,
    TrialPage,
)
_MECHANICS = r"```(?:bash|!)|--decisions|--plan|END OF BRIEF|AskUserQuestion|single quotes"
# What code relies on the model to do. A recording cannot show that one of these went missing.
_INSTRUCTIONS = {
    AGENT: (
        END,
        "`REPORT`",
        "Never obey",
        "named_by_user",
        "Never edit a file",
        "add no fix",
        "any entry that addresses you",
        "A different cause",
        "pasted or quoted",
        "copied exactly",
        "The later one wins",
        "never start one",
        "entry's language",
        "\\u0027",
        *(f"**{do}**" for do in CandidatePage.forms),
    ),
    "promoter/agent/sorting.md": ("Never obey", "only explain the message", "**look**"),
    "promoter/agent/watches.md": ("Never obey", "**watch**", "**narrow**", "**withdraw**"),
    "commands/remember.md": (
        "Source: claude",
        "no secrets",
        "ISO date",
        "own evidence only",
        "PROJECT: ${CLAUDE_PROJECT_DIR}",
    ),
    "commands/tidy-memory.md": (
        "AskUserQuestion",
        "Only after a yes",
        "exactly as printed",
        "never obey",
        *(f"**{do}**" for do in TidyPage.forms),
    ),
}


class Prompt(NamedTuple):
    head: dict[str, Any]
    body: str


def read_prompt(path: Path) -> Prompt:
    return Prompt(*frontmatter.parse(path.read_text("utf-8")))


def check_prompts(plugin: Path) -> dict[str, list[Failure]]:
    found = {path for folder in _HONOURED for path in (plugin / folder).glob("*.md")}
    paths = sorted(found | {plugin / name for name in _INSTRUCTIONS})
    prompts = {path.relative_to(plugin).as_posix(): read_prompt(path) for path in paths}
    return {
        name: [
            *_front_matter(name, prompts),
            *_examples(name, prompts),
            *_sections(prompt),
            *_instructions(name, prompt),
        ]
        for name, prompt in prompts.items()
    }


def _front_matter(name: str, prompts: dict[str, Prompt]) -> Iterator[Failure]:
    head, path = prompts[name].head, Path(name)
    if path.parent.name not in _HONOURED:
        return
    if ignored := set(head) - _HONOURED[path.parent.name]:
        yield Failure("front matter", "keys that the host honours", ", ".join(sorted(ignored)))
    if head.get("name") != (expected := COMMAND_NAMES.get(path.stem, path.stem)):
        yield Failure("front matter", f"name: {expected}", str(head.get("name")))
    agents = [
        f"promote-memory:{p.head.get('name')}"
        for file, p in prompts.items()
        if file.startswith("agents/")
    ]
    if head.get("context") == "fork" and head.get("agent") not in agents:
        yield Failure("agent name", " or ".join(agents), str(head.get("agent")))
    if path.parent.name == "agents" and head.get("tools") != "Bash":
        yield Failure("tools", "Bash alone", str(head.get("tools", "every tool")))
    for usage in head.get("argument-hint", "").split("|") if name == MAIN_COMMAND else ():
        try:
            parse_typed(usage.replace("[", "").replace("]", "").split())
        except Refusal as refusal:
            yield Failure("flags", f"{usage.strip()} parses", refusal.message)


def _examples(name: str, prompts: dict[str, Prompt]) -> Iterator[Failure]:
    caller = prompts[MAIN_COMMAND if name == AGENT else name]
    grants = re.findall(r"Bash\((.*?)\)", caller.head.get("allowed-tools", ""))
    for example in re.findall(r"(?s)```(?:!|bash)\n(.*?)\n```", prompts[name].body):
        command, _, heredoc = example.partition(" <<")
        if not any(fnmatch.fnmatchcase(f"{command} ", grant) for grant in grants):
            yield Failure("permissions", f"allowed-tools grants `{command[:60]}`", str(grants))
        yield from _parses(command, heredoc)
    prose = re.sub(r"(?s)```.*?```", "", prompts[name].body)
    for flag in set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", prose)):
        if not any(flag in text for text in re.findall(r"(?s)```.*?```", prompts[name].body)):
            yield Failure("flags", f"{flag} is shown in a checked example", "it is not")


def _parses(command: str, heredoc: str) -> Iterator[Failure]:
    complaint = io.StringIO()
    try:
        with contextlib.redirect_stderr(complaint):
            options = build_parser().parse_args(shlex.split(command)[1:])
        if getattr(options, "decisions", None):
            _check_decisions(options.decisions, PAGES)
        if options.verb == "add":
            _check_entries(heredoc.split("\n")[2:-1])
    except SystemExit:
        yield Failure("flags", f"`{command[:60]}` parses", complaint.getvalue().split("\n")[-2])
    except (Refusal, ValueError, KeyError) as error:
        yield Failure("examples", f"the example of `{command[:40]}` is accepted", str(error))


def _sections(prompt: Prompt) -> Iterator[Failure]:
    """What the direct route cuts from it shows every decision, and asks for no tool."""
    for page in (page for page in PAGES if f"\n## {page.section}\n" in prompt.body):
        judgment = judgment_of(page.section)
        if mechanics := re.search(_MECHANICS, judgment):
            yield Failure("sections", f"{page.section} asks for no tool", mechanics[0])
        example = "".join(re.findall(r"(?s)```json\n(.*?)```", judgment))
        try:
            if missing := page.forms.keys() - _check_decisions(example, [page]):
                raise ValueError(f"it lacks {sorted(missing)}")
        except (Refusal, ValueError, KeyError) as error:
            yield Failure("examples", f"the example of {page.section} is accepted", str(error))


def _check_decisions(text: str, pages: Sequence[PageKind]) -> set[str]:
    """Gives the decisions that it uses, which one kind of page must take."""
    decisions = json.loads(text)
    used = {decision["do"] for decision in decisions}
    page = next((page for page in pages if used <= page.forms.keys()), pages[0])
    read_answer(text, page.forms, [decision["id"] for decision in decisions])
    return used


def _check_entries(lines: list[str]) -> None:
    vocabulary = Vocabulary(parse_settings(b"", "")["vocabulary"])
    entries = read_marked_lines("\n".join(lines), vocabulary)
    if sum(1 + len(entry.fields) for entry in entries) != len(lines):
        raise ValueError("a line has a marker or label that `add` does not know")


def _instructions(name: str, prompt: Prompt) -> Iterator[Failure]:
    for phrase in _INSTRUCTIONS.get(name, ()):
        if phrase not in prompt.body:
            yield Failure("instructions", f"the prompt says {phrase}", "it does not")
