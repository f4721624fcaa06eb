"""Text is read, written and piped in a named encoding, since the default differs on Windows.

ruff checks `open`. It misses pipes, and a path's methods wherever it cannot infer the type.
"""

import ast

import pytest

from tools.pages import ROOT

FOLDERS = ["benchmarks", "book", "svmlib", "tests", "tools"]
ENCODING_POSITION = {"read_text": 0, "write_text": 1}
TEXT_PIPES = {"text", "universal_newlines"}


def lacks_encoding(call):
    options = {keyword.arg: keyword.value for keyword in call.keywords}
    method = getattr(call.func, "attr", None)
    if "encoding" in options:
        return False
    if method in ENCODING_POSITION:
        return len(call.args) <= ENCODING_POSITION[method]
    return any(ast.unparse(options[name]) == "True" for name in TEXT_PIPES & options.keys())


def lines_without_encoding(source):
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    return [call.lineno for call in calls if lacks_encoding(call)]


@pytest.mark.parametrize("call", ["p.read_text({})", "p.write_text(t, {})", "run(text=True, {})"])
def test_a_missing_encoding_is_found(call):
    assert lines_without_encoding(call.format("")) == [1]
    assert lines_without_encoding(call.format("encoding='utf-8'")) == []


@pytest.mark.parametrize("folder", FOLDERS)
def test_every_encoding_is_named(folder):
    places = [
        f"{path.relative_to(ROOT)}:{line}"
        for path in sorted((ROOT / folder).rglob("*.py"))
        for line in lines_without_encoding(path.read_bytes())
    ]
    assert not places, f'Add encoding="utf-8" at {", ".join(places)}'
