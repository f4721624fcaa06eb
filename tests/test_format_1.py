"""Models and results that the first release pickled (data/format_1) open whole."""

import json
import pickle
from contextlib import nullcontext

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from svmlib import certify
from tests.data.format_1.make import FOLDER, KERNELS, MODELS, NEW, TWO, X, contents, data_of

ANSWERS = json.loads((FOLDER / "answers.json").read_text(encoding="utf-8"))

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
models = pytest.mark.parametrize("name", MODELS)


def load(name):
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


def assert_holds(found, expected):
    """A later release may add an attribute, but may not drop or change one."""
    if isinstance(expected, dict):
        assert found.keys() >= expected.keys()
        for key in expected:
            assert_holds(found[key], expected[key])
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair)
    else:
        assert found == expected


def assert_answers(model, name, accuracy):
    new, answers = data_of(name)[1], ANSWERS[f"model_{name}"]
    assert_allclose(model.decision_function(new), answers["decision"], rtol=0, atol=accuracy)
    assert model.predict(new).tolist() == answers["predict"]


def test_every_pickle_has_its_answers():
    assert {path.stem for path in FOLDER.glob("*.pickle")} == set(ANSWERS)
    assert len(ANSWERS) == 39


@pytest.mark.parametrize("name", ANSWERS)
def test_every_attribute_is_there_and_survives_another_pickle(name):
    value = load(name)
    for opened in (value, pickle.loads(pickle.dumps(value))):
        assert_holds(contents(opened), ANSWERS[name]["contents"])
        assert repr(opened) == repr(value)


@models
def test_a_model_gives_its_answers(name):
    model = load(f"model_{name}")
    assert_answers(model, name, 1e-11)
    assert_answers(pickle.loads(pickle.dumps(model)), name, 1e-11)


@models
def test_a_model_is_certified_again(name):
    model = load(f"model_{name}")
    both = (np.atleast_1d(c) for c in (certify(model, *data_of(name)[0]), model.certificate_))
    for found, stored in zip(*both, strict=True):
        assert (found.classes, found.convex) == (stored.classes, stored.convex)
        assert_allclose([found.primal, found.dual], [stored.primal, stored.dual], rtol=1e-9)


@models
def test_a_model_is_fitted_again(name):
    model = load(f"model_{name}")
    for again in (clone(model), model):
        with pytest.warns(match="semidefinite") if name == "sigmoid" else nullcontext():
            again.fit(*data_of(name)[0])
        assert_answers(again, name, 1e-6)


def test_a_warm_start_goes_on_from_the_stored_multipliers():
    model = load("model_warm_start")
    steps = model.n_iter_[0]
    assert model.fit(X, TWO).n_iter_[0] < steps / 4


def test_feature_names_are_still_checked():
    with pytest.raises(ValueError, match="feature names"):
        load("model_feature_names").predict(data_of("feature_names")[1].iloc[:, ::-1])


def test_an_unfitted_model_is_fitted():
    model = load("unfitted")
    with pytest.raises(NotFittedError):
        model.predict(NEW)
    assert_answers(model.fit(X, TWO), "rbf", 1e-6)


@pytest.mark.parametrize("name", KERNELS)
def test_a_kernel_gives_its_values(name):
    kernel = load(f"kernel_{name}")
    assert kernel == KERNELS[name] and hash(kernel) == hash(KERNELS[name])
    assert_allclose(kernel(NEW, X[:3]), ANSWERS[f"kernel_{name}"]["values"], rtol=1e-12)
