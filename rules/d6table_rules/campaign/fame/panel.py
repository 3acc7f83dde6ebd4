"""Fame and standing as a player sees their own, and as the GM sees everyone's."""

from collections.abc import Iterator

from d6table_rules.campaign.common.shared import leads, name_for
from d6table_rules.campaign.fame.renown import POINTS_PER_RANK, TITLES, TOP_RANK, Fame, fame_of
from d6table_rules.campaign.fame.standing import FAVOURS, HARDER
from d6table_rules.campaign.fame.world import FAME, SETTING, STANCES, World
from d6table_rules.engine.game import Game
from d6table_rules.engine.panels import Block, Figure, Row, button, form, stored
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import title


def _describe_rank(rank: int) -> str:
    parts = []
    if rank in HARDER:
        parts.append(f"Social rolls are {abs(HARDER[rank])} {'harder' if rank < 0 else 'easier'}.")
    if rank == TOP_RANK:
        parts.append("Any roll that concerns them has 2D more.")
    if rank in FAVOURS:
        parts.append(FAVOURS[rank])
    return " ".join(parts)


def _standing_block(game: Game, character: Character) -> Block:
    """A player may not know their exact points, so their bars are drawn from ranks."""
    page, names, rows = Fame.of(game, character), World.of(game).names(), []
    known = page.points if game.is_gm else {id: rank * POINTS_PER_RANK for id, rank in page.ranks.items()}
    columns = ("Organisation", "Rank", "Points") if game.is_gm else ("Organisation", "Rank")
    for id, points in sorted(known.items(), key=lambda each: (-each[1], each[0])):
        rank = page.ranks.get(id, 0)
        cells = names.get(id, title(id)), f"{rank:+}" if rank else "0", f"{points:+}"
        bar = max(min(points / (TOP_RANK * POINTS_PER_RANK), 1), -1)
        rows.append(Row(cells[: len(columns)], note=_describe_rank(rank), bar=bar))
    actions = (form("Change standing", "fame.add", "faction", "points", character=character.id),)
    if not rows:
        return Block("Standing", "Rank 0 with everyone.", actions=actions)
    return Block("Standing", columns=columns, rows=tuple(rows), actions=actions)


def _title_rows(game: Game, character: Character) -> Iterator[Row]:
    page, names = Fame.of(game, character), World.of(game).names()
    for id in page.titles.values():
        clear = button("Clear", "title.clear", character=character.id, title=id)
        yield Row((TITLES[id].name, ""), (clear,), TITLES[id].text)
    if not game.is_gm:
        return
    for faction in filter(names.__contains__, page.known_as):
        for id in page.known_as[faction].values():
            clear = button("Clear", "title.clear", character=character.id, title=id, faction=faction)
            yield Row((TITLES[id].name, f"to {names[faction]}"), (clear,), TITLES[id].text)


def _fame_block(game: Game, character: Character) -> Block:
    page, fame = Fame.of(game, character), fame_of(game, character)
    figures = [stored("Fame", page, "fame")]
    if fame != page.fame:
        figures = [Figure("Fame", fame), stored("Without their distinctive looks", page, "fame")]
    actions = (
        form("Change fame", "fame.add", "points", character=character.id),
        form("Give a title", "title.set", "title", "faction", character=character.id),
    )
    text = "Titles count with those who have recognised you."
    return Block("Fame", text, tuple(figures), rows=tuple(_title_rows(game, character)), actions=actions)


def _recognition_block(game: Game, character: Character) -> Block:
    rows = (
        Row((name_for(game, observer), "knows them" if sighting.successes else "does not"))
        for observer, sighting in Fame.of(game, character).seen_by.items()
    )
    roll = form("Roll to recognise", "fame.recognise", "observer", character=character.id)
    return Block("Recognition", "No player sees this.", rows=tuple(rows), actions=(roll,))


def _team_block(game: Game) -> Block:
    rows = []
    for each in leads(game):
        titles = ", ".join(TITLES[id].name for id in Fame.of(game, each).titles.values())
        rows.append(Row((each.name, str(fame_of(game, each)), titles)))
    return Block("Fame", columns=("Character", "Fame", "Titles"), rows=tuple(rows))


def _organisation_rows(game: Game) -> Iterator[Row]:
    world = World.of(game)
    names = world.names()
    for id, name in names.items():
        notes = [SETTING[id].text] if id in SETTING else []
        if not game.is_gm:
            yield Row((name,), note=" ".join(notes))
            continue
        for stance in STANCES:
            if others := [names[other] for other in names if world.relation(id, other) == stance]:
                notes.append(f"{stance.capitalize()}: {', '.join(others)}.")
        yield Row((name, ", ".join(world.marks.get(id, ()))), note=" ".join(notes))


@FAME.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if character:
        yield _fame_block(game, character)
        yield _standing_block(game, character)
    if game.is_gm:
        yield _recognition_block(game, character) if character else _team_block(game)
    actions = (
        form("Add one", "organisation.add", "name"),
        form("Set a relation", "relation.set", "faction", "other", "relation"),
        form("Mark one", "organisation.mark", "faction", "marks"),
    )
    yield Block("Organisations", rows=tuple(_organisation_rows(game)), actions=actions, folded=True)
