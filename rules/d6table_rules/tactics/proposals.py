"""The tactician's next plan, as a sentence with its odds for the GM."""

from hashlib import blake2s
from typing import Any, Literal

from msgspec import msgpack, to_builtins

from d6table_rules.combat.turns import fight
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import holding_up
from d6table_rules.engine.rule import Args, query
from d6table_rules.model.records import NO_PLAYER, Character, Combat
from d6table_rules.space.points import Path
from d6table_rules.tactics.deciding import decide
from d6table_rules.tactics.plans import Plan
from d6table_rules.tactics.wording import describe
from d6table_rules.values.bounded import Value


class PlannedCommand(Value):
    op: str
    args: dict[str, Any]


class Proposal(Value, kw_only=True):
    character: str
    """Whose turn it is."""
    npc: bool
    """Whether `tactics.play_npcs` would play it."""
    text: str
    id: str | None = None
    """For `tactics.play`. There is none while a prompt is open."""
    commands: tuple[PlannedCommand, ...] = ()
    """What it would send, before it ends the turn or decides again."""
    hit: float | None = None
    """The chance that its attack hits, as `odds.attack` has it."""
    path: Path = ()
    goes_on: bool = False
    """While a prompt is open: whether the tactician carries on once it is settled."""


def turn_of(combat: Combat) -> tuple[int, Literal[1, 2], str]:
    return combat.round, combat.segment, combat.turn


def is_the_gms(character: Character) -> bool:
    """An NPC whom no player runs."""
    return character.npc and character.owners in NO_PLAYER


def proposal_id(combat: Combat, fighter: Character, plan: Plan) -> str:
    """It changes with the plan, and once any of the plan has been played."""
    steps = [(each.op, each.args) for each in plan.steps]
    return blake2s(msgpack.encode((turn_of(combat), fighter.tally, steps), order="sorted"), digest_size=8).hexdigest()


@query("tactics.proposal", "gm")
def proposal(game: Game, args: Args) -> Proposal:
    """What the tactician would do with the current turn. It chooses by what that side knows. The odds are true."""
    combat = fight(game)
    fighter = game.find(Character, combat.turn)
    if prompts := holding_up(game):
        names = dict.fromkeys(game.find(Character, each.character).name for each in prompts)
        text, goes_on = f"Waiting for {', '.join(names)} to answer.", combat.paused is not None
        return Proposal(character=fighter.id, npc=is_the_gms(fighter), text=text, goes_on=goes_on)
    plan = decide(game, fighter)
    id, commands = (
        proposal_id(combat, fighter, plan),
        tuple(PlannedCommand(each.op, to_builtins(each.args)) for each in plan.steps),
    )
    text, hit, path = describe(game, fighter, plan)
    return Proposal(
        character=fighter.id, npc=is_the_gms(fighter), text=text, id=id, commands=commands, hit=hit, path=path
    )
