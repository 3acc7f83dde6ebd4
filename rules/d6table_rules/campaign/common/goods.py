"""Availability and street index: how hard goods are to find, and what they then cost."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from d6table_rules.campaign.common.shared import SHARED, Settings
from d6table_rules.catalog.entries import Ware
from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.inventory import PRICES, Quote
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend, Hook
from d6table_rules.engine.modules import LISTS
from d6table_rules.engine.pages import Single
from d6table_rules.engine.panels import Block, Row, form
from d6table_rules.engine.rule import Args, ForCharacter
from d6table_rules.gear.part_ratings import LADDERS
from d6table_rules.gear.trade import wares
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Difficulty, Id, Ref, Value, offering, title
from d6table_rules.values.limits import MAX_THINGS
from d6table_rules.values.refusal import AgainstRules

Kind = Literal["drug", "poison", "chemical", "medicine", "medical", "illegal", "magic", "focus"]
Index = Annotated[float, Meta(ge=0.1, le=100)]
Kinds = Annotated[tuple[Kind, ...], Meta(max_length=8)]
Item = Annotated[Ref, offering("goods")]
BAY = "medical-bay"


class Rarity(Value, omit_defaults=False):
    availability: Difficulty = 4
    index: Index = 1
    kinds: Kinds = ()


USUAL = {"first-aid-kit": Rarity(kinds=("medical",)), BAY: Rarity(kinds=("medical",))}


class Market(Single, kw_only=True):
    collection = "market"
    shown = ("goods",)
    goods: Annotated[Mapping[Id, Rarity], Meta(max_length=MAX_THINGS)] = {}


class Terms(NamedTuple):
    """An item's availability and price for one buyer."""

    availability: int
    street_index: float
    kinds: tuple[Kind, ...]
    reach: int
    """The highest availability they can find."""
    percent_off: int = 0
    reasons: tuple[str, ...] = ()

    def easier(self, why: str, steps: int) -> "Terms":
        reasons = (*self.reasons, f"{why}: availability -{steps}")
        return self._replace(availability=max(self.availability - steps, 1), reasons=reasons)

    def cheaper(self, why: str, percent: int) -> "Terms":
        reasons = (*self.reasons, f"{why}: price -{percent}%")
        return self._replace(percent_off=min(self.percent_off + percent, 100), reasons=reasons)

    def at_index(self, why: str, index: float) -> "Terms":
        if index >= self.street_index:
            return self
        return self._replace(street_index=index, reasons=(*self.reasons, f"{why}: street index {index:g}"))

    def price(self, listed: int) -> int:
        return int(listed * Fraction(str(self.street_index)) * (100 - self.percent_off) / 100)


TERMS: Amend[Terms, [Character, bool]] = Amend()
"""The flag is true for a bill, such as a medical bay's, and false for a purchase."""
BOUGHT: Hook[[Character], None] = Hook()


def rarity(game: Game, item: str) -> Rarity:
    return Market.of(game).goods.get(item) or USUAL.get(item) or Rarity()


def terms(game: Game, character: Character, item: str, *, bill: bool = False) -> Terms:
    listed = rarity(game, item)
    reasons = () if listed.index == 1 else (f"Street index {listed.index:g}",)
    start = Terms(listed.availability, listed.index, listed.kinds, Settings.of(game).shop_avail, 0, reasons)
    return TERMS.apply(game, start, character, bill)


def check_reach(character: Character, item: str, found: Terms) -> None:
    if found.availability > found.reach:
        raise AgainstRules(
            f"{title(item)} has availability {found.availability}, and {character.name} can find goods up to "
            f"{found.reach}. The GM can sell it all the same."
        )


@SHARED.on(PRICES)
def _street_price(game: Game, quote: Quote, character: Character, item: str, bill: bool) -> Quote:
    found = terms(game, character, item, bill=bill)
    if not bill:
        if not game.is_gm:
            check_reach(character, item, found)
        BOUGHT(game, character)
    return Quote(found.price(quote.price), (*quote.reasons, *map(Modifier, found.reasons)))


def _on_sale(game: Game) -> dict[str, Ware]:
    return {**wares(game), **game.catalog.implants, **game.catalog.packages}


def _goods(game: Game) -> dict[str, str]:
    return {id: each.name for id, each in _on_sale(game).items()} | {id: title(id) for id in (*LADDERS, BAY)}


@SHARED.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    return {"goods": _goods(game)}


class Rate(Args, kw_only=True):
    item: Item
    availability: Difficulty | None = None
    index: Index | None = None
    """Multiplies the price."""
    kinds: Kinds | None = None
    """What backgrounds know it as."""


@SHARED.rule("goods.set", "gm")
def rate(game: Game, args: Rate) -> None:
    """Set how rare an item is and its street index. Until then they are 4 and 1."""
    name = look_up(_goods(game), args.item, "item")
    market, was = Market.of(game), rarity(game, args.item)
    kinds = was.kinds if args.kinds is None else args.kinds
    now = Rarity(args.availability or was.availability, args.index or was.index, kinds)
    market.goods = {**market.goods, args.item: now}
    game.log("market", None, f"rates {name} at availability {now.availability} and street index {now.index:g}")


class Enquire(ForCharacter, kw_only=True):
    item: Item


class GoodsQuote(Value):
    availability: int
    reach: int
    price: int
    reasons: tuple[str, ...]


@SHARED.query("goods.quote", "owner")
def enquire(game: Game, args: Enquire) -> GoodsQuote:
    """An item's `availability` and `price` for this character, the `reach` they have, and the `reasons`."""
    character = game.find(Character, args.character)
    listed = look_up(_on_sale(game), args.item, "item")
    found = terms(game, character, args.item)
    return GoodsQuote(found.availability, found.reach, found.price(listed.cost), found.reasons)


@SHARED.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    goods, names = Market.of(game).goods, _goods(game)
    rows = (
        Row((names.get(id, title(id)), str(each.availability), f"x{each.index:g}"), note=", ".join(each.kinds))
        for id, each in goods.items()
    )
    if goods or game.is_gm:
        yield Block(
            "The street",
            f"Other goods are at availability 4 and list price. Anyone finds up to {Settings.of(game).shop_avail}.",
            columns=("Item", "Availability", "Index") if goods else (),
            rows=tuple(rows),
            actions=(form("Rate an item", "goods.set", "item", "availability", "index", "kinds"),),
        )
