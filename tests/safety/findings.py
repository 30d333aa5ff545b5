"""What the campaign reports, short of a crash or a hang.

Each kind has an exit status of its own, so that minimizing one does not drift to another.
"""


class Finding(BaseException):
    status = 10


class Leak(Finding):
    status = 11


class WrongException(Finding):
    status = 12


class WrongRefusal(Finding):
    status = 13


class Difference(Finding):
    status = 14


class OutOfFuel(Exception):
    """No finding: it ends a loop that calls a step's callbacks for too long."""
