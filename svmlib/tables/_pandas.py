"""pandas, which the rest of svmlib does without."""

try:
    import pandas as pd  # type: ignore[import-untyped]
except ImportError as error:
    raise ImportError("svmlib.tables needs pandas. Run: pip install pandas") from error

__all__ = ["pd"]
