"""What a hit may do. Real blows are landed on the draft and taken back, so the odds cannot drift from the rules."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from operator import attrgetter, mul
from typing import NamedTuple, TypeVar

from d6table_rules.combat.blasts import blast_blow
from d6table_rules.combat.damage import INCOMING, land, occupant, points_of
from d6table_rules.combat.damage_dice import DamagePool
from d6table_rules.combat.hit_odds import Rolls, add_chances, amounts_of
from d6table_rules.combat.hits import blow_of, land_on_cover
from d6table_rules.engine.caches import Cache
from d6table_rules.engine.game import Game
from d6table_rules.model.pending import Blow, Exchange
from d6table_rules.model.records import Cover, Landmate, Thing
from d6table_rules.values.copies import replace

K = TypeVar("K")
RARE = 1e-9
ROUNDED_TO = 256
"""Damage is tried up to a multiple of this, so that attacks with different dice share the results."""


class Outcome(NamedTuple):
    through: bool
    """Something got past the armour."""
    wound_state: str | None
    status: str | None
    """Of a suit, which is operational or disabled."""


class Prospects(NamedTuple):
    chances: dict[Outcome, float]
    lost: float
    """The average, of the points that the target has left."""


Run = tuple[range, Outcome, int, int]
_RUNS: Cache[list[Run]] = Cache(1 << 16)
_BODY = attrgetter("body_points", "max_body_points", "wound_state", "armor_value", "parts")
_SUIT = attrgetter("hit_points", "thresholds", "status", "armor_value")


class _Loaded:
    """A die that always shows one face, to follow each branch of a roll."""

    typed = False

    def __init__(self, face: int) -> None:
        self.face, self.drawn = face, 0

    def roll(self, count: int) -> list[int]:
        self.drawn += count
        return [self.face] * count


def _stretches(result: Callable[[int], tuple[K, int]], top: int) -> Iterator[tuple[range, K, int, int]]:
    """Runs of amounts with one kind of result, each with its first figure and whether that rises with the amount.

    More damage never does less, and a point more adds a point at most. So only the ends of a run need be tried.
    """

    def split(low: int, first: tuple[K, int], high: int, last: tuple[K, int]) -> Iterator[tuple[range, K, int, int]]:
        rise = last[1] - first[1]
        if high - low == 1 or (first[0] == last[0] and rise in (0, high - low)):
            yield range(low, high), first[0], first[1], rise > 0
        else:
            middle = (low + high) // 2
            found = result(middle)
            yield from split(low, first, middle, found)
            yield from split(middle, found, high, last)

    return split(0, result(0), top + 1, result(top + 1))


def past_cover(game: Game, exchange: Exchange, cover: Cover, rolls: Rolls) -> tuple[Rolls, float]:
    """The damage that reaches whoever is behind it, and the chance that it is destroyed."""

    def result(amount: int) -> tuple[tuple[int, bool], int]:
        with game.dry_run():
            excess, fewer = land_on_cover(game, cover, blow_of(exchange, amount), _Loaded(6))
            return (fewer, not cover.body_points), excess

    spreads = {roll: amounts_of({roll: p}) for roll, p in rolls.items()}
    onward: Rolls = defaultdict(float)
    destroyed = 0.0
    for run, (fewer, gone), excess, rises in _stretches(result, max(map(len, spreads.values()), default=0)):
        for roll, amounts in spreads.items():
            chances = amounts[run.start : run.stop]
            if 0 < fewer < roll.dice:
                onward[replace(roll, dice=roll.dice - fewer)] += sum(chances)
            elif gone:
                destroyed += sum(chances)
                for step, p in enumerate(chances):
                    if p > RARE and (left := excess + step * rises):
                        onward[DamagePool(0, left, 0)] += p
    return onward, destroyed


def _amended(game: Game, target: Thing, blow: Blow, dice: _Loaded) -> Blow:
    """As the modules change it, which is a secret from those who do not command the target."""
    return INCOMING.apply(game, blow, target, dice) if game.commands(target) else blow


def _land(game: Game, target: Thing, blow: Blow, face: int) -> None:
    # Dice that a module adds are in the roll already, so here they show nothing.
    land(game, target, _amended(game, target, blow, _Loaded(0)), _Loaded(face))


def _try(game: Game, target: Thing, blow: Blow | None, face: int = 6) -> tuple[Outcome, int]:
    """The outcome, and the points lost."""
    after, hurt = target, (victim := occupant(game, target))
    if blow:
        with game.dry_run():
            game.looked = None
            _land(game, target, blow, face)
            after, hurt = target.copy(), victim and victim.copy()
    lost = points_of(target) - points_of(after)
    through = lost > 0 or bool(victim and hurt and (hurt.body_points, hurt.parts) != (victim.body_points, victim.parts))
    status = ("operational" if after.status == "operational" else "disabled") if type(after) is Landmate else None
    return Outcome(through, hurt.wound_state if hurt else None, status), min(lost, max(points_of(target), 0))


def _runs(game: Game, target: Thing, blow: Blow, face: int, top: int) -> list[Run]:
    """What each amount of damage would do, as `_stretches` gives it."""
    top, victim = top - top % ROUNDED_TO + ROUNDED_TO - 1, occupant(game, target)
    suit = _SUIT(target) if type(target) is Landmate else None
    return _RUNS.get(
        game,
        (suit, _BODY(victim) if victim else target, game.options, replace(blow, source=None), face, top),
        lambda: list(_stretches(lambda amount: _try(game, target, replace(blow, amount=amount), face), top)),
    )


def _stopped(game: Game, target: Thing, blow: Blow, strikes: int, top: int) -> list[int]:
    """The most that the armour stops, after each number of strikes that have got through and worn it."""
    most = []
    with game.dry_run():
        for _ in range(strikes):
            least = bisect_left(range(top), True, key=lambda n: _try(game, target, replace(blow, amount=n))[0].through)
            most.append(max(least - 1, 0))
            _land(game, target, replace(blow, amount=least), 6)
    return most


def _as_one_blow(game: Game, target: Thing, blow: Blow, rolls: Rolls, strikes: int) -> list[float]:
    """The chance of each amount, for a single blow that would get as much through as all the strikes do."""
    spreads = [(amounts_of({roll: 1.0}), p) for roll, p in rolls.items() if p > RARE]
    top = max((len(amounts) for amounts, _ in spreads), default=1)
    stopped = _stopped(game, target, replace(blow, beyond=0), strikes, top)
    merged = [0.0]
    for amounts, weight in spreads:
        # By the strikes that have got through so far: the chance of each total that they let in.
        totals = [[weight]]
        for _ in range(strikes):
            further: list[list[float]] = [[] for _ in range(len(totals) + 1)]
            for worn, so_far in enumerate(totals):
                blocked, beyond = sum(amounts[: stopped[worn] + 1]), amounts[stopped[worn] + 1 :]
                add_chances(further[worn], 0, so_far, blocked)
                for total, p in enumerate(so_far):
                    if p > RARE:
                        add_chances(further[worn + 1], total + 1, beyond, p)
            totals = further
        for so_far in totals:
            add_chances(merged, stopped[0], so_far, 1.0)
    return merged


def prospects(game: Game, exchange: Exchange, target: Thing, rolls: Rolls, soak: int, strikes: int) -> Prospects:
    """`target` is what the blow meets first, and `soak` the dice that it takes off each strike."""
    blow = blast_blow(exchange.attacker) if exchange.harm.blast else blow_of(exchange)
    added = _Loaded(0)
    if INCOMING.live(game):
        with game.dry_run():
            _amended(game, target, blow, added)
    if added.drawn or soak:
        rolls = {DamagePool(roll.dice + added.drawn, roll.add, roll.off + soak): p for roll, p in rolls.items()}
    amounts = amounts_of(rolls) if strikes == 1 else _as_one_blow(game, target, blow, rolls, strikes)
    blow = replace(blow, beyond=blow.beyond * strikes)

    chances: dict[Outcome, float] = defaultdict(float)
    if (misses := 1 - sum(amounts)) > RARE:
        chances[_try(game, target, None)[0]] = misses
    leaks = type(target) is Landmate and target.pilot and target.hit_points <= target.thresholds[-1]
    faces, lost = range(1, 7) if leaks else [6], 0.0
    for face in faces:
        for run, outcome, first, rises in _runs(game, target, blow, face, len(amounts) - 1):
            share = amounts[run.start : run.stop]
            if chance := sum(share) / len(faces):
                chances[outcome] += chance
                lost += first * chance + rises * sum(map(mul, share, count())) / len(faces)
    return Prospects(chances, lost)
