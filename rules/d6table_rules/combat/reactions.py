"""Dodging and parrying: which reactions are open to a defender, and what each does to the difficulty."""

from collections.abc import Iterable
from typing import Literal

from d6table_rules.catalog.modifiers import Effect, Modifier
from d6table_rules.characters.actions import reaction_cost, stuck
from d6table_rules.characters.conditions import hindrance, lift
from d6table_rules.characters.points import spend_before
from d6table_rules.characters.pools import pool_for
from d6table_rules.characters.qualities import qualities
from d6table_rules.characters.sources import is_driving, suit_model
from d6table_rules.checks.rolling import check_aloud
from d6table_rules.combat.damage import occupant
from d6table_rules.dice import odds
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import has_player
from d6table_rules.engine.viewer import is_secret
from d6table_rules.model.pending import Exchange, Mark, Pool, Reaction
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Value
from d6table_rules.values.copies import replace

DIVE_CLEAR = 3
SPARES_BYSTANDERS = 3


class Option(Value):
    id: str
    skill: str
    move: str | None = None
    full: bool = False


class Extras(Value):
    """What a player may add to a reaction."""

    chi: bool = False
    lucky: bool = False
    actions: int | None = None
    faces: tuple[int, ...] | None = None


def difficulty(game: Game, exchange: Exchange, mark: Mark, reaction: Reaction | None) -> int:
    return difficulties(game, exchange, mark, (reaction,))[0]


def difficulties(game: Game, exchange: Exchange, mark: Mark, reactions: Iterable[Reaction | None]) -> list[int]:
    """A reaction's successes replace the base difficulty, or add to it if it is full. The situation comes after."""
    added, least = 0, mark.base if game.peek_options().safe_reactions else 1
    for modifier in exchange.pool.modifiers + mark.modifiers:
        added += modifier.difficulty
    found = []
    for reaction in reactions:
        defence = mark.base
        if reaction and not exchange.harm.blast and (not reaction.move or _holds(game, exchange, reaction)):
            successes = max(reaction.successes - mark.foiled, 0)
            defence = defence + successes if reaction.full else max(successes, least)
        found.append(max(defence + added, 1))
    return found


def dives(reaction: Reaction | None) -> bool:
    return reaction is not None and reaction.successes >= DIVE_CLEAR


def rolls_that_hit(needed: int, bystander: bool) -> slice:
    """A good spray spares a bystander."""
    return slice(needed, needed + SPARES_BYSTANDERS if bystander else None)


def is_hit(game: Game, exchange: Exchange, mark: Mark, reaction: Reaction | None) -> bool:
    """A blast spares only those who dive."""
    if exchange.harm.blast:
        return not dives(reaction)
    hitting = rolls_that_hit(difficulty(game, exchange, mark, reaction), mark.bystander)
    return exchange.successes in range(exchange.successes + 1)[hitting]


def standing_dodge(game: Game, defender: Character, exchange: Exchange) -> Reaction | None:
    """One Dodge serves against every ranged attack of the round, unless it owed dice to a larger attacker."""
    tally = defender.tally
    if not tally or not tally.dodge or exchange.melee or hindrance(game, defender, "reacts"):
        return None
    return tally.dodge if tally.dodge.scale <= max(exchange.marks[0].scale, 0) else None


def keep_dodge(defender: Character, dodge: Reaction) -> None:
    """Let a Dodge stand for the rest of the round. Outside a fight, it serves for one attack only."""
    if defender.tally:
        defender.tally = replace(defender.tally, dodge=dodge)


def _holds(game: Game, exchange: Exchange, reaction: Reaction) -> bool:
    """Bare hands stop a weapon only if the move itself comes off."""
    return not (reaction.move and exchange.armed) or reaction.successes >= game.catalog.moves[reaction.move].difficulty


def options(game: Game, defender: Character, exchange: Exchange) -> list[Option]:
    found = _ordinary_options(game, defender, exchange)
    if not exchange.harm.blast and not (defender.tally and defender.tally.taken):
        found += [Option(f"full-{each.id}", each.skill, each.move, True) for each in found]
    return found


