"""Setting a rehearsal's scene, playing its fights and adding them up."""

import os
from collections import Counter
from math import comb

import pytest

from d6table_rules.model.records import Character
from d6table_rules.tactics.rehearsal import MOST_ROUNDS, Attack, Fight, play_fight
from d6table_rules.tactics.rehearsal_report import Totals, mean_and_margin, share_margin
from d6table_rules.tactics.rehearsal_scene import MOST_FIGHTERS, set_scene
from d6table_rules.values.refusal import Refusal
from d6table_server.table.starter import RAID
from support.play import ScriptedChance


def scene_of(play, encounter=None, **changes):
    chance = ScriptedChance(0)
    chance.ids = iter(range(10**6, 10**7))
    return set_scene(play.table.state, chance, encounter, changes)


def rehearse(scene, fights=8):
    totals = Totals(scene)
    for number in range(fights):
        totals.add(play_fight(scene, ScriptedChance(number)))
    return totals.report()


@pytest.fixture
def duel(play):
    """An armoured soldier, against a thug whose handgun cannot hurt her."""
    play.do("character.create", id="hero", name="Hero", template="soldier")
    play.set("hero", armor_value=500)
    play.do("character.create", id="thug", name="Thug", template="crook", weapons=["handgun"], npc=True)
    return play


@pytest.fixture
def raid(play):
    for op, args in RAID:
        play.do(op, **args)
    return play


def test_a_walkover_is_reported_as_one(duel):
    report = rehearse(scene_of(duel))
    hero, thug = report.characters["hero"], report.characters["thug"]
    assert (report.fights, report.wins.friend, hero.down, hero.dead, thug.down, thug.harm) == (8, 1, 0, 0, 1, 0)
    assert thug.weapons["Handgun"].never_through == ["Hero"]
    assert hero.weapons["Automatic Rifle"].never_through == []
    assert hero.harm >= duel["thug"].body_points
    assert 0 < thug.dead <= thug.dying <= thug.down, "nobody tends the losers, and some die of it"


def test_the_foes_can_win_and_a_player_is_never_waited_for(duel):
    duel.set("hero", armor_value=0, body_points=1, owners=[duel.join()], reactions="ask", points_prompt="always")
    duel.set("thug", armor_value=500)
    report = rehearse(scene_of(duel))
    assert (report.wins.foe, report.characters["hero"].down) == (1, 1)
    assert report.characters["hero"].dead > 0


def test_a_fight_that_nobody_can_win_is_a_draw(duel):
    duel.set("thug", armor_value=500)
    report = rehearse(scene_of(duel), 1)
    assert (report.wins.draw, report.rounds) == (1, MOST_ROUNDS)


@pytest.mark.parametrize("stance", ["advance", "hold"])
def test_a_hidden_foe_can_be_beaten(duel, stance):
    duel.set("hero", armor_value=0, max_body_points=5000, body_points=5000)
    duel.set("thug", hidden=True, stance=stance)
    assert rehearse(scene_of(duel), 3).wins.friend == 1


@pytest.mark.parametrize("hidden", [("suit",), ("pilot",), ("suit", "pilot")])
def test_hidden_foes_in_suits_are_found_when_nobody_else_is_left(play, hidden):
    play.do("character.create", id="hero", name="Hero", template="soldier")
    for n in (1, 2):
        pilot, suit = f"pilot-{n}", f"suit-{n}"
        play.do("character.create", id=pilot, name=f"Pilot {n}", template="crook", npc=True)
        play.do("landmate.create", id=suit, model="domestic-landmate")
        play.do("landmate.board", character=pilot, landmate=suit)
        play.set(suit, hidden="suit" in hidden, armor_value=0, hit_points=1)
        play.set(pilot, hidden="pilot" in hidden, stance="hold", weapons={}, gear={})
        play.do("distance.set", first="hero", second=pilot, metres=25)
    assert rehearse(scene_of(play), 3).wins.friend == 1


def test_a_fight_under_way_is_played_on_by_those_who_are_in_it(duel):
    duel.do("character.create", id="late", name="Late", template="crook", npc=True)
    duel.do("combat.start", combatants=["hero", "thug"])
    duel.set("combat", round=50)
    report = rehearse(scene_of(duel), 3)
    assert (set(report.characters), report.wins.friend) == ({"hero", "thug"}, 1)
    assert report.rounds < MOST_ROUNDS
    assert rehearse(scene_of(duel, late=1), 2).characters["late"].down == 1


