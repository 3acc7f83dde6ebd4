"""What a combatant does besides attacking: stand up, aim, tumble, dodge, keep a hold."""

from typing import Literal

from msgspec import field

from d6table_rules.characters.actions import act, reaction_cost, stuck
from d6table_rules.characters.conditions import afflict, hindrance, lift
from d6table_rules.characters.pools import pool_for
from d6table_rules.characters.qualities import VETOES
from d6table_rules.checks.pending_checks import PendingCheck, attempt
from d6table_rules.checks.rolling import check_aloud
from d6table_rules.combat.reactions import Extras, dodge, react
from d6table_rules.combat.turns import combatant, end_turn, fight, yield_turn
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import holding_up
from d6table_rules.engine.rule import ForFighter, own_fighter, rule
from d6table_rules.engine.timers import cancel, set_due, when_due
from d6table_rules.model.pending import Mark
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import ROUND, DiceCount, Faces, Ref
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules

RISING = 2
Helps = Literal["attack", "dodge", "both"]
TUMBLING = {"attack": 3, "dodge": 3, "both": 5}


class Stand(ForFighter, kw_only=True):
    actions: DiceCount | None = None
    instant: bool = False
    """Try the move Instant Stand, which takes no action."""
    faces: Faces | None = None


@rule("combat.stand", "owner")
def stand(game: Game, args: Stand) -> None:
    """Get up. An action, and after a flip or a sweep also a Dexterity roll against 2."""
    character = own_fighter(game, args.character)
    if "prone" not in character.conditions:
        raise AgainstRules(f"{character.name} is not prone.")
    if args.instant:
        if (
            "instant-stand" not in character.moves
            or hindrance(game, character, "acts")
            or "instant-stand" in character.due
        ):
            raise AgainstRules(f"That takes the move Instant Stand, which {character.name} may try once a round.")
        set_due(game, character, "instant-stand", ROUND)
        check = GettingUp(difficulty=game.catalog.moves["instant-stand"].difficulty)
        attempt(game, character, pool_for(game, character, "martial-arts"), check, args.faces)
        return
    if character.tally and not character.tally.declared and args.actions is None:
        game.warn(f"Standing up is then {character.name}'s only action this round. Declare more actions to do more.")
    penalty = act(game, character, args.actions)
    if "thrown" in character.conditions:
        pool = pool_for(game, character, "dexterity", extra=penalty)
        attempt(game, character, pool, GettingUp(difficulty=RISING), args.faces)
    else:
        _stand_up(game, character)


def _stand_up(game: Game, character: Character) -> None:
    lift(game, character, "prone", "thrown")
    game.log("condition", character, "stands up")


class GettingUp(PendingCheck, kw_only=True):
    kind = "getting-up"

    def resolve(self, game: Game, character: Character) -> None:
        if self.effect >= 0:
            _stand_up(game, character)


@rule("combat.aim", "owner")
def aim(game: Game, args: ForFighter) -> None:
    """Spend the round aiming, for +1D on the first shot of the next."""
    character = own_fighter(game, args.character)
    VETOES(game, character, "aim")
    act(game, character, whole_round=True)
    afflict(game, character, "aiming")
    game.log("condition", character, "takes aim")


class FullDodge(ForFighter, kw_only=True):
    chi: bool = False
    lucky: bool = False
    faces: Faces | None = None


@rule("combat.full_dodge", "owner")
def full_dodge(game: Game, args: FullDodge) -> None:
    """Give up the round to roll Dodge now. Its successes add to the difficulty of every shot at them this round."""
    character, tally = combatant(game, args.character)
    if reason := hindrance(game, character, "reacts") or stuck(game, character):
        raise AgainstRules(f"{character.name} is {reason} and cannot dodge.")
    if tally.taken:
        raise AgainstRules(f"A Full Dodge takes the whole round, and {character.name} has already acted or reacted.")
    if holding_up(game):
        raise AgainstRules("A prompt is open. It must be answered or skipped first.")
    option = replace(dodge(game, character), full=True)
    react(game, character, Mark(character.id, 0), option, Extras(args.chi, args.lucky, faces=args.faces))
    character.tally = replace(character.tally or tally, holding=False)
    game.log("turn", character, "spends the round on a Full Dodge")
    if fight(game).turn == character.id:
        end_turn(game, character)


class Tumble(ForFighter, kw_only=True):
    helps: Helps
    faces: Faces | None = None


@rule("combat.tumble", "owner")
def tumble(game: Game, args: Tumble) -> None:
    """Acrobatics first, for +1D this round. Free if it succeeds and an action if not; they act last either way."""
    character, tally = combatant(game, args.character)
    if reason := hindrance(game, character, "acts") or stuck(game, character):
        raise AgainstRules(f"{character.name} is {reason} and cannot act.")
    if tally.last or tally.acted or tally.segment or tally.finished:
        raise AgainstRules(f"Acrobatics comes first in a round, and {character.name} is past that.")
    character.tally = replace(tally, last=True)
    check = Tumbling(difficulty=TUMBLING[args.helps], helps=args.helps)
    attempt(game, character, pool_for(game, character, "acrobatics:tumbling"), check, args.faces)


class Tumbling(PendingCheck, kw_only=True):
    kind = "tumbling"
    helps: Helps = field(name="about")

    def resolve(self, game: Game, character: Character) -> None:
        if not character.tally:
            return
        if self.effect < 0:
            character.tally = reaction_cost(game, character).tally
        for each in ("attack", "dodge"):
            if self.effect >= 0 and self.helps in (each, "both"):
                afflict(game, character, f"acrobatic-{each}")
        if fight(game).turn == character.id:
            yield_turn(game, character)


@when_due("struggle")
def _struggle(game: Game, held: Character) -> None:
    holder = game.get(Character, held.held_by)
    if (
        holder
        and "held" in held.conditions
        and not hindrance(game, holder, "acts")
        and not hindrance(game, held, "acts")
    ):
        pools = (pool_for(game, held, each, "opposed") for each in ("strength", "brawling", "martial-arts"))
        grip = check_aloud(game, holder, pool_for(game, holder, "martial-arts", "opposed"), purpose=" to keep a hold")
        effort = check_aloud(game, held, max(pools, key=lambda pool: pool.dice), purpose=" to break free")
        if grip.successes >= effort.successes and held.tally:
            set_due(game, held, "struggle", ROUND)
            return
    end_hold(game, held)


def check_hold(game: Game, held: Character) -> None:
    """A hold ends with its holder's ability to act."""
    holder = game.get(Character, held.held_by)
    if held.held_by and (not holder or hindrance(game, holder, "acts")):
        end_hold(game, held)


def end_hold(game: Game, held: Character) -> None:
    if "held" in held.conditions:
        game.log("condition", held, "is no longer held")
    cancel(game, held, "struggle")
    lift(game, held, "held")
    held.held_by = None


class Release(ForFighter, kw_only=True):
    target: Ref


@rule("combat.let_go", "owner")
def let_go(game: Game, args: Release) -> None:
    """End a hold. Until then the two roll for it at the start of each round."""
    character, held = own_fighter(game, args.character), game.find(Character, args.target)
    if held.held_by != character.id:
        raise AgainstRules(f"{character.name} is not holding {game.name(held)}.")
    end_hold(game, held)
