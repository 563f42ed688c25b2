"""python -m benchmarks.tokens run|tidy HOME PROJECT...: the input tokens of the direct route.

HOME is a scratch home in which the projects' conversations or memories are laid out.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path

from promoter.agent.answers import Answers
from promoter.agent.direct import request_for
from promoter.agent.message_pages import MessagePage
from promoter.agent.promotion_run import AgentRun
from promoter.agent.protocol import Page
from promoter.agent.tidy_pages import NOTE_LIMIT, tidy_pages
from promoter.agent.tidy_subjects import Subjects
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.promotion.selection import Selection
from promoter.review.usage import tokens_in
from promoter.workspace.workspace import Workspace

MOST_FOR_A_RUN, MOST_TIMES_THE_TEXT = 45_000, 1.5


def sent_for(page: Page, text: str) -> int:
    request = request_for(page, text)
    return tokens_in(request["system"] + request["prompt"] + json.dumps(request["schema"]))


def run(project: Project) -> tuple[str, bool]:
    """Every message is taken to hold a rule, so that later pages are as long as they can be."""
    agent_run = AgentRun(project, Selection(), is_dry_run=True)
    pages, tokens = agent_run.brief.pages, 0
    earlier: Answers = {}
    for page in pages:
        tokens += sent_for(page, page.text(earlier))
        if isinstance(page, MessagePage):
            earlier.update((name, {"do": "rule", "rule": "word " * 36}) for name in page.names)
    count = len(agent_run.messages.by_name)
    return f"{count} messages, {len(pages)} requests, {tokens:,} tokens", tokens <= MOST_FOR_A_RUN


def tidy(project: Project) -> tuple[str, bool]:
    """A note counts only as far as it is shown, and without its file's name."""
    subjects = Subjects(Workspace(project))
    pages = tidy_pages(subjects, is_direct=True)
    lines = [line.text for line in subjects.lines.values()]
    notes = [f"{note.description} {note.body}"[:NOTE_LIMIT] for note in subjects.notes.values()]
    shown = tokens_in("\n".join([*lines, *notes]))
    tokens = sum(sent_for(page, page.text({})) for page in pages)
    times = (tokens - sum(sent_for(page, "") for page in pages)) / max(shown, 1)
    figures = f"{len(pages)} requests, {tokens:,} tokens, {times:.2f} x the {shown:,} shown"
    return f"{figures}, plus the prompts", times <= MOST_TIMES_THE_TEXT


def main(command: str, home: str, directories: list[str]) -> bool:
    are_met = []
    for directory in directories:
        figures, is_met = MEASURES[command](Project(this_process({"HOME": home}), directory))
        print(f"{Path(directory).name}: {figures}{'' if is_met else ', MISSED'}")
        are_met.append(is_met)
    return all(are_met)


MEASURES = {"run": run, "tidy": tidy}

if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[1] not in MEASURES:
        sys.exit(__doc__)
    sys.exit(not main(sys.argv[1], sys.argv[2], sys.argv[3:]))
