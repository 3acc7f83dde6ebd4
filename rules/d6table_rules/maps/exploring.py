"""What the party remembers of the map: ground, tiles, walls and zones. Only a map with fog needs this file."""

from collections.abc import Iterable, Mapping
from itertools import count, pairwise
from math import ceil, log2

import shapely

from d6table_rules.engine.game import Game
from d6table_rules.engine.map_projection import as_it_looks, changed_ids
from d6table_rules.model.map import Point, Wall
from d6table_rules.model.records import Character, Cover, Landmate, Map
from d6table_rules.model.sight import Fog, Ground, KnownWall, KnownZone, Stretch, cell_of, part_key
from d6table_rules.space.barriers import Barriers
from d6table_rules.space.boxes import Box
from d6table_rules.space.explored import Blocks, Explored, as_bits, as_text, blocks_inside, tiles_under
from d6table_rules.space.layout import Layout
from d6table_rules.space.layouts import Cache, Contents
from d6table_rules.space.seen_parts import (
    SPECK,
    SPECK_AREA,
    Outline,
    Span,
    Spans,
    area_of,
    is_speck,
    outlines_of,
    segments,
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
_remembered: Cache[Layout] = Cache(100_000, lambda layout: layout.segments + 300)


def follow_map(game: Game, map: Map, was: Map | None) -> None:
    """Fit what is remembered to a map that has changed. `was` is the map before, if it had fog."""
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
    for id in changed_ids(was.walls, map.walls) if was else [each.id for each in game.peek_all(KnownWall)]:
        if (known := game.peek(KnownWall, id)) and known.gone == (fits := _fits(known, map.walls.get(id))):
            game.get_or_blank(KnownWall, id).gone = not fits
            fog.outdated = True


def _fits(known: KnownWall, wall: Wall | None) -> bool:
    return wall is not None and all(
        each.end < len(wall.points) - 1 + 1e-9 and each.points == stretch(wall.points, each.start, each.end)
        for each in known.stretches.values()
    )


def explored_ground(game: Game, map: Map) -> Explored:
    return Explored(_blocks(game), _fog(game).cell, (map.width, map.height))


def is_explored(game: Game, point: Point) -> bool:
    id, bit = cell_of(point, _fog(game).cell)
    return bool((ground := game.peek(Ground, id)) and as_bits(ground.cells) & bit)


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
    known: Iterable[KnownWall | None] = game.peek_all(KnownWall)
    if box:
        known = [*(game.peek(KnownWall, id) for id in segments(map.walls).walls_in(box)), *_gone(game).values()]
    looks = {each.id: (each.kind, each.open, each.stretches) for each in known if each}

    def build() -> Layout:
        parts = ((key, each, kind, open) for kind, open, some in looks.values() for key, each in some.items())
        return Layout(Barriers({key: Wall(each.points, kind, open) for key, each, kind, open in parts}))

    return _remembered.get(Contents(looks), build)


def see(game: Game, map: Map, view: View) -> None:
    """Remember all that is in one member's view."""
    _learn_ground(game, map, blocks_inside(view.points, _fog(game).cell, (map.width, map.height)))
    if gone := _gone(game):
        _forget_walls_in(game, gone, view.polygon)
    _fog(game).outdated = bool(gone)
    _learn_walls(game, map, segments(map.walls).seen_from(view.viewer, view.points))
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
    _learn_walls(game, map, segments(map.walls).inside(area))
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
    for id, spans in segments(map.walls).inside(area).items():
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
        if thing.last_seen and (at := thing.last_seen.at) and shapely.intersects_xy(area, *at):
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
        if bits & ~old:
            new[id] = bits & ~old
            game.put(Ground(id=id, cells=as_text(old | bits)))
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
    parts = [(known, shapely.LineString(each.points)) for known in gone.values() for each in known.stretches.values()]
    if parts:
        for index in shapely.STRtree([line for _, line in parts]).query(area, "dwithin", SPECK).tolist():
            game.remove(parts[index][0])


def _learn_walls(game: Game, map: Map, seen: Spans) -> None:
    for id, spans in seen.items():
        wall, known = as_it_looks(map.walls[id]), game.peek(KnownWall, id)
        if known and not known.gone:
            stretches, old = known.stretches, _spans_of(known)
            if spans != old and _without(wall, spans, old):
                stretches = _stretches(id, wall, _joined(wall, old + spans), stretches)
            elif (known.kind, known.open) == (wall.kind, wall.open):
                continue
        else:
            stretches = _stretches(id, wall, spans, {})
        game.put(KnownWall(id=id, kind=wall.kind, open=wall.open, stretches=stretches))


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


def _in_pieces(spans: Iterable[Span]) -> Iterable[Span]:
    for start, end in spans:
        first_cut = (int(start) // LONGEST_STRETCH + 1) * LONGEST_STRETCH
        yield from pairwise((start, *map(float, range(first_cut, ceil(end), LONGEST_STRETCH)), end))


def _stretches(id: str, wall: Wall, spans: list[Span], old: Mapping[str, Stretch]) -> dict[str, Stretch]:
    """A stretch that is as it was keeps its key, and the others take the lowest that are free."""
    wanted = dict.fromkeys(_in_pieces(spans))
    stretches = {key: each for key, each in old.items() if (each.start, each.end) in wanted}
    for each in stretches.values():
        del wanted[each.start, each.end]
    keys = (key for number in count(1) if (key := part_key(id, number)) not in stretches)
    for start, end in wanted:
        stretches[next(keys)] = Stretch(start, end, stretch(wall.points, start, end))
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
