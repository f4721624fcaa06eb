"""``verbose=True`` in a notebook, where ipywidgets may not be installed."""

import nbformat
from nbclient import NotebookClient


def test_the_bar_shows_in_a_notebook_with_no_warning():
    code = "from svmlib import SVC\n_ = SVC(verbose=True).fit([[0], [1]], [0, 1])"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    outputs = NotebookClient(notebook, timeout=300).execute().cells[0].outputs
    text = "".join(output.text for output in outputs)
    assert "SVC: 100%" in text and "Warning" not in text
