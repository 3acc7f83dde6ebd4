"""What the party remembers of the map: ground, tiles, walls and zones. Only a map with fog needs this file."""

from collections.abc import Iterable, Mapping
from math import ceil, log2

import shapely

from d6table_rules.engine.game import Game
from d6table_rules.engine.map_projection import as_it_looks
from d6table_rules.model.map import Point, Wall
from d6table_rules.model.records import Character, Cover, Landmate, Map
from d6table_rules.model.sight import Fog, Ground, KnownWall, KnownZone, Stretch, cell_of, part_key
from d6table_rules.space.barriers import Barriers, level_of
from d6table_rules.space.boxes import Box
from d6table_rules.space.caches import Cache
from d6table_rules.space.drawing import Drawing
from d6table_rules.space.explored import Blocks, Explored, as_bits, as_text, blocks_inside, tiles_under
from d6table_rules.space.layout import Layout
from d6table_rules.space.layouts import layout
from d6table_rules.space.seen_parts import (
    SPECK,
    SPECK_AREA,
    Outline,
    Span,
    Spans,
    area_of,
    inside,
    is_speck,
    outlines_of,
    seen_in,
    stretch,
    union_of,
)
from d6table_rules.space.vectors import as_points
from d6table_rules.space.views import View
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import Invalid

MOST_CELLS, SMALLEST_CELL = 512, 0.125
LONGEST_STRETCH = 64
"""In segments. A longer wall is sent in pieces, so that seeing more of it does not send it all again."""
WORTH_A_WINDOW = 0.3
"""For a box over more than this share of the map, all the walls are gathered, since those serve for any other."""
_remembered: Cache[tuple[list[KnownWall], Layout]] = Cache(100_000, lambda entry: entry[1].segments + 300)


def follow_map(game: Game, map: Map, was: Map | None, changed: Iterable[str] = ()) -> None:
    """Fit what is remembered to a map that has changed. `was` is the map before, if it had fog.

    `changed` has the ids of the walls in which the two differ.
    """
    cell = max(2.0 ** ceil(log2(max(map.width, map.height) / MOST_CELLS)), SMALLEST_CELL)
    fog = game.get(Fog, "fog") or game.put(Fog(cell=cell))
    if fog.cell != cell:
        blocks = explored_ground(game, map).in_cells_of(cell)
        for ground in game.peek_all(Ground):
            game.remove(ground)
        for id, bits in blocks.items():
            game.put(Ground(id=id, cells=as_text(bits)))
        fog.cell = cell
    if not was or (was.picture, was.width, was.height) != (map.picture, map.width, map.height):
        _count_tiles_again(game, map)
    for id in changed if was else [each.id for each in game.peek_all(KnownWall)]:
        if (known := game.peek(KnownWall, id)) and known.gone == (fits := _fits(known, map.walls.get(id))):
            game.get_or_blank(KnownWall, id).gone = not fits
            fog.outdated = True


def _fits(known: KnownWall, wall: Wall | None) -> bool:
    return wall is not None and all(
        each.end < len(wall.points) - 1 + 1e-9 and each.points == stretch(wall.points, each.start, each.end)
        for each in known.stretches.values()
    )


def explored_ground(game: Game, map: Map, box: Box | None = None) -> Explored:
    def text_of(id: str) -> str | None:
        return ground.cells if (ground := game.peek(Ground, id)) else None

    return Explored(text_of, _fog(game).cell, (map.width, map.height), box)


def is_explored(game: Game, point: Point) -> bool:
    id, bit = cell_of(point, _fog(game).cell)
    return bool((ground := game.peek(Ground, id)) and as_bits(ground.cells) & bit)


def is_remembered_clear(game: Game, map: Map, a: Point, b: Point) -> bool:
    """For a line of sight that is clear: whether it ends on known ground, with nothing remembered in its way."""
    if not is_explored(game, b):
        return False
    near = layout(map.walls).drawing.walls_in(Box.around((a, b)))
    doors = [each for id in near if map.walls[id].open and (each := game.peek(KnownWall, id)) and not each.open]
    return not _in_reach([*doors, *_gone(game).values()], shapely.LineString([a, b]))


def _fog(game: Game) -> Fog:
    fog = game.get(Fog, "fog")
    assert fog
    return fog


def _blocks(game: Game) -> Blocks:
    return {each.id: as_bits(each.cells) for each in game.peek_all(Ground)}


def _gone(game: Game) -> dict[str, KnownWall]:
    fog = game.peek(Fog, "fog")
    return {each.id: each for each in game.peek_all(KnownWall) if each.gone} if fog and fog.outdated else {}


