"""What the counts of one rule amount to, and the words for it. They never name a cause."""

from __future__ import annotations

from typing import Literal

from promoter.following.counting import Counts, Tally
from promoter.lessons.guard import Guard, shows_only_breaches

ENOUGH_OCCASIONS = 5
OFTEN_BROKEN_TIMES, OFTEN_BROKEN_SHARE = 3, 0.25
Standing = Literal["often_broken", "followed", "too_few", "reminder"]


def standing_of(check: Guard, counts: Counts) -> Standing:
    """It goes by the latest occasions, so that a rule can recover, or lapse."""
    if check.get("remind"):
        return "reminder"
    lately = counts["lately"]
    if shows_only_breaches(check):
        was_stopped = lately["kept"] or (counts["before"]["occasions"] and not _broken(lately))
        return "often_broken" if _is_often(lately) else "followed" if was_stopped else "too_few"
    if lately["occasions"] < ENOUGH_OCCASIONS:
        return "too_few"
    return "often_broken" if _is_often(lately) else "followed"


def summary_of(check: Guard, counts: Counts, is_dated: bool) -> str:
    since, before, standing = counts["since"], counts["before"], standing_of(check, counts)
    if standing == "reminder":
        reminders = _broken(since) + since["kept_after_denial"]
        return f"a reminder was due on {reminders} of {_counted(since['occasions'], 'occasion')}"
    if shows_only_breaches(check):
        text, earlier = _breaches(since), f"broken {_times(_broken(before))}"
    else:
        text, earlier = (
            _share(since, counts["lately"]),
            "followed " * (not since["occasions"]) + f"{before['kept']} of {before['occasions']}",
        )
    if standing == "too_few" and since["occasions"]:
        text += ", too few to tell"
    if before["occasions"]:
        return f"{text}; {earlier} before it was written"
    is_doubtful = _broken(since) and not is_dated
    return text + "; some may be from before it was written" * bool(is_doubtful)


def _breaches(since: Tally) -> str:
    text = f"broken {_times(_broken(since))}" if _broken(since) else "not broken so far"
    stopped = since["kept_after_denial"]
    return text + f", and stopped by a guard {_times(stopped)}" * bool(stopped)


def _share(since: Tally, lately: Tally) -> str:
    if not since["occasions"]:
        return "no occasion yet"
    kept, after_denial = since["kept"], since["kept_after_denial"]
    text = f"followed {kept} of {_counted(since['occasions'], 'time')}"
    if after_denial:
        text += f" ({kept - after_denial} unprompted, {after_denial} after a denial)"
    if _is_often(since) != _is_often(lately):
        text += f", and {lately['kept']} of the latest {lately['occasions']}"
    return text


def _is_often(tally: Tally) -> bool:
    return _broken(tally) >= max(OFTEN_BROKEN_TIMES, OFTEN_BROKEN_SHARE * tally["occasions"])


def _broken(tally: Tally) -> int:
    return tally["occasions"] - tally["kept"]


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count} times"
