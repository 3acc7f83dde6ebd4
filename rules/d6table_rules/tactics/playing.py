"""Playing the tactician's plans: one turn, or all NPC turns up to the next player's."""

from d6table_rules.characters.conditions import hindrance
from d6table_rules.combat.turns import Next, fight
from d6table_rules.engine.clock import as_the_gm
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import SETTLED, close, holding_up
from d6table_rules.engine.rule import COMMANDS, Args, rule
from d6table_rules.model.records import Character, Combat
from d6table_rules.model.tactics import Paused
from d6table_rules.tactics.deciding import decide
from d6table_rules.tactics.knowledge import remember
from d6table_rules.tactics.plans import Plan
from d6table_rules.tactics.proposals import is_the_gms, proposal_id, turn_of
from d6table_rules.values.bounded import Ref, Value
from d6table_rules.values.refusal import AgainstRules, Refusal, Stale

MOST_TURNS = 100
"""In one command, so that a very large fight does not hold up its table."""
MOST_DECISIONS = 30
"""In one turn. Each uses up an action, some metres or a door, so this is only a guard."""


def _is_waiting(game: Game) -> bool:
    return bool(holding_up(game))


def _carry_out(game: Game, fighter: Character, plan: Plan) -> bool:
    """Returns whether the rules allowed it all. A campaign module may forbid what the tactician cannot foresee."""
    if plan.memory:
        remember(fight(game), fighter.side, plan.memory)
    for step in plan.steps:
        restore = game.savepoint()
        try:
            COMMANDS[step.op].run(game, step.args)
        except Refusal as refusal:
            restore()
            game.log("turn", fighter, f"cannot do as planned: {str(refusal).rstrip('.')}", audience=())
            return False
    return True


def play_turn(game: Game, *, skip_prompts: bool = False, goes_on: bool = True, all_npcs: bool = False) -> None:
    """Play the current turn and end it, or else note that it waits on a prompt. The sender must be the GM."""
    combat = fight(game)
    turn, fighter = turn_of(combat), game.find(Character, combat.turn)
    for _ in range(MOST_DECISIONS):
        if not goes_on:
            break
        plan = decide(game, fighter)
        goes_on = _carry_out(game, fighter, plan) and plan.goes_on
        while skip_prompts and _is_waiting(game):
            close(game, holding_up(game)[0], None)
        if not game.combat or turn_of(combat) != turn or not fighter.tally:
            return
        if not skip_prompts and _is_waiting(game):
            combat.paused = Paused(*turn, goes_on, all_npcs)
            return
    COMMANDS["combat.next"].run(game, Next())


def _play_npcs(game: Game) -> int:
    """Returns how many turns it began. With no player able to take one, it stops as the next round begins."""
    turns, first_round = 0, fight(game).round
    while (combat := game.combat) and is_the_gms(game.find(Character, combat.turn)) and not combat.paused:
        rounds = combat.round - first_round
        if turns == MOST_TURNS or (rounds and rounds > _has_a_player_to_come(game, combat)):
            break
        if _is_waiting(game):
            combat.paused = Paused(*turn_of(combat), goes_on=True, all_npcs=True)
            break
        play_turn(game, all_npcs=True)
        turns += 1
    return turns


def _has_a_player_to_come(game: Game, combat: Combat) -> bool:
    fighters = filter(None, (game.peek(Character, id) for id in combat.order))
    return any(not is_the_gms(each) and not hindrance(game, each, "acts") for each in fighters)


@SETTLED.add
def _go_on(game: Game) -> None:
    """Take up a paused turn once its prompts are settled, unless the GM has ended it meanwhile."""
    if not (found := game.peek(Combat, "combat")) or not (paused := found.paused) or _is_waiting(game):
        return
    combat = fight(game)
    combat.paused = None
    if turn_of(combat) == (paused.round, paused.segment, paused.turn):
        with as_the_gm(game):
            play_turn(game, goes_on=paused.goes_on, all_npcs=paused.all_npcs)
            if paused.all_npcs and game.combat:
                _play_npcs(game)


class PlayNpcs(Args, kw_only=True):
    proposal: Ref | None = None
    """The proposal that was shown. It is refused if that is no longer what would be played."""


class Play(PlayNpcs, kw_only=True):
    skip_prompts: bool = False
    """Settle the prompts that it opens as an NPC would."""


class Played(Value):
    turns: int
    waiting: bool
    """A prompt is open. Play goes on by itself once that is settled."""


def _begin(game: Game, args: PlayNpcs) -> Character:
    combat = fight(game)
    fighter = game.find(Character, combat.turn)
    if _is_waiting(game):
        raise AgainstRules("A prompt is open. It must be answered or skipped first.")
    if args.proposal is not None and args.proposal != proposal_id(combat, fighter, decide(game, fighter)):
        raise Stale("That proposal has been played, or things have changed since it was made, so it was not done.")
    combat.paused = None
    return fighter


@rule("tactics.play", "gm")
def play(game: Game, args: Play) -> Played:
    """Have the tactician play the current turn, whoever's it is, and end it.

    If a player is prompted, the turn goes on and ends by itself once they have answered.
    """
    _begin(game, args)
    play_turn(game, skip_prompts=args.skip_prompts)
    return Played(1, _is_waiting(game))


@rule("tactics.play_npcs", "gm")
def play_npcs(game: Game, args: PlayNpcs) -> Played:
    """Have the tactician play all NPC turns up to the next player's. It stops for each prompt, and then goes on.

    With no player able to take a turn, it plays to the end of the round. It plays 100 turns at the most.
    """
    if not is_the_gms(fighter := _begin(game, args)):
        raise AgainstRules(f"It is {fighter.name}'s turn, and that is for a player to take.")
    return Played(_play_npcs(game), _is_waiting(game))


@rule("tactics.stop", "gm", timeless=True)
def stop(game: Game, args: Args) -> None:
    """Take back a turn of the tactician's that waits on a prompt, so that nothing goes on after the answer."""
    combat = fight(game)
    if not combat.paused:
        raise AgainstRules("The tactician is not waiting to go on.")
    combat.paused = None
    game.log("turn", None, "takes over from the tactician", audience=())
