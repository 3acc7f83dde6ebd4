"""Reading Universal VTT files and pictures, as the worker process does."""

import json
import struct
import zlib
from base64 import b64encode, encodebytes
from codecs import BOM_UTF8
from io import BytesIO
from itertools import pairwise
from random import Random

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps

from d6table_rules.values.limits import MAX_SEGMENTS
from d6table_rules.values.refusal import Invalid
from d6table_server.pictures import tiling, worker
from d6table_server.pictures.reports import Job
from support.map_files import BLUE, RED, encoded, halves, noise, portal, uvtt, xy
from support.play import Play


def read(data, metres_per_cell=1.0):
    *tiles, contents = worker.read(BytesIO(data), Job("map", metres_per_cell))
    return contents, {tile.place: tile for tile in tiles}


def walls(data, metres_per_cell=1.0):
    return [(wall.kind, *wall.points) for wall in read(data, metres_per_cell)[0].args["walls"]]


def pixel(data, at=(0, 0), place="0,0"):
    return pytest.approx(Image.open(BytesIO(read(data)[1][place].full)).getpixel(at), abs=6)


def test_the_origin_is_taken_from_everything_and_the_size_may_be_fractional():
    file = uvtt(
        [(3, 13), (5, 13)],
        size=(10.5, 8.25),
        origin=(2, 12),
        objects_line_of_sight=[xy((4, 14), (4, 15))],
        portals=[portal((5, 13), (6, 13)), portal((6, 13), (7, 14), closed=False)],
    )
    assert walls(file, 2) == [
        ("wall", (2, 2), (6, 2)),
        ("low", (4, 4), (4, 6)),
        ("door", (6, 2), (8, 2)),
        ("window", (8, 2), (10, 4)),
    ]
    args = read(file, 2)[0].args
    assert (args["width"], args["height"], args["grid"]) == (21, 16.5, 2)


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        pytest.param([(12, 1), (15, 1)], [], id="outside"),
        pytest.param([(10, 1), (15, 1)], [], id="outside but for its end"),
        pytest.param([(-5, 1), (15, 1)], [[(0, 1), (10, 1)]], id="right across"),
        pytest.param([(8, 1), (12, 1), (12, 2), (8, 2)], [[(8, 1), (10, 1)], [(10, 2), (8, 2)]], id="out and back"),
        pytest.param([(0, 0), (10, 0), (10, 8)], [[(0, 0), (10, 0), (10, 8)]], id="along the edge"),
        pytest.param([(1, 1), (1, 1)], [], id="no length"),
        pytest.param([(1, 1)], [], id="one point"),
        pytest.param([(1, 1), (2, 1), (2, 1), (2, 2)], [[(1, 1), (2, 1), (2, 2)]], id="a point twice"),
    ],
)
def test_walls_are_clipped_to_the_picture(line, kept):
    assert walls(uvtt(line)) == [("wall", *points) for points in kept]


@pytest.mark.parametrize(
    ("line", "doors", "kept"),
    [
        pytest.param([(1, 2), (9, 2)], [(4, 5)], [[(1, 2), (4, 2)], [(5, 2), (9, 2)]], id="uncut"),
        pytest.param([(9, 2), (1, 2)], [(4, 5), (5, 6)], [[(9, 2), (6, 2)], [(4, 2), (1, 2)]], id="a double door"),
        pytest.param([(1, 2), (4.5, 2), (9, 2)], [(5, 4)], [[(1, 2), (4, 2)], [(5, 2), (9, 2)]], id="over a joint"),
        pytest.param([(4, 2), (5, 2)], [(4, 5)], [], id="all of it"),
        pytest.param([(1, 2), (4, 2)], [(4, 5)], [[(1, 2), (4, 2)]], id="cut already"),
        pytest.param([(4, 0), (4, 4)], [(4, 5)], [[(4, 0), (4, 4)]], id="a wall across its end"),
        pytest.param([(1, 2.5), (9, 2.5)], [(4, 5)], [[(1, 2.5), (9, 2.5)]], id="a wall beside it"),
        pytest.param([(4, 2), (6, 2.5)], [(4, 5)], [[(4, 2), (6, 2.5)]], id="a wall that leads away from it"),
    ],
)
def test_a_wall_is_cut_under_a_door(line, doors, kept):
    found = walls(uvtt(line, portals=[portal((a, 2), (b, 2)) for a, b in doors]))
    assert found == [("wall", *points) for points in kept] + [("door", (a, 2), (b, 2)) for a, b in doors]


def test_a_door_slightly_off_its_wall_is_moved_into_the_cut():
    assert walls(uvtt([(1, 2), (9, 2)], portals=[portal((4, 2.06), (5, 2.06))]))[-1] == ("door", (4, 2), (5, 2))


POINT = st.tuples(*[st.integers(-8, 48).map(lambda quarters: quarters / 4)] * 2)


