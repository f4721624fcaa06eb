"""With the project's settings and shorter limits, a test that hangs fails under its own name."""

import os
import subprocess
import sys

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from tools.pages import ROOT

SLEEPS = "import time\ndef test_hangs():\n    time.sleep(100)\n"
DEAF = "import pytest\npytestmark = pytest.mark.timeout(0)  # like compiled code\n" + SLEEPS


def failures(path, *options):
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", path.name, *options]
    command += ["--rootdir", ".", "--confcutdir", ".", "-n", "1", "--dist", "loadgroup"]
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
    result = subprocess.run(
        command, cwd=path.parent, env=environment, capture_output=True, encoding="utf-8"
    )
    return [
        line.split(" - ")[0] for line in result.stdout.splitlines() if line.startswith("FAILED")
    ]


def test_each_limit_comes_before_the_blunter_one(pytestconfig, request):
    test, process = (float(pytestconfig.getini(key)) for key in ("timeout", "faulthandler_timeout"))
    marks = (mark for item in request.session.items for mark in item.iter_markers("timeout"))
    assert pytestconfig.option.nbval_cell_timeout < test
    assert max([test, *(mark.args[0] for mark in marks)]) < process


def test_a_hang_in_python(tmp_path):
    (path := tmp_path / "test_it.py").write_text(SLEEPS, encoding="utf-8")
    assert failures(path, "-o", "timeout=1") == ["FAILED test_it.py::test_hangs"]


def test_a_hang_that_no_signal_stops(tmp_path):
    (path := tmp_path / "test_it.py").write_text(DEAF, encoding="utf-8")
    assert failures(path, "-o", "faulthandler_timeout=1") == ["FAILED test_it.py::test_hangs"]


def test_a_hang_in_a_notebook(tmp_path):
    cell = new_code_cell(SLEEPS + "test_hangs()", execution_count=1)
    nbformat.write(new_notebook(cells=[cell]), path := tmp_path / "it.ipynb")
    assert failures(path, "--nbval-cell-timeout=1") == ["FAILED it.ipynb::Cell 0"]
