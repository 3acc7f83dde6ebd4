"""The exact chances of an attack, worked out from only what the asker may see."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from d6table_rules.characters.actions import rehearse
from d6table_rules.characters.pools import effective
from d6table_rules.characters.qualities import qualities
from d6table_rules.characters.sources import is_driving
from d6table_rules.characters.wounds import threshold
from d6table_rules.combat import reactions
from d6table_rules.combat.attack import Attack, plan
from d6table_rules.combat.blasts import band_dice
from d6table_rules.combat.damage import exposed, land, occupant
from d6table_rules.combat.distances import between, share_place
from d6table_rules.combat.hits import DamagePool, blow_of, damage_pool, metres_off, strips_armor
from d6table_rules.combat.turns import fighter
from d6table_rules.dice import odds
from d6table_rules.game import Game
from d6table_rules.pages import pages_of
from d6table_rules.pending import Exchange, Mark, Reaction
from d6table_rules.records import Character, Landmate, Tally, Thing
from d6table_rules.rule import Result, query
from d6table_rules.values import ATTRIBUTES, DiceCount, MaxPoints, Points

NEGLIGIBLE = 1e-12
TYPICAL_POINTS, TYPICAL_DICE = 40, 3
Outcome = tuple[str | None, str | None]
"""A wound state, and the status of the suit around it."""


class AttackOdds(Attack, kw_only=True):
    armor_value: Points = 0
    """A guess at the target's, used when the asker cannot see it."""
    max_points: MaxPoints = TYPICAL_POINTS
    """The same for its full Body Points or Hit Points."""
    strength: DiceCount = TYPICAL_DICE
    """The same for its Strength, where the table soaks damage with it."""


class _Loaded:
    """A die that always shows one face, to follow each branch of the roll behind a landmate's armour."""

    typed = False

    def __init__(self, face: int) -> None:
        self.face = face

    def roll(self, count: int) -> list[int]:
        return [self.face] * count


def _stand_in(game: Game, character: Character, armor_value: int, max_points: int) -> dict[str, int]:
    """Rebuild a character from what anyone can see of them, and return the guesses that fill the gaps.

    Their size is plain to all, as is a Dodge they have rolled. Nobody can tell that they will react.
    """
    guessed = {"armor_value": armor_value}
    if character.npc:
        guessed |= {"max_body_points": max_points, "body_points": threshold(max_points, character.wound_state)}
    seen = Character(
        id=character.id,
        name=game.name(character),
        attributes=dict.fromkeys(ATTRIBUTES, TYPICAL_DICE),
        armor_value=armor_value,
        body_points=guessed.get("body_points", character.body_points),
        max_body_points=guessed.get("max_body_points", character.max_body_points),
        wound_state=character.wound_state,
        conditions={
            id: replace(each, modifiers=()) if character.npc else each for id, each in character.conditions.items()
        },
        scale=character.scale,
        landmate=character.landmate,
        held_by=character.held_by,
        tally=character.tally and Tally(dodge=character.tally.dodge),
        reactions="never",
    )
    for page in pages_of(game, character):
        game.remove(page)
    game.put(seen)
    return guessed


