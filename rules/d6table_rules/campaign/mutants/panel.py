"""A mutant's essence and powers, and the buttons for taking and using them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from d6table_rules.campaign.common.edges_and_essence import essence, total_essence
from d6table_rules.campaign.common.entries import NATURES, catalogue, creation_block, held_name, is_new, needing
from d6table_rules.campaign.common.sustaining import sustains
from d6table_rules.campaign.mutants.building import PRICE, has_room_for, price_of_growing, why_not_grow
from d6table_rules.campaign.mutants.powers import MUTANTS, MUTATIONS, POINTS, Mutant, Mutation, choices_for, mutation_of
from d6table_rules.campaign.mutants.telepathy import listens_for
from d6table_rules.campaign.mutants.wielding import USES
from d6table_rules.engine.game import Game
from d6table_rules.engine.panels import Action, Block, Figure, Row, button, form, stored
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import counted


def _power_row(game: Game, character: Character, key: str, count: int) -> Row:
    id, mutation, actions = key.partition(":")[0], mutation_of(key), []
    args: dict[str, Any] = {"character": character.id, "power": key}
    if asked := [each for each in mutation.asks if game.is_gm or each != "tn"]:
        actions.append(form("Use", "mutation.use", *asked, **args))
    elif mutation.ruled or id in USES:
        actions.append(button("Use", "mutation.use", **args))
    if sustains(game, character, id):
        actions.append(button("Let go", "sustain.set", character=character.id, effect=id, on=False))
    return Row((held_name(MUTATIONS, key, count),), tuple(actions), mutation.text)


def _offer(game: Game, page: Mutant, id: str, mutation: Mutation) -> Action | str:
    if not has_room_for(page, id):
        return "No more of it can be had."
    if mutation.cost > page.points:
        return needing([counted(mutation.cost - page.points, "more mutation point")])
    if not mutation.choices and not mutation.names:
        return button("Take", "mutation.take", character=page.id, power=id)
    listed = choices_for(game, mutation)
    left = [each for each in listed if mutation.stacks or f"{id}:{each}" not in page.powers]
    if listed and not left:
        return "No more of it can be had."
    args = {"character": page.id, "power": id}
    return Action("Take", "mutation.take", args, {"choice": next(iter(left), None)}, {"choice": [left]})


def _replies(game: Game, character: Character) -> Iterator[Action]:
    for each in game.all(Character):
        if listens_for(game, each, character) and game.sees(each):
            yield form(f"Reply to {game.name(each)}", "telepathy.reply", "text", character=character.id, target=each.id)


@MUTANTS.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if not character:
        yield catalogue("Powers", MUTATIONS, "MP")
        return
    yield from creation_block(game, character)
    page, new, actions = Mutant.of(game, character), is_new(game, character), list(_replies(game, character))
    if not page.built:
        if new and not NATURES.all(game, character):
            actions.append(button(f"Make a mutant ({PRICE} CP)", "mutation.build", character=character.id))
        yield Block("Mutant", f"{character.name} is not one.", actions=tuple(actions))
        return
    figures = [Figure("Essence (E)", essence(game, character), total_essence(game, character))]
    if new:
        figures.append(stored("Mutation points", page, "points", POINTS))
    growing = f"Grow ({price_of_growing(game, character)} CP)"
    if not (reason := why_not_grow(game, character)):
        actions.append(button(growing, "mutation.grow", character=character.id))
    rows = tuple(_power_row(game, character, key, count) for key, count in page.powers.items())
    yield Block("Mutant", reason or "", tuple(figures), rows=rows, actions=tuple(actions))
    if new:
        yield catalogue("Powers", MUTATIONS, "MP", partial(_offer, game, page))
