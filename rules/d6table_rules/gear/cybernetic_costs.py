"""What implants, limbs and full bodies cost to buy, and in monthly upkeep."""

from d6table_rules.catalog.entries import PartModel, Step
from d6table_rules.characters.body_points import LACING
from d6table_rules.engine.game import Game
from d6table_rules.gear.part_ratings import LADDERS, price_step
from d6table_rules.model.records import Character, Implant, Part
from d6table_rules.values.copies import replace


def _monthly(cost: int, listed: int | None) -> int:
    return cost // 100 if listed is None else listed


def part_share(model: PartModel, amount: int) -> int:
    """The price lists are for a pair of legs, so a single leg costs half."""
    return amount // 2 if model == "cyber-leg" else amount


def _price_steps(game: Game, part: Part) -> list[Step]:
    return [price_step(game, part.model, *each) for each in part.ratings.items() if each[0] in LADDERS[part.model]]


def list_price(game: Game, fitted: Implant | Part) -> int:
    if isinstance(fitted, Part):
        return part_share(fitted.model, sum(step.cost for step in _price_steps(game, fitted)))
    model = game.catalog.implants[fitted.model]
    price = model.ratings.get(str(fitted.rating), model.cost)
    return price // 2 if fitted.housing == "goggles" else price


def listed_upkeep(game: Game, fitted: Implant | Part) -> int:
    """The monthly upkeep before any maintenance contract. Where the catalogue lists none, it is 1% of the price."""
    if isinstance(fitted, Part):
        return part_share(fitted.model, sum(_monthly(step.cost, step.upkeep) for step in _price_steps(game, fitted)))
    if fitted.included or fitted.housing == "goggles":
        return 0
    return _monthly(list_price(game, fitted), game.catalog.implants[fitted.model].upkeep)


def own_upkeep(game: Game, fitted: Implant | Part) -> int:
    """The monthly upkeep that the character pays, after any maintenance contract."""
    return max(listed_upkeep(game, fitted) - fitted.covered, 0)


def upkeep(game: Game, character: Character) -> int:
    fitted: list[Implant | Part] = [*character.parts.values(), *character.implants.values()]
    return sum(own_upkeep(game, each) for each in fitted)


def set_contract(game: Game, character: Character, *, covered: bool = True) -> None:
    """Start or end a maintenance contract. It covers today's upkeep, and no later addition or upgrade."""
    character.implants = {
        key: replace(each, covered=listed_upkeep(game, each) * covered) for key, each in character.implants.items()
    }
    character.parts = {
        key: replace(each, covered=listed_upkeep(game, each) * covered) for key, each in character.parts.items()
    }


def lacing_price(game: Game, natural: int, laced: int) -> int:
    return game.catalog.implants[LACING].cost * sum(range(natural + 1, laced + 1))
