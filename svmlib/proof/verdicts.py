"""Decide one claim: proved by the core, refuted by the evaluator, or neither."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from svmlib.proof import watching
from svmlib.proof.attempts import Context as Context
from svmlib.proof.attempts import find_counterexample, find_proof, find_witness, particular
from svmlib.proof.core import normal_form as nf
from svmlib.proof.core import rules, work
from svmlib.proof.core.domains import obligations
from svmlib.proof.core.errors import NoDerivative, Refused, need
from svmlib.proof.core.meaning import fresh, plain
from svmlib.proof.core.rules import Fact
from svmlib.proof.core.terms import FALSE, Claim, Formula, Index, Prop, Term
from svmlib.proof.core.variables import Written
from svmlib.proof.definedness import accepted_as_defined, defined
from svmlib.proof.evaluation.evaluator import evaluate
from svmlib.proof.evaluation.points import Point, written
from svmlib.proof.parsing import Declared
from svmlib.proof.printing.conditions import Conditions
from svmlib.proof.printing.display import verdict_bundle
from svmlib.proof.printing.names import require_distinct_names
from svmlib.proof.search import deduction, derived, models
from svmlib.proof.search.context import Example
from svmlib.proof.search.formulas import quantified_in
from svmlib.proof.search.polynomials import to_term
from svmlib.proof.structure import for_every_index, is_numbered, numbering, unshadowed
from svmlib.proof.syntax import as_claim


@dataclass(frozen=True, repr=False)
class Verdict:
    """What `check` found. It is true only if the claim is proved.

    `status` is "proved", "refuted" or "undecided", and `message` says why. A refuted claim has a
    `counterexample`, which maps names to exact values, and its two `sides` at those values.
    The hypotheses are `given`, and `fixed` lists the indices that name particular points.
    """

    status: str
    claim: Any
    given: tuple[Formula, ...]
    message: str
    counterexample: Point | None = None
    sides: tuple[Any, Any] | None = None
    _fact: Fact | None = field(default=None, compare=False)
    fixed: tuple[Index, ...] = ()
    _more: tuple[Fact, ...] = field(default=(), compare=False)  # learned on the way, of problems

    def __post_init__(self) -> None:
        if self.status == "proved" or self._fact:
            used = rules.read(rules.conclude(self._fact or Fact(), self.claim)).hypotheses
            stated = {*self.given, *numbering([self.claim, *self.given])}
            need(used <= stated, "The proof uses a hypothesis that is not given.")

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __repr__(self) -> str:
        heading = f"{self.status}: {self._statement}"
        return "\n".join([heading, *self._conditions.lines(), self.message])

    @property
    def _particular(self) -> list[Index]:
        """The fixed indices that occur, and any that the condition of a case holds still."""
        held = {i for h in self.given for i in h.free if isinstance(i, Index)}
        held |= {i for i in self.fixed if i in self.claim.free}
        return sorted(i for i in held if not is_numbered(i))

    @property
    def _statement(self) -> Any:
        taken = self.claim.free.union(*(h.free for h in self.given))
        return for_every_index(unshadowed(self.claim, taken), self._particular)

    @property
    def _conditions(self) -> Conditions:
        return Conditions.of([self.claim], self.given, self._particular)

    def _repr_mimebundle_(self, **_: object) -> object:
        return verdict_bundle(self)


def check(
    claim: Formula | str,
    given: Iterable[Formula | str] = (),
    *,
    example: Mapping[Any, Any] | None = None,
    fix: Iterable[Index | str] = (),
    taking: Iterable[Any] = (),
    symbols: Declared = None,
) -> Verdict:
    """Decide `claim` for every n and every dimension, assuming the claims in `given`.

    An index left free in either means "for every i", unless it is listed in `fix`: then it names
    one particular point, the same throughout. The hypotheses must be shown to hold somewhere: if
    the search finds no such values, pass some as `example`. They are also the first that are
    tried as a counterexample. `taking` gives the values that an `Exists` speaks of, or the best
    point of a `Problem`, where the search does not guess them.

    A claim or a hypothesis may be a string, which is read as `parse` reads it, with `symbols`.

    >>> from svmlib.proof import Eq, Ge, Sum
    >>> from svmlib.theory.notation import alpha, i, j, p, y
    >>> check(Eq(Sum(i, alpha[i] * y[i] ** 2), Sum(j, alpha[j]))).status
    'proved'
    >>> check(Ge(Sum(i, alpha[i] * y[i]), 0), given=[Ge(alpha[i], 0)]).status
    'refuted'
    >>> check(Eq(Sum(i, alpha[i]), 0), given=[Eq(alpha[p], 0)])
    proved: Sum(i, alpha[i]) = 0
      given: alpha[p] = 0 for all p
    It holds at every size, wherever the hypotheses do.
    >>> check(Eq(Sum(i, alpha[i]), 0), given=[Eq(alpha[p], 0)], fix=[p]).status
    'refuted'
    >>> check("w^T x_i <= ||x_i||", given=["||w|| = 1"], symbols="vectors w, x_i").status
    'proved'
    """
    given, fixed = _listed(given), _listed(fix)
    if any(isinstance(part, str) for part in (claim, *given)):
        from svmlib.proof.reading.formulas import statement  # it needs `judge`

        claim, given, fixed = statement(claim, given, fixed, symbols)
    return _check(as_claim(claim), given, example, fixed, _listed(taking))


def _check(
    claim: Formula,
    given: tuple[Any, ...],
    example: Example | None,
    fixed: tuple[Index, ...],
    taking: tuple[Any, ...],
) -> Verdict:
    need(all(isinstance(i, Index) for i in fixed), "Only an index can be fixed, as in fix=[p].")
    hypotheses = tuple(for_every_index(as_claim(h), fixed) for h in given)
    require_arbitrary(claim, hypotheses)
    require_distinct_names([for_every_index(claim, fixed), *hypotheses])
    verdict = judge(claim, hypotheses, example, fixed, taking)
    return watching.watcher.decided(verdict) if watching.watcher else verdict


def _listed(given: Any) -> tuple[Any, ...]:
    several = isinstance(given, Iterable) and not isinstance(given, Written | str)
    return tuple(given) if several else (given,)


def require_arbitrary(claim: Formula, hypotheses: Iterable[Formula]) -> None:
    for v in claim.forall if isinstance(claim, Claim) else ():
        need(
            all(v not in h.free for h in hypotheses),
            f"A hypothesis is about one {v.name}, but the claim is for all. Rename one of them.",
        )


@work.budget()
def judge(
    claim: Formula,
    hypotheses: tuple[Formula, ...],
    example: Example | None = None,
    fixed: tuple[Index, ...] = (),
    taking: tuple[Any, ...] = (),
) -> Verdict:
    """`check`, for hypotheses that state their quantifiers, and with no regard to printed names."""
    try:
        context = Context((), (), fixed=fixed).assuming(
            hypotheses + numbering([claim, *hypotheses])
        )
        witness, fault = examine(context, example)
        if not fault:
            context = replace(context, examples=tuple(v for v in (example, witness) if v))
            verdict = decide(claim, replace(context, taking=taking))
            if not (fault := vacuity(claim, context) if verdict.status == "proved" else ""):
                return verdict
    except (NoDerivative, work.OutOfWork) as error:
        fault = str(error)
    return Verdict("undecided", claim, hypotheses, fault, fixed=fixed)


@work.budget()
def examine(context: Context, example: Example | None) -> tuple[Point | None, str]:
    """A witness of the hypotheses, and what is wrong with them, if anything."""
    witness = find_witness(context.hypotheses, example)
    if witness is None and find_proof(FALSE, context, (1, 2)):
        return None, "The hypotheses contradict each other, so anything would follow from them."
    pending, settled = list(context.hypotheses), Context((), ())
    while pending:  # no hypothesis may vouch for its own denominators
        ready = [h for h in pending if not (obligations(h) and accepted_as_defined(h, settled))]
        if not ready:
            return witness, accepted_as_defined(pending[0], settled, explain=True)
        pending, settled = [h for h in pending if h not in ready], settled.assuming(ready)
    if witness is None:
        return None, (
            "No exact values were found that meet every hypothesis, so the hypotheses may "
            "contradict each other. If they do not, give such values as an example."
        )
    return witness, ""


def vacuity(claim: Formula, context: Context) -> str:
    """The condition of an "if" is a hypothesis too, so it needs values that meet it."""
    claim = particular(claim, context.hypotheses)
    if not isinstance(claim, Prop) or claim.op not in ("and", "implies"):
        return ""
    if claim.op == "and":
        return next(filter(None, (vacuity(part, context) for part in claim.args)), "")
    condition, consequence = claim.args
    inside = context.assuming([condition])
    with work.budget():
        if find_counterexample(FALSE, inside, models.QUICK):
            return vacuity(consequence, inside)
        if find_proof(FALSE, inside, (0,) if quantified_in(condition) else (0, 1)):
            return f"The condition {condition} contradicts the rest, so anything would follow."
        if quantified_in(condition) or find_counterexample(FALSE, inside, models.THOROUGH):
            return vacuity(consequence, inside)
    return (
        f"No exact values were found that meet the condition {condition}, so it may contradict the "
        "hypotheses. If it does not, give such values as an example."
    )


@work.budget()
def decide(claim: Formula, context: Context, hopeful: bool = False) -> Verdict:
    """Look for a proof and for a counterexample by turns. If `hopeful`, for a proof first."""
    implied = numbering([claim, *context.hypotheses])
    given = tuple(h for h in context.hypotheses if h not in implied)
    verdict = partial(Verdict, claim=claim, given=given, fixed=context.fixed)
    searches: list[Any]
    searches = [partial(find_counterexample, effort=e) for e in (models.QUICK, models.THOROUGH)]
    searches = [_glance, *searches] if hopeful else [*searches, None]
    context = replace(context, stuck=[])
    try:
        if isinstance(claim, Claim):
            nf.normal_form(claim.against_zero[0])  # past the limits, refuse before searching
        context, solved, fault = _with_solutions(claim, context)
        proofs, fault = ({}, fault) if fault else defined(claim, context, explain=True)
        plain_ones = [f for c, f in proofs.items() if c.op in ("relation", "exists")]
        for level, search in enumerate(searches):
            if not fault and (fact := find_proof(claim, context.knowing(plain_ones), [level])):
                fact = rules.accept(claim, fact, context.hypotheses, proofs)
                where = ", wherever the hypotheses do" if context.hypotheses else ""
                attained = [f for c, f in proofs.items() if c.op == "exists"]
                message, more = f"It holds at every size{where}.", (*attained, *solved[1::2])
                return verdict("proved", message=message, _fact=fact, _more=more)
            if search and (point := search(claim, context)):
                sides = _sides(particular(claim, context.hypotheses), point)
                message = f"{_difference_at(point, sides)} {fault}".strip()
                return verdict("refuted", message=message, counterexample=point, sides=sides)
    except work.OutOfWork as error:
        return verdict("undecided", message=str(error))
    return verdict("undecided", message=fault or _advice(claim, context.stuck))


@work.budget(work.VERDICT / 60)
def _glance(claim: Formula, context: Context) -> Point | None:
    """A counterexample that is plain to see, before a deeper search for a proof takes seconds."""
    return find_counterexample(claim, context, models.QUICK)


def _with_solutions(claim: Formula, context: Context) -> tuple[Context, list[Fact], str]:
    """Where the author gives the best points of problems, prove them best."""
    if not context.taking or derived.existential(claim) or not deduction.extremes_in(claim):
        return context, [], ""
    values, context = context.taking, replace(context, taking=())
    facts = deduction.solutions(claim, values, lambda p: find_proof(p, context, (0, 1, 2)))
    if facts is None:
        return context, [], f"The values were not shown to be best. {_advice(claim, context.stuck)}"
    return context.knowing(facts[::2]).hinting(facts[1::2]), facts, ""


def _advice(claim: Formula, stuck: Sequence[Formula]) -> str:
    part = stuck[0] if stuck else claim
    left = f"to show that {part}"
    if isinstance(part, Claim):
        left = f"{remainder(part)} {part.relation} 0"
    return (
        f"No proof and no counterexample was found. What remains is {left}. Try smaller steps, "
        "write out the square or the product that makes it true, split it into cases, give what "
        "exists with taking=[...], or add a hypothesis."
    )


def _sides(claim: Formula, point: Point) -> tuple[Any, Any] | None:
    """The two sides of the relation that fails, if the claim comes down to one."""
    while isinstance(claim, Prop) and claim.op == "implies":
        claim = claim.args[1]
    if not isinstance(claim, Claim) or claim.forall:
        return None
    return evaluate(claim.left, point), evaluate(claim.right, point)


def _difference_at(point: Point, sides: tuple[Any, Any] | None) -> str:
    where = f"At {point}, the" if len(point) else "The"
    if sides is None:
        return f"{where} claim is false."
    left, right = map(written, sides)
    return f"{where} left side is {left} and the right side is {right}."


def remainder(claim: Claim) -> str:
    """The left side minus the right, multiplied out. For vectors, in one coordinate."""
    try:
        with work.budget(work.VERDICT / 20):
            e: Term = plain(replace(claim, relation="=").difference)
            if e.space:
                e = e[fresh(Index("k", e.space), e.free)]
            whole = str(to_term(nf.normal_form(e)))
    except Refused:
        whole = f"({claim.left}) - ({claim.right})"
    return textwrap.shorten(whole, 500, placeholder=" ...")
