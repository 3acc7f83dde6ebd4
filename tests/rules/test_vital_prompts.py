"""A prompt that a life hangs on is settled only by its answer, or by skipping that very one."""

from contextlib import suppress

import pytest

from d6table_rules.values.refusal import AgainstRules, Refusal

IN_PASSING = [
    ("clock.advance", {"minutes": 30}),
    ("combat.next", {}),
    ("combat.end", {}),
    ("combat.hold", {"character": "foe"}),
    ("combat.remove", {"combatant": "foe"}),
    ("combat.remove", {"combatant": "kim"}),
    ("remove", {"target": "foe"}),
    ("session.end", {}),
    ("mission.end", {}),
    ("module.set", {"module": "harmony", "on": False}),
    ("override", {"target": "clock", "field": "now", "value": 86_400}),
    ("roll", {"character": "kim", "skill": "search"}),
]


def on_a_death_check(play):
    play.set("kim", body_points=0)
    play.do("clock.advance", minutes=5, rolls="1 1 2")
    assert play.prompt.kind == "check-points"


def at_the_last_breath(play):
    on_a_death_check(play)
    play.do("prompt.skip", prompt=play.prompt.id)
    play.do("clock.advance", minutes=5)
    assert play.prompt.kind == "last-breath"


def about_to_be_pulped(play):
    play.do("module.set", module="limit-break")
    play.set("options", pulping=True)
    play.set("karma", kim__granted=3)
    play.do("damage", target="kim", amount=60)
    assert play.prompt.kind == "limit-break"


@pytest.fixture
def ana(play):
    ana = play.join("Ana")
    play.do("module.set", module="harmony")
    play.character("kim", owners=[ana])
    play.character("foe", npc=True, attributes={"instincts": 5})
    play.character("other", npc=True)
    play.do("session.start")
    play.do("combat.start", combatants=["kim", "foe", "other"])
    return ana


@pytest.mark.parametrize("plight", [on_a_death_check, at_the_last_breath, about_to_be_pulped])
@pytest.mark.parametrize(("op", "args"), IN_PASSING)
def test_nothing_lets_the_dying_go_in_passing(play, ana, plight, op, args):
    plight(play)
    prompt = play.prompt

    with suppress(AgainstRules):
        play.do(op, **args)

    assert (play.prompt, play["kim"].wound_state) == (prompt, "dying")


@pytest.mark.parametrize("plight", [at_the_last_breath, about_to_be_pulped])
def test_the_gm_is_told_whose_it_is_and_can_skip_it(play, ana, plight):
    plight(play)
    with pytest.raises(Refusal, match="Kim's life hangs on an open prompt"):
        play.do("clock.advance", minutes=1)

    play.do("prompt.skip", prompt=play.prompt.id)

    assert play["kim"].wound_state == "dead"


@pytest.mark.parametrize("plight", [at_the_last_breath, about_to_be_pulped])
def test_a_player_is_asked_before_one_tap_ends_a_life(play, ana, plight):
    plight(play)

    assert play.warnings("prompt.answer", by=ana, prompt=play.prompt.id, choice="keep") == ["Kim dies."]


def test_a_failed_death_check_stops_the_clock_so_that_help_can_come(play):
    ana = play.join("Ana")
    play.character("kim", owners=[ana])
    play.set("kim", body_points=0, chi=0)
    play.do("clock.advance", hours=8, rolls="1 1 2")
    stake = "If this roll stands, Kim has five minutes to live."
    assert play.prompt.text.endswith(stake)
    assert play.warnings("prompt.answer", by=ana, prompt=play.prompt.id, choice="keep") == [stake]

    play.answer("keep", by=ana)

    assert play.state()["characters"]["kim"]["wound_state"] == "dying"
    assert play.state()["clock"]["now"] == 5 * 60
    assert "to_go" not in play.state()["clock"]
    assert play.warnings("clock.advance", minutes=4) == []
    assert play.warnings("clock.advance", minutes=5) == ["Kim has 5 minutes to live, and that much will pass."]


def test_standing_up_says_when_it_would_be_the_rounds_only_action(play, ana):
    play.do("condition.add", character="foe", condition="prone")

    assert "only action this round" in play.warnings("combat.stand", character="foe")[0]
    assert play.warnings("combat.stand", character="foe", actions=2) == []
