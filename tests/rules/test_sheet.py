import pytest

from d6table_rules.values.refusal import Refusal, Unconfirmed


@pytest.fixture
def ana(play):
    seat = play.join("Ana")
    play.character("ann", template="cop", owners=[seat])
    play.character("bob", attributes={"instincts": 6})
    play.do("landmate.create", id="suit", model="guges")
    return seat


def details(play, by):
    return [(each["heading"], each["text"]) for each in play.ask("sheet", by=by, character="ann")["details"]]


SCENES = {
    "at ease": lambda play: None,
    "half a clip": lambda play: play.set("ann", weapons__handgun__ammo=3, weapons__club__drawn=False),
    "prone": lambda play: play.do("condition.add", character="ann", condition="prone"),
    "thrown": lambda play: [play.do("condition.add", character="ann", condition=id) for id in ("prone", "thrown")],
    "dying": lambda play: play.set("ann", body_points=0),
    "dead": lambda play: play.set("ann", wound_state="dead"),
    "piloting": lambda play: play.do("landmate.board", character="ann", landmate="suit"),
    "another's turn": lambda play: play.do("combat.start", combatants=["ann", "bob"]),
}


@pytest.mark.parametrize("scene", SCENES)
def test_a_button_is_greyed_out_exactly_when_its_command_is_refused(play, ana, scene):
    SCENES[scene](play)
    ann, drawn = play["ann"], play.table.chance.public.drawn

    buttons = play.ask("sheet", by=ana, character="ann")["buttons"]

    assert play.table.chance.public.drawn == drawn
    presses = [
        ("combat.aim", {}),
        ("character.release", {}),
        ("combat.stand", {}) if "prone" in ann.conditions else ("condition.add", {"condition": "prone"}),
        ("landmate.leave", {}) if ann.landmate else ("landmate.board", {"landmate": buttons["landmate"]}),
    ]
    for key, held in ann.weapons.items():
        presses += [(op, {"weapon": key}) for op in ("weapon.reload", "weapon.drop" if held.drawn else "weapon.draw")]
    for op, args in presses:
        said = buttons["refused_for_weapons"][args["weapon"]] if "weapon" in args else buttons["refused"]
        try:
            play.warnings(op, by=ana, character="ann", **args)
            reason = None
        except Refusal as refusal:
            reason = str(refusal)
        assert said.get(op) == reason
    assert ("attack" in buttons["refused"]) == (scene in ("dying", "dead"))


def test_attack_is_greyed_out_once_every_declared_action_is_used(play, ana):
    play.do("combat.start", combatants=["ann", "bob"])
    play.do("attack", attacker="bob", target="ann", weapon="brawling", faces=[2, 2, 2])

    assert "attack" not in play.ask("sheet", character="ann")["buttons"]["refused"]
    assert "has used all 1 declared action" in play.ask("sheet", character="bob")["buttons"]["refused"]["attack"]


def test_first_aid_needs_a_kit(play, ana):
    assert "heal.first_aid" not in play.ask("sheet", character="ann")["buttons"]["refused"]
    assert "heal.first_aid" in play.ask("sheet", character="bob")["buttons"]["refused"]


@pytest.mark.parametrize("fields", [{"hidden": True}, {"hit_points": 0}, {"owners": ["gm"]}], ids=str)
def test_a_landmate_that_cannot_be_boarded_is_not_offered(play, ana, fields):
    play.set("suit", **fields)

    assert "landmate" not in play.ask("sheet", by=ana, character="ann")["buttons"]


def test_the_sheet_tells_what_is_used_and_what_is_coming(play, ana):
    play.do("trait.use", by=ana, character="ann", trait="contacts")
    play.do("condition.add", character="ann", condition="afraid", seconds=120)

    assert details(play, ana) == [("Uses left", "Contacts 0 of 1"), ("Coming", "Afraid ends in 2 minutes")]


def test_a_robots_sheet_has_its_kind_its_perks_and_their_armour(play):
    play.do("module.set", module="robots", on=True)
    play.character("ann")
    play.set("ann", character_points=200)
    play.do("robot.build", character="ann", perks=["armor:ballistic", "armor:ballistic", "hardened-armor:impact"])

    assert play.ask("sheet", character="ann")["kind"] == "Robot"
    shown = details(play, "gm")
    assert [text for heading, text in shown if heading == "Armour"] == ["+6 ballistic", "+3 impact, hardened"]
    assert sum(heading == "Perks" for heading, _ in shown) == 2


def test_saving_settings_logs_only_what_changed(play, ana):
    form = {field: getattr(play["ann"], field) for field in ("name", "notes", "reactions", "points_prompt", "rest")}

    play.do("character.update", by=ana, character="ann", **form | {"notes": "Owes Bob."})
    assert [entry["text"] for entry in play.log()] == ["Ann changes their notes."]

    play.do("character.update", by=ana, character="ann", **form | {"notes": "Owes Bob."})
    assert play.log() == []


def test_release_asks_first(play, ana):
    with pytest.raises(Unconfirmed, match="any player may then take them"):
        play.do("character.release", by=ana, character="ann", agreed=[])
