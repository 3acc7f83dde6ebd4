"""Attacks on a map: range, cover, zones, grenades and sprays."""

from collections import Counter

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound


@pytest.fixture
def ana(play):
    """Her Kim stands at (5, 10), and a thug 10 m to the east. Nobody reacts unless a test says so."""
    ana = play.join("Ana")
    play.do("map.set", width=60, height=30)
    kit = {"weapons": ["submachine-gun"], "attributes": {"dexterity": 4}, "body_points": 500}
    play.character("kim", owners=[ana], at=[5, 10], **kit)
    play.set("kim", points_prompt="never", skills={"firearms": 0, "throwing": 0})
    play.set("kim", gear={"grenade": 2})
    stand(play, "thug", 15, 10)
    return ana


def stand(play, id, x, y, **more):
    play.character(id, npc=True, at=[x, y], body_points=500, **more)


def wall(play, *points, kind="wall"):
    return play.do("wall.add", points=points, kind=kind)["id"]


def shot(**more):
    return {"attacker": "kim", "target": "thug", "weapon": "submachine-gun"} | more


def throw(**more):
    return {"attacker": "kim", "weapon": "grenade"} | more


def hurt(play):
    return {id for id, each in play.state()["characters"].items() if each["body_points"] < each["max_body_points"]}


def test_range_is_the_maps_and_a_player_may_not_type_another(play, ana):
    play.do("move", thing="thug", to=[8, 14])

    assert play.ask("odds.attack", by=ana, **shot())["distance"] == 5
    assert play.ask("odds.attack", by=ana, **shot(distance=5))["distance"] == 5
    with pytest.raises(AgainstRules, match="5 m away on the map"):
        play.do("attack", by=ana, **shot(distance=1))
    with pytest.raises(AgainstRules, match="5 m apart"):
        play.do("distance.set", by=ana, first="kim", second="thug", metres=1)


def test_the_gm_overrules_range_and_cover_and_the_roll_says_so(play, ana):
    play.do("attack", **shot(distance=40, situation=["half-cover"]))

    assert "at 40 m, with the GM's range and cover in place of the map's" in play.log("attack", ana)[0]["text"]
    assert play.ask("odds.attack", **shot())["distance"] == 10


def test_one_who_is_off_the_map_is_attacked_as_without_one(play, ana):
    play.character("far", npc=True)
    play.do("attack", by=ana, **shot(target="far", distance=25, situation=["half-cover"]))

    odds = play.ask("odds.attack", by=ana, **shot(target="far"))
    assert (odds["distance"], odds.get("cover")) == (25, None)


@pytest.mark.parametrize(
    ("end", "cover", "harder"),
    [(9.6, None, 0), (9.85, "quarter-cover", 1), (10, "half-cover", 2), (10.15, "three-quarters-cover", 4)],
)
def test_cover_is_the_share_of_the_target_that_a_wall_hides(play, ana, end, cover, harder):
    in_the_open = play.ask("odds.attack", by=ana, **shot())["difficulty"]
    wall(play, [14.5, 0], [14.5, end])

    odds = play.ask("odds.attack", by=ana, **shot())
    play.do("attack", by=ana, **shot())

    assert (odds.get("cover"), odds["difficulty"]) == (cover, in_the_open + harder)
    assert play.log("attack")[0]["difficulty"] == odds["difficulty"]


def test_a_player_may_not_choose_other_cover(play, ana):
    wall(play, [14.5, 0], [14.5, 10])

    with pytest.raises(Forbidden, match="has half cover"):
        play.do("attack", by=ana, **shot(situation=["quarter-cover"]))
    with pytest.raises(Forbidden, match="Only the GM"):
        play.do("attack", by=ana, **shot(in_the_open=True))
    assert "cover" not in play.ask("odds.attack", **shot(in_the_open=True))


@pytest.mark.parametrize(("kind", "passes"), [("wall", 0), ("door", 0), ("secret-door", 0), ("window", 1), ("low", 1)])
def test_what_a_shot_and_a_blast_pass(play, ana, kind, passes):
    play.do("map.set", fog=False)
    wall(play, [14, 0], [14, 30], kind=kind)

    assert (
        "hit" in play.ask("odds.targets", by=ana, attacker="kim", weapon="submachine-gun")["targets"]["thug"]
    ) == passes
    play.do("explosive.detonate", explosive="grenade", at=[13.5, 10])
    assert hurt(play) == ({"thug"} if passes else set())


def test_a_low_wall_covers_by_what_is_behind_it(play, ana):
    def cover(target):
        return play.ask("odds.attack", by=ana, **shot(target=target)).get("cover")

    wall(play, [14, 0], [14, 30], kind="low")
    stand(play, "back", 17, 12)
    play.do("landmate.create", id="suit", model="guges")
    play.do("move", thing="suit", to=[15.2, 6])
    assert [cover("thug"), cover("back"), cover("suit")] == ["half-cover", None, "quarter-cover"]

    play.do("condition.add", character="thug", condition="prone")
    assert cover("thug") == "three-quarters-cover"


