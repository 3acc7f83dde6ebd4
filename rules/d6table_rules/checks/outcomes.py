"""The skills' result tables: what a number of successes comes to."""

from typing import Literal

from d6table_rules.characters.sources import suit_model, worn
from d6table_rules.engine.game import Game
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import counted, dollars, title

Lift = Literal["overhead", "bench-press", "dead-lift"]

FEET_ACROSS = (0, 1, 2.5, 4, 6, 10, 15, 20, 25, 30, 40, 75, 100, 125)
FEET_UP = (0, 1, 3, 4, 5.5, 6, 7, 8, 10, 12, 15, 35, 50, 75)
FEET_PAST_THE_TABLE = 25
UNAUGMENTED_JUMP = 9
POUNDS = (0, 20, 50, 75, 100, 150, 200)
POUNDS_PAST_THE_TABLE = 50
LIFTS: dict[Lift, int] = {"overhead": 1, "bench-press": 3, "dead-lift": 4}
BARGAINS = (1, 1.5, 1.75, 2, 3, 4, 5)
METRES_A_SUCCESS = 5


def _read(table: tuple[float, ...], step: int, successes: int) -> float:
    last = len(table) - 1
    return table[min(successes, last)] + step * max(successes - last, 0)


def lifting_difficulty(pounds: int, lift: Lift) -> int:
    weight = pounds / LIFTS[lift]
    beyond = max(-int((POUNDS[-1] - weight) // POUNDS_PAST_THE_TABLE), 0)
    return max(sum(weight > each for each in POUNDS[:-1]), 1) + beyond


def bargain(margin: int, price: int | None) -> str:
    """`margin` is the buyer's, who divides the price by winning; a winning seller multiplies it."""
    factor = BARGAINS[min(abs(margin), len(BARGAINS) - 1)]
    if price is None:
        return f"the price moves by a factor of {factor:g} the winner's way" if margin else "the price stands"
    return f"the price is {dollars(round(price / factor if margin > 0 else price * factor))}"


def outcome(game: Game, character: Character, skill: str, successes: int, difficulty: int | None) -> str | None:
    skill = skill.partition(":")[0]
    if not successes:
        return None
    if skill == "jumping":
        if not _augmented(game, character):
            successes = min(successes, UNAUGMENTED_JUMP)
        across, up = (_read(table, FEET_PAST_THE_TABLE, successes) for table in (FEET_ACROSS, FEET_UP))
        return f"{across:g} ft across or {up:g} ft up"
    if skill == "lifting":
        pounds = int(_read(POUNDS, POUNDS_PAST_THE_TABLE, successes))
        return ", ".join(f"{pounds * times:,} lb {title(lift).lower()}" for lift, times in LIFTS.items())
    if skill == "running":
        return f"{successes * METRES_A_SUCCESS} m beyond a walk"
    if difficulty is not None:
        if skill != "jury-rig" or successes < difficulty:
            return None
        return (
            f"holds for {counted(successes - difficulty, 'hour')}"
            if successes > difficulty
            else "holds only for the moment"
        )
    tasks = game.catalog.skills[skill].tasks if skill in game.catalog.skills else {}
    managed = [task for task, needs in tasks.items() if needs <= successes]
    return f"enough for: {title(max(managed, key=tasks.__getitem__)).lower()}" if managed else None


def _augmented(game: Game, character: Character) -> bool:
    armor = worn(game, character)
    legs = any("jump" in part.ratings and not part.disabled for part in character.parts.values())
    return bool(
        legs or suit_model(game, character) or (armor and armor.thresholds) or "muscle-lacing" in character.implants
    )
