"""A log entry as one viewer may read it. Who reads it, and under which names, is settled when it is written."""

from msgspec import json

from d6table_protocol.messages import Map
from d6table_rules.engine.game import Game
from d6table_rules.model.log import Entry
from d6table_rules.model.records import Character, Landmate, Record, Thing
from d6table_server.views.records import allowed, plain, view
from d6table_server.views.viewer import Viewer

OPEN = frozenset(
    {"faces", "scores", "regular", "typed", "successes", "complication", "difficulty", "effect", "outcome", "check"}
    | {"amount", "wound_state", "status", "field", "before", "after", "undone", "said", "tn", "totals", "supplement"}
    | {"roll", "revision"}
)
OF_THE_ROLL = ("faces", "scores", "regular", "typed", "totals", "supplement")


def entry_for(viewer: Viewer, entry: Entry, game: Game) -> Map | None:
    actor, target, source, facts = entry.actor, entry.target, entry.source, entry.facts
    if (
        (entry.audience is not None and not viewer.among(entry.audience))
        or (actor and actor.hidden and not viewer.owns(actor, game))
        or (isinstance(target, Thing) and not viewer.knows_of(target, game))
        or (target and "field" in facts and not _sees_field(viewer, target, facts["field"], game))
    ):
        return None
    shown: Map = {**facts}
    for name in facts:
        if name not in OPEN:
            del shown[name]
    if source and not viewer.knows_of(source, game):
        for name in OF_THE_ROLL:
            shown.pop(name, None)
    else:
        if source:
            shown["source"] = source.id
        if facts.get("modifiers") and _is_open_book(viewer, source or actor, game):
            shown["modifiers"] = facts["modifiers"]
    if "lost" in facts and _is_open_book(viewer, actor, game):
        shown["lost"] = facts["lost"]
    if entry.secret and viewer.among(()):
        shown |= entry.secret
    if entry.label is not None and all(viewer.knows_of(thing, game) for thing in game.named_in_secret):
        shown["label"] = entry.label

    text = f"{viewer.name_of(actor, game) if actor else game.seat.name} {entry.verb}" if entry.verb else ""
    if actor:
        shown["actor"] = actor.id
    if target:
        shown["target"] = target.id
        text += f" {viewer.name_of(target, game) if isinstance(target, Thing) else f'the {target.id}'}"
    shown["kind"], shown["text"] = (
        entry.kind,
        f"{text} {facts['said']}" if "said" in facts else f"{text}{entry.detail}.",
    )
    return shown


def mark_if_private(shown: Map, public: Map | None) -> None:
    """`public` is the same entry as spectators read it, if they do."""
    if not public or public["text"] != shown["text"]:
        shown["private"] = True
        if public:
            shown["seen_as"] = public["text"]


def _is_open_book(viewer: Viewer, thing: Thing | None, game: Game) -> bool:
    """Whether its numbers are the viewer's to see."""
    guarded = (type(thing) is Character and thing.npc) or (type(thing) is Landmate and thing.concealed)
    return not (thing and guarded) or viewer.owns(thing, game)


def _sees_field(viewer: Viewer, record: Record, field: str, game: Game) -> bool:
    """An override is told to those who saw the field's true value, before and after."""
    field = field.partition(".")[0]
    for records in (game.state, game):
        version = records.get(type(record), record.id)
        shown = view(viewer, version, records) or {}
        listed = allowed(viewer, version, records, {field}) if isinstance(version, Thing) else field in shown
        if not listed or json.encode(shown.get(field)) != json.encode(plain(getattr(version, field))):
            return viewer.among(())
    return True
