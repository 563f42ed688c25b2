"""Titles for a lesson's line: without a heading's markup, and without saying the rule twice."""

from __future__ import annotations

import re

from promoter.text import words

_NO_TOPIC = frozenset(
    """a after all always an and any are as at avoid be because before but by can do does don't
    each ensure ever every first for from has have if in instead into is it its keep make must
    need needs never no not of on only or over prefer rather run should so sure than that the
    their them then these this to under unless use using via was we were when whenever while will
    with without you your jamais ne toujours quand le la les un une de""".split()
)
_CJK_DIRECTIVE = (
    r"必须|必須|不要|不能|不得|禁止|务必|应该|避免|一定要|始终|总是|使用|必ず|[，。：；、はを]"
)
# A cross or a ban sign is left, since it reverses the words after it.
_ORNAMENTS = r"^(?:(?![❌❎✖✗✘⛔🚫🛑🙅👎])[\u2600-\u27bf\u2b50\ufe0f\U0001f300-\U0001faff]\s*)+"
_LONE_BOLD = r"(`[^`]*`)|(?<![\w/*])\*\*(?=[A-Z`]|[^\x00-\x7f])|(?<=[\w`])\*\*(?=[:：\s]|$)"


def undecorated(title: str) -> str:
    title = re.sub(_ORNAMENTS, "", title)
    return re.sub(_LONE_BOLD, lambda match: match[1] or "", title) if "**" in title else title


def echoes(title: str, rule: str) -> bool:
    """Whether the title was taken from the rule, and so must change with it."""
    return rule.startswith(title.rstrip("…")) or title == topic(rule)


def topic(rule: str) -> str:
    """A few of the rule's own words, to name a lesson that has no title."""
    if words.has_cjk(rule[:20]):
        rule = " ".join(re.split(_CJK_DIRECTIVE, rule[:100]))
    tokens = re.findall(r"`[^`]*`|[^\s`]+", rule[:400])
    most = min(max(len(tokens) // 2, 1), 3)
    found: list[str] = []
    for token in tokens:
        bare = token.lstrip('("“').rstrip(',.;:!?)"”')
        if bare.lower() not in _NO_TOPIC and re.search(r"\w", bare) and len(bare) <= 40:
            found.append(bare)
            if len(found) == most or not token.endswith(bare) or words.has_cjk(bare):
                break
        elif found:
            break
    name = " ".join(found)
    return name[: max(len(name) // 2, 4)] if name == rule.strip() and words.has_cjk(name) else name
