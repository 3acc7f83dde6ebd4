"""Fame, the titles that go with it, and standing with the world's organisations."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from d6table_rules.campaign.bridge.entries import Entry, load, names
from d6table_rules.campaign.bridge.missions import MISSION_ENDS, Mission, Organisation
from d6table_rules.campaign.bridge.particulars import tags
from d6table_rules.campaign.bridge.shared import Someone, leads, name_for
from d6table_rules.campaign.bridge.target_numbers import make_test, skill_dice
from d6table_rules.catalog import look_up
from d6table_rules.characters.pools import SOURCES
from d6table_rules.checks.context import CONTEXT_NAMED, named
from d6table_rules.game import Game
from d6table_rules.limits import MAX_THINGS
from d6table_rules.modifiers import Effect, Modifier, Source
from d6table_rules.modules import LISTS, Module
from d6table_rules.pages import Page, Single
from d6table_rules.panels import Block, Figure, Row, button, form
from d6table_rules.pending import Context
from d6table_rules.records import FEW, Character, Thing
from d6table_rules.refusal import AgainstRules, Invalid
from d6table_rules.rule import Args, ForCharacter, Result
from d6table_rules.scene import LEAVES
from d6table_rules.timers import without
from d6table_rules.values import (
    BodyPoints,
    DiceCount,
    Faces,
    Id,
    Label,
    Name,
    Points,
    Ref,
    Shift,
    Value,
    counted,
    offering,
    title,
)

FAME = Module("fame", "Fame and standing", "Fame, titles, and each character's rank with the world's organisations.")

Relation = Literal["allied", "neutral", "estranged", "opposed"]
Mark = Literal["likes-careless", "like-minded", "underworld", "employer"]
MANY = Meta(max_length=MAX_THINGS)
POINTS_A_RANK, TOP_RANK, UNKNOWN = 5, 4, 12
HARDER = {-4: 4, -3: 4, -2: 2, -1: 1, 2: -1, 3: -2, 4: -2}
FAVOURS = {
    -4: "They hunt you, and hire you only to betray you.",
    -3: "They inform on you, and offer no tier 2 work.",
    1: "They offer work.",
    2: "Better pay and data, and regular tier 2 work.",
    3: "They give you a hideout.",
    4: "Secrets, insurance and high living.",
}


class Title(Entry, kw_only=True):
    group: str


class Body(Entry, kw_only=True):
    parent: str | None = None
    allied: tuple[str, ...] = ()
    estranged: tuple[str, ...] = ()
    opposed: tuple[str, ...] = ()


TITLES, SETTING = load("titles", Title), load("organisations", Body)


def _pair(one: str, other: str) -> str:
    return " ".join(sorted((one, other)))


def _lineage(id: str) -> list[str]:
    parent = SETTING[id].parent
    return [id, *_lineage(parent)] if parent else [id]


def _default_relations() -> dict[str, Relation]:
    listed: dict[str, Relation] = {_pair(id, each.parent): "allied" for id, each in SETTING.items() if each.parent}
    stances: tuple[Relation, ...] = "allied", "estranged", "opposed"
    for stance in stances:
        listed |= {_pair(id, other): stance for id, each in SETTING.items() for other in getattr(each, stance)}
    inherited = {
        _pair(id, other): listed[_pair(elder, other)]
        for id, other in permutations(SETTING, 2)
        if _lineage(id)[-1] != _lineage(other)[-1]
        for elder in reversed(_lineage(id))
        if _pair(elder, other) in listed
    }
    return inherited | listed


RELATIONS = _default_relations()


class World(Single, kw_only=True):
    collection = "world"
    shown = ("added",)
    added: Annotated[dict[Id, Name], FEW] = {}
    relations: Annotated[dict[Label, Relation], MANY] = {}
    """Where they differ from the setting's, by two ids in order with a space between."""
    marks: Annotated[dict[Id, Annotated[tuple[Mark, ...], FEW]], MANY] = {}

    def names(self) -> dict[str, str]:
        return names(SETTING) | self.added

    def relation(self, one: str, other: str) -> Relation:
        return self.relations.get(_pair(one, other)) or RELATIONS.get(_pair(one, other), "neutral")


class Sighting(Value):
    at_fame: Points
    successes: DiceCount = 0
    """The best so far."""


