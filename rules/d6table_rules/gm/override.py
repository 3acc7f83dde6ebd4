"""The GM's override: set any stored field to any valid value, and update the fields that depend on it."""

from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from d6table_rules.characters.references import check_owners, check_references
from d6table_rules.characters.wounds import die, set_body_points, threshold
from d6table_rules.combat.damage import FUSE_DICE
from d6table_rules.combat.turns import fighters
from d6table_rules.engine.game import Game
from d6table_rules.engine.names import tell_apart
from d6table_rules.engine.pages import ModuleRecord, Page, module_kinds
from d6table_rules.engine.rule import Args, perform, rule
from d6table_rules.engine.timers import run_until, wind
from d6table_rules.gear.armor import put_on
from d6table_rules.gear.landmates import seat_pilot
from d6table_rules.gm.field_words import change_words, field_words
from d6table_rules.lifecycle.traits import start_routines
from d6table_rules.model.records import Character, Clock, Combat, Cover, Landmate, Options, Record, Thing
from d6table_rules.values.bounded import Ref, title
from d6table_rules.values.copies import replace
from d6table_rules.values.labels import label
from d6table_rules.values.refusal import Invalid, NotFound
from d6table_rules.values.validation import checked, quoted

R = TypeVar("R", bound=Record)
NOT_OVERRIDDEN = "id", "unseen", "last_seen"
"""The last two follow from the party's sight."""


class Override(Args, kw_only=True):
    target: Ref
    """A character, landmate or piece of cover, the combat, the options, the clock, or what a module keeps."""
    field: Annotated[str, Meta(max_length=200)]
    """A skill is the dice above its attribute."""
    value: Any = None
    """Leave it out to clear the field."""


def _read(record: Record, path: list[str]) -> Any:
    value = msgspec.to_builtins(record)
    for step in path:
        value = value.get(step) if isinstance(value, dict) else None
    return value


def _with_value(record: R, path: list[str], value: Any) -> R:
    """A validated copy of the record, with the value at that path. The record itself is not changed."""
    fields = [field for field in record.__struct_fields__ if field not in NOT_OVERRIDDEN]
    if path[0] not in fields:
        nearest = "".join(f" The nearest is {label(each)}." for each in get_close_matches(path[0], fields, n=1))
        raise Invalid(f"There is no field {quoted(label(path[0]))} to override.{nearest}")
    whole = inner = msgspec.to_builtins(record)
    for step in path[:-1]:
        inner = inner.setdefault(step, {})
        if not isinstance(inner, dict):
            raise Invalid(f"{label(step)} has no fields inside it.")
    inner[path[-1]] = value
    if value is None:
        del inner[path[-1]]
    return checked(whole, type(record))


def _above_the_most(thing: Thing, most: int, points: str) -> Invalid:
    return Invalid(f"{thing.name} has at most {most:,} {points}. Raise their maximum first.")


def _override_character(game: Game, before: Character, after: Character, field: str) -> None:
    if field == "body_points" and after.body_points > after.max_body_points:
        raise _above_the_most(after, after.max_body_points, "Body Points")
    if (before.tally is None) != (after.tally is None):
        raise Invalid("A round's actions are counted only in a fight. Have them join or leave it.")
    if after.tally and after.tally.dodge and after.tally.dodge.move:
        raise Invalid("A Dodge is not a martial-arts move.")
    if field == "landmate":
        suit = game.find(Landmate, after.landmate) if after.landmate else game.get(Landmate, before.landmate)
        if suit:
            seat_pilot(game, suit, game.get(Character, before.id) if after.landmate else None)
        return
    if field == "npc" and before.side == ("foe" if before.npc else "friend"):
        after.side = "foe" if after.npc else "friend"
    state = after.wound_state
    after = game.put(replace(after, wound_state=before.wound_state))
    if field == "wound_state" and state == "dead":
        die(game, after)
    elif field == "wound_state" and state != before.wound_state:
        set_body_points(game, after, threshold(after.max_body_points, state), revive=True)
        if after.wound_state != state:
            raise Invalid(f"With {after.max_body_points} Body Points in all nobody can be {title(state)}.")
    elif field in ("body_points", "max_body_points"):
        unhurt = field == "max_body_points" and before.wound_state == "unhurt"
        set_body_points(
            game,
            after,
            after.max_body_points if unhurt else after.body_points,
            revive=field == "body_points" and after.body_points > 0,
        )
    elif field == "armor":
        put_on(game, after, after.armor, game.catalog.armor[after.armor].armor_value if after.armor else 0)
    elif field == "armor_value":
        after.body_armor = min(after.body_armor, after.armor_value)
    elif field == "body_armor":
        after.armor_value = before.armor_value - before.body_armor + after.body_armor
    elif field == "initiative" and (combat := game.combat) and after.tally:
        ranked = sorted(fighters(game), key=lambda each: each.initiative, reverse=True)
        combat.order = tuple(each.id for each in ranked)
    start_routines(game, after)
    wind(game, after)


