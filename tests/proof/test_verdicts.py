"""A verdict says all that it rests on, and owes nothing to the searches' honesty."""

import json
from fractions import Fraction

import pytest

from svmlib.proof import (
    Eq,
    Exists,
    ForAll,
    Ge,
    Gt,
    Max,
    NotProved,
    Sum,
    Theorem,
    check,
    define,
    diff,
    dot,
    evaluate,
    log,
    scalar,
    sign,
    sqrt,
    verdicts,
)
from svmlib.proof.core import rules
from svmlib.proof.evaluation.points import Point
from svmlib.proof.language import variable
from svmlib.proof.search import models, prover
from svmlib.theory.notation import K, alpha, i, j, p, q, w, x, y

s, t = scalar("s"), scalar("t")
TOTAL, ZERO = Eq(Sum(i, alpha[i]), 0), Eq(alpha[p], 0)


def shown(verdict):
    data, metadata = verdict._repr_mimebundle_()
    assert data["text/plain"] == str(verdict)
    rows = json.loads(json.dumps(metadata))["svmlib"]["rows"]
    assert all(row["wide"] in data["text/markdown"] for row in rows)
    return {row["text"]: row["wide"] for row in rows}


def test_a_hypothesis_is_shown_with_its_quantifier():
    verdict = check(TOTAL, [ZERO])
    assert str(verdict).splitlines() == [
        "proved: Sum(i, alpha[i]) = 0",
        "  given: alpha[p] = 0 for all p",
        "It holds at every size, wherever the hypotheses do.",
    ]
    assert r"\text{for all } p" in shown(verdict)["given"]


def test_a_claim_is_shown_with_its_quantifier():
    verdict = check(Ge(alpha[i] ** 2, 0))
    assert str(verdict).startswith("proved: alpha[i]**2 >= 0 for all i\n")
    assert r"\text{for all } i" in shown(verdict)["claim"]


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        (Eq(y[i] ** 2 * K[i, j], K[j, i] + 0 * dot(w, w)), "proved"),
        (Eq(y[i] * K[i, j], dot(w, w)), "refuted"),
        (Eq(y[i] * K[i, j] / dot(w, w), y[i] * K[i, j] / dot(w, w)), "undecided"),
    ],
)
def test_every_verdict_shows_the_kinds(claim, status):
    verdict = check(claim)
    assert verdict.status == status
    assert "  where: y[i] is 1 or -1; K[i, j] is symmetric; w is a vector\n" in str(verdict)
    assert {"signs, 1 or −1", "symmetric", "vectors"} <= set(shown(verdict))


def test_a_kind_that_only_a_definition_mentions_is_shown():
    text = str(check(Eq(define("g", Sum(i, y[i] ** 2)), Sum(i, 1))))
    assert "y[i] is 1 or -1" in text and "g := Sum(i, y[i]**2)" in text


@pytest.mark.parametrize("fix", [[p], (p, q), p, {p}], ids=["list", "spare", "alone", "set"])
def test_a_fixed_index_is_one_point(fix):
    verdict = check(TOTAL, [ZERO], fix=fix)
    assert verdict.status == "refuted"
    point = verdict.counterexample
    assert point["alpha"][point["p"] - 1] == 0 != sum(point["alpha"])
    assert "  given: alpha[p] = 0\n  where: p is one particular index\n" in str(verdict)
    assert shown(verdict)["particular indices"] == "p"


def test_a_fixed_index_is_the_same_point_throughout():
    assert check(Eq(alpha[p] * x[p], 0), [ZERO], fix=[p])
    assert check(Eq(alpha[q], 0), [ZERO], fix=[p]).status == "refuted"
    assert check(Ge(Sum(i, alpha[i]), 1), [Ge(alpha[i], 0), Ge(alpha[p], 1)], fix=[p])
    assert not check(Eq(alpha[i] / alpha[i], 1), [Gt(alpha[p], 0)], fix=[p])
    with pytest.raises(ValueError, match="claim is for all"):
        check(ForAll(p, ZERO), [ZERO], fix=[p])


@pytest.mark.parametrize("fix", [["p"], "p", [alpha[p]], 1], ids=str)
def test_only_an_index_is_fixed(fix):
    with pytest.raises(ValueError, match="Only an index"):
        check(TOTAL, fix=fix)


def test_a_failed_step_shows_what_it_was_decided_from():
    def wrong(proof):
        proof.fix(p)
        proof.assume("one point", ZERO)
        proof.have(Eq(alpha[i] * y[p], 0))

    with pytest.raises(NotProved) as caught:
        Theorem("Wrong")(wrong)
    for part in "=, for all i\n", "given: alpha[p] = 0\n", "p is one particular", "y[p] is 1 or -1":
        assert part in str(caught.value)


