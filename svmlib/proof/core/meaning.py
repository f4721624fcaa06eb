"""What definitions, derivatives and substitutions mean, in a few primitive operations."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, reduce
from typing import Any, TypeVar

from svmlib.proof.core import work
from svmlib.proof.core.terms import BINDERS, Definition, Index, Symbol, Term, free_in, number, shape
from svmlib.proof.syntax import NoDerivative, need

Substitution = Mapping[Any, Index | Term | Symbol | Definition]
Variable = TypeVar("Variable", bound=Index | Symbol)
PARTIAL = {"inverse": "!=", "sqrt": ">="}  # defined where the argument has this relation to 0


def fresh(variable: Variable, taken: Collection[object]) -> Variable:
    """`variable` itself, or the first primed copy of it that is not `taken`."""
    while variable in taken:
        old: Any = variable
        primed = {"serial": old.serial + 1} if type(old) is Index else {"name": old.name + "'"}
        variable = replace(old, **primed)
    return variable


@lru_cache(maxsize=50_000)
def plain(term: Term) -> Term:
    """`term` without definitions, derivatives or derived operations."""
    if term.op == "call":
        definition, *given = term.args
        value = substitute(definition.body, dict(zip(definition.parameters, given, strict=True)))
        return reduce(_keeping, given, plain(value))
    args = tuple(plain(a) if isinstance(a, Term) else a for a in term.args)
    node: Any = (term.op, *args)
    match node:
        case "neg", a:
            return Term("mul", (number(-1), a))
        case "sub", a, b:
            return Term("add", (a, number(-1) * b))
        case "div", a, b:
            return plain(a * Term("inverse", (b,)))
        case "inverse", Term(op="mul", args=(a, b)):
            return plain(Term("inverse", (a,)) * Term("inverse", (b,)))
        case "inverse", Term(op="power", args=(a, exponent)):
            return plain(Term("inverse", (a,)) ** exponent)
        case "max", a, b:
            a, b = (b, a) if b.op == "number" else (a, b)
            return plain(a + Term("ramp", (b - a,)))
        case "min", a, b:
            return plain(a - Term("ramp", (a - b,)))
        case "abs", a:
            return plain(2 * Term("ramp", (a,)) - a)
        case "diff", e, unknown if unknown.space:
            k = fresh(Index("k", unknown.space), term.free)
            return _keeping(Term("vector", (k, plain(_derivative(e, unknown, k)))), e)
        case "diff", e, unknown:
            return _keeping(plain(_derivative(e, unknown, None)), e)
    return Term(term.op, args)


def _keeping(value: Term, part: object) -> Term:
    """`value`, written so that the denominators and roots of `part` remain obligations."""
    part = part.body if isinstance(part, Definition) else part
    if isinstance(part, Term) and any(s.op in PARTIAL for s in subterms(plain(part), ())):
        e = plain(part)
        return (1 + 0 * (Term("dot", (e, e)) if e.space else e)) * value
    return value


def substitute(term: Term, changes: Substitution) -> Term:
    """Make all `changes` at once. Derivatives are taken first, and no sum captures an index."""
    for old, new in changes.items():
        need(isinstance(old, Index | Symbol), f"{old!r} is not a symbol or an index.")
        need(shape(old) == shape(new), f"{new!r} does not have the shape of {old.name}.")
    return _substitute(plain(term), changes)


def _substitute(term: Term, changes: Substitution) -> Term:
    changes = {old: new for old, new in changes.items() if old in term.free}
    if not changes:
        return term
    if term.op in BINDERS:
        index, body = term.args
        renamed = fresh(index, term.free.union(*map(free_in, changes.values())))
        return Term(term.op, (renamed, _substitute(body, {**changes, index: renamed})))
    head, *at = args = tuple(
        _substitute(a, changes) if isinstance(a, Term) else changes.get(a, a) for a in term.args
    )
    if term.op == "symbol" and not isinstance(head, Symbol):
        return plain(head if isinstance(head, Term) else Term("call", (head, *at)))
    return Term(term.op, args)


def subterms(term: Term, taken: Collection[object]) -> Iterator[Term]:
    """Every part of a plain term, with its bound indices renamed apart from those `taken`."""
    work.spend(5)
    yield term
    parts = [a for a in term.args if isinstance(a, Term)]
    if term.op in BINDERS:
        index = fresh(term.args[0], {*taken, *term.free})
        parts = [_substitute(parts[0], {term.args[0]: index})]
    for part in parts:
        yield from subterms(part, taken)


def _derivative(e: Term, unknown: Term, k: Index | None) -> Term:
    """The derivative of a plain term in `unknown`, or in its k-th coordinate."""
    symbol, *at = unknown.args
    if symbol not in e.free:
        return 0 * e

    def d(part: Term) -> Term:
        return _derivative(part, unknown, k)

    match e.node:
        case "symbol", _, *own:
            deltas = (Term("delta", pair) for pair in zip(own, at, strict=True))
            if k is None:
                return reduce(Term.__mul__, deltas, number(1))
            other = fresh(k, {k})
            return reduce(Term.__mul__, deltas, Term("vector", (other, Term("delta", (other, k)))))
        case "add", a, b:
            return d(a) + d(b)
        case (("mul" | "dot"), a, b):
            if symbol not in a.free or symbol not in b.free:
                return Term(e.op, (d(a), b) if symbol in a.free else (a, d(b)))
            return Term(e.op, (d(a), b)) + Term(e.op, (a, d(b)))
        case "power", Term(op="norm", args=(v,)), m if m % 2 == 0:
            return d(Term("dot", (v, v)) ** (m // 2))
        case "power", a, m:
            return d(a) if m == 1 else number(m) * Term("power", (a, m - 1)) * d(a)
        case (("sum" | "vector"), index, body):
            renamed = fresh(index, {*e.free, *at, k})
            return Term(e.op, (renamed, d(_substitute(body, {index: renamed}))))
        case "coordinate", v, index:
            return Term("coordinate", (d(v), index))
        case "inverse", a:
            return -(e**2) * d(a)
        case "exp", a:
            return e * d(a)
        case "sqrt", a:
            return d(a) / (2 * e)
        case "norm", v:
            return Term("dot", (v, d(v))) / e
    raise NoDerivative("A maximum, minimum or absolute value has no derivative at its kink.")
