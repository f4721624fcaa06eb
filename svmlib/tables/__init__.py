"""Read and check a reader's own table, for the chapter on practice.

Only this package needs pandas. Each function prints what it decided, and raises a `ValueError`
that names the cell where only the reader can decide.
"""

from svmlib.tables._columns import as_categories, as_numbers, choose_columns
from svmlib.tables._files import read_csv
from svmlib.tables._labels import split_labels

__all__ = ["as_categories", "as_numbers", "choose_columns", "read_csv", "split_labels"]
