"""From a player's file to the JPEGs that are stored.

`pictures/decoding.py` runs this as a process, which reads a list of files and writes a list of results.
"""

import io
import json
import pickle
import re
import sys
from base64 import b64encode
from contextlib import suppress

import pi_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from warbands.encoding import limits
from warbands.subprocesses import limit_this_process

# Pillow tries no other decoder. Its JPEG decoder also opens the MPO files of phones with several lenses.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF")
# What shows through a transparent picture. Both black and white shapes stand out against it.
_GROUND = (138, 134, 126)
_QUALITIES = (82, 70, 55, 40, 25, 10)
# The segments that come before a plain JPEG's pixels: two kinds of table, the frame and the scan.
_QUANTISATION, _HUFFMAN, _FRAME, _SCAN = b"\xff\xdb", b"\xff\xc4", b"\xff\xc0", b"\xff\xda"
_JFIF = b"\xff\xd8\xff\xe0\x00\x10JFIF\x00"
_JFIF_LENGTH = 20
_MARKER = re.compile(b"\xff[^\x00]")

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# `_open` has a limit of its own, whose refusal gives the picture's size.
Image.MAX_IMAGE_PIXELS = None


class RefusedError(Exception):
    """The message finishes a sentence that begins with the file."""


def encode(data: bytes) -> tuple[bytes, bytes]:
    """The large picture and its thumbnail."""
    image = _open(data)
    # A JPEG can be decoded at a fraction of its size, which is many times quicker.
    image.draft(None, (limits.LARGE_PIXELS, limits.LARGE_PIXELS))
    image.load()
    ImageOps.exif_transpose(image, in_place=True)
    profile = image.info.get("icc_profile")
    image = _in_eight_bits(image)
    image.thumbnail((limits.LARGE_PIXELS, limits.LARGE_PIXELS), Image.Resampling.LANCZOS)
    image = _flat_srgb(image, profile)
    return _jpeg(image), _thumbnail(image)


def check_stored(data: bytes) -> tuple[bytes, bytes]:
    """A backup's picture is checked and kept as it is, since each encoding would lose detail."""
    image = _open(data)
    is_small = max(image.size) <= limits.LARGE_PIXELS and len(data) <= limits.MAX_STORED_BYTES
    if not (is_small and image.mode == "RGB" and _is_plain_jpeg(data)):
        raise RefusedError("is not as Firestep stored it")
    image.draft(None, (limits.SMALL_PIXELS, limits.SMALL_PIXELS))
    return data, _thumbnail(image)


def _open(data: bytes) -> Image.Image:
    """This reads only the header."""
    try:
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
    except UnidentifiedImageError:
        raise RefusedError("is not a JPEG, PNG, WebP, HEIC, AVIF or GIF picture, or is damaged") from None
    if image.width * image.height > limits.MAX_MEGAPIXELS * 1_000_000:
        size = f"{image.width:,} × {image.height:,} pixels"
        raise RefusedError(f"has {size}, over the limit of {limits.MAX_MEGAPIXELS} megapixels")
    return image


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """In a mode that can be scaled smoothly."""
    if image.mode.startswith("I"):
        # Converting 16-bit grey directly would turn all but its darkest shades white.
        return image.convert("I").point(lambda shade: shade / 257).convert("L")
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    return image if image.mode in ("RGB", "L", "CMYK") else image.convert("RGB")


def _flat_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """A new image, which therefore has none of the original's metadata."""
    alpha = image.getchannel("A") if image.mode == "RGBA" else None
    colours = image.convert("RGB") if alpha else image
    if profile:
        # A browser, too, ignores a profile that is broken or does not suit the picture.
        with suppress(ImageCms.PyCMSError, OSError):
            source, srgb = ImageCms.ImageCmsProfile(io.BytesIO(profile)), ImageCms.createProfile("sRGB")
            colours = ImageCms.profileToProfile(colours, source, srgb, outputMode="RGB") or colours
    flat = Image.new("RGB", image.size, _GROUND)
    flat.paste(colours.convert("RGB"), mask=alpha)
    return flat


def _thumbnail(image: Image.Image) -> bytes:
    # A miniature's head is above the middle of its photo.
    size = (limits.SMALL_PIXELS, limits.SMALL_PIXELS)
    return _jpeg(ImageOps.fit(image, size, Image.Resampling.LANCZOS, centering=(0.5, 0.35)))


def _jpeg(image: Image.Image) -> bytes:
    for quality in _QUALITIES:
        output = io.BytesIO()
        image.save(output, "JPEG", quality=quality, optimize=True)
        if output.tell() <= limits.MAX_STORED_BYTES:
            return output.getvalue()
    raise RefusedError("is too detailed to be stored")


def _is_plain_jpeg(data: bytes) -> bool:
    """Whether it holds its pixels and nothing else: no metadata, no comment, and nothing after its end."""
    if not data.startswith(_JFIF):
        return False
    at = _JFIF_LENGTH
    while (marker := data[at : at + 2]) in (_QUANTISATION, _HUFFMAN, _FRAME, _SCAN):
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
        if marker == _SCAN:
            return data.endswith(b"\xff\xd9") and not _MARKER.search(data, at, len(data) - 2)
    return False


def _result(data: bytes, is_from_backup: bool) -> dict[str, str]:
    try:
        large, small = check_stored(data) if is_from_backup else encode(data)
    except RefusedError as error:
        return {"refusal": str(error)}
    except MemoryError:
        return {"refusal": "needs too much memory to read"}
    except Exception:  # A broken file can raise anything.
        return {"refusal": "is damaged or cut off"}
    return {"large": b64encode(large).decode(), "small": b64encode(small).decode()}


if __name__ == "__main__":
    limit_this_process(limits.TIME_LIMIT_SECONDS, limits.MAX_MEMORY)
    # The server is trusted, so its request is a pickle. This process is not, so its answer is JSON.
    files, is_from_backup = pickle.load(sys.stdin.buffer)
    json.dump([_result(data, is_from_backup) for data in files], sys.stdout)
