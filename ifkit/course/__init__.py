"""What the chapters need beside the mathematics: checks, verdicts and readable output.

Importing this module also silences TensorFlow's start-up log, if that is yet to come.
"""

from ifkit._base.extras import needs_extra

with needs_extra("data"):
    from ifkit._base.logs import fast_convolutions, silence_tensorflow
    from ifkit.course.assignments import assignment
    from ifkit.course.checks import check
    from ifkit.course.claims import Evidence, claim, weigh
    from ifkit.course.text import percentages, rounded, say, spread, table

__all__ = [
    "Evidence",
    "assignment",
    "check",
    "claim",
    "fast_convolutions",
    "percentages",
    "rounded",
    "say",
    "spread",
    "table",
    "weigh",
]

silence_tensorflow()
