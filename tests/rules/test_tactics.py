"""What the tactician chooses, and the commands that play it."""

from math import dist

import pytest

from d6table_rules.model.records import Combat
from d6table_rules.values.refusal import AgainstRules, Forbidden, Stale

table = pytest.mark.table


def cast(play, id, template="terrorist", *, npc=True, gear=None, **args):
    """`gear` takes the place of the template's, but for spare rounds."""
    play.do("character.create", id=id, name=id.title(), template=template, npc=npc, **args)
    if gear is not None:
        play.set(id, gear={"standard-rounds": 100} | gear)
    play.do("character.update", character=id, reactions="never")


def start(play, *order):
    for place, id in enumerate(order):
        play.set(id, attributes__instincts=20 - place)
    play.do("combat.start", combatants=order)


def duel(play, template="terrorist", *, at=None, hero_at=None, walls=(), **args):
    """The thug goes first, against a hero whom nothing hurts."""
    if at:
        play.do("map.set", width=40, height=30)
        for points, kind in walls:
            play.do("wall.add", points=points, kind=kind)
    cast(play, "thug", template, at=at, **args)
    cast(play, "hero", "soldier", npc=False, at=hero_at)
    play.set("hero", armor_value=1000)
    start(play, "thug", "hero")


def planned(play):
    return [(each["op"], each["args"]) for each in play.ask("tactics.proposal").get("commands", [])]


def ops(play):
    return [op for op, _ in planned(play)]


def turn(play):
    return play.table.state.get(Combat, "combat").turn


def play_rounds(play, rounds):
    """The hero lets each turn pass. Returns the GM's log."""
    lines, last = [], play.state()["combat"]["round"] + rounds
    while play.state()["combat"]["round"] < last:
        play.do("combat.next" if turn(play) == "hero" else "tactics.play")
        lines += [each["text"] for each in play.log()]
    return lines


@pytest.mark.parametrize("gap", [0.5, 1.0])
def test_a_landmate_keeps_its_width_away_from_someone_who_stands_where_it_would_go(play, gap):
    play.do("map.set", width=80, height=30)
    cast(play, "thug", at=[5, 15], weapons=[], gear={})
    cast(play, "hero", "soldier", npc=False, at=[70, 15])
    play.do("landmate.create", id="suit", model="guges", at=[5, 15])
    play.do("landmate.board", character="thug", landmate="suit")
    start(play, "thug", "hero")
    x, y = dict(planned(play))["move"]["to"]
    cast(play, "mate", at=[x + gap, y])
    assert dist(dict(planned(play))["move"]["to"], play["mate"].at) >= 1.1


def test_the_proposal_is_a_sentence_with_the_odds_of_the_attack_that_it_then_plays(play):
    duel(play, weapons=["handgun"], gear={})
    play.set("hero", armor_value=10)
    proposal = play.ask("tactics.proposal")
    ((op, args),) = planned(play)
    odds = play.ask("odds.attack", **args)
    assert (op, proposal["hit"]) == ("attack", odds["hit"])
    assert proposal["text"].startswith(
        f"Thug shoots Hero with the Handgun: {odds['hit']:.0%} to hit, {odds['through']:.0%} to hurt."
    )
    play.do("tactics.play", proposal=proposal["id"])
    assert play.log("attack")[0]["text"].startswith(f"Thug attacks Hero with Handgun ({odds['dice']}D)")
    assert turn(play) == "hero"


def test_a_proposal_is_played_once_and_only_while_it_is_what_would_be_played(play):
    duel(play)
    shown = play.ask("tactics.proposal")["id"]
    play.do("tactics.stance", combatants=["thug"], stance="flee")
    with pytest.raises(Stale):
        play.do("tactics.play", proposal=shown)
    shown = play.ask("tactics.proposal")["id"]
    play.do("tactics.play", proposal=shown)
    with pytest.raises(Stale):
        play.do("tactics.play", proposal=shown)


@table
def test_stances_and_proposals_are_the_gms_alone(play):
    seat = play.join()
    play.do("squad.create", id="gang", name="Gang", template="crook", count=2)
    play.set("gang-1", owners=[seat])
    play.do("tactics.stance", combatants=["gang"], stance="cautious")
    assert play.update(seat) is None
    assert [each["stance"] for each in play.state()["characters"].values()] == ["cautious"] * 2
    assert "cautious" not in str(play.welcome(seat))
    for op in ("tactics.play", "tactics.play_npcs", "tactics.stop", "tactics.stance"):
        with pytest.raises(Forbidden):
            play.do(op, by=seat)
    with pytest.raises(Forbidden):
        play.ask("tactics.proposal", by=seat)


@pytest.fixture
def ambush(play):
    """Three gunmen go before a player who is asked about every shot. Gives the player's seat."""
    seat = play.join()
    for id in ("one", "two", "three"):
        cast(play, id, weapons=["handgun"], gear={})
    cast(play, "hero", "soldier", npc=False)
    play.set("hero", owners=[seat], armor_value=1000, reactions="ask", points_prompt="never")
    start(play, "one", "two", "three", "hero")
    return seat


