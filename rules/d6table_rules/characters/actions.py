"""What a combatant may still do this round, and what doing several things costs."""

from d6table_rules.catalog.modifiers import Effect, Modifier
from d6table_rules.characters.conditions import hindrance
from d6table_rules.characters.pools import effective
from d6table_rules.characters.sources import suit_of, worn, worn_value
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import holding_up
from d6table_rules.model.records import Character, Combat, Tally
from d6table_rules.values.bounded import Value, counted
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules

FINISHED = {
    "wounded": "lost the rest of this round's actions to a wound",
    "full-reaction": "made a full reaction, which leaves nothing else this round",
    "whole-round": "has spent the whole round already",
}


def actions_left(tally: Tally) -> int:
    return 0 if tally.finished else max(tally.declared - tally.spent - tally.passed, 0)


def most_actions(game: Game, character: Character) -> int:
    return max(effective(game, character, "dexterity"), 1)


def stuck(game: Game, character: Character) -> str | None:
    """Why they cannot move, if their landmate or powered armour has stopped working."""
    if (suit := suit_of(game, character)) and suit.status != "operational":
        return f"inside a landmate that is {suit.status}"
    armor = worn(game, character)
    return "in powered armour that has locked up" if armor and armor.thresholds and not worn_value(character) else None


def multiple(declared: int) -> list[Effect]:
    return [Effect("Multiple actions", (Modifier(dice=1 - declared),))] if declared > 1 else []


def declare(game: Game, character: Character, actions: int | None) -> int:
    """How many actions they have this round: as already declared, or else `actions` if that is allowed."""
    declared = character.tally.declared if character.tally else 0
    if declared and actions not in (None, declared):
        raise AgainstRules(f"{character.name} declared {counted(declared, 'action')} this round, and that stands.")
    if not declared and actions is not None and not (most := most_actions(game, character)) >= actions >= 1:
        raise AgainstRules(f"{character.name} may declare from 1 to {most} actions: as many as their Dexterity dice.")
    return declared or actions or 1


def require_action_left(character: Character, tally: Tally, declared: int) -> None:
    if tally.finished:
        raise AgainstRules(f"{character.name} {FINISHED[tally.finished]}.")
    if tally.spent + tally.passed >= declared:
        raise AgainstRules(f"{character.name} has used all {counted(declared, 'declared action')} this round.")


def act(
    game: Game,
    character: Character,
    actions: int | None = None,
    *,
    whole_round: bool = False,
    paired: bool = False,
    getting_out: bool = False,
) -> list[Effect]:
    """Take an action, and return its penalty. A `paired` action may be a second one in the first segment."""
    name, tally, combat = character.name, character.tally, game.peek(Combat, "combat")
    if reason := hindrance(game, character, "acts") or (not getting_out and stuck(game, character)):
        raise AgainstRules(f"{name} is {reason} and cannot act.")
    if holding_up(game, character.id):
        raise AgainstRules(f"{name} is waiting on a prompt. Answer it, or ask the GM to skip it.")
    if combat and not tally and not game.is_gm:
        raise AgainstRules(f"{name} is not in the fight that is going on. The GM can add them.")
    declared = declare(game, character, actions)
    if not tally or not combat:
        return multiple(declared)
    if combat.turn != character.id:
        raise AgainstRules(f"It is not {name}'s turn." + (" Step in first." if tally.holding else ""))
    require_action_left(character, tally, declared)
    if combat.segment == 1 and tally.acted > paired:
        raise AgainstRules(f"The first segment allows one action. {name} takes the rest in the second.")
    if whole_round and (declared > 1 or tally.taken):
        raise AgainstRules(f"That takes the whole round, and {name} has declared or done something else.")
    character.tally = replace(
        tally,
        declared=declared,
        spent=tally.spent + 1,
        acted=tally.acted + 1,
        taken=tally.taken + 1,
        finished="whole-round" if whole_round else None,
    )
    return multiple(declared)


def rehearse(game: Game, id: str | None) -> None:
    """Set up the draft of an odds query: make it this character's turn, with an action to take."""
    game.rehearsal = True
    character, combat = game.get(Character, id), game.combat
    if character and combat and (tally := character.tally):
        combat.turn, combat.segment = character.id, 2
        if tally.finished or (tally.declared and not actions_left(tally)):
            character.tally, character.targets = Tally(), ()


class Cost(Value):
    penalty: list[Effect]
    tally: Tally | None


def reaction_cost(game: Game, character: Character, actions: int | None = None, *, full: bool = False) -> Cost:
    """The penalty on a reaction, and the tally after it.

    One made before acting counts as a declared action, and another is declared for their turn if Dexterity allows.
    """
    tally = character.tally
    if not tally:
        return Cost([], None)
    taken = tally.taken + 1
    if full:
        return Cost([], replace(tally, taken=taken, finished="full-reaction"))
    declared = declare(game, character, actions) if actions else tally.declared
    if not actions and not tally.acted:
        to_come = not tally.segment and not tally.finished
        declared = max(declared, min(tally.spent + 1 + to_come, most_actions(game, character)))
    if tally.spent < declared:
        return Cost(multiple(declared), replace(tally, declared=declared, spent=tally.spent + 1, taken=taken))
    return Cost([Effect("Undeclared reaction", (Modifier(dice=-taken),))], replace(tally, taken=taken))
