"""Validates the plugin, and type-checks and lints its mod: `python -m scripts.check_mod`.

The host writes a mod's types only when its terminal UI starts with `--plugin-dir`, and into that
folder, so all three checks run on a copy.
"""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from evals.rig.home import CLAUDE, TOOLS, Home, copy_of_plugin
from evals.rig.terminal import TMUX, terminal

PACKAGES = TOOLS / "mod-checks" / "node_modules"
CONFIGURATION = Path("scripts", "mod-checks")
_PATIENCE = 60


def write_types(home: Home, plugin: Path) -> None:
    types = plugin / ".claude-plugin" / "types"
    shutil.rmtree(types, ignore_errors=True)
    names = ("claude-code", "claude-code-tools", "claude-code-mcp")
    files = [types / "tsconfig.json", *(types / name / "index.d.ts" for name in names)]
    project = home.path / "project"
    home.must("git", "init", "-q", project)
    with terminal(home, project, "--plugin-dir", plugin) as ui:
        end = time.monotonic() + _PATIENCE
        while not all(file.exists() for file in files):
            if time.monotonic() > end:
                sys.exit(f"The host wrote no types for the mod:\n{ui.screen()}")
            ui.settle()


def passes(home: Home, plugin: Path, name: str, *command: object) -> bool:
    done = home.run(*command, cwd=plugin)
    if done.returncode:
        print(done.stdout + done.stderr)
    print(f"{name}: {'failed' if done.returncode else 'passed'}")
    return not done.returncode


def check(home: Home, plugin: Path) -> bool:
    if not passes(home, plugin, "plugin validate", CLAUDE, "plugin", "validate", "--strict", "."):
        return False
    if not (TMUX and PACKAGES.exists()):
        missing = "mod-checks" if TMUX else "tmux"
        print(f"tsc and eslint: skipped until you run scripts/setup-{missing}")
        return not os.environ.get("PROMOTER_SKIP_NOTHING")
    write_types(home, plugin)
    (plugin / CONFIGURATION / "node_modules").symlink_to(PACKAGES)
    node, programs = shutil.which("node"), PACKAGES / ".bin"
    lint = ("--config", CONFIGURATION / "eslint.config.mjs", "--max-warnings", 0, "**/*.ts")
    is_typed = passes(home, plugin, "tsc", node, programs / "tsc", "--project", CONFIGURATION)
    return passes(home, plugin, "eslint", node, programs / "eslint", *lint) and is_typed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        passed = check(Home(Path(folder, "home")), copy_of_plugin(Path(folder, "plugin")))
    sys.exit(not passed)
