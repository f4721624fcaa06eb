"""Show that a statement has a value, or say what is missing."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from svmlib.proof.attempts import Context, find_counterexample, find_proof
from svmlib.proof.core import logic, rules, work
from svmlib.proof.core.domains import obligations
from svmlib.proof.core.errors import Refused
from svmlib.proof.core.meaning import plain
from svmlib.proof.core.rules import Fact
from svmlib.proof.core.terms import TRUE, Claim, Formula, Prop, Term, number
from svmlib.proof.evaluation.evaluator import evaluate
from svmlib.proof.evaluation.points import Point, sizes_in, written
from svmlib.proof.printing.names import name_of
from svmlib.proof.search import models
from svmlib.proof.search.deduction import as_extreme
from svmlib.proof.search.derived import existential
from svmlib.proof.structure import parts

_FAULTS = {  # by the relation to 0 that is needed: for a number, for a term, and how to assume it
    "!=": ("The denominator {} is 0", "The denominator {} may be zero", "Ne"),
    ">=": ("The root of {} is not real", "The term {} under a root may be negative", "Ge"),
    ">": (
        "The logarithm of {} is not real",
        "The term {} in a logarithm may not be positive",
        "Gt",
    ),
}


def defined(
    claim: Formula, context: Context, explain: bool = False
) -> tuple[dict[Formula, Fact], str]:
    """Proofs that no denominator is zero, and so on, or the first fault."""
    proofs: dict[Formula, Fact] = {}
    for condition in obligations(claim):
        inside = replace(context, hints=(), cases=(), taking=(), stuck=[])
        fact = _always(condition) if existential(condition) else None
        fact = fact or find_proof(condition, inside, (0, 1))
        if fact is None and context.hints:
            fact = find_proof(condition, replace(inside, hints=context.hints), (0, 1))
        if fact is None:
            return {}, _fault(claim, condition, replace(inside, examples=()), explain)
        proofs[condition] = rules.conclude(fact, condition)
    return proofs, ""


@lru_cache(maxsize=1_000)
def _always(attained: Formula) -> Fact | None:
    """Most maxima over an index need no hypothesis, and are slow to find among many facts."""
    with suppress(work.OutOfWork), work.budget(work.VERDICT / 100):
        return find_proof(attained, Context((), ()), (0,))
    return None


def has_a_value(claim: Formula) -> tuple[Formula, Fact]:
    """A claim that is trivial, except that it needs the denominators of `claim`, and its proof."""
    return Prop("or", (claim, TRUE)), logic.imply(Prop("not", (claim,)), logic.both())


def accepted_as_defined(claim: Formula, context: Context, explain: bool = False) -> str:
    """What keeps `claim` from having a value under the hypotheses of `context`, if anything."""
    trivial, fact = has_a_value(claim)
    proofs, fault = defined(trivial, context, explain)
    if not fault:
        rules.accept(trivial, fact, context.hypotheses, proofs)
    return fault


def _fault(claim: Formula, condition: Formula, context: Context, explain: bool) -> str:
    guard, inner = condition, condition
    while isinstance(inner, Prop) and inner.op in ("all", "implies"):
        guard, inner = inner.args
    if not isinstance(inner, Claim):
        return (
            f"{as_extreme(inner) or 'A maximum or minimum'} may not be attained. Show that the set "
            "is not empty, or give a best point with taking=[...]."
        )
    if inner.relation == "=":
        e, advice = _as_written(guard.left, claim), "Ne"  # type: ignore[union-attr]
        fault = (
            f"A maximum, absolute value or indicator has no derivative at its kink, where {e} is 0"
        )
    else:
        e, (constant, fault, advice) = _as_written(inner.left, claim), _FAULTS[inner.relation]
        if not e.free and not sizes_in([e]) and not evaluate(inner, {}):
            return constant.format(e) + "."
        fault = fault.format(e)
    point = explain and find_counterexample(condition, context, models.QUICK)
    fault += f", as at {_about(e, point)}" if point and _about(e, point) else ""
    return f"{fault}. Add a hypothesis such as {advice}({e}, 0)."


def _as_written(e: Term, claim: Formula) -> Term:
    """A plain term in the notation of `claim`, so that its author knows it again."""
    spellings: dict[Term, Term] = {}
    for part in parts(claim):
        if isinstance(part, Term):
            with suppress(Refused):
                spellings[plain(part)] = part

    def restored(a: Any) -> Any:
        if not isinstance(a, Term) or a in spellings:
            return spellings.get(a, a)
        match a.op, *(args := tuple(map(restored, a.args))):
            case "mul", sign, b if sign == number(-1):
                return Term("neg", (b,))
            case "add", first, Term(op="neg", args=(b,)):
                return Term("sub", (first, b))
            case "mul", first, Term(op="inverse", args=(b,)):
                return Term("div", (first, b))
        return Term(a.op, args)

    found: Term = restored(e)
    return found


def _about(e: Term, point: Point) -> str:
    names = {name_of(v) for v in e.free}
    return ", ".join(f"{name} = {written(v)}" for name, v in point.items() if name in names)
