"""Dates as ISO text. `PROMOTER_TODAY` fixes the day."""

import os
import time

from promoter.refusal import Refusal


def today() -> str:
    fixed = os.environ.get("PROMOTER_TODAY")
    return checked_day(fixed, "PROMOTER_TODAY") if fixed else time.strftime("%Y-%m-%d")


def now() -> str:
    """A UTC moment that line_types as text, like the time stamps in transcripts."""
    moment = time.time()
    utc = time.gmtime(moment)
    day = today() if os.environ.get("PROMOTER_TODAY") else time.strftime("%Y-%m-%d", utc)
    return f"{day}T{time.strftime('%H:%M:%S', utc)}.{int(moment % 1 * 1000):03}Z"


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
