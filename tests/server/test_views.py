import msgpack
import pytest

from d6table_rules.values.refusal import NotFound

SEEN_BY_ALL = {"id", "name", "npc", "wound_state", "conditions", "side"}


@pytest.fixture
def ana(play):
    seat = play.join("Ana")
    play.character("hero", owners=[seat], weapons=["handgun"], armor="leather")
    return seat


@pytest.fixture
def ben(play):
    return play.join("Ben")


def heard(play, seat):
    return b"".join(change.update_for(seat) for change in play.table.unstored) + msgpack.packb(play.welcome(seat))


def test_a_player_character_shows_its_sheet_to_its_player_and_its_notes_to_the_gm(play, ana, ben):
    play.set("hero", gm_notes="a traitor", notes="my diary")
    assert play.state(ben)["characters"]["hero"].keys() == SEEN_BY_ALL | {"body_points", "max_body_points", "owners"}
    assert play.state(ana)["characters"]["hero"]["armor_value"] == 6
    assert [b"a traitor" in heard(play, seat) for seat in ("gm", ana, ben)] == [True, False, False]
    assert [b"my diary" in heard(play, seat) for seat in ("gm", ana, ben)] == [True, True, False]


def test_an_npc_shows_its_faces_and_its_state_but_no_numbers(play, ana):
    play.character("thug", npc=True, armor="kevlar-vest")
    play.do("roll", character="thug", skill="dexterity", rolls="3 4")
    assert (play.log(seat=ana)[0]["faces"], "modifiers" in play.log(seat=ana)[0]) == ([3, 4], False)
    assert play.modifiers() == {"Kevlar Vest": -1}

    play.do("damage", target="thug", amount=30)
    assert play.update(ana)["patch"]["characters"]["thug"].keys() == {"wound_state", "conditions"}
    assert ("lost" in play.log(seat=ana)[0], play.log()[0]["lost"]) == (False, 12)
    assert play.state(ana)["characters"]["thug"].keys() == SEEN_BY_ALL


def test_a_mask_holds_in_state_log_and_refusals_and_old_entries_keep_it(play, ana):
    play.character("boss", name="Realname", mask="Stranger", npc=True)
    play.set("boss", name="Realname II")
    play.do("attack", attacker="boss", target="hero")
    with pytest.raises(Exception, match="Stranger is not yours"):
        play.do("damage", by=ana, target="boss", amount=1)
    assert b"Realname" not in heard(play, ana)

    play.set("boss", mask=None)
    assert play.update(ana)["patch"] == {"characters": {"boss": {"name": "Realname II"}}}
    assert "Realname" not in str(play.welcome(ana)["log"])


def test_a_hidden_thing_leaves_no_trace_until_it_is_revealed(play, ana):
    play.character(
        "sniper",
        npc=True,
        hidden=True,
        weapons=["automatic-rifle"],
        attributes={"instincts": 5},
        skills={"firearms": 3},
    )
    play.do("landmate.create", id="suit", model="guges")
    play.do("landmate.board", character="sniper", landmate="suit")
    play.do("combat.start", combatants=["hero", "sniper"])
    assert play.state(ana)["combat"] == {"round": 1, "segment": 1, "order": ["hero"]}

    play.do(
        "attack",
        attacker="sniper",
        target="hero",
        weapon="automatic-rifle",
        label="from the sniper",
        rolls="5 5 5, 1 1 1 1 1 1 4",
    )
    (entry,) = play.log(seat=ana)
    assert (entry["text"], "faces" in entry) == ("Hero is hit for 10 damage and is stunned.", False)
    play.set("combat", order=["hero", "sniper"], turn="hero")
    play.set("combat", turn="sniper")
    play.set("suit", pilot="sniper")
    play.do("undo")
    assert b"niper" not in heard(play, ana) + heard(play, "spectator")

    play.set("combat", turn="sniper")
    play.set("sniper", hidden=False)
    patch = play.update(ana)["patch"]
    assert patch["combat"] == {"order": ["hero", "sniper"], "turn": "sniper"}
    assert patch["landmates"] == {"suit": {"pilot": "sniper"}}


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("attack", {"attacker": "hero", "target": "x"}),
        ("attack", {"attacker": "x", "target": "hero"}),
        ("damage", {"target": "x", "amount": 1}),
        ("roll", {"character": "x", "skill": "dodge"}),
        ("character.take", {"character": "x"}),
        ("landmate.board", {"character": "hero", "landmate": "x"}),
    ],
)
@pytest.mark.parametrize("create", [("character.create", {"name": "X"}), ("landmate.create", {"model": "guges"})])
def test_a_hidden_thing_is_refused_exactly_like_a_missing_one(play, ana, op, args, create):
    with pytest.raises(NotFound) as missing:
        play.do(op, by=ana, **args)
    play.do(create[0], id="x", hidden=True, **create[1])
    with pytest.raises(NotFound) as hidden:
        play.do(op, by=ana, **args)
    assert str(hidden.value) == str(missing.value)


