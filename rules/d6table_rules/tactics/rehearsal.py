"""Plays one fight of a rehearsal through the real rules, with the tactician on both sides."""

from typing import Literal

from msgspec import Struct

from d6table_rules.characters.pools import pool_for
from d6table_rules.characters.wounds import DEATH_CHECK_EVERY
from d6table_rules.combat.damage import occupant
from d6table_rules.dice.sources import Chance
from d6table_rules.engine.game import Game
from d6table_rules.engine.log_projection import entry_for
from d6table_rules.engine.state import State
from d6table_rules.engine.step import Outcome, Request, step
from d6table_rules.engine.viewer import is_hidden
from d6table_rules.maps.positions import position
from d6table_rules.model.log import Entry
from d6table_rules.model.map import Point, Side
from d6table_rules.model.records import Character, Clock, Combat, Landmate, Map, Seat, Thing
from d6table_rules.tactics.knowledge import is_down
from d6table_rules.tactics.playing import Play
from d6table_rules.tactics.rehearsal_scene import SIDES, Copy, Scene
from d6table_rules.values.bounded import Value
from d6table_rules.values.refusal import Refusal

Winner = Literal["friend", "foe", "draw"]

MOST_ROUNDS = 30
"""A fight that lasts longer is a draw."""
AFTERMATH = 2 * DEATH_CHECK_EVERY
"""Nobody dies of wounds sooner than this, so it is when the dead are counted."""
MOST_LINES = 1_000
PLAY_A_TURN = Request("tactics.play", lambda _: Play(skip_prompts=True))
UNREAD = ("turn", "round", "declare", "clock", "override", "map")
"""The kinds of log entry that a sample fight leaves out."""


class Attack(Struct):
    attacker: str
    weapon: str
    harm: dict[str, int]
    """The Body Points or Hit Points that each enemy it hit lost, by name. It may be none."""


class SampleLine(Value):
    round: int
    """From 1. It is 0 once the fight is over."""
    text: str
    side: Side | None = None
    """That of whoever it is about."""
    fell: bool = False


class Fight(Struct):
    """What happened in one fight."""

    winner: Winner = "draw"
    rounds: int = 0
    down: set[str] = set()
    """Those who were at any time unconscious, dying or dead."""
    dying: set[str] = set()
    dead: set[str] = set()
    falls: dict[str, Point] = {}
    attacks: list[Attack] = []
    lines: list[SampleLine] = []


def play_fight(scene: Scene, chance: Chance, *, with_lines: bool = False) -> Fight:
    """The same scene and dice give the same fight."""
    return _Rehearsal(scene, chance, with_lines).play()


