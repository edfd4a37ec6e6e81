import numpy as np
import pytest

from ifkit import datasets


def test_the_built_in_sample():
    sample = datasets.emg()
    moments = sample.samples()
    assert "simulated" in sample.source
    assert moments.equals(datasets.emg().samples())
    assert (len(moments), moments.subject.nunique()) == (1428, 10)
    assert moments.envelope.between(0, 1).all()
    assert moments.envelope.corr(moments.angle) < -0.7
    with pytest.raises(ValueError, match="n must be at most"):
        sample.samples(10**7)


def test_a_split_deals_each_index_once():
    parts = datasets.split(1428, seed=1)
    assert sorted(np.concatenate(list(parts.values()))) == list(range(1428))
    assert set(parts["test"]) != set(datasets.split(1428, seed=2)["test"])
