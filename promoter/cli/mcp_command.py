"""Serves this memory to another agent, over MCP on standard input and output."""

from __future__ import annotations

import argparse
import gc
import sys


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--project", metavar="DIR", default="", help="the project's folder (default: the client's)"
    )
    parser.add_argument(
        "--set-up", action="store_true", help="only fetch the server's packages, and exit"
    )


def run(options: argparse.Namespace) -> int:
    try:
        from promoter.mcp.stdio import serve
    except ImportError as error:
        print(
            f"promote-memory: The MCP server's packages are missing ({error})\n"
            "Hint: With Python 3.10 or later, run `pip install '.[server]'` in your clone.",
            file=sys.stderr,
        )
        return 1
    if options.set_up:
        print("The MCP server is ready. Have your agent start `promote-memory mcp`.")
        return 0
    # Unlike a verb, the server runs for long.
    gc.enable()
    serve(options.project)
    return 0
