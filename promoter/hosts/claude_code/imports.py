"""The `@path` imports in an instruction file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Set

_LIST_ITEM = r"[\s>]*(?:[-*+]|\d{1,9}[.)])\s"
_CODE_OR_COMMENT = r"(?<!`)(`{1,3})(?!`).{1,2000}?(?<!`)\1(?!`)|<!--.{0,2000}?-->"
_EMPHASIS_OR_LINK = r"(\*{1,3})([^*]{1,2000})\1|\[([^\[\]]{1,2000})\]\([^()]{0,2000}\)"
_IMPORT = r"(?:^|(?<=\s)|(?<=\\\\))@((?:[A-Za-z0-9._-]|~/|/)(?:[^\s\\\0]|\\ )*)"
_NOT_TEXT = r"(?i).*\.(?:png|jpe?g|gif|webp|ico|bmp|pdf|zip|gz|tar|mp[34]|wav|docx?|xlsx?|bin|exe)"
_DOCUMENTS = (".md", ".markdown", ".mdx", ".txt", ".rst")


def imports_in(lines: Mapping[int, str], fenced: Set[int]) -> Iterator[tuple[int, str, bool]]:
    """The line, the path as written, and whether it stands outside a code span or comment."""
    in_list, in_paragraph = False, False
    for number, line in lines.items():
        is_indented = line.startswith(("    ", "\t"))
        if number in fenced or not line.strip() or (is_indented and not (in_list or in_paragraph)):
            in_paragraph = False
            continue
        is_heading = line.startswith("#")
        goes_on = in_list and not is_heading and (in_paragraph or line[0] in " \t")
        in_list, in_paragraph = goes_on or bool(re.match(_LIST_ITEM, line)), not is_heading
        if "@" not in line:
            continue
        prose = re.sub(_CODE_OR_COMMENT, " ", line)
        prose = re.sub(_EMPHASIS_OR_LINK, lambda span: f" {span[2] or span[3]} ", prose)
        plain = re.findall(_IMPORT, prose)
        # The host searches a list item's raw text too, code spans and all.
        for path in dict.fromkeys([*(re.findall(_IMPORT, line) if in_list else ()), *plain]):
            written = path.partition("#")[0].replace("\\ ", " ")
            if not re.fullmatch(_NOT_TEXT, written):
                yield number, written, path in plain


def plainly_means_a_file(path: str) -> bool:
    """Unlike `@scope/pkg`, `@user`, `@example.com` and the alias `@/components`."""
    is_explicit = path.startswith(("./", "../", "~/"))
    return is_explicit or os.path.splitext(path)[1].lower() in _DOCUMENTS