class _Rehearsal(Copy):
    def __init__(self, scene: Scene, chance: Chance, with_lines: bool) -> None:
        super().__init__(State(scene.records), chance)
        self.scene, self.fighters, self.with_lines = scene, scene.fighters, with_lines
        self.fight, self.is_over = Fight(rounds=1), False
        self.now_down: set[str] = set()
        self.last_attacks: dict[str, Attack] = {}

    def play(self) -> Fight:
        game = self.game()
        for member in self.scene.present:
            self._note_state(game, self.state.maps[Character][member.id])
        self.fight.falls.clear()
        self._fight()
        self.is_over = True
        if self.state.maps[Combat]:
            self.do("combat.end")
        self._give_first_aid()
        self._wait()
        return self.fight

    def _fight(self) -> None:
        combats: dict[str | None, Combat] = self.state.maps[Combat]
        if not combats:
            self.skip_prompts()
            self.do("combat.start", combatants=self.fighters)
        before = combats["combat"].round - 1
        while True:
            self.skip_prompts()
            standing = self._standing()
            sides = {each.side for each in standing}
            if len(sides) < 2:
                self.fight.winner = "friend" if "friend" in sides else "foe" if sides else "draw"
                return
            if (round := combats["combat"].round - before) > MOST_ROUNDS:
                return
            self.fight.rounds = round
            self._reveal(standing)
            self.run(PLAY_A_TURN)

    def _standing(self) -> list[Character]:
        """Friends and foes who can fight on. Whoever has fled has left the order."""
        combat, characters = self.state.get(Combat, "combat"), self.state.maps[Character]
        order = combat.order if combat else ()
        return [each for id in order if id not in self.now_down and (each := characters[id]).side in SIDES]

    def _reveal(self, standing: list[Character]) -> None:
        """Nobody can attack the hidden. They are found once they attack, or after round 1 if nobody else is left."""
        for character in filter(self._is_hidden, standing):
            allies = (each for each in standing if each.side == character.side)
            if character.id in self.last_attacks or (self.fight.rounds > 1 and all(map(self._is_hidden, allies))):
                for id in filter(None, (character.id, character.landmate)):
                    self.do("override", target=id, field="hidden", value=False)

    def _is_hidden(self, character: Character) -> bool:
        suit = self.state.get(Landmate, character.landmate) if character.landmate else None
        return is_hidden(character) or bool(suit and is_hidden(suit))

    def _give_first_aid(self) -> None:
        """Each winner who is up and has a kit, the best first, tries once for each of their side who is dying."""
        characters: dict[str | None, Character] = self.state.maps[Character]
        winners = [id for id in self.fighters if characters[id].side == self.fight.winner]
        if self.fight.dying.isdisjoint(winners):
            return
        game = self.game()
        medics = sorted(winners, key=lambda id: -pool_for(game, characters[id], "first-aid").dice)
        for patient in winners:
            for medic in medics:
                if characters[patient].wound_state != "dying":
                    break
                if "first-aid-kit" in characters[medic].gear and medic not in self.now_down:
                    try:
                        self.do("heal.first_aid", character=medic, patient=patient)
                    except Refusal:
                        continue
                    self.skip_prompts()

    def _wait(self) -> None:
        if self.state.maps[Map] and any(each.status == "exploding" for each in self.state.all(Landmate)):
            # Nobody would stay beside it.
            self.do("map.clear")
        clocks: dict[str | None, Clock] = self.state.maps[Clock]
        until = clocks["clock"].now + AFTERMATH
        # The clock stops whenever a player's character is close to death.
        while self.fight.dying and (left := until - clocks["clock"].now) > 0:
            self.do("clock.advance", seconds=left, go_on=False)
            self.skip_prompts()

    def run(self, command: Request) -> Outcome:
        outcome = step(self.state, self.gm, command, self.chance, _unwatched_game, stored=False)
        for entry in outcome.entries:
            self._note_attack(outcome.game, entry)
            if self.with_lines:
                self._note_line(outcome.game, entry)
        for _, after, changed in outcome.differences:
            if type(after) is Character and ("wound_state" in changed or "conditions" in changed):
                self._note_state(outcome.game, after)
        self.state.apply(outcome.differences)
        return outcome

    def _note_state(self, game: Game, character: Character) -> None:
        fight, id = self.fight, character.id
        if character.wound_state in ("dying", "dead"):
            fight.dying.add(id)
        if character.wound_state == "dead":
            fight.dead.add(id)
        if is_down(game, character):
            self.now_down.add(id)
        else:
            self.now_down.discard(id)
        if id not in fight.down and (id in fight.dying or id in self.now_down):
            fight.down.add(id)
            if at := position(game, character):
                fight.falls[id] = at

    def _note_attack(self, game: Game, entry: Entry) -> None:
        """Damage belongs to the latest attack of whoever caused it."""
        actor, source = entry.actor, entry.source
        if actor and (weapon := entry.facts.get("weapon")):
            self.last_attacks[actor.id] = Attack(actor.id, weapon, {})
            self.fight.attacks.append(self.last_attacks[actor.id])
        elif entry.kind == "damage" and actor and source:
            attack = self.last_attacks.get(source.id)
            if attack and {_side(game, actor), _side(game, source)} == {"friend", "foe"}:
                attack.harm[actor.name] = attack.harm.get(actor.name, 0) + entry.facts.get("lost", 0)

    def _note_line(self, game: Game, entry: Entry) -> None:
        lines = self.fight.lines
        if entry.kind not in UNREAD and len(lines) < MOST_LINES and (shown := entry_for(game.viewer, entry, game)):
            fell = entry.kind in ("damage", "death") and type(entry.actor) is Character and is_down(game, entry.actor)
            round = 0 if self.is_over else self.fight.rounds
            lines.append(SampleLine(round, shown["text"], _side(game, entry.actor), fell))


def _unwatched_game(state: State, seat: Seat, chance: Chance) -> Game:
    game = Game(state, seat, chance)
    game.looked = None
    return game


def _side(game: Game, thing: Thing | None) -> Side | None:
    character = occupant(game, thing)
    return character.side if character else None
