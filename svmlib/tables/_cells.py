"""The text in a table's cells, and how a message points to them."""

import unicodedata
from collections.abc import Iterable

from svmlib.tables._pandas import pd

LINE = "line"  # the name of an index that holds the file's line numbers

# Programs write the first group for a missing number, and people type the rest.
NOT_AVAILABLE = ["na", "n/a", "#n/a", "<na>", "nan", "null"]
PLACEHOLDERS = [*NOT_AVAILABLE, "n.a.", "missing", "unknown", "?", "??", ".", "-", "--", "–", "—"]


def tidy(text: str) -> str:
    """Remove the differences that cannot be seen: stray spaces, and how an accent is stored."""
    return unicodedata.normalize("NFC", " ".join(text.replace("\ufeff", "").split()))


def filled_text(column: pd.Series) -> pd.Series:
    """The tidy text of the cells that are not blank."""
    text = column.dropna().astype(str).map(tidy).astype(object)
    return text[text != ""]


def listed(items: Iterable[object], most: int = 5) -> str:
    names = [repr(item) for item in items]
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def is_from_file(cells: pd.Series) -> bool:
    return bool(cells.index.name == LINE)


def places(cells: pd.Series) -> str:
    """Name the cells' lines in the file, or else their rows in the table."""
    noun = "line" if is_from_file(cells) else "row"
    return f"{noun}{'' if len(cells) == 1 else 's'} {listed(cells.index.tolist())}"


def first_cell(cells: pd.Series) -> str:
    """Such as ``'?' on line 7``."""
    value, row = cells.tolist()[0], cells.index.tolist()[0]
    if is_from_file(cells):
        return f"{value!r} on line {row}"
    numbered = isinstance(row, int) and cells.index.name is None
    return f"{value!r} in row {row!r}" + (f" (line {row + 2} of a plain CSV)" if numbered else "")


def lookalikes(values: Iterable[object]) -> list[str]:
    """The first two texts that differ only in case, in width or by a final period, if any do."""
    seen: dict[str, str] = {}
    for value in values:
        if isinstance(value, str):
            key = unicodedata.normalize("NFKC", value).casefold().rstrip(".")
            if seen.setdefault(key, value) != value:
                return [seen[key], value]
    return []