class Fame(Page, kw_only=True):
    collection = "fame"
    shown = "fame", "titles", "ranks"
    fame: Points = 0
    titles: Annotated[dict[Id, Id], FEW] = {}
    """By group."""
    ranks: Annotated[dict[Id, Shift], MANY] = {}
    points: Annotated[dict[Id, BodyPoints], MANY] = {}
    known_as: Annotated[dict[Id, Annotated[dict[Id, Id], FEW]], MANY] = {}
    """Titles that hold with one organisation, in place of the general ones."""
    seen_by: Annotated[dict[Id, Sighting], MANY] = {}

    def checked(self, game: Game) -> Self:
        for group, id in (each for some in (self.titles, *self.known_as.values()) for each in some.items()):
            if look_up(TITLES, id, "title").group != group:
                raise Invalid(f"{TITLES[id].name} is a title of {TITLES[id].group}, not of {group}.")
        ranks = {id: max(min(int(points / POINTS_A_RANK), TOP_RANK), -TOP_RANK) for id, points in self.points.items()}
        return replace(self, ranks={id: rank for id, rank in ranks.items() if rank})


def fame_of(game: Game, character: Character) -> int:
    held = tags(game, character)
    return Fame.of(game, character).fame + ("distinctive-style" in held) + ("distinctive-features" in held)


def add_fame(game: Game, character: Character, change: int) -> None:
    Fame.write(game, character, fame=max(Fame.of(game, character).fame + change, 0))


def entitle(game: Game, character: Character, id: str) -> None:
    Fame.write(game, character, titles=Fame.of(game, character).titles | {TITLES[id].group: id})


def _name(game: Game, id: str) -> str:
    return look_up(World.of(game).names(), id, "organisation")


@FAME.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    return {"organisations": World.of(game).names(), "titles": names(TITLES)}


@FAME.on(CONTEXT_NAMED)
def _known(game: Game, context: Context) -> None:
    if context.faction is not None:
        _name(game, context.faction)