def test_an_encounter_is_played_against_the_party_and_the_table_is_left_alone(raid):
    raid.do("combat.start", combatants=["kestrel", "leader"])
    before, blobs = raid.state(), dict(raid.table.state.shelf.blobs)
    report = rehearse(scene_of(raid, "dock", kestrel=2), 2)
    names = {each.name for each in report.characters.values()}
    assert {"Kestrel", "Kestrel (2)", "Wren", "Arms Dealer"} <= names
    assert "Cell Leader" not in names
    assert (raid.state(), raid.table.state.shelf.blobs) == (before, blobs)


def test_a_pilot_is_copied_or_left_out_with_their_landmate(raid):
    scene = scene_of(raid, rigger=2, wren=0)
    (copy,) = (each for each in scene.cast if each.copy_of == "rigger")
    records = {each.id: each for each in scene.records if hasattr(each, "hidden")}
    assert records[records[copy.id].landmate].at == copy.at != raid["stolen-landmate"].at
    assert records.keys().isdisjoint({"wren", "guges-d"})


def test_the_same_dice_give_the_same_fight_whatever_was_played_before(raid):
    scene = scene_of(raid)
    first, other, again = (play_fight(scene, ScriptedChance(seed), with_lines=True) for seed in (1, 2, 1))
    assert first == again != other
    assert first.falls.keys() == first.down != set()
    assert any(line.fell for line in first.lines)
    assert [each for each in scene.records if type(each) is Character and each.tally] == []


@pytest.mark.skipif(not os.environ.get("D6TABLE_TEST_LONG"), reason="It takes hundreds of fights.")
@pytest.mark.parametrize("encounter", [None, "dock"])
def test_the_starter_scenes_are_close_fights_of_four_to_six_rounds(raid, encounter):
    report = rehearse(scene_of(raid, encounter), 400)
    assert 0.55 <= report.wins.friend <= 0.85
    assert 4 <= report.rounds <= 6


@pytest.mark.parametrize(
    ("encounter", "changes", "cause"),
    [
        ("nowhere", {}, "no encounter 'nowhere'"),
        (None, {"thgu": 2}, "no living character 'thgu'"),
        (None, {"thug": 0}, "no foe in this scene is able to fight"),
        (None, {"hero": 0}, "no friend in this scene is able to fight"),
        (None, {"thug": MOST_FIGHTERS}, f"at most {MOST_FIGHTERS}"),
    ],
)
def test_what_cannot_be_rehearsed_is_refused(duel, encounter, changes, cause):
    with pytest.raises(Refusal, match=cause):
        scene_of(duel, encounter, **changes)


def test_fights_are_added_up(duel):
    totals = Totals(scene_of(duel))
    bounces, wound = [Attack("thug", "Brawling", {"Hero": 0})] * 5, Attack("hero", "Knife", {"Thug": 30})
    totals.add(Fight("friend", 2, {"thug"}, falls={"thug": (4, 1)}, attacks=[*bounces, wound]))
    totals.add(Fight("friend", 2, {"thug"}, {"thug"}, {"thug"}, {"thug": (3.5, 0.5)}, [Attack("hero", "Knife", {})]))
    totals.add(Fight("foe", 3, {"hero"}))
    totals.add(Fight("draw", 1))
    report = totals.report()
    hero, thug = report.characters["hero"], report.characters["thug"]
    assert (report.wins.friend, report.wins.foe, report.wins.draw, report.rounds) == (0.5, 0.25, 0.25, 2)
    assert [each.friend for each in report.by_round] == [0, 0.5, 0]
    assert (hero.down, hero.harm, thug.down, thug.dead) == (0.25, 7.5, 0.5, 0.25)
    knife = hero.weapons["Knife"]
    assert (knife.attacks, knife.hits, knife.through, knife.never_through) == (2, 1, 1, [])
    assert thug.weapons["Brawling"].never_through == ["Hero"]
    assert [(each.at, each.side, each.per_fight) for each in report.falls] == [((3.75, 0.75), "foe", 0.5)]


@pytest.mark.parametrize("fights", [10, 100, 500])
@pytest.mark.parametrize("truth", [0.002, 0.05, 0.5, 0.7, 0.99])
def test_a_margin_holds_the_true_share_about_nineteen_times_in_twenty(truth, fights):
    held = (wins for wins in range(fights + 1) if abs(wins / fights - truth) <= share_margin(wins, fights))
    assert sum(comb(fights, wins) * truth**wins * (1 - truth) ** (fights - wins) for wins in held) >= 0.92


def test_margins_are_no_wider_than_they_need_be():
    assert share_margin(500, 1000) == pytest.approx(0.031, abs=0.001)
    assert mean_and_margin(Counter({4: 50, 6: 50})) == pytest.approx((5, 0.197), abs=0.001)
