"""What a player who is attacked is asked: each choice with its risk and its price, the safest first."""

from collections.abc import Sequence

from d6table_rules.catalog.entries import Band
from d6table_rules.characters.actions import actions_left, reaction_cost
from d6table_rules.combat import reactions
from d6table_rules.combat.blasts import band_at
from d6table_rules.combat.hit_odds import NO_DEFENCE, Defences, damage_rolls, defences_of, mean_damage
from d6table_rules.engine.game import Game
from d6table_rules.model.pending import Exchange, Mark
from d6table_rules.model.records import Character, Choice

STAND_STILL = "none"


def gain_from_diving(bands: Sequence[Band], metres: float) -> str:
    standing, diving = band_at(bands, metres), band_at(bands, metres, dodged=True)
    return f"to take {diving.damage} in place of {standing.damage}" if standing and diving else "to get clear"


def reaction_question(game: Game, exchange: Exchange, mark: Mark) -> str:
    if not (bands := exchange.harm.blast):
        needed = reactions.difficulty(game, exchange, mark, None)
        return f"Attacked with {exchange.weapon}: difficulty {needed} if you do not react."
    where = f"{mark.metres:g} m from you" if mark.metres else "at you"
    gain = gain_from_diving(bands, mark.metres or 0)
    dive = f"you need a Dodge of {reactions.DIVE_CLEAR} {gain}"
    if exchange.lob:
        return f"{exchange.weapon} lands {where}: {dive}."
    return f"{exchange.weapon} incoming, aimed {where}. If it lands there, {dive}."


def _price(game: Game, defender: Character, option: reactions.Option) -> str:
    before, after = defender.tally, reaction_cost(game, defender, full=option.full).tally
    if not before or not after or (after.spent == before.spent and not option.full):
        return "Takes no action."
    if option.full:
        return "Takes all your actions this round."
    if not (left := actions_left(after)):
        return "Takes your last action this round."
    return f"Takes 1 action, and leaves {left} at -{after.declared - 1}D."


def reaction_choices(game: Game, defender: Character, exchange: Exchange, mark: Mark) -> list[Choice]:
    """None if nothing beats standing still, unless the player wants to be asked anyway.

    Choices are compared as they are shown: in whole percent, or against a blast in whole points of damage.
    """

    def rated(id: str, text: str, price: str, defences: Defences) -> tuple[int, Choice]:
        rolls = damage_rolls(game, exchange, mark, defender, defences)
        chance = min(sum(rolls.values()), 1.0)
        if not exchange.harm.blast:
            return round(100 * chance), Choice(id, text, chance, note=price)
        damage = round(mean_damage(rolls))
        return damage, Choice(id, text, chance, note=f"{damage} damage on average, before armour. {price}")

    # The cheapest come first, which settles ties.
    found = [rated(STAND_STILL, "Do not react", "Takes no action.", NO_DEFENCE)]
    for option in reactions.options(game, defender, exchange):
        pool = reactions.planned(game, defender, mark, option)
        name = game.catalog.moves[option.move].name if option.move else pool.name
        text, price = f"{'Full ' * option.full}{name} ({pool.dice}D)", _price(game, defender, option)
        found.append(rated(option.id, text, price, defences_of(game, defender, mark, option)))
    choices = [choice for _, choice in sorted(found, key=lambda each: each[0])]
    return [] if choices[0].id == STAND_STILL and defender.reactions != "ask" else choices
