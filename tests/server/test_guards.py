"""A command from a screen does what its sender saw and agreed to, or nothing."""

import pytest

from d6table_rules.values.refusal import Stale, Unconfirmed
from d6table_server.table.history import KEPT
from d6table_server.table.registry import COMMANDS


@pytest.fixture
def mina(play):
    """Her Ann leads a fight, ahead of two hidden foes and Bob."""
    seat = play.join("Mina")
    for id, instincts in {"ann": 6, "shade": 5, "ghost": 4, "bob": 3}.items():
        play.character(id)
        play.set(id, attributes__instincts=instincts, hidden=instincts in (4, 5))
    play.set("ann", owners=[seat], points_prompt="never")
    play.do("combat.start", combatants=["ann", "shade", "ghost", "bob"])
    return seat


def whole_round(play):
    for _ in range(4):
        play.do("combat.next")


def another_fight(play):
    play.do("combat.end")
    play.do("combat.start", combatants=["ann", "shade", "ghost", "bob"])


def acted_for_her(play):
    play.do("attack", attacker="ann", target="bob", weapon="brawling", actions=3)


def turn_and_back(play):
    play.do("combat.next")
    play.do("undo")


def long_absence(play):
    for _ in range(KEPT + 1):
        play.do("chat", text="…")


@pytest.mark.parametrize("meanwhile", [whole_round, another_fight, acted_for_her, turn_and_back, long_absence])
def test_a_late_action_is_refused_though_it_is_her_turn(play, mina, meanwhile):
    seen = play.table.seq
    meanwhile(play)
    before = play.state()
    assert before["combat"]["turn"] == "ann"

    with pytest.raises(Stale):
        play.do("attack", by=mina, seen=seen, attacker="ann", target="bob", weapon="brawling")

    assert play.state() == before


def test_a_late_command_is_refused_once_the_clock_has_moved(play):
    seen = play.table.seq
    play.do("clock.advance", seen=seen, days=1)

    with pytest.raises(Stale):
        play.do("clock.advance", seen=seen, days=1)


def test_what_leaves_the_turn_alone_makes_nothing_stale(play, mina):
    seen = play.table.seq
    play.do("chat", text="Hurry up.")
    play.do("damage", target="bob", amount=1)
    play.do("attack", by=mina, seen=seen, attacker="ann", target="bob", weapon="brawling")

    play.do("combat.next", by=mina, seen=seen)

    assert play.state()["combat"]["turn"] == "shade"


def test_a_refusal_does_not_tell_that_one_hidden_turn_has_followed_another(play, mina):
    play.do("combat.next")
    seen = play.table.seq
    play.do("combat.next")

    assert play.do("roll", by=mina, seen=seen, dice="2D")["faces"]


def test_talk_notes_and_overrides_arrive_however_late(play, mina):
    seen = play.table.seq
    whole_round(play)

    play.do("chat", by=mina, seen=seen, text="Back.")
    play.do("character.update", by=mina, seen=seen, character="ann", notes="Owes Bob.")
    play.do("override", seen=seen, target="ann", field="chi", value=3)

    assert (play["ann"].notes, play["ann"].chi) == ("Owes Bob.", 3)


def test_nothing_that_spends_an_action_or_a_turn_is_timeless():
    spending = [
        op for op, rule in COMMANDS.items() if op.startswith("combat.") or "actions" in rule.args.__struct_fields__
    ]

    # An answer names its prompt, which is its moment.
    assert [op for op in spending if COMMANDS[op].timeless] == ["prompt.answer"]


def test_a_screen_must_agree_to_the_very_price_that_is_charged(play):
    seat = play.join()
    play.set(play.character("ann"), owners=[seat], money=5000)
    buy = {"by": seat, "character": "ann", "item": "handgun"}
    shown = play.warnings("shop.buy", **buy)
    play.do("content.load", toml="[weapons.handgun]\ncost = 4000")

    with pytest.raises(Unconfirmed, match=r"\$4,000") as refused:
        play.do("shop.buy", agreed=shown, **buy)
    assert play["ann"].money == 5000
    play.do("shop.buy", agreed=refused.value.warnings, **buy)

    assert play["ann"].money == 1000


def test_neither_a_program_nor_a_gm_who_can_undo_it_is_asked(play):
    seat = play.join()
    play.set(play.character("ann"), owners=[seat], money=5000)

    play.do("shop.buy", by=seat, character="ann", item="handgun")
    play.do("shop.buy", agreed=[], character="ann", item="handgun")

    assert len(play["ann"].weapons) == 2
    with pytest.raises(Unconfirmed):
        play.do("undo", agreed=[])
