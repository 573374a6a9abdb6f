"""Dates and datetimes. The graph's own times are Unix seconds, which `datetime({epochSeconds: …})` reads."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from typing import Any

from .syntax import unsupported

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_UNITS = {"epochSeconds": timedelta(seconds=1), "epochMillis": timedelta(milliseconds=1)}
_PARTS = ["year", "month", "day", "hour", "minute", "second"]
_ISO = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d{1,6})?)?(Z|[+-]\d\d:\d\d)?)?")
_DATE_FIELDS: dict[str, Callable[[Any], int]] = {
    "quarter": lambda day: (day.month + 2) // 3,
    "week": lambda day: day.isocalendar().week,
    "weekyear": lambda day: day.isocalendar().year,
    "dayofweek": date.isoweekday,
    "ordinalday": lambda day: day.timetuple().tm_yday,
}


def to_datetime(given: Any) -> datetime:
    """In UTC unless it says otherwise, as on a server with the default time zone."""
    if type(given) is datetime:
        return given
    if type(given) is str and _ISO.fullmatch(given):
        moment = datetime.fromisoformat(given)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    if type(given) is dict and given and all(type(each) is int for each in given.values()):
        if len(given) == 1 and (unit := next(iter(given))) in _UNITS:
            return EPOCH + given[unit] * _UNITS[unit]
        if given.keys() == set(_PARTS[: len(given)]):
            return datetime(**{"month": 1, "day": 1, **given}, tzinfo=UTC)
    raise unsupported(
        "makes a time only of text like 2024-03-01T12:00Z, of epochSeconds, or of year, month, day"
    )


def to_date(given: Any) -> date:
    return given if type(given) is date else to_datetime(given).date()


def time_field(moment: date, key: str) -> int:
    name = key.lower()
    if name in _DATE_FIELDS:
        return _DATE_FIELDS[name](moment)
    if name in _PARTS and hasattr(moment, name):
        return getattr(moment, name)
    if key in _UNITS and isinstance(moment, datetime):
        return (moment - EPOCH) // _UNITS[key]
    raise unsupported(f"has no field {key} of a {type(moment).__name__}")


def time_text(moment: date) -> str:
    return re.sub(r"(\.\d*?)0+(?=[Z+-])", r"\1", moment.isoformat().replace("+00:00", "Z"))
