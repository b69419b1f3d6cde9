"""What phones and editors send becomes a small, upright sRGB JPEG with nothing else in it."""

import random
from pathlib import Path

import pytest
from PIL import Image, ImageCms

from tests.pictures import jpeg, opened, saved
from warbands.encoding import limits
from warbands.encoding.encoder import RefusedError, check_stored, encode
from warbands.pictures.decoding import PictureError, picture_from_upload

RED, BLUE = (255, 0, 0), (0, 0, 255)
HEIC = (Path(__file__).parent / "sideways.heic").read_bytes()


def halves():
    """Red on the left, and blue on the right."""
    image = Image.new("RGB", (128, 64), RED)
    image.paste(BLUE, (64, 0, 128, 64))
    return image


def colour_at(data, place=(8, 8)):
    return pytest.approx(opened(data).getpixel(place), abs=12)


def phones_exif():
    exif = Image.Exif()
    exif[0x112], exif[0x10F] = 6, "Phonemaker"
    exif.get_ifd(0x8825)[2] = (51.0, 30.0, 0.0)
    return exif


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIC"])
def test_a_sideways_photo_is_stood_upright_and_loses_its_metadata(kind):
    large, small = encode(HEIC if kind == "HEIC" else saved(halves(), kind, exif=phones_exif()))
    assert (opened(large).size, opened(small).size) == ((64, 128), (160, 160))
    assert (colour_at(large), colour_at(large, (8, 120))) == (RED, BLUE)
    for data in (large, small):
        assert [name for name, _ in opened(data).applist] == ["APP0"]
        assert b"Phonemaker" not in data


def test_a_comment_and_whatever_follows_the_picture_are_dropped():
    assert b"secret" not in encode(saved(halves(), comment=b"secret") + b"secret video")[0]


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "MPO"])
def test_of_several_frames_the_first_is_taken(kind):
    data = saved(halves(), kind, save_all=True, append_images=[Image.new("RGB", (128, 64), "white")])
    assert colour_at(encode(data)[0]) == RED


@pytest.mark.parametrize(
    ("data", "colour"),
    [
        (saved(Image.new("I;16", (32, 32), 0x8000), "PNG"), (128, 128, 128)),
        (saved(Image.new("CMYK", (32, 32), (0, 255, 255, 0))), RED),
        (saved(Image.new("1", (32, 32), 1), "PNG"), (255, 255, 255)),
        (saved(Image.new("RGBA", (32, 32), (255, 0, 0, 0)), "PNG"), (138, 134, 126)),
        (saved(Image.new("LA", (32, 32), (0, 0)), "PNG"), (138, 134, 126)),
        (saved(Image.new("P", (32, 32), 0), "GIF", transparency=0), (138, 134, 126)),
        (saved(halves(), icc_profile=b"not a profile"), RED),
    ],
    ids=["16-bit", "CMYK", "1-bit", "clear", "clear grey", "clear GIF", "broken profile"],
)
def test_every_kind_of_pixel_keeps_its_shade(data, colour):
    assert colour_at(encode(data)[0]) == colour


def test_colours_are_converted_by_their_profile():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"tXYZ").replace(b"bXYZ", b"rXYZ").replace(b"tXYZ", b"bXYZ")
    assert colour_at(encode(saved(halves(), icc_profile=swapped))[0]) == BLUE


def test_even_noise_is_stored_small():
    noise = Image.frombytes("RGB", (1300, 1300), random.Random(1).randbytes(3 * 1300 * 1300))
    large, _ = encode(saved(noise, quality=95))
    assert (opened(large).size, len(large) <= limits.MAX_STORED_BYTES) == ((1280, 1280), True)


def test_a_50_megapixel_photo_passes():
    picture = picture_from_upload(saved(Image.new("L", (8160, 6144))))
    assert opened(picture.large).size == (1280, 964)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (saved(halves(), "TIFF"), "is not a JPEG, PNG, WebP, HEIC, AVIF or GIF"),
        (saved(halves())[:-60], "damaged or cut off"),
        (saved(Image.new("1", (9000, 8000)), "PNG"), "9,000 × 8,000 pixels, over the limit of 70 megapixels"),
    ],
    ids=["TIFF", "cut off", "too many pixels"],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(PictureError, match=cause):
        picture_from_upload(data)


def test_decoding_that_takes_too_long_is_ended(monkeypatch):
    monkeypatch.setattr(limits, "TIME_LIMIT_SECONDS", 0)
    with pytest.raises(PictureError, match="took longer than the limit"):
        picture_from_upload(jpeg())


def test_a_stored_picture_comes_back_unchanged():
    large, _ = encode(saved(halves()))
    assert check_stored(large)[0] == large


@pytest.mark.parametrize(
    "data",
    [
        saved(halves(), exif=phones_exif()),
        saved(halves(), comment=b"secret"),
        jpeg() + b"secret\xff\xd9",
        jpeg(size=(1281, 8)),
        saved(halves(), "PNG"),
    ],
    ids=["EXIF", "comment", "trailer", "too wide", "PNG"],
)
def test_nothing_else_passes_for_a_stored_picture(data):
    with pytest.raises(RefusedError):
        check_stored(data)
