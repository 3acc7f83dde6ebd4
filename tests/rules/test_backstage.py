"""Encounters as prepared scenes: editing them unseen, putting them on stage, and their files."""

import json

import pytest

from d6table_rules.model.records import Timer
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound
from support.play import RulesPlay


@pytest.fixture
def docks(play):
    """Two guards, one of them in a landmate, behind a wall from the entrance."""
    play.do("encounter.save", id="docks", name="Docks")
    for op, args in [
        ("map.set", {"width": 40, "height": 20, "entrance": [5, 10]}),
        ("wall.add", {"id": "fence", "points": [[20, 0], [20, 20]]}),
        ("squad.create", {"id": "guard", "name": "Guard", "template": "soldier", "count": 2}),
        ("landmate.create", {"id": "suit", "model": "guges"}),
        ("landmate.board", {"character": "guard-1", "landmate": "suit"}),
        ("move", {"thing": "suit", "to": [30, 5]}),
        ("move", {"thing": "guard-2", "to": [12, 10]}),
    ]:
        play.do(op, encounter="docks", **args)


@pytest.mark.table
@pytest.mark.usefixtures("docks")
def test_work_backstage_reaches_only_the_gm_and_is_undone(play):
    ana = play.join()
    live = play.state() | {"encounters": None}
    for op, args in [
        ("character.create", {"id": "boss", "name": "Boss", "npc": True, "label": "Finale"}),
        ("shop.buy", {"character": "boss", "item": "handgun", "price": 0}),
        ("override", {"target": "boss", "field": "body_points", "value": 3}),
        ("remove", {"target": "guard-2"}),
        ("undo", {"encounter": None}),
    ]:
        play.do(op, **{"encounter": "docks"} | args)
        assert play.log()
        assert (play.update(ana), play.update("spectator")) == (None, None)

    assert play.state()["encounters"]["docks"]["things"] == ["Guard 1", "Guard 2", "Boss", "GUGES"]
    assert (play.state()["characters"], play.state().get("map")) == (live["characters"], None)
    assert play.ask("sheet", encounter="docks", character="boss")


@pytest.mark.table
@pytest.mark.usefixtures("docks")
@pytest.mark.parametrize(
    ("op", "args", "refusal"),
    [
        ("clock.advance", {"minutes": 1}, "cannot be done backstage"),
        ("combat.start", {"combatants": ["guard-2"]}, "cannot be done backstage"),
        ("override", {"target": "options", "field": "pulping", "value": True}, "cannot be done backstage"),
        ("undo", {}, "takes no encounter"),
        ("encounter.save", {"name": "Inside"}, "takes no encounter"),
    ],
)
def test_what_is_not_part_of_a_scene_is_refused_backstage(play, op, args, refusal):
    blobs = len(play.table.state.shelf.blobs)
    for attempt in (play.do, play.warnings):
        with pytest.raises((AgainstRules, Invalid), match=refusal):
            attempt(op, encounter="docks", **args)
    assert len(play.table.state.shelf.blobs) == blobs


@pytest.mark.usefixtures("docks")
def test_a_preview_stores_nothing(play):
    blobs = dict(play.table.state.shelf.blobs)
    play.warnings("remove", encounter="docks", target="suit")
    play.warnings("encounter.save", name="More", things=[play.character("ann")])
    play.warnings("encounter.stage", encounter="docks")
    assert play.table.state.shelf.blobs == blobs


@pytest.mark.usefixtures("docks")
@pytest.mark.parametrize("encounter", ["docks", "nowhere"])
def test_a_player_cannot_tell_an_encounter_from_none(play, encounter):
    with pytest.raises(Forbidden, match="Only the GM may work backstage"):
        play.ask("sheet", by=play.join(), encounter=encounter, character="guard-1")


@pytest.mark.usefixtures("docks")
def test_those_who_are_given_places_go_too_and_a_shelved_map_keeps_its_source(play):
    play.character("ann"), play.character("barman", npc=True), play.character("fixer", npc=True)
    play.do("map.set", width=9, height=9, source="bar")
    with pytest.raises(Invalid, match="off the map"):
        play.do("encounter.stage", encounter="docks", places={"ann": [900, 1]})

    shelved = play.do("encounter.stage", encounter="docks", places={"ann": [1, 2], "fixer": None})["shelved"]

    characters = play.state()["characters"]
    assert (characters["ann"]["at"], characters["fixer"].get("at"), "barman" in characters) == ([1, 2], None, False)
    assert (play.state()["encounters"][shelved]["map_source"], play.state()["map"].get("source")) == ("bar", None)


