"""The studies of the pneumonia paper, on Kermany's chest X-rays."""

from ifkit.studies.xray import best, frozen, trials

STUDIES = [*frozen.STUDIES, *trials.STUDIES, *best.STUDIES]
