"""What the sheet says of armour points and stun boxes, whichever module they come from."""

from collections.abc import Iterator
from typing import get_args

from d6table_rules.campaign.common.boxes import ARMOR_A_POINT, PLATING, ArmorKind, Body
from d6table_rules.campaign.common.shared import SHARED
from d6table_rules.engine.game import Game
from d6table_rules.lifecycle.sheet import DETAILS, Detail
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import counted


@SHARED.on(DETAILS)
def _details(game: Game, character: Character) -> Iterator[Detail]:
    body, layers = Body.of(game, character), PLATING.all(game, character)
    for kind in get_args(ArmorKind):
        soft, hard = (
            ARMOR_A_POINT * sum(each.points for each in layers if (each.kind, each.hardened) == (kind, hardened))
            for hardened in (False, True)
        )
        if soft:
            yield Detail("Armour", f"+{max(soft - body.worn.get(kind, 0), 0)} {kind}")
        if hard:
            yield Detail("Armour", f"+{hard} {kind}, hardened")
    if body.stun:
        yield Detail("Now", counted(body.stun, "stun box", "es"))
