"""Counts how often checks were kept. Only conversations that have grown are read again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from typing import TYPE_CHECKING, TypedDict

from promoter import disk
from promoter.conversations.conversation_files import files_by_conversation
from promoter.hosts.action import DENIED
from promoter.lessons.guard import shows_only_breaches
from promoter.refusal import Refusal
from promoter.rules.guard_matching import Check
from promoter.store import cache, occasions
from promoter.store.database import DatabaseError
from promoter.store.occasions import (
    BREACHES_KEPT,
    BROKEN,
    KEPT,
    KEPT_AFTER_A_DENIAL,
    Occasions,
    Row,
)
from promoter.text.document import digest
from promoter.workspace.workspace import Workspace

if TYPE_CHECKING:
    from promoter.conversations.past_calls import PastCall, PastCalls, PastOccasion

LATELY = 20
_ROWS_AT_A_TIME = 20_000
_UNUSABLE = (DatabaseError, OSError, Refusal)
_ONLY_WHAT_IS_LEFT = "Only the conversations that are still on disk are counted."


class Tally(TypedDict):
    """`kept` includes `kept_after_denial`. `broken_in` counts conversations."""

    occasions: int
    kept: int
    kept_after_denial: int
    broken_in: int


class Counts(TypedDict):
    """`lately` is of the latest occasions since the rule was written.

    Each of the `days` is a date, its occasions, and how many of those were kept.
    """

    before: Tally
    since: Tally
    lately: Tally
    days: list[tuple[str, int, int]]
    breaches: list[tuple[str, str]]


def counts_of(workspace: Workspace, wanted: list[tuple[Check, str]]) -> tuple[list[Counts], str]:
    """Each check comes with the moment at which its rule was written, or with nothing.

    With the counts comes a warning, if the stored ones could not be read or added to.
    """
    context = workspace.context
    keys = [_key(check) for check, _ in wanted]
    checks = {key: check for key, (check, _) in zip(keys, wanted)}
    dated = [(key, written) for key, (_, written) in zip(keys, wanted)]
    stamps = {
        name: digest(repr([*map(disk.stamp, files)]), length=12)
        for name, files in files_by_conversation(workspace).items()
    }
    name, path = f"followed {workspace.project.root}", occasions.path_in(context.state_dir)
    # A project goes by its path until it stores something, and a global watch counts before that.
    by_path = map(ascii, (workspace.project.root, *workspace.former_paths))
    ids = list(dict.fromkeys([workspace.project_id, *workspace.project_ids, *by_path]))

    def stamp() -> str:
        return digest(repr((sorted(stamps.items()), dated, ids, disk.stamp(path))))

    def counted_in(file: str, writing: bool) -> tuple[list[Counts], str]:
        from promoter.conversations.past_calls import PastCalls

        with closing(Occasions(file, ids, writing)) as store:
            _catch_up(store, PastCalls(workspace), stamps, checks)
            lost = store.damage and f"{store.damage}. {_ONLY_WHAT_IS_LEFT}"
            return [_counts(store, *one) for one in dated], lost

    if (kept := cache.load(context, name, stamp())) is not None:
        return kept, ""
    try:
        counts, warning = counted_in(path, writing=bool(stamps) and not context.is_dry_run)
    except _UNUSABLE as error:
        cause = error.message if isinstance(error, Refusal) else error
        with suppress(*_UNUSABLE):
            return counted_in(path, writing=False)[0], f"New counts cannot be saved ({cause})."
        warning = f"The saved counts cannot be read ({cause}). {_ONLY_WHAT_IS_LEFT}"
        return counted_in("", writing=False)[0], warning
    if not context.is_dry_run:
        cache.save(context, name, stamp(), counts)
    return counts, warning


def _key(check: Check) -> str:
    """A guard goes on with the counts of the watch that it came from."""
    guard = sorted(pair for pair in check.guard.items() if pair[0] != "ask")
    return digest(repr((guard, check.is_global, check.is_wide)), length=10)


def _catch_up(
    store: Occasions, past: PastCalls, stamps: dict[str, str], checks: Mapping[str, Check]
) -> None:
    known = store.counted()
    counted: dict[str, tuple[str, set[str]]] = {}
    rows: list[Row] = []
    broken: dict[str, list[PastOccasion]] = {}

    def save() -> None:
        breaches = [
            (key, one.call.at, one.call.shown(checks[key]))
            for key, found in broken.items()
            for one in found
        ]
        store.add(counted, rows, breaches)
        for gathered in (counted, rows, broken):
            gathered.clear()

    for name, stamp in stamps.items():
        done = known[name][1] if name in known and known[name][0] == stamp else set()
        if not (due := {key: check for key, check in checks.items() if key not in done}):
            continue
        conversation = cache.short_name(name)
        for first, one, result in _results(past.occasions(name, due), due):
            rows.append(Row(one.key, first.at, cache.short_name(first.id), conversation, result))
            if result == BROKEN:
                found = [*broken.get(one.key, ()), one]
                broken[one.key] = sorted(found, key=lambda one: one.call.at)[-BREACHES_KEPT:]
        counted[name] = (stamp, {*done, *due})
        if len(rows) > _ROWS_AT_A_TIME:
            save()
    if counted:
        save()


def _results(
    found: Iterable[PastOccasion], checks: Mapping[str, Check]
) -> Iterator[tuple[PastCall, PastOccasion, int]]:
    """A denied call and the next try are one occasion, which goes by the call that comes first.

    With no next try, nothing shows that the rule was followed. Such a denial counts only where no
    call could show that, and is then reported as a stop.
    """
    denied: dict[str, PastOccasion] = {}
    for one in found:
        if one.outcome != DENIED:
            earlier = denied.pop(one.key, None)
            result = BROKEN if one.fires else KEPT_AFTER_A_DENIAL if earlier else KEPT
            yield (earlier or one).call, one, result
        elif one.fires:
            denied[one.key] = one
            if shows_only_breaches(checks[one.key].guard):  # type: ignore[arg-type]
                yield one.call, one, KEPT_AFTER_A_DENIAL


def _counts(store: Occasions, key: str, written: str) -> Counts:
    rows = store.of(key)
    since = [row for row in rows if row[0] >= written]
    days: dict[str, list[int]] = {}
    for at, _, result in rows:
        days.setdefault(at[:10], []).append(result != BROKEN)
    return Counts(
        before=_tally(rows[: len(rows) - len(since)]),
        since=_tally(since),
        lately=_tally(since[-LATELY:]),
        days=[(day, len(kept), sum(kept)) for day, kept in days.items() if day],
        breaches=[one for one in store.breaches_of(key) if one[0] >= written],
    )


def _tally(rows: list[tuple[str, str, int]]) -> Tally:
    return Tally(
        occasions=len(rows),
        kept=sum(result != BROKEN for *_, result in rows),
        kept_after_denial=sum(result == KEPT_AFTER_A_DENIAL for *_, result in rows),
        broken_in=len({conversation for _, conversation, result in rows if result == BROKEN}),
    )
