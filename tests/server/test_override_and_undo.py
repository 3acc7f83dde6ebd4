import pytest

from d6table_rules.values.refusal import AgainstRules, Invalid, Refusal, Unconfirmed


@pytest.fixture(autouse=True)
def scene(play):
    play.character("hero", armor="leather", weapons=["handgun"])
    play.character("thug", npc=True, attributes={"instincts": 1})
    play.do("landmate.create", id="suit", model="combat-landmate")


def test_the_log_says_who_changed_what_from_what(play):
    play.set("hero", body_points=12)
    entry = play.log(seat="spectator")[0]
    assert entry["text"] == "GM overrides Hero: body points from 40 to 12."
    assert (entry["by"], entry["target"], entry["field"], entry["before"], entry["after"]) == (
        "GM",
        "hero",
        "body_points",
        40,
        12,
    )


@pytest.mark.parametrize(
    ("target", "field", "value", "follows"),
    [
        ("hero", "body_points", 20, {"wound_state": "seriously-wounded"}),
        ("hero", "body_points", 0, {"wound_state": "dying"}),
        ("hero", "max_body_points", 100, {"body_points": 100, "wound_state": "unhurt"}),
        ("hero", "max_body_points", 10, {"body_points": 10}),
        ("hero", "wound_state", "wounded", {"body_points": 30}),
        ("hero", "wound_state", "dead", {"body_points": 0, "wound_state": "dead"}),
        ("hero", "armor", "kevlar-vest", {"armor_value": 18}),
        ("hero", "body_armor", 5, {"armor_value": 11}),
        ("hero", "landmate", "suit", {"landmate": "suit"}),
        ("suit", "hit_points", 0, {"status": "disabled"}),
        ("suit", "max_hit_points", 120, {"hit_points": 120, "thresholds": (90, 60, 30)}),
        ("suit", "status", "destroyed", {"hit_points": 0}),
        ("suit", "explodes_at", 20, {"status": "exploding", "hit_points": 0}),
    ],
)
def test_derived_fields_follow_and_no_dice_are_rolled(play, target, field, value, follows):
    play.do("override", target=target, field=field, value=value, rolls="")
    assert {name: getattr(play[target], name) for name in follows} == follows


def test_the_dead_and_the_disabled_come_back_with_their_points(play):
    play.set("hero", wound_state="dead", body_points=40)
    play.set("suit", hit_points=0)
    play.set("suit", hit_points=5)
    assert (play["hero"].wound_state, play["suit"].status) == ("unhurt", "operational")


def test_a_pilot_is_in_one_suit_at_a_time(play):
    play.do("landmate.create", id="spare", model="guges")
    play.set("suit", pilot="hero")
    play.set("spare", pilot="hero")
    assert (play["suit"].pilot, play["hero"].landmate) == (None, "spare")
    play.set("spare", pilot="thug")
    assert (play["hero"].landmate, play["thug"].landmate) == (None, "spare")


def test_dots_reach_inside_and_initiative_reorders_the_fight(play):
    play.set("hero", weapons__handgun__ammo=1, attributes__strength=5, skills__dodge=2)
    assert (play["hero"].weapons["handgun"].ammo, play.ask("sheet", character="hero")["pools"]["dodge"]["dice"]) == (
        1,
        5,
    )
    play.do("combat.start", combatants=["hero", "thug"])
    play.set("thug", initiative=[9])
    assert play.state()["combat"] == {"round": 1, "segment": 1, "order": ["thug", "hero"], "turn": "hero"}
    play.set("hero", initiative=10)
    assert play.state()["combat"]["order"] == ["hero", "thug"]


@pytest.mark.parametrize(
    ("target", "field", "value", "cause"),
    [
        ("hero", "body_point", 1, "The nearest is Body points"),
        ("hero", "id", "x", "no field"),
        ("hero", "body_points", "many", "whole number"),
        ("hero", "body_points", 41, "at most 40"),
        ("hero", "body_points", None, "Body points is missing"),
        ("hero", "wound_state", "poorly", "unhurt or wounded"),
        ("hero", "armor", "mithril", "no armour"),
        ("hero", "owners", ["nobody"], "has no seat"),
        ("hero", "attributes.strength", None, "Strength is missing"),
        ("hero", "name.first", "x", "no fields inside"),
        ("hero", "tally", {}, "only in a fight"),
        ("suit", "pilot", "suit", "not a character"),
        ("combat", "round", 2, "no fight"),
    ],
)
def test_a_value_the_field_cannot_hold_is_refused(play, target, field, value, cause):
    before = play.state()
    with pytest.raises(Refusal, match=cause):
        play.do("override", target=target, field=field, value=value)
    assert play.state() == before


def test_a_rule_cannot_push_a_record_past_its_limits(play):
    play.set("hero", character_points=1_000_000)
    play.do("session.start")
    with pytest.raises(Invalid, match="Character points"):
        play.do("session.end", awards={"hero": 1})


def test_undo_reverts_whole_actions_one_after_another(play):
    states = [play.state()]
    for op, args in [
        ("landmate.board", {"character": "thug", "landmate": "suit"}),
        ("combat.start", {"combatants": ["hero", "thug"]}),
        ("attack", {"attacker": "hero", "target": "thug", "weapon": "handgun"}),
        ("damage", {"target": "thug", "amount": 110, "faces": [1, 1, 1, 1, 1, 1]}),
        ("combat.next", {}),
        ("combat.next", {}),
        ("remove", {"target": "hero"}),
    ]:
        play.do(op, **args)
        states.append(play.state())
    assert play["suit"].status == "destroyed"

    for expected in states[-2::-1]:
        play.do("undo")
        assert play.state() == expected


