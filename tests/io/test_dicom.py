"""DICOM's grey scale, against the standard's formulas written out by hand."""

import imagecodecs
import numpy as np
import pydicom
import pytest
from pydicom import uid
from pydicom.data import get_testdata_file

from ifkit.io import is_image, read_image

DEEP = np.array([[0, 255, 256], [1000, 4094, 4095]], np.uint16)
RAMP = np.arange(4096, dtype=np.uint16).reshape(64, 64)


def dicom(path, values, photometric="MONOCHROME2", bits=12, **fields):
    data = pydicom.Dataset()
    data.SOPClassUID = uid.SecondaryCaptureImageStorage
    data.set_pixel_data(values, photometric, bits)
    data.update(fields)
    data.save_as(path, enforce_file_format=True)
    return path


def table(values, first, bits):
    item = pydicom.Dataset()
    item.add_new("LUTDescriptor", "US", [len(values), first, bits])
    item.add_new("LUTData", "OW", np.asarray(values, "<u2").tobytes())
    return [item]


def window(values, centre, width):
    """PS3.3, C.11.2.1.2.1."""
    return np.clip((values - (centre - 0.5)) / (width - 1) + 0.5, 0, 1)


@pytest.fixture
def shown(tmp_path):
    return lambda *given, **fields: read_image(dicom(tmp_path / "x", *given, **fields))


def test_one_picture_stored_in_many_ways(tmp_path):
    paths = [
        dicom(tmp_path / "a.DCM", DEEP),
        dicom(tmp_path / "IM0001", 4095 - DEEP, "MONOCHROME1"),
        dicom(
            tmp_path / "b", 4095 - DEEP, "MONOCHROME1", PresentationLUTShape="INVERSE"
        ),
        dicom(tmp_path / "c.dcm", np.dstack([DEEP] * 3), "RGB"),
        dicom(tmp_path / "d.dcm", DEEP, RescaleSlope=2, RescaleIntercept=-10),
        dicom(tmp_path / "e.dcm", 4095 - DEEP, RescaleSlope=-1, RescaleIntercept=0),
        dicom(tmp_path / "f.dcm", DEEP.astype(np.int16) - 2048),
        dicom(tmp_path / "g.dcm", DEEP | 0x8000, bits=16, BitsStored=12, HighBit=11),
        dicom(tmp_path / "h.dcm", DEEP, RescaleSlope="", RescaleIntercept=""),
        dicom(tmp_path / "i.dcm", DEEP, WindowCenter=0, WindowWidth=0),
        dicom(
            tmp_path / "j.dcm", DEEP + 10, bits=16, RescaleSlope=1, RescaleIntercept=-10
        ),
        dicom(tmp_path / "k.dcm", DEEP.astype(np.int16) - 99, bits=16),
    ]
    bare = pydicom.Dataset(dict(pydicom.dcmread(paths[0]).items()))
    bare.save_as(tmp_path / "no_header.dcm", implicit_vr=True, little_endian=True)
    for path in (*paths, tmp_path / "no_header.dcm"):
        assert is_image(path)
        assert read_image(path) == pytest.approx(DEEP / 4095), path.name
    assert np.array_equal(read_image(paths[0]), read_image(paths[1]))


