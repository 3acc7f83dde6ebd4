"""A character's figures as they stand, so that no client works out a rule."""

from typing import Any

from d6table_rules.characters.actions import FINISHED, actions_left, most_actions
from d6table_rules.characters.pools import listing, own_dice, pool_for, trained
from d6table_rules.characters.wounds import QUARTERS, threshold
from d6table_rules.game import Game
from d6table_rules.gear.trade import monthly
from d6table_rules.lives.advancement import price
from d6table_rules.records import Character
from d6table_rules.refusal import AgainstRules
from d6table_rules.rule import ForCharacter, Result, query
from d6table_rules.values import ATTRIBUTES


def _line(game: Game, character: Character, id: str) -> dict[str, Any] | None:
    skill = listing(game, id)
    known = not skill or trained(character, id, skill) is not None
    if skill and skill.advanced and not known:
        return None
    pool, dice = pool_for(game, character, id), own_dice(game, character, id)
    line = {
        "name": pool.name,
        "attribute": pool.attribute,
        "trained": known,
        "base": dice,
        "dice": pool.dice,
        "boosts": pool.boosts,
        "modifiers": pool.modifiers,
    }
    if skill and skill.difficulty:
        line["usual_difficulty"] = skill.difficulty
    if skill and skill.ranks and known and dice > 0:
        line["rank"] = skill.ranks[min(dice, len(skill.ranks)) - 1]
    return line


def _prices(game: Game, character: Character, ids: list[str]) -> dict[str, int]:
    prices = {}
    for id in ids:
        try:
            prices[id] = price(game, character, id)
        except AgainstRules:
            continue
    return prices


@query("sheet", "owner")
def sheet(game: Game, args: ForCharacter) -> Result:
    """Every pool the character can roll, what each costs to advance, their thresholds, actions and monthly money."""
    character = game.own(Character, args.character)
    ids, tally = list(dict.fromkeys((*ATTRIBUTES, *game.catalog.skills, *character.skills))), character.tally
    return {
        "pools": {id: line for id in ids if (line := _line(game, character, id))},
        "advance": _prices(game, character, ids),
        "thresholds": [threshold(character.max_body_points, state) for state in QUARTERS],
        "most_actions": most_actions(game, character),
        "actions_left": actions_left(tally) if tally and (tally.declared or tally.finished) else None,
        "finished": f"{character.name} {FINISHED[tally.finished]}." if tally and tally.finished else None,
        "monthly": monthly(game, character),
    }
