"""How a request's fields are described. Flags, help and the reference are made from this."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, NamedTuple, Optional, get_args, get_origin, get_type_hints

# Python 3.9 cannot evaluate `str | None`, and a request's types are evaluated.
TextOrNone = Optional[str]


class Flag(NamedTuple):
    """`--name VALUE`, by default under the field's name. A bool takes no value; a list repeats."""

    help: str
    value: str = "TEXT"
    name: str = ""
    choices: tuple[str, ...] = ()


class Word(NamedTuple):
    """A positional argument. With `is_phrase`, all the remaining words are joined into one text."""

    help: str
    value: str
    is_phrase: bool = False


class Field(NamedTuple):
    """`type` is str, int, bool, or list for a list of texts."""

    name: str
    type: type
    option: Flag | Word
    is_required: bool
    default: Any

    @property
    def flag(self) -> str:
        named = isinstance(self.option, Flag) and self.option.name
        return named or f"--{self.name.replace('_', '-')}"


@cache
def fields_of(request_type: Any) -> list[Field]:
    defaults = request_type._field_defaults
    fields = []
    for name, hint in get_type_hints(request_type, include_extras=True).items():
        kind, option = get_args(hint)
        kind = list if get_origin(kind) is Sequence else str if kind == TextOrNone else kind
        fields.append(Field(name, kind, option, name not in defaults, defaults.get(name)))
    return fields


Ids = Annotated[
    Sequence[str], Word("only these entries, even if they are held back or waiting", "ID")
]
Journals = Annotated[Sequence[str], Flag("read only this journal", "FILE", "--from")]
ToGlobal = Annotated[
    Sequence[str],
    Flag("in this run, send it to your CLAUDE.md, or accept a proposal", "ID", "--global"),
]
ToLocal = Annotated[Sequence[str], Flag("send it to this project's MEMORY.md", "ID", "--local")]
ToTeam = Annotated[
    Sequence[str], Flag("send it to the team's file in the repository", "ID", "--team")
]
Diff = Annotated[bool, Flag("also show the exact diff")]
DryRun = Annotated[bool, Flag("show what would change, and write nothing")]
