"""Starting and ending a fight, and who stands where in its order."""

from collections.abc import Iterator
from itertools import groupby
from typing import Annotated

from msgspec import Meta

from d6table_rules.catalog.modifiers import resolve
from d6table_rules.characters.conditions import afflict, get_up, get_up_later
from d6table_rules.characters.pools import effective, module_modifiers, pool_for
from d6table_rules.characters.qualities import VETOES
from d6table_rules.characters.sources import circumstances
from d6table_rules.checks.rolling import check_aloud
from d6table_rules.combat.manoeuvres import end_hold
from d6table_rules.combat.turns import begin, combatant, fight, fighters, move_on, settle_prompts
from d6table_rules.engine.clock import drop_time_to_go
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.prompts import skip_all
from d6table_rules.engine.rule import Args, own_fighter, rule
from d6table_rules.engine.viewer import is_secret
from d6table_rules.model.records import Character, Combat, Tally, Thing
from d6table_rules.values.bounded import Ref
from d6table_rules.values.copies import all_but, replace, without
from d6table_rules.values.limits import MAX_DICE, MAX_THINGS
from d6table_rules.values.refusal import AgainstRules, Invalid

Ids = Annotated[tuple[Ref, ...], Meta(max_length=MAX_THINGS)]
ById = dict[str, Character]
STOOD_DOWN: Hook[[Character], None] = Hook()
OVER_WITH_THE_FIGHT = (
    "held",
    "stun",
    "surprised",
    "aiming",
    "acrobatic-attack",
    "acrobatic-dodge",
    "off-balance",
    "exposed",
    "dazed",
)
DUE_IN_THE_FIGHT = "struggle", "instant-stand"


def _score(game: Game, character: Character, before: Character) -> tuple[int, ...]:
    """Initiative, then Dexterity. The modifiers are those of the character as they were `before` the fight."""
    from_modules = module_modifiers(game, before, {"initiative"})
    bonuses = resolve(circumstances(game, before).sources, {"initiative"}) + from_modules
    score = character.attributes["instincts"] + sum(each.dice for each in bonuses)
    if game.options.rolled_initiative:
        pool = pool_for(game, before, "instincts", "opposed", "initiative")
        score = check_aloud(game, character, pool, purpose=" for initiative").successes
    elif from_modules:
        game.log_privately("combat", character, f"has initiative {score}", modifiers=tuple(bonuses))
    return min(score, MAX_DICE), min(effective(game, character, "dexterity"), MAX_DICE)


def _tie_breaker(game: Game) -> int:
    """Secret dice, as the tie may be with someone hidden."""
    return game.draw("roll-off", 1, game.dice(secret=True)).result


def _roll_off(game: Game, scores: dict[str, tuple[int, ...]]) -> None:
    """Lengthen tied scores by a die each until they differ."""
    for _, group in groupby(sorted(scores, key=scores.__getitem__), key=scores.__getitem__):
        if len(tied := list(group)) > 1:
            rolls = {id: (*scores[id], _tie_breaker(game)) for id in tied}
            _roll_off(game, rolls)
            scores |= rolls


class Start(Args, kw_only=True):
    combatants: Annotated[Ids, Meta(min_length=1)]
    """Characters, squads, or landmates for their pilots."""
    surprised: Ids = ()
    ambushers: Ids = ()
    """They roll Stealth. Everyone else whose Search falls short of the worst of those rolls is surprised."""


def named_fighters(game: Game, ids: Ids) -> Iterator[Character]:
    for id in ids:
        squad = [] if game.thing(id) else [each for each in game.all(Character) if each.squad == id]
        yield from squad or [own_fighter(game, id)]


@rule("combat.start", "gm")
def start(game: Game, args: Start) -> None:
    """Begin round 1, in order of Instincts, then Dexterity, then a roll-off."""
    if game.combat:
        raise AgainstRules("A fight is already going on. End it first, or add combatants to it.")
    joined, surprised, ambushers = (
        {each.id: each for each in named_fighters(game, ids)}
        for ids in (args.combatants, args.surprised, args.ambushers)
    )
    if outsiders := (surprised | ambushers).keys() - joined.keys():
        names = sorted((surprised | ambushers)[id].name for id in outsiders)
        raise Invalid(f"Not among the combatants: {', '.join(names)}.")
    # Joining a fight ends a distraction, which must still count against noticing the ambush.
    before = {id: character.copy() for id, character in joined.items()}
    for character in joined.values():
        VETOES(game, character, "fight")
    drop_time_to_go(game)
    game.announce("combat", "A fight begins", event="begins")
    if ambushers:
        surprised |= _ambush(game, ambushers, joined, before)
    scores = {id: _score(game, character, before[id]) for id, character in joined.items()}
    _roll_off(game, scores)
    for id, character in joined.items():
        character.initiative, character.tally = scores[id], Tally()
    for character in surprised.values():
        afflict(game, character, "surprised")
        game.log("condition", character, "is surprised")
    order = tuple(sorted(scores, key=scores.__getitem__, reverse=True))
    game.put(Combat(order=order, turn=order[0]))
    begin(game)


