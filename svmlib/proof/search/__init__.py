"""The search for proofs, witnesses and counterexamples. Nothing here is trusted.

The core replays each proof that is found, and `attempts.py` has the evaluator confirm each point.
"""
