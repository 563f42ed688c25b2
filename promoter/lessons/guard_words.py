"""A guard in plain words."""

from __future__ import annotations

from collections.abc import Sequence

from promoter.lessons.guard import Guard, has_needs


def what_it_does(guard: Guard) -> str:
    """Completes "It …"."""
    occasion = _occasion(guard)
    until = f"{' and '.join(_steps(guard))} came first" if has_needs(guard) else ""
    if guard.get("remind"):
        return f"reminds Claude once before {occasion}" + f", unless {until}" * bool(until)
    verb = "asks you about" if guard.get("ask") else "denies"
    return f"{verb} {occasion}" + f", unless {until}" * bool(until)


def what_it_checks(guard: Guard) -> str:
    """What following the rule is taken to mean."""
    if has_needs(guard):
        return f"{' and '.join(_steps(guard))} before {_occasion(guard)}"
    if guard.get("remind"):
        return f"a reminder before {_occasion(guard)}"
    return f"never {_occasion(guard)}"


def _occasion(guard: Guard) -> str:
    commands, exempt = guard.get("command", ()), guard.get("except", ())
    # A command that is exempt as a whole is named only so that it counts as an occasion.
    if stopped := [one for one in commands if one not in exempt]:
        commands, exempt = stopped, [one for one in exempt if one not in commands]
    if commands:
        words = _any_of(commands)
    elif "tool" in guard:
        words = f"a call of {_any_of(guard['tool'])}"
    else:
        words = "an edit" + _phrase(" of", guard.get("path"))
    return (
        words
        + _phrase(" with", guard.get("with"))
        + _phrase(" without", guard.get("without"))
        + _phrase(" other than as", exempt)
        + _phrase(" outside", guard.get("not_path"))
        + _phrase(" that adds", guard.get("adds"))
        + _phrase(" on the branch", guard.get("branch"))
        + _phrase(" after an edit of", guard.get("after_edit"))
    )


def _steps(guard: Guard) -> list[str]:
    kinds = (
        ("", guard.get("needs", ())),
        ("an edit of ", guard.get("needs_edit", ())),
        ("a call of ", guard.get("needs_tool", ())),
    )
    return [start + _any_of(need.split(" or ")) for start, needs in kinds for need in needs]


def _phrase(start: str, words: Sequence[str] | None) -> str:
    return f"{start} {_any_of(words)}" if words else ""


def _any_of(words: Sequence[str]) -> str:
    return " or ".join(f"`{word.strip()}`" for word in words)
