"""Sets up the scene that a rehearsal plays, on a copy of the table."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct

from d6table_rules.catalog.rulebook import suggestion
from d6table_rules.characters.qualities import VETOES
from d6table_rules.dice.sources import Chance
from d6table_rules.engine.game import Game
from d6table_rules.engine.shelf import Unkept
from d6table_rules.engine.state import State
from d6table_rules.engine.step import Outcome, Request, step
from d6table_rules.gm.encounters import EncounterDeployed, EncounterSaved
from d6table_rules.maps.placing import spots_near
from d6table_rules.maps.positions import position
from d6table_rules.model.map import Point, Side
from d6table_rules.model.records import GM, Character, Combat, Encounter, Map, Prompt, Record, Seat
from d6table_rules.tactics.knowledge import is_down
from d6table_rules.tactics.rehearsal_weapons import Stoppers, stoppers
from d6table_rules.values.bounded import Ref, Value
from d6table_rules.values.refusal import AgainstRules, Invalid, NotFound, Refusal

MOST_FIGHTERS, MOST_OF_ONE = 100, 10
SIDES: tuple[Side, Side] = ("friend", "foe")
CastChanges = Annotated[Mapping[Ref, Annotated[int, Meta(ge=0, le=MOST_OF_ONE)]], Meta(max_length=2 * MOST_FIGHTERS)]
"""How many there are to be of a character, by id: 0 leaves them out, and 2 adds a copy."""


class Copy:
    """A copy of a table, to which the GM's commands are applied at once."""

    def __init__(self, state: State, chance: Chance) -> None:
        self.state, self.chance = state, chance
        self.gm: Seat = state.maps[Seat][GM]

    def game(self) -> Game:
        """For reading only."""
        return Game(self.state, self.gm, self.chance)

    def run(self, command: Request) -> Outcome:
        outcome = step(self.state, self.gm, command, self.chance, stored=False)
        self.state.apply(outcome.differences)
        return outcome

    def do(self, op: str, /, **args: object) -> Value | None:
        return self.run(Request(op, args)).result

    def skip_prompts(self) -> None:
        """Each is settled as an NPC would settle it, so nobody spends Character Points or Chi."""
        while prompts := self.state.all(Prompt):
            self.do("prompt.skip", prompt=prompts[0].id)


class CastMember(Value):
    id: str
    name: str
    side: Side
    count: int
    """How many of them take part: 0 if they are left out, and more than 1 with copies."""
    at: Point | None = None
    copy_of: str | None = None


class Scene(Struct):
    records: tuple[Record, ...]
    cast: tuple[CastMember, ...]
    stoppers: Stoppers = {}

    @property
    def present(self) -> list[CastMember]:
        return [each for each in self.cast if each.count]

    @property
    def fighters(self) -> list[str]:
        return [each.id for each in self.present if each.side in SIDES]

    @property
    def map(self) -> Map | None:
        return next((each for each in self.records if type(each) is Map), None)


def set_scene(live: State, chance: Chance, encounter: str | None, changes: CastChanges) -> Scene:
    """The live scene, or an encounter with the party at its entrance. `live` and its shelf are left as they are."""
    copy = Copy(State(_records(live), like=live), chance)
    copy.state.shelf = Unkept(live.shelf)
    if encounter is not None and not _find(live, encounter).on_stage:
        copy.skip_prompts()
        copy.do("encounter.stage", encounter=encounter)
    if copy.state.get(Map, "map"):
        # Fog only decides what players are sent, and keeping it up to date is slow.
        copy.do("map.set", fog=False)
    cast = _cast(copy.game(), changes)
    for member in list(cast):
        if member.id in changes:
            cast += _recast(copy, member)
    scene = Scene(tuple(each for each in _records(copy.state) if type(each) is not Encounter), tuple(cast))
    _check_sides(copy.game(), scene)
    copy.skip_prompts()
    for kind, op in ((Combat, "combat.end"), (Map, "map.clear")):
        if copy.state.all(kind):
            copy.do(op)
    scene.stoppers = stoppers(copy.state, chance, scene.fighters)
    return scene


def _records(state: State) -> list[Record]:
    return [record for records in state.maps.values() for record in records.values()]


def _find(live: State, id: str) -> Encounter:
    if encounter := live.get(Encounter, id):
        return encounter
    raise NotFound(f"There is no encounter {id!r}.{suggestion(id, tuple(each.id for each in live.all(Encounter)))}")


def _member(game: Game, character: Character, count: int, copy_of: str | None = None) -> CastMember:
    side = character.side or "neutral"
    return CastMember(character.id, character.name, side, count, position(game, character), copy_of)


def _may_fight(game: Game, character: Character) -> bool:
    try:
        VETOES(game, character, "fight")
    except Refusal:
        return False
    return True


def _cast(game: Game, changes: CastChanges) -> list[CastMember]:
    """Everyone who is alive. Friends and foes are left out if they may not fight, or a fight is on without them."""
    living = {each.id: each for each in game.all(Character) if each.wound_state != "dead"}
    for id in changes:
        if id not in living:
            raise NotFound(f"There is no living character {id!r} in that scene.{suggestion(id, tuple(living))}")
    combat, cast = game.combat, []
    for id, each in living.items():
        takes_part = each.side not in SIDES or (id in combat.order if combat else _may_fight(game, each))
        cast.append(_member(game, each, changes.get(id, int(takes_part))))
    if (count := sum(each.count for each in cast if each.side in SIDES)) > MOST_FIGHTERS:
        raise Invalid(f"A rehearsal takes at most {MOST_FIGHTERS} friends and foes, and this scene has {count:,}.")
    return cast


def _recast(copy: Copy, member: CastMember) -> list[CastMember]:
    """Make their count true, and return the copies that it takes. A pilot's landmate goes with them."""
    character: Character = copy.state.maps[Character][member.id]
    if not member.count:
        for id in filter(None, (member.id, character.landmate)):
            copy.do("remove", target=id)
        return []
    copies = [_duplicate(copy, member) for _ in range(member.count - 1)]
    if copy.state.get(Combat, "combat") and member.side in SIDES:
        for each in (character, *copies):
            if not each.tally:
                copy.do("combat.add", combatant=each.id)
    return [_member(copy.game(), each, 1, member.id) for each in copies]


def _duplicate(copy: Copy, member: CastMember) -> Character:
    (spot,) = spots_near(copy.game(), member.at, 1)
    saved = copy.do("encounter.save", name=member.name, things=[member.id])
    assert isinstance(saved, EncounterSaved)
    deployed = copy.do("encounter.deploy", encounter=saved.id)
    assert isinstance(deployed, EncounterDeployed)
    characters: dict[str | None, Character] = copy.state.maps[Character]
    id = deployed.ids[member.id]
    if spot:
        copy.do("move", thing=characters[id].landmate or id, to=spot)
    return characters[id]


def _check_sides(game: Game, scene: Scene) -> None:
    standing = {each.side for each in scene.present if not is_down(game, game.find(Character, each.id))}
    for side in SIDES:
        if side not in standing:
            where = "in this fight" if game.combat else "in this scene"
            raise AgainstRules(f"There is nothing to rehearse: no {side} {where} is able to fight.")
