"""Where the words of a query occur, in any form. SQLite's FTS5 stems them and drops accents."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing

from promoter.refusal import Refusal
from promoter.text import words

_TOKENIZER = "porter unicode61 remove_diacritics 2"
# The stemmer makes `deploy` of `deployment`, but `deploi` of `deploy`, so both are looked for.
_HAS_TWO_STEMS = r"(\w+[aeiou]y)(?:s|ed|ing|able|ers?|ments?)?"
_OCCURRENCES = "SELECT rowid, length(highlight(texts, 0, '*', '')) - length(text) FROM texts(?)"
_OTHER_FORM_WEIGHT, _SUBSTRING_WEIGHT = 0.7, 0.3
# The tokenizer drops the signs that make `--run`, `c++` and `??` what they are.
_NEEDS_ITS_SIGNS = r"-.*|.*\W"


def occurrences(terms: Sequence[str], texts: Sequence[str]) -> list[dict[int, float]]:
    """For each term, how often each text has it, by index.

    Another form of the word counts less, and the term inside a longer word counts a little.
    """
    lowered = [text.lower() for text in texts]
    with closing(sqlite3.connect(":memory:")) as index:
        _create(index)
        # A stem is the start of its word, but for one letter. Indexing the rest only costs time.
        stems = _stems([form for term in terms for form in _forms(term)], index)
        starts = re.compile("|".join(re.escape(stem[:-1]) for stem in stems))
        _add(
            index,
            (one for one in enumerate(lowered) if not one[1].isascii() or starts.search(one[1])),
        )
        return [_of_term(term, lowered, index) for term in terms]


def _create(index: sqlite3.Connection) -> None:
    try:
        index.execute(f"CREATE VIRTUAL TABLE texts USING fts5(text, tokenize='{_TOKENIZER}')")
    except sqlite3.OperationalError as error:
        hint = "Use a Python whose SQLite is 3.27 or later and has FTS5."
        raise Refusal(f"This Python's SQLite cannot search: {error}", hint) from error


def _add(index: sqlite3.Connection, texts: Iterable[tuple[int, str]]) -> None:
    rows = ((row, words.without_cjk(text).encode(errors="replace").decode()) for row, text in texts)
    index.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", rows)


def _forms(term: str) -> list[str]:
    root = re.fullmatch(_HAS_TWO_STEMS, term)
    return [term, root[1], f"{root[1]}ment"] if root else [term]


def _stems(terms: Sequence[str], index: sqlite3.Connection) -> list[str]:
    index.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(texts, row)")
    _add(index, enumerate(terms))
    stems = [stem for (stem,) in index.execute("SELECT term FROM stems")]
    index.execute("DELETE FROM texts")
    return stems


def _of_term(term: str, texts: list[str], index: sqlite3.Connection) -> dict[int, float]:
    literal = {row: text.count(term) for row, text in enumerate(texts) if term in text}
    if words.has_cjk(term):
        return dict(literal)
    if re.fullmatch(_NEEDS_ITS_SIGNS, term):
        whole = {row: words.sequence(texts[row]).count(term) for row in literal}
    else:
        whole = dict(index.execute(_OCCURRENCES, [" OR ".join(f'"{one}"' for one in _forms(term))]))
    is_telling = len(term) > 3 or not term.isascii()
    found = dict.fromkeys(literal if is_telling else (), _SUBSTRING_WEIGHT)
    for row, count in whole.items():
        if count:
            found[row] = count * (1 if row in literal else _OTHER_FORM_WEIGHT)
    return found
