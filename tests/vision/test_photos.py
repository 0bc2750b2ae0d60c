import io
import math
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms, ImageOps

from rummyscan import InputError, scan
from rummyscan.vision import scanner
from rummyscan.vision.input import photos
from tests.conftest import SAMPLES, rows_of
from training.samples import SAMPLES as SAMPLE_TILES

SAMPLE = SAMPLES / "classic-table.jpg"
TABLE = rows_of(SAMPLE_TILES["classic-table"])


def clean():
    with Image.open(SAMPLE) as image:
        return image.copy()


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def with_alpha():
    image = clean().convert("RGBA")
    image.paste((255, 0, 255, 0), (0, 0, 1280, 60))
    return saved(image, "PNG")


def sixteen_bits():
    return cv2.imencode(".png", np.asarray(clean())[..., ::-1].astype(np.uint16) * 257)[1].tobytes()


def in_display_p3(kind):
    """A picture file in the Display P3 colour space.

    Display P3 is sRGB's curve with other primaries, so patch those into an sRGB profile.
    """
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
    profile = bytearray(
        srgb.tobytes().replace("sRGB".encode("utf-16-be"), "D-P3".encode("utf-16-be"))
    )
    primaries = {
        b"rXYZ": (0.5151, 0.2412, -0.0011),
        b"gXYZ": (0.2920, 0.6922, 0.0419),
        b"bXYZ": (0.1571, 0.0666, 0.7841),
    }
    for tag, xyz in primaries.items():
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(65536 * value) for value in xyz))
    wide = ImageCms.profileToProfile(clean(), srgb, io.BytesIO(profile))
    return saved(wide, kind, icc_profile=bytes(profile))


FILES = {
    "progressive": lambda: saved(clean(), "JPEG", progressive=True),
    "CMYK": lambda: saved(clean().convert("CMYK"), "JPEG"),
    "MPO": lambda: saved(clean(), "MPO", save_all=True, append_images=[clean().convert("L")]),
    "alpha": with_alpha,
    "palette": lambda: saved(clean().quantize(256, Image.Quantize.FASTOCTREE), "PNG"),
    "median cut": lambda: saved(clean().quantize(256), "PNG"),
    "16 bits": sixteen_bits,
    "WebP": lambda: saved(clean(), "WEBP"),
    "AVIF": lambda: saved(clean(), "AVIF", speed=10),
    "BMP": lambda: saved(clean(), "BMP"),
    "TIFF": lambda: saved(clean(), "TIFF", compression="tiff_lzw"),
    "HEIC in Display P3": lambda: in_display_p3("HEIF"),
    "messenger": lambda: saved(clean().resize((800, 450)), "JPEG", quality=35),
    "50 megapixels": lambda: saved(clean().resize((9440, 5310)), "JPEG"),
    "mirrored": lambda: saved(ImageOps.mirror(clean()), "JPEG"),
}


def test_a_palette_that_has_lost_an_ink_is_mentioned():
    assert [tip.code for tip in scan(FILES["median cut"]()).advice] == ["few-colours"]
    assert not scan(saved(clean().convert("P"), "PNG")).advice


@pytest.mark.parametrize("kind", FILES)
def test_every_ordinary_file_gives_the_same_tiles(kind, tmp_path):
    path = tmp_path / "Noël à table.JPG"
    path.write_bytes(FILES[kind]())
    assert rows_of(scan(path).table) == TABLE


def test_a_colour_profile_is_applied():
    converted = photos.open_photo(in_display_p3("PNG")).picture
    assert np.abs(converted.astype(int) - np.asarray(clean())).mean() < 1


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PNG"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientations_give_corners_in_the_upright_full_size_photo(kind, orientation):
    turn = Image.Transpose
    undo = {2: turn.FLIP_LEFT_RIGHT, 3: turn.ROTATE_180, 4: turn.FLIP_TOP_BOTTOM, 5: turn.TRANSPOSE}
    undo |= {6: turn.ROTATE_90, 7: turn.TRANSVERSE, 8: turn.ROTATE_270}
    scale = 3 if kind == "JPEG" else 1
    image, exif = clean().resize((1280 * scale, 720 * scale)), Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored = image.transpose(undo[orientation]) if orientation > 1 else image
    result = scan(saved(stored, kind, exif=exif, compress_level=1))
    assert (result.size, rows_of(result.table), result.advice) == (image.size, TABLE, ())
    joker, usual = (next(t for t in s.tiles if str(t.tile) == "J") for s in (result, scan(SAMPLE)))
    assert math.dist(np.divide(joker.centre, scale), usual.centre) < 6


