"""Prove a proposition: take it apart, and give each relation in it to `Relations`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from svmlib.proof.core import logic, rules, work
from svmlib.proof.core.domains import attained, optimal
from svmlib.proof.core.errors import Refused, need
from svmlib.proof.core.logic import says
from svmlib.proof.core.meaning import member, opened
from svmlib.proof.core.rules import Fact, assume, changed, conclude
from svmlib.proof.core.terms import (
    EXTREMES,
    FALSE,
    Claim,
    Formula,
    Prop,
    Term,
    quantified,
    sizes_in,
)
from svmlib.proof.core.variables import Index, Symbol, fresh
from svmlib.proof.search import derived, induction, lemmas, prover
from svmlib.proof.search.context import Context
from svmlib.proof.search.derived import is_conditional, is_plain
from svmlib.proof.search.relations import STATED, Relations, scope_of
from svmlib.proof.search.values import leading
from svmlib.proof.structure import parts
from svmlib.proof.syntax import fitted

FIRST_LOOK = 1_000_000  # units of work
MAX_WITNESSES = 10  # for one variable


def prove(goal: Formula, context: Context, levels: Sequence[int]) -> Fact | None:
    """A proof of `goal`, in which no search goes deeper than one of the `levels`."""
    return Deduction(levels).prove(goal, context)


class Deduction:
    def __init__(self, levels: Sequence[int], depth: int = 0) -> None:
        self.levels, self.depth = levels, depth  # how many side conditions this lies inside

    def prove(self, goal: Formula, context: Context) -> Fact | None:
        work.spend(100)
        fact = self.from_cases(goal, context) if context.cases else self.apart(goal, context)
        return fact and conclude(fact, goal)

    def from_cases(self, goal: Formula, context: Context) -> Fact | None:
        outside = replace(context, cases=())
        fact = self.in_every_case(goal, context) if len(context.cases) > 1 else None
        return fact or self.prove(goal, outside.hinting(closed(*case) for case in context.cases))

    def in_every_case(self, goal: Formula, context: Context) -> Fact | None:
        outside, proofs = replace(context, cases=()), []
        bare = replace(goal, forall=()) if isinstance(goal, Claim) else goal
        for when, facts in context.cases:
            if not (fact := self.prove(bare, replace(outside, hints=facts + outside.hints))):
                return None
            proofs.append((when, fact))
        denial = assume(derived.denial(bare))
        excluded = [logic.imply(when, logic.apply(denial, fact)) for when, fact in proofs]
        last, rest = proofs[-1][0], replace(outside, taking=(), stuck=context.stuck)
        rest = rest.hinting(excluded[:-1])
        covered = Deduction(range(max(self.levels) + 2)[:3], self.depth).prove(last, rest)
        return covered and logic.by_contradiction(bare, logic.apply(excluded[-1], covered))

    def apart(self, goal: Formula, context: Context) -> Fact | None:
        if derived.existential(goal) and not context.taking:  # before the costly chaining
            for some in filter(_says_that_some, context.hints):
                if rules.same(says(some), goal):
                    return some
        context = self.chained(context, 0 if derived.existential(goal) else STATED)
        facts = (*context.hints, *context.known)
        for absurd in (f for f in context.hints if rules.read(f).claim == FALSE):
            return derived.from_absurdity(goal, absurd)
        if opened(goal)[0] != "relation":
            stated = (f for f in dict.fromkeys(facts) if rules.read(f).claim is not None)
            held = context.particular | goal.free
            for general in (derived.for_loose_indices(f, held) for f in stated):
                if rules.same(says(general), goal):
                    return general
        if derived.existential(goal):
            return self.existence(goal, context)
        match opened(goal):
            case "and", *each:
                return self.each(each, context)
            case "all", v, body:
                if context.named and v in derived.mentioned(context.hints) - derived.fixed(
                    context.hints
                ):
                    # The grounds are about an arbitrary v already, whatever else is assumed of it.
                    apart = [f for f in context.known if v not in derived.fixed([f])]
                    context, facts = replace(context, known=(*apart,)), (*context.hints, *apart)
                name = fresh(v, {*derived.fixed(facts), *goal.free, *sizes_in(goal)})
                inside = replace(context, fixed=context.fixed + (name,) * isinstance(name, Index))
                namesakes = [f for f in context.hints if _is_rule_for(f, v)]
                inside = inside.hinting(logic.specialize(f, name) for f in namesakes)
                fact = self.prove(changed(body, {v: name}), inside)
                return fact and logic.generalize(name, fact)
            case "implies", condition, consequence:
                fact = self.prove(consequence, context.hinting([assume(condition)]))
                return fact and logic.imply(condition, fact)
        return self.relation(opened(goal)[1], context)

    def chained(self, context: Context, level: int) -> Context:
        """Put its consequence in place of each hint whose condition is plain to see."""
        for rule in (f for f in context.hints if is_conditional(f)):
            hints, known = (
                tuple(f for f in fs if f is not rule) for fs in (context.hints, context.known)
            )
            simple = [f for f in dict.fromkeys(hints + known) if not is_conditional(f)]
            condition = opened(says(rule))[1]
            premise = self.aside(condition, hints + known, STATED)
            if not premise and level != STATED:
                premise = self.aside(condition, [f for f in simple if is_plain(f) or f in hints])
            if premise:
                rest = replace(context, hints=hints, known=known)
                return self.chained(rest.hinting([logic.apply(rule, premise)]), level)
        return context

    def each(self, goals: Sequence[Formula], context: Context) -> Fact | None:
        proofs = []
        for goal in goals:
            if not (fact := self.prove(goal, context)):
                return None
            proofs.append(fact)
        return logic.both(*proofs)

    def aside(self, goal: Formula, facts: Sequence[Fact], level: int = 0) -> Fact | None:
        if self.depth > 1 or not self.levels:
            return None
        context = Context((), (), tuple(facts))
        found = Deduction((), self.depth + 1).prove(goal, context)
        if found or level == STATED:
            return found
        return Deduction(range(level + 1), self.depth + 1).prove(goal, context)

    def relation(self, goal: Claim, context: Context) -> Fact | None:
        if fact := prover.prove(goal, context.hints + context.known, levels=()):
            return fact
        inner = Deduction([min(max(self.levels, default=0), 1)], self.depth + 1).prove
        early = goal.relation == "=" and self.levels and not self.depth
        if early and (fact := induction.by_terms(goal, context, inner)):
            return fact
        for level, pool in context.schedule(self.levels):
            # Instances of general facts can use up all the work, before a deeper level has any.
            share = work.VERDICT if level or all(map(is_plain, pool)) else FIRST_LOOK
            with suppress(work.OutOfWork), work.budget(share):
                search = Relations(level, context.known, self.aside, self.depth)
                if fact := search.prove(goal, pool):
                    return fact
            work.spend(100)
        context.stuck[:] = [goal]
        if self.depth or not any(self.levels):
            return None
        fact = None if early else induction.by_terms(goal, context, inner)
        return fact or induction.in_general(goal, context, inner)

    def existence(self, goal: Formula, context: Context) -> Fact | None:
        v, body = derived.existential(goal)  # type: ignore[misc]
        if context.taking:
            value, *rest = context.taking
            return self.with_witness(goal, fitted(v, value), replace(context, taking=tuple(rest)))
        if not self.levels:
            return None
        pool = context.hints or context.known
        fact = _chosen(goal, v, pool) or self.as_an_instance(goal, context)
        if fact := fact or self.best_of_finitely_many(goal, context):
            return fact
        for some in filter(_says_that_some, pool):
            return self.opening(some, goal, context)
        scope = scope_of(goal, [*context.hints, *context.known])
        for level in self.levels[:2] if len(self.levels) > 1 else range(min(*self.levels, 1) + 1):
            for value in islice(scope.witnesses(v, body), MAX_WITNESSES):
                with work.attempt():
                    if fact := Deduction([level], self.depth).with_witness(goal, value, context):
                        return fact
        if fact := self.member_by_member(goal, context):
            return fact
        none = opened(goal)[1]
        absurd = self.prove(FALSE, context.hinting([assume(none)]))
        context.stuck[:] = [goal]  # the reader never saw the guesses that failed
        return absurd and logic.imply(none, absurd)

    def as_an_instance(self, goal: Formula, context: Context) -> Fact | None:
        scope, known = scope_of(goal, context.hints), [*filter(is_plain, context.known)]
        for general in (f for f in context.hints if derived.is_general(f)):
            for values in scope.instances(says(general)):
                with suppress(Refused):
                    fact = derived.specialized(general, values)
                    while is_conditional(fact) and not rules.same(says(fact), goal):
                        if not (premise := self.aside(opened(says(fact))[1], known)):
                            break
                        fact = logic.apply(fact, premise)
                    if derived.existential(says(fact)):
                        hints = tuple(f for f in context.hints if f is not general)
                        inside = replace(context, hints=hints).hinting([fact])
                        with work.attempt():
                            if found := self.prove(goal, inside):
                                return found
        return None

    def member_by_member(self, goal: Formula, context: Context) -> Fact | None:
        """A family exists if each of its members does."""
        family, body = derived.existential(goal)  # type: ignore[misc]
        indices, inner = leading(body)
        if not (isinstance(family, Symbol) and family.sizes) or len(indices) != len(family.sizes):
            return None
        with suppress(Refused):
            v = fresh(replace(family, sizes=()), inner.free)
            one = changed(inner, {family: fitted(family, member(v))})
            each = quantified("all", indices, Prop("exists", (v, one)))
            if rules.same(changed(one, {v: member(family, *indices)}), inner):
                fact = self.prove(each, context)
                return fact and _chosen(goal, family, [fact])
        return None

    def with_witness(self, goal: Formula, value: Any, context: Context) -> Fact | None:
        v = opened(opened(goal)[1])[1]
        kinds = self.each(rules.kind_conditions({v: value}), replace(context, taking=()))
        fact = kinds and self.prove(derived.instance_of(goal, value), context)
        return kinds and fact and derived.exists_by(goal, value, fact, logic.split(kinds))

    def opening(self, some: Fact, goal: Formula, context: Context) -> Fact | None:
        """Give a name to what `some` says exists."""
        v, _ = derived.existential(says(some))  # type: ignore[misc]
        taken = derived.mentioned([*context.hints, *context.known]) | goal.free | sizes_in(goal)
        instance = derived.instance_of(says(some), name := fresh(v, taken))
        hints, known = (
            tuple(f for f in fs if f is not some) for fs in (context.hints, context.known)
        )
        inside = replace(context, hints=hints, known=known)
        add = inside.hinting if some in context.hints else inside.knowing
        fact = self.prove(goal, add([assume(instance)]))
        return fact and derived.without_witness(some, name, instance, fact)

    def best_of_finitely_many(self, goal: Formula, context: Context) -> Fact | None:
        """Where `goal` asks for a point that no other beats, take one."""
        exact = as_extreme(goal)
        e = exact if exact is not None else _compared(goal)
        if e is None or not lemmas.is_finite(e):
            return None
        if not (some := self.prove(lemmas.inhabited(e), context)):
            return None
        best = logic.apply(logic.finite_extreme(e), some)
        if exact is not None:
            return best
        taken = derived.mentioned([*context.hints, *context.known]) | goal.free
        instance = derived.instance_of(says(best), name := fresh(e.args[0][0], taken))
        fact = self.with_witness(goal, name, context.hinting([assume(instance)]))
        return fact and derived.without_witness(best, name, instance, fact)


def _says_that_some(fact: Fact) -> bool:
    return not derived.is_relation(fact) and bool(derived.existential(says(fact)))


def _is_rule_for(fact: Fact, v: Any) -> bool:
    """Whether it says, for all values of a variable of this name, that one thing gives another."""
    claim = rules.read(fact).claim
    return isinstance(claim, Prop) and opened(claim)[:2] == ("all", v)


def _compared(goal: Formula) -> Term | None:
    """The maximum or minimum at whose best point `goal` may hold."""
    p, body = derived.existential(goal)  # type: ignore[misc]
    op, *each = opened(body)
    each = each if op == "and" else [body]
    general = [part for part in each if opened(part)[0] == "all"]
    for part in general if isinstance(p, Index) else ():
        (i, *_), claim = leading(part)
        while opened(claim)[0] == "implies":
            claim = opened(claim)[2]
        if isinstance(claim, Claim) and claim.relation in ("<=", ">="):
            above, below = (claim.left, claim.right)[:: 1 if claim.relation == ">=" else -1]
            allowed = Prop("and", tuple(other for other in each if other not in general))
            for kind, own, rival in [("largest", above, below), ("smallest", below, above)]:
                if p in own.free and i not in own.free and i in rival.free:
                    return Term(kind, ((p,), allowed, own))
    return None


def as_extreme(goal: Formula) -> Term | None:
    """The maximum or minimum of which `goal` says that it is attained."""
    over, body = [], goal
    while found := derived.existential(body):
        over.append(found[0])
        body = found[1]
    op, *halves = opened(body)
    if op != "and" or len(halves) != 2:
        return None
    compared = leading(halves[1])[1]
    if opened(compared)[0] == "implies" and isinstance(beaten := opened(compared)[2], Claim):
        for kind in EXTREMES:
            for objective in (beaten.right, beaten.left):
                with suppress(ValueError):
                    if rules.same(
                        attained(e := Term(kind, ((*over,), halves[0], objective))), goal
                    ):
                        return e
    return None


def _chosen(goal: Formula, family: Any, facts: Sequence[Fact]) -> Fact | None:
    """A family with one member for each index, from a fact that each index has one."""
    if not isinstance(family, Symbol) or not family.sizes:
        return None
    for fact in (f for f in facts if not derived.is_relation(f)):
        indices, inner = leading(says(fact))
        if all(isinstance(i, Index) for i in indices) and (found := derived.existential(inner)):
            with suppress(ValueError):
                name = fresh(family, inner.free)
                return conclude(logic.apply(logic.choice(indices, *found, name), fact), goal)
    return None


def closed(condition: Formula, facts: Sequence[Fact]) -> Fact:
    """If the condition of a case holds, then so does all that was proved under it."""
    steps = [f for f in facts if rules.read(f).sources]
    for absurd in (f for f in steps if rules.read(f).claim == FALSE):
        return logic.imply(condition, absurd)
    return logic.imply(
        condition, logic.both(*(derived.for_loose_indices(f, condition.free) for f in steps))
    )


def extremes_in(claim: Formula) -> list[Term]:
    """The values of problems in `claim`, in the order in which they are written."""
    found = (e for e in parts(claim) if isinstance(e, Term) and e.op in EXTREMES)
    return [e for e in found if not lemmas.is_finite(e)]


def solutions(
    claim: Formula, values: Sequence[Any], prove: Callable[[Formula], Fact | None]
) -> list[Fact] | None:
    """For each problem in `claim`, from the next few `values`: that it has a value, and which."""
    facts, rest = [], list(values)
    for e in extremes_in(claim):
        over = e.args[0]
        need(len(rest) >= len(over), f"Give a value for each of {', '.join(v.name for v in over)}.")
        chosen = [fitted(v, rest.pop(0)) for v in over]
        best = prove(changed(optimal(e), dict(zip(over, chosen, strict=True))))
        if best is None:
            return None
        facts.append(lemmas.witnessed(attained(e), chosen, best))
        facts.append(logic.apply(derived.specialized(logic.extreme(e), chosen), best))
    need(not rest, "There are more values than the claim has unknowns.")
    return facts
