"""Landmates and vehicles: bringing one on, getting in and out, and flying."""

from typing import Annotated

from msgspec import Meta

from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.actions import act
from d6table_rules.characters.conditions import hindrance, lift
from d6table_rules.characters.inventory import between_fights, use_up
from d6table_rules.characters.references import check_owners
from d6table_rules.combat.distances import forget, share_place
from d6table_rules.engine.game import Game
from d6table_rules.engine.names import tell_apart
from d6table_rules.engine.rule import AnyLandmate, Args, ForCharacter, OwnLandmate, own_fighter, rule
from d6table_rules.maps.positions import REACH, can_reach, place_beside, standing_place, width
from d6table_rules.model.map import Point
from d6table_rules.model.records import Character, Landmate
from d6table_rules.values.bounded import HOUR, MINUTE, DiceCount, Id, Name, Ref, Refs, Value
from d6table_rules.values.refusal import AgainstRules, Forbidden

RIG_FUEL = 2 * HOUR
CRUISING_MPH, TOP_MPH = 200, 250


class Create(Args, kw_only=True):
    id: Id | None = None
    model: Ref
    name: Name | None = None
    mask: Name | None = None
    owners: Refs = ()
    """Only these players' characters may board it. With none, anyone's may."""
    hidden: bool = False
    concealed: bool = False
    at: Point | None = None
    """Where it stands on the map."""


def build(game: Game, args: Create) -> Landmate:
    model = look_up(game.catalog.landmates, args.model, "landmate model")
    check_owners(game, args.owners)
    return game.put(
        Landmate(
            id=game.new_id(Landmate, args.id),
            name=args.name or model.name,
            mask=args.mask,
            model=args.model,
            emblem=args.model,
            owners=args.owners,
            hidden=args.hidden,
            concealed=args.concealed,
            at=args.at and standing_place(game, args.at),
            armor_value=model.armor_value,
            hit_points=model.hit_points,
            max_hit_points=model.hit_points,
            thresholds=model.thresholds,
        )
    )


class LandmateCreated(Value):
    id: str


@rule("landmate.create", "gm")
def create(game: Game, args: Create) -> LandmateCreated:
    """Bring a landmate or a vehicle into the scene."""
    suit = build(game, args)
    if args.mask:
        tell_apart(game, suit)
    game.log("scene", suit, "enters the scene")
    return LandmateCreated(suit.id)


def seat_pilot(game: Game, suit: Landmate, pilot: Character | None) -> None:
    """Set or clear a landmate's pilot, and unseat whoever either was paired with.

    While a landmate has a pilot, its distances are stored under the pilot's id, and their place on the map is its own.
    """
    if last_pilot := game.get(Character, suit.pilot):
        last_pilot.landmate = None
        last_pilot.at = suit.at and place_beside(game, suit.at, spacing=1.5)
        share_place(game, suit, last_pilot)
    if pilot:
        if last_suit := game.get(Landmate, pilot.landmate):
            last_suit.pilot = None
            share_place(game, last_suit, pilot)
        share_place(game, pilot, suit)
        forget(game, suit)
        pilot.landmate = suit.id
        suit.at, pilot.at = suit.at or pilot.at or (last_suit and last_suit.at) or None, None
        lift(game, pilot, "prone", "thrown")
    suit.pilot = pilot.id if pilot else None


class Leave(ForCharacter, kw_only=True):
    actions: DiceCount | None = None


class Board(Leave, kw_only=True):
    landmate: AnyLandmate


