"""The parts of ``python -m svmlib check``."""
