"""The chance to hit each of those in view on the map, in one query."""

from d6table_rules.characters.actions import rehearse
from d6table_rules.combat.attack import Armed, aim, arm, attacker_of
from d6table_rules.combat.attack_odds import cover_of, defences_for
from d6table_rules.combat.damage import exposed, occupant
from d6table_rules.combat.distances import can_be_harmed, measured
from d6table_rules.combat.guesses import GuessedAttack, guess_target
from d6table_rules.combat.hit_odds import hit_chance
from d6table_rules.combat.wielding import Mode
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args, OwnFighter, own_fighter, query
from d6table_rules.maps.positions import all_things, position
from d6table_rules.model.records import Character, Thing
from d6table_rules.values.bounded import DiceCount, Ref, Value
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Invalid


class Targets(Args, kw_only=True):
    attacker: OwnFighter
    weapon: Ref = "brawling"
    mode: Mode = "single"
    actions: DiceCount | None = None


class TargetOdds(Value):
    distance: float
    hit: float | None = None
    cover: str | None = None
    behind: str | None = None
    """The piece of cover that would take the hit."""
    refusal: str | None = None
    """Why there is no attack on them just now."""


class AllTargetOdds(Value):
    targets: dict[str, TargetOdds]


def _is_fair_game(game: Game, attacker: Character, thing: Thing) -> bool:
    if not thing.at or not game.sees(thing) or thing.id == exposed(game, attacker).id or not can_be_harmed(thing):
        return False
    person = occupant(game, thing)
    return person is not None and game.sees(person) and person.side != attacker.side


def _odds_on(asked: Game, armed: Armed, id: str, args: GuessedAttack) -> TargetOdds:
    """In a game of its own, since aiming uses up what was declared for this attack, such as a trick."""
    game = asked.for_preview()
    attacker, target = game.find(Character, armed.attacker.id), game.find(Thing, id)
    distance = measured(game, attacker, target) or 0
    if not game.is_gm:
        guess_target(game, target, args)
    try:
        exchange = aim(game, replace(armed, attacker=attacker), target, args)
        mark = exchange.marks[0]
        hit = hit_chance(game, exchange, mark, defences_for(game, exchange, mark)[1])
    except AgainstRules as refusal:
        return TargetOdds(distance, refusal=str(refusal))
    return TargetOdds(distance, hit, cover_of(game, exchange), mark.behind)


@query("odds.targets", "owner")
def target_odds(game: Game, args: Targets) -> AllTargetOdds:
    """The chance to hit each person or piloted landmate of another side that the asker sees on the map."""
    rehearse(game, own_fighter(game, args.attacker).id)
    attack = GuessedAttack(attacker=args.attacker, weapon=args.weapon, mode=args.mode, actions=args.actions)
    armed = arm(game, attacker := attacker_of(game, attack), attack)
    if armed.wielded.harm.blast:
        raise Invalid("A grenade is aimed at a point. Ask for the odds of an attack there.")
    if not position(game, attacker):
        return AllTargetOdds({})
    targets = [each.id for each in all_things(game) if _is_fair_game(game, attacker, each)]
    return AllTargetOdds({id: _odds_on(game, armed, id, attack) for id in targets})
