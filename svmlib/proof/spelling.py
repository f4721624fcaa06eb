"""Errors that show the right spelling of what a reader most likely meant."""

from __future__ import annotations

import numbers
import re
import sys
from typing import Any, NoReturn

from svmlib.proof.core.errors import IllTyped
from svmlib.proof.core.terms import Claim, Definition, Index, Prop, Symbol, Term
from svmlib.proof.core.variables import Written

_SPELLINGS = {
    "add": "A vector and a scalar, or vectors of two spaces, cannot be added or compared. "
    "For a scalar, write dot(w, x[i]) + b or norm(w).",
    "mul": "Two vectors cannot be multiplied with *. Write dot(u, v), and A @ v for a matrix.",
    "div": "Only a scalar can be a denominator. Write w / norm(w), for example.",
    "power": "Only a scalar has powers. For a vector, write norm(w)**2 or dot(w, w).",
    "raised": "A scalar can be raised to a natural number, such as 2, N or N + 1 with "
    "N = natural('N'). Write 1 / a**2, sqrt(a) or exp(a) for other powers.",
    "factorial": "factorial takes a natural number, such as N + 1 with N = natural('N').",
    "dot": "dot(u, v) takes two vectors of one space. For scalars, write a * b.",
    "matmul": "The two sides of @ are vectors or matrices whose sizes fit, as in K @ alpha. "
    "For a scalar, write C * alpha.",
    "norm": "norm(v) takes a vector. For a scalar, write abs(a).",
    "abs": "abs(a) takes a scalar. For the length of a vector, write norm(w).",
    "sum": "Write Sum(i, alpha[i]) or Sum(i, j, K[i, j]): the indices first, then the term.",
    "series": "Write Sum(r, term, to=N), with r and N from natural(). It starts at 0, or at 1 with "
    "start=1.",
    "recur": "A recursion counts with a natural number, and its first value and its step have one "
    "shape. The first value does not depend on the count.",
    "delta": "delta(i, j) takes two indices of one range.",
    "same": "Only two indices of one range can be compared, as in Ne(i, j).",
    "coordinate": "Only a vector has coordinates, as in w[k], where k runs over its dimension.",
    "diff": "Write diff(scalar, unknown), where the unknown is a real symbol such as w, b or "
    "alpha[i], and not a sign or an entry of a symmetric family.",
    "cases": "Every case has a value of the same shape.",
    "whole": "Only a family with one or two indices is a vector or a matrix.",
    "largest": "Write Max(a, b), Max(i, term) or Max(problem), of scalars.",
    "smallest": "Write Min(a, b), Min(i, term) or Min(problem), of scalars.",
}
NO_BRANCHES = (
    "An if would pick one branch for all values. Write cases((Eq(y[i], 1), C_plus), C_minus), or "
    "(1 + y[i]) / 2 * C_plus + (1 - y[i]) / 2 * C_minus. For i == j, write delta(i, j). In a "
    "proof, use proof.case."
)
MISSING_TIMES = "A * may be missing: write C * (a + b), and not C(a + b)."
_OWN_FUNCTIONS = "Take Sum, Max, dot, norm, exp, log, sqrt and sign from svmlib.proof."
# Python raises these before any code of ours is asked.
_PYTHONS_ERRORS = {
    r"'(int|float|Fraction)' object is not callable": MISSING_TIMES,
    r"invalid decimal literal|forgot a comma": "A * may be missing: write 2 * C, and not 2C.",
    r"sum\(\) takes at most": _SPELLINGS["sum"],
    r"'(Term|Symbol|Definition)' does not support ufuncs": f"A term is no array. {_OWN_FUNCTIONS}",
    r"for \^: ": "In Python, ^ is no power. Write a**2 for a^2.",
    r"ufunc 'bitwise_xor'": "In Python, ^ is no power. Write a**2 for a^2.",
}


def advice(error: BaseException) -> str:
    """The right spelling, if `error` is Python's own reply to a common slip."""
    own = isinstance(error, TypeError | SyntaxError) and not isinstance(error, IllTyped)
    found = (text for sign, text in _PYTHONS_ERRORS.items() if own and re.search(sign, str(error)))
    return next(found, "")


def advise_in_notebook() -> None:
    """Under IPython, print `advice` after a failed cell that names a term."""
    ipython = sys.modules.get("IPython")
    if ipython is None or (shell := ipython.get_ipython()) is None:
        return

    def after_cell(result: Any) -> None:
        error = result and (result.error_before_exec or result.error_in_exec)
        if error and (note := advice(error)) and note not in getattr(error, "__notes__", ()):
            names = re.findall(r"[^\W\d]\w*", result.info.raw_cell)
            if any(isinstance(shell.user_ns.get(name), Written) for name in names):
                print(note, file=sys.stderr)

    shell.events.register("post_run_cell", after_cell)


def brief(value: object) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(brief, value))})"[:200]
    return f"the index {value.name}" if isinstance(value, Index) else repr(value)[:200]


def usage(head: Symbol | Definition) -> str:
    """A family with indices, or a function with arguments."""
    if isinstance(head, Definition):
        names = ", ".join(p.name for p in head.parameters)
        indexed = all(isinstance(p, Index) for p in head.parameters)
        return f"{head.name}[{names}]" if indexed else f"{head.name}({names})"
    if head.kind == "sequence":
        return f"{head.name}[t + 1]"
    if head.takes:
        letters = (["x", "z", "u"] if space else ["s", "t", "r"] for space in head.takes)
        return f"{head.name}({', '.join(own[m % 3] for m, own in enumerate(letters))})"
    return f"{head.name}[{', '.join('ijrs'[: len(head.sizes)])}]"


