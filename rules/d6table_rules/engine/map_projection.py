"""What a seat may know of the map. There are two views of it, the GM's and the party's.

The state's `map` is put together from several records, each of which has a share of it.
"""

from typing import Any

from d6table_rules.engine.state import Records
from d6table_rules.model.map import DOORS, Point, Wall, Zone
from d6table_rules.model.records import Map, Record
from d6table_rules.model.sight import Fog, Ground, KnownWall, KnownZone, Lookout, part_key

View = dict[str, Any]


def as_it_looks(wall: Wall) -> Wall:
    """A lock does not show, and a secret door passes for a wall until it is open."""
    if wall.kind == "secret-door":
        return Wall(wall.points, "door" if wall.open else "wall", wall.open)
    return Wall(wall.points, wall.kind, wall.open) if wall.locked else wall


def wall_view(wall: Wall, *, gm: bool) -> View:
    wall = wall if gm else as_it_looks(wall)
    shown = _plain_view(wall.points, wall)
    return shown | {"locked": wall.locked} if gm and wall.kind in DOORS else shown


def _plain_view(points: tuple[Point, ...], like: Wall | KnownWall) -> View:
    shown: View = {"points": points, "kind": like.kind}
    if like.kind in DOORS:
        shown["open"] = like.open
    return shown


def zone_view(zone: Zone) -> View:
    return {"points": zone.points, "situation": zone.situation}


def frame_view(records: Records, *, gm: bool) -> View:
    """The map's size and picture, and whatever else is in no collection."""
    map, fog = records.get(Map, "map"), records.get(Fog, "fog")
    assert map
    shown: View = {"width": map.width, "height": map.height, "fog": map.fog}
    if map.grid:
        shown["grid"] = map.grid
    if map.grid_origin:
        shown["grid_origin"] = map.grid_origin
    if map.source:
        shown["source"] = map.source
    if gm and map.entrance:
        shown["entrance"] = map.entrance
    if picture := map.picture:
        tiles = picture.tiles
        if map.fog and not gm:
            tiles = {tile: tiles[tile] for tile in (fog.tiles if fog else ()) if tile in tiles}
        shown["picture"] = {"width": picture.width, "height": picture.height, "tiles": tiles}
    if map.fog and fog:
        shown["seen"] = {"cell": fog.cell}
    return shown


def share(record: Record | None) -> tuple[tuple[str, ...], View]:
    """The collection in the party's `map` that a record of the party's sight has entries in, and those entries."""
    match record:
        case Lookout():
            return ("sight",), {record.id: record.outline}
        case Ground():
            return ("seen", "blocks"), {record.id: record.cells}
        case KnownWall():
            collection = "walls"
            parts = {key: _plain_view(each.points, record) for key, each in record.stretches.items()}
        case KnownZone():
            collection = "zones"
            parts = {
                part_key(record.id, number): zone_view(Zone(points, record.zone.situation))
                for number, points in enumerate(record.parts, 1)
            }
        case _:
            return (), {}
    for key, part in parts.items():
        if key != record.id:
            part["of"] = record.id
    return (collection,), parts


def add_sight(into: View, sight: View, *, gm: bool) -> None:
    """Add the shares of sight records to a map, or to a patch. The GM has the party's walls and zones apart."""
    for collection, entries in sight.items():
        merge_at(into, ("party", collection) if gm and collection in ("walls", "zones") else (collection,), entries)


def merge_at(into: View, path: tuple[str, ...], entries: View) -> None:
    for key in path:
        into = into.setdefault(key, {})
    into |= entries


def map_for(records: Records, *, gm: bool) -> View | None:
    if not (map := records.get(Map, "map")):
        return None
    shown: View = frame_view(records, gm=gm) | {"walls": {}, "zones": {}}
    if gm or not map.fog:
        shown["walls"] = {id: wall_view(wall, gm=gm) for id, wall in map.walls.items()}
        shown["zones"] = {id: zone_view(zone) for id, zone in map.zones.items()}
    if "seen" in shown:
        sight: View = {"sight": {}, "seen": {"blocks": {}}, "walls": {}, "zones": {}}
        for kind in (Lookout, Ground, KnownWall, KnownZone):
            for record in records.all(kind):
                merge_at(sight, *share(record))
        add_sight(shown, sight, gm=gm)
    return shown
