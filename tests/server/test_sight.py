"""What the party is told of a map with fog.

A hall from x = 0 to 10 has a door at (10, 4 to 6) into a store room from x = 10 to 20.
"""

import base64

import msgpack
import pytest

from d6table_protocol.messages import Hello
from d6table_protocol.patches import apply
from d6table_rules.values.refusal import AgainstRules, NotFound, Refusal
from support.fogged import give_picture, tile_address
from support.play import Play, ScriptedDice

STORE_ROOM = [[10, 0], [20, 0], [20, 10], [10, 10]]


def hall(door="door"):
    play = Play()
    play.ana = play.join("Ana")
    play.do("map.set", width=20, height=10)
    play.do("wall.add", id="north", points=[[10, 0], [10, 4]])
    play.do("wall.add", id="gate", points=[[10, 4], [10, 6]], kind=door)
    play.do("wall.add", id="south", points=[[10, 6], [10, 10]])
    play.character("hero", owners=[play.ana], weapons=["handgun"], at=[9, 5])
    return play


@pytest.fixture
def play():
    """Whatever a test does, the patches must add up to what a fresh join gets."""
    yield (play := hall())
    for seat in ("gm", play.ana, "spectator"):
        state = Play().state("gm" if seat == "gm" else "spectator")
        for change in play.table.unstored:
            state = apply(state, msgpack.unpackb(update)["patch"]) if (update := change.update_for(seat)) else state
        assert state == play.state(seat)


def heard(play, seat):
    return b"".join(change.update_for(seat) for change in play.table.unstored) + msgpack.packb(play.welcome(seat))


def party(play):
    return play.state("spectator")


