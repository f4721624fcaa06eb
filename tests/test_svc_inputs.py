"""The shortcuts for plain arrays accept, refuse and warn as scikit-learn's checks do."""

import warnings

import numpy as np
import pandas as pd
import pytest
import sklearn.svm

from svmlib import SVC

X, y = np.random.default_rng(0).normal(size=(30, 3)), np.arange(30) % 3
GRAM = X @ X.T


def outcome(make, X, y, new=None, **params):
    """The labels' type or the error's, and the warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            result = make(**params).fit(X, y).predict(X if new is None else new).dtype
        except (TypeError, ValueError) as error:
            result = type(error)
    return result, [str(w.message) for w in caught if issubclass(w.category, UserWarning)]


@pytest.mark.parametrize("dtype", [int, np.uint8, float, str, object])
@pytest.mark.parametrize(("n", "classes"), [(20, 20), (21, 11), (23, 12), (23, 13), (30, 15)])
@pytest.mark.parametrize("step", [1, 7])
def test_labels_that_hardly_repeat_may_be_a_regression_target(dtype, n, classes, step):
    data = X[:n], (np.arange(n) % classes * step).astype(dtype)
    found = outcome(SVC, *data)
    assert found == outcome(sklearn.svm.SVC, *data)
    warns = dtype is not object and (n, classes) in [(21, 11), (23, 13)]
    assert ["unique classes" in message for message in found[1]] == [True] * warns


LABELS = {
    **{dtype: y.astype(dtype) for dtype in ["f2", "c16", "u8", "?", "S3", ">i4", "m8[s]"]},
    "both ends of int8": np.int8([-128, 0, 127])[y],
    "large": 1e18 * y,
    "too large": 1e19 * y,
    "infinite": np.where(y, y, np.inf),
    "missing": np.where(y, y, np.nan),
    "column": y[:, None],
    "two columns": np.c_[y, y],
    "categories": pd.Series(y, dtype="category"),
}


@pytest.mark.parametrize("kind", LABELS)
def test_labels(kind):
    assert outcome(SVC, X, LABELS[kind]) == outcome(sklearn.svm.SVC, X, LABELS[kind])


SAMPLES = {
    "missing": lambda X: np.where(X > 1, np.nan, X),
    "both infinities": lambda X: np.where(abs(X) > 1, X * np.inf, X),
    "complex": lambda X: X + 1j,
    "text": lambda X: X.astype(str),
    "list": np.ndarray.tolist,
    "one dimension": lambda X: X[0],
    "three dimensions": lambda X: X[:, :, None],
    "no columns": lambda X: X[:, :0],
    "no rows": lambda X: X[:0],
    "too wide": lambda X: np.c_[X, X],
    "names": lambda X: pd.DataFrame(X).add_prefix("x"),
}


@pytest.mark.parametrize("kind", SAMPLES)
@pytest.mark.parametrize("kernel", ["rbf", "precomputed"])
def test_samples(kind, kernel):
    plain = GRAM if kernel == "precomputed" else X
    odd = SAMPLES[kind](plain)
    for data in [(odd, y, plain), (plain, y, odd)]:
        assert outcome(SVC, *data, kernel=kernel) == outcome(sklearn.svm.SVC, *data, kernel=kernel)


def test_only_the_ratios_of_weights_matter_to_gamma():
    huge, plain = SVC(C=1e-308).fit(X, y, np.full(30, 1e308)), SVC().fit(X, y)
    assert huge.decision_function(X) == pytest.approx(plain.decision_function(X), abs=1e-2)


def test_class_weight_may_name_a_class_whose_rows_have_no_weight():
    assert SVC(class_weight={0: 2, 2: 3}).fit(X, y, y < 2).class_weight_.tolist() == [2, 1]
    with pytest.raises(ValueError, match="not in class_weight"):
        SVC(class_weight={0: 2, 7: 3}).fit(X, y, y < 2)
