"""The studies of the IF deep neural network on EMG."""

from ifkit.studies.ifdnn import calibrated, one_input

STUDIES = [*one_input.STUDIES, *calibrated.STUDIES]
