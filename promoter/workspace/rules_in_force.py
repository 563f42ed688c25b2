"""The rules in the loaded text, whoever wrote them."""

from __future__ import annotations

import os
import re
from functools import lru_cache
from typing import NamedTuple

from promoter import disk
from promoter.hosts.claude_code import loading
from promoter.hosts.claude_code.loaded_text import LoadedFile
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import GLOBAL, PROJECT, SCOPES, TEAM, Lesson, Scope
from promoter.lessons.target import Target
from promoter.rules.conflicts import contradicts
from promoter.rules.scope import states_general_scope
from promoter.rules.wording import OUR_ASIDE
from promoter.text.document import BOM
from promoter.text.inert import inert
from promoter.workspace.files import ProjectFiles
from promoter.workspace.lesson_lines import LessonLines

_MARKER = r"(?:[-*+>]\s+|\d{1,3}[.)]\s+)*"
# A heading, a fence, a ruler, or nothing but an import, a tag, a bare link or a contents entry.
_SAYS_NOTHING = (
    rf"#.*|```.*|~~~.*|[\W_]*|{_MARKER}"
    r"(?:@\S+|</?[\w-]+>|\[[^\]]*\]\(#[^)]*\)|\[\S{1,60}\]\(\S{1,200}\))"
)


class Rule(NamedTuple):
    """`claim` is the part that instructs. `lesson` is None for a line that is not ours.

    `where` is a lesson's id, or else an absolute path and a line.
    A rule that `is_deferred` loads only once Claude reads a file that its `paths:` match.
    """

    where: str
    text: str
    claim: str
    lesson: Lesson | None
    scope: Scope
    occasion: str = ""
    problem: str = ""
    file: str = ""
    line: int = 0
    short_where: str = ""
    is_deferred: bool = False

    @property
    def is_only_offered(self) -> bool:
        return not (self.lesson or self.file)

    def contradicts(self, other: Rule) -> bool:
        occasions, problems = (self.occasion, other.occasion), (self.problem, other.problem)
        return contradicts(self.claim, other.claim, occasions, problems)


def rule_of(lesson: Lesson) -> Rule:
    claim = re.sub(OUR_ASIDE, "", lesson.rule)
    if "action" in lesson.evidence:
        claim = f"{lesson.title}; {claim}"
    context = lesson.evidence.get("context", "")[:200]
    occasion = "" if not context or states_general_scope(context) else context
    problem = lesson.title if {"cause", "error"} & lesson.evidence.keys() else ""
    claim = "" if lesson.lacks_a_fix else claim
    return Rule(lesson.id, lesson.text, claim, lesson, lesson.target, occasion, problem)


def offered_rule(item_id: str, text: str) -> Rule:
    """One that waits in the inbox."""
    return Rule(item_id, text, text, None, PROJECT)


def rules_in_force(lines: LessonLines) -> list[Rule]:
    """Targets are taken as `lines` has them, with the changes of this run."""
    files, rules = lines.files, []
    for target in _targets(lines):
        ours = {
            placement.row: (name, placement) for name, placement in lines.placements(target).items()
        }
        for index in target.layout.shown:
            if index in target.layout.fenced:
                continue
            name, placement = ours.get(index, ("", None))
            if placement and not placement.is_edited:
                rules.append(rule_of(lines.lessons[name]))
            elif not (text := _statement(target.lines[index])):
                continue
            elif placement:
                rules.append(Rule(name, text, text, lines.lessons[name], target.scope))
            elif index in target.loaded and not files.obstacle(target.path):
                rules.append(_their_rule(files.project, target.path, index + 1, text, target.scope))
    return rules + _rules_in(files.loaded.files, lines)


def rules_that_may_load(lines: LessonLines) -> list[Rule]:
    """All that a lesson must not contradict: also the rules that `paths:` defers."""
    deferred = _rules_in(deferred_files(lines.files), lines)
    return [*rules_in_force(lines), *(rule._replace(is_deferred=True) for rule in deferred)]


def deferred_files(files: ProjectFiles) -> list[LoadedFile]:
    """The rule files with `paths:`, as they will load."""
    found = []
    for path in files.loaded.deferred:
        lines = [line.rstrip("\r") for line in files.text(path).removeprefix(BOM).split("\n")]
        layout = loading.layout(lines)
        shown = {row + 1: line for row, line in loading.as_loaded(lines, layout.shown).items()}
        fenced = frozenset(row + 1 for row in layout.fenced)
        is_the_users = disk.is_inside(path, os.path.realpath(files.project.config))
        found.append(LoadedFile(path, "user" if is_the_users else "project", shown, fenced, 0))
    return found


def _rules_in(loaded: list[LoadedFile], lines: LessonLines) -> list[Rule]:
    """Of the files that are no target."""
    files, rules = lines.files, []
    taken = {os.path.realpath(target.path) for target in _targets(lines)}
    for file in loaded:
        scope: Scope = GLOBAL if file.scope in ("managed", "user") else PROJECT
        if os.path.realpath(file.file) not in taken and not files.leads_outside(file.file):
            rules += [
                _their_rule(files.project, file.file, number, text, scope)
                for number, line in file.lines.items()
                if number not in file.fenced and (text := _statement(line))
            ]
    return rules


def _targets(lines: LessonLines) -> list[Target]:
    targets = (lines.target(scope) for scope in SCOPES)
    return [one for one in targets if one.scope != TEAM or not lines.files.leads_outside(one.path)]


@lru_cache(maxsize=8192)
def _statement(line: str) -> str:
    line = line.strip()[:2000]
    if re.fullmatch(_SAYS_NOTHING, line):
        return ""
    plain = re.sub(r"\]\([^()\s]{1,200}\)", "", re.sub(f"^{_MARKER}", "", line))
    return inert(plain[:400].replace("[", "").replace("]", ""))


def _their_rule(project: Project, path: str, line: int, text: str, scope: Scope) -> Rule:
    short_where = f"{_short_path(project, path)}:{line}"
    return Rule(
        f"{path}:{line}", text, text, None, scope, file=path, line=line, short_where=short_where
    )


def _short_path(project: Project, path: str) -> str:
    """The same in every home, which the path of the memory directory is not."""
    if path == project.memory_md:
        return os.path.basename(path)
    for folder, sign in ((project.tree, "."), (project.context.home, "~")):
        if disk.is_inside(path, folder):
            return sign + path[len(folder) :]
    return path


def conflict_with(rule: Rule, others: list[Rule]) -> tuple[Rule, str] | None:
    """The first rule that it contradicts, and both texts."""
    for other in others if rule.claim else ():
        if rule.contradicts(other):
            return other, f'"{rule.text}" contradicts {other.where}: "{other.text}"'
    return None