def remembered(game: Game, map: Map, box: Box | None) -> Layout:
    """The walls as the party knows them: all, or at least those that reach into a box."""
    drawing = layout(map.walls).drawing
    if box and (box.right - box.left) * (box.bottom - box.top) < map.width * map.height * WORTH_A_WINDOW:
        near = {id: each for id in drawing.walls_in(box) if (each := game.peek(KnownWall, id))}
        known = list((near | _gone(game)).values())
    else:
        box, known = None, game.peek_all(KnownWall)
    # The key is only a guess. The layout is used again only if it was made from the same known walls.
    if (last := _remembered.get(key := (id(drawing), box))) and last[0] == known:
        return last[1]
    lines = {part: stretch.points for each in known for part, stretch in each.stretches.items()}
    levels = {part: level_of(each.kind, each.open) for each in known for part in each.stretches}
    # Whole walls were picked by the box. Their seen parts are picked by it again, so that the rest changes no path.
    walls = Layout(Barriers(Drawing(lines, box=box), levels))
    return _remembered.put(key, ([each.copy() for each in known], walls))[1]


def see(game: Game, map: Map, view: View) -> None:
    """Remember all that is in one member's view."""
    _learn_ground(game, map, blocks_inside(view.points, _fog(game).cell, (map.width, map.height)))
    if gone := _gone(game):
        _forget_walls_in(game, gone, view.polygon)
    _fog(game).outdated = bool(gone)
    _learn_walls(game, map, seen_in(layout(map.walls).drawing, view))
    if map.zones or game.count(KnownZone):
        _learn_zones(game, map, view.polygon)


def _prepare(game: Game, map: Map, outline: Outline) -> shapely.Geometry:
    """The area of an outline that the GM drew."""
    if shapely.is_empty(area := area_of(outline)):
        raise Invalid("Those points enclose no area.")
    if not game.peek(Fog, "fog"):
        follow_map(game, map, None)
    return area


def reveal(game: Game, map: Map, outline: Outline) -> None:
    area = _prepare(game, map, outline)
    _learn_ground(game, map, _blocks_in(game, map, area))
    _forget_walls_in(game, _gone(game), area)
    _learn_walls(game, map, inside(layout(map.walls).drawing, area))
    _learn_zones(game, map, area)


def cover(game: Game, map: Map, outline: Outline) -> None:
    area = _prepare(game, map, outline)
    for id, bits in _blocks_in(game, map, area).items():
        if ground := game.get(Ground, id):
            if left := as_bits(ground.cells) & ~bits:
                ground.cells = as_text(left)
            else:
                game.remove(ground)
    _count_tiles_again(game, map)
    _forget_walls_in(game, _gone(game), area)
    for id, spans in inside(layout(map.walls).drawing, area).items():
        if (known := game.peek(KnownWall, id)) and not known.gone:
            left_over = _without(map.walls[id], _spans_of(known), spans)
            if stretches := _stretches(id, map.walls[id], left_over, known.stretches):
                game.get_or_blank(KnownWall, id).stretches = stretches
            else:
                game.remove(known)
    for zone in game.all(KnownZone):
        if shapely.intersects(seen := union_of(zone.parts), area):
            zone.parts = outlines_of(shapely.difference(seen, area))
            if not zone.parts:
                game.remove(zone)
    for thing in (*game.all(Character), *game.all(Landmate), *game.all(Cover)):
        if thing.last_seen and (at := thing.last_seen.at) and shapely.intersects(area, shapely.Point(at)):
            thing.last_seen = replace(thing.last_seen, at=None)


def _blocks_in(game: Game, map: Map, area: shapely.Geometry) -> Blocks:
    blocks: dict[str, int] = {}
    for ring in shapely.get_rings(shapely.get_parts(area)):
        for id, bits in blocks_inside(as_points(ring.coords), _fog(game).cell, (map.width, map.height)).items():
            blocks[id] = blocks.get(id, 0) ^ bits
    return {id: bits for id, bits in blocks.items() if bits}


def _learn_ground(game: Game, map: Map, blocks: Blocks) -> None:
    new = {}
    for id, bits in blocks.items():
        old = as_bits(ground.cells) if (ground := game.peek(Ground, id)) else 0
        if (both := old | bits) != old:
            new[id] = bits
            game.put(Ground(id=id, cells=as_text(both)))
    _add_tiles(game, map, new)


def _count_tiles_again(game: Game, map: Map) -> None:
    _fog(game).tiles = ()
    _add_tiles(game, map, _blocks(game))


def _add_tiles(game: Game, map: Map, blocks: Blocks) -> None:
    if map.picture and blocks:
        fog = _fog(game)
        tiles = tiles_under(blocks, fog.cell, (map.width, map.height), map.picture)
        fog.tiles += tuple(sorted(tiles.difference(fog.tiles)))


