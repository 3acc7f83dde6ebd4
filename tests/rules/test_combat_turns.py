"""Initiative, the two segments, actions, holding, and people coming and going."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from d6table_rules.values.refusal import AgainstRules, Forbidden
from support.play import Play


def fight(play, ids="abc", **args):
    """They go in alphabetical order, and `x` is there to be shot at."""
    play.character("x", body_points=1000)
    for id in "abcde":
        play.character(
            id, attributes={"instincts": 10 - "abcde".index(id)}, skills={"firearms": 5}, weapons=["handgun"]
        )
    play.do("combat.start", combatants=list(ids), **args)


def now(play):
    combat = play.state()["combat"]
    return f"{combat['round']}.{combat['segment']}{combat['turn']}"


def turns(play, count):
    """Each as round.segment and who."""
    found = []
    for _ in range(count):
        play.do("combat.next")
        found.append(now(play))
    return " ".join(found)


def shoot(play, attacker, dice=None, **args):
    play.do("attack", attacker=attacker, target="x", weapon="handgun", rolls=dice and "2" * dice, **args)


def test_instincts_then_dexterity_then_a_roll_off(play):
    for id, instincts, dexterity in [("a", 2, 9), ("b", 3, 3), ("c", 3, 3), ("d", 3, 4), ("e", 4, 1)]:
        play.character(id, attributes={"instincts": instincts, "dexterity": dexterity})

    play.do("combat.start", combatants=list("abcde"), rolls="4 4, 2 5")

    assert play.state()["combat"] == {"round": 1, "segment": 1, "order": list("edcba"), "turn": "e"}
    assert turns(play, 6) == "1.1d 1.1c 1.1b 1.1a 2.1e 2.1d"
    assert play.state()["clock"]["now"] == 5


def test_a_nerve_amp_adds_to_initiative(play):
    play.character("a", attributes={"dexterity": 4})
    play.character("b", implants=["nerve-amp"])

    play.do("combat.start", combatants=["a", "b"], rolls="")

    assert now(play) == "1.1b"


def test_rolled_initiative_goes_by_successes(play):
    play.set("options", rolled_initiative=True)

    fight(play, "de", rolls="2222223, 222233")

    assert now(play) == "1.1e"


@pytest.mark.parametrize(("rolls", "order"), [("2 5", "ba"), ("5 2", "ab"), ("3 3, 1 6", "ba")])
def test_a_late_arrival_who_ties_rolls_off_too(play, rolls, order):
    play.character("a")
    play.character("b")
    play.do("combat.start", combatants=["a"])

    play.do("combat.add", combatant="b", rolls=rolls)

    assert play.state()["combat"]["order"] == list(order)


@pytest.mark.parametrize("there", [[], ["s-2"]])
def test_a_squad_or_the_rest_of_it_arrives_late(play, there):
    play.character("a")
    play.do("squad.create", id="s", name="Gunman", count=3)
    play.do("combat.start", combatants=["a", *there])

    play.do("combat.add", combatant="s")

    assert sorted(play.state()["combat"]["order"]) == ["a", "s-1", "s-2", "s-3"]
    with pytest.raises(AgainstRules, match="already in this fight"):
        play.do("combat.add", combatant="s")


def test_first_actions_then_all_the_rest_each_a_die_down_per_extra_action(play):
    fight(play)
    shoot(play, "a", 3, actions=3)
    with pytest.raises(AgainstRules, match="first segment allows one action"):
        shoot(play, "a")
    play.do("combat.next")
    shoot(play, "b", 5)
    play.do("combat.next")
    shoot(play, "c", 4, actions=2)

    assert turns(play, 1) == "1.2a"
    shoot(play, "a", 3)
    shoot(play, "a", 3)
    with pytest.raises(AgainstRules, match="used all 3 declared actions"):
        shoot(play, "a")
    assert turns(play, 2) == "1.2c 2.1a"
    shoot(play, "a", 5)


def test_passing_the_first_segment_uses_the_first_action_and_closes_the_declaration(play):
    fight(play)
    play.do("combat.declare", character="a", actions=2)
    turns(play, 2)
    with pytest.raises(AgainstRules, match="declared 1 action this round"):
        play.do("combat.declare", character="b", actions=3)

    assert turns(play, 1) == "1.2a"
    shoot(play, "a", 4)
    with pytest.raises(AgainstRules, match="used all"):
        shoot(play, "a")


@pytest.mark.parametrize("actions", [0, 4, 100])
@pytest.mark.parametrize("op", ["combat.declare", "combat.stand"])
def test_from_one_action_to_as_many_as_dexterity(play, op, actions):
    fight(play)
    play.do("condition.add", character="a", condition="prone")

    with pytest.raises(AgainstRules, match="from 1 to 3 actions"):
        play.do(op, character="a", actions=actions)


@pytest.mark.parametrize(
    ("op", "args", "rule"),
    [
        ("attack", {"attacker": "b", "target": "a"}, "not B's turn"),
        ("attack", {"attacker": "d", "target": "a"}, "not in this fight"),
        ("combat.start", {"combatants": ["d"]}, "already going on"),
        ("combat.add", {"combatant": "a"}, "already in this fight"),
        ("combat.hold", {"character": "b"}, "nothing to hold"),
        ("combat.step_in", {"character": "b"}, "not holding"),
        ("combat.next", {"turn": "b"}, "already over"),
        ("combat.next", {"turn": "a", "round": 2}, "already over"),
        ("combat.stand", {"character": "a"}, "not prone"),
        ("weapon.draw", {"character": "a", "weapon": "handgun"}, "already drawn"),
        ("roll", {"character": "a", "skill": "search", "actions": 2}, "whole round"),
    ],
)
def test_an_illegal_move_names_its_rule(play, op, args, rule):
    fight(play)
    with pytest.raises(AgainstRules, match=rule):
        play.do(op, **args)


@pytest.mark.parametrize(
    ("skill", "left"),
    [*((skill, 1) for skill in ("dodge", "firearms", "acrobatics", "drive", "pilot-landmate")), ("endurance", None)],
)
def test_what_a_skill_takes_out_of_two_actions(play, skill, left):
    fight(play)

    play.do("roll", character="a", skill=skill, actions=2)

    assert play.ask("sheet", character="a")["actions_left"] == left


def test_a_brain_plug_fits_two_computer_actions_into_a_round_at_no_penalty(play):
    play.character("a", skills={"computer-ops": 4}, implants=["brain-plug"])
    play.do("combat.start", combatants=["a"])

    play.do("roll", character="a", skill="computer-ops", actions=2, rolls="22222")
    play.do("combat.next")
    play.do("roll", character="a", skill="computer-ops", action=True, rolls="22222")

    assert now(play) == "1.2a"


def test_only_the_gm_and_whoever_has_the_turn_end_it(play):
    fight(play)
    ana = play.join()
    play.set("a", owners=[ana])

    play.do("combat.next", by=ana)
    with pytest.raises(Forbidden):
        play.do("combat.next", by=ana)


def test_stepping_in_hands_the_turn_back(play):
    fight(play)
    play.do("combat.hold", character="a")
    assert turns(play, 1) == "1.1c"
    with pytest.raises(AgainstRules, match="Step in first"):
        shoot(play, "a")

    play.do("combat.step_in", character="a")
    shoot(play, "a", 5)

    assert turns(play, 2) == "1.1c 2.1a"


def test_a_hold_lasts_into_the_second_segment_and_lapses_with_the_round(play):
    fight(play)
    play.do("combat.hold", character="a")
    play.do("combat.hold", character="b")
    shoot(play, "c", actions=2)
    assert turns(play, 1) == "1.2c"
    play.do("combat.step_in", character="a")
    with pytest.raises(AgainstRules, match="cannot be interrupted"):
        play.do("combat.step_in", character="b")
    shoot(play, "a", 5)

    assert turns(play, 2) == "1.2c 2.1a"
    with pytest.raises(AgainstRules, match="not holding"):
        play.do("combat.step_in", character="b")


def test_one_who_falls_while_holding_cannot_step_in(play):
    fight(play)
    play.do("combat.hold", character="a")
    play.do("damage", target="a", amount=40)

    with pytest.raises(AgainstRules, match="is dying"):
        play.do("combat.step_in", character="a")


@pytest.mark.parametrize(
    ("op", "args", "following"),
    [
        pytest.param("combat.add", {"combatant": "b"}, "1.1c 1.1e 2.1a 2.1b", id="arriving above waits a round"),
        pytest.param("combat.add", {"combatant": "d"}, "1.1c 1.1d 1.1e 2.1a", id="arriving below acts now"),
        pytest.param("combat.remove", {"combatant": "a"}, "1.1c 1.1e 2.1c 2.1e", id="one who has acted leaves"),
        pytest.param("combat.remove", {"combatant": "c"}, "1.1e 2.1a 2.1e 3.1a", id="the one acting leaves"),
        pytest.param("remove", {"target": "e"}, "1.1c 2.1a 2.1c 3.1a", id="the last leaves the table"),
        pytest.param("damage", {"target": "e", "amount": 40}, "1.1c 2.1a 2.1c 3.1a", id="the last falls"),
        pytest.param("combat.move", {"combatant": "a"}, "1.1c 1.1e 2.1c 2.1e", id="moved down: no second turn"),
        pytest.param("combat.move", {"combatant": "e", "before": "a"}, "1.1c 1.1e 2.1e 2.1a", id="moved up: none lost"),
    ],
)
def test_changes_in_the_middle_of_a_round(play, op, args, following):
    fight(play, "ace")
    play.do("combat.next")

    play.do(op, **args)

    assert f"{now(play)} {turns(play, 3)}" == following


STEPS = st.tuples(
    st.sampled_from(["next", "next", "add", "remove", "move", "hold", "step_in"]), st.sampled_from("abcde")
)


@settings(max_examples=60)
@given(st.lists(STEPS, min_size=10, max_size=30))
def test_nobody_loses_or_repeats_a_turn(steps):
    play = Play()
    fight(play, "ace")
    owed, had, round = set("ace"), Counter(), 1
    for step, id in [*steps, *[("next", "a")] * 5]:
        turn = now(play)[-1]
        args = {"next": {}, "hold": {"character": turn}, "step_in": {"character": id}}.get(step, {"combatant": id})
        try:
            play.do(f"combat.{step}", **args)
        except AgainstRules:
            continue
        if not (combat := play.state().get("combat")):
            break
        had[turn] += step == "next"
        owed.discard(turn if step in ("next", "hold") else id if step == "remove" else None)
        if step == "remove":
            del had[id]
        assert max(had.values(), default=0) <= 1
        if combat["round"] > round:
            assert not owed
            owed, had, round = set(combat["order"]), Counter(), combat["round"]


def test_the_fight_ends_with_its_last_combatant(play):
    fight(play, "a")
    play.do("combat.remove", combatant="a")

    assert "combat" not in play.state()


def test_the_surprised_wait_for_the_second_segment(play):
    fight(play, surprised=["a"])

    assert f"{now(play)} {turns(play, 2)}" == "1.1b 1.1c 1.2a"
    shoot(play, "a", 5)
    assert turns(play, 1) == "2.1a"


@pytest.mark.parametrize("hidden", [False, True])
def test_an_ambush_is_stealth_against_search_and_secret_if_the_ambusher_is(play, hidden):
    for instincts, id in enumerate("abc", 2):
        play.character(id, attributes={"instincts": instincts}, hidden=hidden and id == "c")

    play.do("combat.start", combatants=list("abc"), ambushers=["c"], rolls="3 3 2, 3, 3 3")

    assert [id for id in "abc" if "surprised" in play[id].conditions] == ["a"]
    assert len(play.log("roll", "spectator")) == (0 if hidden else 3)


@pytest.mark.parametrize(
    ("helps", "rolls", "attack", "dodge"),
    [("attack", "333", 6, 2), ("dodge", "333", 5, 3), ("both", "33 663", 6, 3), ("both", "33 63", 4, 2)],
)
def test_acrobatics_first_helps_or_costs_an_action_and_goes_last(play, helps, rolls, attack, dodge):
    fight(play)
    play.set("a", skills__acrobatics=0)

    play.do("combat.tumble", character="a", helps=helps, rolls=rolls)

    assert f"{now(play)} {turns(play, 2)}" == "1.1b 1.1c 1.1a"
    shoot(play, "a", attack)
    play.do("roll", character="a", skill="dodge", rolls="2" * dodge)
    assert turns(play, 1) == "2.1a"
    shoot(play, "a", 5)


def test_acrobatics_cannot_follow_an_action(play):
    fight(play)
    shoot(play, "a")
    with pytest.raises(AgainstRules, match="comes first"):
        play.do("combat.tumble", character="a", helps="dodge")


@pytest.mark.parametrize(("implants", "dice"), [([], 6), (["standard-optic", "weapons-link"], 7)])
def test_a_round_of_aiming_helps_the_next_shot_only(play, implants, dice):
    play.character("x")
    play.character("a", skills={"firearms": 5}, weapons=["handgun"], implants=implants)
    play.do("combat.start", combatants=["a"])
    play.do("combat.aim", character="a")
    with pytest.raises(AgainstRules, match="whole round"):
        shoot(play, "a")
    play.do("combat.next")

    shoot(play, "a", dice - 1, actions=2)
    play.do("combat.next")
    shoot(play, "a", 4)


@pytest.fixture
def squad(play):
    play.character("x", attributes={"instincts": 1}, body_points=1000)
    play.character("y", body_points=1000)
    play.do("squad.create", id="s", name="Gunman", count=3, skills={"firearms": 4}, weapons=["handgun"])
    play.do("combat.start", combatants=["x", "s-1", "s-2", "s-3"], rolls="6 5 4")
    return {"squad": "s", "weapon": "handgun"}


def test_a_squad_shares_out_its_targets_and_ends_its_turn(play, squad):
    play.do("squad.attack", targets=["x", "y"], rolls="2222" * 3, **squad)

    assert [(each["actor"], each["target"]) for each in play.log("attack")] == [
        ("s-1", "x"),
        ("s-2", "y"),
        ("s-3", "x"),
    ]
    assert now(play) == "1.1x"
    with pytest.raises(AgainstRules, match="not the turn"):
        play.do("squad.attack", targets=["x"], **squad)


def test_a_squad_takes_all_its_remaining_actions_in_the_second_segment(play, squad):
    play.do("squad.attack", targets=["x"], actions=3, rolls="22" * 3, **squad)
    play.do("combat.next")

    play.do("squad.attack", targets=["x"], rolls="22" * 6, **squad)

    assert now(play) == "2.1s-1"


def test_a_member_who_cannot_attack_keeps_their_turn_and_one_holding_keeps_the_hold(play, squad):
    play.do("combat.hold", character="s-1")
    play.set("s-3", weapons__handgun__ammo=0)

    result = play.do("squad.attack", targets=["x"], rolls="2222", **squad)

    assert (result["attacked"], now(play)) == (["s-2"], "1.1s-3")
    assert "Reload" in result["passed_over"][0]
    assert play["s-1"].tally.holding


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [
        ({"weapons__handgun__ammo": 0}, "Reload"),
        ({"weapons__handgun__drawn": False}, "has not drawn"),
        ({"body_points": 0}, "is dying"),
    ],
)
def test_the_log_tells_who_was_passed_over_and_the_next_member_takes_their_target(play, squad, trouble, reason):
    ana = play.join()
    play.set("s-2", **trouble)

    play.do("squad.attack", targets=["x", "y"], rolls="2222" * 2, **squad)

    assert [(each["actor"], each["target"]) for each in play.log("attack")] == [("s-1", "x"), ("s-3", "y")]
    (for_the_gm,), (for_a_player,) = play.log("turn"), play.log("turn", ana)
    assert reason in for_the_gm["outcome"]
    assert (for_a_player["text"], for_a_player.get("outcome")) == ("Gunman 2 cannot attack, and is passed over.", None)


def test_a_member_with_no_actions_left_is_not_said_to_be_passed_over(play, squad):
    play.do("combat.declare", character="s-1", actions=2)
    play.do("squad.attack", targets=["x"], rolls="222" + "2222" * 2, **squad)
    play.do("combat.next")

    result = play.do("squad.attack", targets=["x"], rolls="222", **squad)

    assert (result, play.log("turn")) == ({"attacked": ["s-1"], "passed_over": []}, [])


def test_each_shot_of_a_squad_that_waits_on_a_player_is_in_the_log(play, squad):
    play.set("x", owners=[play.join()], reactions="ask")

    play.do("squad.attack", targets=["x"], rolls="", **squad)

    assert [each["actor"] for each in play.log("attack")] == ["s-1", "s-2", "s-3"]


def test_one_dodge_and_its_points_answer_a_whole_squad(play, squad):
    play.set("x", owners=[play.join()], reactions="ask", skills__dodge=0)
    play.do("squad.attack", targets=["x"], rolls="", **squad)

    def answer(choice, rolls):
        play.do("prompt.answer", prompt=next(iter(play.state()["prompts"])), choice=choice, rolls=rolls)

    answer("dodge", "33, 3322, 3322, 3322")
    answer("spend", "3")
    answer("keep", "")
    answer("spend", "")

    assert (play.prompt, play["x"].body_points, play["x"].character_points) == (None, 1000, 4)


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("combat.remove", {"combatant": "s-1"}),
        ("remove", {"target": "s-1"}),
        ("encounter.save", {"name": "Later", "things": ["s-1"], "clear": True}),
    ],
)
def test_the_gm_removes_whoever_has_the_turn_while_others_wait_on_prompts(play, squad, op, args):
    play.set("x", owners=[play.join()], reactions="ask")
    play.do("squad.attack", targets=["x"], **squad)

    play.do(op, **args)

    assert (play.prompt, now(play)) == (None, "1.1x")


@pytest.fixture
def tumblers(play):
    """`a` has the turn, and both they and `b` are asked for points on a failed tumble."""
    fight(play)
    seats = {id: play.join(id) for id in "abc"}
    for id, seat in seats.items():
        play.set(id, owners=[seat])
    for id in "ab":
        play.do("combat.tumble", character=id, helps="dodge", rolls="222")
    return seats


@pytest.mark.usefixtures("tumblers")
@pytest.mark.parametrize(("op", "args"), [("combat.next", {}), ("combat.end", {}), ("clock.advance", {"seconds": 1})])
def test_two_open_tumbles_do_not_stall_the_gm(play, op, args):
    play.do(op, **args)

    assert play.prompt is None


def test_a_tumble_is_settled_without_waiting_for_another_but_a_turn_does_not_end(play, tumblers):
    play.do("prompt.skip", by=tumblers["a"], prompt=next(iter(play.state()["prompts"])))

    assert now(play) == "1.1c"
    for op, args in (("combat.next", {}), ("combat.hold", {"character": "c"})):
        with pytest.raises(AgainstRules, match="Someone else has a prompt"):
            play.do(op, by=tumblers["c"], **args)


class TestEndingATurnTwice:
    @pytest.fixture
    def ana(self, play):
        """Alone in the fight, so that each turn that she ends is followed by her next."""
        ana = play.join("Ana")
        play.character("kim", owners=[ana])
        play.do("combat.start", combatants=["kim"])
        return ana

    def act(self, play, ana, actions):
        play.do("roll", by=ana, character="kim", skill="running", action=True, actions=actions)

    def test_it_names_its_segment(self, play, ana):
        self.act(play, ana, 2)
        play.do("combat.next", by=ana, turn="kim", round=1, segment=1)

        with pytest.raises(AgainstRules, match="already over"):
            play.do("combat.next", by=ana, turn="kim", round=1, segment=1)

    @pytest.mark.parametrize(
        ("actions", "warning"),
        [
            (3, "Kim gives up 2 declared actions left in round 1."),
            (1, "Kim has not acted in round 2, and gives up an action."),
        ],
    )
    def test_a_second_tap_asks_before_it_gives_anything_up(self, play, ana, actions, warning):
        self.act(play, ana, actions)
        play.do("combat.next", by=ana, agreed=[])

        assert play.warnings("combat.next", by=ana) == [warning]
        play.do("combat.next", agreed=[])
