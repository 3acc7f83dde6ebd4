"""What a seat may read of a log entry. Who reads it, and under which names, is fixed when it is written."""

from msgspec import json

from d6table_rules.engine.game import Game
from d6table_rules.engine.projection import View, plain, view, visible_fields
from d6table_rules.engine.viewer import Viewer
from d6table_rules.model.log import Entry
from d6table_rules.model.records import Character, Record, Thing

PUBLIC_FACTS = frozenset(
    {"faces", "scores", "regular", "typed", "successes", "complication", "difficulty", "effect", "outcome", "check"}
    | {"amount", "wound_state", "status", "field", "before", "after", "undone", "said", "tn", "totals", "supplement"}
    | {"roll", "revision", "point", "reach", "aimed", "event", "down", "points", "pay", "page", "seats", "reaction"}
)
DICE_FACTS = ("faces", "scores", "regular", "typed", "totals", "supplement")
"""Left out for a viewer who does not know of whoever rolled."""
NAMING = frozenset({"attack", "damage", "death", "landmate", "healing"})
"""These kinds give their actor's name and side, so that a fight can be retold after its people have left the table."""


def entry_for(viewer: Viewer, entry: Entry, game: Game) -> View | None:
    """None if the viewer may not read it at all."""
    actor, target, source, facts = entry.actor, entry.target, entry.source, entry.facts
    if (
        (entry.audience is not None and not viewer.among(entry.audience))
        or (actor and not viewer.knows_of(actor, game))
        or (target and isinstance(target, Thing) and not viewer.knows_of(target, game))
        or (target and "field" in facts and not _sees_field(viewer, target, facts["field"], game))
    ):
        return None
    shown: View = {**facts}
    for name in facts:
        if name not in PUBLIC_FACTS:
            del shown[name]
    if source and not viewer.knows_of(source, game):
        for name in DICE_FACTS:
            shown.pop(name, None)
    else:
        if source:
            shown["source"] = source.id
        if facts.get("modifiers") and (not (roller := source or actor) or viewer.knows_figures(roller, game)):
            shown["modifiers"] = facts["modifiers"]
    if "lost" in facts and (not actor or viewer.knows_figures(actor, game)):
        shown["lost"] = facts["lost"]
    if entry.secret and viewer.is_gm():
        shown |= entry.secret
    if entry.label is not None and (not game.named_in_secret or _knows_of_all_named(viewer, game)):
        shown["label"] = entry.label

    name = viewer.name_of(actor, game) if actor else game.seat.name
    text = f"{name} {entry.verb}" if entry.verb else ""
    if actor:
        shown["actor"] = actor.id
        if entry.kind in NAMING:
            shown["name"] = name
            if type(actor) is Character:
                shown["side"] = actor.side
    if target:
        shown["target"] = target.id
        text += f" {viewer.name_of(target, game) if isinstance(target, Thing) else f'the {target.id}'}"
    shown["kind"] = entry.kind
    shown["text"] = f"{text} {facts['said']}" if "said" in facts else f"{text}{entry.detail}."
    return shown


def _knows_of_all_named(viewer: Viewer, game: Game) -> bool:
    return all(viewer.knows_of(thing, game) for thing in game.named_in_secret)


def mark_if_private(shown: View, public: View | None) -> None:
    """`public` is the same entry as spectators read it, if they do."""
    if not public or public["text"] != shown["text"]:
        shown["private"] = True
        if public:
            shown["seen_as"] = public["text"]


def log_for(viewer: Viewer, game: Game) -> list[View]:
    """The entries that this command wrote, as the viewer reads them."""
    anyone, log = Viewer(None), []
    for entry in game.entries:
        if shown := entry_for(viewer, entry, game):
            mark_if_private(shown, entry_for(anyone, entry, game))
            log.append(shown)
    return log


def _sees_field(viewer: Viewer, record: Record, field: str, game: Game) -> bool:
    """An override is shown only to those who see the field's true value, both before and after it."""
    field = field.partition(".")[0]
    for records in (game.state, game):
        version = records.get(type(record), record.id)
        shown = view(viewer, version, records) or {}
        listed = visible_fields(viewer, version, records, {field}) if isinstance(version, Thing) else field in shown
        if not listed or json.encode(shown.get(field)) != json.encode(plain(getattr(version, field))):
            return viewer.is_gm()
    return True