@table
def test_npc_turns_stop_for_each_prompt_and_go_on_up_to_the_players(play, ambush):
    assert play.do("tactics.play_npcs") == {"turns": 1, "waiting": True}
    assert play.ask("tactics.proposal")["goes_on"]
    with pytest.raises(AgainstRules, match="A prompt is open"):
        play.do("tactics.play_npcs")
    for attacker in ("one", "two", "three"):
        assert (turn(play), play.prompt.against) == (attacker, attacker)
        play.answer("none", by=ambush)
    assert (turn(play), play.prompt) == ("hero", None)
    with pytest.raises(AgainstRules, match="for a player to take"):
        play.do("tactics.play_npcs")


@table
def test_one_turn_ends_by_itself_after_its_prompt_and_no_other_is_played(play, ambush):
    play.do("tactics.play")
    play.answer("none", by=ambush)
    assert (turn(play), play.prompt, play["two"].tally.acted) == ("two", None, 0)


@table
@pytest.mark.parametrize(("op", "then"), [("tactics.stop", "one"), ("combat.next", "two")])
def test_the_gm_can_take_over_from_a_turn_that_waits(play, ambush, op, then):
    play.do("tactics.play_npcs")
    play.do(op)
    if play.prompt:
        play.answer("none", by=ambush)
    assert (turn(play), play["two"].tally.acted) == (then, 0)


@table
def test_undo_takes_back_a_press_or_an_answer_with_all_that_followed(play, ambush):
    before = play.state()
    play.do("tactics.play_npcs")
    waiting = play.state()
    play.answer("dodge", by=ambush)
    assert turn(play) == "hero"
    play.do("undo")
    assert play.state() == waiting
    play.do("undo")
    assert play.state() == before


def test_with_no_player_standing_npc_turns_stop_at_the_end_of_the_round(play):
    duel(play)
    play.set("hero", wound_state="dying")
    play.do("tactics.play_npcs")
    assert play.state()["combat"]["round"] == 2


@table
def test_what_it_does_out_of_the_partys_sight_is_not_told(play):
    seat = play.join()
    duel(play, at=(35, 15), hero_at=(5, 15), walls=[([(20, 0), (20, 27)], "wall")])
    play.do("fog.reset")
    play.do("tactics.play")
    assert play["thug"].at != (35, 15)
    assert "thug" not in str(play.update(seat)).lower()


def test_it_leaves_neutrals_and_the_fallen_alone(play):
    cast(play, "thug")
    cast(play, "clerk", "bureaucrat", side="neutral")
    cast(play, "hero", "soldier", npc=False)
    play.set("hero", wound_state="dying")
    start(play, "thug", "clerk", "hero")
    assert [line for line in play_rounds(play, 1) if "ends their turn" not in line] == ["Round 2 begins."]


def test_it_reloads_an_empty_gun_and_draws_one_that_is_put_away(play):
    duel(play, weapons=["handgun"], gear={})
    play.set("thug", weapons__handgun__ammo=0)
    assert ops(play) == ["weapon.reload"]
    play.set("thug", weapons__handgun__ammo=5, weapons__handgun__drawn=False)
    assert ops(play) == ["weapon.draw"]


def test_with_a_gun_in_each_hand_it_lets_go_of_one_to_reload(play):
    duel(play, weapons=["handgun", "revolver"], gear={})
    play.set("thug", weapons__handgun__ammo=0, weapons__revolver__ammo=0, two_guns=True)
    assert "lets go of the Revolver and reloads the Handgun" in play.ask("tactics.proposal")["text"]
    play.do("tactics.play")
    assert play["thug"].weapons["handgun"].ammo == 12


def test_it_loads_piercing_rounds_against_a_landmate_and_not_against_a_person(play):
    duel(play, "soldier", weapons=["automatic-rifle"], gear={"armor-piercing": 50})
    assert ops(play) == ["attack"]
    play.do("landmate.create", id="suit", model="guges-d")
    play.set("suit", pilot="hero")
    assert [args.get("ammunition") for _, args in planned(play)] == ["armor-piercing"]


def test_the_skilled_take_more_actions_than_the_clumsy(play):
    duel(play, weapons=["handgun"], gear={})
    declared = []
    for dice in (0, 6):
        play.set("thug", skills__firearms=dice)
        declared.append(planned(play)[0][1]["actions"])
    assert declared == [1, 3]


def test_the_prone_get_up_within_the_round(play):
    duel(play)
    play.do("condition.add", character="thug", condition="prone")
    assert "Thug stands up." in play_rounds(play, 1)


def test_a_pilot_climbs_out_of_a_wreck(play):
    duel(play)
    play.do("landmate.create", id="suit", model="guges")
    play.set("suit", pilot="thug", status="exploding")
    assert ops(play) == ["landmate.leave"]


def test_the_cautious_take_a_full_dodge_when_badly_hurt(play):
    duel(play, "crook")
    play.set("thug", wound_state="seriously-wounded")
    assert ops(play) == ["attack"]
    play.do("tactics.stance", combatants=["thug"], stance="cautious")
    assert ops(play) == ["combat.full_dodge"]


