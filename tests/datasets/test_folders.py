"""A reader's folders, from the files to the saved answers."""

import pytest
from PIL import Image

from ifkit import datasets, plots


@pytest.fixture
def xrays(tmp_path):
    names = [
        "Normal/p1_a.PNG",
        "Normal/ward/P1_b.jpg",
        "<b>bad/p2_a.tif",
        "=x/p3_a.png",
    ]
    for grey, name in enumerate(names):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("L", (30 + grey, 20), 50 * grey).save(tmp_path / name)
    for name in ("Normal/Thumbs.db", "Normal/._p1_a.PNG", "top.png", ".cache/a.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("not an image")
    return tmp_path


def test_a_folder_of_images(xrays):
    found = datasets.radiograph_folder(xrays, "normal", "[^_]+", size=8)
    assert found.classes == ["Normal", "<b>bad", "=x"]
    assert found.radiographs.diagnoses.tolist() == [1, 2, 0, 0]
    assert found.radiographs.patients.tolist() == ["p2", "p3", "p1", "p1"]
    assert found.radiographs.images[:, 4, 4].tolist() == [100, 150, 0, 50]
    assert "other files skipped: 4" in repr(found)
    with pytest.raises(ValueError, match="subfolder of images named 'healthy'"):
        datasets.radiograph_folder(xrays, "healthy", None)
    with pytest.raises(ValueError, match="finds no patient in"):
        datasets.radiograph_folder(xrays, "normal", "child")
    for pattern, message in {
        ".+": "a patient of its own",
        "folder": "not in a patient",
    }.items():
        with pytest.raises(ValueError, match=message):
            datasets.radiograph_folder(xrays, "normal", pattern)
    (xrays / "Normal/p9_cut.png").write_bytes(b"\x89PNG")
    with pytest.raises(ValueError, match=r"could not read .*p9_cut"):
        datasets.radiograph_folder(xrays, "normal", None)


def test_names_stay_text_in_a_figure():
    name = '<a href="x">$1$</a>'
    chart = plots.chart([plots.bars([name], [1], name)], name, name)
    pictures = {name: plots.label_picture([[0, 1]], ["none", name])}
    for figure in (chart, plots.slider(lambda _: plots.gallery(pictures), [name], "")):
        text = repr(figure.to_dict())
        assert "&lt;a href" in text
        assert "<a href" not in text and "$" not in text