def _ordinary_options(game: Game, defender: Character, exchange: Exchange) -> list[Option]:
    if hindrance(game, defender, "reacts") or stuck(game, defender):
        return []
    if defender.tally and defender.tally.finished == "full-reaction":
        return []
    return _parries(game, defender, exchange.armed) if exchange.melee else [dodge(game, defender)]


def dodge(game: Game, defender: Character) -> Option:
    """A driver swerves with the vehicle's skill."""
    model = suit_model(game, defender)
    return Option("dodge", model.skill if model and model.vehicle else "dodge")


def _parries(game: Game, defender: Character, armed: bool) -> list[Option]:
    if is_driving(game, defender):
        return []
    catalog, found = game.catalog, []
    if not armed:
        found += [
            Option(skill, skill)
            for skill in ("brawling", "martial-arts")
            if skill == "brawling" or skill in defender.skills
        ]
    weapons = (catalog.weapons[each.model] for each in defender.weapons.values() if each.drawn)
    if weapon := next((each for each in weapons if each.difficulty), None):
        found.append(Option("melee-weapons", weapon.rolls))
    for id in defender.moves:
        if catalog.moves[id].use == "parry" and (catalog.moves[id].effect == "block-weapon") == armed:
            found.append(Option(id, "martial-arts", id))
    return found


def _pool(
    game: Game, defender: Character, mark: Mark, option: Option, penalty: list[Effect], chi: bool = False
) -> Pool:
    if option.id.endswith("dodge") and mark.scale > 0:
        penalty = [*penalty, Effect("Scale", (Modifier(dice=mark.scale),))]
    return pool_for(game, defender, option.skill, "opposed", "reaction", *mark.tags, extra=penalty, chi=chi)


def planned(game: Game, defender: Character, mark: Mark, option: Option) -> Pool:
    return _pool(game, defender, mark, option, reaction_cost(game, defender, full=option.full).penalty)


def instinct(game: Game, defender: Character, exchange: Exchange, mark: Mark) -> Option | None:
    """What an NPC does: their best ordinary reaction, if its average roll beats the base difficulty."""
    best, to_beat = None, float(DIVE_CLEAR - 1 if exchange.harm.blast else mark.base)
    for option in _ordinary_options(game, defender, exchange):
        if (average := odds.mean(planned(game, defender, mark, option).chances())) > to_beat:
            best, to_beat = option, average
    return best


def defender_of(game: Game, mark: Mark) -> Character | None:
    return occupant(game, game.thing(mark.target))


def stance(game: Game, exchange: Exchange, mark: Mark) -> Reaction | Option | Literal["ask"] | None:
    """How a target meets an attack: with a Dodge that stands, one to roll, a question to their player, or not at all.

    Nobody reacts to an attacker they do not know of, from behind full cover, or to their own grenade.
    """
    attacker, defender = game.get(Character, exchange.attacker), defender_of(game, mark)
    if not attacker or not defender or defender.id == attacker.id or mark.behind or exchange.sudden:
        return None
    if is_secret(attacker) and "alert" not in qualities(game, defender):
        return None
    if standing := standing_dodge(game, defender, exchange):
        return standing
    if defender.reactions in ("when-it-helps", "ask") and has_player(defender):
        return "ask" if options(game, defender, exchange) else None
    return None if defender.reactions == "never" else instinct(game, defender, exchange, mark)


def react(game: Game, defender: Character, mark: Mark, option: Option, extras: Extras) -> Reaction:
    chi, lucky = extras.chi, extras.lucky
    spend_before(game, defender, chi=chi, lucky=lucky)
    cost = reaction_cost(game, defender, extras.actions, full=option.full)
    pool = replace(_pool(game, defender, mark, option, cost.penalty, chi), lucky=lucky)
    if cost.tally:
        defender.tally = cost.tally
    purpose = " as a full reaction" if option.full else " as a reaction"
    lift(game, defender, "exposed")
    check = check_aloud(game, defender, pool, None, extras.faces, purpose, reaction=True)
    reaction = Reaction(option.skill, check.successes, option.full, option.move, 0, max(mark.scale, 0), check.throw)
    if option.id.endswith("dodge"):
        keep_dodge(defender, reaction)
    return reaction
