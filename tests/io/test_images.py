import imagecodecs
import numpy as np
import pydicom
import pytest
from PIL import Image

from ifkit.io import is_image, read_image


def test_sixteen_bits_stay_apart(tmp_path):
    values = np.array([[0, 255, 256, 4095, 65535]], np.uint16)
    Image.fromarray(values).save(tmp_path / "deep.png")
    assert np.array_equal(read_image(tmp_path / "deep.png"), values)


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "P"])
def test_grey_saved_in_any_mode_reads_alike(mode, tmp_path):
    values = np.array([[0, 85, 170, 255]], np.uint8)
    Image.fromarray(values).convert(mode).save(tmp_path / "grey.png")
    assert np.array_equal(read_image(tmp_path / "grey.png"), values)


DEEP = np.array([[0, 255, 256], [1000, 4094, 4095]], np.uint16)


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("kind", ["png", "tiff"])
def test_sixteen_bits_of_colour_stay_apart(kind, channels, tmp_path):
    options = {"photometric": "rgb"} if kind == "tiff" else {}
    imagecodecs.imwrite(tmp_path / f"x.{kind}", np.dstack([DEEP] * channels), **options)
    assert np.array_equal(read_image(tmp_path / f"x.{kind}"), DEEP)


@pytest.mark.parametrize("values", [DEEP, DEEP.astype(np.uint8)])
def test_a_tiff_in_which_white_is_zero(values, tmp_path):
    imagecodecs.imwrite(tmp_path / "x.tiff", ~values, photometric="miniswhite")
    assert np.array_equal(read_image(tmp_path / "x.tiff"), values)


def dicom(path, values, photometric, bits=12, **fields):
    data = pydicom.Dataset()
    data.SOPClassUID = pydicom.uid.SecondaryCaptureImageStorage
    data.set_pixel_data(values, photometric, bits)
    data.update(fields)
    data.save_as(path, enforce_file_format=True)
    return path


def test_both_kinds_of_monochrome_dicom_give_one_array(tmp_path):
    usual = dicom(tmp_path / "a.DCM", DEEP, "MONOCHROME2")
    inverted = dicom(tmp_path / "IM0001", 4095 - DEEP, "MONOCHROME1")
    colour = dicom(tmp_path / "c.dcm", np.dstack([DEEP] * 3), "RGB")
    scale = {"RescaleSlope": 1, "RescaleIntercept": -10}
    shifted = dicom(tmp_path / "d.dcm", DEEP + 10, "MONOCHROME2", 16, **scale)
    for path in (usual, inverted, colour, shifted):
        assert is_image(path)
        assert np.array_equal(read_image(path), DEEP)


def test_films_and_vast_images_are_refused(tmp_path):
    with pytest.raises(ValueError, match=r"film\.dcm.*2 frames"):
        read_image(dicom(tmp_path / "film.dcm", np.stack([DEEP] * 2), "MONOCHROME2"))
    Image.new("1", (10_000, 10_000)).save(tmp_path / "vast.png")
    claims = dicom(
        tmp_path / "vast.dcm", DEEP, "MONOCHROME2", Rows=60_000, Columns=60_000
    )
    for path in (tmp_path / "vast.png", claims):
        with pytest.raises(ValueError, match="over the limit"):
            read_image(path)


def test_a_broken_file_is_named(tmp_path):
    whole = imagecodecs.png_encode(np.arange(4000, dtype=np.uint16).reshape(50, 80))
    for content in (b"not a scan", whole[:-60], whole[:40] + bytes(len(whole))):
        (tmp_path / "broken.png").write_bytes(content)
        with pytest.raises(ValueError, match=r"could not read .*broken"):
            read_image(tmp_path / "broken.png")
    with pytest.raises(FileNotFoundError, match="absent"):
        read_image(tmp_path / "absent.png")