def _ambush(game: Game, ambushers: ById, joined: ById, before: ById) -> ById:
    """Who is surprised. A Search rolled in the open would give a hidden ambusher away."""
    secret = is_secret(*ambushers.values())

    def roll(character: Character, skill: str) -> int:
        pool = pool_for(game, before[character.id], skill, "opposed")
        return check_aloud(game, character, pool, audience=() if secret else None).successes

    stealth = min(roll(each, "stealth") for each in ambushers.values())
    return {id: each for id, each in joined.items() if id not in ambushers and roll(each, "search") < stealth}


class Combatant(Args, kw_only=True):
    combatant: Ref


def join(game: Game, character: Character) -> None:
    combat = fight(game)
    if character.tally:
        raise AgainstRules(f"{character.name} is already in this fight.")
    VETOES(game, character, "fight")
    score = _score(game, character, character)
    for other in fighters(game):
        while other.initiative[: len(score)] == score:
            if other.initiative == score:
                other.initiative = (*score, _tie_breaker(game))
            score = (*score, _tie_breaker(game))
    others = fighters(game)
    place = next((index for index, other in enumerate(others) if other.initiative < score), len(others))
    sits_out = place <= combat.order.index(combat.interrupted or combat.turn)
    character.initiative, character.tally = score, Tally(segment=2 if sits_out else 0)
    combat.order = (*combat.order[:place], character.id, *combat.order[place:])
    game.log("combat", character, "joins the fight")


@rule("combat.add", "gm")
def add(game: Game, args: Combatant) -> None:
    """Bring in a late arrival, or the rest of a squad. One who ranks above the current turn first acts next round."""
    named = list(named_fighters(game, (args.combatant,)))
    joining = [each for each in named if not each.tally] or named
    for character in joining:
        VETOES(game, character, "fight")
    for character in joining:
        join(game, character)


def clear_fight_state(character: Character) -> None:
    """Remove the fields, conditions and timed events that mean something only during a fight."""
    character.tally = character.held_by = None
    character.initiative = character.targets = ()
    character.stuns, character.two_guns = 0, False
    character.conditions = without(character.conditions, *OVER_WITH_THE_FIGHT)
    character.due = without(character.due, *DUE_IN_THE_FIGHT)


def _stand_down(game: Game, character: Character) -> None:
    clear_fight_state(character)
    STOOD_DOWN(game, character)
    get_up_later(game, character)


def settle_before_leaving(game: Game, thing: Thing) -> None:
    """Whoever leaves on their own turn ends it, and then everyone's prompts are in the way."""
    skip_all(game, thing.id)
    if type(thing) is Character and (combat := game.combat) and combat.turn == thing.id:
        settle_prompts(game, thing)


def leave(game: Game, character: Character) -> None:
    combat = fight(game)
    place, order = combat.order.index(character.id), all_but(combat.order, character.id)
    for other in fighters(game):
        if other.held_by == character.id:
            end_hold(game, other)
    _stand_down(game, character)
    if not order:
        game.remove(combat)
        game.announce("combat", "The fight is over", event="ends")
        return
    combat.order = order
    if combat.interrupted == character.id:
        combat.interrupted = None
    if combat.turn == character.id:
        move_on(game, place)


@rule("combat.remove", "gm")
def remove(game: Game, args: Combatant) -> None:
    """Take someone out of the fight. Nobody else loses or repeats a turn."""
    character, _ = combatant(game, args.combatant)
    VETOES(game, character, "leave-the-fight")
    settle_before_leaving(game, character)
    game.log("combat", character, "leaves the fight")
    leave(game, character)


class Move(Combatant, kw_only=True):
    before: Ref | None = None
    """Who they go ahead of. Last, unless given."""


@rule("combat.move", "gm")
def move(game: Game, args: Move) -> None:
    """Change someone's place in the order by hand. They still have one turn a segment."""
    character, tally = combatant(game, args.combatant)
    ahead_of = combatant(game, args.before)[0] if args.before is not None else None
    if ahead_of and ahead_of.id == character.id:
        raise Invalid("A combatant cannot go ahead of themselves.")
    order = [id for id in fight(game).order if id != character.id]
    order.insert(order.index(ahead_of.id) if ahead_of else len(order), character.id)
    fight(game).order = tuple(order)
    character.tally = replace(tally, last=False)
    game.log("combat", character, "changes place in the order")


@rule("combat.end", "gm")
def end(game: Game, args: Args) -> None:
    """End the fight. Open prompts are skipped, stuns wear off, and the prone get up if they can."""
    combat = fight(game)
    skip_all(game)
    for character in fighters(game):
        _stand_down(game, character)
    game.remove(combat)
    game.announce("combat", "The fight is over", event="ends")
    for id in combat.order:
        if fallen := game.get(Character, id):
            get_up(game, fallen)