def test_a_piece_of_cover_that_hides_all_of_them_takes_the_hit(play, ana):
    play.do("cover.create", id="slab", model="blast-door")
    play.do("move", thing="slab", to=[14, 10])

    odds = play.ask("odds.attack", by=ana, **shot())
    play.do("attack", **shot(faces=[5, 5, 5, 5]))

    assert "cover_destroyed" in odds
    assert [each["actor"] for each in play.log("damage")] == ["slab"]


def test_the_worst_zone_of_a_kind_counts_and_thermal_optics_cancel_it(play, ana):
    clear = play.ask("odds.attack", **shot())["difficulty"]
    for left, situation in [(4, "light-smoke"), (9, "thick-smoke"), (14, "poor-light"), (30, "darkness")]:
        play.do("zone.add", points=[[left, 8], [left + 2, 8], [left + 2, 12], [left, 12]], situation=situation)
    assert play.ask("odds.attack", **shot())["difficulty"] == clear + 2 + 1

    play.character(
        "borg",
        at=[5.5, 9],
        implants=["standard-optic", "thermal-optics"],
        skills={"firearms": 4},
        weapons=["submachine-gun"],
    )
    assert play.ask("odds.attack", **shot(attacker="borg"))["difficulty"] == clear


def test_a_blow_needs_two_metres_and_no_wall(play, ana):
    blow = {"attacker": "kim", "target": "thug"}
    with pytest.raises(AgainstRules, match="10 m away"):
        play.do("attack", by=ana, **blow)
    play.do("move", by=ana, thing="kim", to=[13, 10])
    play.do("attack", by=ana, **blow)

    wall(play, [14, 0], [14, 30])
    with pytest.raises(AgainstRules, match="no clear line"):
        play.do("attack", **blow)


def test_a_grenade_catches_everyone_in_reach_and_not_behind_a_wall(play, ana):
    stand(play, "hostage", 12, 13, side="neutral")
    stand(play, "walled", 12, 6)
    stand(play, "lurker", 13, 10, hidden=True)
    wall(play, [10, 7], [14, 7])

    odds = play.ask("odds.attack", by=ana, **throw(at=[12, 10]))
    warnings = play.warnings("attack", by=ana, **throw(at=[12, 10]))
    play.do("attack", **throw(at=[12, 10], faces=[5, 5, 5, 5]))

    assert odds["caught"] == {"thug": 3, "hostage": 3, "kim": 7}
    assert {each["target"]: each["side"] for each in odds["at_risk"]} == {
        "thug": "foe",
        "hostage": "neutral",
        "kim": "friend",
    }
    assert warnings == ["The blast can catch Hostage at 3 m, Kim at 7 m."]
    assert hurt(play) == {"thug", "hostage", "kim", "lurker"}
    assert [(each["point"], each["reach"]) for each in play.log("blast", ana) if "point" in each] == [([12, 10], 8)]


@pytest.mark.parametrize(
    ("args", "refusal", "words"),
    [
        (throw(at=[25, 10]), AgainstRules, "cannot see that spot"),
        (throw(at=[-1, 10]), Invalid, "off the map"),
        (throw(), Invalid, "Choose a target"),
        (throw(at=[9, 9], target="thug"), Invalid, "not both"),
        (throw(at=[9, 9], nearby={"thug": 50}), AgainstRules, "on the map"),
        (shot(target=None, at=[9, 9]), Invalid, "Only a grenade"),
        (throw(at=[9, 9], nearby={"unmet": 1}), NotFound, "There is no"),
    ],
)
def test_a_throw_that_is_refused(play, ana, args, refusal, words):
    wall(play, [20, 0], [20, 30])
    stand(play, "unmet", 25, 10)

    with pytest.raises(refusal, match=words):
        play.do("attack", by=ana, **args)


@pytest.mark.parametrize(("face", "lands"), [(1, (37, 10)), (4, (33, 10)), (2, (36, 11.73)), (6, (36, 8.27))])
def test_a_miss_scatters_in_a_rolled_direction(play, ana, face, lands):
    play.do("remove", target="thug")
    needed = play.ask("odds.attack", **throw(at=[35, 10]))["difficulty"]
    play.set("kim", attributes__dexterity=6)
    faces = [2] * (7 - needed) + [4] * (needed - 1)

    play.do("attack", **throw(at=[35, 10], faces=faces), rolls=str(face))

    assert play.log("blast")[-1]["point"] == pytest.approx(lands, abs=0.01)
    assert play.log("blast")[-1]["aimed"] == [35, 10]


