"""Write the pickles in this folder, and `answers.json` with what each held and answered.

They stand for what readers have saved, so only commit 389b82c may write them:

    PYTHONPATH=path/to/a/clone/at/389b82c python tests/data/format_1/make.py
"""

import dataclasses
import json
import pickle
import subprocess
import warnings
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn.metrics.pairwise import laplacian_kernel

import svmlib
from svmlib import SVC, certify, solve_dual, solve_exact
from svmlib.kernels import RBF, Linear, Polynomial, check_psd

FOLDER = Path(__file__).parent
RELEASE = "389b82c"

# Arithmetic and not a random generator, whose stream may change with NumPy.
ROWS = np.arange(22)
POINTS = np.column_stack([ROWS * 7 % 11 - 5, ROWS**2 % 7 - 3, ROWS * 5 % 13 * (ROWS % 3 == 0)]) / 4
X, NEW = POINTS[:18], POINTS[18:] + 0.125
SEPARABLE = np.where(X @ [1, 1, 0] > 0.1, 1, -1)
TWO = SEPARABLE * np.where(ROWS[:18] % 7 == 3, -1, 1)
THREE = np.digitize(X @ [1, -0.5, 0.25], [-0.4, 0.6])
WORDS = np.array(["pear", "äpfel", "fig"])[THREE]
WEIGHTS = ROWS[:18] % 4 / 2

KERNELS = {
    "linear": Linear(),
    "rbf": RBF(0.5),
    "polynomial": Polynomial(2, Fraction(1, 2), 1),
    "sum": Linear() + RBF(2.0),
    "product": Polynomial(2, 0.5, 1.0) * RBF(0.25),
    "scaled": Fraction(3, 2) * (Linear() + 0.5 * RBF()),
}
FORMS = {
    "dense": np.asarray,
    "list": np.ndarray.tolist,
    "csr_matrix": sp.csr_matrix,
    "csr_array": sp.csr_array,
    "frame": lambda points: pd.DataFrame(points, columns=["width", "höhe", "depth"]),
    "gram": lambda points: (1 + points @ X.T) ** 2,
}
# The parameters, the form of X, the labels and the weights.
MODELS = {
    "linear": ({"kernel": "linear"}, "dense", TWO, None),
    "rbf": ({"C": 3}, "dense", TWO, None),
    "poly": ({"kernel": "poly", "degree": 2, "gamma": "auto", "coef0": 1.0}, "dense", TWO, None),
    "sigmoid": ({"kernel": "sigmoid", "gamma": 0.05, "coef0": -0.2, "C": 5}, "dense", TWO, None),
    "precomputed": ({"kernel": "precomputed"}, "gram", THREE, WEIGHTS),
    "callable": ({"kernel": laplacian_kernel}, "dense", TWO, None),
    "callable_on_lists": ({"kernel": laplacian_kernel}, "list", THREE, None),
    **{f"object_{name}": ({"kernel": k}, "dense", TWO, None) for name, k in KERNELS.items()},
    "sparse_linear": ({"kernel": "linear"}, "csr_matrix", THREE, None),
    "sparse_rbf": ({}, "csr_array", TWO, None),
    "sparse_object": ({"kernel": KERNELS["sum"]}, "csr_matrix", THREE, None),
    "multiclass_linear": ({"kernel": "linear", "break_ties": True}, "dense", THREE, None),
    "multiclass_ovo": ({"decision_function_shape": "ovo"}, "dense", THREE, None),
    "string_labels": ({}, "dense", WORDS, None),
    "feature_names": ({"kernel": "linear"}, "frame", WORDS.astype(object), None),
    "weights": ({"class_weight": {-1: 2.5}}, "dense", TWO, WEIGHTS),
    "balanced": ({"class_weight": "balanced"}, "dense", THREE, WEIGHTS),
    "hard_margin": ({"kernel": "linear", "C": np.inf}, "dense", SEPARABLE, None),
    "hard_margin_rbf": ({"C": np.inf}, "dense", TWO, None),
    "warm_start": ({"warm_start": True, "max_time": 600.0, "n_jobs": 1}, "dense", TWO, None),
}


def data_of(name):
    """The arguments of a model's `fit`, and new samples in the same form."""
    _, form, y, weights = MODELS[name]
    return (FORMS[form](X), y, weights), FORMS[form](NEW)


def contents(value):
    """Everything public that a value holds, with its types, as JSON can store it."""
    kind = type(value).__name__
    if isinstance(value, SVC):
        fitted = [name for name in vars(value) if name.endswith("_") and name[0] != "_"]
        fitted += ["coef_"] * hasattr(value, "coef_")
        names = [*value.get_params(deep=False), *fitted]
        return {"type": kind} | {name: contents(getattr(value, name)) for name in names}
    if dataclasses.is_dataclass(value):
        return {"type": kind} | {name: contents(field) for name, field in vars(value).items()}
    if sp.issparse(value):
        return {"type": "sparse", "values": contents(value.toarray())}
    if isinstance(value, np.ndarray):
        return {"type": value.dtype.str, "shape": list(value.shape), "values": value.tolist()}
    if isinstance(value, tuple):
        return {"type": kind, "values": [contents(item) for item in value]}
    if isinstance(value, dict):
        return {"type": kind, "values": [list(item) for item in value.items()]}
    if isinstance(value, Fraction):
        return {"type": kind, "value": str(value)}
    return {"type": "function", "name": value.__name__} if callable(value) else value


def saved():
    """Each name, its object, and what the object answers."""
    for name, (params, *_) in MODELS.items():
        data, new = data_of(name)
        model = SVC(tol=1e-9, **params).fit(*data)
        answers = {"predict": model.predict(new), "decision": model.decision_function(new)}
        yield f"model_{name}", model, {key: value.tolist() for key, value in answers.items()}
    for name, kernel in KERNELS.items():
        yield f"kernel_{name}", kernel, {"values": kernel(NEW, X[:3]).tolist()}
    yield "unfitted", SVC(C=3, tol=1e-9), {}
    yield "certificate", certify(SVC().fit(X, TWO), X, TWO), {}
    yield "certificates", SVC().fit(X, WORDS).certificate_, {}
    yield "psd_report", check_psd([[0, 1], [1, 0]]), {}
    yield "solve_dual", solve_dual(RBF()(X), TWO, 2.0), {}
    yield "solve_dual_traced", solve_dual(Linear()(X[10:]), TWO[10:], 0.5, trace=True), {}
    yield "solve_exact", solve_exact(X[10:], TWO[10:], "3/2"), {}
    yield "solve_exact_kernel", solve_exact(X[10:], TWO[10:], np.inf, KERNELS["polynomial"]), {}


def main():
    command = ["git", "-C", Path(svmlib.__file__).parent, "rev-parse", "HEAD"]
    if not subprocess.check_output(command, encoding="utf-8").startswith(RELEASE):
        raise SystemExit(f"Only commit {RELEASE} writes format 1. Put its clone on PYTHONPATH.")
    warnings.filterwarnings("ignore", "The kernel matrix is not positive")  # the sigmoid
    lines = []
    for name, value, answers in saved():
        (FOLDER / f"{name}.pickle").write_bytes(pickle.dumps(value, protocol=4))
        lines.append(f'"{name}": {json.dumps({"contents": contents(value), **answers})}')
    (FOLDER / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
