"""What a column holds: numbers as people write them, truth values, or text."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

MISSING = {"", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"}
MISSING |= set("-–—?.")
TRUTH = {"true": True, "false": False}
SPACES = " \u00a0\u202f'’"  # each of these marks thousands somewhere
OTHER_MARK = {".": ",", ",": "."}
NUMBER = {
    mark: re.compile(
        rf"[-+−]?(((\d+|[1-9]\d{{0,2}}([{other}{SPACES}]\d{{3}})+)([{mark}]\d*)?"
        rf"|[{mark}]\d+)([eE][-+]?\d+)?|(?i:inf(inity)?))"
    ).fullmatch
    for mark, other in OTHER_MARK.items()
}
DIGIT_CODE = re.compile(r"0\d+|\d{16,}").fullmatch  # 007: all its digits count
LETTER_CODE = re.compile(r"\d+[a-z]|(?=.*\d)(?=.*[A-Z])[A-Z\d/_-]+").fullmatch  # 15A


def tidy(cell: str) -> str:
    return cell.strip().replace("\r", "\n")


def is_number(cell: str) -> bool:
    return not cell.isalpha() and any(matches(cell) for matches in NUMBER.values())


def decimal_marks(words: Collection[str]) -> list[str]:
    """Return the marks under which every word is a number, and none is a code."""
    fitting = [mark for mark, matches in NUMBER.items() if all(map(matches, words))]
    return [] if fitting and any(map(DIGIT_CODE, words)) else fitting


def typed(cells: pd.Series, likely: str, decimal: str | None, as_text: bool) -> Any:
    """Return the values of a column of text, judging each distinct word once."""
    places, distinct = pd.factorize(cells.to_numpy())
    words = [*map(tidy, distinct.tolist()), ""]  # a gap has the place -1
    given = [word for word in words if word not in MISSING]
    text = pd.array([word or None for word in words], "str").take(places)

    def refusal(word: str, why: str) -> ValueError:
        line = cells.index[np.argmax(text == word)]
        return ValueError(f"line {line} has {word!r} in {cells.name!r}, {why}")

    if as_text:
        return text
    if fitting := [m for m in decimal_marks(given) if decimal in (None, m)]:
        mark = likely if likely in fitting else fitting[0]
        if len(fitting) > 1 and (odd := [w for w in given if OTHER_MARK[mark] in w]):
            why = "which may be in units or in thousands: give decimal='.' or ','"
            raise refusal(odd[0], why)
        plain = str.maketrans(mark + "−", ".-", OTHER_MARK[mark] + SPACES)
        values = ["nan" if w in MISSING else w.translate(plain) for w in words]
        return np.array(values, float)[places]
    if all(word.lower() in TRUTH for word in given):
        truth = pd.array([TRUTH.get(word.lower()) for word in words], "boolean")[places]
        return truth if truth.isna().any() else truth.astype(bool)
    digits = [word for word in given if not word[0].isalpha()]
    numbers = max((set(filter(NUMBER[m], digits)) for m in decimal or ".,"), key=len)
    if not numbers or any(map(DIGIT_CODE, numbers)):
        return text
    others = [word for word in given if word not in numbers]
    # A code in the first row alone may be a unit, or the true header.
    has_codes = any(LETTER_CODE(word) for word in others if word != words[0])
    is_mostly_words = text.isin(others).sum() > text.isin(numbers).sum()
    if is_mostly_words or (has_codes and "".join(numbers).isdigit()):
        return text
    why = "among numbers: mend it, keep that column as text by naming it in text="
    raise refusal(others[0], f"{why}, or give the table's lines as header= and last=")
