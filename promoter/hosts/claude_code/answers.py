"""What the person typed in answer to AskUserQuestion. The options are Claude's words."""

from __future__ import annotations

from collections.abc import Iterator

from promoter.hosts.claude_code.json_lines import Record, part_of, text_of
from promoter.hosts.claude_code.record_parts import objects_in
from promoter.hosts.claude_code.typed_text import typed_words

# The host puts this where no option was chosen.
_NO_CHOICE = "(notes only)"


def typed_answers(record: Record, call: Record) -> Iterator[tuple[str, str]]:
    """Each question with the words typed for it. `call` is empty when it was not seen."""
    if call and call.get("name") != "AskUserQuestion":
        return
    result = part_of(record, "toolUseResult")
    supplied = part_of(part_of(call, "input"), "answers")
    for asked in objects_in(result.get("questions")):
        question = text_of(asked, "question")
        answer = text_of(part_of(result, "answers"), question)
        if answer in (_NO_CHOICE, supplied.get(question)):
            answer = ""
        notes = text_of(part_of(part_of(result, "annotations"), question), "notes")
        own = dict.fromkeys(map(typed_words, (_without_options(answer, asked), notes)))
        if words := "\n".join(filter(None, own)):
            yield question, words


def _without_options(answer: str, asked: Record) -> str:
    labels = [text_of(option, "label") for option in objects_in(asked.get("options"))]
    if not asked.get("multiSelect"):
        return "" if answer in labels else answer
    rest = f", {answer}, "
    for label in sorted(labels, key=len, reverse=True):
        rest = rest.replace(f', "{label}", ', ", ", 1).replace(f", {label}, ", ", ", 1)
    return rest[2:-2]
