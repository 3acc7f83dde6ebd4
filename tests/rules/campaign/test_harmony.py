"""Harmony Points: earning them, paying karma with them, and cashing them in."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden


@pytest.fixture
def ana(play):
    """Her Kim has 1 KP and $10,000."""
    seat = play.join("Ana")
    play.do("module.set", module="harmony")
    play.character("kim", owners=[seat], money=10_000)
    return seat


def award(play, points=1, reason="participates", **args):
    play.do("harmony.award", character="kim", reason=reason, points=points, **args)


def held(play):
    """Unspent karma, its maximum, and Harmony."""
    blocks = [
        each for id in ("any", "harmony") for each in play.ask("module.panel", module=id, character="kim")["blocks"]
    ]
    figures = {each["name"]: each for block in blocks for each in block.get("figures", ())}
    return figures["Karma pool"]["value"], figures["Karma pool"]["of"], figures["Harmony Points"]["value"]


def roll(play, rolls):
    play.do("roll.tn", character="kim", skill="strength", tn=4, rolls=rolls)


def cash(play, points, into, **args):
    play.do("harmony.cash", character="kim", points=points, into=into, **args)


def test_some_reasons_count_once_and_others_repeat(play, ana):
    for reason in ("backstory", "restraint", "restraint"):
        award(play, reason=reason)

    with pytest.raises(AgainstRules, match="only once"):
        award(play, reason="backstory")
    with pytest.raises(Forbidden):
        award(play, by=ana)
    assert held(play) == (1, 1, 3)


def test_rerolls_take_karma_and_then_harmony(play, ana):
    award(play, 4)
    roll(play, "222")
    for _ in range(2):
        play.do("karma.reroll", by=ana, character="kim", rolls="222")

    with pytest.raises(AgainstRules, match="costs 3 KP, and Kim has 0 KP and 2 Harmony"):
        play.do("karma.reroll", by=ana, character="kim", rolls="")
    assert held(play) == (0, 1, 2)
    play.do("session.start")
    assert held(play) == (1, 1, 2)


def test_five_pay_for_a_burn(play, ana):
    award(play, 5)
    roll(play, "521")
    assert [each["id"] for each in play.ask("roll.chances", character="kim")["choices"]] == [
        "reroll",
        "burn",
        "burn-harmony",
    ]
    with pytest.raises(AgainstRules, match="each is 5 Harmony Points"):
        play.do("karma.burn", character="kim", harmony=4)

    assert play.do("karma.burn", by=ana, character="kim", harmony=5)["successes"] == 2
    assert held(play) == (1, 1, 0)


def test_they_can_go_before_karma(play, ana):
    award(play)
    roll(play, "111")

    play.do("karma.avert", by=ana, character="kim", harmony=1)

    assert held(play) == (1, 1, 0)


def test_they_pay_for_nothing_while_off(play, ana):
    award(play, 3)
    play.do("module.set", module="gambling")
    play.do("module.set", module="harmony", on=False)
    roll(play, "222")

    with pytest.raises(AgainstRules, match="costs 1 Harmony, and Kim has 1 KP and 0 Harmony"):
        play.do("karma.reroll", character="kim", harmony=1)
    play.do("module.set", module="harmony")
    assert held(play) == (1, 1, 3)


def test_cashing_in_is_the_gms_option(play, ana):
    award(play, 2)
    with pytest.raises(AgainstRules, match="unless the GM allows it"):
        cash(play, 1, "money", by=ana)
    play.set("settings", harmony_cash=True)
    with pytest.raises(AgainstRules, match="has 2 Harmony Points"):
        cash(play, 3, "money", by=ana)

    cash(play, 2, "money", by=ana)

    assert (play["kim"].money, held(play)[2]) == (12_000, 0)


def test_up_to_half_comes_off_one_purchase(play, ana):
    award(play, 6)
    play.set("settings", harmony_cash=True)
    cash(play, 5, "price")
    with pytest.raises(AgainstRules, match="50%"):
        cash(play, 1, "price")
    assert play.ask("shop.prices", character="kim")["prices"]["handgun"]["price"] == 200

    play.do("shop.buy", by=ana, character="kim", item="handgun")
    assert [each["source"] for each in play.log("gear")[0]["modifiers"]] == ["Harmony: price -50%"]
    play.do("shop.buy", by=ana, character="kim", item="handgun")

    assert play["kim"].money == 10_000 - 200 - 400


def test_they_bring_one_rare_purchase_within_reach(play, ana):
    award(play, 2)
    play.set("settings", harmony_cash=True)
    play.do("goods.set", item="handgun", availability=10)
    cash(play, 2, "availability")

    play.do("shop.buy", by=ana, character="kim", item="handgun")

    with pytest.raises(AgainstRules, match="availability 10"):
        play.do("shop.buy", by=ana, character="kim", item="handgun")
    assert list(play["kim"].weapons) == ["handgun"]
