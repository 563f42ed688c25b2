"""Words a lesson without a model: a title that says when, and a rule that says what to do."""

from __future__ import annotations

import re

from promoter.rules.scope import is_only_about_scope
from promoter.rules.titles import topic, undecorated
from promoter.text import words
from promoter.text.imperative import is_imperative, states_a_rule
from promoter.text.inert import inert, inert_title
from promoter.text.shorten import headline, sentences, shortened

AIM = 200
MOST = 240
NEVER_OVER = 275
_SHORT_CODE = 160
SEE_NOTE = "too long for a line; the note has it"
OUR_ASIDE = r" ?[(（](?:cause: |原因：|fix not confirmed).*"
CONDITION = (
    r"(?i)\b(?:when(?:ever)?|if|unless|except|only|before|after|until|while|once|quand|si)\b"
    r"|如果|除非|[时時前后後]|場合"
)
EXCEPTION = (
    r"(?i)(?:^|[.!;,:—(]\s*|\n\W*)((?:but (?:not|never|only)|unless|except|exception:"
    r"|(?:never|not|only) (?:on|in|for|when|if|against|during)"
    r"|(?:never|do not|don't|only) \w+ (?:this|that|it) (?:on|in|for|when|if))(?: [^\s.;]+){1,5})"
    r"|((?-i:NEVER) (?:on|in|for|when|if)(?: [^\s.;]+){1,5}|除非..|但不..)"
)
_LINK = r"(`[^`]*`)|(?<![\w\]])!?\[([^\[\]]{1,200})\]\(([^()\s]{1,300})\)"


def word(evidence: dict[str, str], is_error: bool, occurrences: int) -> tuple[str, str]:
    problem, cause, fix, action, context = (
        flattened(evidence.get(name, ""))
        for name in ("problem", "cause", "fix", "action", "context")
    )
    if is_error:
        title = problem or flattened(evidence.get("error", "")) or cause
        rule = fix or _no_fix_yet(occurrences, title)
        aside = cause if cause != title else ""
        aside = aside and ("原因：" if words.has_cjk(aside) else "cause: ") + aside
    else:
        if is_only_about_scope(context):
            context = ""
        title, rule, aside = _learning(problem, fix, action, context)
    title = undecorated(title)
    if not title or words.key(title) == words.key(rule):
        title = topic(rule)
    title, rule = _fitted(title, rule, is_learning=not is_error)
    if aside and len(title + rule + aside) <= AIM:
        is_chinese = words.has_cjk(aside)
        rule = rule.rstrip(".。") + ("（{}）" if is_chinese else " ({})").format(
            aside.rstrip(".。")
        )
    return inert_title(title.rstrip(".。:：")) or "Lesson", inert(rule)


def flattened(markdown: str) -> str:
    """Prose on one line. Short code stays, as a code span; tables and long code do not."""
    pieces: list[str] = []
    code: list[str] = []
    for index, part in enumerate(re.split(r"(?m)^ {0,8}(?:```|~~~)[^`\n]*$", markdown[:4000])):
        lines = [line for line in map(str.strip, part.split("\n")) if line]
        if index % 2:
            code = _recommended(lines)
            _add_code(pieces, code)
        else:
            for line in lines:
                _add_prose(pieces, line)
    if code and not pieces:
        return f"`{code[0].replace('`', '')}` … (the entry has the rest)"
    return " ".join(" ".join(pieces).split()).rstrip(":：")


def from_its_rule(prose: str) -> str:
    """From the first sentence that instructs, since what went wrong usually comes before it."""
    found = sentences(" ".join(prose.split())) if "```" not in prose else []
    start = next((i for i, sentence in enumerate(found) if states_a_rule(sentence)), 0)
    return " ".join(found[start:]) if start else prose


def _recommended(code: list[str]) -> list[str]:
    """Without comments, and without what a comment calls wrong."""
    kept, is_wrong = [], False
    for line in code:
        if not line.startswith(("#", "//", "-- ")):
            kept += [] if is_wrong else [line]
        elif verdict := re.search(
            r"(?i)(wrong|bad|before|don't|\bng\b|❌|错误)|right|good|correct|after|\bok\b|✅|正确",
            line,
        ):
            is_wrong = bool(verdict[1])
    return kept