@settings(max_examples=60)
@given(st.lists(st.lists(POINT, min_size=2, max_size=5), max_size=4), st.lists(st.tuples(POINT, POINT), max_size=3))
def test_whatever_was_solid_in_the_picture_still_is_and_nothing_else(lines, doors):
    def drawn(polylines):
        segments = [each for line in polylines for each in pairwise(line) if each[0] != each[1]]
        return shapely.MultiLineString(segments).intersection(shapely.box(0, 0, 10, 8))

    found = [points for _, *points in walls(uvtt(*lines, portals=[portal(*each) for each in doors]))]
    before, after = drawn(lines + doors), drawn(found)
    assert before.difference(after.buffer(0.11)).length == after.difference(before.buffer(0.11)).length == 0
    assert all(0 <= x <= 10 and 0 <= y <= 8 for points in found for x, y in points)


PICTURE = noise(40, 30)
WITH_PICTURE = uvtt([(1, 1), (2, 2)], picture=PICTURE)


def changed(**fields):
    return json.dumps(json.loads(WITH_PICTURE) | fields).encode()


@pytest.mark.parametrize(
    "file",
    [
        pytest.param(BOM_UTF8 + WITH_PICTURE.replace(b"\n", b"\r\n"), id="saved on Windows"),
        pytest.param(WITH_PICTURE.replace(b"/", b"\\/").replace(b"+", b"\\u002B"), id="escapes in the base64"),
        pytest.param(changed(image=encodebytes(PICTURE).decode()), id="base64 in lines"),
        pytest.param(changed(image=b64encode(PICTURE + b"\0").decode().rstrip("=")), id="base64 without padding"),
        pytest.param(changed(image=f"data:image/png;base64,{b64encode(PICTURE).decode()}"), id="a data URL"),
        pytest.param(changed(format=1.0, portals=None, lights=[{"range": 5}], software="x"), id="another tool's"),
    ],
)
def test_the_same_map_written_another_way(file):
    assert read(file) == read(WITH_PICTURE)


@pytest.mark.parametrize(
    ("fields", "note"), [({}, "no picture"), ({"image": ""}, "no picture"), ({"image": "Dock 4.webp"}, "'Dock 4.webp'")]
)
def test_the_walls_are_read_without_a_picture(fields, note):
    contents, tiles = read(uvtt([(1, 1), (2, 2)], **fields))
    assert (len(contents.args["walls"]), contents.pixels, tiles) == (1, None, {})
    assert note in contents.note


