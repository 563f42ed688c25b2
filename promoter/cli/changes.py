from __future__ import annotations

import argparse

from promoter.cli.output import show
from promoter.promotion.report import changes_as_json
from promoter.store.plan import Plan


def show_changes(options: argparse.Namespace, plan: Plan) -> None:
    show(options, changes_as_json(plan), "\n".join(plan.messages))
