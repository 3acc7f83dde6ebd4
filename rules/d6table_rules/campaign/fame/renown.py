"""A character's fame and titles, and what titles do to rolls."""

from collections.abc import Iterable, Mapping, Set
from typing import Annotated, Self

from d6table_rules.campaign.common.edges_and_essence import tags
from d6table_rules.campaign.common.entries import Entry, load, names
from d6table_rules.campaign.common.missions import Organisation
from d6table_rules.campaign.common.shared import SECRET_DICE, SECRET_SOURCES
from d6table_rules.campaign.fame.world import FAME, MANY, World, organisation_name
from d6table_rules.catalog.modifiers import Effect, Source
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.pools import SOURCES
from d6table_rules.checks.context import named
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import LISTS
from d6table_rules.engine.pages import Page
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.model.records import FEW, Character
from d6table_rules.values.bounded import BodyPoints, DiceCount, Id, Points, Ref, Shift, Value, offering
from d6table_rules.values.copies import replace, without
from d6table_rules.values.refusal import AgainstRules, Invalid

POINTS_PER_RANK, TOP_RANK = 5, 4
NOTICEABLE = "distinctive-style", "distinctive-features"


class Title(Entry, kw_only=True):
    group: str


TITLES, UNNAMED = load("titles", Title), "Reputation"
SECRET_SOURCES.update(names(TITLES).values(), (UNNAMED,))


class Sighting(Value):
    """One observer's attempts to recognise a character."""

    at_fames: Annotated[tuple[Points, ...], MANY] = ()
    """Each value of fame at which the observer has rolled."""
    successes: DiceCount = 0
    """The best so far."""


def rank_for(points: int) -> int:
    return max(min(int(points / POINTS_PER_RANK), TOP_RANK), -TOP_RANK)


def ranks_for(points: Mapping[str, int]) -> dict[str, int]:
    """By organisation, leaving out rank 0."""
    return {id: rank for id in points if (rank := rank_for(points[id]))}


class Fame(Page, kw_only=True):
    collection = "fame"
    shown = "fame", "titles", "ranks"
    fame: Points = 0
    titles: Annotated[Mapping[Id, Id], FEW] = {}
    """By group."""
    ranks: Annotated[Mapping[Id, Shift], MANY] = {}
    points: Annotated[Mapping[Id, BodyPoints], MANY] = {}
    known_as: Annotated[Mapping[Id, Annotated[Mapping[Id, Id], FEW]], MANY] = {}
    """Titles that hold with one organisation, in place of the general ones."""
    seen_by: Annotated[Mapping[Id, Sighting], MANY] = {}

    def checked(self, game: Game) -> Self:
        """A rank that comes without its points, as in a player's export, gets the fewest that reach it."""
        for titles in (self.titles, *self.known_as.values()):
            for group, id in titles.items():
                if look_up(TITLES, id, "title").group != group:
                    raise Invalid(f"{TITLES[id].name} is a title of {TITLES[id].group}, not of {group}.")
        before = game.get(Fame, self.id) or Fame(id=self.id)
        points = dict(self.points)
        for id in {**before.ranks, **self.ranks}:
            rank = self.ranks.get(id, 0)
            if rank not in (before.ranks.get(id, 0), rank_for(points.get(id, 0))):
                points[id] = rank * POINTS_PER_RANK
        # Observers who are not at this table are dropped, since another character could later get their id.
        seen_by = {id: sighting for id, sighting in self.seen_by.items() if game.get(Character, id)}
        return replace(self, seen_by=seen_by, points=points, ranks=ranks_for(points))


def fame_of(game: Game, character: Character) -> int:
    held = tags(game, character)
    return Fame.of(game, character).fame + sum(tag in held for tag in NOTICEABLE)


def add_fame(game: Game, character: Character, change: int) -> None:
    page = Fame.of(game, character)
    page.fame = max(page.fame + change, 0)


def give_title(game: Game, character: Character, id: str) -> None:
    page = Fame.of(game, character)
    page.titles = {**page.titles, TITLES[id].group: id}


@FAME.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    return {"titles": names(TITLES)}


@FAME.on(SOURCES)
def _titles(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    """Who has recognised whom, and what an organisation likes, must not show in a player's odds."""
    if game.keeps_secrets(tags) or tags.isdisjoint(("faction", "target")):
        return ()
    page, faction = Fame.of(game, character), named(tags, "faction") or ""
    tags.update(World.of(game).marks.get(faction, ()))
    if not page.seen_by.get(named(tags, "target") or "", Sighting()).successes:
        return ()
    local = page.known_as.get(faction, {})
    general = [TITLES[id] for group, id in page.titles.items() if group not in local]
    # The player does not know their titles with one organisation, so those go unnamed.
    return [*general, *(Effect(UNNAMED, TITLES[id].modifiers) for id in local.values())]


@FAME.on(SECRET_DICE)
def _any_title_might_count(game: Game, character: Character, tags: Set[str]) -> bool:
    """Checks only the first tag of each `when`, since a later one may be an organisation's secret mark."""
    modifiers = (each for listed in TITLES.values() for each in listed.modifiers if each.dice or "opposed" in tags)
    return any(when.partition("+")[0] in tags for each in modifiers for when in each.when)


class WithTitle(ForCharacter, kw_only=True):
    title: Annotated[Ref, offering("titles")]
    faction: Organisation | None = None
    """It holds only with them, and the player is not told."""


def _change_title(game: Game, args: WithTitle, *, on: bool) -> None:
    character, listed = game.find(Character, args.character), look_up(TITLES, args.title, "title")
    page = Fame.of(game, character)
    where = "" if args.faction is None else f" to {organisation_name(game, args.faction)}"
    titles = page.titles if args.faction is None else page.known_as.get(args.faction, {})
    if (titles.get(listed.group) == args.title) == on:
        raise AgainstRules(f"{character.name} is {'already' if on else 'not'} known as {listed.name}{where}.")
    titles = {**titles, listed.group: args.title} if on else without(titles, listed.group)
    if args.faction is None:
        page.titles = titles
    else:
        page.known_as = {**page.known_as, args.faction: titles}
    text = f"is {'' if on else 'no longer '}known as {listed.name}{where}"
    game.log("standing", character, text, audience=() if where else character.owners)


@FAME.rule("title.set", "gm")
def set_title(game: Game, args: WithTitle) -> None:
    """Give a title, in place of any other of its group."""
    _change_title(game, args, on=True)


@FAME.rule("title.clear", "gm")
def clear_title(game: Game, args: WithTitle) -> None:
    """Take a title away."""
    _change_title(game, args, on=False)
