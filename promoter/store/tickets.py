"""What a brief or preview was about, kept under its id until the answer comes."""

from __future__ import annotations

import json
import os
from typing import Any

from promoter import disk
from promoter.hosts.claude_code.project import state_dir
from promoter.store import files

KEPT = 100


def save(ticket_id: str, ticket: dict[str, Any]) -> None:
    files.write_private(_path(ticket_id), json.dumps(ticket).encode())
    files.keep_newest(os.path.dirname(_path(ticket_id)), KEPT)


def load(ticket_id: str, purpose: str) -> dict[str, Any] | None:
    ticket = disk.read_json(_path(ticket_id)) if ticket_id.isalnum() else {}
    return ticket if ticket.get("purpose") == purpose else None


def _path(ticket_id: str) -> str:
    return os.path.join(state_dir(), "plans", f"{ticket_id}.json")
