"""Draws the README's picture from the real Claude Code, whose model is scripted here.

After scripts/setup: .tools/current/bin/python -m scripts.picture
"""

from __future__ import annotations

import io
import json
import re
import tempfile
from pathlib import Path

from rich.console import CONSOLE_SVG_FORMAT, Console  # type: ignore[attr-defined]
from rich.text import Text

from evals.rig.api import Request, text_in, turns
from evals.rig.home import REPOSITORY, Home, copy_of_plugin
from evals.rig.terminal import Terminal, terminal

PICTURE = REPOSITORY / "docs" / "correction.svg"
_COLUMNS, _ROWS = 80, 30
_CORRECTION, _RULE = "no, we use pnpm here, not npm", "Use pnpm, not npm."
_TALK = {
    "how do I add date-fns?": "Run npm install date-fns.",
    _CORRECTION: "Sorry. Run pnpm add date-fns.",
}
# rich's template would fetch a font whenever the picture is shown.
_TEMPLATE = re.sub(r"(?s)\s*@font-face \{\{.*?\}\}", "", CONSOLE_SVG_FORMAT)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        screens = _screens(Home(Path(folder) / "home"), copy_of_plugin(Path(folder) / "plugin"))
        if leaked := [screen for screen in screens.values() if Path(folder).name in screen.plain]:
            raise SystemExit(f"A screen shows the scratch folder:\n{leaked[0].plain}")
    PICTURE.write_text(_drawn(screens), encoding="utf-8")
    print(f"Wrote {PICTURE}")


def _screens(home: Home, plugin: Path) -> dict[str, Text]:
    project = home.path / "shop"
    home.must("git", "init", "-q", project)
    home.install_by_script(plugin)
    home.must(plugin / "bin" / "promote-memory", "status", cwd=project)
    # Otherwise the pane would go on to ask about noticing.
    (home.config / "promote-memory").mkdir(exist_ok=True)
    (home.config / "promote-memory" / "settings.yaml").write_text("notice: false\n")
    claude = turns(*_TALK.values())
    screens = {}
    with terminal(
        home,
        project,
        script=lambda request: claude(request) if request.get("tools") else _decisions(request),
        size=(_COLUMNS, _ROWS),
    ) as ui:
        for said, reply in _TALK.items():
            ui.submit(said)
            ui.wait(re.escape(reply))
        screens["1. You correct Claude"] = _captured(ui, first="date-fns?", last="pnpm add")
        ui.submit("/promote-memory")
        ui.wait("1 of 1")
        screens["2. You type /promote-memory"] = _captured(ui, first="k: keep", last="Goes to")
        ui.press("k")
        ui.wait("Kept in MEMORY.md")
        screens["3. You press k"] = _captured(ui, first="Kept in", last="Kept in")
    if _RULE not in home.converse("hello", project).seen():
        raise SystemExit("The rule did not load in the next conversation.")
    return screens


def _decisions(request: Request) -> str:
    lines = text_in(request["messages"]).split("\n")
    cards = [json.loads(line) for line in lines if line.startswith('{"id"')]
    rule = {"do": "rule", "title": "Installing packages", "rule": _RULE, "quote": _CORRECTION}
    said = [card for card in cards if card.get("text") == _CORRECTION]
    return json.dumps({"decisions": [{"id": card["id"], **rule} for card in said]})


def _captured(ui: Terminal, first: str, last: str) -> Text:
    """The screen in colour, from the row that holds `first` to the one that holds `last`."""
    ui.wait(f"(?s)(?=.*{re.escape(first)}).*{re.escape(last)}", seconds=20)
    ui.settle(still_for=1)
    rows = list(Text.from_ansi(ui._tmux("capture-pane", "-p", "-e")).split())
    start, end = (next(n for n, row in enumerate(rows) if part in row) for part in (first, last))
    return Text("\n").join(rows[start : end + 1])


def _drawn(screens: dict[str, Text]) -> str:
    console = Console(record=True, width=_COLUMNS, file=io.StringIO())
    for caption, screen in screens.items():
        console.print(Text(f" {caption}".ljust(_COLUMNS), style="bold #ffffff on #3b5b8c"))
        console.print(screen, end="\n\n")
    return console.export_svg(title="Claude Code", code_format=_TEMPLATE, unique_id="picture")


if __name__ == "__main__":
    main()
