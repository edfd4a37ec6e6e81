"""A reader's folder of radiographs."""

import shutil
import tracemalloc

import pytest
from PIL import Image
from pydicom.data import get_testdata_file

from ifkit import datasets, plots
from ifkit.io.listing import list_folder
from tests.io.test_dicom import DEEP, dicom


def draw(root, names):
    for grey, name in enumerate(names):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("L", (4, 4), grey).save(root / name)
    return root


def patients(root, rule):
    return datasets.radiograph_folder(
        root, "normal", rule, 4
    ).radiographs.patients.tolist()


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


def test_links_are_followed_and_every_entry_is_accounted_for(tmp_path):
    draw(tmp_path, ["x/normal/a.png", "x/top.png", "disk/viral/c.png", "disk/d.png"])
    root = tmp_path / "x"
    (root / "viral").symlink_to(tmp_path / "disk/viral")
    (root / "viral/d.png").symlink_to(tmp_path / "disk/d.png")
    (root / "viral/back").symlink_to(root)
    found = datasets.radiograph_folder(root, "normal", None, 4)
    names = ["normal/a.png", "viral/c.png", "viral/d.png"]
    assert found.radiographs.names.tolist() == names
    assert found.skipped == ["top.png", "viral/back"]
    (root / "bacterial").symlink_to(tmp_path / "unplugged")
    with pytest.raises(FileNotFoundError, match=r"bacterial is a link to .*unplugged"):
        list_folder(root)


def test_a_pattern_s_group_is_the_patient(tmp_path):
    names = ["ill/v1_ann", "ill/v2_Ann", "normal/v1_bo", "normal/v2_bo"]
    draw(tmp_path, [f"{name}.png" for name in names])
    assert patients(tmp_path, r"v\d_(\w+)") == ["ann", "ann", "bo", "bo"]
    with pytest.raises(ValueError, match="no regular expression"):
        patients(tmp_path, "*_")


def test_a_rule_must_work_for_every_class(tmp_path):
    visits = [(child, visit) for child in range(5) for visit in (1, 2)]
    draw(tmp_path, [f"NORMAL/IM-{child}-{visit}.png" for child, visit in visits])
    draw(tmp_path, [f"ill/person{child}_{visit}.png" for child, visit in visits])
    for rule, message in [
        ("[^_]+", "each image of 'NORMAL' a patient of its own.*'NORMAL': None"),
        ("[^_-]+", "all 10 images of 'NORMAL' to one patient, 'im'"),
        ({"ill": "[^_]+"}, "a rule for each of"),
    ]:
        with pytest.raises(ValueError, match=message):
            patients(tmp_path, rule)
    assert len(set(patients(tmp_path, {"normal": r"IM-\d+", "ill": "[^_]+"}))) == 10
    assert len(set(patients(tmp_path, {"normal": None, "ill": "[^_]+"}))) == 15


def test_patients_that_are_stated_may_have_one_image_each(tmp_path):
    for number, name in enumerate(["ill", "ill", "normal", "normal"]):
        (folder := tmp_path / name / f"p{number}").mkdir(parents=True)
        dicom(folder / "front.dcm", DEEP, PatientID=f"P{number}")
    for rule in ("folder", "dicom"):
        assert list(patients(tmp_path, rule)) == ["p0", "p1", "p2", "p3"]


def test_a_hospital_s_export(tmp_path):
    for name in ("ill", "normal"):
        (tmp_path / name).mkdir()
        for peak in (1020, 1030):
            values = DEEP * 0 + peak
            dicom(tmp_path / name / f"1.2.{peak}", values, PatientID=f"ID of {name}")
    report = get_testdata_file("test-SR.dcm", download=False)
    shutil.copy(report, tmp_path / "ill/report.dcm")
    found = datasets.radiograph_folder(tmp_path, "normal", "dicom", 4)
    assert found.radiographs.images[:, 0, 0].tolist() == [64] * 4  # 255 × 1025 / 4095
    assert (
        found.radiographs.patients.tolist() == ["id of ill"] * 2 + ["id of normal"] * 2
    )
    assert found.skipped == ["ill/report.dcm"]


def test_a_file_that_does_not_state_its_depth_is_named(tmp_path):
    draw(tmp_path, ["ill/a.png", "normal/b.png"])
    Image.fromarray(DEEP * 0 + 2048).save(tmp_path / "ill/a.png")
    with pytest.raises(ValueError, match=r"a\.png reaches only 2048"):
        datasets.radiograph_folder(tmp_path, "normal", None)
    found = datasets.radiograph_folder(tmp_path, "normal", None, bits=12)
    assert found.radiographs.images[:, 0, 0].tolist() == [128, 1]


def test_a_folder_takes_the_memory_of_its_stack_and_no_more(tmp_path):
    draw(tmp_path, [f"{name}/{n}.png" for name in ("ill", "normal") for n in range(50)])
    with pytest.raises(ValueError, match=r"100 images .* 2\.5 GB, over the limit of 2"):
        datasets.radiograph_folder(tmp_path, "normal", None, size=5000)
    tracemalloc.start()
    stack = datasets.radiograph_folder(tmp_path, "normal", None).radiographs.images
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * stack.nbytes


def test_names_stay_text_in_a_figure():
    name = '<a href="x">$1$</a>'
    chart = plots.chart([plots.bars([name], [1], name)], name, name)
    pictures = {name: plots.label_picture([[0, 1]], ["none", name])}
    for figure in (chart, plots.slider(lambda _: plots.gallery(pictures), [name], "")):
        text = repr(figure.to_dict())
        assert "&lt;a href" in text
        assert "<a href" not in text and "$" not in text
