"""Take the labels out of a table, and check that they are classes that can be learned."""

from collections.abc import Hashable
from difflib import get_close_matches
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmlib.tables._cells import (
    PLACEHOLDERS,
    counted,
    first_cell,
    is_from_file,
    listed,
    lookalikes,
    places,
    tidy,
)
from svmlib.tables._numbers import ANY_STYLE
from svmlib.tables._pandas import pd

FEWEST_ROWS = 8  # 70% of them must fill five folds
MOST_CLASSES = 20  # more numbers than this, most of them rare, are a measurement


def split_labels(table: pd.DataFrame, target: Hashable) -> tuple[pd.DataFrame, NDArray[Any]]:
    """Return the other columns and the labels, for the rows that have a label."""
    _require_column(table, target)
    _report_renamed(table.columns)
    column = table[target].astype(object)
    unlabeled = column.isna() | (column.astype(str).map(tidy, na_action="ignore") == "")
    _report_dropped(column[unlabeled], len(table))

    column = _merge_spellings(column[~unlabeled])
    y = np.array(column.tolist())
    labels = pd.Series(y, index=column.index, name=target)
    _require_classes(labels)
    _report_classes(labels)
    return table[~unlabeled].drop(columns=[target]), y


def _require_column(table: pd.DataFrame, target: Hashable) -> None:
    names = table.columns.tolist()
    if table.columns.has_duplicates:
        repeated = listed(table.columns[table.columns.duplicated()].unique().tolist())
        raise ValueError(f"The table has {repeated} more than once. Give each column its own name.")
    if target not in names:
        spellings = {str(name).casefold(): name for name in names}
        close = get_close_matches(str(target).casefold(), spellings, n=1)
        advice = f"Did you mean {spellings[close[0]]!r}?" if close else "Choose one of them."
        if len(names) == 1 or any(str(name).startswith("Unnamed: ") for name in names[1:]):
            advice = "If the separator or the header was misread, use tables.read_csv."
        raise ValueError(f"There is no column {target!r}. The columns are {names}.\n{advice}")


def _report_renamed(names: pd.Index) -> None:
    """pd.read_csv calls a second "x" "x.1", and a copy of the target gives the answer away."""
    for name in names:
        if f"{name}.1" in names:
            print(f"The header may have {name!r} twice. If '{name}.1' is a copy, drop it.")


def _report_dropped(dropped: pd.Series, total: int) -> None:
    if dropped.empty:
        print(f"{counted(total, 'row')}, none dropped.")
        return
    print(f"Dropped {len(dropped)} of {total} rows, which have no label: {places(dropped)}.")
    if not is_from_file(dropped):
        print(
            '  pd.read_csv erases a class named "None", "NA" or "null". tables.read_csv keeps it.'
        )


def _merge_spellings(labels: pd.Series) -> pd.Series:
    """Give labels that look the same one spelling, which is one that the table has."""
    texts = [label for label in labels.unique() if isinstance(label, str)]
    chosen: dict[str, str] = {}
    merged = {}
    for text in sorted(texts, key=lambda text: text != tidy(text)):
        if (spelling := chosen.setdefault(tidy(text), text)) != text:
            print(f"Read the label {text!r} as {spelling!r}: {places(labels[labels == text])}.")
            merged[text] = spelling
    return labels.replace(merged)


def _require_classes(labels: pd.Series) -> None:
    sizes = labels.value_counts()
    rare = sizes[sizes < FEWEST_ROWS]
    need = f"{labels.name!r} needs two or more classes, of {FEWEST_ROWS} rows or more."
    if labels.empty:
        raise ValueError(f"{need} It is empty: no row has a label.")
    if len(sizes) == 1:
        raise ValueError(f"{need} It has only one class, {listed(sizes.index)}.")
    if labels.dtype.kind == "f" and len(infinite := labels[np.isinf(labels)]):
        raise ValueError(f"{need} It has an infinity, {first_cell(infinite)}. Correct the cell.")

    many = len(sizes) > MOST_CLASSES or 2 * len(sizes) > len(labels)
    if many and 2 * rare.sum() > len(labels):
        if labels.astype(str).str.fullmatch(ANY_STYLE).mean() > 0.5:
            cause = "like a measurement. To predict a number is regression: cut it into ranges"
        else:
            cause = "like a name. Merge them into a few classes"
        raise ValueError(
            f"{need} It has {len(sizes)} different values in {len(labels)} rows, {cause}, "
            "or choose another target."
        )
    if len(rare):
        found = [
            f"{label!r} has only {counted(size, 'row')}: {places(labels[labels == label])}."
            for label, size in rare.items()
        ]
        fix = "Correct a misspelled label. Merge a rare class with another, or drop its rows."
        raise ValueError("\n".join([need, *found, *_doubts(labels), fix]))
    if labels.dtype.kind == "f" and len(fractions := labels[labels % 1 != 0]):
        raise ValueError(
            f"{need} It has fractions, such as {first_cell(fractions)}. "
            "If they name classes, convert the column with .astype(str)."
        )


def _doubts(labels: pd.Series) -> list[str]:
    """Questions about labels that may not be classes of their own."""
    classes = labels.unique().tolist()
    doubts = [
        f"If {label!r} means that the label is missing, read the file with "
        f"na_values={{{labels.name!r}: [{label!r}]}}."
        for label in classes
        if tidy(str(label)).casefold() in PLACEHOLDERS
    ]
    if twins := lookalikes(classes):
        doubts.append(f"If {twins[0]!r} and {twins[1]!r} are one class, spell them alike.")
    return doubts


def _report_classes(labels: pd.Series) -> None:
    sizes = labels.value_counts().sort_index()
    print("Classes:", ", ".join(f"{label!r} ({size} rows)" for label, size in sizes.items()))
    for doubt in _doubts(labels):
        print(f"  {doubt}")
