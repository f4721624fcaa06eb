"""What a reader sees in a real kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

from tools.pages import ROOT

CELLS = {
    "imports": "from svmlib.proof import *\nfrom svmlib.theory.notation import *",
    "term": "alpha @ K @ alpha",
    "claim": "Implies(b > 1, b > 0)",
    "problem": "Problem('minimize', b**2, [b], [b >= 1])",
    "verdict": "check(b**2 >= 0)",
    "failed step": """
@Theorem("Wrong")
def wrong(proof):
    proof.assume("positive", b > 0)
    proof.have(b**2 >= b, "squaring enlarges")
""",
    "a number before a bracket": "2(b + 1)",
    "a number before a letter": "check(Eq(2C, C + C))",
    "a slip in a theorem": """
@Theorem("Slip")
def slip(proof):
    proof.have(Eq(2(b + 1), 2 * b + 2), "expand")
""",
    "a slip without a term": "size = 3\n2(size + 1)",
    "another error": "len(3), b",
}


@pytest.fixture(scope="module")
def outputs():
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, CELLS.values())])
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": ROOT}}).execute()
    return {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True)}


@pytest.mark.parametrize("name", ["term", "claim", "problem", "verdict"])
def test_a_value_is_typeset(outputs, name):
    [output] = outputs[name]
    assert "$" in output.data["text/markdown"]


def test_a_failed_step_shows_its_counterexample_before_a_short_error(outputs):
    shown, error = outputs["failed step"]
    assert shown.metadata["svmlib"]["verdict"] == "refuted"
    assert "counterexample" in shown.data["text/markdown"]
    lines = "\n".join(error.traceback).splitlines()
    assert error.ename == "NotProved"
    assert len(lines) < 12
    assert lines[-1].endswith('proof.have(b**2 >= b, "squaring enlarges")')


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("a number before a bracket", 1),
        ("a number before a letter", 1),
        ("a slip in a theorem", 1),
        ("a slip without a term", 0),
        ("another error", 0),
    ],
)
def test_a_missing_times_sign_is_named_once_and_only_beside_terms(outputs, name, times):
    [error] = [output for output in outputs[name] if output.output_type == "error"]
    shown = [*error.traceback, *(output.get("text", "") for output in outputs[name])]
    assert "".join(shown).count("A * may be missing") == times