def test_the_party_is_not_told_where_a_grenade_was_aimed_if_they_cannot_see_there(play, ana):
    wall(play, [20, 0], [20, 12])
    play.do("map.set", fog=True)
    play.do("move", thing="kim", to=[10, 12])
    play.do("move", thing="thug", to=[24, 2])
    play.set("thug", gear={"grenade": 1}, attributes__dexterity=1)

    play.do("attack", attacker="thug", weapon="grenade", at=[24, 11], faces=[2], rolls="1")

    [blast] = play.log("blast", ana)
    assert (blast["point"], "aimed" in blast) == ([24, 21], False)


def test_a_wall_stops_the_scatter(play, ana):
    wall(play, [16, 0], [16, 30])
    stand(play, "beyond", 17, 10)
    play.do("remove", target="thug")

    play.do("attack", **throw(at=[15, 10], faces=[2, 2, 2, 2]), rolls="1")

    assert 15.5 < play.log("blast")[-1]["point"][0] < 16
    assert hurt(play) == set()


def test_those_caught_are_asked_to_dive_once_it_has_landed(play, ana):
    play.set("kim", reactions="ask")
    stand(play, "bomber", 15, 12, attributes={"dexterity": 4})
    play.set("bomber", gear={"grenade": 1}, skills={"throwing": 0})

    play.do("attack", attacker="bomber", weapon="grenade", at=[6, 10], faces=[5, 5, 6, 5])
    assert play.prompt.text.startswith("Grenade lands 1 m from you")
    play.answer("none", by=ana)

    assert hurt(play) == {"kim"}


def test_a_grenades_risks_match_the_roller(play, ana):
    wall(play, [18, 6], [18, 11])
    for id, x, y in [("corner", 20, 9), ("wide", 16, 21)]:
        stand(play, id, x, y)
    risks = {each["target"]: each["hit"] for each in play.ask("odds.attack", **throw(at=[16, 10]))["at_risk"]}
    caught, throws = Counter(), 600
    for _ in range(throws):
        play.do("attack", **throw(at=[16, 10]))
        caught.update({each["actor"] for each in play.log("damage")})
        for id in ("kim", "thug", "corner", "wide"):
            play.set(id, body_points=500)
        play.set("kim", gear__grenade=2, conditions={})

    assert 0.02 < risks["corner"] < risks["thug"]
    assert {id: caught[id] / throws for id in risks} == pytest.approx(risks, abs=0.06)
    assert caught.keys() <= risks.keys()


def test_a_spray_catches_whoever_stands_in_its_arc(play, ana):
    stand(play, "beside", 20, 12)
    stand(play, "wide", 10, 20)
    stand(play, "walled", 30, 6)
    stand(play, "lurker", 25, 10, hidden=True)
    wall(play, [28, 0], [28, 8])

    odds = play.ask("odds.attack", by=ana, **shot(mode="spray"))
    assert odds["caught"] == {"thug": 10, "beside": 15.13}
    assert play.ask("odds.attack", **shot(mode="spray"))["caught"].keys() == {"thug", "beside", "lurker"}
    assert play.ask("odds.attack", by=ana, **shot(mode="spray", also=["wide"]))["caught"].keys() == {
        "thug",
        "beside",
        "wide",
    }
    play.do("attack", **shot(mode="spray", faces=[5, 5, 5, 5, 5]))
    assert hurt(play) == {"thug", "beside", "lurker"}


def test_each_target_of_a_spray_has_its_own_cover(play, ana):
    stand(play, "other", 15, 12)

    def chances(**args):
        return {
            each["target"]: each["hit"] for each in play.ask("odds.attack", **shot(mode="spray", **args))["at_risk"]
        }

    wall(play, [14, 11], [14, 13], kind="low")
    assert chances(also=["other"]) == pytest.approx(chances(target="other", also=["thug"]))
    assert chances(also=["other"])["other"] < chances(also=["other"])["thug"]


def test_an_exploding_landmate_catches_those_beside_it_and_leaves_its_pilot_there(play, ana):
    play.do("landmate.create", id="suit", model="guges")
    play.do("move", thing="suit", to=[16.5, 10])
    stand(play, "pilot", 17, 11)
    play.do("landmate.board", character="pilot", landmate="suit")
    play.set("suit", status="exploding")

    play.do("clock.advance", minutes=1)

    assert hurt(play) == {"thug", "pilot"}
    assert play["pilot"].at == (16.5, 10)


def test_the_odds_on_all_targets_are_those_of_each_attack(play, ana):
    wall(play, [14, 11], [14, 14], kind="low")
    wall(play, [10, 0], [10, 7])
    stand(play, "covered", 15, 13)
    stand(play, "unmet", 12, 2)
    stand(play, "ally", 9, 12, side="friend")
    stand(play, "lurker", 9, 9, hidden=True)

    targets = play.ask("odds.targets", by=ana, attacker="kim", weapon="submachine-gun")["targets"]

    assert targets.keys() == {"thug", "covered"}
    for id, found in targets.items():
        odds = play.ask("odds.attack", by=ana, **shot(target=id))
        assert (found["hit"], found.get("cover")) == (pytest.approx(odds["hit"]), odds.get("cover"))
