"""The book's kind of theorem."""

from svmlib import proof

DEFINED: list[proof.Theorem] = []


class Theorem(proof.Theorem):
    """Belongs to a chapter, and is checked when it is asked for, so that imports are quick."""

    def _defined(self) -> None:
        package, _, module = str(self._function.__module__).rpartition(".")
        if package == __package__:
            self.chapter = module
            DEFINED.append(self)
        else:  # a reader's own, who got this class with a chapter's other names
            super()._defined()
