"""Takes a rehearsal's scene from a table."""

from d6table_rules.tactics.rehearsal_scene import CastChanges, Scene, set_scene
from d6table_server.fair_dice.dice_streams import Seal
from d6table_server.rehearsals.dice import dice_for_scene
from d6table_server.table.table import Table


def scene_of(table: Table, encounter: str | None, changes: CastChanges) -> Scene:
    """The table must be one that nobody is playing at meanwhile, such as one just loaded from the store."""
    scene = set_scene(table.state, dice_for_scene(), encounter, changes)
    scene.records = tuple(each for each in scene.records if type(each) is not Seal)
    return scene