@pytest.mark.parametrize(
    ("visibility", "sees"), [("public", [1, 1, 1, 1]), ("gm", [1, 1, 0, 0]), ("blind", [1, 0, 0, 0])]
)
def test_who_sees_a_roll(play, ana, ben, visibility, sees):
    result = play.do("roll", by=ana, character="hero", skill="dodge", difficulty=2, visibility=visibility, label="mark")
    assert [b"mark" in heard(play, seat) for seat in ("gm", ana, ben, "spectator")] == sees
    assert (result == {}) == (visibility == "blind")


def test_a_landmate_can_conceal_its_hit_points_from_all_but_its_pilot(play, ana, ben):
    play.do("landmate.create", id="suit", model="guges", concealed=True)
    play.do("landmate.board", by=ana, character="hero", landmate="suit")
    assert play.update(ana)["patch"]["landmates"]["suit"]["hit_points"] == 65
    play.do("damage", target="suit", amount=45)
    assert play.state(ben)["landmates"]["suit"] == {
        "id": "suit",
        "name": "GUGES",
        "status": "operational",
        "pilot": "hero",
    }
    assert "lost" not in play.log(seat=ben)[0]

    play.do("landmate.leave", by=ana, character="hero")
    assert play.update(ana)["patch"]["landmates"]["suit"]["hit_points"] is None


def test_only_its_player_sees_a_prompts_question(play, ana, ben):
    play.do("character.update", character="hero", reactions="ask")
    play.character("thug", npc=True)
    play.do("attack", attacker="thug", target="hero")
    (mine,), (theirs,) = (play.state(seat)["prompts"].values() for seat in (ana, ben))
    assert (mine.keys() - theirs.keys(), "pending" in mine) == ({"text", "choices"}, False)


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("damage", {"target": "pilot", "amount": 50}),
        ("override", {"target": "thug", "field": "job"}),
        ("override", {"target": "thug", "field": "conditions.high.modifiers", "value": [{"dice": 1}]}),
    ],
)
def test_a_label_stays_with_those_who_see_all_that_the_command_is_about(play, ana, op, args):
    play.character("pilot", npc=True, hidden=True)
    play.character("thug", npc=True)
    play.do("landmate.create", id="suit", model="guges")
    play.set("suit", pilot="pilot")
    play.do("condition.add", character="thug", condition="high", modifiers=[{"source": "Stimulant", "dice": 3}])

    play.do(op, label="mark", **args)

    assert [b"mark" in heard(play, seat) for seat in ("gm", ana)] == [True, False]
    assert play.state(ana)["characters"]["thug"]["conditions"] == {"high": {"name": "High"}}
    assert b"Stimulant" not in heard(play, ana)


@pytest.mark.parametrize("visibility", ["gm", "blind"])
def test_a_secret_rolls_complication_changes_nothing_that_others_see(play, ana, visibility):
    play.set("hero", traits={"injury": 1})
    play.do("roll", by=ana, character="hero", skill="dexterity", visibility=visibility, rolls="3 3, 1 6")
    assert play.update("spectator") is None


def test_nobody_joins_under_a_name_that_is_taken(play, ana):
    assert [play.seat(play.join(name)).name for name in ("gm", "ANA", "Ana")] == ["gm (2)", "ANA (2)", "Ana (3)"]
