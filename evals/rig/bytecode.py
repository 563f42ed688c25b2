"""Compiles each source once for all copies of the plugin, which would take seconds for each."""

from __future__ import annotations

import hashlib
import py_compile
import shutil
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path

_PACKAGES = ("promoter", "launcher", "evals")


def add_bytecode(plugin: Path, store: Path) -> None:
    """Python checks this bytecode against its source, so a later edit to the copy takes effect."""
    checked = py_compile.PycInvalidationMode.CHECKED_HASH
    for source in (path for name in _PACKAGES for path in (plugin / name).rglob("*.py")):
        compiled = store / hashlib.sha256(MAGIC_NUMBER + source.read_bytes()).hexdigest()
        if not compiled.exists():
            py_compile.compile(str(source), str(compiled), doraise=True, invalidation_mode=checked)
        cached = Path(cache_from_source(str(source)))
        cached.parent.mkdir(exist_ok=True)
        shutil.copyfile(compiled, cached)
