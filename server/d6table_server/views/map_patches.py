"""The patch that one change makes to the state's `map`. It costs what changed, however large the map is."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TypeVar

from d6table_protocol.patches import diff
from d6table_rules.engine.game import Game
from d6table_rules.engine.map_projection import View, frame_view, map_for, merge_at, share, wall_view, zone_view
from d6table_rules.engine.state import Difference
from d6table_rules.model.records import Map
from d6table_rules.model.sight import Fog

T = TypeVar("T")


def map_patch(game: Game, differences: Iterable[Difference], *, gm: bool) -> View | None:
    """`differences` are those to the map and the party's sight. The patch is None if the map is gone."""
    was, now = game.state.get(Map, "map"), game.map
    if not (was and now) or was.fog != now.fog or (now.fog and not game.state.get(Fog, "fog")):
        whole: View | None = diff(map_for(game.state, gm=gm) or {}, map_for(game, gm=gm) or {})
        return None if was and not now else whole
    patch: View = {}
    if any(type(before or after) in (Map, Fog) for before, after, _ in differences):
        patch = diff(frame_view(game.state, gm=gm), frame_view(game, gm=gm))
    if gm or not now.fog:
        if walls := _entries_patch(was.walls, now.walls, partial(wall_view, gm=gm)):
            patch["walls"] = walls
        if zones := _entries_patch(was.zones, now.zones, zone_view):
            patch["zones"] = zones
    if now.fog:
        for before, after, _ in differences:
            (old_path, old), (path, new) = share(before, gm=gm), share(after, gm=gm)
            if old != new:
                merge_at(patch, path or old_path, diff(old, new))
    return patch


def _entries_patch(before: Mapping[str, T], after: Mapping[str, T], view: Callable[[T], View]) -> View:
    if before is after:
        return {}
    changed = [id for id, each in after.items() if before.get(id) is not each] + list(before.keys() - after.keys())
    patch: View = diff(*({id: view(side[id]) for id in changed if id in side} for side in (before, after)))
    return patch
