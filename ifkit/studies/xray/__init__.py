"""The studies of the pneumonia paper, on Kermany's chest X-rays."""

from ifkit.studies.xray import best, frozen, speed, trials

STUDIES = [*frozen.STUDIES, *speed.STUDIES, *trials.STUDIES, *best.STUDIES]
