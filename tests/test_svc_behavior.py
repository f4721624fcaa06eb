"""`SVC` as a citizen: inputs, limits, interrupts, memory, threads, warm starts and pickles."""

import _thread
import copy
import gc
import pickle
import pickletools
import signal
import subprocess
import sys
import threading
import tracemalloc

import joblib
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import make_classification, make_moons
from sklearn.exceptions import ConvergenceWarning

from svmlib import SVC, certify
from svmlib._gram.control import Control, allowed_threads
from svmlib.kernels import RBF, Linear

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")

X, y = make_classification(90, 5, n_informative=4, n_redundant=0, n_classes=3, random_state=0)
X = X.round()  # exact in every dtype, and with zeros


def noise(n, d=10, classes=2):
    rng = np.random.default_rng(0)
    return rng.normal(size=(n, d)), rng.integers(classes, size=n)


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


def unsorted_64_bit(X):
    X = sp.csr_array(X[:, ::-1])
    X.indices, X.indptr = (X.shape[1] - 1 - X.indices).astype(np.int64), X.indptr.astype(np.int64)
    X.has_sorted_indices = False
    return X


FORMS = {
    "list": np.ndarray.tolist,
    "float32": np.float32,
    "int8": np.int8,
    "big-endian": lambda X: X.astype(">f8"),
    "fortran": np.asfortranarray,
    "strided": lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    "read-only": read_only,
    "frame": lambda X: pd.DataFrame(X, columns=list("abcde")),
    "csc": sp.csc_matrix,
    "coo": sp.coo_array,
    "unsorted": unsorted_64_bit,
}


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", RBF(0.1) + Linear()], ids=str)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_input_gives_the_same_model_and_stays_unchanged(form, kernel):
    given, model = FORMS[form](X), SVC(kernel=kernel, tol=1e-9, decision_function_shape="ovo")
    before = pickle.dumps(given)
    found = clone(model).fit(given, y).decision_function(given)
    assert_allclose(found, model.fit(X, y).decision_function(X), atol=1e-6)
    assert pickle.dumps(given) == before


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_sparse_input_is_never_made_dense(kernel):
    columns = np.random.default_rng(0).integers(2**40, size=300)
    wide = sp.csr_array((np.ones(300), columns, np.arange(0, 301, 3)), (100, 2**40))
    labels = np.arange(100) % 2 == 0
    assert_array_equal(SVC(kernel=kernel).fit(wide, labels).predict(wide), labels)


def test_a_callable_kernel_takes_any_samples():
    def shared_letters(first, second):
        return [[len(set(a) & set(b)) for b in second] for a in first]

    model = SVC(kernel=shared_letters).fit(["ab", "abc", "xy", "xyz"], ["early"] * 2 + ["late"] * 2)
    assert model.predict(["ba", "zx"]).tolist() == ["early", "late"]


@pytest.mark.parametrize(
    ("params", "data", "message"),
    [
        ({}, ([[0.0], [np.nan]], [0, 1]), "NaN"),
        ({}, ([[0.0], [np.inf]], [0, 1]), "infinity"),
        ({}, (X, 0 * y), "greater than one"),
        ({}, (X, y[1:]), "inconsistent numbers of samples"),
        ({}, (X, y + 0.5), "Unknown label type"),
        ({}, (X, y, -1.0 * y), "Negative values"),
        ({}, (X, y, 1.0 * (y == 0)), "positive weights"),
        ({"C": 0}, (X, y), "'C' parameter"),
        ({"probability": True}, (X, y), "CalibratedClassifierCV"),
        ({"kernel": "poly", "gamma": 1e9, "degree": 99}, (X, y), "overflows.*Scale"),
        ({"kernel": "precomputed"}, (X, y), "square"),
        ({"kernel": lambda A, B: A @ B.T + A[:, :1]}, (X, y), "not symmetric"),
        ({"kernel": lambda A, B: A}, (X, y), "must return a matrix of shape"),
        ({"kernel": "linear", "C": np.inf}, (X, y), "not separable.*finite C"),
    ],
)
def test_a_fit_that_fails_names_the_cause_and_leaves_the_model_whole(params, data, message):
    model = SVC().fit(X[:, :2], y)
    expected, defaults = model.decision_function(X[:, :2]), model.get_params()
    with pytest.raises(ValueError, match=message):
        model.set_params(**params).fit(*data)
    assert_array_equal(model.set_params(**defaults).decision_function(X[:, :2]), expected)


