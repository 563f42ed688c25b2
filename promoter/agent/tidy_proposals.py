"""Checks each of the model's decisions against the lines it quotes, and makes it a proposal."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from promoter.agent.answers import Answers, BadAnswer, check_grounded
from promoter.agent.guard_offers import checked_guard
from promoter.agent.tidy_subjects import Subjects
from promoter.editing.line_change import LineChange
from promoter.editing.proposed_changes import LessonChange
from promoter.hosts.claude_code.names import FEEDBACK, USER_FILE_IN_FULL
from promoter.lessons.lesson import GLOBAL, PROJECT
from promoter.text.live_markup import with_markup_of
from promoter.text.secrets import MASK
from promoter.text.shorten import shortened

FORMS: dict[str, tuple[set[str], set[str]]] = {
    "conflict": ({"with"}, {"quote", "with_quote", "rule", "with_rule"}),
    "merge": ({"into"}, {"quote", "rule"}),
    "reword": ({"rule"}, {"title", "quote"}),
    "retire": ({"reason"}, {"quote"}),
    "move": ({"through", "title", "rule", "quote"}, set()),
    "link": ({"title", "rule"}, set()),
    "global": (set(), {"title", "rule"}),
    "guard": ({"guard"}, {"quote"}),
}
_REACH = {"managed": 3, "user": 3, "global": 3, "parent": 2, "project": 1, "team": 1}
_LEAST_QUOTED = 8
_QUOTED_LENGTH = 300
_BULLET = r"\s*(?:(?:[-*+>]|#{1,6}|\d{1,3}[.)]) +)*(?:\[[ xX]\] +)?"
_LEADING_LINK = r"(?:\[[^\]]*\]\\?\([^)]*\) *[—–:-] *)?"
_IMPORT = r"(?<!\S)@([\w~./-]*\.md)\b"
_REMOVING = ("retire", "merge")
Decision = dict[str, Any]


class Proposal(NamedTuple):
    """`keeps` must stay for it to make sense, and `also` rewords that.

    Rivals are the two resolutions of one conflict.
    """

    summary: str
    changed: str
    change: LineChange | LessonChange
    keeps: str = ""
    is_rival: bool = False
    also: LineChange | LessonChange | None = None


def proposals(subjects: Subjects, decisions: Answers) -> list[Proposal]:
    """Conflicts first. What the user has declined before is left out."""
    checker = _Checker(subjects, decisions)
    found = [one for name, decision in decisions.items() for one in checker.read(name, decision)]
    gone = {
        one.changed
        for one in found
        if one.change.do in ("remove", "retire", "merge") and not one.is_rival
    }
    gone.update(*(subjects.removed_with(name) for name in gone if name in subjects.lines))
    for one in found:
        if not one.is_rival and one.keeps in gone:
            raise BadAnswer(
                f'"into" of {one.changed} must be another line or lesson, and one that stays'
            )
    reworded = [one.keeps for one in found if one.also]
    reworded += [one.changed for one in found if one.change.do == "reword" and not one.is_rival]
    reworded = [subjects.wrapped_with(one)[0] if one in subjects.lines else one for one in reworded]
    if lost := [name for name in reworded if name in gone]:
        raise BadAnswer(f"{lost[0]} is reworded, but goes with a line that is removed")
    if twice := [name for name in reworded if reworded.count(name) > 1]:
        raise BadAnswer(f'{twice[0]} is reworded twice; give one "rule" for it')
    found = [one for one in found if not _moves_a_line_in_question(one, found, subjects)]
    return sorted(found, key=lambda one: not one.is_rival)


def _moves_a_line_in_question(move: Proposal, found: list[Proposal], subjects: Subjects) -> bool:
    """Such a move waits for the next tidy, when what is to become of that line is settled."""
    change = move.change
    if not isinstance(change, LineChange) or change.do != "move":
        return False
    names = (name for one in found if one is not move for name in (one.changed, one.keeps))
    lines = (subjects.lines[name] for name in names if name in subjects.lines)
    return any(
        line.file == change.file and change.line <= line.number <= change.last for line in lines
    )


class _Checker:
    def __init__(self, subjects: Subjects, decisions: Answers) -> None:
        self.subjects, self.decisions = subjects, decisions
        self.lines, self.lessons = subjects.lines, subjects.lessons

    def read(self, name: str, decision: Decision) -> list[Proposal]:
        do = decision["do"]
        if name in self.subjects.notes:
            return [self._of_note(name, decision)]
        self._check_quote(name, decision.get("quote", ""))
        if do == "guard":
            if name not in self.subjects.broken:
                raise BadAnswer(f"{name} is not listed as broken, so it needs no guard")
            decision["guard"] = checked_guard(self.subjects.broken[name], decision["guard"])
            return []
        if do == "conflict":
            return self._conflict_resolutions(name, decision)
        if obstacle := self._obstacle(name, takes_it_away=do in ("retire", "merge")):
            raise BadAnswer(obstacle)
        if self.subjects.is_declined(name):
            return []
        if do == "merge":
            return [self._merge(name, decision["into"], decision.get("rule", ""))]
        if do == "reword":
            change = self._reworded(name, decision["rule"], decision.get("title", ""))
            return [Proposal(f"Reword {self._place(name)}", name, change)]
        if do == "retire":
            summary = f"Remove {self._place(name)}: {decision['reason']}"
            return [Proposal(summary, name, self._removed(name, decision["reason"]))]
        if do == "move" and name in self.lines:
            return [self._move(name, decision)]
        if do == "global" and name in self.lessons:
            summary = f"Move {name} to {USER_FILE_IN_FULL}"
            move = Proposal(summary, name, LessonChange("global", name))
            return [move] if self.lessons[name].target != GLOBAL else []
        raise BadAnswer(f'"{do}" cannot be done to {name}')

    def _conflict_resolutions(self, name: str, decision: Decision) -> list[Proposal]:
        other = self._other(name, decision["with"], "with")
        self._check_quote(other, decision.get("with_quote", ""))
        if self.subjects.is_declined(name) and self.subjects.is_declined(other):
            return []
        ways = []
        for holds, gives_way, key in ((other, name, "rule"), (name, other, "with_rule")):
            if self._obstacle(gives_way, takes_it_away=key not in decision):
                continue
            if gives_way in self.lines:
                rows = self.subjects.wrapped_with if key in decision else self.subjects.removed_with
                if holds in rows(gives_way):
                    continue
            change = (
                self._reworded(gives_way, decision[key], "", holds)
                if key in decision
                else self._removed(gives_way, f"it contradicts {self._place(holds)}")
            )
            summary = f"{self._quoted(holds)} holds, and not {self._quoted(gives_way)}"
            ways.append(Proposal(summary, gives_way, change, holds, is_rival=True))
        return ways

    def _merge(self, name: str, into: str, rule: str) -> Proposal:
        into = self._other(name, into, "into")
        if self._reach(name) > self._reach(into):
            raise BadAnswer(f"{name} reaches further than {into}; merge the other way")
        is_of_lessons = name in self.lessons and into in self.lessons
        if into in self.lessons and not self.subjects.workspace.lines.placement(self.lessons[into]):
            raise BadAnswer(f'"into" of {name} must be a lesson that still has its line')
        reason = f"{self._quoted(into)} says the same"
        change = LessonChange("merge", name, into) if is_of_lessons else self._removed(name, reason)
        if not rule:
            return Proposal(f"Remove {self._place(name)}: {reason}", name, change, into)
        if obstacle := self._obstacle(into, takes_it_away=False):
            raise BadAnswer(obstacle)
        summary = f"Join {self._place(name)} and {self._place(into)}"
        return Proposal(summary, name, change, into, also=self._reworded(into, rule, ""))

    def _move(self, name: str, decision: Decision) -> Proposal:
        first, last = self.lines[name], self.lines.get(decision["through"])
        if first.scope != "memory" or not last or last.file != first.file or last < first:
            raise BadAnswer(f'{name} and its "through" must be lines of MEMORY.md, in that order')
        moved = [line for line in self.lines.values() if first <= line <= last]
        if any(line.lesson for line in moved):
            raise BadAnswer(f"a lesson's line lies between {name} and {decision['through']}")
        self._check_wording(name, decision["rule"], " ".join(line.text for line in moved))
        change = LineChange(
            "move", first.file, first.number, last.number, decision["rule"], decision["title"]
        )
        return Proposal(f"Move {self._place(name)} to {last.number} into a note", name, change)

    def _of_note(self, name: str, decision: Decision) -> Proposal:
        note, rule = self.subjects.notes[name], decision.get("rule", "")
        file, title = self.subjects.label(note.path), decision.get("title", "")
        self._check_wording(name, rule, f"{note.description} {note.body}")
        if decision["do"] == "link" and note.path in self.subjects.lost:
            change = LineChange("link", note.path, text=rule, title=title)
            return Proposal(f"Link {file}, which nothing links", name, change)
        if decision["do"] == "global" and note.type == FEEDBACK and rule:
            change = LineChange("lift", note.path, text=rule, title=title or rule[:100])
            return Proposal(f"Give every project the rule of {file}", name, change)
        raise BadAnswer(
            f'{name} can be linked if it is lost, or made global with a "rule" if it is feedback'
        )

    def _reworded(
        self, name: str, rule: str, title: str, *sources: str
    ) -> LineChange | LessonChange:
        merged = [other for other, one in self.decisions.items() if one.get("into") == name]
        self._check_wording(name, rule, " ".join(map(self._evidence, (name, *sources, *merged))))
        if name in self.lessons:
            return LessonChange("reword", name, rule, title)
        lines = [self.lines[one] for one in self.subjects.wrapped_with(name)]
        first, last = lines[0], lines[-1]
        # The bullet with its checkbox, and an index line's link, are kept as they are.
        opening = re.match(f"{_BULLET}({_LEADING_LINK})", first.text)
        assert opening
        words = re.sub(rf"^\\?{_BULLET}{_LEADING_LINK if opening[1] else ''}", "", rule)
        joined = (self.lines[one] for one in merged if one in self.lines)
        held = " ".join(one.text for one in (*lines, *joined) if one.file == first.file)
        text = opening[0] + with_markup_of(held, words)
        block = self.subjects.extents(first.file).block_at(first.number - 1)
        if (
            block
            and block.kind in ("table", "row")
            and _column_separators(text) != _column_separators(first.text)
        ):
            raise BadAnswer(f"{name} is a row of a table, so its wording must keep each |")
        dead = {one[2] for one in self.subjects.workspace.loaded.dead_imports}
        for path in re.findall(_IMPORT, " ".join(one.text for one in lines)):
            if f"@{path}" not in text and not any(one.endswith(path.lstrip("~.")) for one in dead):
                raise BadAnswer(f"the wording of {name} must keep @{path}, which loads that file")
        return LineChange("reword", first.file, first.number, last.number, text)

    def _removed(self, name: str, reason: str) -> LineChange | LessonChange:
        if name in self.lessons:
            return LessonChange("retire", name, reason)
        return LineChange("remove", self.lines[name].file, self.lines[name].number)

    def _obstacle(self, name: str, takes_it_away: bool) -> str:
        if name in self.lessons:
            return f"{name} is pinned, so it stays" * (takes_it_away and self.lessons[name].pinned)
        if lesson := self.lines[name].lesson:
            return f"{name} is the line of {lesson}; name that"
        if self.lines[name].scope == "managed":
            return f"{name} is in a managed file, so it stays"
        going = self.subjects.removed_with(name) if takes_it_away else []
        if lessons := [self.lines[one].lesson for one in going if self.lines[one].lesson]:
            return f"the line of {lessons[0]} stands under {name}, so it stays"
        return self._would_remove_other_lines(name, going) if takes_it_away else ""

    def _would_remove_other_lines(self, name: str, going: list[str]) -> str:
        """A section or a fence goes only if each of its lines is meant to."""
        line = self.lines[name]
        block = self.subjects.extents(line.file).block_at(line.number - 1)
        if not block or block.kind not in ("section", "code", "html", "front_matter"):
            return ""
        named = (one for one in going if self.decisions.get(one, {}).get("do") in _REMOVING)
        rest = {*going} - {name, *named}
        rest = {one for one in rest if not self.lines[one].text.lstrip().startswith(("```", "~~~"))}
        first = next((one for one in going if one in rest), "")
        return first and f"{name} cannot go without {first}; remove both, or reword it"

    def _other(self, name: str, other: str, key: str) -> str:
        if other == name or not (other in self.lines or other in self.lessons):
            raise BadAnswer(f'"{key}" of {name} must be another line or lesson, and one that stays')
        return other

    def _check_quote(self, name: str, quote: str) -> None:
        """A wrong number would change the wrong line. A lesson's id cannot be off by one."""
        if name in self.lines:
            quoted, whole = _letters_of(quote), _letters_of(self.lines[name].text)
            if quoted not in whole or len(quoted) < min(_LEAST_QUOTED, len(whole)):
                raise BadAnswer(f"the quote of {name} must be a few words of that line, as written")

    def _check_wording(self, name: str, wording: str, evidence: str) -> None:
        if MASK in wording:
            raise BadAnswer(f"the wording of {name} holds {MASK}")
        check_grounded(name, wording, evidence)

    def _evidence(self, name: str) -> str:
        if name in self.lessons:
            return " ".join([self.lessons[name].text, *self.lessons[name].evidence.values()])
        wrapped = self.subjects.wrapped_with(name) if name in self.lines else []
        return " ".join(self.lines[one].text for one in wrapped)

    def _reach(self, name: str) -> int:
        if name in self.lines:
            return _REACH.get(self.lines[name].scope, 0)
        return 0 if self.lessons[name].target == PROJECT else _REACH[self.lessons[name].target]

    def _place(self, name: str) -> str:
        line = self.lines.get(name)
        return f"{self.subjects.label(line.file)}:{line.number}" if line else name

    def _quoted(self, name: str) -> str:
        text = self.lines[name].text.strip() if name in self.lines else self.lessons[name].text
        return f'{self._place(name)} "{shortened(text, _QUOTED_LENGTH)}"'


def _column_separators(row: str) -> int:
    return row.count("|") - row.count("\\|")


def _letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, text.replace("&lt;", "").replace("&gt;", "").lower()))
