"""How often the command splitter agrees with tree-sitter-bash on real commands.

    pip install tree-sitter tree-sitter-bash
    python -m benchmarks.splitting SAMPLE...

Each SAMPLE holds a `home` with transcripts, which are only read. The two agree on a script when
they find the same programs, each with the same arguments. Words that hold quotes, escapes or
expansions are compared only by their place. A script that tree-sitter cannot parse counts too.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from promoter.hosts.claude_code.names import SHELL_TOOLS
from promoter.hosts.claude_code.transcripts import Reader, transcripts_in
from promoter.hosts.conversation import ToolCall
from promoter.rules.shell_commands import split

# tree-sitter has nodes of their own for these, with other parts.
_BUILT_IN = frozenset("[ export local declare readonly typeset unset".split())


def scripts_in(sample: Path) -> set[str]:
    return {
        str(call.input.get("command", ""))
        for folder in (sample / "home" / ".claude" / "projects").iterdir()
        for transcript in transcripts_in(str(folder))
        for call in Reader(transcript)
        if isinstance(call, ToolCall) and call.tool in SHELL_TOOLS
    }


def their_commands(root: Any) -> Iterator[list[str]]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        waiting += node.children
        if node.type == "command":
            parts = [node.child_by_field_name("name"), *node.children_by_field_name("argument")]
            words = [part.text.decode() for part in parts if part]
            # To the shell `time` is a keyword, and to tree-sitter a program.
            yield words[1:] if words[:1] == ["time"] else words


def agrees(script: str, root: Any) -> bool:
    ours = [command.words for command in split(script) if command.words[0] not in _BUILT_IN]
    theirs = [words for words in their_commands(root) if words and words[0] not in _BUILT_IN]
    for words in sorted(theirs, key=lambda words: -sum(map(_is_plain, words))):
        same = next((one for one in ours if _are_alike(one, words)), None)
        if same is None:
            return False
        ours.remove(same)
    return not ours


def _is_plain(word: str) -> bool:
    return not any(char in word for char in "'\"\\$`")


def _are_alike(ours: list[str], theirs: list[str]) -> bool:
    pairs = zip(ours, theirs)
    return len(ours) == len(theirs) and all(a == b or not _is_plain(b) for a, b in pairs)


def report(name: str, counts: Counter[str]) -> None:
    print(
        f"{name:32}{counts['agreed']:6} of {counts['scripts']} distinct scripts agree "
        f"({counts['agreed'] / max(1, counts['scripts']):.2%}); "
        f"tree-sitter cannot parse {counts['unparsed']} of the others"
    )


def new_parser() -> Any:
    library = import_module("tree_sitter")
    return library.Parser(library.Language(import_module("tree_sitter_bash").language()))


def main(*samples: str) -> None:
    parser = new_parser()
    total: Counter[str] = Counter()
    for sample in map(Path, samples):
        counts: Counter[str] = Counter()
        for script in scripts_in(sample):
            root = parser.parse(script.encode(errors="replace")).root_node
            agreed = agrees(script, root)
            counts.update(scripts=1, agreed=agreed, unparsed=root.has_error and not agreed)
        report(sample.name, counts)
        total += counts
    report("in all", total)


if __name__ == "__main__":
    main(*sys.argv[1:])