def point(n=2, at=(), **values):
    symbols = {"t": variable(t), "alpha": alpha, "y": y, "K": K}
    return Point({"n": n}, {symbols[name]: value for name, value in values.items()}, dict(at))


ONE = Fraction(1)
LIES = {
    "the claim holds": (Ge(t**2, 0), [], point(t=ONE)),
    "a hypothesis fails": (Ge(t, 0), [Gt(t, 0)], point(t=-ONE)),
    "a hypothesis fails at another index": (
        Ge(Sum(j, alpha[j]), 0),
        [Ge(alpha[i], 0)],
        point(at={i: 0}, alpha=[ONE, -3 * ONE]),
    ),
    "a label is 2": (Eq(y[i] ** 2, 1), [], point(y=[2 * ONE, ONE])),
    "K is not symmetric": (Eq(K[i, j], K[j, i]), [], point(K=[[ONE, ONE], [-ONE, ONE]])),
    "a range is empty": (Ge(Sum(i, 1), 1), [], point(n=0)),
    "it is rounding": (Eq(3 * t, t + t + t * t / t), [Gt(t, 0)], point(t=1e-200)),
    "a value is missing": (Ge(t**2, 0), [], point()),
}


@pytest.mark.parametrize("lie", LIES)
def test_a_false_counterexample_is_not_believed(lie, monkeypatch):
    claim, given, false = LIES[lie]
    monkeypatch.setattr(models, "counterexample", lambda *_: false)
    monkeypatch.setattr(prover, "prove", lambda *_, **__: None)
    assert check(claim, given).status == "undecided"


def test_a_true_counterexample_is_believed(monkeypatch):
    monkeypatch.setattr(models, "counterexample", lambda *_: point(t=-77 * ONE))
    assert evaluate(t, check(Ge(t, 0)).counterexample) == -77


def test_a_false_witness_is_not_believed(monkeypatch):
    monkeypatch.setattr(models, "witness", lambda *_: point(t=ONE))
    assert check(Eq(1, 2), [Gt(t, 0), Gt(0, t)]).status == "undecided"
    with pytest.raises(NotProved, match="contradict"):
        Theorem("Void")(lambda proof: proof.have(Eq(1, 2), "", proof.assume("no", Gt(0, t**2))))


def test_a_denominator_of_a_hypothesis_cannot_be_assumed_by_the_search(monkeypatch):
    honest = prover.prove

    def assuming(claim, *rest, **options):
        return rules.assume(claim) if claim.relation == "!=" else honest(claim, *rest, **options)

    monkeypatch.setattr(prover, "prove", assuming)
    with pytest.raises(ValueError, match="not stated"):
        check(Ge(s, s), [Gt(1 / t, 0)])


@pytest.mark.parametrize(
    ("term", "advice"),
    [
        (1 / (s - t), "Ne(s - t, 0)"),
        (1 / abs(s - t), "Ne(abs(s - t), 0)"),
        (1 / (2 * sign(t)), "Ne(sign(t), 0)"),
        (1 / (alpha @ K @ alpha), "Ne(alpha @ K @ alpha, 0)"),
        (sqrt(1 - s / 2), "Ge(1 - s / 2, 0)"),
        (log(1 - Max(s, t)), "Gt(1 - Max(s, t), 0)"),
        (diff(Max(0, 1 - t), t), "Ne(1 - t, 0)"),
        (diff(Max(s / 2, t), t), "Ne(t - s / 2, 0)"),
        (define("g", 1 / (1 - s / 3), s)(t), "Ne(1 - t / 3, 0)"),
    ],
    ids=str,
)
def test_a_term_without_a_value_is_quoted_as_it_was_written(term, advice):
    verdict = check(Eq(term, term))
    assert verdict.status == "undecided"
    assert verdict.message.endswith(f"Add a hypothesis such as {advice}.")


def test_what_remains_is_never_a_guess_of_the_search():
    claim = Exists(s, ForAll(t, Gt(s, t)))
    assert f"What remains is to show that {claim}." in check(claim).message
    assert "What remains is -t > 0." in check(Exists(s, Gt(s**2, t + 1)), taking=[1]).message


def test_a_symmetric_family_is_shown_off_its_diagonal():
    assert "K[i, j] is symmetric" in str(check(Ge(K[i, i] + K[j, j], 2 * K[i, j])))


def test_a_plainly_false_step_is_refuted_before_any_deep_search(monkeypatch):
    honest, searched = verdicts.find_proof, []

    def recording(claim, context, levels):
        searched.extend(levels)
        return honest(claim, context, levels)

    monkeypatch.setattr(verdicts, "find_proof", recording)
    with pytest.raises(NotProved, match="refuted"):
        Theorem("Slip")(lambda proof: proof.have(Eq((s + t) ** 2, s**2 + t**2), "expand"))
    assert searched == [0]
