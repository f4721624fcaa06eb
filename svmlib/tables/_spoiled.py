"""Find the cells that spoil a column of numbers: words, units, separators and infinities."""

from collections.abc import Iterator

import numpy as np

from svmlib.tables._cells import PLACEHOLDERS, filled_text, first_cell, is_from_file, listed, places
from svmlib.tables._numbers import ANY_STYLE, PLAIN
from svmlib.tables._pandas import pd

MOST_CATEGORIES = 20
FEW_WORDS = 5
UNIT = r" ?[%$€£¥°]\w?| [^\W\d]\S{0,5}|[a-zµ]{1,3}"
WITH_UNIT = rf"[$€£¥] ?(?:{ANY_STYLE})|(?:{ANY_STYLE})(?:{UNIT})"


def require_clean_numbers(X: pd.DataFrame) -> None:
    """Report every spoiled column at once, so that one round of corrections is enough."""
    problems, with_words = [], []
    for name, column in X.items():
        if is_categorical(column):
            continue
        text = filled_text(column)
        plain = text[text.str.fullmatch(PLAIN)]
        if len(plain) == len(text):
            if len(infinite := plain[np.isinf(plain.astype(float))]):
                problems.append(
                    f"Column {name!r} has an infinity, {first_cell(infinite)}, "
                    f"which cannot be scaled. Correct or empty {places(infinite)}."
                )
            continue
        if not _is_meant_as_numbers(text):
            continue
        odd = text[~text.str.fullmatch(PLAIN)]
        is_styled = odd.str.fullmatch(ANY_STYLE)
        styled, words = odd[is_styled], odd[~is_styled]
        if len(units := words[words.str.fullmatch(WITH_UNIT)]):
            problems.append(
                f"Column {name!r} has numbers with a unit, such as {first_cell(units)}. "
                'Keep only the numbers, or convert it with .astype("category") if they are codes.'
            )
        # read_csv converts the separators once the words are gone. pd.to_numeric would erase both.
        elif len(styled) and (words.empty or not is_from_file(column)):
            problems.append(
                f"Column {name!r} has numbers with a decimal comma or a thousands separator, such "
                f"as {first_cell(styled)}. tables.read_csv converts a column with only numbers."
            )
        else:
            with_words.append(words)
            problems.append(f"Column {name!r} holds numbers, but has {first_cell(words)}.")
            if len(words) > 1:
                problems.append(f"  In all, {places(words)} have {listed(words.unique())}.")
    if problems:
        raise ValueError("\n".join([*problems, *_fixes(with_words)]))


def is_categorical(column: pd.Series) -> bool:
    """Whether the reader has declared that the column holds categories."""
    return isinstance(column.dtype, pd.CategoricalDtype)


def is_varied(text: pd.Series) -> bool:
    """Whether the values repeat too seldom to be categories."""
    return bool(text.nunique() > min(MOST_CATEGORIES, len(text) / 2))


def _is_meant_as_numbers(text: pd.Series) -> bool:
    """Tell measurements with a few words from categories such as 2, 3, 4 and "5+"."""
    known = text[~text.str.casefold().isin(PLACEHOLDERS)]
    is_number = known.str.fullmatch(ANY_STYLE)
    if is_number.mean() >= 0.9:
        return True
    is_amount = is_number | known.str.fullmatch(WITH_UNIT)
    amounts, words = known[is_amount], known[~is_amount]
    has_fractions = known[is_number].str.contains("[.,][0-9]*[1-9]").any()
    measured = amounts.nunique() > 2 and (is_varied(amounts) or has_fractions)
    return bool(measured and (is_amount.mean() >= 0.8 or words.nunique() <= FEW_WORDS))


def _fixes(with_words: list[pd.Series]) -> Iterator[str]:
    if not with_words:
        return
    if is_from_file(with_words[0]):
        markers = {words.name: words.unique().tolist() for words in with_words}
        yield "Correct a typing error. If the values are missing, read the file with"
        yield f"  na_values={markers}"
    else:
        yield "Correct a typing error. If the values are missing, run"
        for column in (f"table[{words.name!r}]" for words in with_words):
            yield f"  {column} = pd.to_numeric({column}, errors='coerce')"
    yield 'If a column holds categories, convert it with .astype("category").'
