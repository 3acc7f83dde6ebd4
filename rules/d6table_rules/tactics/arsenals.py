"""The best use of a round against one target: which attack, how many actions, and whether to draw or reload first."""

from collections.abc import Mapping
from functools import partial

from d6table_rules.combat.wielding import BURST_BULLETS
from d6table_rules.tactics.figures import Dodge, Figure
from d6table_rules.tactics.kits import MOST_ACTIONS, Aspect, Kit, Strike
from d6table_rules.values.bounded import Value
from d6table_rules.values.lazy import LazyDict

LATER = 0.5
"""What an attack later in the round counts for. By then its maker may be hurt, or its target down."""
ROUNDS_AHEAD = 1.5
"""How much the rounds to come count, for a gun that is left empty or a better one that is made ready."""
AFTER_A_RELOAD = 0.6
"""What those rounds are worth when the first has to begin with a reload."""
RELOADING_LATER = 0.85
"""The same when an action of this round is kept for it. That action may be lost, and the rounds run out sooner."""
STANDING_UP = 0.12
ENOUGH = BURST_BULLETS * (MOST_ACTIONS + 1)
"""More rounds than these make no difference to one round's plan."""
Worths = Mapping[Aspect | None, float]
Strikes = tuple[tuple[Strike, int], ...]
"""Each with the dice that it has lost."""


class Ready(Value, cache_hash=True):
    """How things stand with one of a kit's attacks."""

    strike: Strike
    dice_lost: int = 0
    """To wounds and the like, which the kit leaves out."""
    first: tuple[str, ...] = ()
    """The ops that it takes beforehand, an action each."""
    uses: int = MOST_ACTIONS
    """In what is left of this round."""
    empty_after: int = MOST_ACTIONS + 1
    can_reload: bool = False
    off_hand: bool = False


class Chance(Value):
    """A target, and how much of the round is left for it."""

    figure: Figure
    aspect: Aspect
    dodge: Dodge | None
    earlier_targets: int
    declared: int
    used: int
    wants_to_stand: bool


class Choice(Value):
    score: float
    """With the rounds to come."""
    now: float
    """The part of the score that is for this round."""
    ready: Ready
    actions: int
    stands: bool
    """One of the actions is kept for standing up."""


class Repertoire:
    """What some of a kit's attacks are worth round after round. That does not change as the guns empty."""

    def __init__(self, kit: Kit, strikes: Strikes) -> None:
        self._kit, self._strikes = kit, strikes
        self.by_loadout = LazyDict(self._by_loadout)
        self.steady: Mapping[Figure, Worths] = LazyDict(lambda figure: LazyDict(partial(self._steady, figure)))

    def _steady(self, figure: Figure, aspect: Aspect | None) -> float:
        return max(self.by_loadout[figure, self._kit.alike[aspect]].values(), default=0) if aspect else 0

    def _by_loadout(self, key: tuple[Figure, Aspect]) -> dict[tuple[str, str | None], float]:
        kit, (figure, aspect) = self._kit, key
        worths: dict[tuple[str, str | None], float] = {}
        for strike, dice_lost in self._strikes:
            if aspect.in_reach or not kit.wielded[strike].melee:
                loadout = strike.weapon, strike.rounds
                worths[loadout] = max(worths.get(loadout, 0), kit.worth(strike, figure, aspect, dice_lost))
        return worths


class Arsenal:
    """A kit, with its guns as they are now."""

    def __init__(self, kit: Kit, repertoires: Mapping[Strikes, Repertoire], ready: tuple[Ready, ...]) -> None:
        self.kit = kit
        self.grenades = [each for each in ready if kit.wielded[each.strike].harm.blast]
        self.sprays = [each for each in ready if each.strike.mode == "spray" and each.uses and not each.first]
        self.singles = [each for each in ready if each not in self.grenades and each.strike.mode != "spray"]
        self.best = LazyDict(self._best, 5_000)
        repeatable = tuple((each.strike, each.dice_lost) for each in self.singles if each.strike.mode != "auto")
        self._repertoire = repertoires[repeatable]
        self.steady = self._repertoire.steady
        """The worth of the best attack that could be made round after round, by which places are compared."""

    def _best(self, chance: Chance) -> Choice | None:
        steady = self._repertoire.by_loadout[chance.figure, chance.aspect]
        singles = [(each, steady.get((each.strike.weapon, each.strike.rounds), 0)) for each in self.singles]
        at_hand = [(each, worth) for each, worth in singles if not each.first]
        least, best = max([worth for each, worth in at_hand if each.uses], default=0) / 2, None
        for ready, own in singles:
            if own > least:
                others = [worth for each, worth in at_hand if each.strike.weapon != ready.strike.weapon]
                for choice in self._choices(chance, ready, own, max(others, default=0)):
                    if not best or choice.score > best.score:
                        best = choice
        return best

    def _choices(self, chance: Chance, ready: Ready, own: float, other: float) -> list[Choice]:
        """One for each number of actions. `own` and `other` are the steady worths of this weapon and of the rest."""
        found, before = [], len(ready.first)
        useful = before + ready.uses + (ready.empty_after <= ready.uses) + chance.wants_to_stand
        for actions in [chance.declared] if chance.declared else range(1, min(self.kit.most_actions, useful) + 1):
            left = actions - chance.used
            keeps_one = chance.wants_to_stand and left - before > 1
            shots, worth = max(min(left - before - keeps_one, ready.uses), 0), 0.0
            if shots:
                dice_off = actions - 1 + chance.earlier_targets + ready.dice_lost + ready.off_hand
                worth = self.kit.worth(ready.strike, chance.figure, chance.aspect, dice_off, chance.dodge)
            elif not before:
                continue
            now, spare, ahead = worth * (LATER * shots + (0 if before else 1 - LATER)), left - before - shots, own
            if empties := shots >= ready.empty_after:
                ahead = own * ready.can_reload * (RELOADING_LATER if spare > 0 else AFTER_A_RELOAD)
            stands = keeps_one and not empties
            score = now + STANDING_UP * stands + ROUNDS_AHEAD * max(ahead, other)
            # A tie goes to fewer actions.
            found.append(Choice(score - actions * 1e-6, now, ready, actions, stands))
        return found