def test_the_scale_is_the_stated_depth(shown):
    for bits in (10, 12, 15):
        assert shown(DEEP // 8, bits=bits) == pytest.approx(DEEP // 8 / (2**bits - 1))
    shallow = DEEP.astype(np.uint8)
    assert np.array_equal(shown(shallow, bits=8), shallow)


@pytest.mark.parametrize("slope", [1, 0.5, -2])
def test_rescaling_then_the_first_window_then_inversion(shown, slope):
    fields = {"RescaleSlope": slope, "RescaleIntercept": 100}
    fields |= {"WindowCenter": [1500 * slope, 9], "WindowWidth": [800, 9]}
    expected = window(RAMP * float(slope) + 100, 1500 * slope, 800)
    assert shown(RAMP, **fields) == pytest.approx(expected, abs=1e-6)
    assert shown(RAMP, "MONOCHROME1", **fields) == pytest.approx(1 - expected, abs=1e-6)
    sigmoid = 1 / (1 + np.exp(-4 * (RAMP * float(slope) + 100 - 1500 * slope) / 800))
    found = shown(RAMP, VOILUTFunction="SIGMOID", **fields)
    assert found == pytest.approx(sigmoid, abs=1e-6)


def test_the_modality_s_table_comes_before_the_window_and_inversion(shown):
    curve = (np.arange(4096) ** 2) >> 8
    fields = {"ModalityLUTSequence": table(curve, 0, 16)}
    found = shown(RAMP, "MONOCHROME1", **fields)
    assert found == pytest.approx(1 - curve[RAMP] / 65535, abs=1e-6)
    found = shown(RAMP, WindowCenter=9000, WindowWidth=5000, **fields)
    assert found == pytest.approx(window(curve[RAMP], 9000, 5000), abs=1e-6)


@pytest.mark.parametrize("bits", [8, 12, 16])
def test_a_table_of_values_of_interest_outranks_the_window(shown, bits):
    curve = np.rint(np.linspace(0, 1, 1000) ** 2 * (2**bits - 1))
    fields = {"RescaleSlope": 1, "RescaleIntercept": 50, "WindowCenter": 9}
    found = shown(RAMP, VOILUTSequence=table(curve, 500, bits), WindowWidth=9, **fields)
    expected = curve[np.clip(RAMP.astype(int) - 450, 0, 999)] / (2**bits - 1)
    assert found == pytest.approx(expected, abs=1e-6)


def test_padding_is_black_and_changes_nothing_else(shown):
    found = shown(DEEP, PixelPaddingValue=4095)
    assert found == pytest.approx(np.where(DEEP == 4095, 0, DEEP / 4095))
    found = shown(DEEP, "MONOCHROME1", PixelPaddingValue=255, PixelPaddingRangeLimit=0)
    assert found == pytest.approx(np.where(DEEP <= 255, 0, 1 - DEEP / 4095))
    found = shown(np.int16([[-2000, -2048]]), "MONOCHROME1", PixelPaddingValue=-2000)
    assert found.tolist() == [[0, 1]]
    found = shown(np.uint16([[0, 819, 4095, 65535]]), bits=16, PixelPaddingValue=65535)
    assert found[0] == pytest.approx([0, 0.2, 1, 0])


@pytest.mark.parametrize(
    ("syntax", "encode", "options"),
    [
        (uid.JPEGLosslessSV1, "jpeg8", {"lossless": True, "bitspersample": 12}),
        (
            uid.JPEGLossless,
            "jpeg8",
            {"lossless": True, "predictor": 6, "bitspersample": 12},
        ),
        (uid.JPEGExtended12Bit, "jpeg8", {"level": 99, "bitspersample": 12}),
        (uid.JPEGLSLossless, "jpegls", {}),
        (uid.JPEG2000Lossless, "jpeg2k", {"codecformat": "j2k", "bitspersample": 12}),
        (uid.HTJ2KLossless, "htj2k", {}),
        (uid.DeflatedExplicitVRLittleEndian, None, {}),
    ],
)
def test_compressed_files(syntax, encode, options, tmp_path):
    data = pydicom.dcmread(path := dicom(tmp_path / "x.dcm", RAMP))
    if encode:
        stream = getattr(imagecodecs, f"{encode}_encode")(RAMP, **options)
        data.PixelData = pydicom.encaps.encapsulate([bytes(stream)])
        data["PixelData"].VR = "OB"
    data.file_meta.TransferSyntaxUID = syntax
    data.save_as(path)
    lost = 2 if "level" in options else 0.01
    assert read_image(path) == pytest.approx(RAMP / 4095, abs=lost / 4095)


def test_other_programs_files_of_one_picture_agree():
    kinds = "RLE", "bigendian", "implicit", "jp2klossless", "jpeg_ls_lossless"
    original = get_testdata_file("MR_small.dcm", download=False)
    expected = window(pydicom.dcmread(original).pixel_array, 600, 1600)
    for kind in kinds:
        found = read_image(get_testdata_file(f"MR_small_{kind}.dcm", download=False))
        assert found == pytest.approx(expected, abs=1e-6), kind


def test_films_reports_and_vast_or_cut_images_are_refused(tmp_path):
    whole = dicom(tmp_path / "cut.dcm", RAMP).read_bytes()
    for length in (0, 200, len(whole) - 100):
        (tmp_path / "cut.dcm").write_bytes(whole[:length])
        with pytest.raises(ValueError, match=r"could not read .*cut\.dcm"):
            assert is_image(tmp_path / "cut.dcm")  # so a folder does not skip it
            read_image(tmp_path / "cut.dcm")
    for path, message in {
        dicom(tmp_path / "film.dcm", np.stack([DEEP] * 2)): r"film\.dcm.*2 frames",
        dicom(tmp_path / "vast", DEEP, Rows=60_000, Columns=60_000): "over the limit",
        get_testdata_file("test-SR.dcm", download=False): "may be a report",
    }.items():
        with pytest.raises(ValueError, match=message):
            read_image(path)