def _override_landmate(game: Game, before: Landmate, after: Landmate, field: str) -> None:
    if field == "pilot":
        seat_pilot(game, game.find(Landmate, before.id), game.find(Character, after.pilot) if after.pilot else None)
        return
    if field == "hit_points" and after.hit_points > after.max_hit_points:
        raise _above_the_most(after, after.max_hit_points, "Hit Points")
    if field == "max_hit_points":
        whole = before.hit_points == before.max_hit_points
        first, second, third = (-(-each * after.max_hit_points // before.max_hit_points) for each in before.thresholds)
        after.thresholds = first, second, third
        after.hit_points = after.max_hit_points if whole else min(after.hit_points, after.max_hit_points)
    elif field == "hit_points":
        stopped = "disabled" if before.status == "operational" else before.status
        after.status = "operational" if after.hit_points else stopped
    elif field == "status":
        after.hit_points = max(after.hit_points, 1) if after.status == "operational" else 0
    elif field == "explodes_at" and (after.explodes_at is not None or after.status == "exploding"):
        after.hit_points = 0
        after.status = "disabled" if after.explodes_at is None else "exploding"
    if after.status != "exploding":
        after.explodes_at = None
    elif after.explodes_at is None:
        after.explodes_at = game.clock.now + game.draw("fuse", FUSE_DICE, game.dice(after)).result
    wind(game, game.put(after))


def _override_cover(game: Game, after: Cover, field: str) -> None:
    if field == "body_points" and after.body_points > after.max_body_points:
        raise _above_the_most(after, after.max_body_points, "Body Points")
    game.put(replace(after, body_points=min(after.body_points, after.max_body_points)))


def _override_combat(game: Game, before: Combat, after: Combat) -> None:
    if sorted(after.order) != sorted(before.order):
        raise Invalid("The order holds every combatant once. To change who fights, have them join or leave.")
    if after.turn not in after.order or after.interrupted not in (None, *after.order):
        raise Invalid("The turn belongs to someone in the order.")
    game.put(replace(after, interrupted=None) if after.interrupted == after.turn else after)
    if after.turn != before.turn and (character := game.get(Character, after.turn)) and character.tally:
        character.tally = replace(character.tally, holding=False)


def _override_module_record(game: Game, kind: type[ModuleRecord], args: Override) -> None:
    id, _, field = (kind.collection, "", args.field) if kind.single else args.field.partition(".")
    character = game.find(Character, id) if issubclass(kind, Page) else None
    record = game.get_or_blank(kind, id) if character or kind.single else game.get(kind, id)
    if not record:
        raise NotFound(f"There is no {quoted(id)} among this table's {label(kind.collection).lower()}.")
    before, path = record.copy(), field.split(".")
    after = game.put(_with_value(before, path, args.value).checked(game))
    old, new = _read(before, path), _read(after, path)
    # Players are told only if they may read that field, and the override has not changed who may.
    readers = after.readers(game) if path[0] in kind.shown and before.readers(game) == after.readers(game) else ()
    which = "" if character or kind.single else f" ({getattr(before, 'name', None) or title(id)})"
    detail = f": {field_words(game, [kind.collection])}{which} {change_words(game, path, old, new)}"
    if any(each is not character for each in game.named_in_secret):
        readers = ()
    game.log("override", None, "overrides", character, detail, audience=readers, before=old, after=new)


@rule("override", "gm", timeless=True)
def override(game: Game, args: Override) -> None:
    """Set any stored field. Wound states follow Body Points and the other way round, with no dice rolled."""
    singles: dict[str, Record | None] = {"combat": game.combat, "options": game.options, "clock": game.clock}
    if not game.thing(args.target) and (kind := module_kinds().get(args.target)):
        _override_module_record(game, kind, args)
        return
    record = singles[args.target] if args.target in singles else game.find(Thing, args.target)
    if not record:
        raise NotFound("There is no fight going on.")
    if isinstance(record, Thing) and args.field == "at":
        perform(game, "move", {"thing": record.id, "to": args.value})
        return
    before, path = record.copy(), args.field.split(".")
    # One number will do for initiative, though it is stored with its tie-breaks.
    value = [args.value] if args.field == "initiative" and isinstance(args.value, int) else args.value
    after = _with_value(before, path, value)
    if isinstance(after, Thing):
        check_owners(game, after.owners if path[0] == "owners" else ())
        check_references(game, after)
    match before, after:
        case Character(), Character():
            _override_character(game, before, after, path[0])
        case Landmate(), Landmate():
            _override_landmate(game, before, after, path[0])
        case Cover(), Cover():
            _override_cover(game, after, path[0])
        case Combat(), Combat():
            _override_combat(game, before, after)
        case _, Clock():
            run_until(game, game.put(after).now)
        case _, Options():
            game.put(after)
    if isinstance(record, Thing) and path[0] in ("hidden", "mask"):
        tell_apart(game, record)
    old, new = _read(before, path), _read(record, path)
    detail = f": {change_words(game, path, old, new)}"
    audience = () if any(each.id != record.id for each in game.named_in_secret) else None
    game.log("override", None, "overrides", record, detail, audience=audience, field=args.field, before=old, after=new)
    # The override is logged ahead of what it caused.
    game.entries.insert(0, game.entries.pop())
