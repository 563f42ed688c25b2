"""Whether an entry is about one project or about all of them."""

from __future__ import annotations

import re
from typing import NamedTuple

from promoter.lessons.lesson import Scope

_CUES = ("project", "repo", "universal", "项目", "項目", "通用")
_EVERYWHERE = (
    r"(?P<before>(?:\S{1,30} ){0,5})(?P<amount>all|any|every) (?:of )?(?:my |our |your )?"
    r"(?:future |other |new )?(?:projects?|repos?|repositor(?:y|ies))(?![\w'/-])(?P<after>.{0,40})"
)
_NOT_APPLICABLE = (
    r"(?:\bnot|n't|\bnever) (?:\w+ )?(?:(?:appl\w+|true|valid|hold|meant|suit\w+|work|need\w*) )?"
    r"(?:for |to |in |on |across )?(?:just )?$"
)
_STILL_GENERAL = (
    r"$| (?:that|which|where|with|using|should|must|needs?|i|we|you|and|not|regardless|always"
    r"|never|before|after|when|use|run)\b"
)
_UNIVERSAL = (
    r"(?:^|\b(?:(?:this|it|rule|lesson|fix) is|it's) )universal$"
    r"|\b(?:appl\w+ universally|universally (?:appl|true))"
    r"|\buniversal (?:rule|lesson|principle|habit|practice|advice|fix)\b"
)
_CHINESE = (
    r"(?:所有|任意|任何|每个|全部)的?[项項]目(?!文件|成员|依赖|列表|目录|配置|数据)"
    r"|(?:^|是|都|均|目)通用(?:的?$|于)|通用的?(?:规则|经验|做法|原则|实践|场景|教训)"
)
_CHINESE_NEGATION = (
    r"(?:不|非|未必)(?:是|适用|适合|针对|用|一定|能|太|具备)?[于对]?$"
    r"|[下中里内]的$|(?:本|该|这个)(?:仓库|工作区).?$"
)
_CLAUSE_END = r"[,;:()\n，。；：、（）—]|[.!](?: |$)| - "
_ONLY_HERE = (
    r"\bthis (?:project|repo|service) only|(?<!not )only (?:in |for )?this (?:project|repo)"
    r"|projects: no\b|(?<!不)[仅只](?:限|适用于)?本项目|本项目通用|项目[都均]?不适用"
)
_HOLDS = (
    r"^(?:(?:in|for|on) )?(?:all|any|every|universal)|\b(?:appl|affect|happen|occur|true|hold|same"
    r"|common|universal)|适用|通用|^(?:所有|任意|任何)|项目[中里]?[都均]"
)
_SCOPE_WORDS = (
    r"\b(?:all|any|every|this|my|our|not|only|for|in|on|to|of|across|appl(?:y|ies|icable)|projects?"
    r"|repos?|repositor(?:y|ies)|universal(?:ly)?)\b|\W|[所有任意何每个全部的本项項目通用适于不都均]"
)
_EVERYDAY = frozenset(
    """app apps api web site website server client backend frontend service services core main
    code src lib library project projects proj repo test tests demo tool tools utils docs notes
    data work home blog shop store config scripts build database cache memory requests click next
    express rich debug open path time log request commander black coverage six async got cookie
    glob mock packaging wheel schedule chalk bytes http url json test-utils parent common git npm
    pip""".split()
)


class Identity(NamedTuple):
    paths: tuple[str, ...]
    names: set[str]
    stack: set[str]


def declared_scope(value: str) -> Scope | None:
    """What a `Scope:` field asks for. Anything short of everywhere means this project."""
    word = value.lower().strip("*`. 。")
    if word in ("global", "user", "all", "general", "全局") or states_general_scope(word):
        return "global"
    return "project" if word else None


def states_general_scope(text: str, describes: bool = False) -> bool:
    """A text that `describes` what went wrong must say outright that it holds everywhere."""
    text = text[:2000].lower()
    if not any(cue in text for cue in _CUES) or re.search(_ONLY_HERE, text):
        return False
    text = re.sub(r"`[^`]*`|[*\"“”]|[\u2600-\u27bf\U0001f300-\U0001faff]", "", text).replace(
        "’", "'"
    )
    clauses = (" ".join(part.split()) for part in re.split(_CLAUSE_END, text))
    return any(_is_general(c) and (not describes or re.search(_HOLDS, c)) for c in clauses)


def is_only_about_scope(text: str) -> bool:
    """True of "all projects", but not of "docs-only changes in all projects"."""
    text = text.lower()
    return (
        len(text) < 80 and any(cue in text for cue in _CUES) and not re.sub(_SCOPE_WORDS, "", text)
    )


def mention_of_project(text: str, identity: Identity) -> str:
    """How the text points at this project, if it does."""
    if any(re.search(re.escape(path) + r"(?![\w-])", text) for path in identity.paths):
        return "the project's path"
    lowered = text.lower()
    for name in sorted(identity.names | identity.stack):
        if name in lowered and _is_named(name, text, name in identity.names):
            return f"the project ({name})" if name in identity.names else f"its stack ({name})"
    return ""


def _is_general(clause: str) -> bool:
    english = re.search(rf"(?<!\S){_EVERYWHERE}", clause) if " " in clause else None
    if english:
        before, after = english["before"], english["after"]
        is_denied = re.search(_NOT_APPLICABLE, before) or (
            english["amount"] != "any" and re.search(r"\b(?:not|unlike|except)\b|n't", before)
        )
        is_a_place = not before or re.search(
            r"\b(?:in|for|to|across|on|of|or|and|affects) $", before
        )
        if is_a_place and not is_denied and re.match(_STILL_GENERAL, after):
            return True
    if re.search(_UNIVERSAL, clause) and not re.search(r"\b(?:not|no)\b|n't|non-", clause):
        return True
    chinese = None if clause.isascii() else re.search(_CHINESE, clause)
    if not chinese:
        return False
    before = clause[: chinese.start() + chinese[0].startswith("是")]
    return not re.search(_CHINESE_NEGATION, before[-10:])


def _is_named(name: str, text: str, is_project: bool) -> bool:
    word = rf"(?<![A-Za-z0-9_-]){re.escape(name)}(?![A-Za-z0-9_-])"
    if name not in _EVERYDAY and len(name) > 2:
        return bool(re.search(word, text, re.IGNORECASE))
    noun = "project|repo|repository" if is_project else "library|package|module"
    as_a_name = rf"`{re.escape(name)}`|(?i:{word}(?: (?:{noun})\b|\.js))"
    as_a_product = "" if is_project else rf"|(?<=[a-z] ){re.escape(name.capitalize())}\b"
    return bool(re.search(as_a_name + as_a_product, text))
