"""The base as the table sees it."""

from collections.abc import Iterator
from typing import get_args

from msgspec import to_builtins
from msgspec.structs import asdict

from d6table_rules.campaign.base.premises import (
    BASE,
    BEDS_PER_POINT,
    COMPUTERS_TN,
    SIZES,
    Base,
    Plan,
    Stat,
    free_lifestyle,
    living_residents,
)
from d6table_rules.campaign.base.running import could_move_in, described, has_a_say, voters
from d6table_rules.campaign.common.target_numbers import USUAL_TN
from d6table_rules.engine.game import Game
from d6table_rules.engine.panels import Block, Figure, Row, button, form, stored
from d6table_rules.model.records import Character, Seat
from d6table_rules.values.bounded import dollars, title
from d6table_rules.values.copies import replace


def _benefit(stat: Stat, dice: int) -> str:
    return {
        "computers": f"{dice}D at TN {COMPUTERS_TN} eases Computer Ops and lore rolled at the base",
        "storage": f"Holds anything up to: {SIZES[min(dice, len(SIZES) - 1)]}",
        "living-space": f"Room for {BEDS_PER_POINT * dice}",
        "security": f"{dice}D at TN {USUAL_TN} hinders attackers",
        "magic": f"A lodge and library of force {2 * dice}, as the GM rules",
    }[stat]


def _stat_row(stat: Stat, dice: int) -> Row:
    helps = dice > 0 or stat == "storage"
    return Row((title(stat), str(dice)), note=_benefit(stat, dice) if helps else "", faint=not dice, pips=dice)


def _proposal_block(game: Game, base: Base, plan: Plan) -> Block:
    seats = filter(None, (game.get(Seat, id) for id in voters(game)))
    votes = tuple(Row((seat.name, "agrees" if seat.id in base.agreed else "has not said")) for seat in seats)
    actions, meant = [], to_builtins(plan)
    if has_a_say(game):
        if game.seat.id not in base.agreed:
            actions.append(button("Agree for everyone" if game.is_gm else "Agree", "base.agree", proposal=meant))
        actions.append(button("Decline", "base.decline", proposal=meant))
    return Block("Proposed", described(plan).capitalize(), rows=votes, actions=tuple(actions))


def _plan_block(game: Game, base: Base, plan: Plan) -> Block:
    figures = (
        Figure("Lifestyle", title(plan.lifestyle)),
        Figure("Points", plan.points_used, base.points(plan)),
        Figure("Upkeep", dollars(plan.upkeep)),
    )
    actions = [form("Propose a change", "base.propose", suggest=asdict(plan))] if has_a_say(game) else []
    actions.append(form("Grant points", "base.grant", "points", "stat"))
    if base.stat("security"):
        actions.append(form("Defend", "base.defend", "attackers"))
    return Block(
        "The base",
        f"Shut: nothing here helps until the fund can pay {dollars(base.owed)}." if base.in_arrears else "",
        figures,
        rows=tuple(_stat_row(stat, plan.stats.get(stat, 0)) for stat in get_args(Stat)),
        actions=tuple(actions),
    )


def _residents_block(game: Game, base: Base, character: Character | None) -> Block:
    seen = [each for each in living_residents(game) if game.sees(each)]
    actions = []
    if character and character.id in base.residents:
        actions.append(button("Move out", "base.move_out", character=character.id))
    elif character and could_move_in(character):
        actions.append(button("Move in", "base.move_in", character=character.id))
    return Block(
        "Residents",
        f"They live {free_lifestyle(game)}, for free." if seen else "Nobody lives here.",
        rows=tuple(Row((game.name(each),)) for each in seen),
        actions=tuple(actions),
    )


def _storage_block(game: Game, base: Base) -> Block:
    may_store = has_a_say(game)
    rows = (
        Row((name, size), (button("Take out", "base.store", thing=name, take_out=True),) if may_store else ())
        for name, size in base.contents.items()
    )
    storing = form("Store something", "base.store", "thing", "size")
    return Block("Storage", rows=tuple(rows), actions=(storing,) if may_store and not base.in_arrears else ())


@BASE.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    base = Base.of(game)
    if base.proposal:
        yield _proposal_block(game, base, base.proposal)
    if base.plan:
        yield _plan_block(game, base, base.plan)
    else:
        text = "Low has 2 points to share out, middle 4, high 6 and luxury 8. The fund pays the first month at once."
        founding = form("Propose a base", "base.propose", "lifestyle", "stats", "bought", suggest={"lifestyle": "low"})
        yield Block("No base yet", text, actions=(founding,) if has_a_say(game) else ())
    paying = (form("Pay in", "base.pay", "money", character=character.id),) if character else ()
    yield Block("Fund", figures=(replace(stored("Fund", base, "fund"), value=dollars(base.fund)),), actions=paying)
    if base.plan:
        yield _residents_block(game, base, character)
        yield _storage_block(game, base)
