"""Kernel matrices with float32 noise are valid. Asymmetric and indefinite ones are still caught."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import ConvergenceWarning

from svmlib import SVC, certify, solve_dual
from svmlib.kernels import check_psd

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")

RAW, y = (array[:300] for array in load_breast_cancer(return_X_y=True))
SCALED, SIGNS = (RAW - RAW.mean(axis=0)) / RAW.std(axis=0), 2 * y - 1


def linear(A, B):
    return np.float32(A) @ np.float32(B).T


def rbf(A, B, gamma=0.03):
    A, B = np.float32(A), np.float32(B)
    return np.exp(-gamma * ((A * A).sum(axis=1)[:, None] - 2 * A @ B.T + (B * B).sum(axis=1)))


VALID = {
    "linear": (SCALED, linear),
    "linear, cast and divided": (SCALED, lambda A, B: linear(A, B).astype(float) / 30),
    "raw, cast and divided": (RAW, lambda A, B: linear(A, B).astype(float) / 3e5),
    "cubic": (SCALED[:, :3], lambda A, B: (linear(A, B) / 3 + 1) ** 3),
    "rbf": (SCALED, rbf),
    "rbf, two features": (SCALED[:, :2] + 5, lambda A, B: rbf(A, B, 0.5)),
    "rbf, raw": (RAW, lambda A, B: rbf(A, B, 1e-3)),
    "rbf, raw and wide": (RAW, lambda A, B: rbf(A, B, 1e-5)),
    "rbf, cast and mixed": (SCALED[:, :2], lambda A, B: 0.3 * rbf(A, B).astype(float) + 0.1),
}


@pytest.mark.parametrize("kind", VALID)
@pytest.mark.parametrize("labels", [y, y + 2 * (np.arange(300) % 4)], ids=["two", "eight"])
def test_a_valid_kernel_fits_in_silence(kind, labels):
    X, kernel = VALID[kind]
    for given, data in [("precomputed", kernel(X, X)), (kernel, X)]:
        model = SVC(kernel=given).fit(data, labels)
        assert all(c.convex for c in np.atleast_1d(certify(model, data, labels)))


@pytest.mark.parametrize("kind", VALID)
def test_the_reference_solver_and_check_psd_take_it_too(kind):
    X, kernel = VALID[kind]
    K = kernel(X, X)
    expected = SVC(kernel="precomputed").fit(K, y).certificate_.dual
    assert solve_dual(K, SIGNS, 1.0).objective == pytest.approx(expected, rel=1e-3)
    assert check_psd(np.float32(K))


def test_the_certificate_speaks_of_the_rows_that_predict_reads():
    K = rbf(RAW, RAW, 1e-3)
    assert np.abs(K - K.T).max() > 1e-6
    model = SVC(kernel="precomputed", C=10, tol=1e-9).fit(K, y)
    free = model.support_[np.abs(model.dual_coef_[0]) < 10]
    assert model.decision_function(K)[free] == pytest.approx(SIGNS[free], abs=1e-8)


def solvers(K):
    return [lambda: SVC(kernel="precomputed").fit(K, y), lambda: solve_dual(K, SIGNS, 1.0)]


@pytest.mark.parametrize(
    ("dtype", "error", "refused"),
    [("f8", 1e-4, False), ("f8", 1e-3, True), ("f4", 1e-3, False), ("f4", 1e-2, True)],
)
def test_more_asymmetry_gets_a_warning_and_then_an_error(dtype, error, refused):
    K = (rbf(SCALED, SCALED).astype(float) / 1.1).astype(dtype)
    K[3, 290] += error
    for solve in solvers(K):
        catch = pytest.raises(ValueError) if refused else pytest.warns(ConvergenceWarning)
        with catch as caught:
            solve()
        assert "not symmetric" in str(caught.value if refused else caught[0].message)
    assert not check_psd(K).symmetric


GRAM = SCALED @ SCALED.T / 30
FAR = np.vstack([1e3 * SCALED[0], SCALED[1:]])
INDEFINITE = {
    "a little": GRAM - 1e-3 * np.eye(300),
    "float32": np.float32(GRAM - 1e-2 * np.eye(300)),
    "sigmoid": np.tanh(np.float32(GRAM)),
    "under a constant": 1e6 + GRAM - 0.1 * np.eye(300),
    "beside an outlier": FAR @ FAR.T / 30 - 0.5 * np.eye(300),
}


@pytest.mark.parametrize("kind", INDEFINITE)
def test_an_indefinite_matrix_is_caught(kind):
    for solve in solvers(INDEFINITE[kind]):
        with pytest.warns(ConvergenceWarning, match="not positive semidefinite"):
            solve()
