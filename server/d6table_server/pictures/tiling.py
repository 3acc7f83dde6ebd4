"""Decodes a picture and cuts it into tiles. They are encoded afresh, so only its pixels survive."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from math import ceil, floor
from struct import error as StructError
from typing import BinaryIO

from PIL import ExifTags, Image, ImageCms

from d6table_rules.model.map import TILE_PIXELS
from d6table_rules.values.limits import MAX_PICTURE_PIXELS
from d6table_rules.values.refusal import Invalid
from d6table_server.pictures.limits import MAX_SOURCE_PIXELS
from d6table_server.pictures.reports import Tile

FORMATS = ("PNG", "JPEG", "WEBP")
SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP", re.DOTALL)
SMALL_DIVISOR = 4
QUALITY, EFFORT = 85, 2
STRIP_ROWS = 128
FILTER_REACH = 8
"""How many rows beyond a strip the resampling filter may read."""
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
"""By EXIF orientation."""
DAMAGE = (OSError, SyntaxError, ValueError, EOFError, IndexError, StructError)
"""What Pillow's decoders raise."""
DAMAGED = "The picture is damaged or cut short. Export or download it again."

Conversion = Callable[[Image.Image], Image.Image]

# Pillow's own limit is on the area, and is lower than ours. `decoded` checks each side before it decodes anything.
Image.MAX_IMAGE_PIXELS = None


def is_picture(file: BinaryIO) -> bool:
    start = file.read(12)
    file.seek(0)
    return bool(SIGNATURE.match(start))


def decoded(file: BinaryIO, side: int | None = None, most_area: int = MAX_SOURCE_PIXELS**2) -> Image.Image:
    """The picture, upright and shrunk to fit `side` or the limit for maps. Of an animation, it is the first frame."""
    if not is_picture(file):
        raise Invalid("The picture is not a PNG, WebP or JPEG.")
    with _refusing_damage():
        with Image.open(file, formats=FORMATS) as header:
            width, height = header.size
            if max(width, height) > MAX_SOURCE_PIXELS:
                raise Invalid(
                    f"The picture is {width:,} by {height:,} pixels, and the limit is {MAX_SOURCE_PIXELS:,} a side."
                )
            if width * height > most_area:
                raise Invalid(
                    f"The picture is {width:,} by {height:,} pixels, and the limit is {most_area // 10**6} megapixels."
                )
            # This finds a PNG's damage without the time and memory of decoding it.
            header.verify()
        image: Image.Image = Image.open(file, formats=FORMATS)
        shrink = min(1, (side or MAX_PICTURE_PIXELS) / max(width, height))
        size = max(1, round(width * shrink)), max(1, round(height * shrink))
        image.draft(None, size)
        image.load()
        turn = _turn_upright(image)
        if image.size != size:
            image = _resized(image, size)
    return image if turn is None else image.transpose(turn)


def longest_side(file: BinaryIO) -> int:
    """In pixels, before any shrinking, of a picture that `decoded` has taken."""
    with Image.open(file, formats=FORMATS) as header:
        return max(header.size)


def _turn_upright(image: Image.Image) -> Image.Transpose | None:
    """Damaged EXIF is ignored, as browsers do. Pillow's `exif_transpose` would fail on it."""
    try:
        return UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except DAMAGE:
        return None


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except DAMAGE:
        raise Invalid(DAMAGED) from None


def _resized(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """A strip at a time, since converting and resizing the whole would each take a copy of up to a gigabyte."""
    (width, height), convert = size, to_srgb(image)
    resized, step = Image.new(_mode_for(image), size), image.height / height
    for row in range(0, height, STRIP_ROWS):
        rows = min(STRIP_ROWS, height - row)
        top, bottom = row * step, min((row + rows) * step, image.height)
        first, last = max(0, floor(top) - FILTER_REACH), min(image.height, ceil(bottom) + FILTER_REACH)
        strip = convert(image.crop((0, first, image.width, last)))
        box = 0, top - first, image.width, bottom - first
        resized.paste(strip.resize((width, rows), Image.Resampling.BICUBIC, box), (0, row))
    return resized


def _mode_for(image: Image.Image) -> str:
    return "RGBA" if image.has_transparency_data else "RGB"


def to_srgb(image: Image.Image) -> Conversion:
    """How to turn a part of this picture into 8-bit sRGB, which is what a browser takes a bare WebP to be."""
    mode = _mode_for(image)
    if image.mode.startswith("I"):
        return _from_16_bit_grey
    if (profile := image.info.get("icc_profile")) and image.mode in ("RGB", "RGBA", "CMYK"):
        source = "CMYK" if image.mode == "CMYK" else mode
        try:
            transform = ImageCms.buildTransform(BytesIO(profile), ImageCms.createProfile("sRGB"), source, mode)
        except ImageCms.PyCMSError:
            pass  # Browsers too ignore a profile that they cannot use.
        else:
            return lambda part: transform.apply(part.convert(source))
    return lambda part: part.convert(mode)


def _from_16_bit_grey(part: Image.Image) -> Image.Image:
    """Pillow's own conversion clips at 255, which would leave the picture white."""
    wide = part.convert("I")
    grey = wide.point([value >> 8 for value in range(1 << 16)], "L").convert("RGB")
    if (clear := part.info.get("transparency")) is not None:
        grey.putalpha(wide.point([255 * (value != clear) for value in range(1 << 16)], "L"))
    return grey


def _boxes(size: tuple[int, int]) -> dict[str, tuple[int, int, int, int]]:
    width, height = size
    return {
        f"{column},{row}": (left, top, min(left + TILE_PIXELS, width), min(top + TILE_PIXELS, height))
        for row, top in enumerate(range(0, height, TILE_PIXELS))
        for column, left in enumerate(range(0, width, TILE_PIXELS))
    }


def tiles(image: Image.Image) -> Iterator[Tile]:
    convert, boxes = to_srgb(image), _boxes(image.size)
    return (tile(place, convert(image.crop(box)), len(boxes)) for place, box in boxes.items())


def encoded_afresh(files: Mapping[str, bytes], size: tuple[int, int]) -> Iterator[Tile]:
    """The tiles of a picture that was cut somewhere else."""
    for place, (left, top, right, bottom) in (boxes := _boxes(size)).items():
        with _refusing_damage():
            image = Image.open(BytesIO(files.get(place, b"")), formats=FORMATS)
            if image.size != (right - left, bottom - top):
                raise Invalid(DAMAGED)
            pixels = to_srgb(image)(image)
        yield tile(place, pixels, len(boxes))


def tile(place: str, full: Image.Image, of: int) -> Tile:
    size = ceil(full.width / SMALL_DIVISOR), ceil(full.height / SMALL_DIVISOR)
    return Tile(place, _webp(full), _webp(full.resize(size, Image.Resampling.BOX)), of)


def _webp(image: Image.Image) -> bytes:
    image.info.clear()
    image.save(encoded := BytesIO(), "WEBP", quality=QUALITY, method=EFFORT)
    return encoded.getvalue()