def test_a_medic_walks_to_the_dying_and_gives_first_aid(play):
    duel(play, "medtech", at=(30, 15), hero_at=(5, 15))
    cast(play, "mate", at=(30, 22))
    play.set("mate", wound_state="dying")
    assert ops(play) == ["move", "heal.first_aid"]
    chance = play.ask("odds.check", character="thug", skill="first-aid")["at_least"]["5"]
    assert f"gives first aid to Mate: {chance:.0%} to save them" in play.ask("tactics.proposal")["text"]


@pytest.mark.parametrize("bystander", [None, "foe", "neutral"])
def test_a_grenade_goes_at_a_crowd_unless_it_would_catch_a_friend_or_a_neutral(play, bystander):
    duel(play, at=(25, 15), hero_at=(8, 15), weapons=["holdout-pistol"], gear={"grenade": 1})
    play.set("thug", skills__throwing=5, stance="hold")
    cast(play, "second", "soldier", npc=False, at=(8, 16))
    play.do("combat.add", combatant="second")
    if bystander:
        cast(play, "bystander", side=bystander, at=(6, 19))
    assert (planned(play)[0][1].get("weapon") == "grenade") == (bystander is None)


@pytest.mark.parametrize("hostage_at", [(8, 28), (8, 15.5)])
def test_it_sprays_a_crowd_unless_a_hostage_is_in_the_arc(play, hostage_at):
    duel(play, at=(16, 15), hero_at=(8, 15), gear={})
    play.set("thug", stance="hold")
    for n in (14, 16):
        cast(play, f"hero-{n}", "soldier", npc=False, at=(8, n))
        play.do("combat.add", combatant=f"hero-{n}")
    cast(play, "hostage", side="neutral", at=hostage_at)
    assert (planned(play)[0][1].get("mode") == "spray") == (hostage_at == (8, 28))


def test_it_takes_cover_unless_it_is_to_hold(play):
    duel(play, "soldier", at=(24, 19), hero_at=(5, 15), walls=[([(20, 13), (20, 17)], "low")], gear={})
    play.do("tactics.stance", combatants=["thug"], stance="hold")
    assert ops(play) == ["attack"]
    play.do("tactics.stance", combatants=["thug"], stance="cautious")
    play.do("tactics.play")
    assert play.ask("odds.attack", attacker="hero", target="thug", weapon="handgun")["cover"] == "half-cover"


@pytest.mark.parametrize("on_a_map", [True, False])
def test_a_brawler_closes_in_and_strikes(play, on_a_map):
    duel(play, "mutant-weirdo", **({"at": (35, 15), "hero_at": (5, 15)} if on_a_map else {}))
    if not on_a_map:
        play.do("distance.set", first="thug", second="hero", metres=30)
    assert any(line.startswith("Thug attacks Hero with Crowbar") for line in play_rounds(play, 3))


@pytest.mark.parametrize("on_a_map", [True, False])
def test_one_who_flees_never_attacks_and_leaves_the_fight_but_not_at_once(play, on_a_map):
    scene = {"at": (15, 15), "hero_at": (5, 15), "walls": [([(22, 8), (22, 22)], "wall")]}
    duel(play, **(scene if on_a_map else {}))
    play.do("tactics.stance", combatants=["thug"], stance="flee")
    first = play_rounds(play, 1)
    assert play["thug"].tally
    assert not any("attacks" in line for line in first + play_rounds(play, 4))
    assert not play["thug"].tally


ROOMS = [([(20, 0), (20, 24)], "wall"), ([(20, 24), (20, 26)], "door"), ([(20, 26), (20, 30)], "wall")]


@pytest.mark.parametrize("stance", ["advance", "cautious", "hold"])
def test_only_one_who_advances_searches_and_opens_doors(play, stance):
    duel(play, at=(35, 5), hero_at=(3, 3), walls=ROOMS)
    play.set("thug", stance=stance)
    lines = play_rounds(play, 8)
    assert ("Thug opens a door." in lines) == any("Thug attacks" in line for line in lines) == (stance == "advance")


@pytest.mark.parametrize("door", [{"kind": "door", "locked": True}, {"kind": "secret-door"}])
def test_a_locked_or_secret_door_stays_shut(play, door):
    duel(play, at=(22, 25), hero_at=(3, 3), walls=ROOMS[::2])
    play.do("walls.edit", add=[{"points": ROOMS[1][0]} | door])
    assert not any("door" in line for line in play_rounds(play, 4))


def test_it_makes_for_where_a_shot_came_from_though_the_shooter_is_hidden(play):
    duel(play, at=(35, 15), hero_at=(5, 15))
    play.set("hero", hidden=True)
    play.set("thug", armor_value=1000)
    assert ops(play) == []
    play.do("combat.next")
    play.do("attack", attacker="hero", target="thug", weapon="handgun")
    play.do("combat.next")
    assert "to where Hero was last seen or heard" in play.ask("tactics.proposal")["text"]
