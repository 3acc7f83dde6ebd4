"""Nothing hidden draws on the public dice, since every one of those is accounted for."""

import pytest

from support.play import ScriptedDice


@pytest.fixture(params=[False, True], ids=["in view", "hidden"])
def hidden(request):
    return request.param


@pytest.fixture
def secret(play):
    play.character("kim", weapons=["high-powered-handgun"], skills={"firearms": 5})
    play.character("lee", skills={"martial-arts": 4}, moves=["power-block"], reactions="auto")
    play.table.chance.secret = ScriptedDice(1)
    return play.table.chance.secret


@pytest.fixture
def suited(play, secret, hidden):
    play.do("landmate.create", id="suit", model="guges")
    play.set("suit", pilot="lee")
    play.do("character.update", character="lee", reactions="never")
    play.set("lee", hidden=hidden)


@pytest.mark.parametrize("blow", [{"amount": 2}, {"dice": "1D", "faces": [2]}], ids=["an amount", "typed"])
def test_a_pilots_strength_soak(play, secret, suited, hidden, blow):
    play.set("options", strength_soak=True)
    play.do("damage", target="suit", **blow)

    assert secret.drawn == (len(play.log("soak")[0]["faces"]) if hidden else 0)


def test_a_pilots_broken_fall(play, secret, suited, hidden):
    play.do("damage", target="suit", amount=2, fall=True)

    assert secret.drawn == (len(play.log("roll")[0]["faces"]) if hidden else 0)


def test_the_die_that_leaks_through_to_a_pilot(play, secret, suited, hidden):
    play.set("suit", hit_points=10, armor_value=0)
    play.do("damage", target="suit", amount=7)

    assert play["lee"].body_points < 40
    assert secret.drawn == (1 if hidden else 0)


def test_a_pilot_standing_up_to_hesh(play, secret, suited, hidden):
    play.set("kim", **{"weapons__high-powered-handgun__loaded": "hesh"})
    play.do("attack", attacker="kim", target="suit", weapon="high-powered-handgun", faces=[5, 5, 5, 5, 5])

    assert secret.drawn == (len(play.log("roll")[0]["faces"]) if hidden else 0)


def test_a_counter_blow_on_someone_who_hid_while_it_waited(play, secret, hidden):
    play.set("lee", owners=[play.join()], reactions="ask", points_prompt="always")
    play.set("kim", owners=[play.join()], points_prompt="always")
    play.do("attack", attacker="kim", target="lee", faces=[2, 2, 2])
    play.answer("power-block", faces=[5, 5, 5, 5])
    play.set("kim", hidden=hidden)
    play.answer("keep")

    assert play["kim"].body_points < 40
    assert secret.drawn == (3 if hidden else 0)


def test_a_shot_through_cover(play, secret, hidden):
    play.do("cover.create", id="door", model=next(iter(play.table.state.in_force.cover)))
    play.set("door", hidden=hidden, armor_value=100)
    play.do("attack", attacker="kim", target="lee", weapon="high-powered-handgun", behind="door", faces=[5, 5, 2, 2, 5])

    assert secret.drawn == (5 if hidden else 0)