def has_seen(play, x, y):
    seen = party(play)["map"]["seen"]
    column, row = int(x / seen["cell"]), int(y / seen["cell"])
    block = base64.b64decode(seen["blocks"].get(f"{column // 32},{row // 32}", "")) or bytes(128)
    return bool(block[row % 32 * 4 + column % 32 // 8] & 0x80 >> column % 8)


def test_an_npc_who_was_never_in_view_is_in_nothing_that_players_get(play):
    play.character("lurker", npc=True, at=[15, 5], reactions="ask")
    play.character("other", npc=True, at=[16, 5])
    play.do("roll", character="lurker", skill="stealth")
    play.do("attack", attacker="other", target="lurker")
    play.do("combat.start", combatants=["hero", "lurker", "other"])
    assert b"lurker" not in heard(play, play.ana).lower()
    assert party(play)["combat"]["order"] == ["hero"]
    assert play.state()["characters"]["lurker"]["unmet"]
    for id in ("lurker", "nobody"):
        with pytest.raises(NotFound, match=f"There is no character, landmate or cover '{id}'"):
            play.ask("odds.attack", by=play.ana, attacker="hero", target=id)


def test_opening_a_door_shows_who_is_behind_it_and_undo_takes_it_all_back(play):
    play.character("lurker", npc=True, at=[15, 5])
    before = party(play)
    assert (has_seen(play, 5, 5), has_seen(play, 15, 5)) == (True, False)
    play.do("door.set", by=play.ana, door="gate", open=True, character="hero")
    assert party(play)["characters"]["lurker"]["at"] == [15, 5]
    assert (has_seen(play, 15, 5), has_seen(play, 11, 1)) == (True, False)
    play.do("undo")
    assert party(play) == before


def test_one_who_passes_out_of_view_keeps_their_place_and_stays_as_last_seen(play):
    play.character("thug", npc=True, at=[5, 5])
    play.do("combat.start", combatants=["hero", "thug"])
    play.do("move", thing="thug", to=[15, 5])
    remembered = party(play)
    assert remembered["characters"]["thug"].items() >= {"unseen": True, "last_seen": [5, 5]}.items()
    assert "at" not in remembered["characters"]["thug"]
    assert "thug" in remembered["combat"]["order"]

    for op, args in [
        ("damage", {"target": "thug", "amount": 30}),
        ("roll", {"character": "thug", "skill": "search"}),
        ("move", {"thing": "thug", "to": [16, 5]}),
    ]:
        play.do(op, **args)
        assert play.update(play.ana) is None
    with pytest.raises(AgainstRules, match="Thug is out of sight"):
        play.ask("odds.attack", by=play.ana, attacker="hero", target="thug")

    play.do("door.set", door="gate", open=True)
    assert party(play)["characters"]["thug"]["wound_state"] == play["thug"].wound_state != "unhurt"


def test_one_who_comes_into_view_takes_their_place_in_the_order(play):
    play.character("lurker", npc=True, at=[15, 5], attributes={"instincts": 1})
    play.character("other", npc=True, at=[16, 5], attributes={"instincts": 5})
    play.do("combat.start", combatants=["hero", "lurker", "other"])
    play.do("door.set", door="gate", open=True)
    patch = play.update(play.ana)["patch"]
    assert patch["combat"] == {"order": ["other", "hero", "lurker"], "turn": "other"}


def test_the_unseen_roll_the_secret_dice(play):
    play.table.chance.secret = ScriptedDice(1)
    play.character("lurker", npc=True, at=[15, 5])
    play.do("roll", character="lurker", skill="search")
    assert (play.table.chance.public.drawn, play.table.chance.secret.drawn > 0) == (0, True)


def test_a_client_resumes_across_someone_coming_into_view(play):
    play.character("lurker", npc=True, at=[15, 5])
    hello = Hello(1, "", epoch=play.table.listing.epoch, seq=play.table.seq)
    play.do("door.set", door="gate", open=True)
    play.do("door.set", door="gate", open=False)
    welcome = msgpack.unpackb(play.table.welcome(play.seat(play.ana), hello))
    assert (len(welcome["missed"]), welcome.get("state")) == (2, None)


def test_things_off_the_map_or_with_no_fog_play_as_before(play):
    play.character("caller", npc=True)
    assert "caller" in party(play)["characters"]
    play.do("move", thing="caller", to=[15, 5])
    assert "caller" not in party(play)["characters"]
    play.do("map.set", fog=False)
    assert party(play)["characters"]["caller"]["at"] == [15, 5]
    play.do("map.set", fog=True)
    assert "caller" not in party(play)["characters"]
    play.do("map.clear")
    assert ("caller" in party(play)["characters"], "map" in party(play)) == (True, False)


def test_hidden_hides_in_plain_view_and_does_not_count_as_having_been_seen(play):
    play.character("ghost", npc=True, hidden=True, at=[5, 5])
    play.do("move", thing="ghost", to=[15, 5])
    play.set("ghost", hidden=False)
    assert b"ghost" not in heard(play, play.ana).lower()


def test_the_unconscious_see_nothing_but_are_told_what_felled_them(play):
    play.character("thug", npc=True, at=[7, 5], weapons=["handgun"], skills={"firearms": 5})
    play.set("hero", body_points=1, points_prompt="never")
    play.do("attack", attacker="thug", target="hero", weapon="handgun", faces=[5, 5, 5, 5, 5])
    assert [each["text"] for each in play.log(seat=play.ana)] == [each["text"] for each in play.log()]
    assert (party(play)["map"]["sight"], party(play)["characters"]["thug"]["unseen"]) == ({}, True)
    assert party(play)["characters"]["hero"]["at"] == [9, 5]


def test_a_pilot_is_seen_with_their_suit(play):
    play.character("pilot", npc=True, at=[15, 5])
    play.do("landmate.create", id="suit", model="guges")
    play.do("move", thing="suit", to=[15, 6])
    play.do("landmate.board", character="pilot", landmate="suit")
    assert ("pilot" in party(play)["characters"], party(play)["landmates"]) == (False, {})
    play.do("move", thing="suit", to=[5, 5])
    play.do("move", thing="suit", to=[4, 5])
    assert (party(play)["characters"]["pilot"]["at"], party(play)["landmates"]["suit"]["pilot"]) == ([4, 5], "pilot")
    play.do("move", thing="suit", to=[15, 5])
    play.do("remove", target="pilot")
    assert party(play)["landmates"]["suit"]["last_seen"] == [4, 5]


def test_no_number_in_a_name_tells_of_the_unseen(play):
    members = play.do("squad.create", name="Guard", count=3, template="soldier", at=[15, 5])["members"]
    for id in ("a", "b"):
        play.character(id, npc=True, mask="Stranger", at=[15, 2])
    for id in (members[2], "b", "a"):
        play.do("move", thing=id, to=[5, 5])
    names = {id: each["name"] for id, each in party(play)["characters"].items()}
    assert (names[members[2]], names["b"], names["a"]) == ("Guard 1", "Stranger", "Stranger (2)")
    assert not members[2].endswith("-3")


def test_a_wall_or_a_zone_is_sent_only_as_far_as_it_was_seen(play):
    play.do("wall.add", id="rail", points=[[2, 1], [18, 1], [18, 3]], kind="low")
    play.do("wall.add", id="behind", points=[[10, 8], [14, 8]])
    play.do("zone.add", id="smoke", points=[[8, 7], [14, 7], [14, 9], [8, 9]], situation="thick-smoke")
    shown = party(play)["map"]
    assert shown["walls"]["rail"]["points"] == [[2, 1], [pytest.approx(10, abs=0.01), 1]]
    assert sorted(shown["zones"]["smoke"]["points"]) == [[8, 7], [8, 9], [10, 7], [10, 9]]
    assert "behind" not in shown["walls"]
    play.do("move", thing="hero", to=[15, 5])
    play.do("move", thing="hero", to=[12, 9.5])
    truth, shown = play.state()["map"], party(play)["map"]
    assert (shown["walls"], shown["zones"]) == (truth["walls"] | {"gate": shown["walls"]["gate"]}, truth["zones"])
    assert truth["party"] == {"walls": shown["walls"], "zones": shown["zones"]}


def test_what_changes_out_of_sight_is_learnt_on_coming_back(play):
    play.do("wall.add", id="hatch", points=[[15, 1], [16, 1]], kind="door")
    play.do("wall.add", id="shelf", points=[[15, 9], [16, 9]])
    play.do("zone.add", id="smoke", points=[[17, 7], [19, 7], [19, 9]], situation="thick-smoke")
    play.do("move", thing="hero", to=[15, 5])
    play.do("move", thing="hero", to=[5, 5])
    for op, args in [
        ("door.set", {"door": "hatch", "open": True}),
        ("wall.remove", {"wall": "shelf"}),
        ("zone.remove", {"zone": "smoke"}),
        ("wall.add", {"points": [[12, 1], [12, 2]]}),
        ("door.set", {"door": "gate", "locked": True}),
    ]:
        play.do(op, **args)
        assert play.update(play.ana) is None
    play.do("move", thing="hero", to=[15, 5])
    shown = party(play)["map"]
    assert (shown["walls"]["hatch"]["open"], "shelf" in shown["walls"], shown["zones"]) == (True, False, {})


@pytest.mark.parametrize("fog", [True, False])
def test_a_secret_door_is_a_wall_to_the_last_byte_until_it_is_opened(fog):
    def told(play):
        play.do("map.set", fog=fog)
        with pytest.raises(Refusal) as refusal:
            play.do("door.set", by=play.ana, door="gate", open=True, character="hero")
        return [each.update_for(play.ana) for each in play.table.unstored], play.state(play.ana), repr(refusal.value)

    secret = hall("secret-door")
    assert told(secret) == told(hall("wall"))
    secret.do("door.set", door="gate", open=True)
    assert party(secret)["map"]["walls"]["gate"].items() >= {"kind": "door", "open": True}.items()


def test_a_tiles_address_is_sent_once_some_of_it_has_been_seen(play):
    give_picture(play, 2048, 1024)
    assert party(play)["map"]["picture"]["tiles"].keys() == {"0,0", "1,0", "0,1", "1,1"}
    assert tile_address("2,0").encode() not in heard(play, play.ana)
    play.do("fog.reveal", points=[[11, 1], [12, 1], [12, 2]])
    assert play.update(play.ana)["patch"]["map"]["picture"] == {"tiles": {"2,0": tile_address("2,0")}}


def test_the_gm_reveals_covers_and_resets(play):
    play.do("wall.add", id="shelf", points=[[15, 9], [19, 9]])
    play.character("thug", npc=True, at=[15, 5])
    unexplored = party(play)
    play.do("fog.reveal", points=STORE_ROOM)
    assert (has_seen(play, 15, 5), "thug" in party(play)["characters"]) == (True, False)
    play.do("fog.cover", points=[[16, 0], [17, 0], [17, 10], [16, 10]])
    walls = party(play)["map"]["walls"]
    assert [round(x) for key in ("shelf", "shelf~2") for x, _ in walls[key]["points"]] == [15, 16, 17, 19]
    assert (walls["shelf~2"]["of"], has_seen(play, 16.5, 5)) == ("shelf", False)
    play.do("fog.cover", points=[[0, 0], [20, 0], [20, 10], [0, 10]])
    assert party(play) == unexplored

    play.do("door.set", door="gate", open=True)
    play.do("door.set", door="gate", open=False)
    assert "thug" in party(play)["characters"]
    play.do("fog.reset")
    assert party(play) == unexplored


def test_what_was_explored_outlasts_a_change_of_size(play):
    play.do("fog.reveal", points=[[12, 2], [18, 2], [18, 8], [12, 8]])
    play.do("map.set", width=200)
    assert (party(play)["map"]["seen"]["cell"], has_seen(play, 15, 5), has_seen(play, 19, 5)) == (0.5, True, False)
    play.do("undo")
    assert (party(play)["map"]["seen"]["cell"], has_seen(play, 15, 5), has_seen(play, 19, 5)) == (0.125, True, False)


def test_walking_over_known_ground_sends_only_the_position_and_the_view_and_encodes_two_updates(play):
    play.character("thug", npc=True, at=[15, 5])
    play.do("move", by=play.ana, thing="hero", to=[3, 3])
    patch = play.update("spectator")["patch"]
    assert (patch["characters"], patch["map"].keys()) == ({"hero": {"at": [3, 3]}}, {"sight"})
    assert len({play.table.unstored[-1].update_for(seat) for seat in ("gm", play.ana, "spectator")}) <= 2


def test_a_scene_comes_back_as_the_party_knew_it_and_the_next_tells_nothing(play):
    play.character("thug", npc=True, at=[5, 5])
    play.character("lurker", npc=True, at=[15, 5])
    play.do("fog.reveal", points=[[12, 1], [14, 1], [14, 3]])
    play.do("map.set", entrance=[9, 5])
    play.do("move", thing="thug", to=[16, 5])
    known = party(play)
    play.do("encounter.save", id="docks", name="Docks")
    play.do("map.set", encounter="docks", width=20, height=10, entrance=[1, 1])
    play.do("wall.add", encounter="docks", points=[[4, 0], [4, 10]])
    for id, at in (("thug", [9, 4]), ("lookout", [2, 8])):
        play.do("character.create", encounter="docks", id=id, name=id.title(), npc=True, body_points=9, at=at)

    shelved = play.do("encounter.stage", encounter="docks")["shelved"]
    assert (party(play)["characters"].keys(), has_seen(play, 9, 4)) == ({"hero", "lookout"}, False)
    play.do("encounter.stage", encounter=shelved)
    assert party(play) == known
    assert b"lurker" not in heard(play, play.ana).lower()


def test_a_new_scale_or_a_new_map_starts_unexplored(play):
    play.do("fog.reveal", points=STORE_ROOM)
    play.do("map.scale", factor=2)
    assert (has_seen(play, 19, 5), has_seen(play, 21, 5)) == (True, False)
    play.do("map.clear")
    play.do("map.set", width=40, height=20)
    assert (party(play)["map"]["walls"], has_seen(play, 19, 5)) == ({}, False)
