"""Writes Markdown as people do, and checks where it ends up without the product's block model."""

from typing import NamedTuple

# `{0}` and `{1}` are words that occur nowhere else.
BLOCKS = (
    "- Ask {0} before a release",
    "- The {0} queue is a copy that is\n  emptied by {1} hourly",
    "- Restore {0}\n  - Drain the node first\n  - then start {1}",
    "1. Stop {0}\n2. Drain the node first\n3. Start {1}",
    "\nThe {0} service is slow to start, so\nwait for {1} before the tests.\n",
    "\nWhen you touch {0}:\n- Drain the node first\n- tell {1}\n",
    "\n```sh\n# for {0}\nmake backup\n\nmake deploy-{1}\n```\n",
    "\n| {0} | Port |\n|---|---|\n| web | 80 |\n| {1} | 81 |\n",
)
REPEATED = ("- Drain the node first", "\n```sh\nmake backup\n```\n")
SHARED_HEADINGS = ("## Live", "## Test")


class Added(NamedTuple):
    """`above` is the heading, and for a child its parent too. `words` are its own."""

    file: str
    above: tuple
    text: str
    words: tuple = ()

    def is_in_place(self, texts):
        lines = texts.get(self.file, "").splitlines()
        own = self.text.strip("\n").split("\n")
        return any(
            lines[row : row + len(own)] == own and above[: len(self.above)] == self.above
            for row, above in enumerate(places(lines))
        )

    def has_left_a_trace(self, texts):
        return any(word in texts.get(self.file, "") for word in self.words)


def places(lines):
    """For each line, the heading and the unindented line above it."""
    heading, parent, is_fenced = "", "", False
    for line in lines:
        yield heading, parent
        is_fenced ^= line.startswith("```")
        heading = line if line.startswith("#") and not is_fenced else heading
        parent = line if line[:1].strip() else parent


def with_block(text, heading, block, at_the_top):
    """The heading is appended if it is not there. The file keeps its line endings."""
    lines = text.splitlines()
    if heading not in lines:
        lines += ["", heading] if lines else [heading]
    start = lines.index(heading) + 1
    rest = (row for row in range(start, len(lines)) if lines[row].startswith("## "))
    row = start if at_the_top else next(rest, len(lines))
    while row > start and not lines[row - 1]:
        row -= 1
    is_under_a_bullet = row == start or lines[row - 1].startswith(("- ", "  "))
    is_under_a_bullet &= not lines[row - 1].startswith("- tell")
    lines[row:row] = (block if is_under_a_bullet else "\n" + block.lstrip("\n")).split("\n")
    return "".join(line + ("\r\n" if "\r\n" in text else "\n") for line in lines)