def needs_arguments(head: Symbol | Definition) -> str:
    if isinstance(head, Definition) and not isinstance(head.body, Term):
        names = ", ".join(p.name for p in head.parameters)
        return f"The property “{head.name}” needs its arguments. Write ({names}) after its name."
    return f"{head.name} needs its indices or arguments, as in {usage(head)}."


def whole_families(part: object) -> list[Symbol | Definition]:
    """The families that make `part` a vector or a matrix."""
    if not isinstance(part, Term) or not part.space:
        return []
    return (
        [part.args[0]] if part.op == "whole" else [f for a in part.args for f in whole_families(a)]
    )


def ill_typed(op: str, args: tuple[Any, ...]) -> str:
    if op in ("symbol", "apply", "call", "named") and isinstance(args[0], Symbol | Definition):
        return f"{_wrong_arguments(*args)} Got: {', '.join(map(brief, args[1:])) or 'nothing'}"
    advice = _SPELLINGS.get("add" if op == "sub" else op, f"{op} takes scalars.")
    if families := [f for a in args for f in whole_families(a)]:
        advice += f" For one member of a family, write {' or '.join(map(usage, families[:2]))}."
    elif len(spaces := {a.space for a in args if isinstance(a, Term)} - {""}) == 2:
        first, second = sorted(spaces, reverse=True)
        advice += (
            f" These have the sizes {first} and {second}. vector('w', '{second}') has the second."
        )
    return f"{advice} Got: {', '.join(map(brief, args))}"


def _wrong_arguments(head: Symbol | Definition, *given: object) -> str:
    if isinstance(head, Definition):
        return f"{head.name} takes ({', '.join(p.name for p in head.parameters)})."
    if head.takes:
        kinds = (f"a vector of size {space}" if space else "a number" for space in head.takes)
        return f"{head.name} takes {' and '.join(kinds)}, as in {usage(head)}."
    if head.space and len(given) == len(head.sizes) + 1:
        return f"For a coordinate, write {usage(head)}[k], where k runs over the dimension."
    if all(isinstance(i, Index) for i in given):
        return f"{head.name} needs indices up to {' and '.join(head.sizes)}, as in {usage(head)}."
    if all(isinstance(a, Term) and a.space for a in given):
        return (
            f"{head.name} is a family, as in {usage(head)}. A function of vectors is declared with "
            "function('k', z, z), and then called as k(x[i], z)."
        )
    return (
        f"A subscript is an index, as in {usage(head)}, or a number from 1 up. Declare more "
        "indices with index('r'). To add over all points, write Sum(i, alpha[i])."
    )


def why_not(value: object, wanted: str) -> str:
    """Why `value` is no "term" or no "claim"."""
    if isinstance(value, bool):
        return f"Got {value}, not a {wanted}. Write Eq(a, b) for a == b, and Ne(a, b) for a != b."
    if value is None:
        return f"Got None, not a {wanted}. If a function should give it, it needs a `return`."
    if isinstance(value, numbers.Real) and wanted == "term":
        return (
            f"The float {value} is not exact. Write an integer, half, or a fraction such as "
            "Fraction(1, 2) from the fractions module. In Python, 1/2 is a float."
        )
    if type(value).__module__.startswith("sympy"):
        return (
            f"The SymPy expression {str(value)[:80]} cannot be converted, because SymPy may have "
            "simplified it already (t/t becomes 1). Declare symbols with scalar('t'), and take Eq, "
            "Sum, dot, exp and the rest from svmlib.proof. sympy.Rational(1, 2) is fine."
        )
    if isinstance(value, Symbol | Definition):
        return needs_arguments(value)
    if wanted == "claim":
        return f"Expected a claim such as Eq(a, b) or Ge(a, 0), but got {brief(value)}."
    if isinstance(value, Claim | Prop):
        return f"A claim is no number. For 1 where it holds, write indicator(...). Got: {value}"
    return f"Expected a term such as alpha[i] or an exact number, but got {brief(value)}."


def caret(*_: object) -> NoReturn:
    raise IllTyped("In Python, ^ is no power. Write a**2 for a^2, and dot(u, v) for u^T v.")


def not_a_bool(*_: object) -> NoReturn:
    raise IllTyped(
        "A claim is not True or False until check(claim) decides it. Write 0 <= a <= C as "
        "Le(0, a, C) or as two claims, Max(0, a) for max(0, a), and And(p, q), Or(p, q) and Not(p) "
        f"for and, or and not. {NO_BRANCHES}"
    )


def not_a_python_value(part: object) -> NoReturn:
    raise IllTyped(
        f"{brief(part)} has no value for Python to count or loop with. Write Sum(i, alpha[i]) for "
        "sum(...), Max(i, alpha[i]) for max(...), and take exp, log and sqrt from svmlib.proof."
    )


def not_an_array(part: object, *_: object, **__: object) -> NoReturn:
    raise IllTyped(
        f"{brief(part)} is no array. Write Sum(i, alpha[i]) for a sum, dot(u, v) for an inner "
        "product, and A.T for the transpose of a matrix."
    )


def unordered(part: Index | Symbol | Definition, *_: object) -> NoReturn:
    if not isinstance(part, Index):
        raise IllTyped(needs_arguments(part))
    raise IllTyped(
        "Indices have no order, and no value. Write Eq(i, j) or Ne(i, j), and use "
        f"sequence('a') for a[t + 1]. {NO_BRANCHES}"
    )


def not_sympy(part: object) -> NoReturn:
    """SymPy asks for this of whatever is passed to one of its functions."""
    from sympy import SympifyError

    error = SympifyError(part)
    error.add_note(
        "This is a term of svmlib, not of SymPy. Take Eq, Sum, exp and the rest from "
        "svmlib.proof, or convert the term with .to_sympy()."
    )
    raise error
