"""Ranks with the organisations, and what a mission does to them and to fame."""

from collections import Counter
from collections.abc import Iterator

from d6table_rules.campaign.common.missions import MISSION_ENDS, Mission, Organisation
from d6table_rules.campaign.fame.renown import TOP_RANK, Fame, add_fame, fame_of, ranks_for
from d6table_rules.campaign.fame.world import FAME, World, organisation_name
from d6table_rules.catalog.modifiers import Effect, Modifier, Source
from d6table_rules.characters.pools import SOURCES
from d6table_rules.checks.context import named
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Shift
from d6table_rules.values.refusal import AgainstRules

HARDER = {-4: 4, -3: 4, -2: 2, -1: 1, 2: -1, 3: -2, 4: -2}
FAVOURS = {
    -4: "They hunt you, and hire you only to betray you.",
    -3: "They inform on you, and offer no tier 2 work.",
    1: "They offer work.",
    2: "Better pay and data, and regular tier 2 work.",
    3: "They give you a hideout.",
    4: "Secrets, insurance and high living.",
}


@FAME.on(SOURCES)
def _rank(game: Game, character: Character, tags: set[str]) -> Iterator[Source]:
    faction = named(tags, "faction")
    rank = Fame.of(game, character).ranks.get(faction, 0) if faction else 0
    if rank in HARDER:
        yield Effect("Standing", (Modifier(when=("social",), difficulty=HARDER[rank]),))
    if rank == TOP_RANK:
        yield Effect("Their full backing", (Modifier(dice=2),))


def _standing_changes(world: World, mission: Mission) -> Counter[str]:
    change = Counter[str]()
    if mission.success and mission.tier:
        if mission.employer:
            cost = {"opposed": mission.tier, "estranged": mission.tier - 1}
            change.update({id: -cost.get(world.relation(mission.employer, id), 0) for id in world.names()})
            change[mission.employer] += mission.tier
        if mission.target:
            change[mission.target] -= mission.tier + 1
    return change


def _change_standing(game: Game, character: Character, change: Counter[str]) -> None:
    if not (moves := {id: by for id, by in change.items() if by}):
        return
    page, names = Fame.of(game, character), World.of(game).names()
    old_ranks = page.ranks
    page.points = {**page.points, **{id: page.points.get(id, 0) + by for id, by in moves.items()}}
    page.ranks = ranks_for(page.points)
    for id in moves:
        if (rank := page.ranks.get(id, 0)) != old_ranks.get(id, 0):
            game.log_privately("standing", character, f"now has rank {rank} with {names[id]}")
    moved = ", ".join(f"{names[id]} {by:+}" for id, by in moves.items())
    game.log("standing", character, f"changes in standing: {moved}", audience=())


def _change_fame(game: Game, character: Character, change: int) -> None:
    add_fame(game, character, change)
    game.log_privately("standing", character, f"has fame {fame_of(game, character)}")


def _check_would_hire(game: Game, character: Character, employer: str, mission: Mission) -> None:
    rank = Fame.of(game, character).ranks.get(employer, 0)
    if (rank == -4 and not mission.betrayal) or (rank == -3 and mission.tier == 2):
        raise AgainstRules(
            f"{organisation_name(game, employer)} would not give that work to {character.name}, at rank {rank}. "
            f"{'Flag it as a betrayal' if rank == -4 else 'Lower the tier'}, or mark them absent."
        )


@FAME.on(MISSION_ENDS)
def _apply_mission(game: Game, mission: Mission, team: list[Character]) -> None:
    least = 0 if mission.success else -1
    fame = least if mission.fame is None else mission.fame
    if (fame >= 0) != mission.success:
        raise AgainstRules("A success brings 0 to 2 fame, and a failure costs 1 or 2.")
    for id in (mission.employer, mission.target):
        if id is not None:
            organisation_name(game, id)
    change = _standing_changes(World.of(game), mission)
    for character in team:
        if mission.employer:
            _check_would_hire(game, character, mission.employer, mission)
        if fame:
            _change_fame(game, character, fame)
        _change_standing(game, character, change)


class Add(ForCharacter, kw_only=True):
    points: Shift
    faction: Organisation | None = None
    """Adds affiliation points with them, in place of fame."""


@FAME.rule("fame.add", "gm")
def add(game: Game, args: Add) -> None:
    """Change a character's fame, which never falls below 0, or their points with an organisation."""
    character = game.find(Character, args.character)
    if args.faction is None:
        _change_fame(game, character, args.points)
    else:
        organisation_name(game, args.faction)
        _change_standing(game, character, Counter({args.faction: args.points}))
