"""The factions as a member or the GM sees them."""

from collections.abc import Iterator
from typing import Any, get_args

from d6table_rules.campaign.common.shared import present
from d6table_rules.campaign.factions.goods import can_return
from d6table_rules.campaign.factions.growth import PLAIN_ACTIONS
from d6table_rules.campaign.factions.roster import FACTIONS, Attribute, Faction, Skill, known_factions
from d6table_rules.engine.game import Game
from d6table_rules.engine.panels import Action, Block, Figure, Row, button, form, stored
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import dollars, title
from d6table_rules.values.copies import replace


def _actions(faction: Faction, character: Character | None) -> Iterator[Action]:
    yield form("Members", "faction.member", "character", "role", faction=faction.id)
    if not character or character.id not in faction.members or character.wound_state == "dead":
        return
    who: dict[str, Any] = {"character": character.id, "faction": faction.id}
    if character.id in faction.leaders and faction.actions:
        for action in PLAIN_ACTIONS:
            if action != "create-income" or faction.ratings["income"]:
                yield button(title(action), "faction.act", action=action, **who)
        yield form("Increase Attribute", "faction.act", "attribute", action="increase-attribute", **who)
    yield form("Ask", "faction.ask", "advantage", "item", "sell", "tn", "where", "rival_gang", **who)
    yield form("Donate", "faction.donate", "money", "item", "count", **who)
    yield form("Train", "faction.train", "skill", "points", **who)


def _rows(game: Game, faction: Faction) -> Iterator[Row]:
    for member in filter(game.sees, present(game, faction.members)):
        yield Row((game.name(member), "leader" if member.id in faction.leaders else "member"))
    for id, item in faction.loans:
        if (borrower := game.get(Character, id)) and game.sees(borrower):
            back = button("Return", "faction.return", character=id, faction=faction.id, item=item)
            actions = (back,) if can_return(game, borrower, item) else ()
            yield Row((title(item), f"lent to {game.name(borrower)}"), actions)


def _sheet(game: Game, faction: Faction, character: Character | None) -> Iterator[Block]:
    figures = (
        stored("Actions left", faction, "actions", max(faction.ratings["intelligence"], faction.actions)),
        replace(stored("Fund", faction, "fund"), value=f"{dollars(faction.fund)} of {dollars(faction.income_price)}"),
        stored("Towards Magic", faction, "credit", faction.grade_cost),
        stored("Goods found", faction, "goods"),
        Figure("Free lifestyle", title(faction.lifestyle)),
    )
    rows, actions = tuple(_rows(game, faction)), tuple(_actions(faction, character))
    yield Block(faction.name, figures=figures, rows=rows, actions=actions)
    for heading, ratings in (("attributes", get_args(Attribute)), ("skills", get_args(Skill))):
        yield Block(
            f"{faction.name}: {heading}",
            figures=tuple(stored(title(each), faction, f"ratings.{each}") for each in ratings),
        )


@FACTIONS.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    known = known_factions(game)
    for faction in known:
        yield from _sheet(game, faction, character)
    if game.is_gm or not known:
        action = form("New faction", "faction.create", "name", "leaders", "members", "ratings")
        yield Block("Factions", "A faction is known only to its members and the GM.", actions=(action,))