def png_header(width, height):
    """A PNG that claims a size, and has next to no pixels."""
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0), b"IDAT" + zlib.compress(b"\0"), b"IEND"]
    framed = (struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def zigzag(segments):
    return [(number % 2, number / 4000) for number in range(segments + 1)]


REFUSED = {
    "text": (lambda: b"Session notes", "not a map"),
    "a GIF": (lambda: encoded(halves(8, 8), "GIF"), "not a map"),
    "a list": (lambda: b"[1, 2]", "not a map"),
    "other JSON": (lambda: b'{"name": "Kestrel"}', "no resolution"),
    "UTF-16": (lambda: uvtt().decode().encode("utf-16"), "UTF-16"),
    "a stray comma": (lambda: b'{\n"resolution": {},,\n}', "line 2"),
    "deep nesting": (lambda: b'{"a":' * 5000 + b"1" + b"}" * 5000, "not valid JSON"),
    "a word for a number": (lambda: uvtt([(1, 1), ("east", 2)]), r"line_of_sight\[0\]\[1\].x"),
    "NaN": (lambda: uvtt([(1, 1), ("NaN", 2)]), r"line_of_sight\[0\]\[1\].x"),
    "no size": (lambda: uvtt(size=(0, 8)), "more than 0"),
    "too wide": (lambda: uvtt(size=(20_000, 8)), "at most 10,000 m"),
    "too many walls": (lambda: uvtt(zigzag(MAX_SEGMENTS + 1)), "20,001 wall segments, and the limit is 20,000"),
    "too much JSON": (lambda: b'{"lights": [' + b"[]," * 3_000_000 + b"[]]}", "limit is 8 MB"),
    "an image that is not one": (lambda: uvtt(picture=b"<svg/>" * 300), "not a PNG, WebP or JPEG"),
    "a decompression bomb": (lambda: png_header(100_000, 100_000), "100,000 by 100,000 pixels"),
    "a bomb in a map": (lambda: uvtt(picture=png_header(16_385, 1)), "limit is 16,384"),
}


@pytest.mark.parametrize(("make", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_the_cause(make, cause):
    with pytest.raises(Invalid, match=cause):
        read(make())


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", None])
def test_a_file_cut_short_anywhere_is_said_to_be(format):
    file = encoded(Image.open(BytesIO(PICTURE)), format) if format else WITH_PICTURE
    for length in range(16, len(file) - 16, 23):
        with pytest.raises(Invalid, match="cut short"):
            read(file[:length])


@pytest.mark.parametrize(("origin", "corner"), [((2, 12), None), ((2.25, -0.5), [0.75, 0.5])])
def test_the_grid_keeps_to_the_pictures_lines_when_it_was_cropped_between_them(origin, corner):
    play = Play()
    play.do("map.import", **read(uvtt(origin=origin))[0].args)
    assert play.state("spectator")["map"].get("grid_origin") == corner
    play.do("map.scale", factor=2)
    assert play.state("spectator")["map"].get("grid_origin") == (corner and [1.5, 1])


def test_walls_outside_a_cropped_picture_do_not_count_towards_the_limit():
    assert len(walls(uvtt(zigzag(MAX_SEGMENTS + 1), [(3, 1), (4, 1)], origin=(2, 0)))) == 1


def test_tiles_are_512_pixels_in_a_full_and_a_small_size():
    contents, tiles = read(file := encoded(halves(1030, 513)))
    sizes = {
        place: [Image.open(BytesIO(each)).size for each in (tile.full, tile.small)] for place, tile in tiles.items()
    }
    assert (contents.pixels, len(sizes)) == ((1030, 513), 6)
    assert (sizes["1,0"], sizes["2,1"]) == ([(512, 512), (128, 128)], [(6, 1), (2, 1)])
    assert [pixel(file), pixel(file, (500, 0), "1,0")] == [RED, BLUE]


def turned(image, format):
    """As a camera held on its side saves it: to be shown a quarter turn clockwise."""
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "the-gm's-address"
    return encoded(image, format, exif=exif)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
def test_a_photograph_is_turned_upright_and_loses_its_metadata(format):
    contents, tiles = read(file := turned(halves(64, 32), format) + b"<script>")
    assert contents.pixels == (32, 64)
    assert [pixel(file, (16, 4)), pixel(file, (16, 60))] == [RED, BLUE]
    assert not any(mark in tiles["0,0"].full for mark in (b"address", b"script", b"EXIF"))


def test_a_large_picture_is_kept_smaller(monkeypatch):
    assert read(encoded(halves(16_384, 4)))[0].pixels == (8_192, 2)
    monkeypatch.setattr(tiling, "MAX_PICTURE_PIXELS", 256)
    assert read(turned(halves(700, 350), "JPEG"))[0].pixels == (128, 256)
    ramp = encoded(Image.linear_gradient("L").resize((20, 700)))
    assert [pixel(ramp, (3, y)) for y in (0, 127, 128, 255)] == [(y, y, y) for y in (0, 127, 128, 255)]


@pytest.mark.parametrize("pixels", [8_000, 16_000])
def test_a_plain_picture_has_100_of_its_own_pixels_a_cell_however_small_it_is_kept(pixels):
    assert read(encoded(halves(pixels, 4)))[0].args["width"] == pixels / 100


def palette_with_a_clear_colour():
    image = Image.new("P", (8, 8), 1)
    image.putpalette([*RED, *BLUE])
    return encoded(image, transparency=1)


def swapped_profile():
    """sRGB with its red and blue primaries exchanged."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")


COLOURS = {
    "half transparent": (lambda: encoded(Image.new("RGBA", (8, 8), (*RED, 128))), (*RED, 128)),
    "grey with alpha": (lambda: encoded(Image.new("LA", (8, 8), (90, 128))), (90, 90, 90, 128)),
    "CMYK": (lambda: encoded(Image.new("CMYK", (8, 8), (55, 225, 225, 0)), "JPEG"), RED),
    "16-bit grey": (lambda: encoded(Image.new("I;16", (8, 8), 0x4000)), (64, 64, 64)),
    "1-bit": (lambda: encoded(Image.new("1", (8, 8), 1)), (255, 255, 255)),
    "a colour profile": (lambda: encoded(Image.new("RGB", (8, 8), RED), icc_profile=swapped_profile()), BLUE),
    "a broken profile": (lambda: encoded(Image.new("RGB", (8, 8), RED), icc_profile=b"nonsense"), RED),
}


@pytest.mark.parametrize(("make", "colour"), COLOURS.values(), ids=COLOURS)
def test_colours_come_out_as_a_browser_shows_them(make, colour):
    assert pixel(make()) == colour


def test_a_palette_keeps_its_transparency():
    assert Image.open(BytesIO(read(palette_with_a_clear_colour())[1]["0,0"].full)).getpixel((0, 0))[3] == 0


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_turned_as_pillow_would(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    file = encoded(Image.open(BytesIO(PICTURE)), exif=exif)
    assert tiling.decoded(BytesIO(file)).tobytes() == ImageOps.exif_transpose(Image.open(BytesIO(file))).tobytes()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", None])
def test_a_corrupted_file_is_read_or_refused(format):
    file = turned(halves(16, 16), format) if format else uvtt([(1, 2), (9, 2)], portals=[portal((4, 2), (5, 2))])
    random, refused = Random(1), 0
    for _ in range(60):
        damaged = bytearray(file)
        damaged[random.randrange(len(file))] = random.randrange(64)
        try:
            read(bytes(damaged))
        except Invalid:
            refused += 1
    assert refused
