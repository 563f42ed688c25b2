"""What a rule's own words say about the guard that fits it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from promoter.lessons.guard import MOST_WORDS, Guard
from promoter.rules import spellings
from promoter.rules.command_patterns import Commands
from promoter.rules.program_runs import Runs
from promoter.text.inert import as_typed

_EXCEPTIONS = (
    r"(?i)\b(?:unless|except|only (?:when|if|after|on)|until|without (?:ask|my|permission|being)"
    r"|ask(?:ing)? (?:me |the user )?(?:first|before))|除非|除了|先问|询问"
)
_LONGEST_RULE, _LONGEST_COMMAND = 2000, 8
_SENTENCE_ENDS = r"[;；。!\n]|(?<!\be\.g)(?<!\bi\.e)\.[*_]*(?:\s|$)|\s[—–-]+\s|—|→|->"
_CLAUSE_STARTS = r"(?i)[(:]|\b(?:because|since|as|or else|bare|plain)\b"
_VERBS = r"(?:(?:always|just|please|only|and) )?(?:use|run|prefer|call|invoke|prefix|go through)\b"
# Each of these words tells whether the commands after it are forbidden or prescribed.
_TURNS = (
    r"(?i)(?P<condemns>\b(?:(?:is|are) (?:not|never|also|too|banned|forbidden|prohibited|broken"
    r"|deprecated|slow)|(?:is|are|does|wo)n['’]t|(?:does|will|must) not(?! be run)|fails?|hangs?"
    r"|breaks?|takes|included|too|as well)\b)"
    rf"|(?P<prescribes>(?:[,:(，：]|\bbut)\s*\**{_VERBS}|\b(?:without|except|unless|other than)\b"
    r"|请用|改用|而是|，\s*(?:使用|用)|✅)"
    r"|(?P<forbids>\b(?:never|not|no|nor|avoid|stop|instead of|rather than|over|forbidden|banned"
    r"|including|includes|even|same for)\b|n['’]t\b|不|禁止|别|❌)"
)
_SPEAKS_OF_BARE_USE = r"(?i)\b(?:bare|directly|plain|raw|prefix\w*|through|via)\b|直接"
# To name one of these is to name its runner.
_ENVIRONMENTS = ("bundle", "conda", "hatch", "pdm", "pipenv", "pixi", "poetry", "rye", "uv")
_LAUNCHERS = {runner.split()[0] for runner in spellings.RUNNERS} - {"python"}


def has_exceptions(rule: str) -> bool:
    return bool(re.search(_EXCEPTIONS, rule))


def sparing_what_it_prescribes(guard: Guard, rule: str) -> Guard:
    """A guard against `pytest` must not deny the `uv run pytest` that its rule asks for.

    One that also looks at arguments, a branch or earlier calls is not about a spelling.
    """
    if "command" not in guard or guard.keys() - {"command", "ask"}:
        return guard
    commands, rule = guard["command"], as_typed(rule)[:_LONGEST_RULE]
    takes_a_runner = any(one.split()[0] not in _LAUNCHERS for one in commands)
    is_against_bare_use = bool(re.search(_SPEAKS_OF_BARE_USE, rule))
    spared: list[str] = []
    for phrase in (one for part in _prescribing_parts(rule) for one in re.split("[`,()]", part)):
        words = re.findall(r"[\w./~@:-]*\w", phrase, re.ASCII)
        for start in range(len(words)):
            text = " ".join(words[start : start + _LONGEST_COMMAND])
            runner = _runner(text, is_against_bare_use) if takes_a_runner else ""
            if spelling := runner or _other_spelling(text, commands):
                spared.append(spelling)
                break
    return {**guard, "except": list(dict.fromkeys(spared))[:MOST_WORDS]} if spared else guard


def _prescribing_parts(rule: str) -> Iterator[str]:
    """A command counts as prescribed unless a word before or after it speaks against it."""
    ends = _SENTENCE_ENDS + r"|:\s" * bool(re.search(_SPEAKS_OF_BARE_USE, rule))
    for sentence in re.split(ends, rule):
        is_forbidden, start = False, 0
        for turn in re.finditer(_TURNS, sentence):
            part = sentence[start : turn.start()]
            if not is_forbidden:
                # In "use A, since B fails", only the last clause is condemned.
                is_order = bool(re.match(rf"(?i)\W*{_VERBS}", part))
                clauses = re.split(_CLAUSE_STARTS + "|," * is_order, part)
                yield " , ".join(clauses[:-1]) if turn.lastgroup == "condemns" else part
            is_forbidden, start = turn.lastgroup in ("forbids", "condemns"), turn.end()
        if not is_forbidden:
            yield sentence[start:]


def _other_spelling(text: str, commands: Sequence[str]) -> str:
    """How the text begins, if it runs one of the commands other than as the guard spells it."""
    runs, words = Runs(text, "/"), text.split()
    if not (found := Commands(commands, True).runs_among(runs)):
        return ""
    first = runs.all[0]
    if Commands(commands, False).runs_among(runs):
        is_own_copy = found[0] is first and not any("/" in one for one in commands)
        return first.path if is_own_copy else ""
    if found[0] is first:
        known = [other for one in commands for other in spellings.spellings_of(one)]
        fallback = words[0]
    else:
        known = sorted(spellings.RUNNERS, reverse=True)
        fallback = " ".join(words[: max(1, len(first.arguments) - len(found[0].arguments))])
    return next((one for one in known if spellings.starts_with(text, one)), fallback)


def _runner(text: str, is_against_bare_use: bool) -> str:
    """A runner that stands alone, as in "always go through `uv run`", is for every command."""
    for runner in spellings.RUNNERS:
        name = runner if spellings.starts_with(text, runner) else runner.split()[0]
        if spellings.starts_with(text, name) and (name == runner or name in _ENVIRONMENTS):
            stands_alone = text[len(name) :].split()[:1] in ([], ["for"], ["to"])
            if stands_alone or (is_against_bare_use and name == runner):
                return runner
    return ""
