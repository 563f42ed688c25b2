"""Whether a failure is the one that an entry or lesson describes. Standard library only."""

from __future__ import annotations

from promoter.rules.error_line import error_line
from promoter.rules.normalising import normalised

# Fewer words than this, found inside a longer line, are chance.
MIN_WORDS = 3
_PREFIXES = ("error", "err", "fatal", "npm")
# Names such as react-dom and google.auth stay whole, or they would match their neighbours.
_SEPARATORS = str.maketrans(dict.fromkeys("!\"#$%&'()*,:;<=>?@[\\]^`{|}~，。：“”", " "))
_GENERIC = frozenset(
    """os non-zero returned exited process occurred something went wrong enoent eacces typeerror
    valueerror keyerror importerror syntaxerror runtimeerror
    a an the is to of in on for with at or no not error errors err fatal failed failure fails
    exit code status command found such file directory permission denied cannot find module named
    n path hash line unknown exception timeout timed out connection refused npm
    modulenotfounderror build test tests""".split()
)


def needle(line: str) -> str:
    """A normalised line as bare words, to be found inside another; empty if it is too general."""
    if not line.isascii():
        line = "".join(char if char.isascii() else f" {char} " for char in line)
    parts = line.lower().translate(_SEPARATORS).split()
    found = [word for part in parts if (word := part.strip("-_./"))]
    while found and found[0] in _PREFIXES:
        del found[0]
    is_specific = any(word not in _GENERIC and not word.isdigit() for word in found)
    return f" {' '.join(found)} " if is_specific and (found[1:] or len(found[0]) > 7) else ""


def needles_of(evidence: dict[str, str]) -> list[str]:
    """Entries written by hand often quote the message in the title or the cause."""
    error = unfenced(evidence.get("error", ""))
    signature = evidence.get("signature", "").replace("&lt;", "<")
    quoted = needle(normalised(error_line(error) or error.strip()[:400])) if error else ""
    needles = [failure_needle(signature) if signature else "", quoted]
    if not signature and (not quoted or ":" not in error):
        needles += [needle(normalised(evidence.get(key, "")[:400])) for key in ("problem", "cause")]
    return [text for text in needles if text]


def unfenced(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if not line.startswith("```")).strip()


def failure_needle(signature: str) -> str:
    """A line too general to look for, like "permission denied", only matches its own signature."""
    return needle(signature.partition(": ")[2]) or f"={signature}="


def match_strength(failure: str, needles: list[str]) -> int:
    """The length of what they share; 0 if they are not the same failure."""
    strength = 0
    for text in needles:
        shared = text if text in failure else failure if failure in text else ""
        if shared and (text == failure or _is_specific(shared)):
            strength = max(strength, len(shared))
    return strength


def _is_specific(text: str) -> bool:
    is_an_errno = text.count(" ") == 2 and text.startswith(" e")
    return is_an_errno or text.count(" ") + text.count("-") > MIN_WORDS
