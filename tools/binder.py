"""Rehearse Binder: take repo2docker's steps without Docker, then run every notebook."""

import argparse
import contextlib
import resource
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import psutil
from nbformat.v4 import new_code_cell, new_notebook

from .binder_image import Image, build

LIMIT_MB = 2000
FIRST_FIT = """
from pathlib import Path

from numba.core import event

with event.install_recorder("numba:compile") as compilations:
    import svmlib

    svmlib.SVC().fit([[0], [1]], [0, 1]).predict([[2]])
assert Path(svmlib.__file__).parents[1] == Path.cwd().parent, svmlib.__file__
assert not compilations.buffer, "The first fit compiled code."
"""


def megabytes(process: psutil.Process) -> float:
    """The resident memory of a process and all that it has started."""
    with contextlib.suppress(psutil.NoSuchProcess):
        return sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]) / 1e6
    return 0


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compiled_code(image: Image) -> set[Path]:
    """numba's files of machine code, in the home folder and in the environment."""
    return set(image.repo.parent.rglob("*.nbc"))


def run(notebook: Path, image: Image) -> bool:
    """Run a notebook from its own folder, print what it cost, and say if Binder could run it."""
    compiled = compiled_code(image)
    start, used, peak = time.monotonic(), processor_seconds(), 0.0
    command, log = ["jupyter", "execute", notebook.name], notebook.with_suffix(".log")
    with log.open("wb") as errors:
        process = psutil.Popen(command, cwd=notebook.parent, env=image.env, stderr=errors)
        while process.poll() is None:
            peak = max(peak, megabytes(process))
            time.sleep(0.2)
    if process.returncode:
        print(log.read_text(encoding="utf-8"), file=sys.stderr)
    costs = time.monotonic() - start, processor_seconds() - used, peak
    added = sorted(path.name for path in compiled_code(image) - compiled)
    faults = {
        "failed": process.returncode,
        "too large": peak > LIMIT_MB,
        f"compiled {added}": added,
    }
    note = ", ".join(fault for fault, found in faults.items() if found)
    print(f"{notebook.stem:16}", *(f"{cost:9.0f}" for cost in costs), note, flush=True)
    return not note


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.binder", description=__doc__)
    parser.add_argument("--keep", type=Path, help="work in this folder, and reuse its environment")
    keep = parser.parse_args().keep
    with tempfile.TemporaryDirectory() as scratch:
        image = build((keep or Path(scratch)).resolve())
        print(f"postBuild left {len(compiled_code(image))} compiled functions.")
        book = image.repo / "book"
        # It runs first, before a chapter could compile what postBuild missed.
        nbformat.write(new_notebook(cells=[new_code_cell(FIRST_FIT)]), book / "_first_fit.ipynb")
        print(f"{'notebook':16}", *(f"{title:>9}" for title in ("seconds", "CPU s", "peak MB")))
        passed = [run(path, image) for path in sorted(book.glob("*.ipynb"))]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
