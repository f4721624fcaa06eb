"""The stored notebooks keep the rules, and nbval really checks them."""

import os
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from tools import rules
from tools.pages import BOOK, PAGES, ROOT, source_of

NOTEBOOKS = sorted(BOOK.glob("*.ipynb"))


def test_the_contents_list_every_page():
    assert {source_of(page) for page in PAGES} == {*NOTEBOOKS, *BOOK.glob("*.md")}


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebook_keeps_the_rules(path):
    assert rules.problems(nbformat.read(path, 4), path.stem) == []


def test_nbval_is_strict_in_this_run(pytestconfig):
    option = pytestconfig.option
    assert option.nbval
    assert not option.nbval_lax
    assert not option.nbval_sanitize_with
    assert not option.sanitize_with
    assert "book" in pytestconfig.getini("testpaths")


def test_nbval_fails_on_a_changed_number_or_formula(tmp_path):
    def cell(source, data):
        output = new_output("execute_result", data, execution_count=1)
        return new_code_cell(source, execution_count=1, outputs=[output])

    shown = {"text/plain": "<IPython.core.display.Markdown object>", "text/markdown": "$a + b$"}
    cells = [
        cell("0.5", {"text/plain": "0.5"}),
        cell("0.5001", {"text/plain": "0.5"}),
        cell("from IPython.display import Markdown\nMarkdown('$a - b$')", shown),
    ]
    path = tmp_path / "stale.ipynb"
    nbformat.write(new_notebook(cells=cells), path)
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", path]
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
    result = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    assert "2 failed, 1 passed" in result.stdout
