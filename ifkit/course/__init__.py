"""What the chapters need beside the mathematics: checks, verdicts and readable output.

Importing this module also silences TensorFlow's start-up log, if that is yet to come.
"""

from ifkit.course.assignments import assignment
from ifkit.course.checks import check
from ifkit.course.claims import claim
from ifkit.course.text import percentages, rounded, say, spread, table
from ifkit.logs import fast_convolutions, silence_tensorflow

__all__ = [
    "assignment",
    "check",
    "claim",
    "fast_convolutions",
    "percentages",
    "rounded",
    "say",
    "spread",
    "table",
]

silence_tensorflow()
