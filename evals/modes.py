"""The three answerers: the library alone, a recording on either route, and a live model."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from evals import direct_route, recordings
from evals.graders import Failure, grade
from evals.rig.api import Request, Script, Turn, text_in, tool, tool_result_blocks
from evals.rig.home import Conversation
from evals.stage import Stage

PASS, FAIL, STALE, NEEDS_JUDGMENT, NOT_RUN = "pass", "FAIL", "STALE", "needs judgment", "not run"
KNOWN_MISS = "known miss"
# No mistake of a model excuses these.
_OF_THE_PRODUCT = {"wiring", "permissions", "entries kept"}
_CREDENTIALS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN")
_CONNECTION = ("ANTHROPIC_BASE_URL", "ANTHROPIC_MODEL", "HTTPS_PROXY", "NODE_EXTRA_CA_CERTS")
_RECORD_AGAIN = "python -m evals record --model NAME --command 'COMMAND' (see evals/README.md)"


class Result(NamedTuple):
    scenario: str
    mode: str
    answered_by: str
    outcome: str
    failures: tuple[Failure, ...] = ()
    remark: str = ""


def rules(stage: Stage) -> Result:
    scenario = stage.scenario
    result = Result(scenario.name, "rules", "the library", NEEDS_JUDGMENT)
    if scenario.verb != "promote-memory":
        return result._replace(remark="only a model can do this")
    failures = grade(stage, stage.tool("apply", *shlex.split(scenario.arguments)))
    if scenario.needs_judgment and all(failure.grader != "entries kept" for failure in failures):
        return result._replace(remark=f"rules alone get it {'wrong' if failures else 'right'}")
    return _judged(result, failures)


def play(
    stage: Stage, answer: Callable[[recordings.Shown], str | None]
) -> tuple[Conversation, list[recordings.Shown]]:
    """Runs the scenario on the host, until it ends or `answer` has none for a page."""
    seen: list[recordings.Shown] = []

    def script(request: Request) -> Turn:
        shown = recordings.Shown(stage, request)
        if shown.last_result and not shown.needs_an_answer:
            return shown.last_result
        seen.append(shown)
        reply = answer(shown) if shown.needs_an_answer else None
        command = shown.command(reply) if reply else ""
        return tool("Bash", command=command) if command else shown.brief or "Nothing to do."

    return converse(stage, script), seen


def replay(stage: Stage, folder: Path) -> Result:
    recording = recordings.load(folder, stage.scenario.name)
    replies = recording.replies if recording else {}
    conversation, seen = play(stage, lambda shown: replies.get(shown.question.digest))
    result = Result(stage.scenario.name, "replay", "nobody: no decision was needed", STALE)
    if wiring := _wiring(conversation, seen):
        return _judged(result._replace(answered_by="nobody"), wiring)
    if seen[0].needs_an_answer:
        if not recording or seen[-1].question.digest not in replies:
            return _stale(result, seen[-1].question, recording)
        result = result._replace(answered_by=f"{recording.model} (recorded)")
    return _excused(_graded(result, stage, conversation), stage)


def direct(stage: Stage, folder: Path) -> Result:
    recording = recordings.load(folder, stage.scenario.name)
    replies = recording.replies if recording else {}
    played = direct_route.play(stage, lambda question: replies.get(question.digest))
    result = Result(stage.scenario.name, "direct", "nobody: no decision was needed", STALE)
    if played.unanswered:
        return _stale(result, played.unanswered, recording)
    if recording:
        result = result._replace(answered_by=f"{recording.model} (recorded)")
        if not played.asked:
            return _judged(result, [Failure("wiring", "a page reaches the model", played.report)])
    if played.sent_back:
        failures = [Failure("call", "the answer is accepted", played.sent_back)]
    else:
        in_the_pane = stage.tool("inbox", "--all")
        if stage.scenario.accept:
            stage.accept_what_is_offered()
        failures = grade(stage, f"{played.report}\n{in_the_pane}")
    return _excused(_judged(result, failures), stage)


def live(stage: Stage) -> Result:
    result = Result(stage.scenario.name, "live", "nobody", NOT_RUN)
    claude = shutil.which("claude")
    if not any(map(os.environ.get, _CREDENTIALS)):
        return result._replace(remark=f"no credentials in {', '.join(_CREDENTIALS)}")
    if stage.scenario.is_noticing:
        return result._replace(remark="noticing needs a person at the keyboard")
    if not claude:
        return result._replace(remark="no `claude` on PATH")
    passed = {
        name: os.environ[name] for name in (*_CREDENTIALS, *_CONNECTION) if name in os.environ
    }
    stage.home.install_by_script(stage.plugin)
    conversation = stage.home.ask(
        Path(claude),
        stage.scenario.command,
        stage.project,
        *_options(stage),
        **passed,
        PATH=os.environ["PATH"],
    )
    model = conversation.event("system", "init").get("model", "an unknown model")
    return _graded(result._replace(answered_by=f"{model} (live)"), stage, conversation)


def converse(stage: Stage, script: Script) -> Conversation:
    stage.home.install_by_script(stage.plugin)
    return stage.home.converse(
        stage.scenario.command, stage.project, *_options(stage), script=script
    )


def _options(stage: Stage) -> tuple[str, ...]:
    return "--append-system-prompt", recordings.setting(
        stage.scenario.today, stage.scenario.conversation
    )


def _wiring(conversation: Conversation, seen: list[recordings.Shown]) -> list[Failure]:
    if not seen:
        return [Failure("wiring", "the command reaches the model", conversation.reply)]
    last_line = seen[0].prompt.strip().split("\n")[-1]
    if last_line not in conversation.seen(0):
        return [Failure("wiring", "our prompt reaches the model", "another prompt did")]
    if not seen[0].brief and seen[0].scenario.verb != "remember":
        return [Failure("wiring", "a brief reaches the model", conversation.seen(0)[-500:])]
    return []


def _graded(result: Result, stage: Stage, conversation: Conversation) -> Result:
    if stage.scenario.accept:
        stage.accept_what_is_offered()
    denials = [Failure("permissions", "no denial", str(denial)) for denial in conversation.denials]
    blocks = (b for request in conversation.requests[-1:] for b in tool_result_blocks(request))
    refusals = [text_in(block["content"]) for block in blocks if block.get("is_error")]
    denials += [Failure("call", "the answer is accepted", refusal) for refusal in refusals]
    return _judged(result, denials + grade(stage, conversation.reply))


def _stale(
    result: Result, question: recordings.Question, recording: recordings.Recording | None
) -> Result:
    state = f"one made for {', '.join(recording.replies)}" if recording else "none"
    stale = Failure("recording", f"one made for {question.digest}", f"{state}; {_RECORD_AGAIN}")
    return result._replace(answered_by="nobody", failures=(stale,))


def _excused(result: Result, stage: Stage) -> Result:
    reason = stage.scenario.known_miss
    if not reason or {failure.grader for failure in result.failures} & _OF_THE_PRODUCT:
        return result
    if result.outcome == PASS:
        return result._replace(remark="it passes now; take out its known_miss")
    return result._replace(outcome=KNOWN_MISS, remark=reason)


def _judged(result: Result, failures: list[Failure]) -> Result:
    return result._replace(outcome=FAIL if failures else PASS, failures=tuple(failures))
