"""A squad takes its turn in one go."""

from collections import deque
from typing import Annotated

from msgspec import Meta

from d6table_rules.characters.actions import actions_left
from d6table_rules.combat.attack import make_attack
from d6table_rules.combat.attack_args import Attack
from d6table_rules.combat.turns import end_turn, fight, fighters, has_a_turn_to_come
from d6table_rules.combat.wielding import Mode
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import holding_up
from d6table_rules.engine.rule import Args, rule
from d6table_rules.model.log import Facts
from d6table_rules.model.records import Character, Thing
from d6table_rules.values.bounded import DiceCount, Metres, Ref, Refs, Value
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules


class SquadAttack(Args, kw_only=True):
    squad: Ref
    targets: Annotated[Refs, Meta(min_length=1)]
    """Dealt out to the members in turn."""
    weapon: Ref = "brawling"
    distance: Metres | None = None
    mode: Mode = "single"
    actions: DiceCount | None = None
    situation: Refs = ()


class SquadAttackMade(Value):
    attacked: tuple[str, ...]
    passed_over: tuple[str, ...]
    """The reason for each member who could not attack, or could not attack again."""


def _take_turn(game: Game, member: Character, targets: deque[Thing], args: SquadAttack) -> str | None:
    """One attack in the first segment, and all they have left in the second. Returns what stopped them short."""
    combat = fight(game)
    combat.turn = member.id
    while True:
        restore = game.savepoint()
        order = Attack(
            attacker=member.id,
            target=targets[0].id,
            weapon=args.weapon,
            distance=args.distance,
            mode=args.mode,
            actions=args.actions,
            situation=args.situation,
        )
        try:
            make_attack(game, order)
        except AgainstRules as excuse:
            restore()
            return str(excuse)
        targets.rotate(-1)
        tally = member.tally
        if combat.segment == 1 or not tally or not actions_left(tally):
            member.tally = tally and replace(tally, segment=combat.segment)
            return None


@rule("squad.attack", "gm")
def squad_attack(game: Game, args: SquadAttack) -> SquadAttackMade:
    """On any member's turn, every member still to act attacks, and the turn moves on unless a prompt is open.

    One who cannot, say for an empty clip, is passed over and keeps their turn.
    """
    combat = fight(game)
    members = [each for each in fighters(game) if each.squad == args.squad]
    leader = next((each for each in members if each.id == combat.turn), None)
    if not leader:
        raise AgainstRules("It is not the turn of anyone in that squad.")
    targets = deque(game.find(Thing, id) for id in args.targets)
    attacked, excuses = [], {}
    to_act = [(each, each.tally) for each in members if each.tally and has_a_turn_to_come(combat, each.tally)]
    for member, tally in to_act:
        excuse = _take_turn(game, member, targets, args)
        if acted := (member.tally or tally).acted > tally.acted:
            attacked.append(member.id)
        if excuse:
            excuses[member.id] = excuse
            # The reason has their real name in it, and figures from their sheet.
            verb = "cannot attack again" if acted else "cannot attack, and is passed over"
            game.log("turn", member, verb, secret=Facts(outcome=excuse))
    if not attacked:
        raise AgainstRules(next(iter(excuses.values()), "The squad has had its turn in this segment."))
    combat.turn = leader.id
    if leader.id not in excuses and not holding_up(game):
        end_turn(game, leader)
    return SquadAttackMade(tuple(attacked), tuple(excuses.values()))
