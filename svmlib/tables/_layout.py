"""Find the table in a file's text: its separator, its header and its rows."""

import io
import re
from collections.abc import Collection

from svmlib.tables._cells import LINE, PLACEHOLDERS, counted, listed, places, tidy
from svmlib.tables._numbers import ANY_STYLE, PLAIN
from svmlib.tables._pandas import pd

# A comma between digits may be part of a number, so it is no evidence of a separator.
SEPARATORS = {"\t": r"\t", ";": ";", "|": r"\|", ",": r"(?<!\d),|,(?!\d)"}


def text_cells(text: str, sep: str | None, skip_lines: Collection[int]) -> tuple[pd.DataFrame, str]:
    """The tidy text of each cell, by line number and column name, and the separator."""
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f'Line {line} holds a NUL character. Save the file as "CSV UTF-8".')
    lines = ["" if n in skip_lines else line for n, line in enumerate(text.split("\n"), 1)]
    unquoted = re.sub(r'"[^"]*"', "_", "\n".join(lines)).split("\n")
    sep = sep or _separator([line for line in unquoted if line.strip()])
    most_cells = 1 + max(line.count(sep) for line in lines + unquoted)
    rows = _below_title(_parse(lines, sep, most_cells))
    header, body = rows.iloc[0], rows.iloc[1:]
    _require_equal_lengths(header, body, sep)

    used = rows.columns[(rows.fillna("") != "").any()]
    header, body = header[used], body[used].fillna("")
    _require_one_header(header, body)
    names = [name or f"Unnamed: {position}" for position, name in header.items()]
    return body.set_axis(names, axis=1), sep


def _separator(lines: list[str]) -> str:
    """Of the marks that most lines have, the one that splits the most lines."""
    common = [sep for sep in SEPARATORS if 2 * sum(sep in line for line in lines) > len(lines)]
    if lines and not common:
        raise ValueError(
            f"No comma, semicolon or tab separates the cells of {lines[0][:60]!r} and the lines "
            'below it. Name the separator, as in sep=" ", and put no quotes around whole lines.'
        )

    def lines_split(sep: str) -> int:
        return sum(bool(re.search(SEPARATORS[sep], line)) for line in lines)

    return max(common, key=lines_split, default=",")


def _parse(lines: list[str], sep: str, most_cells: int) -> pd.DataFrame:
    """The rows that are not blank. An empty cell is "", and one past the row's end is NaN."""
    try:
        rows = pd.read_csv(
            io.StringIO("\n".join(lines)),
            sep=sep,
            names=range(most_cells),
            dtype=object,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            engine="python",  # the C engine pads a short row with empty cells
        )
    except pd.errors.ParserError as error:
        quoted_cell = rf'(?:^|(?<={re.escape(sep)})) *"(?:[^"]|"")*"(?={re.escape(sep)}|$)'
        stray = [n for n, line in enumerate(lines, 1) if '"' in re.sub(quoted_cell, "", line)]
        raise ValueError(
            f"A quotation mark does not enclose a whole cell ({error}). "
            f"Correct or remove it. Lines to look at: {listed(stray)}."
        ) from None
    rows = rows.astype(object)
    heights = 1 + rows.map(lambda cell: cell.count("\n"), na_action="ignore").sum(axis=1)
    rows.index = pd.Index(heights.cumsum() - heights + 1, dtype=int, name=LINE)
    rows = rows.map(tidy, na_action="ignore").astype(object)
    return rows[(rows.fillna("") != "").any(axis=1)]


def _below_title(rows: pd.DataFrame) -> pd.DataFrame:
    """Start at the header: the first row that fills over half as many cells as is usual."""
    filled = (rows.fillna("") != "").sum(axis=1)
    start = int((2 * filled > filled.median()).argmax()) if len(rows) else 0
    if len(rows) - start < 2:
        raise ValueError("The file has no rows of data. It needs a header, and rows below it.")
    for line, row in rows.iloc[:start].iterrows():
        print(f"Skipped line {line}, above the header: {' '.join(row.dropna()).strip()!r}")
    return rows.iloc[start:]


def _require_equal_lengths(header: pd.Series, body: pd.DataFrame, sep: str) -> None:
    lengths, named = body.notna().sum(axis=1), header.dropna()
    expected = lengths.mode()[0]
    # A separator at the end of the header, or of every row, adds no column.
    if (body.iloc[:, len(named) :].fillna("") != "").any(axis=None) or any(named[expected:]):
        expected = len(named)
    if len(ragged := lengths[lengths != expected]):
        raise ValueError(
            f"Line {ragged.index[0]} has {counted(ragged.iloc[0], 'cell')}, where the header on "
            f"line {header.name} calls for {expected}. Check {places(ragged)} for a lost cell, or "
            f"for a {sep!r} inside a value, which needs quotes around it. If a line is not part "
            "of the table, list its number in skip_lines=[...]."
        )


def _require_one_header(header: pd.Series, body: pd.DataFrame) -> None:
    named = header[header != ""]
    is_number = named.str.fullmatch(ANY_STYLE)
    numbers = named[named.str.fullmatch(PLAIN)].astype(float)
    numbered = is_number.all() and len(numbers) > 1 and (numbers.diff()[1:] == 1).all()
    repeats = body.eq(header).all(axis=1)
    is_value = body.loc[~repeats, named.index].eq(named).any()
    if not numbered and (is_number | is_value).all():
        raise ValueError(
            f"Line {header.name} holds data ({listed(named)}), where the columns' names should "
            "be. Put a line above it with one name for each column."
        )

    if repeats.any():
        raise ValueError(
            f"The header appears again on {places(repeats[repeats])}. "
            f"Read the file with skip_lines={body.index[repeats].tolist()}."
        )

    first, rest = body.iloc[0], body.iloc[1:]
    rest_is_number = rest.apply(lambda column: column.str.fullmatch(ANY_STYLE))
    numeric = first[rest_is_number.any() & (rest_is_number | (rest == "")).all()]
    words = numeric[~numeric.str.casefold().isin(["", *PLACEHOLDERS])]
    if words.nunique() > 1 and not words.str.fullmatch(ANY_STYLE).any():
        raise ValueError(
            f"Line {first.name} has {listed(words)} above columns of numbers, like a second header "
            f"or a row of units. Keep one line of names: skip_lines=[{first.name}] keeps line "
            f"{header.name}, and skip_lines=[{header.name}] keeps line {first.name}."
        )

    if len(repeated := named[named.duplicated()]):
        raise ValueError(
            f"The header on line {header.name} has {listed(repeated.unique())} more than once. "
            "Give each column its own name."
        )
