"""The reference of verbs in docs/commands.md. `python -m promoter.cli.reference` rewrites it."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from promoter.verbs.shared.options import Field, Word, fields_of
from promoter.verbs.table import Verb, offered_by

_GENERATED = r"(?s)(<!-- verbs:begin[^\n]*\n).*?(<!-- verbs:end -->)"


def with_reference(page: str) -> str:
    sections = "\n".join(map(_section, offered_by("cli").values()))
    return re.sub(_GENERATED, lambda match: f"{match[1]}\n{sections}\n{match[2]}", page)


def _section(verb: Verb) -> str:
    fields = fields_of(verb.module.Request)
    lines = [f"### `{verb.name}`", "", f"{verb.summary[0].upper()}{verb.summary[1:]}.", ""]
    if fields:
        lines += ["| In a shell | In Python | Means |", "|---|---|---|", *map(_row, fields), ""]
    return "\n".join(lines[:-1]) + "\n"


def _row(field: Field) -> str:
    option, is_list = field.option, field.type is list
    if isinstance(option, Word):
        shell = option.value + "…" * is_list
        shell = shell if field.is_required else f"[{shell}]"
    else:
        shell = field.flag if field.type is bool else f"{field.flag} {option.value}"
    keyword = field.name + {list: "=[…]", bool: "=True"}.get(field.type, "")
    cells = (cell.replace("|", "\\|") for cell in (f"`{shell}`", f"`{keyword}`", option.help))
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    path = Path(sys.argv[1] if sys.argv[1:] else "docs/commands.md")
    path.write_text(with_reference(path.read_text("utf-8")), "utf-8")
