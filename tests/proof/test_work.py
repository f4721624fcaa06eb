"""All work for a verdict is charged to one budget."""

from fractions import Fraction
from itertools import pairwise

import pytest

from svmlib.proof import Eq, ForAll, Ge, Gt, Le, Sum, Theorem, check, diff, exp, family, scalar
from svmlib.proof.core import work
from svmlib.proof.writing import NotProved
from svmlib.theory.notation import K, i, j, p, q

s, t, a, A = scalar("s"), scalar("t"), family("a"), family("A", i, j)
S = Sum(i, exp(a[i]))
RELABELED = Sum(j, exp(Sum(i, exp(A[i, j])) ** 6)) ** 6
TOWER = [s, *map(scalar, "bcef"), t]
ENDLESS = {
    "relabeling a claim": (Ge(RELABELED, 0), []),
    "relabeling a hypothesis": (Ge(t, t), [Ge(RELABELED, t)]),
    "an irrational sign": (Le(1 / (1 + S) ** 60, 1 / (1 + S**2)), []),
    "derivatives": (Le(diff(diff(diff(exp(S**3) / (1 + S), a[p]), a[q]), a[j]), 0), []),
    "long numbers": (Ge((Fraction(2**500, 3**300) * s + Fraction(5**200, 7) * t + 1) ** 40, 1), []),
    "growing numbers": (Le(s, 0), [Gt(t, 1), *(Eq(u, v**99) for u, v in pairwise(TOWER))]),
    "all coefficients": (
        Ge(K[i, j], 0),
        [ForAll(a, Eq(Sum(i, j, a[i] * a[j] * K[i, j]) ** 20, 0))],
    ),
}


@pytest.mark.timeout(120)  # against a hang: work that is not charged would go on for minutes
@pytest.mark.parametrize("name", ENDLESS)
def test_a_claim_with_no_end_of_work_stops_at_the_budget(name):
    with work.budget(work.VERDICT / 20):
        assert check(*ENDLESS[name]).status == "undecided"
        assert work.left() < work.VERDICT / 21
    assert check(Ge(t**2, 0))


@pytest.mark.timeout(120)
def test_a_step_has_the_same_limit():
    with pytest.raises(NotProved, match="work limit") as caught:
        Theorem("Endless")(lambda proof: proof.have(Ge(RELABELED, 0)))
    assert caught.value.status == "undecided"


def test_an_inner_budget_is_paid_from_the_outer_one():
    with work.budget(100):
        with work.budget(1000):
            work.spend(30)
            with pytest.raises(work.OutOfWork):
                work.spend(71)
        with work.attempt():
            work.spend(10)
            work.spend(50)
            pytest.fail("An attempt leaves a share for the next one.")
        assert work.left() == 60
    assert work.left() == float("inf")
