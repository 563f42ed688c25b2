"""Ranks entries of every kind and lessons by your words, and shows where each stands.

promote-memory search docker cache
promote-memory search --all 数据库"""

from __future__ import annotations

import argparse

from promoter.cli.output import show
from promoter.hosts.claude_code.project import Project
from promoter.review.search import search

_LISTED = 15


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORDS", help="what to look for")
    parser.add_argument("--all", action="store_true", help="in every project")


def run(options: argparse.Namespace) -> None:
    results = search(Project(options.project), " ".join(options.words), options.all)
    lines = [
        f"{r['id']} ({r['kind']}, {r['status']}) {r['text']}\n    {r['file']}:{r['line']}"
        for r in results[:_LISTED]
    ]
    lines += (
        [f"… and {len(results) - _LISTED} more; --json lists all."]
        if len(results) > _LISTED
        else []
    )
    show(options, {"results": results}, "\n".join(lines) or "Nothing found.")
