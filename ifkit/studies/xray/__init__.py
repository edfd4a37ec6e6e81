"""The studies of the pneumonia paper, on Kermany's chest X-rays."""

from ifkit.studies.xray import best, frozen

STUDIES = [*frozen.STUDIES, *best.STUDIES]
