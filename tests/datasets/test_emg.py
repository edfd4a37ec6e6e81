import hashlib

import numpy as np
import pytest

from ifkit import datasets
from ifkit.cli import main
from ifkit.datasets import downloads

HEADER = "File Name: x.log\r\n" + "Channel: 'RF', 3 values, mV.\r\n" * 5 + "\r\n"
FILES = {
    "1Nsen.txt": "0.3\t0\t0\t0\t70\r\n-0.4\t0\t0\t0\t-2\r\n0\t0\t0\t0\t50\r\n",
    "4Nsen.txt": "0.1\t0\t0\t0\t-60\r\n0.2\t0\t0\t0\t-40\r\n0.3\t0\t0\t0\t\r\n",
}


@pytest.fixture
def mirror(tmp_path, monkeypatch, serve):
    """Two small files in the publisher's layout, on a local server."""
    folder = tmp_path / "mirror" / "emg"
    folder.mkdir(parents=True)
    sums = {}
    for name, rows in FILES.items():
        content = (HEADER + rows + "\t\t\t\t\r\n").encode()
        (folder / name).write_bytes(content)
        sums[name] = hashlib.sha256(content).hexdigest()
    monkeypatch.setattr(downloads, "registry", lambda name, small=False: sums)
    return folder, serve(folder.parent)


def test_fetch_then_load(mirror, data_folder, capsys):
    assert not datasets.emg().real
    main(["fetch", "emg", "--small", "--mirror", mirror[1]])
    printed = capsys.readouterr()
    assert str(data_folder / "emg") in printed.out
    assert "100%" in printed.err
    loaded = datasets.emg()
    first, fourth = loaded.recordings
    assert loaded.real
    assert (first.subject, fourth.subject) == (1, 4)
    assert first.angle.tolist() == [70, -2, 50]
    assert fourth.angle.tolist() == [60, 40]
    assert first.envelope(2) == pytest.approx([0.3, 0.125**0.5, 0.08**0.5])


@pytest.mark.parametrize("fault", ["corrupt", "missing"])
def test_a_failed_fetch_leaves_no_half_set_and_resumes(mirror, fault, capsys):
    folder, url = mirror
    good = (folder / "4Nsen.txt").read_bytes()
    (folder / "4Nsen.txt").unlink()
    if fault == "corrupt":
        (folder / "4Nsen.txt").write_bytes(good[:-9])
    with pytest.raises(SystemExit, match="1"):
        main(["fetch", "emg", "--mirror", url])
    assert "could not get 4Nsen.txt" in capsys.readouterr().err
    assert not datasets.emg().real

    (folder / "4Nsen.txt").write_bytes(good)
    (folder / "1Nsen.txt").unlink()  # already here, so never asked for again
    datasets.fetch("emg", url)
    assert datasets.emg().real


def test_changed_data_is_refused_and_fetch_mends_it(mirror):
    folder = datasets.fetch("emg", mirror[1])
    (folder / "1Nsen.txt").write_text("edited")
    with pytest.raises(ValueError, match=r"1Nsen\.txt is missing or changed"):
        datasets.emg()
    datasets.fetch("emg", mirror[1])
    assert datasets.emg().real


def test_an_unknown_name(capsys):
    with pytest.raises(SystemExit):
        main(["fetch", "ecg"])
    assert "unknown data set 'ecg': choose from 'emg'" in capsys.readouterr().err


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
