"""The theorems on losses and regression, on the numbers of svmlib and of scikit-learn."""

from fractions import Fraction as F

import numpy as np
import pytest
import sklearn.svm
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge

import svmlib
from svmlib.proof import Eq, Sum, check, evaluate
from svmlib.theory import regression as r
from svmlib.theory.notation import C, alpha, b, i, w, xi

RNG = np.random.default_rng(0)
X = RNG.normal(size=(14, 2))
T = X @ [1, -2] + 3 + RNG.normal(size=14)
Y = np.where(T > 3, 1, -1)
P, D = r.svr_P(w, xi, r.xi_star), r.svr_D(alpha, r.alpha_star)
FEASIBLE = r.svr_feasible(w, b, xi, r.xi_star), r.svr_dual_feasible(alpha, r.alpha_star)
each_library = pytest.mark.parametrize(
    "make", [svmlib.SVR, sklearn.svm.SVR], ids=["ours", "theirs"]
)


def fitted(make, cost=2.0, width=0.5):
    model = make(kernel="linear", C=cost, epsilon=width, tol=1e-9).fit(X, T)
    net, errors = np.zeros(len(T)), T - model.predict(X)
    net[model.support_] = model.dual_coef_[0]
    values = {"x": X, "t": T, "C": cost, "epsilon": width}
    values |= {"w": model.coef_[0], "b": model.intercept_[0]}
    values |= {"alpha": np.maximum(net, 0), "alpha*": np.maximum(-net, 0)}
    values |= {"xi": np.maximum(errors - width, 0), "xi*": np.maximum(-errors - width, 0)}
    values |= {"beta": cost - values["alpha"], "beta*": cost - values["alpha*"]}
    return values, net, errors


def number(term, values):
    return np.array(evaluate(term, values), dtype=float)


@each_library
@pytest.mark.parametrize(("cost", "width"), [(2.0, 0.5), (0.1, 0.0), (20.0, 1.0)])
def test_the_dual_and_the_lagrangian_reach_the_primal_value(make, cost, width):
    values, net, _ = fitted(make, cost, width)
    assert net.min() < 0 < net.max()
    assert number(r.u, values) == pytest.approx(values["w"])
    for term in D, r.svr_L, r.regularizer + C * Sum(i, r.tube_loss):
        assert number(term, values) == pytest.approx(number(P, values), rel=1e-5)


@each_library
def test_a_points_place_decides_its_multiplier(make):
    _, net, errors = fitted(make)
    assert set(net[np.abs(errors) < 0.499]) == {0}
    assert set(net[errors > 0.501]) == {2}
    assert set(net[errors < -0.501]) == {-2}


@pytest.mark.parametrize(
    "example",
    [r.FIVE_POINTS, r.IN_THE_PLANE, r.FIVE_POINTS | {"t": [1, F(5, 2), 700, F(11, 2), 5]}],
    ids=["five", "plane", "wild"],
)
def test_the_exact_examples_are_optimal_and_the_solver_finds_them(example):
    excess = np.array(evaluate(r.e[i], example)) - example["epsilon"]
    example = example | {"xi": np.maximum(excess, 0).tolist()}
    assert all(evaluate(claim, example) for claim in (*FEASIBLE, r.svr_no_gap))
    model = svmlib.SVR(kernel="linear", C=1, epsilon=1, tol=1e-9)
    model.fit(example["x"], np.array(example["t"], dtype=float))
    assert [*model.coef_[0], *model.intercept_] == pytest.approx([*example["w"], example["b"]])


def test_the_support_vectors_alone_give_the_same_curve():
    model = svmlib.SVR(C=3, gamma=0.5, epsilon=1, tol=1e-10)
    before, kept = model.fit(X, T).predict(X), model.support_
    assert len(kept) < len(T)
    assert model.fit(X[kept], T[kept]).predict(X) == pytest.approx(before, abs=1e-6)


def test_a_change_of_units_must_change_the_cost_too():
    def curve(unit, cost):
        model = svmlib.SVR(C=cost, epsilon=unit / 2, tol=1e-10)
        return model.fit(X, unit * T).predict(X) / unit

    assert curve(10, 10) == pytest.approx(curve(1, 1), abs=1e-6)
    assert curve(10, 1) != pytest.approx(curve(1, 1), abs=0.1)


def test_the_sign_of_the_tube_term_matters():
    given = [*FEASIBLE, r.svr_no_gap]
    assert check(Eq(P, D + 2 * r.tube_term), given, example=r.IN_THE_PLANE).status == "refuted"


@pytest.mark.parametrize(
    ("theorem", "model"),
    [
        (r.logistic_weights, LogisticRegression(tol=1e-10)),
        (r.squared_weights, Ridge(alpha=1 / 2)),
    ],
    ids=["logistic", "squares"],
)
def test_the_proved_gradient_vanishes_at_scikit_learns_fit(theorem, model):
    model.fit(X, Y, sample_weight=np.full(len(Y), 2))  # the same as C = 2
    values = {"x": X, "y": Y, "C": 2, "w": model.coef_.ravel(), "b": np.ravel(model.intercept_)[0]}
    assert np.linalg.norm(values["w"]) > 0.5
    assert number(theorem.conclusions[0].right, values) == pytest.approx([0, 0], abs=1e-5)


def test_scikit_learns_kernel_ridge_solves_the_system_and_minimizes_the_objective():
    a = KernelRidge(kernel="linear", alpha=3).fit(X, T).dual_coef_
    K = X @ X.T
    values = {"phi": X, "K": (K + K.T) / 2, "t": T, "lambda": 3, "a": a}
    assert number(r.shifted @ r.a, values) == pytest.approx(T)
    assert a @ X == pytest.approx(Ridge(alpha=3, fit_intercept=False).fit(X, T).coef_)
    best, *others = (
        number(r.ridge_objective(w), values | {"w": a @ X + step})
        for step in (0, *np.eye(2) / 100, *np.eye(2) / -100)
    )
    assert best < min(others)
