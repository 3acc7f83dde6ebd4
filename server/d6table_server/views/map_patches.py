"""The patch that one change makes to the state's `map`. It costs what changed, however large the map is."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from d6table_protocol.patches import diff
from d6table_rules.engine.game import Game
from d6table_rules.engine.map_projection import (
    View,
    add_sight,
    frame_view,
    map_for,
    merge_at,
    share,
    wall_view,
    zone_view,
)
from d6table_rules.engine.state import Difference
from d6table_rules.model.records import Map
from d6table_rules.model.sight import Fog
from d6table_rules.space.changes import changed_ids

T = TypeVar("T")


def map_patches(game: Game, differences: Sequence[Difference]) -> tuple[View | None, ...]:
    """The party's patch and the GM's, from the differences to the map and to sight. None removes the map."""
    was, now = game.state.get(Map, "map"), game.map
    if not now:
        return (None, None) if was else ({}, {})
    if not was or was.fog != now.fog or (now.fog and not game.state.get(Fog, "fog")):
        return tuple(diff(map_for(game.state, gm=gm), map_for(game, gm=gm)) for gm in (False, True))
    sight: View = {}
    for before, after, _ in differences if now.fog else ():
        (old_path, old), (path, new) = share(before), share(after)
        if old != new:
            merge_at(sight, path or old_path, diff(old, new) if old else new)
    reframed = any(type(before or after) in (Map, Fog) for before, after, _ in differences)

    def patch_for(*, gm: bool) -> View:
        patch: View = diff(frame_view(game.state, gm=gm), frame_view(game, gm=gm)) if reframed else {}
        if gm or not now.fog:
            if walls := _entries_patch(was.walls, now.walls, partial(wall_view, gm=gm)):
                patch["walls"] = walls
            if zones := _entries_patch(was.zones, now.zones, zone_view):
                patch["zones"] = zones
        add_sight(patch, sight, gm=gm)
        return patch

    return patch_for(gm=False), patch_for(gm=True)


def _entries_patch(before: Mapping[str, T], after: Mapping[str, T], view: Callable[[T], View]) -> View:
    if not (changed := changed_ids(before, after)):
        return {}
    patch: View = diff(*({id: view(side[id]) for id in changed if id in side} for side in (before, after)))
    return patch
