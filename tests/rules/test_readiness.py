"""The kit of the unhurt, less some dice, is worth what the rules work out for the fighter as they are."""

from itertools import product

import pytest

from d6table_rules.engine.game import Game
from d6table_rules.model.records import Character, Tally
from d6table_rules.tactics.figures import Dodge, Figure
from d6table_rules.tactics.kits import Aspect, Kit
from d6table_rules.tactics.readiness import arsenal_of
from d6table_rules.tactics.scratch import Scratch, records_for

FIGURES = Figure("character", False, False, 10, 40, 40, 1), Figure("character", True, False, 10, 20, 40, 0.5)
ASPECTS = Aspect(1.5, in_reach=True), Aspect(12.5), Aspect(40.5, ("poor-light", "half-cover"))
HARDER_FROM_THE_GROUND = '[conditions.prone]\nname = "Prone"\nmodifiers = [{ when = ["ranged"], difficulty = 1 }]\n'
STEADIER_FROM_THE_GROUND = '[conditions.prone]\nname = "Prone"\nmodifiers = [{ when = ["ranged"], dice = 2 }]\n'
RAILGUN = """
skills.railguns = { attribute = "dexterity", advanced = true }
weapons.railgun = { skill = "railguns", damage = "6D", ammo = 20, ranges = [3, 30, 100, 250], cost = 1 }
"""


def checked_kit(play):
    game = Game(play.table.state, play.seat("gm"), play.table.chance)
    fighter = game.find(Character, "ann")
    arsenal, fresh = arsenal_of(game, fighter, Tally()), Kit(Scratch(game, records_for(game, fighter)))
    assert arsenal.kit.wielded == fresh.wielded
    everything = product((*arsenal.singles, *arsenal.sprays), FIGURES, ASPECTS, (None, Dodge(4, False, 0)))
    for ready, figure, aspect, dodge in everything:
        worth = arsenal.kit.worth(ready.strike, figure, aspect, ready.dice_lost, dodge)
        assert worth == pytest.approx(fresh.worth(ready.strike, figure, aspect, 0, dodge))
    return arsenal.kit


@pytest.mark.parametrize("template", ["soldier", "cyborg-mercenary", "bureaucrat"])
def test_one_kit_serves_through_every_wound(play, template):
    play.character("ann", template=template, armor_value=0, body_points=40)
    kit = checked_kit(play)
    for _ in range(4):
        play.do("damage", target="ann", amount=9)
        assert checked_kit(play) is kit
    assert play["ann"].wound_state == "mortally-wounded"


def test_one_kit_serves_as_a_suit_is_damaged(play):
    play.character("ann", template="soldier")
    play.do("landmate.create", id="suit", model="guges")
    play.do("landmate.board", character="ann", landmate="suit")
    kit = checked_kit(play)
    for points in play["suit"].thresholds:
        play.set("suit", hit_points=points)
        assert checked_kit(play) is kit


@pytest.mark.parametrize(("toml", "serves"), [(HARDER_FROM_THE_GROUND, False), (STEADIER_FROM_THE_GROUND, True)])
def test_house_content_that_changes_more_than_dice_takes_another_kit(play, toml, serves):
    play.character("ann", template="soldier")
    play.do("content.load", toml=toml)
    kit = checked_kit(play)
    play.do("condition.add", character="ann", condition="prone")

    assert (checked_kit(play) is kit) == serves


def test_a_weapon_whose_skill_cannot_be_tried_is_left_out(play):
    play.character("ann", template="soldier")
    play.do("content.load", toml=RAILGUN)
    usable = checked_kit(play).wielded
    play.set("ann", weapons__railgun={"model": "railgun", "ammo": 20})
    assert checked_kit(play).wielded == usable

    play.set("ann", skills__railguns=2)
    assert "railgun" in {each.weapon for each in checked_kit(play).wielded}
