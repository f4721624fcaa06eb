"""``python -m svmlib check``: check the book's theorems, or those in the given files."""

from __future__ import annotations

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from svmlib._command.files import check_file
from svmlib._command.report import Report


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m svmlib")
    command = parser.add_subparsers(dest="command", required=True).add_parser(
        "check", help="check theorems and claims, and exit with 1 unless all are proved"
    )
    command.add_argument("files", nargs="*", type=Path, metavar="FILE", help="default: the book")
    command.add_argument("--json", action="store_true", help="print the report as JSON")
    options = parser.parse_args(arguments)

    report = Report()
    for path in options.files:
        report.extend(check_file(path))
    if not options.files:
        from svmlib._command.book import check_book  # only the book needs joblib

        report = check_book()
    report.show(options.json)
    return 1 if report.failures else 0


if __name__ == "__main__":
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # on Windows, a pipe cannot take "ξ" otherwise
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.exit(main())
