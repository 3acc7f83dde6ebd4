"""The tactician in random scenes: it is never refused, never stuck, and never swayed by what it cannot know."""

import os
import random

import pytest
from msgspec.structs import replace

from d6table_rules.catalog.rulebook import rulebook
from d6table_rules.combat import line_of_fire
from d6table_rules.engine.game import Game
from d6table_rules.model.records import Character, Landmate, Map
from d6table_rules.tactics import ground, places, readiness, worth
from d6table_rules.tactics.deciding import decide
from d6table_rules.tactics.turn import Turn
from support.campaign import switch_all_on
from support.play import RulesPlay
from support.skirmishes import MIRRORS, Fight, against_random, mirror

LONG = bool(os.environ.get("D6TABLE_TEST_LONG"))
BOOK = rulebook()
STANCES = "advance", "advance", "hold", "cautious", "flee"


def random_fight(seed):
    pick, play = random.Random(seed), RulesPlay(seed)
    mapped, size = seed % 4 > 0, pick.choice([(12, 9), (30, 20), (70, 50)])

    def point():
        return [round(pick.uniform(1, side), 1) for side in size]

    if seed % 3 == 0:
        switch_all_on(play)
    play.set("options", **{pick.choice(["harder_checks", "strength_soak", "half_effect_dice", "pulping"]): True})
    if mapped:
        play.do("map.set", width=size[0], height=size[1], fog=seed % 8 == 1)
        kinds = "wall", "wall", "door", "window", "low", "low", "secret-door"
        play.do("walls.edit", add=[{"points": [point(), point()], "kind": pick.choice(kinds)} for _ in range(6)])
        play.do("zone.add", points=[point(), point(), point()], situation="light-smoke")
        play.do("cover.create", id="crate", model=pick.choice(list(BOOK.cover)))
        play.do("move", thing="crate", to=point())
    ids, seat = [f"c{n}" for n in range(pick.randint(3, 6))], play.join()
    for n, id in enumerate(ids):
        side = ("friend", "foe")[n % 2] if n < 4 else pick.choice(["friend", "foe", "neutral"])
        play.do("character.create", id=id, name=id, template=pick.choice(list(BOOK.templates)), npc=n > 0, side=side)
        play.set(id, stance=pick.choice(STANCES), owners=[seat] * (n == 0), hidden=pick.random() < 0.1)
        play.set(id, gear=play[id].gear | {pick.choice([*BOOK.ammunition, "grenade", "first-aid-kit"]): 4})
        if pick.random() < 0.25:
            play.do("landmate.create", id=f"{id}-suit", model=pick.choice(list(BOOK.landmates)))
            play.set(f"{id}-suit", pilot=id)
        if pick.random() < 0.2:
            play.do("condition.add", character=id, condition=pick.choice(list(BOOK.conditions)), rounds=2)
        if mapped and pick.random() < 0.95:
            play.do("move", thing=id, to=point())
        elif not mapped and n:
            play.do("distance.set", first=id, second=ids[n - 1], metres=pick.choice([1, 6, 30, 300]))
    play.do("combat.start", combatants=ids)
    return Fight(play.table.state, seed)


def turns(fight, rounds):
    """Plays on after each that it yields."""
    while fight.combat and fight.combat.round <= rounds:
        before = fight.combat
        yield fight.state.get(Character, before.turn)
        fight.do("tactics.play", skip_prompts=True)
        after = fight.combat
        assert not after or (after.round, after.segment, after.turn) != (before.round, before.segment, before.turn)


def plan_in(state, fight, id):
    game = Game(state, fight.gm, fight.dice)
    plan = decide(game, game.find(Character, id))
    assert not game.differences()
    return plan


@pytest.mark.parametrize("seed", range(600 if LONG else 16))
def test_every_turn_is_legal_can_be_described_and_ends(seed):
    fight = random_fight(seed)
    for fighter in turns(fight, 8 if LONG else 4):
        assert "can do no more" not in (text := fight.ask("tactics.proposal").text), text
        assert text.startswith(fighter.name)
    assert [each.verb for each in fight.log if each.verb.startswith("cannot")] == []
    targets = [each.target for each in fight.log if each.kind == "attack" and type(each.target) is Character]
    assert not any(each.side == "neutral" or each.hidden for each in targets)


