"""From words as they are written to the terms that texts are compared by."""

from __future__ import annotations

import polars as pl

# Letters and digits, with the signs that tell C++ and C# from C.
WORD = r"\p{L}[\p{L}\p{N}]*(?:\+\+|#)?"
SHORTEST_PREFIXED, PREFIX = 4, 6
CZECH_SHARE = 0.2

ENGLISH_FILLER = """
a about above across after again against all along also am among an and another any are around as at be
because been before being below between both but by can could did do does doing done down during each eg
either etc few for from further had has have having he her here him his how however i ie if ii iii in
include included includes including into is it its itself iv just may me might more most much must my
neither no nor not of off on once one only onto or other others our out over own per s same shall she should
so some such than that the their them themselves then there therefore these they this those through
throughout thus to too toward towards under until up upon us use used using various very via was we well
were what when where whether which while who whom whose why will with within without would you your
"""
CZECH_FILLER = """
a aby ale ani apod atd až bez bude budou by byl byla bylo byly být co či další do i jak jako je jeho jejich
její jen jenž jsme jsou již k kde kdy když ke která které který kterých kteří má mají mezi může na nad např
nebo není než o od po pod podle pomocí pouze pro proto před při s se si své svých ta tak také tato tedy ten
tento této těchto to toho tohoto tom tomto tyto u v včetně ve však všech z za zda ze zejména že
"""
CZECH_LETTERS = "[ěščřžůýťďň]"


def folded(words: pl.Expr) -> pl.Expr:
    """Without accents, which people type unevenly."""
    return words.str.normalize("NFKD").str.replace_all(r"\p{Mn}", "")


def terms_of(words: pl.Series, tokens: str, czech: bool) -> pl.Series:
    """The term for each lower-case word of one language, or null for a word that says nothing."""
    word = pl.col("word")
    if tokens == "stem":
        from Stemmer import Stemmer

        stems = Stemmer("czech" if czech else "english").stemWords(words.to_list())
        term = folded(pl.lit(pl.Series(stems, dtype=pl.String)))
    elif tokens == "prefix":
        # Scripts without spaces or an alphabet have words of one or two characters.
        term = pl.when((word.str.len_chars() >= SHORTEST_PREFIXED) | word.str.contains(r"\p{Lo}"))
        term = term.then(folded(word).str.head(PREFIX))
    else:
        term = folded(word).str.head(PREFIX) if tokens == "cut" else folded(word)
    filler = (ENGLISH_FILLER + CZECH_FILLER * czech).split()
    return words.to_frame("word").select(pl.when(~word.is_in(filler)).then(term)).to_series()


def suited_tokens(czech: pl.Series) -> str:
    """Czech inflects too much for a light stemmer, and cut words also match across the two languages."""
    return "cut" if czech.sum() > CZECH_SHARE * len(czech) else "stem"


def is_czech(texts: pl.Series) -> pl.Series:
    """About one letter in twenty of Czech prose is its own; English with a Czech name has far fewer."""
    return texts.str.count_matches(CZECH_LETTERS) * 60 > texts.str.len_chars()
