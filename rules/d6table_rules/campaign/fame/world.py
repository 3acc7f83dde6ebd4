"""The world's organisations, and the relations between them."""

from collections.abc import Mapping
from itertools import permutations
from typing import Annotated, Literal, Self

from msgspec import Meta

from d6table_rules.campaign.common.entries import Entry, load, names
from d6table_rules.campaign.common.missions import Organisation
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.checks.context import CONTEXT_NAMED
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import LISTS, Module
from d6table_rules.engine.pages import Single
from d6table_rules.engine.rule import Args
from d6table_rules.model.pending import Context
from d6table_rules.model.records import FEW
from d6table_rules.values.bounded import Id, Label, Name, Value
from d6table_rules.values.copies import replace
from d6table_rules.values.limits import MAX_THINGS
from d6table_rules.values.refusal import Invalid

FAME = Module("fame", "Fame and standing", "Fame, titles, and each character's rank with the world's organisations.")

Relation = Literal["allied", "neutral", "estranged", "opposed"]
STANCES: tuple[Relation, ...] = "allied", "estranged", "opposed"
Mark = Literal["likes-careless", "like-minded", "underworld", "employer"]
MANY = Meta(max_length=MAX_THINGS)


class ListedOrganisation(Entry, kw_only=True):
    parent: str | None = None
    allied: tuple[str, ...] = ()
    estranged: tuple[str, ...] = ()
    opposed: tuple[str, ...] = ()


SETTING = load("organisations", ListedOrganisation)


def _pair(one: str, other: str) -> str:
    return " ".join(sorted((one, other)))


def _lineage(id: str) -> list[str]:
    parent = SETTING[id].parent
    return [id, *_lineage(parent)] if parent else [id]


def _default_relations() -> dict[str, Relation]:
    listed: dict[str, Relation] = {_pair(id, each.parent): "allied" for id, each in SETTING.items() if each.parent}
    for stance in STANCES:
        listed |= {_pair(id, other): stance for id, each in SETTING.items() for other in getattr(each, stance)}
    # An organisation inherits each relation with another family from its nearest ancestor that lists one.
    inherited = {
        _pair(id, other): listed[_pair(ancestor, other)]
        for id, other in permutations(SETTING, 2)
        if _lineage(id)[-1] != _lineage(other)[-1]
        for ancestor in reversed(_lineage(id))
        if _pair(ancestor, other) in listed
    }
    return inherited | listed


RELATIONS = _default_relations()


class World(Single, kw_only=True):
    collection = "world"
    shown = ("added",)
    added: Annotated[Mapping[Id, Name], FEW] = {}
    relations: Annotated[Mapping[Label, Relation], MANY] = {}
    """The GM's changes to the setting's relations. A key is two sorted ids with a space between."""
    marks: Annotated[Mapping[Id, Annotated[tuple[Mark, ...], FEW]], MANY] = {}

    def checked(self, game: Game) -> Self:
        pairs = ((key.partition(" ")[::2], relation) for key, relation in self.relations.items())
        return replace(self, relations={_pair(*ids): relation for ids, relation in pairs})

    def names(self) -> dict[str, str]:
        return {**names(SETTING), **self.added}

    def relation(self, one: str, other: str) -> Relation:
        return self.relations.get(_pair(one, other)) or RELATIONS.get(_pair(one, other), "neutral")


def organisation_name(game: Game, id: str) -> str:
    return look_up(World.of(game).names(), id, "organisation")


@FAME.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    return {"organisations": World.of(game).names()}


@FAME.on(CONTEXT_NAMED)
def _check_faction_exists(game: Game, context: Context) -> None:
    if context.faction is not None:
        organisation_name(game, context.faction)


class AddOrganisation(Args, kw_only=True):
    id: Id | None = None
    name: Name


class AddedOrganisation(Value):
    id: str


@FAME.rule("organisation.add", "gm")
def add_organisation(game: Game, args: AddOrganisation) -> AddedOrganisation:
    """Add an organisation to the setting's. Everyone knows its name."""
    world, id = World.of(game), args.id or game.chance.new_id()
    if id in world.names():
        raise Invalid(f"There is an organisation called {args.name.strip()} already.")
    world.added = {**world.added, id: args.name.strip()}
    game.log("standing", None, f"adds the organisation {args.name.strip()}")
    return AddedOrganisation(id)


class Relate(Args, kw_only=True):
    faction: Organisation
    other: Organisation
    relation: Relation


@FAME.rule("relation.set", "gm")
def relate(game: Game, args: Relate) -> None:
    """Set how two organisations stand to each other."""
    text = f"has {organisation_name(game, args.faction)} and {organisation_name(game, args.other)} {args.relation}"
    if args.faction == args.other:
        raise Invalid("A relation is between two different organisations.")
    world = World.of(game)
    world.relations = {**world.relations, _pair(args.faction, args.other): args.relation}
    game.log("standing", None, text, audience=())


class SetMarks(Args, kw_only=True):
    faction: Organisation
    marks: Annotated[tuple[Mark, ...], FEW] = ()


@FAME.rule("organisation.mark", "gm")
def mark(game: Game, args: SetMarks) -> None:
    """Mark an organisation as liking the careless, like-minded, underworld or an employer. Titles depend on these."""
    name, marks = organisation_name(game, args.faction), tuple(dict.fromkeys(args.marks))
    world = World.of(game)
    world.marks = {**world.marks, args.faction: marks}
    game.log("standing", None, f"marks {name} as {', '.join(marks) or 'nothing special'}", audience=())
