"""The ways in which a number is written: 1234.5, 1,234.5 and 1.234,5."""

import re

from svmlib.tables._cells import first_cell
from svmlib.tables._pandas import pd

INFINITY = r"[+-]?(?i:inf|infinity)"
PLAIN = rf"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?|{INFINITY}"
OTHER_MARK = {".": ",", ",": "."}


def _pattern(decimal: str) -> str:
    point, gap = re.escape(decimal), f"[{OTHER_MARK[decimal]} '’]"
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}})+)"
    return rf"[+−-]?(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][+-]?[0-9]+)?|{INFINITY}"


STYLES = {decimal: _pattern(decimal) for decimal in OTHER_MARK}
ANY_STYLE = "|".join(STYLES.values())


def has_leading_zeros(text: pd.Series) -> bool:
    """Whether these are codes such as 007, which would not survive as numbers."""
    return bool(text.str.fullmatch("[0-9]+").all() and text.str.match("0[0-9]").any())


def decimal_mark(text: pd.Series) -> str | None:
    """The decimal mark that some number in a column requires, if one does."""
    points, commas = (text[~text.str.fullmatch(STYLES[other])] for other in ",.")
    if len(points) and len(commas):
        raise ValueError(
            f"Column {text.name!r} mixes decimal points and commas: {first_cell(points)}, but "
            f"{first_cell(commas)}. Write them all in one way."
        )
    return "." if len(points) else "," if len(commas) else None


def to_numbers(text: pd.Series, decimal: str | None) -> pd.Series:
    """Read a column of numbers. Without a decimal mark, it must not need one."""
    if decimal is None and len(unclear := text[text.str.contains("[.,]")]):
        raise ValueError(
            f"Column {text.name!r} has {first_cell(unclear)}, where the mark could start the "
            'decimals or group the thousands. Name the decimal mark: decimal="." or decimal=",".'
        )
    decimal = decimal or "."
    if len(misfits := text[~text.str.fullmatch(STYLES[decimal])]):
        raise ValueError(
            f"Column {text.name!r} has {first_cell(misfits)}, which is not a number with "
            f"decimal={decimal!r}. Correct the cell, or the decimal mark."
        )
    plain = str.maketrans(f"{decimal}−", ".-", f"{OTHER_MARK[decimal]} '’")
    return pd.to_numeric(text.str.translate(plain))
