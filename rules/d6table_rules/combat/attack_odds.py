"""The exact chances of an attack, worked out from only what the asker may see."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import dist

from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.characters.actions import rehearse
from d6table_rules.characters.pools import effective
from d6table_rules.characters.qualities import qualities
from d6table_rules.characters.sources import is_driving
from d6table_rules.combat import reactions
from d6table_rules.combat.attack import plan
from d6table_rules.combat.damage import exposed, occupant
from d6table_rules.combat.distances import between, near
from d6table_rules.combat.grenades import distances_on_the_map
from d6table_rules.combat.guesses import GuessedAttack, forget_secrets, guess_cover
from d6table_rules.combat.harm_odds import past_cover, prospects
from d6table_rules.combat.hit_odds import (
    NO_DEFENCE,
    Defences,
    Rolls,
    blast_rolls,
    damage_rolls,
    defences_of,
    mean_damage,
)
from d6table_rules.combat.hits import does_damage
from d6table_rules.combat.line_of_fire import COVER
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import own_fighter, query
from d6table_rules.maps.sight import known_layout
from d6table_rules.model.map import Side
from d6table_rules.model.pending import Exchange, Mark, Reaction
from d6table_rules.model.records import Cover, Landmate, Thing
from d6table_rules.values.bounded import Value
from d6table_rules.values.copies import replace

MOST_STRIKES = 3
"""A house move with more would take too long to work out."""


class Risk(Value):
    """How one of those in a blast's reach or a spray's arc stands."""

    target: str
    metres: float | None
    """From where a blast is aimed, or from the one who sprays."""
    hit: float
    damage: float
    """The average before armour, if they are hit."""
    side: Side | None = None


class AttackOdds(Value, kw_only=True):
    dice: int
    boosts: int
    modifiers: tuple[Modifier, ...]
    difficulty: int
    distance: float | None
    blast: bool
    reaction: str
    """The defence allowed for."""
    hit: float
    """With a blast, the chance that it reaches the target, which it may after a poor throw.

    With `at`, the chance that it lands on the point.
    """
    guessed: dict[str, int]
    """The figures that stand in for secret ones."""
    at_risk: tuple[Risk, ...]
    """Everyone whom the asker can see in a blast's reach or a spray's arc, the target first."""
    cover: str | None = None
    """The situation, such as `half-cover`."""
    caught: dict[str, float] | None = None
    """For a blast that lands where it is aimed, or a spray: all that the asker sees it catch, with their metres."""
    reach: tuple[float, ...] = ()
    """The metres of each band of a blast."""
    through: float | None = None
    """The chance that it hits and gets past all cover and armour."""
    lost: float | None = None
    """The Hit Points or Body Points that it takes on average, misses included."""
    wound_states: dict[str, float] | None = None
    statuses: dict[str, float] | None = None
    cover_destroyed: float | None = None
    rough: bool = False
    """Several strikes on a piloted suit are counted as one hit, in what reaches the pilot."""


def defences_for(game: Game, exchange: Exchange, mark: Mark) -> tuple[str, Defences]:
    """The defence allowed for, and each way it may fall."""
    defender, stance = reactions.defender_of(game, mark), reactions.stance(game, exchange, mark)
    if isinstance(stance, Reaction):
        return "standing", [(stance, 1.0)]
    if defender and isinstance(stance, reactions.Option):
        return stance.id, defences_of(game, defender, mark, stance)
    return "none", NO_DEFENCE


def _prospects(game: Game, exchange: Exchange) -> Iterator[tuple[Thing, Mark, Rolls]]:
    """Each thing that the attack may harm and the asker sees, with the chance of each roll of damage."""
    lob, map = exchange.lob, game.map
    marks = exchange.marks[1:] if lob else exchange.marks
    if lob and map:
        placed = {each.target for each in marks}
        for id, distances in distances_on_the_map(game, map, exchange, lob).items():
            if id not in placed and (thing := game.thing(id)) and thing.at:
                mark = replace(exchange.marks[0], target=id, metres=round(dist(lob.at, thing.at), 2))
                yield thing, mark, blast_rolls(game, exchange, distances, thing, defences_for(game, exchange, mark)[1])
    for mark in marks:
        if (thing := game.thing(mark.target)) and game.sees(thing):
            yield thing, mark, damage_rolls(game, exchange, mark, thing, defences_for(game, exchange, mark)[1])


def _risk(game: Game, exchange: Exchange, thing: Thing, mark: Mark, rolls: Rolls) -> Risk:
    hit, person = min(sum(rolls.values()), 1.0), occupant(game, thing)
    damage = mean_damage(rolls) / hit if hit and does_damage(game, exchange, thing) else 0
    return Risk(thing.id, mark.metres, hit, damage, person.side if person and game.sees(person) else None)


def _caught(game: Game, exchange: Exchange) -> dict[str, float]:
    marks = exchange.marks[1:] if exchange.lob else exchange.marks
    caught = {each.target: each.metres for each in marks if each.metres is not None}
    if exchange.lob and (map := game.map):
        on_the_map = near(game, known_layout(game, map), exchange.lob.at, exchange.harm.blast[-1].metres)
        caught = {thing.id: metres for thing, metres in on_the_map} | caught
    return {id: metres for id, metres in caught.items() if (thing := game.thing(id)) and game.sees(thing)}


def cover_of(game: Game, exchange: Exchange) -> str | None:
    names = {each.source for each in exchange.pool.modifiers}
    return next((id for id in COVER if id and game.catalog.situations[id].name in names), None)


def _by_name(chances: Iterable[tuple[str | None, float]]) -> dict[str, float] | None:
    named: dict[str, float] = defaultdict(float)
    for name, chance in chances:
        if name:
            named[name] += chance
    return dict(named) or None


def _with_harm(
    game: Game, odds: AttackOdds, exchange: Exchange, target: Thing, cover: Cover | None, rolls: Rolls
) -> AttackOdds:
    victim = occupant(game, target)
    strikes = game.catalog.moves[exchange.harm.move].strikes if exchange.harm.move and not cover else 1
    if strikes > MOST_STRIKES or (victim is target and victim and "soaks" in qualities(game, victim)):
        return odds
    soak = 0
    if victim and game.options.strength_soak and not is_driving(game, victim):
        soak = odds.guessed.get("strength", effective(game, victim, "strength"))
    if not does_damage(game, exchange, cover or target):
        rolls = {}
    if cover:
        rolls, destroyed = past_cover(game, exchange, cover, rolls)
        odds = replace(odds, cover_destroyed=destroyed)
    chances, lost = prospects(game, exchange, target, rolls, soak, strikes)
    return replace(
        odds,
        through=min(sum(p for outcome, p in chances.items() if outcome.through), 1.0),
        lost=lost,
        wound_states=_by_name((outcome.wound_state, p) for outcome, p in chances.items()),
        statuses=_by_name((outcome.status, p) for outcome, p in chances.items()),
        rough=strikes > 1 and type(target) is Landmate and victim is not None,
    )


@query("odds.attack", "owner")
def attack_odds(game: Game, args: GuessedAttack) -> AttackOdds:
    """The chance that an attack with the same arguments hits, and what it may do, before Character Points.

    There are no odds of harm to a target with a soak from a module, or for a house move of more than three strikes.
    """
    attacker = own_fighter(game, args.attacker)
    rehearse(game, attacker.id)
    guessed = forget_secrets(game, args)
    exchange = plan(game, args)
    mark, named, bands = exchange.marks[0], game.thing(args.target), exchange.harm.blast
    target, cover = named and exposed(game, named), game.get(Cover, mark.behind)
    guessed |= guess_cover(game, cover, args) if cover else {}
    reaction, defences = defences_for(game, exchange, mark)
    needed = reactions.difficulty(game, exchange, mark, defences[0][0] if reaction == "standing" else None)
    catches_several = bool(bands) or args.mode == "spray"
    everyone = list(_prospects(game, exchange)) if catches_several else []
    if exchange.lob:
        everyone.sort(key=lambda each: (each[0] is not target, each[1].metres))
        rolls = next((rolls for thing, _, rolls in everyone if thing is target), {})
        distance: float | None = exchange.lob.metres
    else:
        assert named
        rolls = damage_rolls(game, exchange, mark, cover or exposed(game, named), defences)
        # A blast's marks count their metres from where it is aimed.
        distance = between(game, attacker, named) if bands else mark.metres
    odds = AttackOdds(
        dice=exchange.pool.dice,
        boosts=exchange.pool.boosts,
        modifiers=exchange.pool.modifiers + mark.modifiers,
        difficulty=needed,
        distance=distance,
        blast=bool(bands),
        reaction=reaction,
        hit=min(sum(rolls.values() if target else exchange.pool.chances()[needed:]), 1.0),
        guessed=guessed,
        at_risk=tuple(_risk(game, exchange, *each) for each in everyone) if bands or len(everyone) > 1 else (),
        cover=cover_of(game, exchange),
        caught=_caught(game, exchange) if catches_several else None,
        reach=tuple(each.metres for each in bands),
    )
    return _with_harm(game, odds, exchange, target, cover, rolls) if target else odds
