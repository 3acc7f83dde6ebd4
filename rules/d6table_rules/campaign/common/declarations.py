"""What a character has declared for a roll to come, and the pools of bonus dice they may draw on."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from d6table_rules.campaign.common.shared import SHARED
from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.checks.rolling import ROLLING
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Gather
from d6table_rules.engine.modules import LISTS
from d6table_rules.engine.pages import Page
from d6table_rules.engine.panels import Block, Figure, Row, button, form
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import FEW, Character
from d6table_rules.values.bounded import DiceCount, Difficulty, Label, Ref, Seconds, Value, offering, title
from d6table_rules.values.copies import plus, replace, without
from d6table_rules.values.refusal import AgainstRules, Forbidden

PoolKind = Literal["combat", "computer-ops", "spell"]
POOLS: Gather[[Character], tuple[PoolKind, int]] = Gather()


class Declaration(Value):
    dice: DiceCount = 0
    option: Ref | None = None
    target: Ref | None = None
    binding: bool = False
    """Someone else has already benefited from it, so only the GM may withdraw it."""


class Declared(Page, kw_only=True):
    collection, portable = "declarations", False
    shown = "waiting", "drawn", "lent", "at"
    waiting: Annotated[Mapping[Label, Declaration], FEW] = {}
    """By entry, or `entry:skill`."""
    drawn: Mapping[PoolKind, DiceCount] = {}
    lent: Mapping[PoolKind, DiceCount] = {}
    at: Seconds = 0
    """The round that `drawn` and `lent` belong to."""


def declare(game: Game, character: Character, key: str, declaration: Declaration) -> None:
    page = Declared.of(game, character)
    page.waiting = {**page.waiting, key: declaration}


def declared(game: Game, character: Character) -> Mapping[str, Declaration]:
    page = game.get(Declared, character.id)
    return page.waiting if page else {}


def take(game: Game, character: Character, key: str) -> Declaration | None:
    """Remove a declaration and return it."""
    waiting = declared(game, character)
    if key in waiting:
        Declared.of(game, character).waiting = without(waiting, key)
    return waiting.get(key)


def _this_round(game: Game, character: Character) -> Declared:
    """The page, or a cleared copy if it is from an earlier round. Only `game.put` stores that copy."""
    page = Declared.of(game, character)
    return page if page.at == game.clock.now else replace(page, drawn={}, lent={}, at=game.clock.now)


def pools(game: Game, character: Character) -> Counter[PoolKind]:
    """What is left of each this round."""
    page = _this_round(game, character)
    left = Counter(page.lent)
    for kind, dice in POOLS.all(game, character):
        left[kind] += dice
    return left - Counter(page.drawn)


def lend(game: Game, character: Character, kind: PoolKind, dice: int) -> None:
    page = _this_round(game, character)
    game.put(replace(page, lent=plus(page.lent, kind, dice)))


def draw(game: Game, character: Character, kind: PoolKind, dice: int) -> None:
    page = _this_round(game, character)
    game.put(replace(page, drawn=plus(page.drawn, kind, dice)))


def check_pool(game: Game, character: Character, kind: PoolKind, dice: int) -> None:
    if dice > (left := pools(game, character)[kind]):
        raise AgainstRules(f"{character.name}'s {title(kind)} pool has {left}D left this round.")


@SHARED.on(ROLLING)
def _pool_dice(game: Game, pool: Pool, character: Character, chosen: bool) -> Pool:
    """Outside a fight no rounds go by, so each roll has the whole of a character's own pool."""
    if not declared(game, character):
        return pool
    for kind, left in pools(game, character).items():
        if kind in pool.tags and (wanted := take(game, character, f"pool:{kind}")):
            dice = min(wanted.dice, left)
            lent = _this_round(game, character).lent.get(kind, 0)
            draw(game, character, kind, dice if character.tally else min(dice, lent))
            pool = pool.with_modifiers(Modifier(f"{title(kind)} pool", dice=dice))
    return pool


class UsePool(ForCharacter, kw_only=True):
    pool: PoolKind = "combat"
    dice: Difficulty


@SHARED.rule("pool.use", "owner")
def use_pool(game: Game, args: UsePool) -> None:
    """Add dice from a pool to the next roll of its kind. A pool refills each round."""
    character = game.find(Character, args.character)
    check_pool(game, character, args.pool, args.dice)
    declare(game, character, f"pool:{args.pool}", Declaration(args.dice))
    game.log("declare", character, f"readies {args.dice}D from their {title(args.pool)} pool")


@SHARED.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    known = (page for page in game.all(Declared) if page.is_known(game))
    return {"declarations": {key: _name(key) for page in known for key in page.waiting}}


class Withdraw(ForCharacter, kw_only=True):
    declaration: Annotated[Label, offering("declarations")]


@SHARED.rule("declaration.withdraw", "owner")
def withdraw(game: Game, args: Withdraw) -> None:
    """Take back what was declared for a roll not yet made. Karma that it cost is not returned."""
    character = game.find(Character, args.character)
    if not (withdrawn := take(game, character, args.declaration)):
        raise AgainstRules(f"{character.name} has not declared {_name(args.declaration)}.")
    if withdrawn.binding and not game.is_gm:
        raise Forbidden("Those dice have been given away. Only the GM can take that back.")
    if not args.declaration.startswith("pool:"):
        game.warn(f"Any karma that {_name(args.declaration)} cost is not returned.")
    game.log("declare", character, f"takes back {_name(args.declaration)}")


def _name(key: str) -> str:
    return title(key).replace(":", ", ")


def _row(game: Game, character: Character, key: str, declaration: Declaration) -> Row:
    cells = _name(key), f"{declaration.dice}D" if declaration.dice else ""
    if declaration.binding and not game.is_gm:
        return Row(cells)
    return Row(cells, (button("Take back", "declaration.withdraw", character=character.id, declaration=key),))


@SHARED.panel
def declared_block(game: Game, character: Character | None) -> Iterator[Block]:
    if not character:
        return
    left, waiting = pools(game, character), declared(game, character)
    figures = tuple(Figure(f"{title(kind)} pool", f"{dice}D") for kind, dice in left.items())
    rows = tuple(_row(game, character, key, each) for key, each in waiting.items())
    actions = tuple(
        form(f"Use the {title(kind)} pool", "pool.use", suggest={"dice": dice}, character=character.id, pool=kind)
        for kind, dice in left.items()
    )
    if figures or rows:
        yield Block("For the next roll", figures=figures, rows=rows, actions=actions)