def png_claiming(width, height):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n"
        + header
        + chunk(b"IDAT", zlib.compress(b"\0" * 99))
        + chunk(b"IEND", b"")
    )


BAD_FILES = {
    "no colour": lambda: saved(clean().convert("L"), "JPEG"),
    "has no colour": lambda: saved(
        Image.fromarray(np.asarray(clean().convert("L")) * np.uint16(257)), "PNG"
    ),
    "cut short": lambda: SAMPLE.read_bytes()[:20_000],
    "is damaged": lambda: SAMPLE.read_bytes()[:30],
    "damaged or": lambda: saved(clean(), "HEIF")[:2000],
    "is empty": lambda: b"",
    "is a PDF": lambda: saved(clean(), "PDF"),
    "is a video": lambda: b"\0\0\0\x18ftypmp42" + bytes(64),
    "not a picture": lambda: b"shopping list",
    "too many pixels": lambda: png_claiming(60_000, 60_000),
    "many pixels": lambda: png_claiming(12_000, 12_000),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_gets_a_sentence_that_names_the_cause(cause, tmp_path, cli):
    (tmp_path / "rack.jpg").write_bytes(BAD_FILES[cause]())
    cli("suggest", "--rack", tmp_path / "rack.jpg").refused(cause)


@pytest.mark.parametrize("size", [(1, 1), (3000, 1), (2, 40), (640, 480)])
def test_a_blank_picture_of_any_shape_is_an_empty_result(size):
    assert scan(saved(Image.new("RGB", size, "tan"), "PNG")).tiles == ()


def test_limits_on_file_size_and_tiles(monkeypatch):
    monkeypatch.setattr(scanner, "MOST_TILES", 5)
    with pytest.raises(InputError, match="over 5 tiles"):
        scan(SAMPLE)
    monkeypatch.setattr(photos, "LARGEST_FILE", 1 << 20)
    with pytest.raises(InputError, match="over 1 MB"):
        scan(bytes(2 << 20))


def test_200_megapixels_are_read_and_a_bomb_refused_in_2_gigabytes(tmp_path):
    pytest.importorskip("resource", reason="needs a way to cap memory")
    Image.Image.save(
        clean().resize((18_856, 10_606), Image.Resampling.NEAREST), tmp_path / "big.jpg"
    )
    (tmp_path / "bomb.png").write_bytes(png_claiming(60_000, 60_000))
    capped = (
        "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30));"
        "import rummyscan.__main__"
    )
    ran = subprocess.run(
        [sys.executable, "-c", capped, "scan", tmp_path], capture_output=True, text=True
    )
    assert ran.returncode == 2 and "b7 b8 J b10" in ran.stdout
    assert "bomb.png has too many pixels" in ran.stderr and "Traceback" not in ran.stderr


def test_a_large_webp_keeps_its_colours_its_orientation_and_its_size():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    stored = clean().resize((3200, 1800)).transpose(Image.Transpose.ROTATE_90)
    result = scan(saved(stored, "WEBP", exif=exif, method=0))
    assert (result.size, rows_of(result.table)) == ((3200, 1800), TABLE)


def test_two_of_the_largest_webp_files_open_at_once_in_one_and_a_half_gigabytes(tmp_path):
    pytest.importorskip("resource", reason="needs a way to cap memory")
    # Lossless, in one colour: 12,000 × 9,000 pixels in a few bytes.
    stream = b"\x2f" + struct.pack("<I", 11_999 | 8999 << 14) + b"\x88\x88\x08" + bytes(8)
    body = b"WEBPVP8L" + struct.pack("<I", len(stream)) + stream
    (tmp_path / "big.webp").write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    capped = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_DATA, (3 << 29, 3 << 29));"
        "from concurrent.futures import ThreadPoolExecutor as Pool;"
        "from rummyscan.vision.input.photos import open_photo;"
        "print([photo.size for photo in Pool(2).map(open_photo, sys.argv[1:] * 2)])"
    )
    ran = subprocess.run(
        [sys.executable, "-c", capped, tmp_path / "big.webp"], capture_output=True, text=True
    )
    assert ran.stdout.strip() == str([(12_000, 9000)] * 2), ran.stderr


def test_lack_of_memory_is_not_put_down_to_too_many_pixels(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(photos, "_as_photo", exhausted)
    with pytest.raises(InputError, match="not enough free memory"):
        scan(SAMPLE)
