"""What a project is called and built with, according to its manifests."""

from __future__ import annotations

import os
import re

from promoter import disk

# Languages and package managers are left out: "pin pip in all projects" is not about this one.
_DEPENDENCY_PATTERNS = {
    "requirements.txt": r"(?m)^([A-Za-z][\w.-]{0,80})",
    "go.mod": r"(?m)^(?:require |\t)\S{1,200}/(?!v\d)([\w.-]{1,80})(?:/v\d+)? v",
    "Gemfile": r"(?m)^ {0,8}gem [\"']([\w-]{1,80})",
    "pom.xml": r"<artifactId>([\w.-]{1,80})<",
    "build.gradle": r"[\"'][\w.]{1,80}:([\w.-]{1,80})[:\"']",
    "build.gradle.kts": r"\"[\w.]{1,80}:([\w.-]{1,80})[:\"]",
}


def names_and_stack(tree: str, root: str) -> tuple[set[str], set[str]]:
    names = {os.path.basename(root)}
    stack: set[str] = set()
    for manifest in ("package.json", "composer.json"):
        data = disk.read_json(os.path.join(tree, manifest))
        names.add(str(data.get("name", "")))
        for section in ("dependencies", "devDependencies", "require"):
            if isinstance(dependencies := data.get(section), dict):
                stack.update(dependencies)
    for manifest in ("pyproject.toml", "Cargo.toml"):
        text = disk.read_text(os.path.join(tree, manifest))
        if text:
            names.update(re.findall(r"(?m)^name ?= ?[\"']([\w.-]{1,80})", text)[:1])
            stack.update(_toml_dependencies(text))
    for manifest, pattern in _DEPENDENCY_PATTERNS.items():
        if text := disk.read_text(os.path.join(tree, manifest)):
            stack.update(re.findall(pattern, text))
    return {name.lower() for name in names if name}, {name.lower() for name in stack} - {"python"}


def _toml_dependencies(text: str) -> list[str]:
    """By line, since Python 3.9 has no TOML parser and only the names matter."""
    found, table, in_array = [], "", False
    for line in text.splitlines():
        name, assigns, value = (part.strip() for part in line.partition("="))
        if line.startswith("["):
            table, in_array = line, False
        elif in_array or ((name == "dependencies" or "dependenc" in table) and value[:1] == "["):
            found += re.findall(r"(?:^|[\[,]) {0,8}[\"']([A-Za-z][\w.-]{0,80})", line)
            in_array = not line.rstrip().endswith("]")
        elif "dependencies" in table and assigns:
            found.append(name.strip("\"'"))
    return found
