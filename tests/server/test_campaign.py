"""What holds for every module: the switch, overrides, who sees what, and files in and out."""

import json
from pathlib import Path

import msgspec
import pytest

from d6table_rules.engine.modules import MODULES
from d6table_rules.engine.pages import module_kinds
from d6table_rules.model.records import KINDS
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound
from d6table_server.table.commands.exporting import all_records, opening
from d6table_server.table.importing import Importer
from d6table_server.table.registry import COMMANDS
from support.campaign import SECRETS, THIRTEEN, buttons
from support.chaos import staged
from support.formats import holds
from support.play import Play


@pytest.fixture
def campaign():
    return staged(0, modules=True)


def kept(play):
    return {kind.collection: play.table.state.all(kind) for kind in module_kinds().values()}


def test_there_are_thirteen_and_all_start_off(play):
    listed = play.ask("modules", by="spectator")["modules"]
    assert (len(THIRTEEN), any(each["on"] for each in listed), "modules" in play.state()) == (13, False, False)
    with pytest.raises(Forbidden):
        play.do("module.set", by=play.join(), module="fame")
    with pytest.raises(NotFound, match="Did you mean 'robots'"):
        play.do("module.set", module="robot")


@pytest.mark.parametrize("op", [op for op, rule in COMMANDS.items() if rule.module])
def test_a_command_is_refused_while_its_module_is_off(play, op):
    if (own := COMMANDS[op].module) in THIRTEEN:
        play.do("module.set", module=next(each for each in THIRTEEN if each != own))
    with pytest.raises(AgainstRules, match="the GM can switch on"):
        play.do(op)


def test_switching_off_loses_nothing_and_leaves_the_plain_game(campaign):
    play, _ = campaign
    play.do("sustain.set", character="adept", effect="enrage")
    before, check = kept(play), {"character": "adept", "skill": "command", "difficulty": 3, "context": None}
    assert {each["source"] for each in play.ask("odds.check", **check)["modifiers"]} == {"Sustaining Enrage"}
    for module in THIRTEEN:
        play.do("module.set", module=module, on=False)
    assert (play.ask("odds.check", **check)["modifiers"], kept(play)) == ([], before)
    play.do("damage", target="unit", amount=5, kinds=["poison"])
    assert play["unit"].body_points == 35
    play.do("undo")
    for module in THIRTEEN:
        play.do("module.set", module=module)
    assert kept(play) == before


def test_a_table_whose_modules_are_off_again_plays_as_one_that_never_had_any():
    def evening(play):
        play.character("ada", template="cop", owners=[play.join()], reactions="auto")
        play.character("bo", template="soldier", npc=True, reactions="auto")
        logs = []
        for op, args in (
            ("roll", {"character": "ada", "skill": "search", "difficulty": 9}),
            ("attack", {"attacker": "bo", "target": "ada", "weapon": "brawling"}),
            ("shop.buy", {"character": "ada", "item": "knife"}),
            ("clock.advance", {"months": 2}),
        ):
            play.do(op, **args)
            logs += [entry | {"seq": 0} for entry in play.log()]
        return logs, play["ada"], play["bo"]

    once = Play()
    for on in (True, False):
        for module in THIRTEEN:
            once.do("module.set", module=module, on=on)
    assert evening(once) == evening(Play())


def test_an_override_reaches_a_page_and_only_those_who_read_that_field(campaign):
    play, seats = campaign
    owner, other = seats[3], seats[4]
    play.do("override", target="harmony", field="adept.points", value=3)
    assert play.state(owner)["modules"]["harmony"]["adept"]["points"] == 3
    assert "harmony points from 20 to 3" in play.log(seat=owner)[0]["text"]
    assert play.update(other) is None

    play.do("override", target="alignment", field="adept.sinner", value=60)
    assert play.log(seat=owner) == []
    assert "blackguard" not in play.state(owner)["modules"]["alignment"]["adept"]["within_reach"]
    play.do("override", target="alignment", field="unit.saint", value=20)
    assert play.update(other) is None


@pytest.mark.parametrize(
    ("target", "field", "value", "refusal"),
    [
        ("karma", "nobody.spent", 1, NotFound),
        ("karma", "adept.spend", 1, Invalid),
        ("karma", "adept.spent", -1, Invalid),
        ("tricks", "adept.known", ["juggling"], NotFound),
        ("factions", "nothing.fund", 1, NotFound),
        ("settings", "idle_cp", 101, Invalid),
    ],
)
def test_a_wrong_override_changes_nothing(campaign, target, field, value, refusal):
    play, _ = campaign
    before = kept(play)
    with pytest.raises(refusal):
        play.do("override", target=target, field=field, value=value)
    assert kept(play) == before


