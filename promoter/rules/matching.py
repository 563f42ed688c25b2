"""Whether a failure is the one that an entry or lesson describes. Standard library only."""

from __future__ import annotations

from promoter.rules.signature import needle, normalised, telling_line

# Fewer words than this, found inside a longer line, are chance.
MIN_WORDS = 3


def needles_of(evidence: dict[str, str]) -> list[str]:
    """Entries written by hand often quote the message in the title or the cause."""
    error = unfenced(evidence.get("error", ""))
    signature = evidence.get("signature", "").replace("&lt;", "<")
    quoted = needle(normalised(telling_line(error) or error.strip()[:400])) if error else ""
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
    for text in needles if failure else ():
        shorter, longer = (text, failure) if len(text) < len(failure) else (failure, text)
        if shorter in longer and (shorter == longer or _is_telling(shorter)):
            strength = max(strength, len(shorter))
    return strength


def _is_telling(text: str) -> bool:
    is_an_errno = text.count(" ") == 2 and text.startswith(" e")
    return is_an_errno or text.count(" ") + text.count("-") > MIN_WORDS
