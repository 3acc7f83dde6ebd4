"""One fighter's turn as it stands: what is left of it, and how things lie from any place."""

from d6table_rules.characters.conditions import hindrance
from d6table_rules.combat.distances import between
from d6table_rules.combat.line_of_fire import outline_of
from d6table_rules.combat.marks import WALK
from d6table_rules.engine.game import Game
from d6table_rules.gear.weapons import Reload, WithWeapon
from d6table_rules.maps.moving import Move, metres_left
from d6table_rules.model.map import Point
from d6table_rules.model.records import Character, Combat, Tally
from d6table_rules.space.points import Path
from d6table_rules.tactics.arsenals import Ready, Worths
from d6table_rules.tactics.figures import as_it_is
from d6table_rules.tactics.ground import ground_of
from d6table_rules.tactics.kits import Aspect
from d6table_rules.tactics.knowledge import Enemy, Knowledge, Person
from d6table_rules.tactics.plans import Plan, Purpose, Step
from d6table_rules.tactics.readiness import arsenal_of, typical_repertoire
from d6table_rules.values.bounded import Value

NEGLIGIBLE = 0.002
"""An attack that is worth less is not made."""
UNMEASURED = Aspect(None, in_reach=True)
"""Off the map with no distance given, the rules take it to be short range, and allow a blow."""


class Option(Value):
    """Something to do with the next action."""

    worth: float
    """For this round."""
    steps: tuple[Step, ...]
    actions: int = 1
    """Declared for the round, once it is done."""


class Turn:
    def __init__(self, game: Game, combat: Combat, fighter: Character, tally: Tally) -> None:
        self.game, self.fighter, self.tally, self.id = game, fighter, tally, fighter.id
        ground = ground_of(game)
        self.known = known = Knowledge(game, combat, fighter, ground)
        self.at = known.me.at if ground else None
        self.ground = ground if self.at else None
        self.first_segment = combat.segment == 1
        self.used = tally.spent + tally.passed
        self.can_act = can_act(combat, tally)
        self.can_attack = not fighter.conditions or not hindrance(game, fighter, "attacks")
        self.prone = "prone" in fighter.conditions
        self.metres = 0 if "held" in fighter.conditions else round(metres_left(fighter), 2)
        self.arsenal = arsenal_of(game, fighter, tally)
        self.kit = self.arsenal.kit
        self.outline = outline_of(game, known.me.body)
        self._threats: list[tuple[Enemy, Worths]] = []

    def aspect(self, enemy: Enemy, spot: Point | None) -> Aspect | None:
        """How an enemy lies from a spot, or from where the fighter is off the map."""
        if self.ground and spot and enemy.at:
            return self.ground.aspects[spot, enemy.at, enemy.outline]
        metres = between(self.game, self.fighter, enemy.body)
        return UNMEASURED if metres is None else Aspect(metres, in_reach=metres <= WALK)

    def has_a_line(self, spot: Point, other: Person) -> bool:
        return bool(self.ground and other.at and self.ground.aspects[spot, other.at, outline_of(self.game, other.body)])

    def exposure(self, spot: Point | None) -> float:
        """The harm to be expected there in a round. The enemy's fire is shared among all of the side."""
        self._threats = self._threats or self._weigh_threats()
        total, ground = 0.0, self.ground
        for enemy, worths in self._threats:
            if ground and spot and enemy.at:
                total += worths[ground.aspects[enemy.at, spot, self.outline]]
            else:
                total += worths[self.aspect(enemy, None)]
        return total / len(self.known.standing)

    def _weigh_threats(self) -> list[tuple[Enemy, Worths]]:
        """What a typical enemy's attack on the fighter is worth to them, by how the fighter lies."""
        game, figure = self.game, as_it_is(self.game, self.fighter, self.known.me.suit)
        return [(each, typical_repertoire(game, each.figure.aboard).steady[figure]) for each in self.known.enemies]

    def dice_off(self, ready: Ready) -> int:
        """For an attack that declares no more actions than have been."""
        return max(self.tally.declared - 1, 0) + ready.dice_lost + ready.off_hand

    def earlier_targets(self, id: str | None) -> int:
        targets = self.fighter.targets
        return targets.index(id) if id in targets else len(targets)

    def move(self, path: Path, purpose: Purpose, about: str | None = None) -> tuple[Step, ...]:
        if len(path) < 2:
            return ()
        return (Step("move", Move(thing=self.id, to=path[-1], via=path[1:-1], by_the_rules=True), purpose, about),)

    def declaring(self, actions: int) -> int | None:
        """For a command's `actions`."""
        return None if self.tally.declared else min(actions, self.kit.most_actions)

    def reload(self, weapon: str, rounds: str | None, actions: int | None) -> tuple[Step, ...]:
        """With a gun in each hand that would take two actions, so the other is let go of first."""
        reload = Step("weapon.reload", Reload(character=self.id, weapon=weapon, ammunition=rounds, actions=actions))
        for key, held in self.fighter.weapons.items() if self.fighter.two_guns else ():
            if key != weapon and held.drawn and not self.game.catalog.weapons[held.model].difficulty:
                return Step("weapon.drop", WithWeapon(character=self.id, weapon=key)), reload
        return (reload,)

    def plan(self, *steps: Step, goes_on: bool = False) -> Plan:
        return Plan(steps, goes_on, self.known.memory)

    def plan_for(self, before: tuple[Step, ...], option: Option) -> Plan:
        """In the second segment, the turn lasts until the actions are used up."""
        more = not self.first_segment and (self.tally.declared or option.actions) > self.used + 1
        return self.plan(*before, *option.steps, goes_on=more)


def can_act(combat: Combat, tally: Tally) -> bool:
    """Whether they may take an action now, if it is their turn."""
    if tally.finished or (combat.segment == 1 and tally.acted):
        return False
    return tally.spent + tally.passed < (tally.declared or 1)
