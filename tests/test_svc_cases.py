"""Inputs that break SVM solvers, with answers from a 160-digit solve (data/solver_cases.json)."""

import json
import warnings
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.exceptions import ConvergenceWarning

from svmlib import SVC

CASES = json.loads(
    (Path(__file__).parent / "data" / "solver_cases.json").read_text(encoding="utf-8")
)


def fit(case, tol):
    params = {"tol": tol, **case["params"], "C": float(case["params"]["C"])}
    X = np.array(case["X"])
    if "csr" in case:
        X = sp.csr_matrix(tuple(case["csr"][key] for key in ("data", "indices", "indptr")))
    weights = [float(w) for w in case["sample_weight"]] if "sample_weight" in case else None
    return SVC(**params).fit(X, case["y"], sample_weight=weights)


def cases(kind):
    return pytest.mark.parametrize(
        "case", [pytest.param(case, id=case["name"]) for case in CASES if kind in case["expect"]]
    )


def assert_close(found, expected, accuracy):
    found, expected = np.asarray(found), np.asarray(expected)
    assert found.shape == expected.shape
    assert (np.abs(found - expected) <= accuracy * np.maximum(1, np.abs(expected))).all()


def test_every_case_is_tested():
    assert len(CASES) == 25
    assert all({"predict", "error", "warning"} & set(case["expect"]) for case in CASES)


@cases("predict")
@pytest.mark.parametrize(("tol", "accuracy"), [(1e-8, 1e-4), (1e-3, 2e-2)])
def test_answer(case, tol, accuracy):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = fit(case, tol)
    if caught:
        assert case.get("may_warn"), caught[0].message
        assert caught[0].category is ConvergenceWarning
        assert "float64" in str(caught[0].message)
        return
    expect = case["expect"]
    points = np.array(expect["points"])
    assert model.predict(points).tolist() == expect["predict"]
    if "decision" in expect:
        assert_close(model.decision_function(points), expect["decision"], accuracy)
        assert model.certificate_.dual == pytest.approx(expect["dual_objective"], rel=1e-4, abs=0)
    if "w" in expect:
        assert_close(sp.csr_array(model.coef_).toarray()[0], expect["w"], accuracy)
    if "b" in expect:
        assert_close(model.intercept_[0], expect["b"], accuracy)
    if "b_interval" in expect:
        assert_close(model.certificate_.b_interval, expect["b_interval"], accuracy)
    if "support_sorted" in expect:
        assert sorted(model.support_) == expect["support_sorted"]
    if "dual_coef_" in expect:
        assert model.support_.tolist() == expect["support_"]
        assert_close(model.dual_coef_, expect["dual_coef_"], 1e-9)
        model.set_params(break_ties=True, decision_function_shape="ovr")
        assert model.predict(points).tolist() == expect["predict_break_ties"]


@cases("error")
def test_error(case):
    error = case["expect"]["error"]
    if error["stage"] == "fit":
        with pytest.raises(ValueError, match=error["contains"]):
            fit(case, 1e-3)
    else:
        model = fit(case, 1e-3)
        with pytest.raises(ValueError, match=error["contains"]):
            model.predict(case["expect"]["points"])


@cases("warning")
def test_warning(case):
    with pytest.warns(ConvergenceWarning, match=case["expect"]["warning"]["contains"]):
        model = fit(case, 1e-3)
    assert not model.certificate_.convex
