"""Whose turn it is: two segments a round, holding, and stepping in."""

from itertools import chain
from typing import Literal

from d6table_rules.characters.actions import actions_left, declare
from d6table_rules.characters.conditions import hindrance, lift, require_conscious
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import holding_up, skip_all
from d6table_rules.engine.rule import Args, ForFighter, own_fighter, rule
from d6table_rules.engine.timers import run_until
from d6table_rules.model.records import Character, Combat, Tally
from d6table_rules.values.bounded import ROUND, DiceCount, MaxPoints, Ref, counted
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Forbidden


def fight(game: Game) -> Combat:
    if combat := game.combat:
        return combat
    raise AgainstRules("There is no fight going on. The GM can start one.")


def combatant(game: Game, id: str) -> tuple[Character, Tally]:
    fight(game)
    character = own_fighter(game, id)
    if not character.tally:
        raise AgainstRules(f"{character.name} is not in this fight. The GM can add them.")
    return character, character.tally


def has_a_turn_to_come(combat: Combat, tally: Tally) -> bool:
    """In this segment, whether or not they are in a state to take it."""
    if tally.segment >= combat.segment or tally.holding:
        return False
    return combat.segment == 1 or not (tally.finished or (tally.segment and not actions_left(tally)))


def _waiting(game: Game, combat: Combat, start: int) -> str | None:
    """The next to have a turn in this segment. Going round again finds any who were moved up or act last."""
    order, last = combat.order, None
    for index in chain(range(start, len(order)), range(start)):
        character = game.peek(Character, order[index])
        if not character or not (tally := character.tally) or not has_a_turn_to_come(combat, tally):
            continue
        if hindrance(game, character, "acts"):
            continue
        if not tally.last:
            return character.id
        last = last or character.id
    return last


def move_on(game: Game, start: int) -> None:
    """Give the turn to whoever is next from this place in the order, through segments and into a new round."""
    combat = fight(game)
    if combat.interrupted:
        combat.turn, combat.interrupted = combat.interrupted, None
        return
    turn = _waiting(game, combat, start)
    if not turn and combat.segment == 1:
        for character in fighters(game):
            lift(game, character, "surprised")
        combat.segment = 2
        turn = _waiting(game, combat, 0)
    if not turn:
        for character in fighters(game):
            character.tally, character.targets = Tally(), ()
        combat.round, combat.segment = combat.round + 1, 1
        game.announce("round", f"Round {combat.round} begins")
        run_until(game, game.clock.now + ROUND)
        turn = _waiting(game, combat, 0)
    combat.turn, combat.interrupted = turn or combat.order[0], None


def begin(game: Game) -> None:
    combat = fight(game)
    combat.turn = _waiting(game, combat, 0) or combat.order[0]


def fighters(game: Game) -> list[Character]:
    return [character for id in fight(game).order if (character := game.get(Character, id))]


def yield_turn(game: Game, character: Character) -> None:
    move_on(game, fight(game).order.index(character.id) + 1)


def end_turn(game: Game, character: Character) -> None:
    if tally := character.tally:
        segment = fight(game).segment
        passed = tally.passed or (segment == 1 and not tally.acted)
        character.tally = replace(tally, segment=segment, passed=passed, declared=tally.declared or 1)
    yield_turn(game, character)


def settle_prompts(game: Game, character: Character) -> None:
    """A turn cannot end while anything waits on a prompt. The GM's word settles what is open."""
    if not holding_up(game):
        return
    if game.is_gm:
        skip_all(game)
    elif holding_up(game, character.id):
        raise AgainstRules(f"{character.name} is waiting on a prompt. Answer it, or ask the GM to skip it.")
    else:
        raise AgainstRules("Someone else has a prompt to answer first. The GM can skip it.")


class Next(Args, kw_only=True):
    turn: Ref | None = None
    """With the round and the segment, the turn that is meant. It is refused if that turn is over."""
    round: MaxPoints | None = None
    segment: Literal[1, 2] | None = None


def _warn_of_unused_actions(game: Game, combat: Combat, character: Character) -> None:
    tally = character.tally
    if not tally or tally.finished or hindrance(game, character, "acts"):
        return
    left = actions_left(tally)
    if combat.segment == 2 and left:
        game.warn(f"{character.name} gives up {counted(left, 'declared action')} left in round {combat.round}.")
    elif not tally.acted and (left or not tally.declared):
        game.warn(f"{character.name} has not acted in round {combat.round}, and gives up an action.")


@rule("combat.next", "player")
def next_turn(game: Game, args: Next) -> None:
    """End the current turn. For the GM, or the player whose turn it is. The GM's also skips open prompts.

    It is refused while a life hangs on one.
    """
    combat = fight(game)
    character = game.get(Character, combat.turn)
    if not character or not game.commands(character):
        raise Forbidden("Only the GM, or the player whose turn it is, may end the turn.")
    meant = (args.turn, combat.turn), (args.round, combat.round), (args.segment, combat.segment)
    for given, current in meant:
        if given not in (None, current):
            raise AgainstRules("That turn is already over.")
    _warn_of_unused_actions(game, combat, character)
    settle_prompts(game, character)
    game.log("turn", character, "ends their turn")
    end_turn(game, character)


class Declare(ForFighter, kw_only=True):
    actions: DiceCount


@rule("combat.declare", "owner")
def declare_actions(game: Game, args: Declare) -> None:
    """Declare this round's actions, counting reactions kept ready. An action's own `actions` does the same."""
    character, tally = combatant(game, args.character)
    require_conscious(game, character)
    character.tally = replace(tally, declared=declare(game, character, args.actions))
    game.log("declare", character, f"declares {counted(args.actions, 'action')}")


@rule("combat.hold", "owner")
def hold(game: Game, args: ForFighter) -> None:
    """Give up the turn for now, to step in later. A hold lapses with the round."""
    character, tally = combatant(game, args.character)
    if fight(game).turn != character.id:
        raise AgainstRules(f"It is not {character.name}'s turn, so there is nothing to hold.")
    require_conscious(game, character)
    if fight(game).segment == 1 and tally.acted:
        raise AgainstRules(f"{character.name} has already acted in this segment.")
    settle_prompts(game, character)
    character.tally = replace(character.tally or tally, holding=True)
    game.log("turn", character, "holds")
    held_in = fight(game).round
    yield_turn(game, character)
    if fight(game).round != held_in:
        game.log("turn", character, "lets the hold lapse, as nobody was left to act")


@rule("combat.step_in", "owner")
def step_in(game: Game, args: ForFighter) -> None:
    """Take a held turn now. When it ends, the turn goes back to whoever had it."""
    character, tally = combatant(game, args.character)
    combat = fight(game)
    if not tally.holding:
        raise AgainstRules(f"{character.name} is not holding.")
    if reason := hindrance(game, character, "acts"):
        raise AgainstRules(f"{character.name} is {reason} and cannot act.")
    if holding_up(game):
        raise AgainstRules("An exchange is waiting on a prompt. Step in when it is over.")
    if combat.interrupted:
        raise AgainstRules("This turn cannot be interrupted. Step in when it ends.")
    character.tally = replace(tally, holding=False)
    if combat.turn != character.id:
        combat.turn, combat.interrupted = character.id, combat.turn
    game.log("turn", character, "steps in")
