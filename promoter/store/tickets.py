"""What a brief or preview was about, kept under its id until the answer comes."""

from __future__ import annotations

import json
import os
from typing import Any, Literal

from promoter import disk
from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.store import files, identity

KEPT = 100
Purpose = Literal["promotion", "drafts", "tidy", "tidy preview", "kept answers", "listing"]


def save(project: Project, ticket_id: str, purpose: Purpose, facts: dict[str, Any]) -> None:
    context = project.context
    if context.is_probe:
        return
    owner = {"project": identity.id_of(context, project.root), "directory": project.directory}
    path = _path(context, ticket_id)
    files.write_private(path, json.dumps({**facts, **owner, "purpose": purpose}).encode())
    files.keep_newest(os.path.dirname(path), KEPT)


def load(context: Context, ticket_id: str, purpose: Purpose) -> dict[str, Any] | None:
    ticket = disk.read_json(_path(context, ticket_id)) if ticket_id.isalnum() else {}
    if "sort" in ticket and "purpose" not in ticket:
        from promoter.store.format_1 import upgrade_ticket

        ticket = upgrade_ticket(ticket)
    return ticket if ticket.get("purpose") == purpose else None


def project_of(ticket: dict[str, Any], here: Project) -> Project:
    """An agent may stand in another folder by now, so the ticket knows best."""
    return here.switched_to(ticket["directory"])


def _path(context: Context, ticket_id: str) -> str:
    return os.path.join(context.state_dir, "plans", f"{ticket_id}.json")