@pytest.fixture
def foreground():
    """A shell's background jobs ignore Ctrl-C, and Python drops one that lands in a collection."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.disable()
    yield
    gc.enable()
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("foreground")
@pytest.mark.parametrize(
    ("kernel", "n", "classes"), [("rbf", 30_000, 2), ("rbf", 30_000, 40), ("linear", 200_000, 2)]
)
def test_ctrl_c_stops_every_thread_and_leaves_the_model_whole(kernel, n, classes, monkeypatch):
    model = SVC(kernel=kernel, C=1000, n_jobs=2).fit(X, y == 0)
    expected, threads = model.decision_function(X), set(threading.enumerate())
    check, calls = Control.check, iter(range(10**9))

    def press_ctrl_c_on_the_tenth_check(control):
        if next(calls) == 10:
            _thread.interrupt_main()
        check(control)

    monkeypatch.setattr(Control, "check", press_ctrl_c_on_the_tenth_check)
    with pytest.raises(KeyboardInterrupt):
        model.fit(*noise(n, classes=classes))
    for thread in set(threading.enumerate()) - threads:  # one that was just starting
        thread.join(10)
        assert not thread.is_alive()
    assert_array_equal(model.decision_function(X), expected)


@pytest.mark.parametrize("limit", [{"max_iter": 0}, {"max_iter": 3}, {"max_time": 0.0}], ids=str)
@pytest.mark.parametrize(("kernel", "n"), [("linear", 300), ("rbf", 300), ("rbf", 7000)])
def test_a_limit_gives_a_feasible_model_and_its_gap(limit, kernel, n):
    data = noise(n)
    with pytest.warns(ConvergenceWarning, match=f"{next(iter(limit))}=.*duality gap is"):
        model = SVC(kernel=kernel, **limit).fit(*data)
    assert model.fit_status_ == 1
    assert model.n_iter_[0] <= limit.get("max_iter", 0)
    assert 0 <= model.certificate_.dual < model.certificate_.primal
    assert certify(model, *data).gap == pytest.approx(model.certificate_.gap)  # so it is feasible
    assert model.predict(data[0]).shape == (n,)


@pytest.mark.parametrize(("kernel", "n"), [("linear", 100), ("rbf", 100), ("rbf", 3000)])
def test_progress_bar(kernel, n, capsys):
    SVC(kernel=kernel).fit(*noise(n, classes=3))
    assert capsys.readouterr() == ("", "")
    SVC(kernel=kernel, verbose=True).fit(*noise(n, classes=3))
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("kernel", "classes"), [("rbf", 2), ("rbf", 6), (RBF() + RBF(), 2)], ids=str
)
def test_memory_stays_near_cache_size(kernel, classes):
    data, model = noise(3000, 4, classes), SVC(kernel=kernel, cache_size=4, n_jobs=1)
    SVC(cache_size=4).fit(*data).predict(data[0])  # loads the compiled code
    tracemalloc.start()
    model.fit(*data).predict(data[0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6 < 8 * 3000**2


@pytest.mark.parametrize(("n", "classes"), [(8000, 2), (2000, 5)])
def test_threads_do_not_change_the_answer(n, classes):
    data = noise(n, 3, classes)
    one, two = (SVC(n_jobs=n_jobs).fit(*data) for n_jobs in (1, 3))
    assert_allclose(one.decision_function(data[0]), two.decision_function(data[0]), atol=1e-3)


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_joblib_workers_do_not_oversubscribe(backend):
    assert joblib.Parallel(2, backend)(joblib.delayed(allowed_threads)() for _ in "ab") == [1, 1]


@pytest.mark.parametrize(("n", "classes"), [(400, 2), (400, 3), (6500, 2)])
def test_a_warm_path_reaches_the_same_answers_in_fewer_steps(n, classes):
    data = make_classification(n, 6, n_informative=4, n_classes=classes, random_state=0)
    warm, saved = SVC(warm_start=True), 0
    for C in [0.02, 0.04, 0.08, 0.16, 0.1]:
        cold = SVC(C=C, decision_function_shape="ovo").fit(*data)
        warm.set_params(C=C, decision_function_shape="ovo").fit(*data)
        assert_allclose(warm.decision_function(data[0]), cold.decision_function(data[0]), atol=2e-2)
        saved += cold.n_iter_.sum() - warm.n_iter_.sum()
    assert saved > cold.n_iter_.sum()


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("change", ["X", "y", "gamma", "weights", "rows", "C"])
def test_a_warm_start_is_right_whatever_has_changed(change, classes):
    points, labels = noise(200, 3, classes)
    model = SVC(gamma=1, tol=1e-9, warm_start=True).fit(points, labels)
    twin, weights = copy.copy(model), None
    if change == "X":
        points[:50] += 1
    elif change == "y":
        labels[:50] = 0
    elif change == "weights":
        weights = np.arange(200) % 3
    elif change == "rows":
        points, labels = points[1:], labels[1:]
    else:
        model.set_params(**{change: 3})
    for warm in (model, twin):
        expected = clone(warm).fit(points, labels, weights).decision_function(points)
        found = warm.fit(points, labels, weights).decision_function(points)
        assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("labels", [y, y == 0], ids=["three", "two"])
def test_the_pickled_state_is_plain(labels):
    model = SVC(warm_start=True).fit(X, labels)
    stored = pickle.dumps(model)
    texts = {text for _, text, _ in pickletools.genops(stored) if isinstance(text, str)}
    assert {text for text in texts if "svmlib" in text} == {"svmlib.svc"}
    loaded = pickle.loads(stored)
    assert_array_equal(loaded.decision_function(X), model.decision_function(X))
    assert loaded.certificate_ == model.certificate_
    assert loaded.fit(X, labels).n_iter_.sum() < model.n_iter_.sum()


def version_1_state():
    """Two points under an RBF kernel, as format version 1 stores them. Never edit this."""
    alpha = 1 / (1 - np.exp(-1))
    params = {"C": 10, "kernel": "rbf", "degree": 3, "gamma": 1, "coef0": 0.0, "shrinking": True}
    params |= {"probability": False, "tol": 1e-3, "cache_size": 200, "class_weight": None}
    params |= {"verbose": False, "max_iter": -1, "decision_function_shape": "ovr"}
    params |= {"break_ties": False, "random_state": None, "max_time": None, "n_jobs": None}
    certificate = {"primal": alpha, "dual": alpha, "gap": 0.0, "relative_gap": 0.0}
    certificate |= {"kkt_violation": 0.0, "rounding_floor": 4e-15, "b_interval": (0.0, 0.0)}
    return params | {
        "warm_start": False,
        "format_version": 1,
        "n_features_in_": 1,
        "classes_": np.array(["a", "b"]),
        "class_weight_": np.ones(2),
        "n_support_": np.array([1, 1], np.int32),
        "support_": np.array([0, 1], np.int32),
        "dual_coef_": np.array([[-alpha, alpha]]),
        "support_vectors_": np.array([[0.0], [1.0]]),
        "intercept_": np.zeros(1),
        "n_iter_": np.array([1], np.int32),
        "fit_status_": 0,
        "shape_fit_": (2, 1),
        "certificate_": [certificate | {"classes": ("a", "b"), "convex": True}],
        "_gamma": 1.0,
        "_samples": None,
        "_coef": None,
        "_fitted_C": 10.0,
    }


def test_a_stored_state_still_loads():
    model = SVC.__new__(SVC)
    model.__setstate__(version_1_state())
    assert_allclose(model.decision_function([[0], [0.5], [1]]), [-1, 0, 1], atol=1e-12)
    assert model.certificate_.classes == ("a", "b")
    written = SVC().fit([[0], [1]], ["a", "b"]).__getstate__()
    assert written.keys() == version_1_state().keys(), "a new state needs a new format version"
    with pytest.raises(ValueError, match="format version 2"):
        model.__setstate__(version_1_state() | {"format_version": 2})


def python(code, **options):
    return subprocess.check_output(
        [sys.executable, "-c", code], encoding="utf-8", **options
    ).strip()


def test_import_loads_nothing_heavy():
    heavy = "{'numba', 'sympy', 'matplotlib'} & set(sys.modules)"
    assert python(f"import sys; from svmlib import SVC, solve_dual; print({heavy})") == "set()"


def test_a_small_fit_starts_no_thread(monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", None)
    assert SVC(n_jobs=2).fit(*make_moons(200, noise=0.2, random_state=0)).fit_status_ == 0
