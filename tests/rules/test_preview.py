"""A preview says what the command would, changes nothing, and gives nothing away."""

import itertools

import pytest

from d6table_rules.values.refusal import Forbidden, Invalid, Refusal
from d6table_server.table.commands import preview
from d6table_server.table.registry import QUERIES
from support.chaos import SECRETS, Chaos, staged


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Each look at the clock takes a tenth of a millisecond."""
    monkeypatch.setattr(preview, "thread_time", itertools.count(step=1e-4).__next__)


def refused(play, op, options, by="gm", **args):
    return play.ask("preview.options", by=by, op=op, args=args, options=options)["refused"]


def outcome(send, op, by, args):
    try:
        send(op, by=by, **args)
    except Refusal as refusal:
        return str(refusal)
    return None


@pytest.mark.parametrize("seed", range(3))
def test_a_preview_agrees_with_its_command_in_a_random_game(seed):
    play, seats = staged(seed, modules=seed > 0)
    chaos, foreseen = Chaos(play, seats, seed), 0
    for _ in range(700):
        by, op, args = chaos.next()
        if op in QUERIES or by == "spectator" or "faces" in str(args):
            continue
        before = {kind: dict(records) for kind, records in play.table.state.maps.items() if records}
        drawn = play.table.chance.public.drawn
        said = outcome(play.warnings, op, by, args)
        assert {kind: records for kind, records in play.table.state.maps.items() if records} == before
        assert play.table.chance.public.drawn == drawn
        told = [each for each in SECRETS if each in (said or "").encode() and each not in str(args).encode()]
        assert by == "gm" or not told

        done = outcome(play.do, op, by, args)
        # Only a limit that depends on the dice, or on the clock going on afterwards, cannot be foreseen.
        assert done == said or (said is None and "limit" in done), (op, args)
        foreseen += said is not None
    assert foreseen > 100


def test_a_rule_is_followed_past_picking_up_its_dice(play):
    with pytest.raises(Invalid, match="either an amount or dice"):
        play.warnings("damage", target=play.character("ann"))


@pytest.mark.table
def test_a_menus_refused_options_come_with_their_reasons(play):
    play.character("ann")
    for id in ("sound", "wreck"):
        play.do("landmate.create", id=id, name=id.title(), model="guges")
    play.set("wreck", status="destroyed")

    reasons = refused(play, "landmate.board", {"landmate": ["sound", "wreck"]}, character="ann")

    assert reasons == {
        "landmate": {"wreck": outcome(play.do, "landmate.board", "gm", {"character": "ann", "landmate": "wreck"})}
    }


@pytest.mark.parametrize("ticked", [[], ["ann"], ["ann", "bob", "cat"], ["bob", "ann", "cat"]])
@pytest.mark.table
def test_only_the_entry_at_fault_in_a_list_is_blamed(play, ticked):
    ana = play.join()
    play.do("module.set", module="alternates")
    for id in ("ann", "bob", "cat"):
        play.character(id, owners=[ana] * (id != "cat"))
    play.do("override", target="alternates", field="ann.busy", value=False)
    play.do("override", target="alternates", field="bob.busy", value=True)

    options = list(dict.fromkeys([*ticked, "ann", "bob", "cat"]))
    assert list(refused(play, "combat.start", {"combatants": options}, combatants=ticked)["combatants"]) == ["bob"]


@pytest.mark.table
def test_no_option_is_blamed_for_what_is_wrong_elsewhere(play):
    play.character("ann", money=0)
    options = {"item": ["handgun", "knife"]}

    assert list(refused(play, "shop.buy", options, character="ann")["item"]) == ["handgun", "knife"]
    assert refused(play, "shop.buy", options, character="nobody") == {"item": {}}
    assert refused(play, "shop.buy", options) == {"item": {}}


@pytest.mark.table
def test_a_hidden_option_is_refused_as_a_missing_one_is(play):
    ana = play.join()
    play.character("ann", owners=[ana])
    play.character("bob")

    def ask():
        return refused(play, "heal.first_aid", {"patient": ["bob", "lurker"]}, by=ana, character="ann")

    missing = ask()
    play.character("lurker", npc=True, hidden=True)

    assert ask() == missing
    assert "lurker" in missing["patient"]
    with pytest.raises(Forbidden):
        refused(play, "remove", {"target": ["lurker"]}, by=ana)


@pytest.mark.table
def test_the_fields_share_the_time_and_the_rest_go_untried(play, monkeypatch):
    monkeypatch.setattr(preview, "BUDGET_SECONDS", 10.5e-4)
    names = [f"no-such-{number}" for number in range(200)]

    reasons = refused(play, "roll", {"skill": names, "gear": names}, character=play.character("ann"), skill="dodge")

    assert [len(each) for each in reasons.values()] == [5, 5]
