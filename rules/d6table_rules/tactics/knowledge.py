"""What a fighter's side knows. Every choice is made from this, and never from the table itself.

A side shares one sight, that of its members in the fight who are still standing. It never knows of a hidden thing that
is not its own. Off the map, all the rest are in plain view.
"""

from heapq import nsmallest
from math import dist

from d6table_rules.characters.conditions import incapacity
from d6table_rules.characters.qualities import qualities
from d6table_rules.combat.attack import AIMING, Aim
from d6table_rules.combat.blasts import EXPLOSION_METRES
from d6table_rules.combat.damage import occupant
from d6table_rules.combat.line_of_fire import Outline, outline_of
from d6table_rules.engine.game import Game
from d6table_rules.engine.viewer import is_hidden
from d6table_rules.maps.positions import REACH, position, width
from d6table_rules.model.map import Point, Side
from d6table_rules.model.pending import Exchange
from d6table_rules.model.records import Character, Combat, Landmate, Thing
from d6table_rules.model.tactics import Memory
from d6table_rules.tactics.figures import Dodge, Figure, as_seen, dodge_of
from d6table_rules.tactics.ground import Ground
from d6table_rules.values.bounded import Value
from d6table_rules.values.copies import replace, without

ENEMY_OF: dict[Side | None, Side] = {"friend": "foe", "foe": "friend"}
ENEMIES_WEIGHED, MOST_EYES = 6, 8
"""A fighter thinks about only the nearest few enemies, and hears from only the nearest few allies."""
ELBOW_ROOM = 0.3
"""Between two bodies."""
WIDEST_BERTH = REACH - 0.15
"""From centre to centre, so that even the largest can come to blows."""
CLEAR_OF_A_BLAST = 0.9
NOTHING = Memory()


class Person(Value):
    character: Character
    suit: Landmate | None
    at: Point | None

    @property
    def body(self) -> Thing:
        return self.suit or self.character


class Enemy(Value):
    id: str
    """What to aim at: their suit, if they are in one."""
    at: Point | None
    body: Thing
    outline: Outline
    figure: Figure
    dodge: Dodge | None


def is_down(game: Game, character: Character) -> bool:
    return incapacity(character, qualities(game, character)) is not None


class Knowledge:
    """For one decision. Its records are the table's own, and must not be changed."""

    __slots__ = ("_game", "_ground", "_hazards", "_others", "allies", "enemies", "eyes", "me", "memory", "standing")

    def __init__(self, game: Game, combat: Combat, fighter: Character, ground: Ground | None) -> None:
        self._game, self._ground = game, ground
        self.memory = combat.memory.get(fighter.side or "neutral", NOTHING)
        self.allies: list[Person] = []
        """The rest of the side, in the fight or not."""
        self._others: list[Person] = []
        for character in game.peek_all(Character):
            suit = game.peek(Landmate, character.landmate) if character.landmate else None
            each = Person(character, suit, (suit or character).at)
            if character.id == fighter.id:
                self.me = each
            elif character.side == fighter.side:
                self.allies.append(each)
            elif not is_hidden(character) and not (suit and is_hidden(suit)):
                self._others.append(each)
        self.standing = [self.me] + [
            each for each in self.allies if each.character.tally and not is_down(game, each.character)
        ]
        self.eyes = [each.at for each in self.standing if each.at]
        if len(self.eyes) > MOST_EYES and (here := self.me.at):
            self.eyes = nsmallest(MOST_EYES, self.eyes, key=lambda each: (dist(here, each), each))
        self.enemies = self._look_for_enemies(fighter)
        self._hazards = [
            suit.at
            for suit in game.peek_all(Landmate)
            if suit.explodes_at and suit.at and not is_hidden(suit) and self.sees(outline_of(game, suit), suit.at)
        ]
        """Where suits are seen to be about to explode."""

    def sees(self, outline: Outline, at: Point | None) -> bool:
        if not at or not (ground := self._ground) or not self.me.at:
            return True
        for eye in self.eyes:  # noqa: SIM110 (a generator is slower, and every decision asks this often)
            if ground.aspects[eye, at, outline]:
                return True
        return False

    def _look_for_enemies(self, fighter: Character) -> list[Enemy]:
        """The nearest first. A neutral has none, but runs from both sides."""
        game, here, side = self._game, self.me.at, ENEMY_OF.get(fighter.side)
        if not side and fighter.stance != "flee":
            return []
        fighting = [
            (dist(here, each.at) if here and each.at else 0, each.character.id, each)
            for each in self._others
            if each.character.tally and side in (None, each.character.side)
        ]
        enemies: list[Enemy] = []
        leads = self.memory.leads
        for _, id, each in sorted(fighting):
            character, suit, at = each.character, each.suit, each.at
            if (down := is_down(game, character)) and id not in leads:
                continue
            if not self.sees(outline := outline_of(game, body := suit or character), at):
                continue
            if down:
                leads = without(leads, id)
                continue
            if at and leads.get(id) != at and self._ground:
                leads = {**leads, id: at}
            enemies.append(Enemy(body.id, at, body, outline, as_seen(game, character, suit), dodge_of(character)))
            if len(enemies) == ENEMIES_WEIGHED:
                break
        if leads is not self.memory.leads:
            self.memory = replace(self.memory, leads=leads)
        return enemies

    def to_spare(self) -> list[Person]:
        """The living whom it knows of and must not harm: its own side, and neutrals."""
        neutrals = [
            each
            for each in self._others
            if each.character.side == "neutral" and self.sees(outline_of(self._game, each.body), each.at)
        ]
        return [each for each in (*self.allies, *neutrals) if each.character.wound_state != "dead"]

    def is_in_danger(self, point: Point) -> bool:
        return bool(self._hazards) and any(
            dist(at, point) <= EXPLOSION_METRES + CLEAR_OF_A_BLAST for at in self._hazards
        )

    def is_crowded(self, point: Point) -> bool:
        """Whether the fighter would not fit there beside someone who is known of, or it is in danger."""
        game, me = self._game, self.me
        for each in (*self.allies, *self._others):
            if each.at and (metres := dist(each.at, point)) < WIDEST_BERTH:
                room = (width(game, me.body) + width(game, each.body)) / 2 + ELBOW_ROOM
                is_ally = each.character.side == me.character.side
                if metres < room and (is_ally or self.sees(outline_of(game, each.body), each.at)):
                    return True
        return self.is_in_danger(point)


def remember(combat: Combat, side: Side | None, memory: Memory) -> None:
    if combat.memory.get(side := side or "neutral", NOTHING) != memory:
        combat.memory = {**combat.memory, side: memory}


@AIMING.add
def _note_the_attacker(game: Game, exchange: Exchange, aim: Aim) -> Exchange:
    """An attack tells the other side where it came from."""
    attacker = aim.attacker
    if attacker.tally and (at := position(game, attacker)) and (combat := game.combat):
        victim = occupant(game, aim.target)
        side = victim.side if victim else ENEMY_OF.get(attacker.side)
        if side and side != attacker.side and (memory := combat.memory.get(side, NOTHING)).leads.get(attacker.id) != at:
            remember(combat, side, replace(memory, leads={**memory.leads, attacker.id: at}))
    return exchange
