"""Decide whether each column holds numbers, categories or nothing to learn from."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmlib.tables._cells import (
    counted,
    filled_text,
    first_cell,
    listed,
    lookalikes,
    tidy,
)
from svmlib.tables._numbers import ANY_STYLE, PLAIN, has_leading_zeros
from svmlib.tables._pandas import pd
from svmlib.tables._spoiled import is_categorical, is_varied, require_clean_numbers

ID_NAME = re.compile(r"(?i:unnamed: \d+|index|row|(.*[\W_])?id)|.*[a-z]I[dD]")


class Reading(NamedTuple):
    kind: Literal["numbers", "categories", "left out"]
    detail: str


def choose_columns(X: pd.DataFrame) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Print how each column is read, and return the masks of the numbers and the categories."""
    require_clean_numbers(X)
    readings = [_read(column) for _, column in X.items()]
    width = max((len(str(name)) for name in X.columns), default=0)
    for (name, column), (kind, detail) in zip(X.items(), readings, strict=True):
        missing = len(column) - len(filled_text(column))
        gaps = f", {missing} missing" if missing and kind != "left out" else ""
        print(f"{name!s:{width}}  {kind}: {detail}{gaps}")
        for doubt in _doubts(column, kind):
            print(f"  {doubt}")

    kinds = np.array([reading.kind for reading in readings], dtype=str)
    if (kinds == "left out").all():
        raise ValueError("Besides the target, the table has no column to learn from.")
    return kinds == "numbers", kinds == "categories"


def as_numbers(X: ArrayLike) -> pd.DataFrame:
    """Convert columns of numbers, which may be stored as text. A blank becomes NaN."""
    table = pd.DataFrame(X)
    if not all(map(pd.api.types.is_numeric_dtype, table.dtypes)):
        table = table.apply(_to_floats)
    return table.astype(float)


def as_categories(X: ArrayLike) -> pd.DataFrame:
    """Convert columns to text without stray spaces. A blank becomes NaN."""
    table = pd.DataFrame(X)
    text = table.astype(str).map(tidy, na_action="ignore").astype(object)
    return text.where(table.notna() & (text != ""))


def _to_floats(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column.astype(float)
    text = filled_text(column)
    if len(words := text[~text.str.fullmatch(PLAIN)]):
        raise ValueError(f"Column {column.name!r} needs numbers, but has {first_cell(words)}.")
    return as_categories(column).iloc[:, 0].astype(float)


def _read(column: pd.Series) -> Reading:
    text = filled_text(column)
    if text.empty:
        return Reading("left out", "it is empty")
    if _holds_numbers(column, text):
        numbers = _to_floats(column).dropna()
        if ID_NAME.fullmatch(str(column.name)) and numbers.is_unique and (numbers % 1 == 0).all():
            return Reading("left out", "an index or an identifier (rename it to keep it)")
        return Reading("numbers", f"{numbers.min():g} to {numbers.max():g}")
    if text.is_unique and 2 * len(text) > len(column):
        return Reading("left out", "every row has its own text, like an identifier")
    return Reading("categories", listed(text.value_counts().index))


def _holds_numbers(column: pd.Series, text: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(column):
        return True
    if is_categorical(column) or not text.str.fullmatch(PLAIN).all():
        return False
    # A few whole numbers, stored as text, are codes.
    amounts = is_varied(text) or bool((text.astype(float) % 1 != 0).any())
    return amounts and not has_leading_zeros(text)


def _counts_rows(numbers: pd.Series) -> bool:
    """Whether these are different whole numbers that rise, or that leave no gap."""
    if len(numbers) < 3 or not numbers.is_unique or (numbers % 1 != 0).any():
        return False
    return bool(numbers.is_monotonic_increasing or np.ptp(numbers) < len(numbers))


def _doubts(column: pd.Series, kind: str) -> Iterator[str]:
    """Questions about a column that only the reader can answer."""
    name, text = str(column.name), filled_text(column)
    if not _holds_numbers(column, text) and not is_categorical(column):
        numbers = text[text.str.fullmatch(ANY_STYLE)]
        if len(numbers):
            yield (
                f"It has {counted(len(numbers), 'number')} as text, such as {first_cell(numbers)}. "
                "If they are amounts, convert it with pd.to_numeric."
            )
    if kind == "left out":
        return
    if name.startswith("Unnamed: "):
        yield "Its header is blank. Drop it unless it is a feature."
    if kind == "numbers":
        if _counts_rows(_to_floats(column).dropna()) or ID_NAME.fullmatch(name):
            yield "It looks like an index or an identifier. If it is one, drop it."
    elif twins := lookalikes(text.unique()):
        yield f"If {twins[0]!r} and {twins[1]!r} are one category, spell them alike."
