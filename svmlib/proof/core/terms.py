"""Terms and claims: immutable, well-typed trees that are never simplified."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, final

from svmlib.proof.comparing import Compared, Ordered
from svmlib.proof.core import work
from svmlib.proof.syntax import ClaimSyntax, FamilySyntax, Refused, TermSyntax, need

LIMITS = {"size": 10_000, "depth": 120, "degree": 100, "nesting": 12}
BINDERS = ("sum", "vector")  # vector(k, e) is the vector whose k-th coordinate is e
FUNCTIONS = ("inverse", "sqrt", "exp", "ramp")  # ramp(e) = max(0, e)


@final
@dataclass(frozen=True, eq=False)
class Index(Ordered):
    """An index that runs from 1 to `size`, which is a name such as "n"."""

    name: str  # empty only inside a normal form
    size: str
    serial: int = 0


@final
@dataclass(frozen=True, eq=False, repr=False)
class Symbol(Ordered, FamilySyntax):
    """A family of unknowns with one index for each of `sizes`. Vectors have a `space`."""

    name: str
    sizes: tuple[str, ...] = ()
    space: str = ""
    kind: str = "real"

    def __post_init__(self) -> None:
        square = len(self.sizes) == 2 and self.sizes[0] == self.sizes[1]
        special = self.kind == "sign" or (self.kind == "symmetric" and square)
        need(
            self.kind == "real" or (special and not self.space),
            "Only scalars can be signs, and a symmetric family has two indices of one range.",
        )


@final
@dataclass(frozen=True, eq=False, repr=False)
class Definition(Compared, FamilySyntax):
    """A name for `body`, as a function of `parameters`."""

    name: str
    parameters: tuple[Index | Symbol, ...]
    body: Term

    def __post_init__(self) -> None:
        need(self.parameters == tuple(dict.fromkeys(self.parameters)), "A parameter is repeated.")
        real = all(isinstance(p, Index) or p.kind == "real" for p in self.parameters)
        need(real, "A sign or a symmetric family cannot be a parameter.")


@final
@dataclass(frozen=True, eq=False, repr=False)
class Term(Compared, TermSyntax):
    """A scalar or vector expression, exactly as it was written."""

    op: str
    args: tuple[Any, ...]
    space: str = field(init=False, compare=False)
    free: frozenset[Index | Symbol] = field(init=False, compare=False)
    measures: dict[str, int] = field(init=False, compare=False)
    digest: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        work.spend(30)
        op, args = self.op, self.args
        need(type(args) is tuple, "A term's arguments are a tuple.")
        named = all(a.name and a.size for a in args if isinstance(a, Index))
        need(named, "An index needs a name and a range.")
        object.__setattr__(self, "space", _space_of(op, args))
        free = frozenset().union(*map(free_in, args))
        object.__setattr__(self, "free", free - {args[0]} if op in BINDERS else free)
        object.__setattr__(self, "measures", _measure(op, args))
        object.__setattr__(self, "digest", hash((op, args)))

    def __hash__(self) -> int:
        return self.digest

    @property
    def node(self) -> Any:
        """The operation and then its arguments, to match against."""
        return (self.op, *self.args)


def free_in(part: object) -> frozenset[Index | Symbol]:
    """The symbols and unbound indices that `part` depends on."""
    if isinstance(part, Definition):
        return part.body.free - set(part.parameters)
    if isinstance(part, Term):
        return part.free
    return frozenset([part] if isinstance(part, Index | Symbol) else [])


def shape(part: object) -> tuple[object, ...]:
    """The index ranges and the space of `part`. One part may stand for another of its shape."""
    match part:
        case Index():
            return ("index", part.size)
        case Symbol():
            return (part.sizes, part.space)
        case Term():
            return ((), part.space)
        case Definition() if all(isinstance(p, Index) for p in part.parameters):
            return (tuple(shape(p)[1] for p in part.parameters), part.body.space)
    raise Refused(f"{part!r} is not an index, a term or a family.")


def _space_of(op: str, args: tuple[Any, ...]) -> str:
    """Check the arguments of `op`, and return the space of the result: "" for a scalar."""
    node: Any = (op, *args)
    match node:
        case "number", Fraction() as value:
            need(max(abs(value.numerator), value.denominator) < 2**512, "A number is too long.")
            return ""
        case "symbol", Symbol(sizes=sizes, space=space), *at if all(type(i) is Index for i in at):
            need(tuple(i.size for i in at) == sizes, f"{args[0].name} needs indices up to {sizes}.")
            return space
        case "call", Definition(parameters=parameters, body=body), *given:
            fits = [*map(shape, given)] == [*map(shape, parameters)]
            need(fits, f"{args[0].name} takes ({', '.join(p.name for p in parameters)}).")
            return body.space
        case "delta", Index(size=first), Index(size=second) if first == second:
            return ""
        case (("add" | "sub"), Term(space=first), Term(space=second)) if first == second:
            return first
        case "mul", Term(space=first), Term(space=second) if not (first and second):
            return first or second
        case ("neg", Term(space=space)) | ("div", Term(space=space), Term(space="")):
            return space
        case "sum", Index(), Term(space=space):
            return space
        case "vector", Index(size=space), Term(space=""):
            return space
        case "coordinate", Term(space=space), Index(size=size) if space == size:
            return ""
        case "dot", Term(space=first), Term(space=second) if first and first == second:
            return ""
        case "norm", Term(space=space) if space:
            return ""
        case "power", Term(space=""), int(exponent) if exponent >= 1:
            return ""
        case _, Term(space="") if op in (*FUNCTIONS, "abs"):
            return ""
        case (("max" | "min"), Term(space=""), Term(space="")):
            return ""
        case "diff", Term(space=""), Term(op="symbol", args=(Symbol(kind="real"), *_)) as unknown:
            return unknown.space
    raise Refused.ill_typed(op, args)


def _measure(op: str, args: tuple[Any, ...]) -> dict[str, int]:
    parts = [a.body if isinstance(a, Definition) else a for a in args]
    measured = [p.measures for p in parts if isinstance(p, Term)]
    below = {key: [m[key] for m in measured] for key in LIMITS}
    degree = sum(below["degree"]) if op in ("mul", "div", "dot") else max([1, *below["degree"]])
    measures = {
        "size": 1 + sum(below["size"]),
        "depth": 1 + max([0, *below["depth"]]),
        "degree": degree * args[1] if op == "power" else degree,
        "nesting": (op in (*BINDERS, *FUNCTIONS, "diff")) + max([0, *below["nesting"]]),
    }
    for key, limit in LIMITS.items():
        if measures[key] > limit:
            raise Refused(f"This term is past the {key} limit of {limit}. Split it up.")
    return measures


def number(value: int | Fraction) -> Term:
    return Term("number", (Fraction(value),))


NEGATION = {"=": "!=", "!=": "=", ">=": "<", "<": ">=", "<=": ">", ">": "<="}


@final
@dataclass(frozen=True, repr=False)
class Claim(ClaimSyntax):
    """``left relation right``, for all values of `forall`. A bare 0 may be the zero vector."""

    left: Term
    relation: str
    right: Term
    forall: tuple[Index | Symbol, ...] = ()

    def __post_init__(self) -> None:
        need(self.relation in NEGATION, f"A relation is one of {', '.join(NEGATION)}.")
        need(type(self.left) is type(self.right) is Term, "Both sides of a claim are terms.")
        variables = type(self.forall) is tuple and {*map(type, self.forall)} <= {Index, Symbol}
        need(variables, "A claim is for all values of a tuple of indices and symbols.")
        ordered = self.relation not in ("=", "!=")
        need(not (ordered and self.difference.space), "Vectors have no order: use norm(v) or v[k].")

    @cached_property
    def difference(self) -> Term:
        """The larger side minus the smaller."""
        a, b = (self.right, self.left) if "<" in self.relation else (self.left, self.right)
        if number(0) in (a, b):
            return a if b == number(0) else Term("neg", (b,))
        return Term("sub", (a, b))

    @cached_property
    def against_zero(self) -> tuple[Term, str]:
        """The claim as ``e = 0``, ``e >= 0`` or ``e > 0``. To differ is to square to above 0."""
        e = self.difference
        if self.relation == "!=":
            return Term("dot" if e.space else "mul", (e, e)), ">"
        return e, self.relation.replace("<", ">")

    @cached_property
    def free(self) -> frozenset[Index | Symbol]:
        return self.difference.free - set(self.forall)

    @property
    def negation(self) -> Claim:
        need(not self.forall, "A claim for all values has no simple negation.")
        return Claim(self.left, NEGATION[self.relation], self.right)
