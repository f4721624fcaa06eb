"""All that a statement rests on besides its formula. Every form of a verdict shows these."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from svmlib.proof.core.terms import Claim, Definition, Formula, Index, Symbol, Term
from svmlib.proof.printing.scopes import recursion_lines
from svmlib.proof.structure import numbering, parts

_KINDS = {
    "sign": "{} is 1 or -1",
    "symmetric": "{} is symmetric",
    "vector": "{} is a vector",
    "natural": "{} is one of 0, 1, 2, ...",
    "function": "{} is a function",
    "map": "{} is a function to vectors",
    "sequence": "{} is a sequence",
    "iterates": "{} is a sequence of vectors",
}


def definitions(claims: Iterable[Formula]) -> list[Definition]:
    return [part for part in parts(tuple(claims)) if isinstance(part, Definition) and part.name]


def _kind(symbol: Symbol) -> str:
    if symbol.takes and symbol.kind == "real":
        return "map" if symbol.space else "function"
    if symbol.takes and symbol.space:
        return "iterates"
    return "vector" if symbol.space and symbol.kind == "real" else symbol.kind


def kinds(claims: Iterable[Formula]) -> dict[str, list[Term | Symbol]]:
    """The symbols of each kind. A family appears as one of the members that are written."""
    found = list(parts(claims := tuple(claims)))
    written = [e for e in found if isinstance(e, Term) and e.op == "symbol"]
    written.sort(key=lambda e: len(set(e.args)) < len(e.args))  # K[i, j] says more than K[i, i]
    members = {e.args[0]: e for e in written[::-1]}
    groups: dict[str, list[Term | Symbol]] = {}
    # A recursion's count and its previous value are printed as F(N), and have no names.
    unnamed = {e.bound[1] for e in found if isinstance(e, Term) and e.op == "recur"}
    unnamed |= {d.parameters[0] for d in definitions(claims) if recursion_lines(d)}
    for symbol in (part for part in found if isinstance(part, Symbol) and part not in unnamed):
        groups.setdefault(_kind(symbol), []).append(members.get(symbol, symbol))
    return dict(sorted(groups.items()))


@dataclass(frozen=True)
class Conditions:
    given: Sequence[Formula]
    fixed: Sequence[Index]
    kinds: dict[str, list[Term | Symbol]]  # of all that is not a plain real number
    definitions: Sequence[Definition]
    sizes: Sequence[Claim]  # such as n >= 2, where point 2 is named

    @classmethod
    def of(
        cls, claims: Sequence[Formula], given: Sequence[Formula], fixed: Sequence[Index]
    ) -> Conditions:
        stated = [*claims, *given]
        special = {kind: group for kind, group in kinds(stated).items() if kind != "real"}
        sizes = [claim for claim in numbering(stated) if claim.relation == ">="]
        return cls(given, fixed, special, definitions(stated), sizes)

    def as_data(self) -> dict[str, list[str]]:
        return {
            "given": [str(hypothesis) for hypothesis in (*self.given, *self.sizes)],
            "fixed": [i.name for i in self.fixed],
            "kinds": [_KINDS[k].format(e) for k, group in self.kinds.items() for e in group],
            "definitions": [str(definition) for definition in self.definitions],
        }

    def lines(self) -> list[str]:
        data = self.as_data()
        particular = [f"{name} is one particular index" for name in data["fixed"]]
        declared = "; ".join(particular + data["kinds"])
        where = filter(None, [declared, *data["definitions"]])
        return [f"  given: {h}" for h in data["given"]] + [f"  where: {line}" for line in where]