def _forget_walls_in(game: Game, gone: Mapping[str, KnownWall], area: shapely.Geometry) -> None:
    for known in _in_reach(gone.values(), area):
        game.remove(known)


def _in_reach(walls: Iterable[KnownWall], shape: shapely.Geometry) -> list[KnownWall]:
    """Those that touch a shape, or nearly do. One may come twice."""
    parts = [(known, shapely.LineString(each.points)) for known in walls for each in known.stretches.values()]
    if not parts:
        return []
    return [parts[index][0] for index in shapely.STRtree([line for _, line in parts]).query(shape, "dwithin", SPECK)]


def _learn_walls(game: Game, map: Map, seen: Spans) -> None:
    for id, spans in seen.items():
        wall, known = as_it_looks(map.walls[id]), game.peek(KnownWall, id)
        stretches: Mapping[str, Stretch]
        if not known or known.gone:
            stretches = _stretches(id, wall, spans, {})
        elif not _has(known, spans) and _without(wall, spans, old := _spans_of(known)):
            stretches = _stretches(id, wall, _joined(wall, old + spans), known.stretches)
        elif known.kind != wall.kind or known.open != wall.open:
            stretches = known.stretches
        else:
            continue
        game.put(KnownWall(id=id, kind=wall.kind, open=wall.open, stretches=stretches))


def _has(known: KnownWall, spans: list[Span]) -> bool:
    """Whether one stretch holds all the spans, as is true of most walls in most views."""
    start, end = spans[0][0], spans[-1][1]
    for each in known.stretches.values():  # noqa: SIM110
        if each.start <= start and end <= each.end:
            return True
    return False


def _spans_of(known: KnownWall) -> list[Span]:
    return sorted([(each.start, each.end) for each in known.stretches.values()])


def _without(wall: Wall, spans: list[Span], others: list[Span]) -> list[Span]:
    """What is left of the spans outside the others, but for specks. Both are in order."""
    left = []
    for start, end in spans:
        for low, high in others:
            if low < end and high > start:
                left.append((start, low))
                start = high
        left.append((start, end))
    return [(start, end) for start, end in left if start < end and not is_speck(wall.points, start, end)]


def _joined(wall: Wall, spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and (start <= joined[-1][1] or is_speck(wall.points, joined[-1][1], start)):
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    return joined


def _in_pieces(spans: Iterable[Span]) -> list[Span]:
    pieces = []
    for start, end in spans:
        while (cut := (start // LONGEST_STRETCH + 1) * LONGEST_STRETCH) < end:
            pieces.append((start, cut))
            start = cut
        pieces.append((start, end))
    return pieces


def _stretches(id: str, wall: Wall, spans: list[Span], old: Mapping[str, Stretch]) -> dict[str, Stretch]:
    """A stretch that is as it was keeps its key, and the others take the lowest that are free."""
    wanted, stretches, number = dict.fromkeys(_in_pieces(spans)), {}, 1
    for key, each in old.items():
        if (span := (each.start, each.end)) in wanted:
            stretches[key] = each
            del wanted[span]
    for start, end in wanted:
        while (key := part_key(id, number)) in stretches:
            number += 1
        stretches[key] = Stretch(start, end, stretch(wall.points, start, end))
    return stretches


def _learn_zones(game: Game, map: Map, area: shapely.Geometry) -> None:
    for old in game.peek_all(KnownZone):
        if old.zone != map.zones.get(old.id) and shapely.intersection(union_of(old.parts), area).area >= SPECK_AREA:
            game.remove(old)
    if not map.zones:
        return
    ids, shapes = list(map.zones), [area_of(zone.points) for zone in map.zones.values()]
    for index in sorted(shapely.STRtree(shapes).query(area, "intersects").tolist()):
        id, shape = ids[index], shapes[index]
        zone, known = map.zones[id], game.peek(KnownZone, id)
        parts = known.parts if known and known.zone == zone else ()
        if parts == (zone.points,):
            continue
        before = union_of(parts)
        new = shapely.difference(shapely.intersection(shape, area), before)
        # Outlines are rounded, so a thin rim of what was seen before would count as new each time.
        if new.area < SPECK_AREA + new.length * SPECK / 4:
            continue
        after = shapely.union(before, new).buffer(SPECK / 3, join_style="mitre").buffer(-SPECK / 3, join_style="mitre")
        parts = (zone.points,) if shapely.difference(shape, after).area < SPECK_AREA else outlines_of(after)
        if parts:
            game.put(KnownZone(id=id, zone=zone, parts=parts))
