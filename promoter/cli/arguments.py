"""Command lines to requests. The parser is made from the table of verbs."""

from __future__ import annotations

import argparse
from functools import partial
from typing import Any

from promoter import __version__
from promoter.cli import mcp_command, serve_command
from promoter.cli.overview import CLOSING, SERVERS, overview
from promoter.verbs.shared.options import Field, Word, fields_of
from promoter.verbs.table import VERBS, Verb, offered_by

_FORMATTER = partial(argparse.RawDescriptionHelpFormatter, width=80)


def parsed(verb: str, arguments: list[str]) -> argparse.Namespace:
    """Exits with 2 on wrong usage, and then shows the usage of the verb if there is one."""
    first = arguments[0]
    parser = _without_verbs() if first in ("-h", "--help", "--version") else build_parser(verb)
    if not verb and first not in (*SERVERS, *VERBS) and not first.startswith("-"):
        from difflib import get_close_matches

        near = get_close_matches(first, [*offered_by("cli"), *SERVERS], 1, 0.7)
        hint = f"Did you mean `{near[0]}`?" if near else "`promote-memory --help` lists the verbs."
        parser.error(f"there is no verb {first!r}. {hint}")
    options, unknown = parser.parse_known_args(arguments)
    if unknown:
        refuse = getattr(options, "usage_error", parser.error)
        refuse(f"unrecognized arguments: {' '.join(unknown)}")
    return options


def _without_verbs() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "promote-memory",
        usage="%(prog)s VERB ...",
        description=overview(),
        epilog=CLOSING,
        formatter_class=_FORMATTER,
    )
    parser.add_argument("--version", action="version", version=f"promote-memory {__version__}")
    return parser


def build_parser(only: str = "") -> argparse.ArgumentParser:
    """With `only`, no other verb's code is loaded."""
    parser = _without_verbs()
    verbs = parser.add_subparsers(
        prog=parser.prog, dest="verb", metavar="VERB", required=True, help=argparse.SUPPRESS
    )
    for verb in [VERBS[only]] if only else offered_by("cli").values():
        options = verbs.add_parser(
            verb.name,
            description=verb.module.__doc__,
            formatter_class=_FORMATTER,
            allow_abbrev=False,
        )
        add_options(options, verb)
        options.add_argument(
            "--project", metavar="DIR", default="", help="the project's folder (default: here)"
        )
        options.add_argument("--json", action="store_true", help="print JSON, never cut short")
        options.set_defaults(usage_error=options.error)
    if not only:
        serve_command.add_options(verbs.add_parser("serve", description=serve_command.__doc__))
        mcp_command.add_options(verbs.add_parser("mcp", description=mcp_command.__doc__))
    return parser


def add_options(parser: argparse.ArgumentParser, verb: Verb) -> None:
    for field in fields_of(verb.module.Request):
        option = field.option
        if isinstance(option, Word):
            parser.add_argument(field.name, metavar=option.value, help=option.help, **_count(field))
        elif field.type is bool:
            parser.add_argument(field.flag, dest=field.name, action="store_true", help=option.help)
        else:
            parser.add_argument(
                field.flag,
                dest=field.name,
                metavar=option.value,
                type=int if field.type is int else str,
                action="append" if field.type is list else "store",
                help=option.help + " (repeatable)" * (field.type is list),
            )


def arguments_in(options: argparse.Namespace, verb: Verb, as_text: bool = False) -> dict[str, Any]:
    """A verb whose text shows less than its JSON says so in `DEFAULTS_FOR_TEXT`."""
    defaults = getattr(verb.module, "DEFAULTS_FOR_TEXT", {}) if as_text else {}
    given = ((field, getattr(options, field.name)) for field in fields_of(verb.module.Request))
    return defaults | {
        field.name: " ".join(value) if field.type is str and isinstance(value, list) else value
        for field, value in given
        if value is not None
    }


def _count(field: Field) -> dict[str, Any]:
    if field.type is list or (isinstance(field.option, Word) and field.option.is_phrase):
        return {"nargs": "+" if field.is_required else "*"}
    return {} if field.is_required else {"nargs": "?"}
