"""Serves your memory as pages for you, and over HTTP and MCP for agents that have a token."""

from __future__ import annotations

import argparse
import gc
import sys

from promoter.hosts.process import this_process
from promoter.refusal import Refusal


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", metavar="N", type=int, default=8377, help="0 takes a free one")
    parser.add_argument("--demo", action="store_true", help="show the shipped example instead")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
    parser.add_argument(
        "--allow-host",
        metavar="NAME",
        action="append",
        default=[],
        help="a name by which other machines reach it (repeatable)",
    )
    parser.add_argument(
        "--project", metavar="DIR", default="", help="for requests that name none (default: here)"
    )


def run(options: argparse.Namespace) -> int:
    # Unlike a verb, the server runs for long.
    gc.enable()
    try:
        _serve(options)
    except Refusal as refusal:
        print(f"promote-memory: {refusal}", file=sys.stderr)
        return 1
    return 0


def _serve(options: argparse.Namespace) -> None:
    try:
        from promoter.web.app import serve
    except ImportError as error:
        hint = "With Python 3.10 or later, run `pip install '.[server]'` in your clone."
        raise Refusal(f"The server's packages are missing ({error})", hint) from error
    if options.demo:
        import tempfile

        from promoter.verbs.demo import example_to_browse

        with tempfile.TemporaryDirectory(prefix="demo-") as home:
            shop = example_to_browse(home)
            return serve(shop.context, shop.root, options.host, options.port, options.allow_host)
    context = this_process()
    if context.caller != "user":
        hint = "Start it in a terminal of your own."
        raise Refusal("An agent cannot start the server, whose link signs the owner in", hint)
    return serve(context, options.project, options.host, options.port, options.allow_host)