def test_undo_passes_over_joins_and_rolls_and_names_what_it_reverted(play):
    play.do("damage", target="hero", amount=16)
    seq, seat = play.table.seq, play.join()
    play.do("roll", character="hero", skill="dodge")
    assert play.ask("undo.next") == {
        "seq": seq,
        "text": "Hero is hit for 16 damage and is wounded.",
        "more": 0,
        "as_of": 8,
    }
    with pytest.raises(AgainstRules, match="The latest is: Hero is hit"):
        play.do("undo", seq=seq + 2)

    assert play.do("undo", seq=seq) == {"undone": seq}
    assert play.log(seat=seat)[0]["text"] == "GM undoes: Hero is hit for 16 damage and is wounded."
    assert (play["hero"].body_points, play.seat(seat).role) == (40, "player")


def test_undoing_a_spent_point_gives_it_back_and_closes_the_check(play):
    check = play.do("roll", character="hero", skill="dodge")["check"]
    play.do("roll.spend", character="hero", check=check)
    play.do("undo")
    assert play["hero"].character_points == 5
    with pytest.raises(Refusal, match="not an open check"):
        play.do("roll.spend", character="hero", check=check)


@pytest.mark.parametrize("ops", [["session.start"], ["session.start", "session.end"]])
def test_undo_stops_at_the_edge_of_a_game_session(play, ops):
    for op in ops:
        play.do(op)
    play.set("hero", chi=3)
    play.do("undo")
    with pytest.raises(AgainstRules, match="game session"):
        play.do("undo")


def test_undo_gives_nothing_back_to_a_seat_that_is_gone(play):
    seat = play.join()
    play.do("character.take", by=seat, character="hero")
    play.do("character.release", by=seat, character="hero")
    play.do("seat.remove", seat=seat)
    play.do("undo")
    assert play["hero"].owners == ()


def test_what_is_overdue_happens_when_the_clock_is_set_forward(play):
    play.do("condition.add", character="hero", condition="dazed")
    play.set("clock", now=60)
    assert play["hero"].conditions == {}


@pytest.mark.parametrize(
    ("op", "args"), [("damage", {"amount": 1}), ("override", {"field": "armor_value", "value": 5})]
)
def test_undo_takes_the_latest_command_even_if_it_changed_nothing(play, op, args):
    play.do("damage", target="hero", amount=16)
    play.do(op, target="hero", **args)
    play.do("undo")
    assert play["hero"].body_points == 30


@pytest.mark.parametrize(
    ("target", "field", "value", "words"),
    [
        ("clock", "now", 86_405, "the clock: time from Day 1, 00:00:00 to Day 2, 00:00:05"),
        ("options", "harder_checks", True, "the options: harder checks switched on"),
        ("hero", "hidden", True, "Hero: now hidden"),
        ("hero", "npc", True, "Hero: now an NPC"),
        ("combat", "turn", "thug", "the combat: turn from Hero to Stranger"),
        ("combat", "order", ["thug", "hero"], "the combat: order from Hero, Stranger to Stranger, Hero"),
        ("hero", "max_body_points", 1500, "Hero: maximum body points from 40 to 1,500"),
        ("hero", "money", -11_675, "Hero: money from $5,000 to \u2212$11,675"),
        ("hero", "attributes.strength", 5, "Hero: attributes, strength from 3D to 5D"),
        ("hero", "skills.first-aid", 2, "Hero: skills, first aid from nothing to +2D"),
        ("hero", "gear", {"first-aid-kit": 2}, "to (first aid kit 2)"),
        ("hero", "wound_state", "seriously-wounded", "Hero: wound state from unhurt to seriously wounded"),
        ("hero", "notes", "my_diary", "Hero: notes from nothing to “my_diary”"),
        ("hero", "owners", ["id1"], "Hero: players from nothing to Ana"),
        ("suit", "fuel", 3660, "fuel from nothing to 1 hour, 1 minute"),
    ],
)
def test_an_override_is_logged_in_the_games_words(play, target, field, value, words):
    play.join("Ana")
    play.set("thug", mask="Stranger")
    play.do("combat.start", combatants=["hero", "thug"])
    play.do("override", target=target, field=field, value=value)
    assert play.log()[0]["text"].endswith(f"{words}.")


def test_revealing_is_logged_plainly(play):
    play.set("thug", hidden=True)
    play.set("thug", hidden=False)
    (entry,) = play.log()
    assert entry["text"] == "GM overrides Thug: no longer hidden."
    assert (entry["field"], entry["before"], entry["after"]) == ("hidden", True, False)


def test_undo_warns_of_all_that_it_will_revert(play):
    members = play.do("squad.create", name="Guard", count=8, hidden=True)["members"]
    play.do("encounter.save", id="watch", name="Watch", things=members, clear=True)
    play.do("encounter.deploy", encounter="watch")

    assert play.warnings("undo")[1:] == [f"Guard {number} enters the scene." for number in range(1, 9)]
    assert play.ask("undo.next")["more"] == 7


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("undo", {}),
        ("session.end", {"points": 3}),
        ("seat.remove", {"seat": "id1"}),
        *(("seat.revoke", {"seat": seat}) for seat in ("id1", "gm", "invite", "spectator")),
    ],
)
def test_what_undo_cannot_revert_waits_for_the_gms_agreement(play, op, args):
    play.join("Ana")
    play.do("session.start")
    play.set("hero", owners=["id1"])
    seq = play.table.seq
    with pytest.raises(Unconfirmed) as asked:
        play.do(op, agreed=[], **args)
    assert play.table.seq == seq
    play.do(op, agreed=asked.value.warnings, **args)
