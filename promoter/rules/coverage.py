"""Lessons that a target already states, though no note of ours owns them."""

from __future__ import annotations

import os
import re

from promoter.journal.entry import Entry
from promoter.journal.vocabulary import Kind
from promoter.lessons.target import Target
from promoter.rules.gist import Gist
from promoter.rules.repeats import subject_terms
from promoter.text import words

_OLDER_SECTIONS = ("## 工程实践", "## 常见错误")


def note_link(entry: Entry, kind: Kind) -> str:
    """The note's usual place, which the older plugin used too."""
    folder = "errors" if kind.promote == "fix" else "learnings"
    serial = entry.id.partition("-")[2] or entry.handle
    return f"{folder}/{kind.prefixes[0]}_{serial}.md".lower().replace("-", "_")


def note_path(home: str, link: str) -> str:
    return os.path.join(home, *link.split("/"))


def is_about(gist: Gist, text: str) -> bool:
    """Ids repeat, so a note with the entry's name must also be on its subject."""
    said = words.terms(text[:4000])
    parts = (words.terms(gist.evidence.get(name, "")[:400]) for name in ("problem", "fix"))
    return any(words.share(part, said) >= 0.5 for part in (subject_terms(gist), *parts))


def older_sections(claude_md: Target) -> dict[str, str]:
    """The older plugin's `### title` sections: their text, by the key of their title."""
    sections: dict[str, str] = {}
    inside, title = False, ""
    for line in claude_md.lines:
        if re.match("##? |<!-- promote-memory", line):
            inside, title = line.strip() in _OLDER_SECTIONS, ""
        elif inside and line.startswith("### "):
            title = words.key(line[4:500])
            sections[title] = line
        elif title and len(sections[title]) < 4000:
            sections[title] += f"\n{line}"
    return sections


def is_in_older_section(gist: Gist, sections: dict[str, str]) -> bool:
    if gist.problem_key in sections or gist.fix_key in sections:
        return True
    is_specific = gist.fix_key.count(" ") >= 3
    return is_specific and any(gist.fix_key in words.key(text) for text in sections.values())
