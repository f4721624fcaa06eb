"""`SVC`: scikit-learn's support vector classifier, with a certificate for every fit."""

import copy
import warnings
from dataclasses import asdict
from functools import lru_cache
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
import scipy.sparse as sp
import sklearn
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils._param_validation import Interval, StrOptions, validate_parameter_constraints
from sklearn.utils.validation import check_is_fitted

from svmlib import _inputs
from svmlib._sparse import canonical
from svmlib.certificate import Certificate, Certificates
from svmlib.kernels import Linear

__all__ = ["SVC"]

_FORMAT = 1  # of the pickled state
_PLAIN = (bool, int, float, np.float64, str, type(None))
_NO_PROBABILITY = (
    "svmlib.SVC has no probability estimates. Use "
    "sklearn.calibration.CalibratedClassifierCV(SVC(), ensemble=False) instead."
)


class SVC(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A support vector classifier that either meets ``tol`` or warns.

    It takes the place of ``sklearn.svm.SVC``, and has the same parameters, methods and attributes.
    Those below are the ones that are new or mean more.

    Parameters
    ----------
    C : float, default=1.0
        The cost of slack. ``float("inf")`` is the hard margin.
    kernel : str, callable or svmlib.kernels.Kernel, default="rbf"
        "linear", "poly", "rbf", "sigmoid", "precomputed", or a function ``kernel(X, Z)``.
    tol : float, default=1e-3
        The largest KKT violation to accept, down to the certificate's ``rounding_floor``.
    cache_size : float, default=200
        Megabytes for kernel values, over all threads.
    verbose : bool, default=False
        Whether to show a progress bar.
    max_iter : int, default=-1
        The most steps for each pair of classes. -1 leaves it to the solver.
    max_time : float, optional
        Seconds after which to stop, warn, and keep the best feasible model so far.
    n_jobs : int, optional
        Threads. By default a large fit uses the cores that the process is allowed.
    warm_start : bool, default=False
        Whether to start from the previous fit's multipliers, as along a path of C values.
        A two-class model then also holds its kernel cache between fits.

    Attributes
    ----------
    certificate_ : Certificate, or a tuple with one for each pair of classes
        The duality gap and the KKT violation, from gradients that are computed afresh.

    Examples
    --------
    >>> model = SVC(kernel="linear", C=float("inf")).fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> model.coef_.round(6), model.intercept_.round(6), model.support_.tolist()
    (array([[0.5, 0.5]]), array([-2.]), [2, 0])
    >>> model.certificate_.gap < 1e-12
    True
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "C": [Interval(Real, 0.0, None, closed="right")],
        "kernel": [StrOptions({"linear", "poly", "rbf", "sigmoid", "precomputed"}), callable],
        "degree": [Interval(Integral, 0, None, closed="left")],
        "gamma": [StrOptions({"scale", "auto"}), Interval(Real, 0.0, None, closed="left")],
        "coef0": [Interval(Real, None, None, closed="neither")],
        "shrinking": ["boolean"],
        "probability": ["boolean", StrOptions({"deprecated"})],
        "tol": [Interval(Real, 0.0, None, closed="neither")],
        "cache_size": [Interval(Real, 0, None, closed="neither")],
        "class_weight": [StrOptions({"balanced"}), dict, None],
        "verbose": ["verbose"],
        "max_iter": [Interval(Integral, -1, None, closed="left")],
        "decision_function_shape": [StrOptions({"ovr", "ovo"})],
        "break_ties": ["boolean"],
        "random_state": ["random_state"],
        "max_time": [Interval(Real, 0.0, None, closed="both"), None],
        "n_jobs": [
            Interval(Integral, 1, None, closed="left"),
            Interval(Integral, None, -1, closed="right"),
            None,
        ],
        "warm_start": ["boolean"],
    }

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: Any = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool | str = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: dict[Any, float] | str | None = None,
        verbose: bool | int = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
        max_time: float | None = None,
        n_jobs: int | None = None,
        warm_start: bool = False,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.shrinking = shrinking
        self.probability = probability
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.verbose = verbose
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.random_state = random_state
        self.max_time = max_time
        self.n_jobs = n_jobs
        self.warm_start = warm_start

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the model. A weight counts how often its row is repeated.

        If the fit fails or is interrupted, the model stays as it was.
        """
        self._check_params()
        if self.probability and self.probability != "deprecated":
            raise ValueError(_NO_PROBABILITY)
        draft = object.__new__(type(self))
        stale = ("feature_names_in_", "n_features_in_")
        draft.__dict__ = {key: value for key, value in vars(self).items() if key not in stale}
        for message in draft._fit(X, y, sample_weight):
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self.__dict__ = draft.__dict__  # one assignment, so Ctrl-C cannot leave half a model
        return self

    def _check_params(self) -> None:
        """scikit-learn's check takes as long as a small fit, so plain values pass it only once."""
        values = [getattr(self, name) for name in SVC._parameter_constraints]
        if type(self) is SVC and all(type(value) in _PLAIN for value in values):
            _check_plain_params(*values)
        else:
            self._validate_params()

    def _fit(self, X: Any, y: Any, sample_weight: Any) -> list[str]:
        """Set every fitted attribute, and return the warnings to give."""
        from svmlib import _kernel, _pairs, _training, _warm  # numba loads with the first fit

        X = _inputs.training_samples(self, canonical(X))
        y = _inputs.labels(self, X, y)
        weights, n = _inputs.sample_weights(sample_weight, len(y)), len(y)
        kept = None if weights is None or weights.all() else weights.nonzero()[0]
        if weights is not None and kept is not None:
            y, weights = y[kept], weights[kept]
        classes = _inputs.group(y, weights, self.class_weight)
        self._gamma = 0.0
        if self.kernel in ("rbf", "poly", "sigmoid"):
            self._gamma = _inputs.resolve_gamma(self.gamma, X if kept is None else X[kept], weights)
        kernel = _kernel.KernelChoice.of(self)
        scheme = _pairs.OneVsOne(kernel.points(X, kept), classes, float(self.C), weights)
        warm = _warm.WarmStart(self, kernel, X, n, classes, kept) if self.warm_start else None
        table, solutions = _training.train(self, kernel, scheme, warm)
        self._kept_rows = [] if warm is None else [(warm.key, warm.keep)]

        used = np.count_nonzero(table, axis=0) > 0
        by_class = [rows[used[rows]] for rows in classes.members]
        support = np.concatenate(by_class)
        self.classes_, self.class_weight_ = classes.labels, classes.weight
        self.n_support_ = np.array([len(rows) for rows in by_class], dtype=np.int32)
        self._store_support(X, support if kept is None else kept[support], table[:, support])
        self.intercept_ = np.array([solution.b for solution in solutions])
        self._coef = _training.linear_weights(scheme.points, solutions, X)
        self.n_iter_ = np.array([min(s.steps, 2**31 - 1) for s in solutions], dtype=np.int32)
        self.fit_status_ = int(not all(solution.converged(self.tol) for solution in solutions))
        self.shape_fit_ = X.shape if hasattr(X, "shape") else (n,)
        certificates = [solution.certificate for solution in solutions]
        self.certificate_: Any = (
            certificates[0] if len(solutions) == 1 else Certificates(certificates)
        )
        self._fitted_C = float(self.C)
        return _training.complaints(self, solutions)

    def _store_support(self, X: Any, support: NDArray[np.int64], dual_coef: Any) -> None:
        self.support_ = support.astype(np.int32)
        self.dual_coef_ = np.ascontiguousarray(dual_coef)
        self.support_vectors_: Any = np.empty((0, 0))
        self._samples = None
        if _inputs.takes_any_samples(self.kernel):
            from svmlib.solvers._supplied import take_rows

            self._samples = take_rows(X, support)
        elif sp.issparse(X):
            self.support_vectors_ = _sparse(X[support])
            rows, columns = dual_coef.shape  # zeros are stored too, as in scikit-learn
            parts = (np.tile(np.arange(columns), rows), np.arange(rows + 1) * columns)
            self.dual_coef_ = _sparse(sp.csr_array((dual_coef.ravel(), *parts), dual_coef.shape))
        elif self.kernel != "precomputed":
            self.support_vectors_ = X[support]

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """f(x) for two classes. For more, one column for each class or for each pair."""
        from svmlib._prediction import one_vs_rest

        check_is_fitted(self, "support_")
        k = len(self.classes_)
        if k > 2 and self.decision_function_shape == "ovr":
            return np.asarray(self._decide(X, lambda values: one_vs_rest(values, k)))
        return np.asarray(self._decide(X, lambda values: values[0] if k == 2 else values.T))

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each sample. With two classes it is ``classes_[f(x) > 0]``."""
        from svmlib._prediction import one_vs_rest, votes

        check_is_fitted(self, "support_")
        if self.break_ties and self.decision_function_shape == "ovo":
            raise ValueError("break_ties must be False when decision_function_shape is 'ovo'")
        k = len(self.classes_)
        if k == 2:
            winners = self._decide(X, lambda values: (values[0] > 0).astype(np.intp))
        elif self.break_ties:
            winners = self._decide(X, lambda values: one_vs_rest(values, k).argmax(axis=1))
        else:
            winners = self._decide(X, lambda values: votes(values, k).argmax(axis=0))
        return np.asarray(self.classes_.take(winners))

    def _decide(self, X: Any, finish: Any) -> Any:
        from svmlib._prediction import decide

        X = _inputs.new_samples(self, canonical(X))
        sizes = {len(self.support_), int(self.n_support_.sum()), self.dual_coef_.shape[1]}
        if self.support_vectors_.shape[1]:
            sizes.add(self.support_vectors_.shape[0])
        if len(sizes) > 1 or self.support_vectors_.shape[1] not in (0, *self.shape_fit_[1:]):
            raise ValueError(f"The internal representation of {type(self).__name__} was altered")
        return decide(self, X, finish)

    @property
    def coef_(self) -> Any:
        """The weights w of a linear kernel, one row for each pair of classes. Read-only."""
        if self.kernel != "linear" and type(self.kernel) is not Linear:
            raise AttributeError("coef_ is only available when using a linear kernel")
        check_is_fitted(self, "support_")
        if self._coef is None:
            raise AttributeError("coef_ is only available after a fit with a linear kernel")
        coef = _sparse(self._coef.copy()) if sp.issparse(self._coef) else self._coef.copy()
        (coef.data if sp.issparse(coef) else coef).flags.writeable = False
        return coef

    @property
    def predict_proba(self) -> Any:
        """Not available: use ``CalibratedClassifierCV``."""
        raise AttributeError(_NO_PROBABILITY)

    predict_log_proba = predict_proba

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = self.kernel != "precomputed"
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """The parameters, arrays and numbers. None of the package's internals is stored."""
        state = {**vars(self), "format_version": _FORMAT}
        state.pop("_kept_rows", None)
        if "certificate_" in state:
            stored = state["certificate_"]
            certificates = stored if isinstance(stored, tuple) else [stored]
            state["certificate_"] = [asdict(certificate) for certificate in certificates]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = copy.copy(state)
        version = state.pop("format_version", None)
        if version != _FORMAT:
            raise ValueError(
                f"This model was saved in format version {version}, and this svmlib reads version "
                f"{_FORMAT}. Upgrade svmlib, or fit the model again."
            )
        if "certificate_" in state:
            found = Certificates(Certificate(**fields) for fields in state["certificate_"])
            state["certificate_"] = found[0] if len(found) == 1 else found
        self.__dict__.update(state)


@lru_cache(maxsize=256, typed=True)
def _check_plain_params(*values: object) -> None:
    params = dict(zip(SVC._parameter_constraints, values, strict=True))
    validate_parameter_constraints(SVC._parameter_constraints, params, "SVC")


def _sparse(matrix: Any) -> Any:
    """A CSR matrix or array, whichever scikit-learn is set to return."""
    arrays = sklearn.get_config().get("sparse_interface") == "sparray"
    return sp.csr_array(matrix) if arrays else sp.csr_matrix(matrix)
