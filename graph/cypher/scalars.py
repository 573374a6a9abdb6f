"""Neo4j's functions where Ladybug's own answer differently. It calls these, as `neo_<name>`, row by row."""

from __future__ import annotations

import math
import re
import statistics
from collections.abc import Callable
from contextlib import suppress
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import Any

from ..errors import SettingsError

# Java's syntax that Python lacks or reads otherwise.
_JAVA_ONLY = re.compile(r"\\[pPQEhHvVRXGzZk0]|\[[^\]]*(\[|&&)|\(\?[a-z]*[Udx]|\(\?[a-z]*u.*\\[wWdDsSbB]")
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_SPACE = "\t\n\v\f\r\x1c\x1d\x1e\x1f \u1680\u2028\u2029\u205f\u3000\u2008\u2009\u200a" + "".join(
    map(chr, range(0x2000, 0x2007))
)


@lru_cache
def compile_pattern(pattern: str) -> re.Pattern[str]:
    if found := _JAVA_ONLY.search(re.sub(r"\\[\\\[\]]", "_", pattern)):
        raise SettingsError(f"The embedded Cypher engine has no {found[0]} in regular expressions.")
    try:
        return re.compile(pattern, 0 if re.match(r"\(\?[a-z]*u", pattern) else re.ASCII)
    except re.error as error:
        raise SettingsError(f"The regular expression {pattern} cannot be read: {error}.") from None


def float_text(number: float) -> str:
    """As Java writes a double."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    digits, exponent = f"{Decimal(repr(number)).normalize():E}".split("E")
    return f"{digits if '.' in digits else digits + '.0'}E{int(exponent)}"


def round_to(number: float, places: int) -> float:
    """Halves go up to a whole number, but away from zero to decimal places."""
    if not math.isfinite(number):
        return number
    if places < 0:
        raise SettingsError("round() takes a precision of 0 or more.")
    if places == 0:
        return float(math.floor(number) + (number - math.floor(number) >= 0.5))
    return float(Decimal(repr(number)).quantize(Decimal(10) ** -places, ROUND_HALF_UP, Context(prec=700)))


def text_float(text: str) -> float | None:
    return float(text) if _NUMBER.fullmatch(text.strip()) or text.lstrip("-") in ("NaN", "Infinity") else None


def text_integer(text: str) -> int | None:
    return int(Decimal(text)) if _NUMBER.fullmatch(text) else None


def split(text: str, separator: str) -> list[str]:
    return text.split(separator) if separator else list(text) or [""]


def substring(text: str, start: int, length: int) -> str:
    if min(start, length) < 0:
        raise SettingsError("A position or a length in a text cannot be negative.")
    return text[start : start + length]


def deviation(numbers: list[float], of_population: bool) -> float:
    with suppress(statistics.StatisticsError):
        return statistics.pstdev(numbers) if of_population else statistics.stdev(numbers)
    return 0.0


def percentile(numbers: list[float], share: float, between: bool) -> float | None:
    if not 0 <= share <= 1:
        raise SettingsError("A percentile lies between 0 and 1.")
    if not (numbers := sorted(numbers)):
        return None
    if not between:
        return numbers[max(math.ceil(share * len(numbers)) - 1, 0)]
    place = share * (len(numbers) - 1)
    low, high = numbers[math.floor(place)], numbers[math.ceil(place)]
    return low + (high - low) * (place % 1)


# name: the function, and the types of its arguments and its result
SCALARS: dict[str, tuple[Callable[..., Any], str]] = {
    "matches": (lambda text, pattern: bool(compile_pattern(pattern).fullmatch(text)), "STRING STRING BOOL"),
    "float_text": (float_text, "DOUBLE STRING"),
    "text_float": (text_float, "STRING DOUBLE"),
    "text_integer": (text_integer, "STRING INT64"),
    "round": (round_to, "DOUBLE INT64 DOUBLE"),
    "size": (lambda text: len(text), "STRING INT64"),
    "lower": (lambda text: text.lower(), "STRING STRING"),
    "upper": (lambda text: text.upper(), "STRING STRING"),
    "reverse": (lambda text: text[::-1], "STRING STRING"),
    "ltrim": (lambda text: text.lstrip(_SPACE), "STRING STRING"),
    "rtrim": (lambda text: text.rstrip(_SPACE), "STRING STRING"),
    "replace": (lambda text, old, new: text.replace(old, new), "STRING STRING STRING STRING"),
    "split": (split, "STRING STRING STRING[]"),
    "substring": (substring, "STRING INT64 INT64 STRING"),
    "deviation": (deviation, "DOUBLE[] BOOL DOUBLE"),
    "percentile": (percentile, "DOUBLE[] DOUBLE BOOL DOUBLE"),
}
