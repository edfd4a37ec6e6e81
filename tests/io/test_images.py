import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps

from ifkit.io import is_image, read_image

GREY = np.arange(256, dtype=np.uint8).reshape(8, 32)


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


@pytest.mark.parametrize("suffix", ["bmp", "gif", "jp2", "pgm", "TIF", "webp"])
def test_a_file_is_read_by_its_content(suffix, tmp_path):
    Image.fromarray(GREY).save(path := tmp_path / f"x.{suffix}", lossless=True)
    assert is_image(path)
    assert np.array_equal(read_image(path.rename(tmp_path / "misnamed.jpg")), GREY)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_turned_as_pillow_turns_it(orientation, tmp_path):
    (exif := Image.Exif())[274] = orientation
    Image.fromarray(GREY).save(tmp_path / "x.png", exif=exif)
    with Image.open(tmp_path / "x.png") as picture:
        expected = np.asarray(ImageOps.exif_transpose(picture))
    assert np.array_equal(read_image(tmp_path / "x.png"), expected)
    for values, scale in [
        (GREY, 1),
        (np.dstack([GREY.astype(np.uint16) * 257] * 3), 257),
    ]:
        tag = 274, "H", 1, orientation
        tifffile.imwrite(tmp_path / "x.tif", values, extratags=[tag])
        assert np.array_equal(read_image(tmp_path / "x.tif") / scale, expected)


@pytest.mark.parametrize("dpi", [{}, {"dpi": (72, 72)}])
@pytest.mark.parametrize("block", [bytes(8), b"II*\0", b"II*\0\x08\0\0\0\xff"])
def test_unreadable_exif_leaves_the_picture_unturned(block, dpi, tmp_path):
    Image.fromarray(GREY).save(tmp_path / "clean.jpg")
    Image.fromarray(GREY).save(tmp_path / "x.jpg", exif=b"Exif\0\0" + block, **dpi)
    assert np.array_equal(*map(read_image, tmp_path.glob("*.jpg")))


@pytest.mark.parametrize(
    "kind", [np.uint8, np.uint16, np.int16, np.float32, np.float64]
)
@pytest.mark.parametrize(
    ("channels", "layout"),
    [
        (1, {"byteorder": ">", "bigtiff": True}),
        (1, {"tile": (16, 16), "compression": "zstd"}),
        (1, {"rowsperstrip": 3, "compression": "lzw", "predictor": True}),
        (2, {"photometric": "minisblack", "extrasamples": ["unassalpha"]}),
        (3, {"photometric": "rgb", "planarconfig": "separate"}),
        (4, {"photometric": "rgb", "compression": "deflate"}),
    ],
)
def test_tiff_layouts(kind, channels, layout, tmp_path):
    axis = 0 if "planarconfig" in layout else -1
    values = np.stack([GREY.astype(kind)] * channels, axis).squeeze()
    tifffile.imwrite(tmp_path / "x.tif", values, **layout)
    found = read_image(tmp_path / "x.tif")
    assert found.dtype == kind and np.array_equal(found, GREY)


@pytest.mark.parametrize("mode", ["1", "P", "RGB", "CMYK", "YCbCr"])
def test_a_coloured_tiff_has_pillow_s_grey(mode, tmp_path):
    colours = np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8)
    picture = Image.fromarray(colours).convert(mode)
    picture.save(tmp_path / "x.tif")
    expected = np.asarray(picture.convert("L"), int)
    assert np.abs(read_image(tmp_path / "x.tif") - expected).max() <= 1


def test_a_tiff_s_own_depth_compression_and_preview(tmp_path):
    tifffile.imwrite(path := tmp_path / "x.tif", DEEP // 4, bitspersample=12)
    assert read_image(path) == pytest.approx(DEEP // 4 / 4095)
    tifffile.imwrite(
        path, np.full((16, 16, 3), (200, 90, 30), "u1"), compression="jpeg"
    )
    assert read_image(path) == pytest.approx(116, abs=1)
    with tifffile.TiffWriter(path) as file:
        file.write(GREY[::2, ::2], subfiletype=1)
        file.write(GREY)
    assert np.array_equal(read_image(path), GREY)


def test_films_and_vast_images_are_refused(tmp_path):
    tifffile.imwrite(tmp_path / "film.tif", np.stack([GREY] * 2))
    with pytest.raises(ValueError, match=r"film\.tif.*2 frames"):
        read_image(tmp_path / "film.tif")
    for name in ("vast.png", "vast.tif"):
        Image.new("1", (9000, 9000)).save(tmp_path / name)
        with pytest.raises(ValueError, match="over the limit"):
            read_image(tmp_path / name)


def test_a_broken_file_is_named(tmp_path):
    whole = imagecodecs.png_encode(np.arange(4000, dtype=np.uint16).reshape(50, 80))
    for content in (b"not a scan", whole[:-60], whole[:40] + bytes(len(whole))):
        (tmp_path / "broken.png").write_bytes(content)
        with pytest.raises(ValueError, match=r"could not read .*broken"):
            read_image(tmp_path / "broken.png")
    with pytest.raises(FileNotFoundError, match="absent"):
        read_image(tmp_path / "absent.png")
