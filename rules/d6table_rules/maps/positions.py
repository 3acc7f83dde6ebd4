"""Where things are on the map, and how much room they take."""

from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.state import Records
from d6table_rules.model.map import Point
from d6table_rules.model.records import Character, Cover, Landmate, Map, Thing
from d6table_rules.space.points import Path

MOVED: Hook[[Thing, Path], None] = Hook()
"""After a move, with the points walked, the start first. Placing a thing gives one point, and taking it off none."""

PERSON_WIDTH, LANDMATE_WIDTH, COVER_WIDTH = 0.6, 1.6, 1.0


def body(records: Records, thing: Thing) -> Thing:
    """What stands on the map for a thing: a pilot's landmate, or else the thing itself."""
    return (isinstance(thing, Character) and thing.landmate and records.get(Landmate, thing.landmate)) or thing


def position(records: Records, thing: Thing) -> Point | None:
    at = body(records, thing).at
    return at if at and records.get(Map, "map") else None


def width(records: Records, thing: Thing) -> float:
    """In metres. A pilot has their landmate's."""
    thing = body(records, thing)
    if isinstance(thing, Character):
        return PERSON_WIDTH if thing.scale == "character" else LANDMATE_WIDTH
    return COVER_WIDTH if isinstance(thing, Cover) else LANDMATE_WIDTH


def on_map(records: Records) -> list[Thing]:
    """All that stands on the map. Pilots aboard are left out."""
    return [each for kind in (Character, Landmate, Cover) for each in records.all(kind) if each.at]
