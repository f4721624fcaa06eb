"""Read a CSV file as spreadsheets and people save it."""

from collections.abc import Collection, Mapping
from os import PathLike
from pathlib import Path

from svmlib.tables._cells import NOT_AVAILABLE, listed, places, tidy
from svmlib.tables._layout import text_cells
from svmlib.tables._numbers import ANY_STYLE, STYLES, decimal_mark, has_leading_zeros, to_numbers
from svmlib.tables._pandas import pd

MOST_CODES = 10  # so few whole numbers may be classes, and "NA" one more


def read_csv(
    path: str | PathLike[str],
    *,
    na_values: Collection[object] | Mapping[str, Collection[object]] = (),
    sep: str | None = None,
    decimal: str | None = None,
    skip_lines: Collection[int] = (),
    encoding: str = "utf-8-sig",
) -> pd.DataFrame:
    """Read a table whose index is the file's line numbers, and keep words such as "None".

    Parameters
    ----------
    path
        A text file with a header. A title above it and blank rows are skipped.
    na_values
        What marks a missing value, as ``["?"]`` or as ``{"age": ["?", -999]}``. An empty cell
        always does, and so does "NA", "NaN" or "null" among measurements.
    sep, decimal
        The separator and the decimal mark, where the file does not show them.
    skip_lines
        Lines that are not part of the table. The first line is number 1.
    encoding
        The file's encoding.
    """
    if decimal not in (None, *STYLES):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if sep is not None and len(sep) != 1:
        raise ValueError(f"sep must be one character, not {sep!r}.")
    try:
        text = Path(path).expanduser().read_text(encoding=encoding)
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{Path(path).name} is not {error.encoding.upper()} text. Save it as "
            '"CSV UTF-8", or name its encoding, as in encoding="cp1252" or encoding="utf-16".'
        ) from error
    cells, sep = text_cells(text, sep, skip_lines)

    markers = na_values if isinstance(na_values, Mapping) else dict.fromkeys(cells, na_values)
    if unknown := [name for name in markers if name not in cells]:
        raise ValueError(f"na_values names {listed(unknown)}, but the columns are {list(cells)}.")
    columns = {name: _present(cells[name], markers.get(name, ())) for name in cells}
    numeric = [text for text in columns.values() if _is_numeric(text)]
    marks = {text.name: decimal or decimal_mark(text) for text in numeric}
    for text in numeric:
        mark = marks[text.name] or _usual_mark(text, set(marks.values()) - {None}, sep)
        columns[text.name] = numbers = to_numbers(text, mark)
        if len(styled := text[text.str.contains("[, ]" if mark == "." else "[., ]")]):
            print(f"Read {styled.iloc[0]!r} as {numbers[styled.index[0]]} in {text.name!r}.")
    typed = {
        name: column if name in marks else column.astype(str) for name, column in columns.items()
    }
    return pd.DataFrame(typed, index=cells.index)


def _present(text: pd.Series, markers: Collection[object]) -> pd.Series:
    """The cells of a column that are not missing."""
    words = [
        tidy(str(word)) for word in (markers if pd.api.types.is_list_like(markers) else [markers])
    ]
    as_number = pd.to_numeric(text.str.replace(",", "."), errors="coerce")
    marked_numbers = pd.to_numeric(pd.Series(words), errors="coerce").dropna()
    text = text[~text.isin(["", *words]) & ~as_number.isin(marked_numbers)]

    absent = text.str.casefold().isin(NOT_AVAILABLE)
    rest = text[~absent]
    if not absent.any() or not _is_numeric(rest):
        return text
    if rest.nunique() <= MOST_CODES and rest.str.fullmatch("-?[0-9]+").all():
        return text
    print(
        f"Read {listed(text[absent].unique())} as missing in {text.name!r}: {places(text[absent])}."
    )
    return rest


def _is_numeric(text: pd.Series) -> bool:
    return bool(text.str.fullmatch(ANY_STYLE).all()) and not has_leading_zeros(text)


def _usual_mark(text: pd.Series, other_marks: set[str | None], sep: str) -> str | None:
    """The decimal mark for a column such as 1.234, which reads both ways, if the file shows it."""
    if len(other_marks) == 1:
        return other_marks.pop()
    return "." if sep == "," and not other_marks and not text.str.contains(",").any() else None
