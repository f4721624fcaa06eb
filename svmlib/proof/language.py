"""The words in which claims are written: declarations, operations and relations."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from svmlib.proof.core.meaning import substitute
from svmlib.proof.core.terms import Claim, Definition, Index, Symbol, Term, number
from svmlib.proof.syntax import IllTyped, Shown, TermLike, as_claim, as_term, need, relate

_NUMBER = re.compile(r"\s*[-+−]?[\d.][\d./\s]*")
_SIZE = re.compile(r"[^\W\d][\w ]*(_[+-])?('*|\*)")
_slots = count()  # a substitution inside another must not capture the outer one's index


def _name(name: object) -> str:
    if not isinstance(name, str) or not name.strip() or len(name) > 200:
        raise IllTyped(
            f"A name is a string of 1 to 200 characters, such as 'rho', not {name!r:.80}."
        )
    need(not _NUMBER.fullmatch(name), f"The name {name!r} would read as a number. Use a letter.")
    return name


def _size(size: object) -> str:
    need(
        isinstance(size, str) and _SIZE.fullmatch(size),
        f"A size is a name such as 'n' or 'm', and not {size!r:.80}, because claims are decided at "
        "every size. To set one, assume it, as in Eq(Sum(i, 1), 3).",
    )
    return _name(size)


def index(name: str, size: str = "n") -> Index:
    """Declare an index that runs from 1 to `size`: "n" for points, "d" for coordinates.

    >>> r = index("r")
    >>> Sum(r, family("a")[r])
    Sum(r, a[r])
    """
    return Index(_name(name), _size(size))


def scalar(name: str) -> Term:
    """Declare a real number. Nothing is assumed about its sign.

    A name is a letter or a Greek letter's name, with an optional subscript and a prime or a star:
    "t", "rho", "b_0", "xi*", "alpha'". Any other name is printed as text.

    >>> scalar("xi*").latex()
    '\\\\xi^{*}'
    """
    return Symbol(_name(name))()


def vector(name: str, size: str = "d") -> Term:
    """Declare a vector of any dimension. ``v[k]`` is one of its coordinates.

    >>> norm(vector("v")) ** 2
    norm(v)**2
    """
    return Symbol(_name(name), (), _size(size))()


def family(
    name: str, *indices: Index, vectors: bool = False, signs: bool = False, symmetric: bool = False
) -> Symbol:
    """Declare a number for each point, or for each value of `indices`.

    With ``vectors=True`` the members are vectors, and with ``signs=True`` they are +1 or -1.
    With ``symmetric=True`` the family is a symmetric matrix.

    >>> i, j = index("i"), index("j")
    >>> family("A", symmetric=True)[i, j] * family("c")[i]
    A[i, j] * c[i]
    """
    if not all(isinstance(i, Index) for i in indices):
        raise IllTyped("Write family('a') or family('A', i, j), where i and j are indices.")
    need(not (signs and symmetric), "A family is of signs or symmetric, not both.")
    sizes = tuple(i.size for i in indices) or ("n",) * (2 if symmetric else 1)
    kind = "sign" if signs else "symmetric" if symmetric else "real"
    return Symbol(_name(name), sizes, "d" if vectors else "", kind)


def variable(given: object) -> Index | Symbol:
    """The index or symbol that `given` names."""
    if isinstance(given, Term) and given.op == "symbol" and len(given.args) == 1:
        given = given.args[0]
    if isinstance(given, Index | Symbol):
        return given
    raise IllTyped(f"Expected an index, a symbol or a whole family such as alpha, not {given!r}.")


def define(name: str, body: TermLike, *parameters: Index | Symbol | Term) -> Any:
    """Name a term, or with `parameters` a family or a function. The page shows the definition.

    >>> w, z, b = vector("w"), vector("z"), scalar("b")
    >>> f = define("f", dot(w, z) + b, z)
    >>> f(2 * w)
    f(2 * w)
    """
    definition = Definition(_name(name), tuple(map(variable, parameters)), as_term(body))
    return definition if parameters else definition()


def Sum(*indices_then_term: Index | TermLike) -> Term:
    """``Sum(i, term)`` or ``Sum(i, j, term)``: the sum over every value of the indices."""
    if len(indices_then_term) < 2 or not isinstance(indices_then_term[0], Index):
        raise IllTyped.ill_typed("sum", indices_then_term)
    total = as_term(indices_then_term[-1])
    for i in reversed(indices_then_term[:-1]):
        total = Term("sum", (i, total))
    return total


def dot(u: Term, v: Term) -> Term:
    """The inner product of two vectors."""
    return Term("dot", (as_term(u), as_term(v)))


def norm(v: Term) -> Term:
    """The Euclidean length of a vector."""
    return Term("norm", (as_term(v),))


def diff(term: TermLike, unknown: Term) -> Term:
    """The derivative of a scalar in `unknown`, such as b or alpha[i]. In a vector, the gradient."""
    return Term("diff", (as_term(term), as_term(unknown)))


def exp(term: TermLike) -> Term:
    """The exponential function."""
    return Term("exp", (as_term(term),))


def sqrt(term: TermLike) -> Term:
    """The square root of a term, which must be shown not to be negative."""
    return Term("sqrt", (as_term(term),))


def Max(a: TermLike, b: TermLike) -> Term:
    """The larger of two scalars. The hinge is ``Max(0, 1 - m)``."""
    return Term("max", (as_term(a), as_term(b)))


def Min(a: TermLike, b: TermLike) -> Term:
    """The smaller of two scalars."""
    return Term("min", (as_term(a), as_term(b)))


def delta(i: Index, j: Index) -> Term:
    """1 if the two indices are equal, and 0 otherwise."""
    return Term("delta", (i, j))


def Eq(left: TermLike, right: TermLike) -> Claim:
    """The claim left = right, for two scalars or two vectors."""
    return relate(left, "=", right)


def Ne(left: TermLike, right: TermLike) -> Claim:
    """The claim left ≠ right. ``Ne(w, 0)`` says that w is not the zero vector."""
    return relate(left, "!=", right)


def Le(left: TermLike, right: TermLike) -> Claim:
    """The claim left ≤ right."""
    return relate(left, "<=", right)


def Lt(left: TermLike, right: TermLike) -> Claim:
    """The claim left < right."""
    return relate(left, "<", right)


def Ge(left: TermLike, right: TermLike) -> Claim:
    """The claim left ≥ right."""
    return relate(left, ">=", right)


def Gt(left: TermLike, right: TermLike) -> Claim:
    """The claim left > right."""
    return relate(left, ">", right)


def ForAll(*variables_then_claim: Index | Symbol | Term | Claim) -> Claim:
    """``ForAll(c, claim)``: the claim for every value of c, as in "this matrix is PSD"."""
    need(len(variables_then_claim) > 1, "Write ForAll(c, claim): the variables, then the claim.")
    claim = as_claim(variables_then_claim[-1])
    forall = dict.fromkeys([*map(variable, variables_then_claim[:-1]), *claim.forall])
    return Claim(claim.left, claim.relation, claim.right, tuple(forall))


def for_every_index(claim: Claim, fixed: Iterable[object] = ()) -> Claim:
    """`claim`, saying that it is for all values of each free index that is not `fixed`."""
    every = sorted(i for i in claim.free - set(fixed) if isinstance(i, Index))
    return replace(claim, forall=(*claim.forall, *every))


@dataclass(frozen=True, repr=False)
class Problem(Shown):
    """An optimization problem, to print: ``Problem("minimize", P, [w, b], [constraint, ...])``."""

    goal: str
    objective: Term
    over: list[Term | Symbol]
    subject_to: list[Claim] | tuple[()] = ()

    def __post_init__(self) -> None:
        need(self.goal in ("minimize", "maximize"), "The goal is 'minimize' or 'maximize'.")
        claims = [as_claim(claim) for claim in self.subject_to]
        used = as_term(self.objective).free.union(*(claim.free for claim in claims))
        for unknown in map(variable, self.over):
            need(unknown in used, f"The problem does not depend on {unknown.name}.")


def substitution(changes: Mapping[Any, Any]) -> dict[Any, Any]:
    """`changes` in the core's form. A family may be given as a function of its indices."""
    result: dict[Any, Any] = {}
    for key, new in changes.items():
        old = variable(key)
        if isinstance(old, Symbol) and not isinstance(new, Symbol | Definition):
            new = _member_by_member(old, new if callable(new) else lambda *_, new=new: new)
        result[old] = new
    return result


def _member_by_member(old: Symbol, member: Callable[..., TermLike]) -> Term | Definition:
    at = tuple(Index(f"slot {next(_slots)}", size) for size in old.sizes)
    body = as_term(member(*at))
    if old.space and body == number(0):
        body = 0 * old[at]
    return Definition(old.name, at, body) if at else body


def substituted(term: Term, changes: Mapping[Any, Any]) -> Term:
    return substitute(term, substitution(changes))
