"""The program behind benchmarks/run."""


class Failure(Exception):
    """A kernel file, a driver or a result is at fault, as the message says."""
