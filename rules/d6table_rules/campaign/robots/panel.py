"""A robot's perks and damage, and the buttons for building and repair."""

from collections.abc import Iterator
from functools import partial
from typing import get_args

from d6table_rules.campaign.common import boxes
from d6table_rules.campaign.common.boxes import ArmorKind
from d6table_rules.campaign.common.entries import catalogue, creation_block, held_name, is_new, too_dear
from d6table_rules.campaign.robots.building import PRICE, why_not_a_robot, why_not_fitted
from d6table_rules.campaign.robots.handling import needs_repair
from d6table_rules.campaign.robots.machines import ARMORS, PERKS, ROBOTS, Perk, Robot, perk_of, robot
from d6table_rules.engine.game import Game
from d6table_rules.engine.panels import Action, Block, Figure, Row, button, form, stored
from d6table_rules.model.records import Character


def _on_robots(game: Game, character: Character) -> Iterator[Action]:
    robots = [each for each in game.all(Character) if robot(game, each) and game.sees(each)]
    if damaged := [each for each in robots if needs_repair(game, each)]:
        yield form("Repair a robot", "robot.repair", suggest={"robot": damaged[0].id}, character=character.id)
    if any(each.id != character.id for each in robots):
        yield form("Hijack a robot", "robot.hijack", "robot", character=character.id)
        yield form("Hack a robot", "robot.hack", "robot", character=character.id)


def _offer(game: Game, character: Character, page: Robot, id: str, perk: Perk) -> Action | str:
    keys = [f"{id}:{kind}" for kind in get_args(ArmorKind)] if id in ARMORS else [id]
    obstacles = {key: why_not_fitted(character, page.perks, key) for key in keys}
    if not (fitting := [key for key in keys if not obstacles[key]]):
        return " ".join(filter(None, obstacles.values()))
    if reason := too_dear(game, character, perk):
        return reason
    if len(fitting) == 1:
        return button("Fit", "robot.perk", character=character.id, perk=fitting[0])
    return form("Fit", "robot.perk", suggest={"perk": fitting[0]}, character=character.id)


@ROBOTS.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if not character:
        yield catalogue("Perks", PERKS, "CP")
        return
    yield from creation_block(game, character)
    actions = tuple(_on_robots(game, character))
    if not (page := robot(game, character)):
        if is_new(game, character) and not why_not_a_robot(game, character):
            actions = (
                form(f"Build as a robot ({PRICE} CP)", "robot.build", "attributes", character=character.id),
                *actions,
            )
        yield Block("Robot", f"{character.name} is not one.", actions=actions)
        return
    rows = tuple(Row((held_name(PERKS, key, count),), note=perk_of(key).text) for key, count in page.perks.items())
    figures = (
        Figure("Boxes taken", boxes.boxes_taken(character), boxes.BOXES),
        stored("Head damage", page, "head_damage"),
    )
    yield Block(
        "Robot", "It shuts down at 0 Body Points, and only repair mends it.", figures, rows=rows, actions=actions
    )
    if is_new(game, character):
        yield catalogue("Perks", PERKS, "CP", partial(_offer, game, character, page))
