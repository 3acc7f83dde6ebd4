"""Lifestyles, and the statement at the end of each month."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal, NamedTuple, get_args

from d6table_rules.campaign.common.petitions import WAITING, Petitioned, petitioned
from d6table_rules.campaign.common.shared import SHARED, month
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend, Gather, Hook
from d6table_rules.engine.pages import Page
from d6table_rules.engine.panels import Block, Figure, Row, form
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.gear.trade import STATEMENT, monthly
from d6table_rules.model.records import FEW, Character
from d6table_rules.values.bounded import DAY, MONTH, Balance, Label, Points, Value, counted, dollars, title
from d6table_rules.values.limits import MAX_MONEY

Lifestyle = Literal["street", "squatter", "low", "middle", "high", "luxury"]
LIFESTYLES: tuple[Lifestyle, ...] = get_args(Lifestyle)
RENTS: dict[Lifestyle, int] = dict(zip(LIFESTYLES, (0, 100, 1_000, 5_000, 10_000, 100_000), strict=True))
DAY_JOBS = 0, 1_000, 2_500, 5_000


class Free(NamedTuple):
    lifestyle: Lifestyle
    source: str


FREE_LIFESTYLES: Gather[[Character], Free] = Gather()
CEILING: Amend[Lifestyle, [Character]] = Amend()
"""Lowers a free lifestyle to the best that the character will accept."""
RENT: Amend[int, [Character]] = Amend()
NEEDS_APPROVAL: Hook[[Character, Lifestyle], bool] = Hook()
"""A handler may also refuse it outright."""


class Living(Page, kw_only=True):
    collection, portable = "living", False
    shown = "lifestyle", "month", "statement", "balance"
    lifestyle: Lifestyle = "street"
    month: Points = 0
    statement: Annotated[Mapping[Label, Balance], FEW] = {}
    balance: Balance = 0


def level(lifestyle: Lifestyle) -> int:
    return LIFESTYLES.index(lifestyle)


def at_level(level: int) -> Lifestyle:
    return LIFESTYLES[min(max(level, 0), len(LIFESTYLES) - 1)]


def best_free(game: Game, character: Character) -> Free:
    best = max(FREE_LIFESTYLES.all(game, character), key=lambda each: level(each.lifestyle), default=Free("street", ""))
    return Free(CEILING.apply(game, best.lifestyle, character), best.source)


def _rent(game: Game, character: Character, lifestyle: Lifestyle) -> int:
    if lifestyle == "street" or level(lifestyle) <= level(best_free(game, character).lifestyle):
        return 0
    return RENT.apply(game, RENTS[lifestyle], character)


@SHARED.on(STATEMENT)
def _pay_the_rent(game: Game, lines: dict[str, int], character: Character) -> dict[str, int]:
    living = Living.of(game, character)
    lifestyle, balance = living.lifestyle, character.money + sum(lines.values())
    if (rent := _rent(game, character, lifestyle)) > max(balance, 0):
        game.log_privately(
            "money", character, f"cannot pay {dollars(rent)} for a {lifestyle} lifestyle, and is on the street"
        )
        lifestyle = "street"
    elif rent:
        lines, balance = lines | {f"{lifestyle} lifestyle": -rent}, balance - rent
    if character.owners or game.get(Living, character.id):
        living.lifestyle, living.month, living.statement = lifestyle, month(game) - 1, lines
        living.balance = max(min(balance, MAX_MONEY), -MAX_MONEY)
    return lines


class Choose(ForCharacter, kw_only=True):
    lifestyle: Lifestyle


class LifestyleChosen(Value):
    rent: int
    """In dollars a month."""


@SHARED.rule("lifestyle.set", "owner")
def choose(game: Game, args: Choose) -> LifestyleChosen | Petitioned:
    """Choose how to live. It is paid at each month's end, and one who cannot pay is on the street."""
    character, text = game.find(Character, args.character), f"a {args.lifestyle} lifestyle"
    needs_approval = any(NEEDS_APPROVAL(game, character, args.lifestyle))
    with game.dry_run():
        # Which lifestyles are free to them can depend on the one they have.
        Living.of(game, character).lifestyle = args.lifestyle
        rent = _rent(game, character, args.lifestyle)
    if rent:
        game.warn(
            f"That costs {dollars(rent)} at each month's end, and {character.name} has {dollars(character.money)}."
        )
    if needs_approval and petitioned(game, character, "lifestyle.set", args, text):
        return WAITING
    Living.of(game, character).lifestyle = args.lifestyle
    game.log_privately("money", character, f"takes up {text}, at {dollars(rent)} a month")
    return LifestyleChosen(rent)


def _rows(lines: Mapping[str, int]) -> tuple[Row, ...]:
    return tuple(Row((name.capitalize(), f"{'+' * (amount >= 0)}{dollars(amount)}")) for name, amount in lines.items())


@SHARED.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if not character:
        return
    living, free = Living.of(game, character), best_free(game, character)
    rent = _rent(game, character, living.lifestyle)
    figures = [Figure("Lifestyle", title(max(living.lifestyle, free.lifestyle, key=level)))]
    if free.lifestyle != "street":
        figures.append(Figure(f"Free, from {free.source}", title(free.lifestyle)))
    days = -(-(MONTH - game.clock.now % MONTH) // DAY)
    yield Block(
        f"Month {month(game)}",
        f"It ends in {counted(days, 'day')}.",
        (*figures, Figure("Money", dollars(character.money))),
        rows=_rows(monthly(game, character) | ({f"{living.lifestyle} lifestyle": -rent} if rent else {})),
        actions=(
            form("Change lifestyle", "lifestyle.set", suggest={"lifestyle": living.lifestyle}, character=character.id),
        ),
    )
    if living.month:
        opening = Row(("Brought forward", dollars(living.balance - sum(living.statement.values()))), faint=True)
        rows = opening, *_rows(living.statement), Row(("Carried forward", dollars(living.balance)), total=True)
        yield Block(f"Statement for month {living.month}", rows=rows)