def _forget_secrets(game: Game, args: AttackOdds) -> dict[str, int]:
    """Leave in the draft only what the asker knows of the target, and return the guesses that stand for the rest."""
    named = game.find(Thing, args.target)
    outer, inner = exposed(game, named), occupant(game, named)
    if inner and inner is not outer and not (game.sees(inner) and game.sees(outer)):
        share_place(game, game.update(outer, pilot=None), inner)
        game.update(inner, landmate=None)
        return _forget_secrets(game, args)
    known, guessed = game.commands(outer), {}
    if inner and not game.commands(inner):
        figures = (args.armor_value, args.max_points) if inner is outer else (0, TYPICAL_POINTS)
        guessed = _stand_in(game, inner, *figures)
        if game.options.strength_soak:
            guessed["strength"] = args.strength
    if not known and inner is not outer:
        shell = {"armor_value": args.armor_value}
        if type(outer) is Landmate and outer.concealed:
            shell |= {
                "max_hit_points": args.max_points,
                "hit_points": args.max_points * (outer.status == "operational"),
            }
            game.update(outer, thresholds=tuple(args.max_points * quarters // 4 for quarters in (3, 2, 1)))
        game.update(outer, **shell)
        guessed |= shell
    return guessed


def _defences(game: Game, exchange: Exchange, mark: Mark) -> tuple[str, list[tuple[Reaction | None, float]]]:
    """The defence allowed for, and each way it may fall with its chance."""
    defender, stance = reactions.defender_of(game, mark), reactions.stance(game, exchange, mark)
    if isinstance(stance, Reaction):
        return "standing", [(stance, 1.0)]
    if defender and isinstance(stance, reactions.Option):
        rolls = enumerate(reactions.planned(game, defender, mark, stance).chances())
        return stance.id, [(Reaction(stance.skill, count, move=stance.move), p) for count, p in rolls if p > NEGLIGIBLE]
    return "none", [(None, 1.0)]


def _blast_pool(game: Game, exchange: Exchange, target: Thing, successes: int, *, dodged: bool) -> DamagePool | None:
    off = metres_off(game, exchange, successes)
    band = sum(off > each.metres for each in exchange.harm.blast) + dodged
    return (
        DamagePool(*band_dice(game, exchange.harm.blast[band], target), ()) if band < len(exchange.harm.blast) else None
    )


def _amounts(pools: dict[tuple[int, int, int], float], soak: int) -> list[float]:
    """The chance of each amount of damage, from the chance of each pool of (dice, addend, dice taken off)."""
    amounts = [0.0]
    for (dice, add, off), weight in pools.items():
        # A die taken off is a die added, less 7.
        totals, shift = odds.totals(dice + off + soak), add - 7 * (off + soak)
        amounts[0] += weight * sum(totals[: max(-shift, 0)])
        totals, start = totals[max(-shift, 0) :], max(shift, 0)
        end = start + len(totals)
        amounts += [0.0] * (end - len(amounts))
        amounts[start:end] = [had + weight * p for had, p in zip(amounts[start:end], totals, strict=True)]
    return amounts


def _stretches(outcome: Callable[[int], Outcome], low: int, high: int) -> Iterator[tuple[int, int, Outcome]]:
    """More damage never does less, so amounts between two with the same outcome need not be tried."""
    while low <= high:
        found, end = outcome(low), high
        start = low
        while low < end:
            middle = (low + end + 1) // 2
            low, end = (middle, end) if outcome(middle) == found else (low, middle - 1)
        yield start, low, found
        low += 1


def _outcomes(game: Game, exchange: Exchange, target: Thing, amounts: list[float]) -> dict[Outcome, float]:
    """Land real blows on the draft, so that the odds cannot drift from the rules."""
    chances: dict[Outcome, float] = defaultdict(float)
    suit = game.latest(target) if type(target) is Landmate else None
    faces = range(1, 7) if suit and suit.pilot and suit.hit_points <= suit.thresholds[-1] else [6]
    victim = occupant(game, target)
    for face in faces:

        def outcome(amount: int, face: int = face) -> Outcome:
            restore = game.savepoint()
            land(game, game.latest(target), blow_of(exchange, amount), _Loaded(face))
            status = ("operational" if game.latest(suit).status == "operational" else "disabled") if suit else None
            found = game.latest(victim).wound_state if victim else None, status
            restore()
            return found

        for low, high, found in _stretches(outcome, 0, len(amounts) - 1):
            chances[found] += sum(amounts[low : high + 1]) / len(faces)
    return chances


@query("odds.attack", "owner")
def attack_odds(game: Game, args: AttackOdds) -> Result:
    """The chance that an `attack` with the same arguments hits, and of each wound state, before Character Points.

    `reaction` names the defence allowed for, and `guessed` the figures that stand in for secret ones. There are no
    `wound_states` for a shot through cover, a move that strikes twice, or a target with a soak from a module.
    With `blast`, `hit` is the chance that the blast reaches the target, which it may after a poor throw.
    """
    attacker = fighter(game, args.attacker)
    rehearse(game, attacker.id)
    guessed = _forget_secrets(game, args)
    exchange = plan(game, args)
    mark, named = exchange.marks[0], game.find(Thing, args.target)
    target, victim = exposed(game, named), occupant(game, named)
    reaction, defences = _defences(game, exchange, mark)

    move = game.catalog.moves[exchange.harm.move] if exchange.harm.move else None
    harmless = exchange.harm.rounds == "baton" or strips_armor(game, exchange, target) or (move and move.harmless)
    effects: dict[int, float] = defaultdict(float)
    pools: dict[tuple[int, int, int], float] = defaultdict(float)
    attack = exchange.pool.chances()
    for defence, p in defences:
        needed, hits = (
            reactions.difficulty(game, exchange, mark, defence),
            range(len(attack))[reactions.hits(game, exchange, mark, defence)],
        )
        for successes, q in enumerate(attack):
            if not exchange.harm.blast:
                effects[successes - needed] += p * q * (successes in hits)
            elif pool := _blast_pool(game, exchange, target, successes, dodged=successes not in hits):
                pools[pool[:3]] += p * q
    for effect, p in effects.items():
        if p > NEGLIGIBLE:
            pools[damage_pool(game, exchange, mark, target, effect)[:3]] += p
    hit = sum(pools.values())

    soak = 0
    if victim and game.options.strength_soak and not is_driving(game, victim):
        soak = guessed.get("strength", effective(game, victim, "strength"))
    amounts = _amounts({} if harmless else pools, soak)
    amounts[0] += 1 - sum(amounts)
    result = {
        "dice": exchange.pool.dice,
        "boosts": exchange.pool.boosts,
        "modifiers": exchange.pool.modifiers + mark.modifiers,
        "difficulty": reactions.difficulty(game, exchange, mark, defences[0][0] if reaction == "standing" else None),
        # A blast's marks count their metres from where it is aimed.
        "distance": between(game, attacker, named) if exchange.harm.blast else mark.metres,
        "blast": bool(exchange.harm.blast),
        "reaction": reaction,
        "hit": hit,
        "guessed": guessed,
    }
    if not (mark.behind or (move and move.strikes > 1) or (victim and "soaks" in qualities(game, victim))):
        outcomes = _outcomes(game, exchange, target, amounts)
        for index, key in enumerate(("wound_states", "statuses")):
            states = {found[index] for found in outcomes if found[index]}
            if states:
                result[key] = {
                    state: sum(p for found, p in outcomes.items() if found[index] == state) for state in states
                }
    return result