@pytest.mark.usefixtures("docks")
def test_the_party_arrives_at_the_entrance_and_sees_only_what_is_in_view(play):
    ana = play.join()
    play.character("ann", owners=[ana]), play.character("guard-2"), play.character("barman", npc=True)
    play.do("combat.start", combatants=["ann", "barman"])

    shelved = play.do("encounter.stage", encounter="docks")["shelved"]

    seen = play.state(ana)
    assert sorted(each["name"] for each in seen["characters"].values()) == ["Ann", "Guard 1", "Guard-2"]
    assert ("combat" not in seen, seen["landmates"]) == (True, {})
    assert "Docks" not in str(play.log(seat=ana))
    assert play["ann"].at == (5, 10) != play["guard-2"].at
    assert (play["suit"].at, play["suit"].pilot, play["guard-1"].landmate) == ((30, 5), "guard-1", "suit")
    assert play.state()["encounters"][shelved]["things"] == ["Barman"]
    with pytest.raises(AgainstRules, match="on stage"):
        play.do("remove", encounter="docks", target="suit")


@pytest.mark.usefixtures("docks")
def test_a_shelved_scene_comes_back_as_it_stood_with_what_was_explored(play):
    ana = play.join()
    play.character("ann", owners=[ana])
    play.do("encounter.stage", encounter="docks")
    play.do("move", thing="ann", to=[25, 10])
    play.do("move", thing="ann", to=[5, 10])
    play.set("guard-2", body_points=0)
    play.do("clock.advance", minutes=1)
    left, due = play.state(ana), play["guard-2"].due["death-check"] - 60
    play.do("encounter.save", id="bar", name="Bar")

    assert play.do("encounter.stage", encounter="bar") == {"shelved": "docks"}
    assert (list(play.state()["characters"]), play["ann"].at, play.state().get("map")) == (["ann"], None, None)
    now = play.do("clock.advance", days=2)["now"]
    play.do("encounter.stage", encounter="docks")

    back = play.state(ana)
    assert (back["map"], back["landmates"]) == (left["map"], left["landmates"])
    assert back["landmates"]["suit"]["last_seen"] == [30, 5]
    assert back["characters"]["guard-2"] == left["characters"]["guard-2"]
    assert play["guard-2"].due["death-check"] == play.table.state.get(Timer, "guard-2").at == now + due


@pytest.mark.table
@pytest.mark.usefixtures("docks")
def test_undo_takes_a_scene_off_the_stage_again(play):
    ana = play.join()
    play.character("ann", owners=[ana]), play.character("barman", npc=True)
    before = play.state(), play.state(ana)
    play.do("encounter.stage", encounter="docks")
    play.do("undo")
    assert (play.state(), play.state(ana)) == before


@pytest.mark.usefixtures("docks")
def test_a_duplicate_goes_its_own_way(play):
    play.do("encounter.duplicate", encounter="docks", id="copy")
    play.do("remove", encounter="copy", target="suit")
    play.do("encounter.rename", encounter="docks", name="Pier")
    assert {each["name"]: each["count"] for each in play.state()["encounters"].values()} == {
        "Pier": 3,
        "Docks (copy)": 2,
    }


@pytest.mark.usefixtures("docks")
def test_deployed_copies_keep_their_places_only_on_the_same_map(play):
    assert play[play.do("encounter.deploy", encounter="docks")["ids"]["suit"]].at is None
    play.do("map.set", width=40, height=20)
    assert play[play.do("encounter.deploy", encounter="docks")["ids"]["suit"]].at == (30, 5)


@pytest.fixture
def file(play, docks):
    return json.loads(play.ask("encounter.export", encounter="docks")["json"])


def test_a_file_brings_an_encounter_to_another_table(play, file):
    other = RulesPlay()
    other.do("encounter.import", file=file, id="docks")
    for each in (play, other):
        each.do("encounter.stage", encounter="docks")
    assert other.state() | {"encounters": None} == play.state() | {"encounters": None}


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.pop("d6table_encounter"), "not an encounter file"),
        (lambda file: file.update(d6table_encounter=2), "newer d6table"),
        (lambda file: file["records"].update(seats=[]), "seats"),
        (lambda file: file["records"]["characters"][1].update(armor="mithril"), "Number 2 of its characters.*mithril"),
        (lambda file: file["records"]["landmates"][0].update(id="guard-1"), "is taken"),
        (lambda file: file["records"]["map"][0].update(width=10**6), "Width"),
        (lambda file: file["records"]["map"][0].update(width=10), "off the map"),
        (lambda file: file["records"]["map"][0].update(zones={"z": {"points": [[0, 0]] * 3, "situation": "x"}}), "'x'"),
    ],
)
def test_a_file_with_a_mistake_is_refused_by_name(play, file, spoil, cause):
    spoil(file)
    with pytest.raises((Invalid, NotFound), match=cause):
        play.do("encounter.import", file=file)


def test_a_squad_is_spread_around_its_place_and_no_player_hears_of_one_out_of_sight(play):
    ana = play.join()
    play.do("map.set", width=40, height=20)
    play.do("wall.add", points=[[20, 0], [20, 20]])
    play.character("ann", owners=[ana], at=[5, 10])

    members = play.do("squad.create", name="Guard", template="soldier", count=8, at=[21, 10])["members"]

    assert len({play[id].at for id in members}) == 8
    assert min(play[id].at[0] for id in members) > 20
    assert (play.log(seat=ana), list(play.state(ana)["characters"])) == ([], ["ann"])
