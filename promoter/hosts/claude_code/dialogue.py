"""Turns a transcript's records, given in order, into messages and tool calls."""

from __future__ import annotations

import copy
import os
from typing import NamedTuple, Union

from promoter.hosts.claude_code import authors, refusals, typed_text
from promoter.hosts.claude_code import record_parts as parts
from promoter.hosts.claude_code.answers import typed_answers
from promoter.hosts.claude_code.json_lines import MAX_RECORD_BYTES, Record, part_of, text_of
from promoter.hosts.claude_code.lineage import Lineage, Prompt
from promoter.hosts.claude_code.names import SHELL_TOOLS
from promoter.hosts.claude_code.preceding_turn import PrecedingTurn
from promoter.hosts.claude_code.queued_messages import Queue
from promoter.hosts.claude_code.transcript_files import Transcript
from promoter.hosts.conversation import Message, MessageKind, ToolCall

Item = Union[Message, ToolCall]

MAX_UNANSWERED = 200
MAX_UNANSWERED_BYTES = 16 * 2**20
MAX_ANSWERED = 50_000
_BOOKKEEPING = frozenset(
    "agent-color agent-name agent-setting ai-title attribution-snapshot content-replacement "
    "custom-title file-history-delta file-history-snapshot last-prompt mode permission-mode "
    "pr-link summary system tag worktree-state api-request api-request-blob api-request-route "
    "api-request-shape atis-latch cost-state tools-used call-started".split()
)


class Place(NamedTuple):
    offset: int
    line: int
    size: int = 0


class _Call(NamedTuple):
    block: Record
    offset: int
    size: int = 0
    directory: str = ""
    branch: str = ""


_NO_CALL = _Call({}, -1)
_UNSEEN_CALL = _Call({}, -1)


