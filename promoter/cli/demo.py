"""Runs a real promotion on a shipped example, in a temporary folder. Your files stay untouched."""

from __future__ import annotations

import argparse

from promoter.cli.output import show
from promoter.verbs.demo import demo


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options of its own."""


def run(options: argparse.Namespace) -> None:
    result = demo()
    files = (f"{name} now holds:\n{text}" for name, text in result["files"].items())
    closing = "The temporary folder is gone again. Try `promote-memory plan` in a project of yours."
    show(options, result, "\n".join([result["report"], "", *files, closing]))
