"""Small things that every reader of a catalogue's cells needs."""

from __future__ import annotations

import re
import unicodedata

# What catalogues write where they have nothing to say.
FILLER = (
    r"(?i)^(?:[\s\-–—_.?*/]*|xn|x{3,}|n/a|n\.a|none|null|nil|tb[adc]|t\.b\.[adc]|unknown|not specified"
    r"|to be (?:announced|arranged|assigned|confirmed|decided|determined|developed)"
    r"|žádn[éýá]|nejsou|není(?: zadána?)?|neuvedeno|neznámé pracoviště|bude upřesněno)\.?$"
)
_FILLER = re.compile(FILLER)
_WORD = re.compile(r"[^\W_]+[+#]*")
_ACCENTS = re.compile("[\u0300-\u036f'’´`]")


def is_filler(text: str) -> bool:
    return _FILLER.match(text) is not None


def folded(text: str) -> str:
    """The words alone, in lower case and without accents, for comparing spellings."""
    if text.isascii():
        return " ".join(_WORD.findall(text.lower().replace("'", "").replace("`", "")))
    return " ".join(
        _WORD.findall(_ACCENTS.sub("", unicodedata.normalize("NFKD", text.replace("´", ""))).casefold())
    )


def split_outside_brackets(text: str, separator: re.Pattern[str]) -> list[str]:
    """The trimmed, non-empty pieces. A separator between a pair of round brackets is not one."""
    masked = re.sub(r"\([^()\n]*\)", lambda found: "_" * len(found[0]), text) if "(" in text else text
    cuts = [0, *(end for found in separator.finditer(masked) for end in found.span()), len(text)]
    pieces = (text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    return [piece for piece in pieces if piece]