def with_other_secrets(fight, fighter, pick):
    """The same table, but for the other side's secret figures, an enemy who is hidden, and one behind a wall."""
    other = Fight(fight.state, 0).state
    characters, suits = other.maps[Character], other.maps[Landmate]
    for each in list(characters.values()):
        if each.side != fighter.side:
            figures = {"armor_value": pick.randint(0, 60), "armor": None, "skills": {"dodge": pick.randint(0, 9)}}
            figures |= {"weapons": {}, "gear": {}, "traits": {}, "reactions": "never", "stance": "flee"}
            figures |= {"attributes": dict.fromkeys(each.attributes, 6), "max_body_points": each.max_body_points * 2}
            characters[each.id] = replace(each, **figures, body_points=each.body_points * 2)
            if suit := suits.get(each.landmate):
                suits[suit.id] = replace(suit, armor_value=pick.randint(0, 60))
    enemy = replace(fighter, side="foe" if fighter.side == "friend" else "friend", landmate=None, squad=None)
    characters["lurker"] = replace(enemy, id="lurker", hidden=True)
    if other.get(Map, "map") and (fighter.at or (fighter.landmate and suits[fighter.landmate].at)):
        characters["boxed"] = replace(enemy, id="boxed", hidden=False, at=(0.2, 0.2))
    return other


@pytest.mark.parametrize("seed", range(200 if LONG else 8))
def test_what_its_side_cannot_know_changes_no_choice(seed):
    fight, pick = random_fight(seed), random.Random(seed)
    if fight.state.get(Map, "map"):
        fight.do("wall.add", points=[(-1, -1), (0.7, -1), (0.7, 0.7), (-1, 0.7), (-1, -1)])
    for fighter in turns(fight, 3):
        other = with_other_secrets(fight, fighter, pick)
        assert plan_in(other, fight, fighter.id) == plan_in(fight.state, fight, fighter.id)


@pytest.mark.parametrize("scene", ["mixed, yard", "landmates, yard"])
def test_no_spot_that_was_passed_over_is_better_than_the_one_chosen(scene):
    fight, moved = Fight(mirror(scene), 1), 0
    for fighter in turns(fight, 4):
        game = Game(fight.state, fight.gm, fight.dice)
        turn = Turn(game, fight.combat, fighter, fighter.tally)
        if not turn.known.enemies or turn.known.is_in_danger(turn.at):
            continue
        spots = turn.ground.spots[turn.at]
        scores = {
            point: places.offence(turn, point) - turn.exposure(point) * places.CAUTION[fighter.stance]
            for point in spots.points
        }
        better = {
            point: scores[point] - cost * places.A_METRE
            for point, cost in zip(spots.points, spots.costs, strict=True)
            if scores[point] > scores[turn.at] + places.STAYING
            and cost <= turn.metres
            and not turn.known.is_crowded(point)
        }
        chosen = places.best_spot(turn, turn.ground, turn.at, must_attack=False)
        assert better[chosen] == pytest.approx(max(better.values())) if better else chosen == turn.at
        moved += bool(better)
    assert moved


def test_a_seed_repeats_whatever_has_been_worked_out_before():
    def story():
        fight = Fight(state, 1)
        fight.finish()
        return [(each.actor and each.actor.at, each.verb, each.detail) for each in fight.log]

    state = mirror("mixed, yard")
    kits = readiness._forms, readiness._arsenals, readiness._typical
    for cache in (*kits, ground._grounds, line_of_fire._terrains, worth._kinds):
        cache.clear()
    cold = story()
    for seed in range(2, 5):
        Fight(state, seed).finish()
    assert story() == cold


@pytest.mark.parametrize("scene", MIRRORS if LONG else ["gunmen, no map", "gunmen, yard", "scouts, halls"])
def test_it_beats_a_side_that_shoots_at_random_three_times_in_four(scene):
    assert against_random(scene, 400 if LONG else 16) >= 0.75
