"""Open a photo as people bring it, and make it an upright sRGB picture of a workable size."""

import io
import math
import threading
import warnings
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import IO

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.files import cannot_read
from rummyscan.solver.text.words import Text, say
from rummyscan.vision.arrays import Array, Picture

LARGEST_FILE = 200 * 1024 * 1024
# Only JPEG can be decoded small; anything else must fit in memory whole.
MOST_JPEG_PIXELS, MOST_PIXELS = 210_000_000, 110_000_000
WORKING_SIDE = 1500  # a larger picture is shrunk by a whole factor, to between this and twice it
_LONGEST_SHAPE = 3  # but it may be up to this many times longer
_FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "BMP", "TIFF", "GIF"]
# Decoding the largest photo takes about a gigabyte, and what it leaves is small.
_ONE_AT_A_TIME = threading.Lock()

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
if Image.MAX_IMAGE_PIXELS:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MOST_JPEG_PIXELS)


@dataclass(frozen=True)
class Photo:
    """An upright RGB picture at its working size, and the size of the original."""

    picture: Picture
    size: tuple[int, int]  # width and height of the upright original
    palette: Array | None = None  # its only RGB colours, if it was saved with so few

    @classmethod
    def of(cls, picture: Picture) -> "Photo":
        return cls(picture, (picture.shape[1], picture.shape[0]))


def open_photo(source: str | PathLike[str] | bytes, name: object = None) -> Photo:
    """Read a photo from a file or from its bytes. `name` is what messages call it."""
    if isinstance(source, bytes):
        return _read(io.BytesIO(source), name or say("That file"))
    path = Path(source)
    try:
        with path.open("rb") as file:
            return _read(file, name or path)
    except OSError as error:
        raise cannot_read(path, error) from None


def _read(file: IO[bytes], name: object) -> Photo:
    start, length = file.read(16), file.seek(0, io.SEEK_END)
    file.seek(0)
    if length > LARGEST_FILE:
        raise InputError(
            say(
                "{name} is over {most} MB; use a smaller photo.", name=name, most=LARGEST_FILE >> 20
            )
        )
    try:
        with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):
            return _as_photo(*_decoded(file))
    except MemoryError:
        problem = say(
            "There is not enough free memory for {name}; "
            "close other programs, or use a smaller photo.",
            name=name,
        )
    except Image.DecompressionBombError:
        problem = say(
            "{name} has too many pixels; use a JPEG of up to {jpeg} megapixels, "
            "or another picture of up to {other}.",
            name=name,
            jpeg=MOST_JPEG_PIXELS // 10**6,
            other=MOST_PIXELS // 10**6,
        )
    except UnidentifiedImageError:
        problem = _not_a_picture(start, name)
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, cv2.error):  # one per decoder
        problem = _damaged(name)
    raise InputError(problem)


def _damaged(name: object) -> Text:
    return say("{name} is damaged or cut short; copy it again, or take a new photo.", name=name)


def _not_a_picture(start: bytes, name: object) -> Text:
    if not start:
        return say("{name} is empty; copy it again, or take a new photo.", name=name)
    if start.startswith(b"%PDF"):
        return say("{name} is a PDF, not a picture; use the photo itself.", name=name)
    if start.startswith((b"\xff\xd8", b"\x89PNG", b"II*\0", b"MM\0*")) or start[8:12] in (
        *(b"heic", b"heix", b"mif1", b"avif", b"WEBP"),
    ):
        return _damaged(name)
    if start[4:8] == b"ftyp" or start[8:12] == b"AVI " or start.startswith(b"\x1aE\xdf\xa3"):
        return say("{name} is a video, not a picture; take a photo instead.", name=name)
    return say("{name} is not a picture; use a photo such as a JPEG, PNG or HEIC.", name=name)


def _shrinkage(size: tuple[int, int]) -> int:
    """The whole factor by which to shrink a picture of this size.

    A panorama or a screenshot goes by its short side, which is what its tiles fit into.
    """
    long, short = max(size), min(size)
    return max(1, min(long, max(2 * short, long // _LONGEST_SHAPE)) // WORKING_SIDE)


def _decoded(file: IO[bytes]) -> tuple[Image.Image, tuple[int, int]]:
    """The image, which may already be smaller, and its full size as it is stored."""
    image = Image.open(file, formats=_FORMATS)
    size, shrink = image.size, _shrinkage(image.size)
    if math.prod(size) > (MOST_JPEG_PIXELS if image.format in ("JPEG", "MPO") else MOST_PIXELS):
        raise Image.DecompressionBombError
    small = max(1, size[0] // shrink), max(1, size[1] // shrink)
    if image.format == "WEBP" and shrink > 1 and not getattr(image, "is_animated", False):
        # Pillow would hold four whole copies of it, and OpenCV holds one.
        info, mode = image.info, image.mode
        del image
        file.seek(0)
        pixels = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_UNCHANGED)
        if pixels is None:
            raise OSError
        pixels = cv2.resize(pixels, small, interpolation=cv2.INTER_AREA)
        shrunk = Image.fromarray(cv2.cvtColor(pixels, cv2.COLOR_BGRA2RGBA)).convert(mode)
        shrunk.info = info
        return shrunk, size
    image.draft(None, small)
    return image, size


def _as_photo(image: Image.Image, size: tuple[int, int]) -> Photo:
    width, height = size
    # TIFF turns itself upright, and already gives its upright size.
    if image.format != "TIFF" and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
        width, height = height, width
    image.load()
    palette = np.reshape(image.getpalette() or [0, 0, 0], (-1, 3)) if image.mode == "P" else None
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        image = image.point(lambda value: value / 256).convert("L")
    if image.mode not in ("RGB", "CMYK", "RGBA"):
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    ImageOps.exif_transpose(image, in_place=True)
    if (factor := _shrinkage(image.size)) > 1:
        image = image.reduce(factor)
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    return Photo(np.asarray(_in_srgb(image, profile)), (width, height), palette)


def _in_srgb(image: Image.Image, embedded: bytes | None) -> Image.Image:
    if embedded:
        try:
            profile = ImageCms.ImageCmsProfile(io.BytesIO(embedded))
            if "sRGB" not in (profile.profile.profile_description or ""):
                srgb = ImageCms.createProfile("sRGB")
                image = ImageCms.profileToProfile(image, profile, srgb, outputMode="RGB") or image
        except (OSError, ImageCms.PyCMSError):
            pass  # a broken colour profile is no reason to refuse the picture
    return image if image.mode == "RGB" else image.convert("RGB")
