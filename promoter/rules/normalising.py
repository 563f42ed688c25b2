"""Takes out of an error line whatever changes from one run to the next."""

from __future__ import annotations

from promoter.text import late_re as re

MAX_LINE = 200
_HEX = "0123456789abcdef"
SHELLS = ("bash", "sh", "zsh", "dash")
_TRAILING_PLACES = (" imported from ", " (from line ", " while parsing ", " (@INC contains")
_ABOUT_A_FILE = ("no such", "not found", "cannot", "can't", "could not", "not exist", "denied")


def normalised(line: str, keep_numbers: bool = False) -> str:
    """The line without what changes from one run to the next."""
    line = line.replace("‘", "'").replace("’", "'").strip().removeprefix("E   ")
    head, separator, rest = line.partition(": ")
    if head.startswith("make["):
        line = f"make: {rest}"
    while separator and _is_location(head, rest):
        line = rest
        head, separator, rest = line.partition(": ")
    if line.startswith("command not found: "):
        line = f"{line[19:]}: command not found"
    for place in _TRAILING_PLACES:
        line = line.partition(place)[0]
    if " at " in line or "(at " in line:
        line = re.sub(r" at \S{1,200} line \d+.*| \(at \S{1,200}:\d+\)", "", line)
    keeps_names = any(cue in line.lower() for cue in _ABOUT_A_FILE)
    masks, previous = [], ""
    for word in line.split():
        is_code = previous.lower().strip(":") in ("http", "status", "error", "code", "[errno")
        if "/" in word or "\\" in word:
            word = _masked_path(word, keeps_names and previous not in ("in", "from", "under"))
        if not (is_code or word.isalpha()):
            word = _masked_numbers(word, keep_numbers and previous != "line")
        masks.append(word)
        previous = word
    return "".join(filter(str.isprintable, " ".join(masks)))[:MAX_LINE]


def _is_location(head: str, rest: str) -> bool:
    name, colon, position = head.partition(":")
    if head.isdigit() or head.startswith(("line ", "(.text", "(eval)")) or head in ("-c", "eval"):
        return True
    if " " in head:
        return False
    is_source_position = bool(colon) and (position[:1].isdigit() or position.startswith("("))
    is_script = rest.startswith("line ") or rest.partition(": ")[0].isdigit()
    return (
        is_source_position or is_script or name.rpartition("/")[2] in SHELLS or name.endswith(")")
    )


def _masked_path(word: str, keeps_name: bool) -> str:
    core = word.strip("'\"`()[],:;.")
    parts = core.replace("\\", "/").rstrip("/").split("/")
    is_rooted = parts[0] in ("", "~") or parts[0].endswith(":") or word.lstrip("'\"`(")[0] == "."
    if not core.strip("/\\") or "://" in core or not (is_rooted or "." in parts[-1]):
        return word
    start = word.index(core)
    mask = parts[-1] if keeps_name and not parts[-1].startswith("tmp") else "<path>"
    return word[:start].rstrip(".") + mask + word[start + len(core) :]


def _masked_numbers(word: str, keep_small: bool) -> str:
    if not any(map(str.isdigit, word)):
        return word
    starts = zip(f" {word}", word)
    has_a_number = any(char in _HEX and not before.isalnum() for before, char in starts)
    if word.isascii() and not (has_a_number or keep_small):
        return word
    word = re.sub(r"\b(?:0x[0-9a-f]+|(?=[a-f]{0,20}\d)[0-9a-f][0-9a-f-]{6,})\b", "<n>", word)
    if keep_small:
        return re.sub(r"\d{1,2}:\d\d(?::\d\d)?|\b\d{1,9}(?:\.\d{1,9})?m?s\b", "<n>", word)
    return re.sub(r"(?<![A-Za-z\d])\d+(?:[.:]\d+)*", "<n>", word)
