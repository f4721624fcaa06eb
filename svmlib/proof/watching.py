"""The hook by which the command line learns of each theorem and verdict that a file makes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from svmlib.proof.theorem import Theorem
    from svmlib.proof.verdicts import Verdict


class Watcher(Protocol):
    theorems: list[Theorem]  # a failure of these is reported, and does not stop the file

    def titled(self, theorem: Theorem) -> None:
        """`theorem` has a title, and should get its proof next."""

    def decided(self, verdict: Verdict) -> Verdict:
        """What `check` is to return for `verdict`."""


watcher: Watcher | None = None  # one for the process, so that a file's threads are watched too
