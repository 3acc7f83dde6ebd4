"""The end of a mission: who was on the team, and what each of them gets."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from d6table_rules.campaign.common.shared import SHARED, Several, leads, settings_block
from d6table_rules.characters.inventory import credit
from d6table_rules.checks.open_rolls import accept
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend, Hook
from d6table_rules.engine.panels import Block, form
from d6table_rules.engine.rule import Args
from d6table_rules.gm.sessions import shared_out
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Money, Points, Ref, Value, counted, dollars, offering
from d6table_rules.values.refusal import AgainstRules

Organisation = Annotated[Ref, offering("organisations")]
FOR_FAME = "fame", "tier", "employer", "target", "betrayal"


class Mission(Args, kw_only=True):
    success: bool = True
    pay: Money = 0
    """In all, cut evenly among the team."""
    points: Points = 0
    """Character Points for each."""
    absent: Several = ()
    """Those who were not on it."""
    fame: Annotated[int, Meta(ge=-2, le=2)] | None = None
    """0 to 2 for a success, -1 or -2 for a failure. This and those below are for the module Fame."""
    tier: Literal[0, 1, 2] = 0
    employer: Organisation | None = None
    target: Organisation | None = None
    betrayal: bool = False
    """The employer hired them only to betray them."""


class MissionRewards(Value):
    pay: dict[str, int]
    """Dollars, by character."""
    points: dict[str, int]
    """Character Points, by character."""


TEAM: Amend[list[Character], []] = Amend()
PAY: Amend[dict[str, int], []] = Amend()
MISSION_ENDS: Hook[[Mission, list[Character]], None] = Hook()


def team(game: Game) -> list[Character]:
    return TEAM.apply(game, leads(game))


@SHARED.rule("mission.end", "gm")
def end(game: Game, args: Mission) -> MissionRewards:
    """End a mission, with its pay and Character Points. The team is every player's character who was not away."""
    if "fame" not in game.modules and any(getattr(args, field) for field in FOR_FAME):
        raise AgainstRules("Fame, tiers, employers and targets need the module Fame, which is off.")
    # A roll to join that is still open decides this mission's team, and not the next one's.
    for lead in leads(game):
        accept(game, lead)
    absent = {game.find(Character, id).id for id in args.absent}
    if not (members := [each for each in team(game) if each.id not in absent]):
        raise AgainstRules("Nobody was on that mission: no player has a living character who is free for it.")
    text = f"The mission ends in {'success' if args.success else 'failure'}"
    game.announce("mission", text, event="succeeds" if args.success else "fails", pay=args.pay, points=args.points)
    pay = PAY.apply(game, {each.id: args.pay // len(members) for each in members})
    dead = {each.id for each in game.all(Character) if each.wound_state == "dead"}
    awards = shared_out(game, args.points, {}, but=absent | dead)
    for id in dict.fromkeys((*pay, *awards)):
        character, money, points = game.find(Character, id), pay.get(id, 0), awards.get(id, 0)
        if money or points:
            credit(game, character, money)
            character.character_points += points
            game.log_privately("mission", character, f"earns {dollars(money)} and {counted(points, 'Character Point')}")
    MISSION_ENDS(game, args, members)
    return MissionRewards(pay, awards)


@SHARED.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if game.is_gm:
        asked = "success", "pay", "points", "absent", *(FOR_FAME if "fame" in game.modules else ())
        names = ", ".join(each.name for each in team(game)) or "nobody yet"
        yield Block("Mission", f"The team is {names}.", actions=(form("End the mission", "mission.end", *asked),))
    yield from settings_block(
        game, build_cp="Build points", sustain_penalty="Sustain penalty", shop_avail="Availability within reach"
    )
