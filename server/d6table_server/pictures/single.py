"""Pictures that are kept in one piece: portraits, and those on a journal's pages."""

from typing import BinaryIO

from PIL import Image, ImageOps

from d6table_server.pictures import tiling
from d6table_server.pictures.limits import MAX_SINGLE_AREA, PAGE_PICTURE_PIXELS, PORTRAIT_PIXELS
from d6table_server.pictures.reports import Tile

FACE = 0.5, 0.2
"""Where a square is cut from. In a tall picture the face is usually near the top."""


def portrait(file: BinaryIO) -> Tile:
    image = _decoded(file)
    side = min(PORTRAIT_PIXELS, *image.size)
    return tiling.tile("portrait", ImageOps.fit(image, (side, side), Image.Resampling.LANCZOS, centering=FACE), 1)


def picture(file: BinaryIO, place: str = "picture", of: int = 1) -> Tile:
    return tiling.tile(place, _decoded(file), of)


def _decoded(file: BinaryIO) -> Image.Image:
    image = tiling.decoded(file, PAGE_PICTURE_PIXELS, MAX_SINGLE_AREA)
    return tiling.to_srgb(image)(image)
