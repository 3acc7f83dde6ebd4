"""A record may name only what exists: catalogue entries and players' seats."""

from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.pools import listing
from d6table_rules.engine.game import Game
from d6table_rules.model.records import Character, Landmate, Seat, Thing
from d6table_rules.values.bounded import ATTRIBUTES, title
from d6table_rules.values.refusal import Invalid, NotFound


def check_owners(game: Game, owners: tuple[str, ...]) -> None:
    for id in owners:
        if not ((seat := game.get(Seat, id)) and seat.role in ("player", "gm")):
            raise NotFound("One of those players has no seat at this table.")


def check_references(game: Game, thing: Thing) -> None:
    catalog = game.catalog
    if type(thing) is Landmate:
        look_up(catalog.landmates, thing.model, "landmate model")
    if type(thing) is not Character:
        return
    if missing := set(ATTRIBUTES) - thing.attributes.keys():
        raise Invalid(f"A character needs every attribute, and {', '.join(map(title, sorted(missing)))} is missing.")
    for id in thing.skills:
        if not listing(game, id):
            raise Invalid(f"{title(id)} is an attribute, not a skill.")
    for what, section, ids in (
        ("character type", catalog.types, [thing.type]),
        ("scale", catalog.scales, [thing.scale]),
        ("trait", catalog.traits, thing.traits),
        ("move", catalog.moves, thing.moves),
        ("armour", catalog.armor, [*thing.stowed_armor, *filter(None, [thing.armor])]),
        ("job", catalog.jobs, filter(None, [thing.job])),
        ("weapon", catalog.weapons, [each.model for each in thing.weapons.values()]),
        ("ammunition", catalog.ammunition, [each.loaded for each in thing.weapons.values()]),
        ("gear", catalog.gear | catalog.ammunition, thing.gear),
        ("implant", catalog.implants, [each.model for each in thing.implants.values()]),
    ):
        for id in ids:
            look_up(section, id, what)
