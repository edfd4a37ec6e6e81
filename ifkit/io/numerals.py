"""What a column holds: numbers as people write them, truth values, or text."""

import re
import unicodedata
from collections.abc import Iterable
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
    return unicodedata.normalize("NFC", cell.strip().replace("\r", "\n"))


def is_number(cell: str) -> bool:
    return not cell.isalpha() and any(matches(cell) for matches in NUMBER.values())


def decimal_marks(cells: Iterable[str]) -> list[str]:
    """Return the marks under which every cell is a number or a gap."""
    given = set(cells) - MISSING
    fitting = [mark for mark, matches in NUMBER.items() if all(map(matches, given))]
    return [] if fitting and any(map(DIGIT_CODE, given)) else fitting


def typed(cells: pd.Series, likely: str, decimal: str | None, is_text: bool) -> Any:
    """Return the values of a column of text, which is indexed by line."""
    codes, distinct = pd.factorize(cells.to_numpy())
    words = list(map(tidy, distinct))
    given = [word for word in words if word not in MISSING]

    def refusal(word: str, why: str) -> ValueError:
        line = cells.index[np.argmax(codes == words.index(word))]
        return ValueError(f"line {line} has {word!r} in {cells.name!r}, {why}")

    text = pd.array([word or None for word in words], "str")
    if is_text:
        return text.take(codes)
    if fitting := [m for m in decimal_marks(given) if decimal in (None, m)]:
        mark = likely if likely in fitting else fitting[0]
        if len(fitting) > 1 and (odd := [w for w in given if OTHER_MARK[mark] in w]):
            why = "which may be in units or in thousands: give decimal='.' or ','"
            raise refusal(odd[0], why)
        plain = str.maketrans(mark + "−", ".-", OTHER_MARK[mark] + SPACES)
        values = ["nan" if w in MISSING else w.translate(plain) for w in words]
        return np.array(values, float)[codes]
    if all(word.lower() in TRUTH for word in given):
        truth = pd.array([TRUTH.get(word.lower()) for word in words], "boolean")
        return truth.take(codes).astype(bool if given == words else "boolean")
    digits = [word for word in given if not word[0].isalpha()]
    numbers = max((set(filter(NUMBER[m], digits)) for m in decimal or ".,"), key=len)
    if numbers and not any(map(DIGIT_CODE, numbers)):
        others = [word for word in given if word not in numbers]
        # Each row votes: numbers for, words against, and gaps not at all.
        votes = np.array([(w in numbers) - (w not in MISSING) / 2 for w in words])
        # A code in the first row alone may be a unit, or the true header.
        has_codes = any(LETTER_CODE(word) for word in others if word != words[0])
        if votes[codes].sum() >= 0 and not (has_codes and "".join(numbers).isdigit()):
            raise refusal(
                others[0],
                "among numbers: mend it, keep that column as text by naming it in "
                "text=, or give the table's lines as header= and last=",
            )
    return text.take(codes)
