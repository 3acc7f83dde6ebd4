"""Adds up a rehearsal's fights. Every margin is at 95% confidence."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate
from math import sqrt
from statistics import fmean
from typing import get_args

from d6table_rules.model.map import Point, Side
from d6table_rules.tactics.rehearsal import Fight, Winner
from d6table_rules.tactics.rehearsal_scene import CastMember, Scene
from d6table_rules.values.bounded import Value

Z = 1.96
DIGITS = 4
SMALLEST_CELL, MOST_CELLS_ACROSS = 1.5, 48
LONGEST_FEW = 0.03
"""This share of the fights is put together at the end of `by_round`, which they would stretch."""
ENOUGH_HITS = 5
"""Fewer hits than this say nothing of whether a weapon can get through."""


class WinShares(Value):
    friend: float
    foe: float
    draw: float


class RehearsalMargins(Value):
    wins: WinShares
    rounds: float


class CharacterMargins(Value):
    down: float
    dying: float
    dead: float
    harm: float


class WeaponUse(Value):
    attacks: int
    """In all the fights together."""
    hits: int
    through: int
    """The hits that cost an enemy any points."""
    never_through: list[str]
    """The enemies whom it never harmed, though it hit them several times or because their armour would stop it."""


class CharacterReport(Value):
    name: str
    side: Side
    down: float
    """The share of fights in which they were at any time unconscious, dying or dead."""
    dying: float
    dead: float
    """Ten minutes after the fight, once the winners have given their own side first aid."""
    harm: float
    """The Body Points and Hit Points that they take from enemies in a fight."""
    margins: CharacterMargins
    weapons: dict[str, WeaponUse]
    """By name. It includes those that they carry and never used."""


class Falls(Value):
    at: Point
    """The middle of a square of the map."""
    side: Side
    per_fight: float


class RehearsalReport(Value):
    fights: int
    wins: WinShares
    rounds: float
    """The mean. A fight that is under way is counted from its present round."""
    margins: RehearsalMargins
    by_round: list[WinShares]
    """The shares of all fights that ended in round 1, round 2, and so on. The last has all later ones too."""
    characters: dict[str, CharacterReport]
    falls: list[Falls]
    square: float
    """The side of the squares in `falls`, in metres."""


def share_margin(count: int, of: int) -> float:
    """To the further end of the Wilson interval, which is honest about shares near 0 and 1."""
    share, weight = count / of, Z * Z / of
    centre = (share + weight / 2) / (1 + weight)
    half = sqrt(weight * share * (1 - share) + weight * weight / 4) / (1 + weight)
    return round(abs(centre - share) + half, DIGITS)


def mean_and_margin(counts: Counter[int]) -> tuple[float, float]:
    """Of whole numbers, given how often each came up."""
    total, mean = counts.total(), fmean(counts, counts.values())
    variance = sum(count * (value - mean) ** 2 for value, count in counts.items()) / max(total - 1, 1)
    return round(mean, DIGITS), round(Z * sqrt(variance / total), DIGITS)


class _WeaponTotals:
    def __init__(self, stoppers: Iterable[str] = ()) -> None:
        self.stoppers = set(stoppers)
        self.attacks = self.hits = self.through = 0
        self.hits_on: Counter[str] = Counter()
        self.harmed: set[str] = set()

    def add(self, harm: dict[str, int]) -> None:
        self.attacks += 1
        self.hits += bool(harm)
        self.through += any(harm.values())
        self.hits_on.update(harm.keys())
        self.harmed.update(name for name, lost in harm.items() if lost)

    def report(self) -> WeaponUse:
        tried = self.stoppers.union(name for name, hits in self.hits_on.items() if hits >= ENOUGH_HITS)
        return WeaponUse(self.attacks, self.hits, self.through, sorted(tried - self.harmed))


class Totals:
    """It keeps only counts, so its size does not grow with the number of fights."""

    def __init__(self, scene: Scene) -> None:
        self.fights = 0
        self._cast = {each.id: each for each in scene.present}
        self._endings: Counter[tuple[int, Winner]] = Counter()
        self._down, self._dying, self._dead = Counter[str](), Counter[str](), Counter[str]()
        self._harm = {id: Counter[int]() for id in self._cast}
        self._weapons = {id: defaultdict[str, _WeaponTotals](_WeaponTotals) for id in self._cast}
        self._falls: Counter[tuple[int, int, Side]] = Counter()
        map = scene.map
        self._square = max(SMALLEST_CELL, max(map.width, map.height) / MOST_CELLS_ACROSS if map else 0)
        for (id, weapon), stoppers in scene.stoppers.items():
            self._weapons[id][weapon] = _WeaponTotals(stoppers)

    def add(self, fight: Fight) -> None:
        self.fights += 1
        self._endings[fight.rounds, fight.winner] += 1
        self._down.update(fight.down)
        self._dying.update(fight.dying)
        self._dead.update(fight.dead)
        harm: Counter[str] = Counter()
        for attack in fight.attacks:
            if attack.attacker in self._cast:
                harm[attack.attacker] += sum(attack.harm.values())
                self._weapons[attack.attacker][attack.weapon].add(attack.harm)
        for id, member in self._cast.items():
            self._harm[id][harm[id]] += 1
            if at := fight.falls.get(id):
                self._falls[int(at[0] // self._square), int(at[1] // self._square), member.side] += 1

    def report(self) -> RehearsalReport:
        """There must have been a fight."""
        fights, winners, square = self.fights, get_args(Winner), self._square
        wins, lengths = Counter[Winner](), Counter[int]()
        for (length, winner), count in self._endings.items():
            wins[winner] += count
            lengths[length] += count
        rounds, rounds_margin = mean_and_margin(lengths)
        return RehearsalReport(
            fights,
            WinShares(*(wins[each] / fights for each in winners)),
            rounds,
            RehearsalMargins(WinShares(*(share_margin(wins[each], fights) for each in winners)), rounds_margin),
            self._by_round(lengths),
            {id: self._character(member) for id, member in self._cast.items()},
            [
                Falls((round((column + 0.5) * square, 2), round((row + 0.5) * square, 2)), side, count / fights)
                for (column, row, side), count in sorted(self._falls.items())
            ],
            square,
        )

    def _by_round(self, lengths: Counter[int]) -> list[WinShares]:
        ended = accumulate(lengths[length] for length in range(1, max(lengths) + 1))
        last = next(length for length, count in enumerate(ended, 1) if count >= self.fights * (1 - LONGEST_FEW))
        last = min(last + 1, max(lengths))
        endings: Counter[tuple[int, Winner]] = Counter()
        for (length, winner), count in self._endings.items():
            endings[min(length, last), winner] += count
        return [
            WinShares(*(endings[length, each] / self.fights for each in get_args(Winner)))
            for length in range(1, last + 1)
        ]

    def _character(self, member: CastMember) -> CharacterReport:
        id, fights = member.id, self.fights
        down, dying, dead = self._down[id], self._dying[id], self._dead[id]
        harm, harm_margin = mean_and_margin(self._harm[id])
        margins = CharacterMargins(
            share_margin(down, fights), share_margin(dying, fights), share_margin(dead, fights), harm_margin
        )
        weapons = {name: each.report() for name, each in sorted(self._weapons[id].items())}
        return CharacterReport(
            member.name, member.side, down / fights, dying / fights, dead / fights, harm, margins, weapons
        )
