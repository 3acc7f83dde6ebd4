"""The scores for the GM, and a character's powers for their player."""

from collections.abc import Iterator
from typing import Any

from d6table_rules.campaign.alignment.saints import WISH
from d6table_rules.campaign.alignment.scores import ALIGNMENT, HIGHEST, OPPOSITE, POWERS, PRICE, USES, Alignment
from d6table_rules.campaign.common.declarations import declared, declared_block
from d6table_rules.campaign.common.karma import can_pay
from d6table_rules.campaign.common.shared import is_lead
from d6table_rules.engine.game import Game
from d6table_rules.engine.panels import Action, Block, Row, button, button_or_form, form, stored
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import title


def _scores_block(game: Game) -> Block:
    text = "Only the GM sees the scores."
    if not game.is_gm:
        return Block("Alignment", text)
    rows = []
    for each in game.all(Character):
        if is_lead(game, each) or game.get(Alignment, each.id):
            page = Alignment.of(game, each)
            rows.append(Row((each.name, str(page.saint), str(page.sinner)), bar=(page.saint - page.sinner) / HIGHEST))
    return Block("Alignment", text, columns=("Character", "Saint", "Sinner"), rows=tuple(rows))


def _power_row(game: Game, character: Character, page: Alignment, id: str) -> Row:
    power = POWERS[id]
    args: dict[str, Any] = {"character": character.id, "power": id}
    if id not in page.powers:
        return Row((power.name, "can be learnt"), (button(f"Learn ({PRICE} CP)", "power.learn", **args),), power.text)
    if not page.can_use(id):
        return Row((power.name, "dormant"), note=power.text, faint=True)
    if id not in USES or id in declared(game, character):
        return Row((power.name, "ready"), note=power.text)
    use = button_or_form("Use", "power.use", power.asks, **args)
    return Row((power.name, "ready"), (use,), power.text)


def _wish_actions(game: Game, ally: Character) -> Iterator[Action]:
    """Starting a wish is always offered, since hiding the button would reveal that nobody is a saint."""
    if can_pay(game, ally, POWERS[WISH].karma):
        yield form("Start a saint's wish", "power.use", "target", character=ally.id, power=WISH)
    for saint in game.all(Character):
        if WISH in saint.conditions and saint.id != ally.id and game.sees(saint):
            asked = "karma", "dice", "pool", "boxes"
            yield form(f"Lend to {game.name(saint)}", "wish.lend", *asked, character=ally.id, saint=saint.id)


@ALIGNMENT.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if not character:
        yield _scores_block(game)
        return
    page = Alignment.of(game, character)
    if game.is_gm:
        figures = tuple(stored(title(side), page, side, HIGHEST) for side in OPPOSITE)
        shift = form("Shift", "alignment.add", "side", "points", "only", character=character.id)
        yield Block("Scores", "No player sees these.", figures, actions=(shift,))
    rows = tuple(_power_row(game, character, page, id) for id in POWERS if id in page.powers or id in page.within_reach)
    yield Block(
        "Powers", "" if rows else "None is within reach.", rows=rows, actions=tuple(_wish_actions(game, character))
    )
    yield from declared_block(game, character)
