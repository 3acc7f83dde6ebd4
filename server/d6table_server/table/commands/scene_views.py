"""What the GM's page draws of an encounter that is open backstage."""

from typing import Any

from d6table_protocol.messages import Map
from d6table_rules.engine.backstage import OF_A_SCENE, find_encounter, game_in, scene_state, state_with
from d6table_rules.engine.game import Game
from d6table_rules.engine.projection import state_for
from d6table_rules.engine.revisions import read_revision
from d6table_rules.engine.rule import query
from d6table_rules.engine.state import State
from d6table_rules.gm.encounters import WithEncounter
from d6table_rules.values.bounded import Ref, Value
from d6table_server.views.patches import Patcher

SHOWN = ("characters", "landmates", "cover", "map", "pins", "modules")


class ViewEncounter(WithEncounter, kw_only=True):
    since: Ref | None = None
    """A `revision` that the sender has."""


class EncounterView(Value):
    revision: str
    state: dict[str, Any] | None = None
    """Its `characters`, `landmates`, `cover`, `map`, `pins` and `modules`, as a table's state has them."""
    patch: dict[str, Any] | None = None
    """In place of `state`, if `since` was given."""


def _patch(game: Game, before: State, after: State) -> Map:
    draft = game_in(game, before)
    for kind in [kind for kind in before.maps | after.maps if issubclass(kind, OF_A_SCENE)]:
        old, new = before.maps[kind], after.maps[kind]
        for id in old.keys() - new.keys():
            draft.remove(old[id])
        for id, record in new.items():
            if record is not old.get(id):
                draft.put(record)
    return Patcher(draft, draft.finish()).patch_for(game.viewer)


@query("encounter.view", "gm")
def view(game: Game, args: ViewEncounter) -> EncounterView:
    """An encounter's scene. Ask again, with `since`, whenever its `revision` in the table's state changes."""
    encounter = find_encounter(game, args.encounter)
    before = state_with(game.state, read_revision(game.state.shelf, args.since).records) if args.since else None
    scene = scene_state(game.state, encounter)
    if before:
        return EncounterView(encounter.revision, patch=_patch(game, before, scene))
    return EncounterView(encounter.revision, {k: v for k, v in state_for(game.viewer, scene).items() if k in SHOWN})
