"""The ratings of a limb or a full body: their names, and the price list (ladder) for each."""

from collections.abc import Mapping
from typing import get_args

from d6table_rules.catalog.entries import PartModel, Rating, Step
from d6table_rules.engine.game import Game
from d6table_rules.values.bounded import MINUS, PHYSICAL, title
from d6table_rules.values.refusal import AgainstRules

LIMB: dict[Rating, str] = {each: f"limb-{each}" for each in ("strength", "dexterity", "armor", "durability")}
LADDERS: dict[PartModel, dict[Rating, str]] = {
    "cyber-arm": LIMB,
    "cyber-leg": LIMB | {"jump": "limb-jump"},
    "cyber-legs": LIMB | {"jump": "limb-jump"},
    "full-body": {
        "strength": "body-strength",
        "dexterity": "body-dexterity",
        "constitution": "body-constitution",
        "armor": "body-armor",
        "body_points": "body-base-hp",
        "jump": "limb-jump",
    },
}
RATING_NAMES: dict[Rating, str] = {"armor": "Armour", "body_points": "Base Body Points"}


def rating_name(rating: Rating) -> str:
    return RATING_NAMES.get(rating, title(rating))


def rating_text(rating: Rating, value: int) -> str:
    if rating == "jump":
        return f"{value:+}D".replace("-", MINUS)
    return f"{value}D" if rating in PHYSICAL else str(value)


def rating_texts(ratings: Mapping[Rating, int]) -> list[str]:
    return [f"{rating_name(each)} {rating_text(each, ratings[each])}" for each in get_args(Rating) if each in ratings]


def price_step(game: Game, model: PartModel, rating: Rating, value: int) -> Step:
    """The price list's step for a rating. A GM may set a value between two steps, which is priced as the higher."""
    steps = game.catalog.ladders[LADDERS[model][rating]].steps
    return next((step for step in steps if step.value >= value), steps[-1])


def check_on_sale(game: Game, part: PartModel, rating: Rating, value: int) -> None:
    if price_step(game, part, rating, value).value != value:
        values = ", ".join(
            rating_text(rating, step.value) for step in game.catalog.ladders[LADDERS[part][rating]].steps
        )
        raise AgainstRules(f"A {title(part).lower()}'s {rating_name(rating)} is one of {values}.")
