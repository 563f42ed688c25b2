"""Which failures a team lesson fixes, in a form that the committed file can carry."""

from __future__ import annotations

import re

from promoter.lessons.lesson import TEAM, Lesson
from promoter.rules.matching import needle, needles_of
from promoter.rules.normalising import normalised
from promoter.text.secrets import masked

_QUOTED = r"`([^`]+)`|\"([^\"]+)\"|\(cause: (.+)\)"
_HOME = r"\b(?:home|users|root)/| [a-z] users "
_NO_FIX = "no fix yet"


def shared_errors(lesson: Lesson) -> list[str]:
    """Bare words, with no home path or secret, and nothing that could close a comment."""
    if lesson.target != TEAM or lesson.kind != "error" or lesson.lacks_a_fix:
        return []
    needles = needles_of({name: masked(text) for name, text in lesson.evidence.items()})
    words = (text for text in needles if text.startswith(" ") and not re.search(_HOME, text))
    return list(dict.fromkeys(text.strip() for text in words))


def needles_of_line(text: str, errors: list[str]) -> list[str]:
    """With no recorded error, the line may quote one: as its title, its cause or in quotes."""
    if errors:
        return [found for error in errors if (found := needle(error))]
    if text.rstrip(")").endswith(_NO_FIX):
        return []
    titles = (text[: colon.start()] for colon in re.finditer(": ", text))
    quoted = ("".join(groups) for groups in re.findall(_QUOTED, text))
    return [found for part in (text, *titles, *quoted) if (found := needle(normalised(part)))]
