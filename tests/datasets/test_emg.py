import numpy as np
import pytest

from ifkit import datasets
from ifkit.datasets import muscle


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


def test_a_history_holds_each_muscle_s_envelope_in_the_latest_windows():
    recording = datasets.emg().recordings[0]
    history = recording.history()
    assert history.shape[1] == 20
    assert history.index[:2].tolist() == [1000, 1020]
    for name, signal in recording.muscles.items():
        windows = signal[2001:3001].reshape(5, 200)[::-1]
        expected = np.sqrt(np.mean(windows**2, axis=1))
        assert history.loc[3000, name].tolist() == pytest.approx(expected)
    with pytest.raises(ValueError, match="does not fit in a recording"):
        recording.history(windows=1000)
    with pytest.raises(ValueError, match="rectus femoris"):
        recording.envelope(muscle="biceps")


def test_a_recording_may_have_one_muscle():
    recording = datasets.Recording(1, np.full(100, -2.0), np.zeros(100))
    assert recording.history(2, 10).to_numpy().tolist() == [[2, 2]] * 4


def test_a_file_s_columns_are_the_four_muscles_and_the_angle(tmp_path, monkeypatch):
    rows = "0.1\t0.2\t0.3\t0.4\t-60\r\n0.5\t0.6\t0.7\t0.8\t\r\n"
    (tmp_path / "4Nsen.txt").write_text("header\r\n" * 6 + "\r\n" + rows, newline="")
    monkeypatch.setattr(muscle.downloads, "locate", lambda name: tmp_path)
    monkeypatch.setattr(muscle.downloads, "registry", lambda name: ["4Nsen.txt"])
    [recording] = datasets.emg().recordings
    assert recording.angle.tolist() == [60]
    assert {name: signal.tolist() for name, signal in recording.muscles.items()} == {
        "rectus femoris": [0.1],
        "biceps femoris": [0.2],
        "vastus medialis": [0.3],
        "semitendinosus": [0.4],
    }
