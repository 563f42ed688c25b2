"""A lesson's note: the host's front matter, with our facts under `metadata`, then the evidence."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from promoter import clock, disk
from promoter.hosts.claude_code.names import FEEDBACK
from promoter.lessons import guard
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM, Lesson, Source
from promoter.text.document import BOM, line_ending
from promoter.text.inert import inert, inert_title, printable
from promoter.text.secrets import masked

FORMAT = 1
_LABELS = {
    "problem": "About",
    "error": "Error",
    "cause": "Why",
    "fix": "How to apply",
    "action": "Action",
    "context": "Applies to",
    "resolution": "Resolution",
    "signature": "Signature",
    "pattern": "Pattern-Key",
}
_OPTIONAL = (
    "cites",
    "pinned",
    "retired",
    "reason",
    "reworded",
    "team-file",
    "project-id",
    "guard",
    "their-file",
)
_NOTHING = ("", "~", "null", "false")
_PARAGRAPH = r"(?m)^\*\*([\w -]{1,20}):\*\* (.*(?:\n {4}.*)*)"


class NewerFormat(ValueError):
    """The note is sound, but a later version wrote it."""


class OtherNote(NamedTuple):
    """A note that is not ours: Claude's own, or the older plugin's."""

    path: str
    name: str
    description: str
    type: str
    body: str


def read_note(text: str, path: str) -> Lesson | OtherNote:
    """Raises ValueError, with the cause, for a note that cannot be understood."""
    head, body = _parse(text)
    nested = head.get("metadata")
    facts = {**head, **(nested if isinstance(nested, dict) else {})}
    name, description = (str(facts.get(key) or "")[:1000] for key in ("name", "description"))
    if "lesson-id" not in facts:
        note_type = str(facts.get("type", ""))
        return OtherNote(path, inert(name), inert(description), note_type, masked(body[:4000]))
    version = str(facts.get("format"))
    if version.isdecimal() and int(version) > FORMAT:
        raise NewerFormat(f"it has format {version}; upgrade promote-memory")
    if version != str(FORMAT) or not description:
        raise ValueError("its `format` or `description` is missing")
    facts = {k: v for k, v in facts.items() if k not in _OPTIONAL or str(v).lower() not in _NOTHING}
    try:
        lesson = Lesson(
            id=inert(str(facts["lesson-id"])),
            path=path,
            kind=str(facts["kind"]),
            title=inert_title(str(facts["title"])),
            rule=inert(description),
            target=facts["target"],
            project=str(facts["source-project"]),
            promoted=str(facts["promoted"]).replace(" ", "T"),
            evidence=_read_evidence(masked(body)),
            sources=tuple(_read_source(line) for line in _listed(facts, "sources")),
            cites=tuple(map(str, _listed(facts, "cites"))),
            weight=int(facts.get("weight", 0)),
            pinned=str(facts.get("pinned")).lower() in ("true", "yes", "on"),
            retired=str(facts.get("retired") or "")[:10],
            reason=inert(str(facts.get("reason") or "")),
            reworded=str(facts.get("reworded") or "").replace(" ", "T"),
            team_file=str(facts.get("team-file") or ""),
            project_id=str(facts.get("project-id") or ""),
            guard=_read_guard(facts.get("guard")),
            their_file=str(facts.get("their-file") or ""),
        )
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"its metadata is incomplete ({error})") from error
    if lesson.target not in (PROJECT, GLOBAL, TEAM) or not clock.is_day(lesson.promoted[:10]):
        raise ValueError("its `target` or `promoted` is not valid")
    if lesson.team_file and not disk.stays_in_work_tree(lesson.team_file):
        raise ValueError("its `team-file` lies outside the repository")
    return lesson


def render_note(lesson: Lesson, existing: str = "", written: Lesson | None = None) -> str:
    """Keys, comments and text that someone else put in the existing note stay.

    `written` has the evidence as we wrote it, which alone may be replaced outright.
    """
    from promoter.lessons import front_matter

    yaml_text, body = front_matter.split(printable(existing))
    try:
        head = front_matter.load(yaml_text)
    except ValueError:
        yaml_text, head = "", {}
    nested = head.get("metadata")
    others = nested if isinstance(nested, dict) else {}
    facts = {
        "type": FEEDBACK,
        "source-project": lesson.project,
        "source-id": lesson.sources[0].id or lesson.sources[0].handle if lesson.sources else "",
        "format": FORMAT,
        "lesson-id": lesson.id,
        "kind": lesson.kind,
        "title": lesson.title,
        "target": lesson.target,
        "promoted": lesson.promoted,
        "weight": lesson.weight,
        # One string a source: the host rewrites front matter, and reads 12e45678 as a number.
        "sources": [" ".join(part or "-" for part in source) for source in lesson.sources],
        "cites": list(lesson.cites),
        "pinned": lesson.pinned,
        "retired": lesson.retired,
        "reason": lesson.reason,
        "reworded": lesson.reworded,
        "team-file": lesson.team_file,
        "project-id": lesson.project_id,
        "guard": lesson.guard,
        "their-file": lesson.their_file,
    }
    metadata = {k: v for k, v in {**others, **facts}.items() if v or k not in _OPTIONAL}
    slug = "-".join(re.findall(r"[^\W_]+", lesson.title.lower())[:8])[:60] or lesson.id
    wanted = {"name": slug, **head, "description": lesson.rule, "metadata": metadata}
    wanted["name"] = wanted["name"] or slug
    body = _body(lesson.evidence, body, written.evidence if written else {})
    text = f"---\n{front_matter.updated(yaml_text, wanted)}---\n\n{body}".rstrip() + "\n"
    return BOM * existing.startswith(BOM) + text.replace("\n", line_ending(existing))


def own_lines(lesson: Lesson, written: Lesson | None) -> set[str]:
    """The lines that its note would have if nobody else had written in it."""
    words = written or lesson._replace(title="", rule="", evidence={})
    untouched = lesson._replace(title=words.title, rule=words.rule, evidence=words.evidence)
    return set(plain_lines(render_note(untouched)))


def plain_lines(text: str) -> list[str]:
    """Without the indentation or quoting that a line gains when it is carried along."""
    lines = (line.lstrip(f"{BOM}> \t").rstrip() for line in text.split("\n"))
    return [line for line in lines if line]


def _parse(text: str) -> tuple[dict[str, Any], str]:
    from promoter.lessons import front_matter

    yaml_text, body = front_matter.split(printable(text.replace("\r\n", "\n").replace("\r", "\n")))
    try:
        head = front_matter.load(yaml_text)
    except ValueError:
        if "lesson-id" in text:
            raise
        return {}, printable(text)
    if not head and re.search(r"(?m)^\W{0,8}lesson-id:", body):
        raise ValueError("its front matter is not at the top, between two lines of `---`")
    return head, body


def _listed(facts: dict[str, Any], key: str) -> list[str]:
    values = facts.get(key) or []
    return [values] if isinstance(values, str) else list(values)


def _read_guard(given: object) -> guard.Guard | None:
    """A damaged guard does not run, and `status` misses it among the accepted ones."""
    try:
        return guard.checked(given) if given else None
    except ValueError:
        return None


def _read_source(line: str) -> Source:
    return Source(*("" if part == "-" else part for part in line.split(" ", 4)))


def _read_evidence(body: str) -> dict[str, str]:
    fields = {label: field for field, label in _LABELS.items()}
    found = re.findall(_PARAGRAPH, body)
    return {
        fields[label]: "\n".join(line.rstrip() for line in text.split("\n    "))
        for label, text in found
        if label in fields
    }


def _body(evidence: dict[str, str], body: str, written: dict[str, str]) -> str:
    """A paragraph that someone edited stays, as a quotation below the one that replaces it."""
    if body in ("", _render_evidence(written)):
        return _render_evidence(evidence)
    found = _read_evidence(masked(body))
    for field, label in _LABELS.items():
        new, old, ours = (
            _render_evidence({field: texts.get(field, "")}) for texts in (evidence, found, written)
        )
        if new == old:
            continue
        if new:
            body = body.replace(f"\n\n{_quoted(new)}", "")
        matches = [match for match in re.finditer(_PARAGRAPH, body) if match[1] == label]
        if not matches:
            body = f"{body}\n\n{new}"
        for match in reversed(matches[-1:] if new else matches):
            kept = "" if match[0] == ours else _quoted(match[0])
            replacement = f"{new}\n\n{kept}".strip()
            body = body[: match.start()] + replacement + body[match.end() :]
    return body.strip()


def _quoted(paragraph: str) -> str:
    return "> " + paragraph.replace("\n", "\n> ")


def _render_evidence(evidence: dict[str, str]) -> str:
    paragraphs = []
    for field, label in _LABELS.items():
        lines = [line for line in evidence.get(field, "").split("\n") if line.strip()]
        if lines:
            paragraphs.append(f"**{label}:** " + "\n    ".join(map(_inert_line, lines)).lstrip())
    return "\n\n".join(paragraphs)


def _inert_line(line: str) -> str:
    """Keeps the indentation and fences that code needs."""
    if re.fullmatch(r"\s{0,12}```\w{0,20}", line):
        return line
    return " " * (len(line) - len(line.lstrip())) + inert(line)


def render_plain_note(name: str, description: str, body: str) -> str:
    """A note as Claude would write it, for text that is no lesson."""
    import yaml

    head = {"name": name, "description": description, "metadata": {"type": "project"}}
    front_matter = yaml.safe_dump(head, allow_unicode=True, sort_keys=False, width=10_000)
    return f"---\n{front_matter}---\n\n{body}\n"
