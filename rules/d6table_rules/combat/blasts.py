"""Explosions: grenades, charges, and a landmate going up."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec import Meta, field

from d6table_rules.catalog.entries import Band, Gear
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.actions import act
from d6table_rules.characters.inventory import use_up
from d6table_rules.characters.points import spend_before
from d6table_rules.characters.pools import pool_for
from d6table_rules.checks.pending_checks import PendingCheck, attempt
from d6table_rules.combat.damage import exposed, occupant, rank_of, strike
from d6table_rules.combat.damage_dice import DamagePool
from d6table_rules.combat.distances import around, between, near
from d6table_rules.dice.codes import damage_code
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args, ForFighter, own_fighter, rule
from d6table_rules.engine.timers import FUSE_ENDS
from d6table_rules.engine.viewer import owners_if_secret
from d6table_rules.maps.positions import position
from d6table_rules.maps.sight import party_sees_point
from d6table_rules.model.log import Facts, shown
from d6table_rules.model.map import Point
from d6table_rules.model.pending import Blow
from d6table_rules.model.records import Character, Landmate, Thing
from d6table_rules.space.layouts import layout
from d6table_rules.values.bounded import Faces, Metres, Ref
from d6table_rules.values.limits import MAX_ITEMS
from d6table_rules.values.refusal import AgainstRules

Nearby = Annotated[dict[Ref, Metres], Meta(max_length=MAX_ITEMS)]

EXPLOSION_DICE, EXPLOSION_TIMES, EXPLOSION_METRES = 5, 3, 2


def band_at(bands: Sequence[Band], metres: float, *, dodged: bool = False) -> Band | None:
    """The band someone is in, or the next one out if they dived. None if they are clear."""
    index = sum(metres > each.metres for each in bands) + dodged
    return bands[index] if index < len(bands) else None


def blast_pool(game: Game, target: Thing, bands: Sequence[Band], metres: float, *, dodged: bool) -> DamagePool | None:
    """The damage dice against one target, or None if it is clear of the blast. Explosives are of character scale."""
    if not (band := band_at(bands, metres, dodged=dodged)):
        return None
    count, add = damage_code(band.damage)
    larger = game.catalog.scales["character"].rank - rank_of(game, target)
    return DamagePool(count + max(larger, 0), add, max(-larger, 0))


def blast_blow(source: str | None, amount: int = 0) -> Blow:
    return Blow(amount, source=source, kinds=("blast",))


def in_reach(game: Game, centre: Thing, bands: Sequence[Band], nearby: Nearby) -> list[tuple[Thing, float]]:
    """The centre, then all others whom a blast there reaches, with their metres from it.

    A distance in `nearby` replaces the remembered one. It is remembered in turn if the sender could have set it.
    """
    # A pilot and their suit are one target, however each was named.
    close = {exposed(game, thing).id: (thing, metres) for thing, metres in around(game, centre, bands[-1].metres)}
    middle = exposed(game, centre).id
    for id, metres in nearby.items():
        thing = game.find(Thing, id)
        if (key := exposed(game, thing).id) == middle:
            continue
        if game.commands(thing) or game.commands(centre) or position(game, thing):
            between(game, centre, thing, metres)
        close[key] = thing, metres
    close.pop(middle, None)
    return [(centre, 0), *(each for each in close.values() if band_at(bands, each[1]))]


def warn_of_blast(game: Game, lead_in: str, user: Character, caught: Iterable[tuple[Thing, float]]) -> None:
    """Name those at risk who are the user, a player character, a friend or a neutral, if the sender can see them."""
    people = ((occupant(game, thing), metres) for thing, metres in caught)
    names = [
        f"{game.name(each)} at {metres:g} m" if metres else game.name(each)
        for each, metres in people
        if each and game.sees(each) and (each.id == user.id or not each.npc or each.side != "foe")
    ]
    if names:
        game.warn(f"{lead_in} {', '.join(names)}.")


def warn_of_handling(game: Game, character: Character, gear: Gear) -> None:
    lead_in = f"If the roll fails, the {gear.name.lower()} goes off and catches"
    warn_of_blast(game, lead_in, character, in_reach(game, character, gear.blast, {}))


def show_blast(game: Game, name: str, point: Point | None, reach: float, aimed: Point | None = None) -> None:
    """Log where on the map something goes off, for those who can see the spot."""
    if point:
        audience = None if party_sees_point(game, point) else ()
        facts = Facts(point=point, reach=reach)
        if aimed and aimed != point and (audience is not None or party_sees_point(game, aimed)):
            facts["aimed"] = aimed
        game.log("blast", None, "", detail=f"{name}: it goes off", audience=audience, **facts)


def blast(
    game: Game, target: Thing, bands: Sequence[Band], metres: float, source: Thing | None, *, dodged: bool = False
) -> None:
    if not (pool := blast_pool(game, target, bands, metres, dodged=dodged)):
        game.log("blast", target, "is clear of the blast", source=source, audience=owners_if_secret(source))
        return
    strike(game, target, pool.roll(game, blast_blow(source.id if source else None), target), game.dice(target))


def explosive(game: Game, id: str) -> Gear:
    gear = look_up(game.catalog.gear, id, "explosive")
    if not gear.blast:
        raise AgainstRules(f"{gear.name} does not explode.")
    return gear


@FUSE_ENDS.add
def explode(game: Game, suit: Landmate) -> None:
    dice, pilot = game.dice(suit), game.get(Character, suit.pilot)
    close = {exposed(game, thing).id: thing for thing, _ in around(game, suit, EXPLOSION_METRES)}
    draw = game.draw("damage", EXPLOSION_DICE, dice, times=EXPLOSION_TIMES)
    blow = blast_blow(suit.id, draw.result)
    # Logged while the pilot is still aboard, so that their players read it as the suit's owners.
    facts = shown(draw) | Facts(amount=blow.amount, status="destroyed")
    game.log("landmate", suit, f"explodes for {blow.amount} damage", **facts)
    show_blast(game, "Landmate", position(game, suit), EXPLOSION_METRES)
    if pilot:
        pilot.at = suit.at
    suit.status, suit.explodes_at, suit.pilot = "destroyed", None, None
    suit.armor_value = suit.hit_points = 0
    if pilot:
        pilot.landmate = None
        strike(game, pilot, blow, dice)
    for thing in close.values():
        strike(game, thing, blow, game.dice(thing))


class Detonate(Args, kw_only=True):
    explosive: Ref
    at: Point | None = None
    """Where it lies on the map, which then says who is near."""
    targets: Nearby = {}
    """Everyone else who is near, with their metres from it."""


@rule("explosive.detonate", "gm")
def detonate(game: Game, args: Detonate) -> None:
    """Set off a grenade, charge or mine where it lies."""
    gear = explosive(game, args.explosive)
    reach, caught = gear.blast[-1].metres, {}
    if not args.at:
        game.announce("blast", f"{gear.name}: it goes off")
    elif map := game.map:
        show_blast(game, gear.name, args.at, reach)
        caught = {thing.id: metres for thing, metres in near(game, layout(map.walls), args.at, reach)}
    else:
        raise AgainstRules("There is no map. Name who is near, with their metres from it.")
    # A pilot and their suit are one target, however each was named.
    caught |= {exposed(game, game.find(Thing, id)).id: metres for id, metres in args.targets.items()}
    for id, metres in caught.items():
        blast(game, game.find(Thing, id), gear.blast, metres, None)


class Set(ForFighter, kw_only=True):
    explosive: Ref
    chi: bool = False
    faces: Faces | None = None


@rule("explosive.set", "owner")
def set_explosive(game: Game, args: Set) -> None:
    """Place a charge or mine with Demolitions. A failure sets it off in the hands of whoever tried."""
    character, gear = own_fighter(game, args.character), explosive(game, args.explosive)
    if "set" not in gear.tasks:
        raise AgainstRules(f"{gear.name} is thrown, not set.")
    act(game, character, whole_round=True)
    warn_of_handling(game, character, gear)
    use_up(game, character, args.explosive)
    spend_before(game, character, chi=args.chi)
    pool = pool_for(game, character, f"demolitions:{args.explosive}", chi=args.chi)
    attempt(game, character, pool, SettingCharge(difficulty=gear.tasks["set"], explosive=args.explosive), args.faces)


class SettingCharge(PendingCheck, kw_only=True):
    kind = "setting-a-charge"
    explosive: str = field(name="about")

    def resolve(self, game: Game, character: Character) -> None:
        gear = game.catalog.gear[self.explosive]
        game.log("blast", character, f"sets the {gear.name.lower()}" + (", and it goes off" if self.effect < 0 else ""))
        if self.effect < 0:
            go_off_in_hand(game, character, gear)


def go_off_in_hand(game: Game, character: Character, gear: Gear) -> None:
    show_blast(game, gear.name, position(game, character), gear.blast[-1].metres)
    for thing, metres in in_reach(game, character, gear.blast, {}):
        blast(game, thing, gear.blast, metres, None if thing is character else character)
