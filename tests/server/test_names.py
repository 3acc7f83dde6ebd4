"""Nobody passes for someone else, and players can tell apart all that they see."""

import pytest

from d6table_rules.values.refusal import Invalid

LIKE_THE_GM = [
    *("gm", "G M", "G.M.", "[GM]", "GM\u200b", "G\u200dM", "\ufeffGM", "GM\u3164", "GM\u2800", "GM\ufe0f", "G\u00adM"),
    *(
        "GM\U000e0020",
        "\uff27\uff2d",
        "\U0001d406\U0001d40c",
        "G\u041c",
        "\u050c\u039c",
        "\u13c0\u13b7",
        "\u0262\u1d0d",
    ),
    *("G\u0301M", "Grn", "GM\0"),
]


def in_sight(play):
    state = play.state("spectator")
    return [each["name"] for kind in ("characters", "landmates", "cover") for each in state[kind].values()]


@pytest.mark.parametrize("name", LIKE_THE_GM, ids=ascii)
def test_a_name_that_looks_like_the_gms_is_numbered_wherever_it_is_given(play, name):
    seat = play.join(name)
    granted = play.do("seat.grant", user="u", name=name, digest="0" * 64)["seat"]
    made = play.do("character.create", by=seat, name=name, template="cop")["id"]
    play.do("character.update", by=seat, character=play.character("kim", owners=[seat]), name=name)

    names = [each.name for each in (play.seat(seat), play.seat(granted), play[made], play["kim"])]
    assert [each[-4:] for each in names] == [" (2)", " (3)"] * 2


@pytest.mark.parametrize("name", ["\u200b", "\u3164 \u2800", "\u200d", "\ufe0f"], ids=ascii)
def test_a_name_that_draws_nothing_is_refused(play, name):
    with pytest.raises(Invalid, match="can be seen"):
        play.join(name)


def test_a_name_cannot_turn_the_text_around(play):
    assert play.seat(play.join("\u202eMG")).name == "MG"


def test_names_in_any_script_are_kept_as_typed(play):
    persian, scientist = "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627", "\U0001f469\u200d\U0001f52c"
    names = ["Ana", "Anna", "Zoë", "Дима", "かな", "がな", "明", persian, scientist, "☃"]
    assert [play.seat(play.join(name)).name for name in names] == names


def test_a_mask_is_numbered_however_its_bearer_comes_into_sight(play):
    play.do("squad.create", id="cell", name="Zealot", mask="Dock worker", count=2)
    play.character("boss", npc=True, mask="Dock worker")
    play.do("landmate.create", model="guges", mask="Dock worker")
    play.set(play.character("spy", npc=True), mask="Dock worker")
    play.do("encounter.save", id="more", name="More", things=["cell-2"])
    play.do("encounter.deploy", encounter="more")
    assert sorted(in_sight(play)) == ["Dock worker", *(f"Dock worker ({number})" for number in range(2, 7))]
    assert play.log(seat="spectator")[0]["text"] == "Dock worker (6) enters the scene."


@pytest.mark.parametrize("deployed", [False, True])
def test_neither_a_number_nor_an_id_tells_how_many_are_hidden(play, deployed):
    members = play.do("squad.create", name="Zealot", mask="Dock worker", count=5, hidden=not deployed)["members"]
    if deployed:
        play.do("encounter.save", id="cell", name="Cell", things=members, clear=True)
        members = list(play.do("encounter.deploy", encounter="cell", hidden=True)["ids"].values())
    for id in (members[4], members[2]):
        play.set(id, hidden=False)
    assert (play[members[4]].mask, play[members[2]].mask) == ("Dock worker", "Dock worker (2)")
    assert "-" not in "".join(play.state("spectator")["characters"])


def test_taking_a_secret_name_does_not_tell_a_player_of_it(play):
    play.character("sniper", npc=True, hidden=True)
    play.character("boss", npc=True, mask="Stranger")
    for name in ("Sniper", "Boss", "Stranger"):
        play.do("character.create", by=play.join(), name=name, template="cop")
    assert in_sight(play) == ["Stranger", "Sniper", "Boss", "Stranger (2)"]
