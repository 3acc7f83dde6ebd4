"""A character's figures as they stand, so that no client works out a rule."""

from collections.abc import Iterator

from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.characters.actions import FINISHED, actions_left, most_actions
from d6table_rules.characters.pools import Roller, attribute_of, can_try, listing, own_dice, trained
from d6table_rules.characters.sources import MISSED, bearing_on_rolls, make_up
from d6table_rules.characters.wounds import QUARTERS, threshold
from d6table_rules.engine.caches import Cache
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Gather
from d6table_rules.engine.rule import ForCharacter, query
from d6table_rules.gear.trade import monthly
from d6table_rules.lifecycle.advancement import price
from d6table_rules.lifecycle.sheet_buttons import SheetButtons, buttons
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import ATTRIBUTES, Value, counted, duration
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules

COMING = {
    "shift": "Work done",
    "discharge": "Out of the medical bay",
    "rest": "Healing roll",
    "death-check": "Death check",
    "death": "Death",
    "treatment": "Longevity treatment",
    "charge": "Armour out of charge",
    "recharged": "Armour charged",
    "jury-rig": "Jury-rig fails",
}


class SheetPool(Value, kw_only=True):
    name: str
    attribute: str
    trained: bool
    base: int
    dice: int
    boosts: int
    modifiers: tuple[Modifier, ...]
    usual_difficulty: int | None = None
    rank: str | None = None


class Detail(Value):
    """Something that a character has, in words, under a heading."""

    heading: str
    text: str


class Sheet(Value, kw_only=True):
    pools: dict[str, SheetPool]
    advance: dict[str, int]
    """In Character Points, for whatever can be raised."""
    thresholds: list[int]
    most_actions: int
    actions_left: int | None
    finished: str | None
    """Why they can do no more this round, whatever they declared."""
    monthly: dict[str, int]
    kind: str
    """Their type, or what a module has built them as."""
    details: list[Detail]
    buttons: SheetButtons


BUILT_AS: Gather[[Character], str] = Gather()
"""A name to show in place of the character's type."""
DETAILS: Gather[[Character], Detail] = Gather()


class Training(Value):
    """What a sheet says of a character's skills that no wound, condition or gear changes."""

    lines: dict[str, SheetPool]
    """For each attribute and skill that they can roll, without modifiers."""
    prices: dict[str, int]


_TRAINING: Cache[Training] = Cache(1 << 15)
_LINES: Cache[dict[str, SheetPool]] = Cache(1 << 15)


def _line(game: Game, character: Character, id: str) -> SheetPool:
    skill = listing(game, id)
    known = not skill or trained(character, id, skill) is not None
    dice = own_dice(game, character, id)
    ranks = skill.ranks[:dice] if skill and known and dice > 0 else ()
    return SheetPool(
        name="",
        attribute=attribute_of(id, skill),
        trained=known,
        base=dice,
        dice=dice,
        boosts=0,
        modifiers=(),
        usual_difficulty=skill.difficulty if skill else None,
        rank=ranks[-1] if ranks else None,
    )


def _prices(game: Game, character: Character, ids: list[str]) -> dict[str, int]:
    prices = {}
    for id in ids:
        try:
            prices[id] = price(game, character, id)
        except AgainstRules:
            continue
    return prices


def _training(game: Game, character: Character) -> Training:
    ids = list(dict.fromkeys((*ATTRIBUTES, *game.catalog.skills, *character.skills)))
    lines = {id: _line(game, character, id) for id in ids if can_try(game, character, id)}
    return Training(lines, _prices(game, character, ids))


def _lines_now(game: Game, character: Character, training: Training) -> dict[str, SheetPool]:
    lines, roller = {}, Roller(game, character)
    for id, line in training.lines.items():
        pool = roller.pool(id)
        lines[id] = replace(line, name=pool.name, dice=pool.dice, boosts=pool.boosts, modifiers=pool.modifiers)
    return lines


def _details(game: Game, character: Character) -> Iterator[Detail]:
    catalog, used = game.catalog, character.used
    if character.body_armor:
        yield Detail("Armour", f"{character.body_armor} from the body")
    if character.scale != "character":
        yield Detail("Scale", catalog.scales[character.scale].name)
    for id, level in character.traits.items():
        if uses := catalog.traits[id].at(level).uses:
            yield Detail("Uses left", f"{catalog.traits[id].name} {max(uses - used.get(id, 0), 0)} of {uses}")
    counts = (
        (character.chi_spent, f"{character.chi_spent} Chi spent this game session"),
        (character.stuns, f"{counted(character.stuns, 'stun')} this fight"),
        (missed := used.get(MISSED, 0), counted(missed, "missed treatment")),
        (days := used.get("days-clean", 0), f"{counted(days, 'day')} without giving in"),
        (character.two_guns, "A gun in each hand"),
    )
    yield from (Detail("Now", text) for count, text in counts if count)
    for event, name in COMING.items():
        if event in character.due:
            yield Detail("Coming", f"{name} in {duration(max(character.due[event] - game.clock.now, 0))}")
    for condition in character.conditions.values():
        if condition.until is not None and condition.until > game.clock.now:
            yield Detail("Coming", f"{condition.name} ends in {duration(condition.until - game.clock.now)}")


@query("sheet", "owner")
def sheet(game: Game, args: ForCharacter) -> Sheet:
    """Every pool the character can roll, what each costs to advance, their thresholds, actions and monthly money."""
    character = game.find(Character, args.character)
    training = _TRAINING.get(game, make_up(character), lambda: _training(game, character))
    tally = character.tally
    return Sheet(
        pools=_LINES.get(game, bearing_on_rolls(game, character), lambda: _lines_now(game, character, training)),
        advance=training.prices,
        thresholds=[threshold(character.max_body_points, state) for state in QUARTERS],
        most_actions=most_actions(game, character),
        actions_left=actions_left(tally) if tally and (tally.declared or tally.finished) else None,
        finished=f"{character.name} {FINISHED[tally.finished]}." if tally and tally.finished else None,
        monthly=monthly(game, character),
        kind=", ".join(BUILT_AS.all(game, character)) or game.catalog.types[character.type].name,
        details=[*DETAILS.all(game, character), *_details(game, character)],
        buttons=buttons(game, character),
    )