def test_a_thing_keeps_an_id_that_a_module_has_for_a_collection(play):
    play.character("base")
    play.do("module.set", module="base")
    play.set("base", money=7)
    assert play["base"].money == 7


def test_no_secret_is_in_any_state_history_panel_or_file_of_a_player(campaign):
    play, seats = campaign
    play.do("fame.recognise", character="adept", observer="boss")
    play.do("title.set", character="adept", title="kind", faction="eswat")
    play.do("tag.set", character="adept", tag="receptive")
    everything = msgspec.msgpack.encode([play.state(), [each.log_for("gm") for each in play.table.unstored]])
    assert all(secret in everything for secret in SECRETS)
    for seat in seats:
        own = [each["id"] for each in play.state(seat)["characters"].values() if seat in each.get("owners", ())]
        seen = [
            play.welcome(seat),
            play.ask("modules", by=seat),
            [each.update_for(seat) for each in play.table.unstored],
        ]
        seen += [
            play.ask("module.panel", by=seat, module=id, character=each) for id in MODULES for each in (None, *own)
        ]
        seen += [json.loads(play.ask("character.export", by=seat, character=each)["json"]) for each in own]
        assert not any(secret in msgspec.msgpack.encode(seen) for secret in SECRETS)


def test_a_panel_offers_a_spectator_nothing_and_a_player_none_of_the_gms_commands(campaign):
    play, seats = campaign
    for module in MODULES:
        assert buttons(play, "spectator", module, None) == []
        assert all(COMMANDS[each["op"]].who != "gm" for each in buttons(play, seats[3], module, "adept"))
    with pytest.raises(Forbidden):
        play.ask("module.panel", by=seats[4], module="tricks", character="adept")


def test_a_characters_pages_go_with_them_into_a_file_and_an_encounter_and_off_the_table(campaign):
    play, _ = campaign
    imported = play.do("character.import", json=play.ask("character.export", character="adept")["json"])["id"]
    saved = play.do("encounter.save", name="Again", things=["adept"], clear=True)["id"]
    deployed = play.do("encounter.deploy", encounter=saved)["ids"]["adept"]
    shown = play.state()["modules"]
    assert not any("adept" in json.dumps(shown[each]) for each in ("tricks", "alignment", "factions", "karma"))
    for collection in ("tricks", "alignment", "mutants", "backgrounds", "fame", "karma", "harmony", "particulars"):
        assert shown[collection][imported] == shown[collection][deployed]
    assert (shown["alignment"][imported]["sinner"], len(shown["tricks"][imported]["known"])) == (100, 30)


def test_an_export_holds_every_modules_records_and_a_tampered_one_is_refused(campaign):
    play, _ = campaign
    text = opening("test", 0, all_records(play.table.state))
    state = Importer(text.splitlines()).state
    assert {kind.collection: state.all(kind) for kind in module_kinds().values()} == kept(play)
    assert state.modules == tuple(sorted(THIRTEEN))
    with pytest.raises(Invalid, match="no trick 'juggling'"):
        Importer(text.replace('"snaaaake"', '"juggling"').splitlines())


def test_a_relation_is_overridden_with_its_ids_in_either_order(campaign):
    play, _ = campaign
    play.do("override", target="world", field="relations.iran china", value="opposed")
    play.do("mission.end", tier=1, employer="china")
    assert play.state()["modules"]["fame"]["adept"]["points"]["iran"] == -1


def test_what_the_modules_stored_in_format_1_still_opens_whole():
    """The file has a record of every kind that they keep, and an open roll."""
    lines = (Path(__file__).parent / "format-1/campaign.jsonl").read_text().splitlines()
    play = Play()
    play.table.state = state = Importer(lines).state
    stored = [each for each in map(json.loads, lines) if each["type"] == "record"]
    for line in stored:
        now = json.loads(msgspec.json.encode(state.get(KINDS[line["collection"]], line["record"]["id"])))
        assert holds(now, line["record"])
    play.do("karma.reroll", character="adept")
    play.do("clock.advance", months=1)