@rule("landmate.board", "owner")
def board(game: Game, args: Board) -> None:
    """Climb in. An action. On a map, a player's character must be within 2 m of it."""
    character, suit = game.find(Character, args.character), game.find(Landmate, args.landmate)
    if suit.owners and not game.commands(suit):
        raise Forbidden(f"{game.name(suit)} is someone else's.")
    if character.landmate:
        raise AgainstRules(f"{character.name} is in a landmate already.")
    if suit.status != "operational":
        raise AgainstRules(f"{game.name(suit)} is {suit.status}, and cannot be boarded.")
    if suit.pilot:
        raise AgainstRules(f"{game.name(suit)} cannot be boarded: there is room for one.")
    if not game.is_gm and (map := game.map) and suit.at:
        reach = REACH + width(game, suit) / 2
        if not character.at or not can_reach(map, character.at, suit.at, reach):
            raise AgainstRules(
                f"{character.name} is not within {REACH:g} m of {game.name(suit)}. Move next to it first."
            )
    act(game, character, args.actions)
    game.log("landmate", character, "boards", suit)
    seat_pilot(game, suit, character)


@rule("landmate.leave", "owner")
def leave(game: Game, args: Leave) -> None:
    """Climb out and step clear, even of a landmate that is about to explode. An action."""
    character = game.find(Character, args.character)
    if not (suit := game.get(Landmate, character.landmate)):
        raise AgainstRules(f"{character.name} is not in a landmate.")
    act(game, character, args.actions, getting_out=True)
    game.log("landmate", character, "climbs out of", suit)
    seat_pilot(game, suit, None)


class Rig(ForCharacter, kw_only=True):
    landmate: OwnLandmate


@rule("landmate.rig", "owner")
def rig(game: Game, args: Rig) -> None:
    """Fit the flight rig a character has bought, or refuel the one that is fitted."""
    character, suit = game.find(Character, args.character), game.find(Landmate, args.landmate)
    if not game.catalog.landmates[suit.model].flight_rig:
        raise AgainstRules(f"{suit.name} does not take a flight rig.")
    if suit.status in ("exploding", "destroyed"):
        raise AgainstRules(f"{suit.name} is {suit.status}, and past flying.")
    between_fights(game, character, "work on a flight rig")
    if suit.fuel is None:
        use_up(game, character, "flight-rig")
        game.warn(f"The flight rig stays on {suit.name}, and cannot be moved to another landmate.")
    game.log("landmate", character, "fits a flight rig to" if suit.fuel is None else "refuels", suit)
    suit.fuel = RIG_FUEL


class Fly(Args, kw_only=True):
    landmate: OwnLandmate
    minutes: Annotated[int, Meta(ge=1, le=RIG_FUEL // MINUTE)]
    top_speed: bool = False
    """250 mph in place of 200, for twice the fuel."""
    carrying: Ref | None = None
    """Another landmate to lift."""


class Flight(Value):
    miles: int


@rule("landmate.fly", "owner")
def fly(game: Game, args: Fly) -> Flight:
    """Spend a flight rig's fuel, and learn how far that goes. The GM moves the clock."""
    suit = game.find(Landmate, args.landmate)
    if suit.fuel is None or suit.status != "operational":
        raise AgainstRules(f"To fly, {suit.name} needs a flight rig, and to be operational.")
    pilot = own_fighter(game, suit.id)
    if reason := hindrance(game, pilot, "acts"):
        raise AgainstRules(f"{pilot.name} is {reason} and cannot fly.")
    rate = MINUTE * (2 if args.top_speed else 1)
    if args.minutes * rate > suit.fuel:
        raise AgainstRules(f"{suit.name} has fuel for {suit.fuel // rate} minutes at that speed.")
    load = game.find(Landmate, args.carrying) if args.carrying is not None else None
    if load and (load.id == suit.id or game.catalog.landmates[load.model].vehicle):
        raise AgainstRules("A flight rig lifts one other landmate, and no vehicle.")
    miles = round(args.minutes * (TOP_MPH if args.top_speed else CRUISING_MPH) / 60)
    suit.fuel -= args.minutes * rate
    game.log("landmate", suit, f"flies {miles} miles in {args.minutes} minutes" + " carrying" * bool(load), load)
    return Flight(miles)
