"""Harmony Points: awards for making the game better, spent like karma."""

from collections.abc import Iterator
from typing import Literal, get_args

from d6table_rules.campaign.common.goods import BOUGHT, TERMS, Terms
from d6table_rules.campaign.common.karma import HARMONY_HELD, HARMONY_SPENT
from d6table_rules.campaign.common.shared import Settings, settings_block
from d6table_rules.characters.inventory import credit
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import Module
from d6table_rules.engine.pages import Page
from d6table_rules.engine.panels import Block, Figure, Row, button, form, stored
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import DiceCount, Difficulty, Points, Refs, counted, dollars, title
from d6table_rules.values.refusal import AgainstRules

HARMONY = Module("harmony", "Harmony Points", "Awards for good play, which pay for anything that karma does.")

Once = Literal["backstory", "motivation", "fits-world", "workable", "friendly", "team-skills"]
Repeatable = Literal["accepts-ruling", "participates", "plays-along", "no-metagaming", "restraint", "gm-fiat"]
ONCE, REPEATABLE = get_args(Once), get_args(Repeatable)
DOLLARS_A_POINT, PERCENT_A_POINT, MOST_OFF = 1_000, 10, 5


class Harmony(Page, kw_only=True):
    collection = "harmony"
    shown = "points", "earned", "availability", "price"
    points: Points = 0
    earned: Refs = ()
    """The reasons that count only once."""
    availability: DiceCount = 0
    price: DiceCount = 0
    """Points cashed in towards the next purchase, in each of these two ways."""


@HARMONY.on(HARMONY_HELD)
def _held(game: Game, character: Character) -> int:
    return Harmony.of(game, character).points


@HARMONY.on(HARMONY_SPENT)
def _spend(game: Game, character: Character, points: int) -> None:
    Harmony.of(game, character).points -= points


@HARMONY.on(TERMS)
def _better_terms(game: Game, terms: Terms, character: Character, bill: bool) -> Terms:
    page = Harmony.of(game, character)
    if bill:
        return terms
    if page.availability:
        terms = terms.easier("Harmony", page.availability)
    return terms.cheaper("Harmony", page.price * PERCENT_A_POINT) if page.price else terms


@HARMONY.on(BOUGHT)
def _used_up(game: Game, character: Character) -> None:
    page = Harmony.of(game, character)
    page.availability = page.price = 0


class Award(ForCharacter, kw_only=True):
    reason: Literal[Once, Repeatable]
    points: Difficulty = 1


@HARMONY.rule("harmony.award", "gm")
def award(game: Game, args: Award) -> None:
    """Give Harmony Points. The six reasons that concern the character as made count once each."""
    character = game.find(Character, args.character)
    page = Harmony.of(game, character)
    if args.reason in page.earned:
        raise AgainstRules(f"{character.name} has had Harmony for {title(args.reason)}, which counts only once.")
    if args.reason in ONCE:
        page.earned = (*page.earned, args.reason)
    page.points += args.points
    game.log_privately("harmony", character, f"earns {counted(args.points, 'Harmony Point')}: {title(args.reason)}")


class Cash(ForCharacter, kw_only=True):
    points: Difficulty = 1
    into: Literal["money", "availability", "price"] = "money"


@HARMONY.rule("harmony.cash", "owner")
def cash(game: Game, args: Cash) -> None:
    """Turn each point into $1,000, or into availability -1 or 10% off, to at most half, on the next purchase."""
    character = game.find(Character, args.character)
    page = Harmony.of(game, character)
    if not Settings.of(game).harmony_cash:
        raise AgainstRules("Harmony Points cannot be cashed in unless the GM allows it.")
    if args.points > page.points:
        raise AgainstRules(f"{character.name} has {counted(page.points, 'Harmony Point')}, not {args.points}.")
    if args.into == "price" and page.price + args.points > MOST_OFF:
        raise AgainstRules(f"At most {MOST_OFF * PERCENT_A_POINT}% comes off a purchase, which is {MOST_OFF} points.")
    held = page.points
    page.points -= args.points
    gain = f"a better {args.into} on their next purchase"
    if args.into == "money":
        credit(game, character, args.points * DOLLARS_A_POINT)
        gain = dollars(args.points * DOLLARS_A_POINT)
    elif args.into == "price":
        page.price += args.points
    else:
        page.availability += args.points
    game.warn(f"{character.name} gives {counted(args.points, 'Harmony Point')} of {held} for {gain}.")
    game.log_privately("harmony", character, f"cashes in {counted(args.points, 'Harmony Point')} for {gain}")


def _row(page: Harmony, reason: str) -> Row:
    if reason in page.earned:
        return Row((title(reason), "earned"), faint=True)
    action = button("Award", "harmony.award", character=page.id, reason=reason)
    return Row((title(reason), "once" if reason in ONCE else "any time"), (action,))


def _block(game: Game, page: Harmony) -> Block:
    figures = [stored("Harmony Points", page, "points")]
    if page.availability:
        figures.append(Figure("Next purchase: availability", -page.availability))
    if page.price:
        figures.append(Figure("Next purchase: price", f"-{page.price * PERCENT_A_POINT}%"))
    cash_in = form("Cash in", "harmony.cash", "points", "into", character=page.id)
    return Block(
        "Harmony",
        "One pays for a point of karma, and five for a burn. They are offered when karma runs out.",
        tuple(figures),
        rows=tuple(_row(page, reason) for reason in ONCE + REPEATABLE),
        actions=(cash_in,) if page.points and Settings.of(game).harmony_cash else (),
    )


@HARMONY.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if character:
        yield _block(game, Harmony.of(game, character))
    yield from settings_block(game, harmony_cash="Points can be cashed in")
