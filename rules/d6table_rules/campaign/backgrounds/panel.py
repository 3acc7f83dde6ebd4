"""A character's backgrounds, and those that a new one can choose from."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from d6table_rules.campaign.backgrounds.dry_land import may_roll_to_join
from d6table_rules.campaign.backgrounds.entries import BACKGROUNDS, LISTED, Background, Past
from d6table_rules.campaign.backgrounds.taking import obstacle, options
from d6table_rules.campaign.common.entries import catalogue, creation_block, is_new, too_dear
from d6table_rules.engine.game import Game
from d6table_rules.engine.panels import Action, Block, Figure, Row, button
from d6table_rules.model.records import Character


def _offer(game: Game, character: Character, id: str, background: Background) -> Action | str:
    kinds = (False, True) if background.can_be_abandoned else (False,)
    obstacles = {abandoned: obstacle(game, character, id, abandoned=abandoned) for abandoned in kinds}
    if not (ways := [abandoned for abandoned in kinds if not obstacles[abandoned]]):
        return " ".join(dict.fromkeys(filter(None, obstacles.values())))
    if reason := too_dear(game, character, background):
        return reason
    suggested: dict[str, Any] = {"abandoned": ways[0]} if True in ways else {}
    choices, places = [], []
    for pick in background.picks:
        offered = options(game, pick) or []
        for index in range(pick.count):
            places.append(offered)
            choices.append(offered[index if pick.apart else 0] if offered else "")
    if choices:
        suggested["choices"] = choices
    args = {"character": character.id, "background": id}
    return Action("Take", "background.take", args, suggested or None, {"choices": places} if places else {})


def _row(character: Character, id: str, *, current: bool) -> Row:
    background = LISTED[id]
    if not current:
        return Row((background.name, "abandoned"), note=background.text, faint=True)
    abandon = button("Abandon", "background.abandon", character=character.id, background=id)
    cells = background.name, "current" if background.slot else ""
    return Row(cells, (abandon,) if background.can_be_abandoned else (), background.text)


@BACKGROUNDS.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if not character:
        yield catalogue("Backgrounds", LISTED, "CP")
        return
    page = Past.of(game, character)
    rows = tuple(_row(character, id, current=current) for id, current in page.held())
    joining = button("Join a dry mission", "mission.dry", character=character.id)
    yield from creation_block(game, character)
    yield Block(
        "Backgrounds",
        "" if rows else "None yet. One current and one abandoned are free, at creation.",
        (Figure("Hometown", page.town),) if page.hometown else (),
        rows=rows,
        actions=(joining,) if may_roll_to_join(game, character) else (),
    )
    if is_new(game, character):
        yield catalogue("To choose from", LISTED, "CP", partial(_offer, game, character))