class Dialogue:
    """`misses_a_call` is set when a record follows on a call or turn that was not given."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        folders = os.path.dirname(transcript.path).split(os.sep)
        self._is_subagent = "subagents" in folders[-3:]
        self._unanswered: dict[str, _Call] = {}
        self._answered: set[int] = set()
        self._rejected = _NO_CALL
        self._preceding, self.lineage = PrecedingTurn(), Lineage()
        self._as_it_stood: dict[str, tuple[PrecedingTurn, _Call]] = {}
        self._queue, self._entrypoint = Queue(), ""
        self._is_scripted = self._prompt_is_due = self.misses_a_call = False

    @property
    def holds_messages(self) -> bool:
        return bool(self._queue.held)

    def read(self, record: Record, place: Place) -> list[Item] | None:
        """None for a record of no known shape."""
        entrypoint = record.get("entrypoint")
        if not isinstance(entrypoint, str) or entrypoint == self._entrypoint:
            return self._items(record, place)
        # A script can resume a person's conversation, or a person a script's.
        left = self._queue.abandon(keeps_last=self._prompt_is_due) if self._entrypoint else []
        earlier = self._unless_scripted(left)
        self._entrypoint, self._is_scripted = entrypoint, authors.runs_scripts(entrypoint)
        items = self._items(record, place)
        return earlier + (items or []) if earlier else items

    def _items(self, record: Record, place: Place) -> list[Item] | None:
        sort = text_of(record, "type")
        if sort == "queue-operation":
            return self._unless_scripted(self._queue_operation(record, place))
        if sort == "attachment":
            return self._unless_scripted(self._attachment(record, place))
        if sort == "progress" or (sort in ("user", "assistant", "") and part_of(record, "message")):
            return self._turn(record, place)
        if record.get("subtype") == "local_command":
            self._open_turn(record, place, is_persons=False)
        return [] if sort in _BOOKKEEPING else None

    def finish(self) -> list[Item]:
        return (
            []
            if self._prompt_is_due or self._is_scripted
            else self._unless_scripted(self._queue.release_held())
        )

    def _unless_scripted(self, messages: list[Message]) -> list[Item]:
        return [] if self._is_scripted or self._is_subagent else [*messages]

    def _queue_operation(self, record: Record, place: Place) -> list[Message]:
        operation, text = record.get("operation"), _prompt(record.get("content"))
        self._prompt_is_due = operation == "dequeue"
        if operation == "enqueue" and text:
            return self._queue.add(self._message(record, place, text, "queued"))
        if operation == "remove":
            return self._queue.deliver(text if "content" in record else None)
        return []

    def _attachment(self, record: Record, place: Place) -> list[Message]:
        attached = part_of(record, "attachment")
        if attached.get("type") != "queued_command" or not (
            text := _prompt(attached.get("prompt"))
        ):
            return []
        is_prompt = attached.get("commandMode", "prompt") == "prompt"
        if is_prompt and authors.is_human(attached) and not record.get("isSidechain"):
            message = self._message(record, place, text, "queued")
            given = self._queue.attach(message)
            if message not in given:
                self._note_echo(record)
            return given
        self._queue.is_new_prompt(text)
        return []

    def _turn(self, record: Record, place: Place) -> list[Item]:
        turn = parts.turn_in(record)
        blocks = parts.blocks_in(turn)
        if turn is record:
            self._preceding.see(record, blocks, place.offset)
        found: list[Item] = []
        calls, has_result, answered = 0, False, None
        for block in blocks:
            if parts.is_call(block):
                self._remember(block, record, place, calls)
                calls += 1
            elif "tool_use_id" in block:
                has_result, answered = True, self._result(block, record, place, found)
        if turn.get("type") != "user" or not (texts := parts.texts_in(blocks)):
            return found
        text = "\n".join(filter(None, map(typed_text.typed_words, texts)))
        if answered and text and authors.is_human(turn) and not self._is_scripted:
            found.append(self._message(record, place, text, "approval", answered))
        elif turn is record and not has_result:
            is_persons = authors.is_human(record) and not texts[0].startswith(
                typed_text.INTERRUPTED
            )
            self._open_turn(record, place, is_persons)
            found += self._typed(record, place, text)
        return found

    def _open_turn(self, record: Record, place: Place, is_persons: bool) -> None:
        if record.get("isSidechain"):
            return
        if is_persons:
            self._is_scripted = authors.is_scripts_prompt(record, self._is_scripted)
        if "parentUuid" not in record or not (uuid := text_of(record, "uuid")):
            return
        parent = text_of(record, "parentUuid")
        self.lineage.prompts.append(Prompt(uuid, parent, place.offset, is_persons))
        if is_persons:
            # After a rewind, a prompt answers what the rewound one answered.
            now = self._preceding, self._rejected
            preceding, self._rejected = self._as_it_stood.setdefault(parent, now)
            self._preceding = copy.copy(preceding)

    def _note_echo(self, record: Record) -> None:
        if uuid := text_of(record, "uuid"):
            self.lineage.echoes.append(uuid)

    def _typed(self, record: Record, place: Place, text: str) -> list[Item]:
        self._prompt_is_due = False
        if not text:
            return []
        if not self._queue.is_new_prompt(text):
            self._note_echo(record)
            return []
        if record.get("isSidechain") or not authors.is_human(record):
            return []
        call, self._rejected = self._rejected, _NO_CALL
        kind: MessageKind = "typed" if call is _NO_CALL else "rejection"
        message = self._message(record, place, text, kind, call)
        self._preceding.begin_turn()
        return self._unless_scripted([message])

    def _remember(self, block: Record, record: Record, place: Place, index: int) -> None:
        call_id = text_of(block, "id")
        if call_id in self._unanswered or self._is_repeat(call_id, record):
            return
        if record.get("type") != "progress":
            self._rejected = _NO_CALL
        waiting, size = self._unanswered, min(place.size, MAX_RECORD_BYTES)
        directory, branch = text_of(record, "cwd"), text_of(record, "gitBranch")
        waiting[call_id] = _Call(block, place.offset + index, size, directory, branch)
        if len(waiting) > MAX_UNANSWERED:
            del waiting[next(iter(waiting))]
        while sum(one.size for one in waiting.values()) > MAX_UNANSWERED_BYTES:
            del waiting[max(waiting, key=lambda one: waiting[one].size)]

    def _is_repeat(self, call_id: str, record: Record) -> bool:
        return record.get("type") == "progress" and hash(call_id) in self._answered

    def _result(
        self, block: Record, record: Record, place: Place, found: list[Item]
    ) -> _Call | None:
        """Adds to `found`, and gives the call if this is the first word of its being run."""
        call_id = text_of(block, "tool_use_id")
        if call_id not in self._unanswered and hash(call_id) in self._answered:
            return None
        if len(self._answered) >= MAX_ANSWERED:
            self._answered.clear()
        self._answered.add(hash(call_id))
        call = self._unanswered.pop(call_id, _UNSEEN_CALL)
        tool, has_failed = text_of(call.block, "name"), bool(block.get("is_error"))
        output = ""
        if has_failed or tool in SHELL_TOOLS:
            output = "\n".join(parts.texts_in(parts.as_blocks(block.get("content"))))
        was_rejected = has_failed and refusals.is_rejection(output)
        if call is _UNSEEN_CALL:
            self.misses_a_call = True
        else:
            found.append(
                ToolCall(
                    conversation=self._transcript.conversation,
                    id=call_id,
                    tool=tool,
                    input=part_of(call.block, "input"),
                    at=text_of(record, "timestamp"),
                    directory=call.directory,
                    branch=call.branch,
                    output=output,
                    has_failed=has_failed,
                    was_rejected=was_rejected,
                )
            )
        if was_rejected:
            reason = typed_text.rejection_words(output)
            if reason and not self._is_scripted:
                found.append(self._message(record, place, reason, "rejection", call))
            elif reason is None and self._rejected is _NO_CALL:
                self._rejected = call
        elif not (has_failed or self._is_scripted):
            for question, words in typed_answers(record, call.block):
                message = self._message(record, place, words, "answer")
                found.append(message._replace(before=question, before_offset=-1))
        return call

    def _message(
        self, record: Record, place: Place, text: str, kind: MessageKind, call: _Call = _NO_CALL
    ) -> Message:
        before = self._preceding.offset(kind == "queued") if call is _NO_CALL else -1
        self.misses_a_call |= call is _UNSEEN_CALL or (call is _NO_CALL and before < 0)
        return Message(
            conversation=self._transcript.conversation,
            file=self._transcript.path,
            line=place.line,
            offset=place.offset,
            at=text_of(record, "timestamp"),
            text=text,
            kind=kind,
            call=parts.in_one_line(call.block),
            call_offset=call.offset,
            before_offset=before,
            uuid=text_of(record, "uuid"),
            copied_from=text_of(part_of(record, "forkedFrom"), "sessionId"),
        )


def _prompt(content: object) -> str:
    texts = parts.texts_in(parts.as_blocks(content))
    return "\n".join(filter(None, map(typed_text.prompt_words, texts)))
