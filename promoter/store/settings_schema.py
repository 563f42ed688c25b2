"""Checks the settings, and says what was probably meant."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import Any

import yaml

from promoter import disk, journal
from promoter.hosts.claude_code.names import TEAM_FILE
from promoter.refusal import Refusal
from promoter.text.document import decode

DEFAULTS: dict[str, Any] = {
    "memory_lessons": 40,
    "global_characters": 8800,
    "prime_characters": 4000,
    "mark_tracked_journals": False,
    "learn_from_conversations": True,
    "learn_from_codex": False,
    "model": "",
    "notice": False,
    "notice_model": "haiku",
    "notice_messages_a_day": 200,
    "projects": {},
    "sync_at_start": False,
    "team_file": TEAM_FILE,
    "team_files": {},
    "hooks": {"failure": True, "reminders": True, "prime": True, "stop": True, "guards": True},
}
_FOR_ONE_PROJECT = {name: DEFAULTS[name] for name in ("notice", "learn_from_conversations")}
_KIND_ROW: dict[str, Any] = {
    "prefixes": [],
    "file": "",
    "fields": [],
    "main": "",
    "needs": [],
    "promote": "",
    "prime": "",
    "one_per_branch": False,
    "stale_days": 0,
    "archive_days": 0,
}
_EXPECTED = {
    bool: "true or false",
    int: "a whole number, 0 or more",
    str: "text",
    list: "a list of words, such as [one, two]",
    dict: "a mapping of keys to values",
}


class _Mistake(Exception):
    pass


class _Loader(yaml.SafeLoader):
    """PyYAML would drop the first of two equal keys without a word."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(
                    None, None, f"`{key.value}` is given twice", key.start_mark
                )
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def parse_settings(data: bytes, path: str) -> dict[str, Any]:
    with open(os.path.join(os.path.dirname(journal.__file__), "vocabulary.yaml"), "rb") as file:
        vocabulary = yaml.load(file, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    try:
        given = yaml.load(decode(data).text, _Loader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", "unreadable text")
        hint = "Write `key: value` lines, indented with spaces."
        raise Refusal(f"{path}{where}: not valid YAML ({problem})", hint, "bad_settings") from error
    try:
        return _settings({} if given is None else given, vocabulary)
    except _Mistake as mistake:
        raise Refusal(f"{path}: {mistake.args[0]}", mistake.args[1], "bad_settings") from None


def _settings(given: object, vocabulary: dict[str, Any]) -> dict[str, Any]:
    given = dict(_checked(given, {}, "the file"))
    _check_keys(given, [*DEFAULTS, *vocabulary], "")
    tables = {name: _checked(given.pop(name), {}, name) for name in vocabulary if name in given}
    team_files = _team_files(given.pop("team_files", {}))
    projects = _projects(given.pop("projects", {}))
    settings = {**_extended(DEFAULTS, given, ""), "team_files": team_files, "projects": projects}
    settings["names_notice"] = any("notice" in one for one in (given, *projects.values()))
    for name, extra in tables.items():
        if name == "labels":
            _open_new_fields(extra, tables.get("kinds", {}), vocabulary["labels"])
        if name != "kinds":
            vocabulary[name] = _extended(vocabulary[name], extra, f"{name}.")
    for name, row in tables.get("kinds", {}).items():
        vocabulary["kinds"][name] = _kind(name, row, vocabulary)
    if not disk.stays_in_work_tree(settings["team_file"]):
        raise _Mistake("`team_file` must lie in the repository", "Give a path such as AGENTS.md.")
    return {**settings, "vocabulary": vocabulary}


def _team_files(given: object) -> dict[str, str]:
    files: dict[str, str] = _checked(given, {}, "team_files")
    for folder, file in files.items():
        _check_folder(folder, "team_files")
        if not disk.stays_in_work_tree(_checked(file, "", f"team_files.{folder}")):
            hint = "Give a path such as AGENTS.md."
            raise _Mistake(f"`team_files.{folder}` must lie in the repository", hint)
    return files


def _projects(given: object) -> dict[str, dict[str, bool]]:
    projects: dict[str, dict[str, bool]] = _checked(given, {}, "projects")
    for folder, own in projects.items():
        _check_folder(folder, "projects")
        key = f"projects.{folder}"
        _extended(_FOR_ONE_PROJECT, _checked(own, {}, key), f"{key}.")
    return projects


def _check_folder(folder: object, key: str) -> None:
    if not (isinstance(folder, str) and (os.path.isabs(folder) or folder.startswith("~/"))):
        hint = "Give the project's full path, such as ~/code/shop."
        raise _Mistake(f"`{key}.{folder}` names no folder", hint)


def _open_new_fields(extra: dict[str, Any], kinds: dict[str, Any], labels: dict[str, Any]) -> None:
    """A label for an unknown field is a misspelling, unless one of the user's kinds has it."""
    for row in kinds.values():
        fields = row.get("fields") if isinstance(row, dict) else None
        for field in fields if isinstance(fields, list) else ():
            if isinstance(field, str) and field in extra:
                labels.setdefault(field, [])


def _kind(name: object, given: object, vocabulary: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(name, str) or not re.fullmatch("[a-z]{2,12}", name):
        raise _Mistake(f"`kinds.{name}` is no name for a kind", "Use 2 to 12 small letters.")
    key, known = f"kinds.{name}", vocabulary["kinds"].get(name, {})
    row = _extended({**_KIND_ROW, **known}, _checked(given or {}, {}, key), f"{key}.")
    row["prefixes"] = [prefix.upper() for prefix in row["prefixes"] or [name]]
    row["file"] = (row["file"] or f"{name}s.md").lower()
    others = [kind for other, kind in vocabulary["kinds"].items() if other != name]
    taken = {prefix for kind in others for prefix in kind["prefixes"]}
    if not all(re.fullmatch("[A-Z]{1,12}", p) and p not in taken for p in row["prefixes"]):
        raise _Mistake(f"`{key}.prefixes` is not usable", "Use letters that no other kind has.")
    if not re.fullmatch(r"[\w.-]+\.md", row["file"]) or row["file"] == "memory.md":
        raise _Mistake(f"`{key}.file` is not usable", f"Give a plain name, such as {name}s.md.")
    if row["promote"] not in ("", "fix", "rule"):
        raise _Mistake(f"`{key}.promote` is {row['promote']!r}", "Use `fix` or `rule`, or omit it.")
    for field in filter(None, [*row["fields"], *row["needs"], row["main"]]):
        vocabulary["labels"].setdefault(field, [field.replace("_", " ").capitalize()])
    return row


def _extended(base: dict[str, Any], given: dict[str, Any], prefix: str) -> dict[str, Any]:
    """Lists grow; other values are replaced."""
    _check_keys(given, base, prefix)
    merged = dict(base)
    for key, value in given.items():
        value = _checked(value, base[key], prefix + key)
        if isinstance(value, dict):
            value = _extended(base[key], value, f"{prefix}{key}.")
        merged[key] = [*base[key], *value] if isinstance(value, list) else value
    return merged


def _check_keys(given: Iterable[object], known: Iterable[str], prefix: str) -> None:
    known = list(known)
    for key in given:
        if key not in known:
            from difflib import get_close_matches

            close = get_close_matches(str(key), known, 1, 0.5)
            hint = f"Did you mean `{close[0]}`?" if close else f"Known keys: {', '.join(known)}."
            raise _Mistake(f"unknown key `{prefix}{key}`", hint)


def _checked(value: Any, like: object, key: str) -> Any:
    is_right = type(value) is type(like)
    if is_right and isinstance(value, list):
        is_right = all(isinstance(word, str) and word.strip() for word in value)
    if not is_right or (type(value) is int and value < 0):
        shown = "something else" if isinstance(value, (list, dict)) else repr(value)[:60]
        example = f", such as {str(like).lower()}" if isinstance(like, int) else ""
        raise _Mistake(f"`{key}` is {shown}", f"Make it {_EXPECTED[type(like)]}{example}.")
    return value
