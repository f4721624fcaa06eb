"""Change one thing at a time in the book's steps, and decide each.

Run ``python -m tests.proof.mutants``. It fails if the evaluator falsifies a proved mutant, if the
checker crashes, or if under 90% of the unproved mutants that loops can decide are refuted.
"""

import argparse
import gc
import multiprocessing
import sys
import time
from collections import Counter
from functools import partial
from random import Random
from typing import NamedTuple

from svmlib import theory
from svmlib.proof import verdicts
from svmlib.proof.attempts import find_counterexample, meets, particular
from svmlib.proof.core import work
from svmlib.proof.evaluation.evaluator import holds
from svmlib.proof.search import models
from svmlib.proof.syntax import Refused
from tests.proof import samples
from tests.proof.mutation import KINDS, mutants

TARGET = 0.9
OUTCOMES = ("refuted", "undecided", "proved", "unsound", "crashed")
SAMPLED_WORK = work.VERDICT / 10  # most of these stay undecided, and would use all that they get


class Result(NamedTuple):
    theorem: str
    kind: str
    outcome: str
    original: str
    mutant: str
    seconds: float
    sampled: bool


def falsified(theorem, claim, context):
    """Whether the evaluator finds `claim` false or undefined where the hypotheses hold."""
    points = samples.points(theorem, claim, context.hypotheses, repeats=2)
    if any(samples.truth(claim, point) is False for point in points):
        return True
    return bool(find_counterexample(claim, context, models.QUICK))


def is_sampled(theorem, mutant, hypotheses):
    """Whether it, or a hypothesis for which no point is known, is about all numbers."""
    testable = all(map(samples.is_finite, hypotheses)) or samples.meeting(theorem, hypotheses)
    return not (samples.is_finite(mutant) and testable)


def outcome(theorem, mutant, context, units=work.VERDICT):
    """The verdict on a mutant, or "unsound" if the evaluator disagrees, and the time it took."""
    start = time.process_time()
    try:
        with work.budget(units):
            verdict = verdicts.decide(mutant, context)
    except Refused:
        return "undecided", time.process_time() - start
    seconds = time.process_time() - start
    if verdict.status == "refuted":
        point, denied = verdict.counterexample, particular(mutant, context.hypotheses)
        wrong = holds(denied, point) or not all(meets(h, point) for h in context.hypotheses)
    else:
        wrong = verdict and falsified(theorem, mutant, context)
    return "unsound" if wrong else verdict.status, seconds


def run(theorem, share=1):
    """The results for a `share` of one theorem's mutants."""
    random, results = Random(theorem.name), []
    for step in samples.steps(theorem):
        for mutant, kind in mutants(step.claim).items():
            if random.random() < share:
                sampled, shown = is_sampled(theorem, mutant, step.context.hypotheses), str(mutant)
                try:
                    units = SAMPLED_WORK if sampled else work.VERDICT
                    found, seconds = outcome(theorem, mutant, step.context, units)
                except Exception as error:  # the other mutants are still to be decided
                    found, seconds, shown = "crashed", 0, f"{shown}\n  {error!r}"
                results.append(
                    Result(theorem.name, kind, found, str(step.claim), shown, seconds, sampled)
                )
    return results


def run_by_position(position, share):
    return run(theory.theorems()[position], share)


def report(results, listed=()):
    """Print the counts, and return whether both targets are met."""
    for r in results:
        if r.outcome in (*listed, "unsound", "crashed"):
            print(f"{r.outcome} {r.kind} mutant in {r.theorem}\n  {r.original}\n  {r.mutant}")
    print(f"{'':10}" + "".join(f"{heading:>10}" for heading in ("mutants", *OUTCOMES)))
    rows = {kind: [r for r in results if r.kind == kind] for kind in KINDS} | {"all": results}
    rows["sampled"] = [r for r in results if r.sampled]
    rows["decidable"] = [r for r in results if not r.sampled]
    for kind, row in rows.items():
        counts = Counter(r.outcome for r in row)
        print(f"{kind:10}{counts.total():10}" + "".join(f"{counts[o]:10}" for o in OUTCOMES))
    share = counts["refuted"] / max(1, counts["refuted"] + counts["undecided"])
    print(f"{share:.1%} of the unproved decidable ones are refuted. The target is {TARGET:.0%}.")
    print(f"{'CPU, s':10}{'median':>10}{'99%':>10}{'over 2':>10}")
    for verdict in ("proved", "refuted", "undecided"):
        if times := sorted(r.seconds for r in rows["decidable"] if r.outcome == verdict):
            median, slow = (times[int(len(times) * q)] for q in (0.5, 0.99))
            late = sum(t > 2 for t in times) / len(times)
            print(f"{verdict:10}{median:10.2f}{slow:10.2f}{late:10.0%}")
    return share >= TARGET and not any(r.outcome in ("unsound", "crashed") for r in results)


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m tests.proof.mutants", description=__doc__)
    parser.add_argument("--chapter", choices=theory.CHAPTERS, help="only this chapter")
    parser.add_argument("--theorem", nargs="+", metavar="NAME", help="only these theorems")
    parser.add_argument("--sample", type=float, default=1, metavar="SHARE", help="such as 0.1")
    parser.add_argument("--list", nargs="+", default=(), choices=OUTCOMES, help="print these")
    parser.add_argument("--jobs", type=int, default=2, help="processes (default: 2)")
    options = parser.parse_args(arguments)
    chosen = [
        position
        for position, t in enumerate(theory.theorems())
        if options.chapter in (None, t.chapter) and t.name in (options.theorem or [t.name])
    ]
    with multiprocessing.Pool(options.jobs, gc.set_threshold, [100_000]) as pool:
        batches = pool.imap(partial(run_by_position, share=options.sample), chosen)
        results = [result for batch in batches for result in batch]
    print(f"{len(chosen)} theorems")
    return 0 if report(results, options.list) else 1


if __name__ == "__main__":
    sys.exit(main())
