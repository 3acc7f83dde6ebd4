"""Explosions: grenades, charges, and a landmate going up."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from d6table_rules.catalog import look_up
from d6table_rules.characters.actions import act
from d6table_rules.characters.inventory import use_up
from d6table_rules.characters.points import spend_before
from d6table_rules.characters.pools import pool_for
from d6table_rules.checks.trials import attempt, consequence
from d6table_rules.combat.damage import exposed, rank_of, strike
from d6table_rules.combat.distances import around
from d6table_rules.combat.turns import fighter
from d6table_rules.dice.codes import damage_code
from d6table_rules.game import Game
from d6table_rules.limits import MAX_ITEMS
from d6table_rules.listings import Band, Gear
from d6table_rules.modifiers import Modifier
from d6table_rules.pending import Blow, Trial
from d6table_rules.records import Character, Landmate, Thing
from d6table_rules.refusal import AgainstRules
from d6table_rules.rule import Args, ForCharacter, rule
from d6table_rules.timers import FUSE_ENDS
from d6table_rules.values import Faces, Metres, Ref

Nearby = Annotated[dict[Ref, Metres], Meta(max_length=MAX_ITEMS)]

EXPLOSION_DICE, EXPLOSION_TIMES, EXPLOSION_METRES = 5, 3, 2


def band_dice(game: Game, band: Band, target: Thing) -> tuple[int, int, int]:
    """The dice, the addend, and the dice taken off. An explosive is of character scale."""
    count, add = damage_code(band.damage)
    larger = game.catalog.scales["character"].rank - rank_of(game, target)
    return count + max(larger, 0), add, max(-larger, 0)


def blast(
    game: Game, target: Thing, bands: Sequence[Band], metres: float, source: Thing | None, *, dodged: bool = False
) -> None:
    """Damage by the band the target is in, or the next one out if they dived."""
    band = sum(metres > each.metres for each in bands) + dodged
    if band >= len(bands):
        audience = source.owners if source and source.hidden else None
        game.log("blast", target, "is clear of the blast", source=source, audience=audience)
        return
    count, add, off = band_dice(game, bands[band], target)
    dice = game.dice(target, secret=bool(source and source.hidden))
    faces, taken_off = dice.roll(count), sum(dice.roll(off))
    scale = (Modifier(f"Scale: {off}D take off {taken_off}"),) if off else ()
    strike(
        game,
        game.latest(target),
        Blow(
            max(sum(faces) + add - taken_off, 0),
            tuple(faces),
            source=source.id if source else None,
            modifiers=scale,
            kinds=("blast",),
        ),
        dice,
    )


def explosive(game: Game, id: str) -> Gear:
    gear = look_up(game.catalog.gear, id, "explosive")
    if not gear.blast:
        raise AgainstRules(f"{gear.name} does not explode.")
    return gear


@FUSE_ENDS.add
def explode(game: Game, suit: Landmate) -> None:
    dice, pilot = game.dice(suit), game.get(Character, suit.pilot)
    near = {exposed(game, thing).id: thing for thing, metres in around(game, suit) if metres <= EXPLOSION_METRES}
    faces = dice.roll(EXPLOSION_DICE)
    blow = Blow(sum(faces) * EXPLOSION_TIMES, source=suit.id, kinds=("blast",))
    game.update(suit, status="destroyed", explodes_at=None, armor_value=0, hit_points=0, pilot=None)
    game.log(
        "landmate",
        suit,
        f"explodes for {blow.amount} damage",
        faces=tuple(faces),
        amount=blow.amount,
        status="destroyed",
    )
    if pilot:
        strike(game, game.update(pilot, landmate=None), blow, dice)
    for thing in near.values():
        strike(game, game.latest(thing), blow, game.dice(thing))


class Detonate(Args, kw_only=True):
    explosive: Ref
    targets: Nearby
    """Everyone near, with their metres from it."""


@rule("explosive.detonate", "gm")
def detonate(game: Game, args: Detonate) -> None:
    """Set off a grenade, charge or mine where it lies."""
    gear = explosive(game, args.explosive)
    game.announce("blast", f"{gear.name}: it goes off")
    # A pilot and their suit are one target, however each was named.
    caught = {exposed(game, game.find(Thing, id)).id: metres for id, metres in args.targets.items()}
    for id, metres in caught.items():
        blast(game, game.find(Thing, id), gear.blast, metres, None)


class Set(ForCharacter, kw_only=True):
    explosive: Ref
    chi: bool = False
    faces: Faces | None = None


@rule("explosive.set", "owner")
def set_explosive(game: Game, args: Set) -> None:
    """Place a charge or mine with Demolitions. A failure sets it off in the hands of whoever tried."""
    character, gear = fighter(game, args.character), explosive(game, args.explosive)
    if "set" not in gear.tasks:
        raise AgainstRules(f"{gear.name} is thrown, not set.")
    act(game, character, whole_round=True)
    character = spend_before(game, use_up(game, character, args.explosive), chi=args.chi)
    pool = pool_for(game, character, f"demolitions:{args.explosive}", chi=args.chi)
    attempt(game, character, pool, Trial("setting-a-charge", gear.tasks["set"], about=args.explosive), args.faces)


@consequence("setting-a-charge")
def _placed(game: Game, character: Character, trial: Trial) -> None:
    gear = game.catalog.gear[trial.about or ""]
    game.log("blast", character, f"sets the {gear.name.lower()}" + (", and it goes off" if trial.effect < 0 else ""))
    if trial.effect < 0:
        go_off_in_hand(game, character, gear)


def go_off_in_hand(game: Game, character: Character, gear: Gear) -> None:
    blast(game, character, gear.blast, 0, None)
    for thing, metres in around(game, character):
        if metres <= gear.blast[-1].metres:
            blast(game, thing, gear.blast, metres, character)
