"""Dates as ISO text."""

import time

from promoter.refusal import Refusal


class Clock:
    """With a `fixed_day`, only the time of day moves."""

    def __init__(self, fixed_day: str = "") -> None:
        self._fixed_day = fixed_day

    def today(self) -> str:
        if self._fixed_day:
            return checked_day(self._fixed_day, "PROMOTER_TODAY")
        return time.strftime("%Y-%m-%d")

    def now(self) -> str:
        """A UTC moment that sorts as text, like the time stamps in transcripts."""
        moment = time.time()
        utc = time.gmtime(moment)
        day = self.today() if self._fixed_day else time.strftime("%Y-%m-%d", utc)
        return f"{day}T{time.strftime('%H:%M:%S', utc)}.{int(moment % 1 * 1000):03}Z"


def moment_at(seconds_since_1970: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(seconds_since_1970))


def is_day(text: str) -> bool:
    from datetime import date

    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def checked_day(text: str, origin: str) -> str:
    if not is_day(text):
        raise Refusal(f"{origin} is not a date: {text!r}", "Write it as YYYY-MM-DD.")
    return text


def days_between(earlier: str, later: str) -> int:
    from datetime import date

    return (date.fromisoformat(later[:10]) - date.fromisoformat(earlier[:10])).days
