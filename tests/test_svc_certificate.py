"""The certificate and ``dual_coef_`` beside the model's own numbers, summed in exact fractions."""

import warnings
from fractions import Fraction
from itertools import combinations

import mpmath
import numpy as np
import pytest
import scipy.sparse as sp
import sklearn.svm
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.exceptions import ConvergenceWarning

from svmlib import SVC, certify, solve_dual

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
forms = pytest.mark.parametrize("form", [np.asarray, sp.csr_array], ids=["dense", "sparse"])


def exact(values):
    values = values.toarray() if sp.issparse(values) else values
    return np.vectorize(Fraction, otypes=[object])(values)


def exp(fraction):
    """To 60 digits, since no fraction is exact."""
    with mpmath.workdps(60):
        value = mpmath.exp(mpmath.mpf(fraction.numerator) / fraction.denominator)
        return int(value.man) * Fraction(2) ** int(value.exp)


def exact_kernel(model, X):
    X = exact(X)
    if model.kernel == "precomputed":
        return X
    products = X @ X.T
    if model.kernel == "linear":
        return products
    if model.kernel == "poly":
        return (Fraction(model.gamma) * products + Fraction(model.coef0)) ** model.degree
    distances = products.diagonal()[:, None] + products.diagonal() - 2 * products
    return np.vectorize(exp, otypes=[object])(-Fraction(model.gamma) * distances)


def exact_pairs(model, y):
    """Each pair's labels ±1 and its β, which are 0 outside the pair, and its b."""
    k = len(model.classes_)
    table = exact(np.zeros((k - 1, len(y))))
    table[:, model.support_] = exact(model.dual_coef_)
    for (a, c), b in zip(combinations(range(k), 2), model.intercept_, strict=True):
        signs = ((y == a).astype(int) - (y == c)) * (-1 if k == 2 else 1)
        beta = np.where(y == a, table[c - 1], np.where(y == c, table[a], Fraction(0)))
        yield signs.astype(object), beta, Fraction(b)


def exact_gaps(model, X, y, weights):
    K = exact_kernel(model, X)
    for k, (signs, beta, b) in enumerate(exact_pairs(model, y)):
        scores = K @ beta
        norm = beta @ scores
        dual = abs(beta).sum() - norm / 2
        if model.kernel == "linear":
            w = exact(model.coef_)[k]
            scores, norm = exact(X) @ w, w @ w
        margins = (signs * (scores + b))[signs != 0]
        if np.isinf(model.C):
            primal = norm / 2 / margins.min() ** 2
        else:
            primal = norm / 2 + exact(model.C * weights[signs != 0]) @ np.maximum(1 - margins, 0)
        yield float(1 - dual / primal)


def fit(model, *data):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.fit(*data)
    return [str(warning.message) for warning in caught]


def clusters(classes, spread, seed=0, n=18):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % classes
    return 2 * np.eye(3)[y] + spread * rng.normal(size=(n, 3)), y, rng.uniform(0.5, 2, n)


KERNELS = {
    "linear": {"kernel": "linear"},
    "poly": {"kernel": "poly", "gamma": 0.3, "coef0": 1.0, "degree": 3},
    "rbf": {"kernel": "rbf", "gamma": 0.3},
    "flat rbf": {"kernel": "rbf", "gamma": 1e-7},
    "precomputed": {"kernel": "precomputed"},
}


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("C", [1, 1e10, 1e13, 1e16, 1e30, np.inf])
@pytest.mark.parametrize(("classes", "tol", "shift"), [(2, 1e-3, 0), (2, 1e-12, 30), (3, 1e-9, 0)])
def test_the_gap_is_not_below_the_exact_one(kernel, C, classes, tol, shift):
    X, y, weights = clusters(classes, 0.3)
    X = X + shift
    X = X @ X.T if kernel == "precomputed" else sp.csr_array(X) if classes == 3 else X
    model = SVC(C=C, tol=tol, **KERNELS[kernel]).fit(X, y, weights)
    gaps = np.array(list(exact_gaps(model, X, y, weights)))
    for certificates in (model.certificate_, certify(model, X, y, weights)):
        found = np.array([c.relative_gap for c in np.atleast_1d(certificates)])
        assert (gaps <= found * (1 + 1e-9) + 1e-15).all()
    if tol > 1e-12:  # there is room to stretch f, so no huge C is left in the gap
        assert max(c.relative_gap for c in np.atleast_1d(model.certificate_)) < 10 * tol


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("C", [1, 1e16])
@pytest.mark.parametrize("classes", [2, 3])
def test_nor_is_it_for_scikit_learns_models(kernel, C, classes):
    X, y, weights = clusters(classes, 0.3)
    model = sklearn.svm.SVC(C=C, tol=1e-9, **KERNELS[kernel]).fit(X, y, weights)
    found = [c.relative_gap for c in np.atleast_1d(certify(model, X, y, weights))]
    gaps = np.array(list(exact_gaps(model, X, y, weights)))
    assert (gaps - 1e-15 <= found).all() and (found <= 1.01 * gaps + 1e-12).all()


