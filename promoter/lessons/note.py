"""A lesson's note: the host's front matter, with our facts under `metadata`, then the evidence."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from promoter import clock, disk
from promoter.hosts.claude_code.names import FEEDBACK
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM, Lesson, Source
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
_OPTIONAL = ("cites", "pinned", "retired", "reason", "reworded", "team-file", "project-id")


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
    if facts.get("format") != FORMAT:
        raise ValueError(f"it has format {facts.get('format')}; upgrade promote-memory")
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
            sources=tuple(_read_source(line) for line in facts.get("sources") or ()),
            cites=tuple(map(str, facts.get("cites") or ())),
            weight=int(facts.get("weight", 0)),
            pinned=facts.get("pinned") is True,
            retired=str(facts.get("retired") or "")[:10],
            reason=inert(str(facts.get("reason") or "")),
            reworded=str(facts.get("reworded") or "").replace(" ", "T"),
            team_file=str(facts.get("team-file") or ""),
            project_id=str(facts.get("project-id") or ""),
        )
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"its metadata is incomplete ({error})") from error
    if lesson.target not in (PROJECT, GLOBAL, TEAM) or not clock.is_day(lesson.promoted[:10]):
        raise ValueError("its `target` or `promoted` is not valid")
    if lesson.team_file and not disk.stays_in_work_tree(lesson.team_file):
        raise ValueError("its `team-file` lies outside the repository")
    return lesson


def render_note(lesson: Lesson, existing: str = "") -> str:
    """Keys and text that someone else put in the existing note stay."""
    import frontmatter

    head, body = _parse(existing)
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
    }
    metadata = {k: v for k, v in {**others, **facts}.items() if v or k not in _OPTIONAL}
    slug = "-".join(re.findall(r"[^\W_]+", lesson.title.lower())[:8])[:60] or lesson.id
    post = frontmatter.Post(_body(lesson.evidence, body))
    post.metadata = {"name": slug, **head, "description": lesson.rule, "metadata": metadata}
    return str(frontmatter.dumps(post, sort_keys=False, width=10_000)) + "\n"


def holds_other_text(lesson: Lesson, text: str) -> bool:
    return _parse(text)[1] not in ("", _parse(render_note(lesson))[1])


def _parse(text: str) -> tuple[dict[str, Any], str]:
    import frontmatter
    import yaml

    try:
        head, body = frontmatter.parse(printable(text), handler=frontmatter.YAMLHandler())
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        if "lesson-id" in text:
            raise ValueError("its front matter is not valid YAML") from error
        return {}, printable(text)
    return dict(head), str(body)


def _read_source(line: str) -> Source:
    return Source(*("" if part == "-" else part for part in line.split(" ", 4)))


def _read_evidence(body: str) -> dict[str, str]:
    fields = {label: field for field, label in _LABELS.items()}
    found = re.findall(r"(?m)^\*\*([\w -]{1,20}):\*\* (.*(?:\n {4}.*)*)", body)
    return {fields[label]: text.replace("\n    ", "\n") for label, text in found if label in fields}


def _body(evidence: dict[str, str], existing: str) -> str:
    rendered = _render_evidence(evidence)
    earlier = _render_evidence(_read_evidence(existing))
    if earlier == rendered:
        return existing
    if earlier and earlier in existing:
        return existing.replace(earlier, rendered)
    return f"{existing}\n\n{rendered}".strip()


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
