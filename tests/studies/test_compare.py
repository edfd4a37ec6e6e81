import numpy as np
import pytest
from scipy import stats

from ifkit.studies import paired_difference


def test_paired_difference_is_student_s():
    scores, baseline = np.random.default_rng(0).normal([[1], [0]], 0.7, (2, 6))
    for comparisons in (1, 8):
        ours = paired_difference(scores, baseline, comparisons)
        test = stats.ttest_rel(scores, baseline)
        assert ours[1:] == pytest.approx(
            test.confidence_interval(1 - 0.05 / comparisons)
        )
        assert ours.clear == (test.pvalue < 0.05 / comparisons)
    with pytest.raises(ValueError, match="two or more seeds"):
        paired_difference([1], [0])
