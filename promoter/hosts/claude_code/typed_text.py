"""Tells what a person typed from what the host wraps around it, or writes in their name."""

from __future__ import annotations

import re

from promoter.hosts.claude_code.refusals import BEFORE_THE_USERS_WORDS

OUR_COMMANDS = ("promote-memory", "remember", "tidy-memory")
INTERRUPTED = "[Request interrupted"

_HOST_OPENINGS = (
    INTERRUPTED,
    "Implement the following plan:",
    "Operation stopped by hook",
    "Stop hook feedback:",
    "The user wants to clarify",
    "Tool loaded.",
    "Another Claude session sent a message",
    "This session is being continued from a previous conversation",
    "Caveat: The messages below were generated",
    "Base directory for this skill:",
    "Unknown skill: ",
    "Unknown slash command: ",
    '{"task_id"',
)
_HOST_TAG = re.compile(
    r"<(?:(?:local-command|bash)-[a-z]+|(?:task|agent)-notification|user-memory-input|channel|tick"
    r"|scheduled-task"
    r"|(?:teammate|agent|cross-session)-message|user-prompt-submit-hook)[ >]"
)
_SPAN_OPENING = re.compile(r"<(system[-_]reminder|system_instruction|pasted_content|ide_\w+)[ >]")
_PASTE_MARK = re.compile(r"\[(?:Pasted text|Image|\.\.\.Truncated text)[ :][^\[\]\n]{1,300}\]")
_RECORDED_COMMAND = re.compile(r"<command-name>/?([^<]*)</command-name>")
_RAW_COMMAND = re.compile(r"/([\w:-]+)(?:\s|$)")


def typed_words(text: str) -> str:
    """Empty when none of it is the person's. Of a slash command, only the arguments are."""
    text = _without_spans(text).strip()
    if text.startswith(("<command-name>", "<command-message>")):
        name = _RECORDED_COMMAND.search(text)
        arguments = text.partition("<command-args>")[2].partition("</command-args>")[0]
        text = arguments if name and not _is_ours(name[1]) else ""
    elif (
        text.startswith(_HOST_OPENINGS)
        or _HOST_TAG.match(text)
        or ((name := _RAW_COMMAND.match(text)) and _is_ours(name[1]))
    ):
        return ""
    return _PASTE_MARK.sub("", text).strip()


def prompt_words(text: str) -> str:
    """The same for a prompt as it was entered, before the host looked for a command in it."""
    text = typed_words(text)
    if name := _RAW_COMMAND.match(text):
        return text[name.end() :].strip()
    return "" if text.startswith("!") else text


def rejection_words(error: str) -> str | None:
    """None when the call was rejected without a reason."""
    _, marker, reason = error.partition(BEFORE_THE_USERS_WORDS)
    return typed_words(reason.partition("\n\nNote: The user's next message")[0]) if marker else None


def _is_ours(command: str) -> bool:
    return command in OUR_COMMANDS or command.startswith("promote-memory:")


def _without_spans(text: str) -> str:
    kept, start = [], 0
    while opening := _SPAN_OPENING.search(text, start):
        closing = re.compile(rf"</{opening[1]}\b[^<>]{{0,200}}>").search(text, opening.end())
        if not closing and opening.start() and opening[1] != "pasted_content":
            break  # The person only names the tag.
        kept.append(text[start : opening.start()])
        start = closing.end() if closing else len(text)
    return "".join([*kept, text[start:]])
