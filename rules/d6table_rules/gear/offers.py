"""The shop's and the clinic's prices for one character, each found by a dry run of the purchase."""

from collections.abc import Callable
from functools import partial

from d6table_rules.catalog.entries import ImplantModel, Package, PartModel, Rating
from d6table_rules.characters.body_points import LACING
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter, query
from d6table_rules.gear.clinic_orders import order_implant, order_upgrade
from d6table_rules.gear.cybernetic_costs import listed_upkeep, own_upkeep, part_share, upkeep
from d6table_rules.gear.cybernetics import everything_fitted, fitted_name, full_body, slots
from d6table_rules.gear.part_ratings import LADDERS, rating_name, rating_text, rating_texts
from d6table_rules.gear.purchases import Bill, price_of
from d6table_rules.gear.trade import order_ware, wares
from d6table_rules.model.records import Character, Implant, Part
from d6table_rules.values.bounded import PHYSICAL, Value, dollars, title
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules


class Offer(Value, kw_only=True):
    what: str
    listed: int
    price: int
    """What they would pay. For something refused, the list price."""
    upkeep: int = 0
    """The change in what they pay each month."""
    reasons: tuple[str, ...] = ()
    restricted: bool = False
    refused: str | None = None
    housing: str | None = None
    """Where an option would go, if the head has no slot for it."""
    rated: bool = False
    """An implant that is bought at a rating. The price is for the next one up."""
    figures: tuple[str, ...] = ()
    """The ratings of the limb or body in a package."""


def _offer(game: Game, character: Character, name: str, cost: int, order: Callable[[], Bill]) -> Offer:
    before = character.copy()
    with game.dry_run():
        try:
            bill = order()
            price, reasons = price_of(game, before, bill)
        except AgainstRules as refusal:
            return Offer(what=name, listed=cost, price=cost, refused=str(refusal))
        return Offer(
            what=bill.what,
            listed=bill.listed,
            price=price,
            upkeep=upkeep(game, character) - upkeep(game, before),
            reasons=tuple(each.source for each in reasons),
            restricted=bill.restricted,
        )


class ShopOffers(Value):
    offers: dict[str, Offer]


@query("shop.offers", "owner")
def shop_offers(game: Game, args: ForCharacter) -> ShopOffers:
    """What one of each ware would cost this character, or why they cannot have it."""
    character = game.find(Character, args.character)
    return ShopOffers(
        {
            id: _offer(game, character, each.name, each.cost, partial(order_ware, game, character, id))
            for id, each in wares(game).items()
        }
    )


class Fitted(Value, kw_only=True):
    name: str
    figures: tuple[str, ...]
    upkeep: int
    """What the character pays for it each month."""
    covered: int
    """What a maintenance contract pays."""


class Slots(Value):
    name: str
    filled: int
    total: int


class RatingChoice(Value):
    value: int
    text: str


class RatingChoices(Value):
    rating: Rating
    name: str
    choices: tuple[RatingChoice, ...]


class PartChoices(Value):
    part: PartModel
    name: str
    ratings: tuple[RatingChoices, ...]


class ClinicOffers(Value, kw_only=True):
    fitted: dict[str, Fitted]
    slots: tuple[Slots, ...]
    offers: dict[str, Offer]
    upgrades: dict[str, Offer]
    """For a full body: the next die of each physical attribute."""
    parts: tuple[PartChoices, ...]
    """What can be built to order."""


def _fitted(game: Game, character: Character, key: str, fitted: Implant | Part) -> Fitted:
    if isinstance(fitted, Part):
        # Show the character's attributes, since a GM's override or an older table can leave the body's own behind.
        own: dict[Rating, int] = {each: character.attributes[each] for each in PHYSICAL if key == "full-body"}
        figures = rating_texts({**fitted.ratings, **own})
        figures += [f"{fitted.damage} damage"] * bool(fitted.damage)
    else:
        figures = [f"{fitted.rating}D"] * bool(fitted.rating)
        figures += [f"In the {title(fitted.housing).lower()}"] if fitted.housing else []
    paid = own_upkeep(game, fitted)
    name, covered = fitted_name(game, character, key), listed_upkeep(game, fitted) - paid
    return Fitted(name=name, figures=tuple(figures), upkeep=paid, covered=covered)


def _housings(character: Character) -> list[str]:
    return [*(key for key in character.parts if key != "full-body"), *["goggles"] * ("goggles" in character.gear)]


def _slots(game: Game, character: Character) -> tuple[Slots, ...]:
    head = [Slots(title(kind), *slots(game, character, kind, None)) for kind in ("optic", "aural")]
    others = [Slots(title(each), *slots(game, character, "optic", each)) for each in _housings(character)]
    return tuple(each for each in head + others if each.total)


def _implant_offer(game: Game, character: Character, id: str, ware: ImplantModel | Package) -> Offer:
    def placed(housing: str | None) -> Offer:
        order = partial(order_implant, game, character, id, housing=housing)
        return replace(_offer(game, character, ware.name, ware.cost, order), housing=housing)

    offer = placed(None)
    if isinstance(ware, Package):
        return replace(offer, figures=tuple(rating_texts(ware.ratings)))
    if offer.refused and ware.takes:
        offer = next((each for each in map(placed, _housings(character)) if not each.refused), offer)
    return replace(offer, rated=bool(ware.ratings) or id == LACING)


def _part_choices(game: Game, character: Character, part: PartModel) -> PartChoices:
    def choice(rating: Rating, value: int, cost: int) -> RatingChoice:
        offer = _offer(game, character, "", cost, lambda: Bill(part, cost, ""))
        return RatingChoice(value, f"{rating_text(rating, value)} · {dollars(offer.price)}")

    ratings = (
        RatingChoices(
            rating,
            rating_name(rating),
            tuple(
                choice(rating, step.value, part_share(part, step.cost)) for step in game.catalog.ladders[ladder].steps
            ),
        )
        for rating, ladder in LADDERS[part].items()
    )
    return PartChoices(part, title(part), tuple(ratings))


@query("clinic.offers", "owner")
def clinic_offers(game: Game, args: ForCharacter) -> ClinicOffers:
    """What a character has fitted, their slots, and what each implant, package and rating would cost them."""
    character, catalog = game.find(Character, args.character), game.catalog
    on_sale: dict[str, ImplantModel | Package] = {
        **catalog.implants,
        **{id: each for id, each in catalog.packages.items() if each.for_sale},
    }
    upgrades = PHYSICAL if full_body(character) else ()
    return ClinicOffers(
        fitted={key: _fitted(game, character, key, each) for key, each in everything_fitted(character).items()},
        slots=_slots(game, character),
        offers={id: _implant_offer(game, character, id, each) for id, each in on_sale.items()},
        upgrades={
            each: _offer(game, character, title(each), 0, partial(order_upgrade, game, character, each))
            for each in upgrades
        },
        parts=tuple(_part_choices(game, character, part) for part in LADDERS),
    )