@FAME.on(SOURCES)
def _reputation(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    """Who has recognised whom, and what an organisation likes, must not show in a player's odds."""
    if "faction" not in tags and "target" not in tags:
        return ()
    page, faction, sources = Fame.of(game, character), named(tags, "faction") or "", list[Source]()
    if faction and not game.keeps_secrets:
        tags.update(World.of(game).marks.get(faction, ()))
    if (rank := page.ranks.get(faction, 0)) in HARDER:
        modifiers = Modifier(when=("social",), difficulty=HARDER[rank]), *[Modifier(dice=2)] * (rank == TOP_RANK)
        sources.append(Effect("Standing", modifiers))
    if not game.keeps_secrets and (seen := page.seen_by.get(named(tags, "target") or "")) and seen.successes:
        local = page.known_as.get(faction, {})
        sources += [TITLES[id] for group, id in page.titles.items() if group not in local]
        sources += [Effect("Reputation", TITLES[id].modifiers) for id in local.values()]
    return sources


@LEAVES.add
def _forget(game: Game, thing: Thing) -> None:
    for page in game.all(Fame):
        if thing.id in page.seen_by and page.id != thing.id:
            game.update(page, seen_by=without(page.seen_by, thing.id))


def _affiliation(world: World, mission: Mission) -> Counter[str]:
    change = Counter[str]()
    if mission.success and mission.tier:
        if mission.employer:
            cost = {"opposed": mission.tier, "estranged": mission.tier - 1}
            change.update({id: -cost.get(world.relation(mission.employer, id), 0) for id in world.names()})
            change[mission.employer] += mission.tier
        if mission.target:
            change[mission.target] -= mission.tier + 1
    return change


def _shift(game: Game, character: Character, change: Counter[str]) -> None:
    before, called = Fame.of(game, character), World.of(game).names()
    points = before.points | {id: before.points.get(id, 0) + by for id, by in change.items() if by}
    if points == before.points:
        return
    after = game.put(replace(before, points=points).checked(game))
    for id, by in change.items():
        if by and (rank := after.ranks.get(id, 0)) != before.ranks.get(id, 0):
            game.log_privately("standing", character, f"now has rank {rank} with {called[id]}")
    moved = ", ".join(f"{called[id]} {by:+}" for id, by in change.items() if by)
    game.log("standing", character, f"changes in standing: {moved}", audience=())


@FAME.on(MISSION_ENDS)
def _word_gets_round(game: Game, mission: Mission, team: list[Character]) -> None:
    fame = mission.fame if mission.fame is not None else 0 if mission.success else -1
    if (fame >= 0) != mission.success:
        raise AgainstRules("A success brings 0 to 2 fame, and a failure costs 1 or 2.")
    called = {id: _name(game, id) for id in (mission.employer, mission.target) if id is not None}
    change = _affiliation(World.of(game), mission)
    for character in team:
        rank = Fame.of(game, character).ranks.get(mission.employer or "", 0)
        if (rank == -TOP_RANK or (rank == 1 - TOP_RANK and mission.tier == 2)) and not mission.betrayal:
            raise AgainstRules(
                f"{called[mission.employer or '']} would not give that work to {character.name}, at rank {rank}. "
                "Flag it as a betrayal, or mark them absent."
            )
        if fame:
            add_fame(game, character, fame)
            game.log_privately("standing", character, f"has fame {fame_of(game, character)}")
        _shift(game, character, change)


class Add(ForCharacter, kw_only=True):
    points: Shift
    faction: Organisation | None = None
    """Adds affiliation points with them, in place of fame."""


@FAME.rule("fame.add", "gm")
def add(game: Game, args: Add) -> None:
    """Change a character's fame, which never falls below 0, or their points with an organisation."""
    character = game.find(Character, args.character)
    if args.faction is None:
        add_fame(game, character, args.points)
        game.log_privately("standing", character, f"has fame {fame_of(game, character)}")
    elif _name(game, args.faction):
        _shift(game, character, Counter({args.faction: args.points}))


class Entitle(ForCharacter, kw_only=True):
    title: Annotated[Ref, offering("titles")]
    faction: Organisation | None = None
    """It holds only with them, and the player is not told."""


def _retitle(game: Game, args: Entitle, *, on: bool) -> None:
    character, listed = game.find(Character, args.character), look_up(TITLES, args.title, "title")
    page, where = Fame.of(game, character), "" if args.faction is None else f" to {_name(game, args.faction)}"
    titles = page.titles if args.faction is None else page.known_as.get(args.faction, {})
    if (titles.get(listed.group) == args.title) == on:
        raise AgainstRules(f"{character.name} is {'already' if on else 'not'} known as {listed.name}{where}.")
    titles = titles | {listed.group: args.title} if on else without(titles, listed.group)
    if args.faction is None:
        Fame.write(game, character, titles=titles)
    else:
        Fame.write(game, character, known_as=page.known_as | {args.faction: titles})
    text = f"is {'' if on else 'no longer '}known as {listed.name}{where}"
    game.log("standing", character, text, audience=() if where else character.owners)


@FAME.rule("title.set", "gm")
def set_title(game: Game, args: Entitle) -> None:
    """Give a title, in place of any other of its group."""
    _retitle(game, args, on=True)


@FAME.rule("title.clear", "gm")
def clear_title(game: Game, args: Entitle) -> None:
    """Take a title away."""
    _retitle(game, args, on=False)


class Recognise(ForCharacter, kw_only=True):
    observer: Someone
    faces: Faces | None = None


@FAME.rule("fame.recognise", "gm")
def recognise(game: Game, args: Recognise) -> Result:
    """In secret, the observer rolls Streetwise at TN 12 - fame, once for each value of that fame."""
    character, observer = game.find(Character, args.character), game.find(Character, args.observer)
    page, fame = Fame.of(game, character), fame_of(game, character)
    seen = page.seen_by.get(observer.id)
    if observer.id == character.id or (seen and seen.at_fame == fame):
        raise AgainstRules(f"{observer.name} has had their chance to recognise {character.name} at fame {fame}.")
    pool = skill_dice(game, observer, "streetwise")
    tested = make_test(
        game,
        observer,
        pool,
        UNKNOWN - min(fame, UNKNOWN - 1),
        " to place a face",
        faces=args.faces,
        audience=(),
        own=False,
    )
    successes = tested.result
    Fame.write(
        game,
        character,
        seen_by=page.seen_by | {observer.id: Sighting(fame, max(successes, seen.successes if seen else 0))},
    )
    knows = f": their name, titles and {counted(successes - 1, 'past job')}" * bool(successes)
    game.log("standing", observer, "recognises" if successes else "does not recognise", character, knows, audience=())
    return {"successes": successes}


class Found(Args, kw_only=True):
    id: Id | None = None
    name: Name


@FAME.rule("organisation.add", "gm")
def found(game: Game, args: Found) -> Result:
    """Add an organisation to the setting's. Everyone knows its name."""
    world, id = World.of(game), args.id or game.chance.new_id()
    if id in world.names():
        raise Invalid(f"There is an organisation {id!r} already.")
    World.write(game, added=world.added | {id: args.name.strip()})
    game.log("standing", None, f"adds the organisation {args.name.strip()}")
    return {"id": id}


class Relate(Args, kw_only=True):
    faction: Organisation
    other: Organisation
    relation: Relation


@FAME.rule("relation.set", "gm")
def relate(game: Game, args: Relate) -> None:
    """Set how two organisations stand to each other."""
    text = f"has {_name(game, args.faction)} and {_name(game, args.other)} {args.relation}"
    if args.faction == args.other:
        raise Invalid("A relation is between two different organisations.")
    World.write(game, relations=World.of(game).relations | {_pair(args.faction, args.other): args.relation})
    game.log("standing", None, text, audience=())


class SetMarks(Args, kw_only=True):
    faction: Organisation
    marks: Annotated[tuple[Mark, ...], FEW] = ()


@FAME.rule("organisation.mark", "gm")
def mark(game: Game, args: SetMarks) -> None:
    """Say what titles go by: it likes the careless, is like-minded, is of the underworld, or is an employer."""
    name, marks = _name(game, args.faction), tuple(dict.fromkeys(args.marks))
    World.write(game, marks=World.of(game).marks | {args.faction: marks})
    game.log("standing", None, f"marks {name} as {', '.join(marks) or 'nothing special'}", audience=())


def _standing(game: Game, character: Character) -> Block:
    """A player's chart is drawn from ranks alone."""
    page, called, rows = Fame.of(game, character), World.of(game).names(), []
    known = page.points if game.is_gm else {id: rank * POINTS_A_RANK for id, rank in page.ranks.items()}
    for id, points in sorted(known.items(), key=lambda each: (-each[1], each[0])):
        rank = page.ranks.get(id, 0)
        cells = called.get(id, title(id)), f"{rank:+}" if rank else "0", *[f"{points:+}"] * game.is_gm
        rolls = f"Social rolls are {abs(HARDER[rank])} {'harder' if rank < 0 else 'easier'}. " if rank in HARDER else ""
        rows.append(
            Row(cells, note=rolls + FAVOURS.get(rank, ""), bar=max(min(points / (TOP_RANK * POINTS_A_RANK), 1), -1))
        )
    return Block(
        "Standing",
        "" if rows else "Rank 0 with everyone.",
        columns=("Organisation", "Rank", *["Points"] * game.is_gm) * bool(rows),
        rows=tuple(rows),
        actions=(form("Change standing", "fame.add", "faction", "points", character=character.id),),
    )


def _own(game: Game, character: Character) -> Iterator[Block]:
    page, id, called = Fame.of(game, character), character.id, World.of(game).names()
    held = [(None, page.titles), *(page.known_as.items() if game.is_gm else ())]
    rows = (
        Row(
            (TITLES[each].name, f"to {called.get(faction, faction)}" if faction else ""),
            (button("Clear", "title.clear", character=id, title=each, **{"faction": faction} if faction else {}),),
            TITLES[each].text,
        )
        for faction, titles in held
        for each in titles.values()
    )
    actions = (
        form("Change fame", "fame.add", "points", character=id),
        form("Give a title", "title.set", "title", "faction", character=id),
    )
    figures = (Figure("Fame", fame_of(game, character), None, "fame", f"{id}.fame"),)
    yield Block("Fame", "Titles count with those who have recognised you.", figures, rows=tuple(rows), actions=actions)
    yield _standing(game, character)
    if game.is_gm:
        seen = (
            Row((name_for(game, observer), "knows them" if each.successes else "does not"))
            for observer, each in page.seen_by.items()
        )
        yield Block(
            "Recognition",
            "No player sees this.",
            rows=tuple(seen),
            actions=(form("Roll to recognise", "fame.recognise", "observer", character=id),),
        )


def _described(world: World, id: str) -> str:
    called, parts = world.names(), [SETTING[id].text] if id in SETTING else []
    for stance in ("allied", "estranged", "opposed"):
        if others := [name for other, name in called.items() if world.relation(id, other) == stance]:
            parts.append(f"{stance.capitalize()}: {', '.join(others)}.")
    return " ".join(parts)


@FAME.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if character:
        yield from _own(game, character)
    elif game.is_gm:
        rows = (
            Row(
                (
                    each.name,
                    str(fame_of(game, each)),
                    ", ".join(TITLES[id].name for id in Fame.of(game, each).titles.values()),
                )
            )
            for each in leads(game)
        )
        yield Block("Fame", columns=("Character", "Fame", "Titles"), rows=tuple(rows))
    world = World.of(game)
    bodies = (
        Row((name, ", ".join(world.marks.get(id, ()))), note=_described(world, id))
        if game.is_gm
        else Row((name,), note=SETTING[id].text if id in SETTING else "")
        for id, name in world.names().items()
    )
    actions = (
        form("Add one", "organisation.add", "name"),
        form("Set a relation", "relation.set", "faction", "other", "relation"),
        form("Mark one", "organisation.mark", "faction", "marks"),
    )
    yield Block("Organisations", rows=tuple(bodies), actions=actions, folded=True)
