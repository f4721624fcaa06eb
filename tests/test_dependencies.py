"""What the package imports is declared, and the lists of requirements agree."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tools.pages import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def by_name(lines):
    return {canonicalize_name(wanted.name): wanted for wanted in map(Requirement, lines)}


def pins(name):
    lines = (ROOT / name).read_text(encoding="utf-8").splitlines()
    found = by_name(line for line in lines if line[:1].isalpha())
    return {name: str(pin.specifier).removeprefix("==") for name, pin in found.items()}


def required_imports(node):
    """Yield the packages imported below a node, but for those that it is ready to do without."""
    match node:
        case ast.Import(names=names):
            yield from (alias.name.partition(".")[0] for alias in names)
        case ast.ImportFrom(module=module, level=0):
            yield module.partition(".")[0]
    children = ast.iter_child_nodes(node)
    match node:
        case ast.Try(handlers=[ast.ExceptHandler(type=ast.Name(id="ImportError")), *_]):
            children = (child for child in children if child not in node.body)
    for child in children:
        yield from required_imports(child)


def test_the_package_declares_exactly_what_it_imports():
    trees = (ast.parse(path.read_bytes()) for path in ROOT.glob("svmlib/**/*.py"))
    imported = {name for tree in trees for name in required_imports(tree)}
    providers = packages_distributions()
    needed = {
        canonicalize_name(providers.get(name, [name])[0])
        for name in imported - sys.stdlib_module_names - {"svmlib"}
    }
    assert needed == by_name(PROJECT["dependencies"]).keys()


def test_each_dependency_is_pinned_within_its_range():
    pinned = pins("requirements.txt")
    ranges = by_name(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["test"])
    for name, wanted in ranges.items():
        assert pinned[name] in wanted.specifier, name


def test_binder_has_the_books_versions_of_the_package_and_nothing_for_tests():
    binder = pins("binder/requirements.txt")
    assert binder.items() <= pins("requirements.txt").items()
    assert binder.keys() == {*by_name(PROJECT["dependencies"]), "pandas", "jupyterlab-myst"}
