"""The process that runs one file, watches what it checks, and writes the report."""

from __future__ import annotations

import json
import os
import runpy
import sys
import threading
from dataclasses import asdict
from pathlib import Path
from typing import Any

from svmlib._command.report import Report, describe, place
from svmlib.proof import Theorem, Verdict, watching

Place = tuple[str, int]
_FINDINGS = {"status", "message", "counterexample", "sides"}


class _WatchedVerdict(Verdict):
    """Knows whether the file has read what was found. Printing the whole verdict is not that."""

    original: Verdict
    used: bool

    def __getattribute__(self, name: str) -> Any:
        if name in _FINDINGS:
            object.__setattr__(self, "used", True)
        return super().__getattribute__(name)

    def __repr__(self) -> str:
        return repr(self.original) if "original" in vars(self) else super().__repr__()


def _caller() -> Place:
    """The innermost line that is running outside the package."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") in ("svmlib.proof", __package__):
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


class _Watcher:
    def __init__(self) -> None:
        self.theorems: list[Theorem] = []
        self.places: dict[Theorem, Place] = {}
        self.verdicts: list[tuple[_WatchedVerdict, Place]] = []

    def titled(self, theorem: Theorem) -> None:
        self.places[theorem] = _caller()

    def decided(self, verdict: Verdict) -> Verdict:
        watched = object.__new__(_WatchedVerdict)
        vars(watched).update(vars(verdict), original=verdict, used=False)
        self.verdicts.append((watched, _caller()))
        return watched

    def report(self) -> Report:
        report = Report()
        unwritten = [theorem for theorem in self.places if theorem._function is None]
        for theorem in self.theorems + unwritten:
            report.add_theorem(theorem, *self.places.get(theorem, ("", 0)))
        for verdict, (file, line) in self.verdicts:
            report.add_verdict(verdict.original, file, line, verdict.used)
        return report

    def explain(self, error: BaseException, file: str) -> str:
        """What stopped the file. A failed ``assert check(...)`` is mute, so add its verdict."""
        message = f"{place(error, file)}: {describe(error)}"
        if isinstance(error, AssertionError) and self.verdicts:
            verdict, (its_file, line) = self.verdicts[-1]
            message += f"\nThe last verdict, from {its_file}:{line}, was {verdict}"
        return message


def run(file: str) -> Report:
    watching.watcher = watcher = _Watcher()
    errors: list[BaseException] = []
    threading.excepthook = lambda failure: errors.append(failure.exc_value or failure.exc_type())
    sys.argv = [file]
    sys.path.insert(0, os.path.dirname(os.path.realpath(file)))
    sys.dont_write_bytecode = True  # bytecode outlives an edit made within the same second
    try:
        runpy.run_path(file, run_name="__main__")
    except BaseException as error:
        errors.append(error)
    report = watcher.report()
    report.failures += [watcher.explain(error, file) for error in errors]
    if report == Report():
        report.failures.append(f'{file}: no theorem found. Mark one with @Theorem("Title").')
    return report


if __name__ == "__main__":
    checked, written = sys.argv[1:]
    Path(written).write_text(json.dumps(asdict(run(checked))), encoding="utf-8")