def _add_code(pieces: list[str], code: list[str]) -> None:
    joined = "".join(line + (" " if line[-1] in ":;{,\\" else "; ") for line in code).rstrip("; ")
    if 0 < len(code) <= 4 and len(joined) <= _SHORT_CODE and "`" not in joined:
        pieces.append(f"`{joined}`")
    elif pieces and pieces[-1][-1] in ":：":
        pieces[-1] = pieces[-1][:-1] + ("." if pieces[-1][-1] == ":" else "。")


def _add_prose(pieces: list[str], line: str) -> None:
    if line.startswith("|"):
        return
    item = re.match(r"(?:[-*+>]|\d{1,3}[.)]) +", line)
    if pieces and pieces[-1][-1] not in ".,:;!?。，：；":
        is_short = len(pieces[-1]) < 50
        if item:
            pieces[-1] += ";" if pieces[0][-1] in ":：" or is_short else "."
        elif is_short and line[0].isupper():
            pieces[-1] += "."
    pieces.append(_unemphasised(line[item.end() :] if item else line) or "-")


def _unemphasised(line: str) -> str:
    if "](" in line:
        line = re.sub(_LINK, lambda match: match[1] or f"{match[2]} ({match[3]})", line)
    return re.sub(
        r"(?<![/*`\w])\*\*(?=[^\s/*])((?:[^*]|\*(?!\*)){1,400})\*\*", r"\1", line, flags=re.ASCII
    )


def _no_fix_yet(occurrences: int, title: str) -> str:
    if words.has_cjk(title):
        return f"已出现 {occurrences} 次，暂无解决方案 (no fix yet)"
    return f"seen {occurrences} times, no fix yet"


def _learning(problem: str, fix: str, action: str, context: str) -> tuple[str, str, str]:
    if not action and not problem and len(context) > 90 and states_a_rule(context):
        action = context
    if action:
        fits = len(fix) + len(sentences(action)[0]) <= MOST
        return (fix, action, "") if fits or not states_a_rule(fix) else ("", fix, "")
    if problem and words.key(problem) != words.key(fix):
        return problem, fix, context
    return (context, fix, "") if 0 < len(context) <= 90 else ("", fix, context)


def _stands_for(title: str, rule: str) -> bool:
    """Whether a heading instructs as the rule does, with no condition lost."""
    is_conditional = re.search(CONDITION, "".join(sentences(rule)[:1]))
    is_whole = re.search(CONDITION, title) if is_conditional else len(title.split()) > 3
    return bool(is_whole) and is_imperative(title) and len(title) <= AIM


def _fitted(title: str, rule: str, is_learning: bool) -> tuple[str, str]:
    """An imperative heading, whole, is better than a rule that had to be cut."""
    short_title = first_clause = headline(title, 110)
    short_rule = shortened(rule, min(max(AIM - len(short_title), 135), 150))
    is_needed_whole = "…" in short_rule or re.search(EXCEPTION, rule)
    if len(rule) <= (MOST if is_needed_whole else AIM - len(short_title)):
        short_rule = rule
    if is_learning and short_rule != rule and not states_a_rule(short_rule):
        short_rule = shortened(from_its_rule(rule), 150)
    is_poor = len(short_title + short_rule) > MOST or "…" in short_rule
    if is_poor and is_learning and _stands_for(title, rule):
        return topic(title), title
    for most, least in ((MOST, 65), (NEVER_OVER, 35)):
        if len(short_title + short_rule) > most:
            short_title = headline(title, max(AIM - len(short_rule), least))
    if "…" in short_title and len(first_clause + short_rule) <= NEVER_OVER:
        short_title = first_clause
    if "…" in short_title and "…" not in title and re.match(CONDITION, short_rule):
        short_title = topic(short_rule)
    return short_title if short_title != "…" else "", short_rule if short_rule != "…" else SEE_NOTE