@pytest.mark.parametrize("seed", range(3))
def test_nor_is_it_for_the_reference_solver(seed):
    X, y, _ = clusters(2, 0.3, seed)
    K, signs, C = X @ X.T, 2 * y - 1, 1e16
    solution = solve_dual(K, signs, C, tol=1e-16, max_steps=5000)
    beta = exact(solution.alpha * signs)
    scores = exact(K) @ beta
    slack = np.maximum(1 - signs.astype(object) * (scores + Fraction(solution.b)), 0).sum()
    assert beta @ scores + Fraction(C) * slack - abs(beta).sum() <= solution.gap + 1e-13


def drift(model, X, y):
    """How far the exact sums of ``dual_coef_`` are from `decision_function`."""
    K, found = exact_kernel(model, X), model.decision_function(X).reshape(len(y), -1)
    sums = np.column_stack([K @ beta + b for _, beta, b in exact_pairs(model, y)])
    return np.abs(sums.astype(float) - found).max()


@forms
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("scale", "shift", "C"), [(1e7, 1.7e9, 1), (2e4, 5e4, 1e7), (1, 0, 1e15)])
def test_a_sum_beyond_float64_comes_with_a_warning(form, classes, scale, shift, C):
    X, y, _ = clusters(classes, 2.0, n=36)
    X[:, 2] = scale * X[:, 2] + shift
    model = SVC(kernel="linear", C=C, decision_function_shape="ovo")
    with pytest.warns(ConvergenceWarning, match="dual_coef_ does not.*Use coef_.*Scaler") as caught:
        model.fit(form(X), y)
    stated = float(str(caught[0].message).split("off by ")[1].split(". ")[0])
    assert stated / 10 < drift(model, form(X), y) < 2 * stated
    assert model.fit_status_ == 0


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("params", "shift"),
    [
        ({"kernel": "linear", "C": 2.7}, 1.7e9),
        ({"kernel": "poly", "degree": 2, "gamma": 1.0, "C": 1e-13}, 1e6),
        ({"kernel": "poly", "degree": 3, "gamma": 1.0, "coef0": 1e14, "C": 1e-28}, 0),
        ({"kernel": "rbf", "gamma": 1e-15, "C": 1e15}, 0),
    ],
    ids=["linear", "poly", "huge coef0", "flat rbf"],
)
def test_a_huge_constant_in_the_kernel_does_not_spoil_dual_coef(params, shift, classes, seed):
    X, y, _ = clusters(classes, 1.0, seed)
    model = SVC(decision_function_shape="ovo", **params)
    messages = fit(model, X + shift, y)
    free = (np.abs(model.dual_coef_) < model.C) & (model.dual_coef_ != 0)
    assert free.any() and not messages
    assert drift(model, X + shift, y) < 1e-3


@pytest.mark.parametrize("load", [load_breast_cancer, load_digits, load_iris, load_wine])
@pytest.mark.parametrize("C", [0.01, 1000])
def test_ordinary_data_gives_no_warning(load, C):
    X, y = load(return_X_y=True)
    for kernel in ("linear", "rbf"):
        assert fit(SVC(kernel=kernel, C=C), X[:600], y[:600]) == []
