"""The studies of IFS U-Nets on brain MRI."""

from ifkit.studies.mri import (
    ablation,
    best,
    clustering,
    doubt,
    inputs,
    mixtures,
    thresholds,
)

STUDIES = [
    study
    for module in (clustering, ablation, inputs, mixtures, doubt, best, thresholds)
    for study in module.STUDIES
]
