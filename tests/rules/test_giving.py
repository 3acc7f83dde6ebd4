"""Giving, discarding and selling."""

import contextlib
import random
from collections import Counter

import pytest

from d6table_rules.catalog.rulebook import rulebook
from d6table_rules.model.records import Landmate
from d6table_rules.values.refusal import AgainstRules, Forbidden, Unconfirmed

NAMES = ("ann", "bob", "cat")


@pytest.fixture
def ana(play):
    seat = play.join("Ana")
    play.character("ann", owners=[seat], money=10**7)
    return seat


def things(character):
    """Each with its wear or its rounds, whether it is worn, carried or spare."""
    found = Counter(character.gear) + Counter(money=character.money)
    found.update((each.model, each.ammo) for each in character.weapons.values())
    found.update(character.stowed_armor.items())
    found.update((id, value) for id, values in character.spare_armor.items() for value in values)
    found.update([(character.armor, character.armor_value)] if character.armor else [])
    return found


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.table
def test_giving_and_changing_armour_conserve_things(play, seed):
    chance, moved = random.Random(seed), Counter()
    for wear, id in enumerate(NAMES):
        play.character(id, weapons=["handgun", "handgun", "knife"], armor="kevlar-vest", armor_value=18 - wear)
        play.set(id, stowed_armor__leather=wear + 1, weapons__handgun__ammo=wear)
    everything = sum((things(play[id]) for id in NAMES), Counter())

    for _ in range(150):
        giver, taker = chance.sample(NAMES, 2)
        item = chance.choice([*play[giver].weapons, *play[giver].gear, "leather", "kevlar-vest"])
        count, had = chance.choice([1, 1, 2, 3]), things(play[giver]).total()
        with contextlib.suppress(AgainstRules):
            play.do("armor.wear", character=taker, armor=chance.choice([None, "leather", "kevlar-vest"]))
        with contextlib.suppress(AgainstRules):
            play.do("gear.give", character=giver, to=taker, item=item, count=count)
            assert things(play[giver]).total() == had - count
            moved[item.split("-")[0], count > 1] += 1
        assert sum((things(play[id]) for id in NAMES), Counter()) == everything

    assert {("handgun", True), ("kevlar", False), ("leather", False)} <= moved.keys()


@pytest.mark.parametrize(
    ("op", "args", "warning"),
    [
        ("gear.give", {"item": "tent", "to": "spy"}, "Ann gives Tent to A stranger, and cannot take it back."),
        ("gear.give", {"money": 5, "to": "spy"}, "Ann gives $5 to A stranger, and cannot take it back."),
        ("gear.give", {"item": "tent"}, "Ann loses Tent for good, and nobody gets it."),
        ("gear.discard", {"item": "tent", "count": 2}, "Ann loses 2 x Tent for good, and nobody gets it."),
        ("shop.sell", {"item": "tent", "count": 2}, "Ann sells 2 x Tent for $150."),
    ],
)
def test_parting_with_anything_asks_first(play, ana, op, args, warning):
    play.character("spy", npc=True, mask="A stranger")
    play.set("ann", gear__tent=2)

    with pytest.raises(Unconfirmed) as asked:
        play.do(op, by=ana, agreed=[], character="ann", **args)

    assert asked.value.warnings == [warning]


@pytest.mark.table
def test_everything_sells_for_half_its_price(play, ana):
    catalog = rulebook()
    for id, ware in (catalog.weapons | catalog.armor | catalog.ammunition | catalog.gear | catalog.landmates).items():
        before = things(play["ann"])
        play.do("shop.buy", character="ann", item=id, price=0)
        suits = play.table.state.all(Landmate)
        what = {"landmate": suits[0].id} if suits else {"item": id, "count": play["ann"].gear.get(id, 1)}

        play.do("shop.sell", by=ana, character="ann", **what)

        assert (things(play["ann"]), play.table.state.all(Landmate)) == (before + Counter(money=ware.cost // 2), []), id


def test_only_the_gm_names_a_price(play, ana):
    play.set("ann", gear__tent=1, money=0)

    with pytest.raises(Forbidden, match="Only the GM"):
        play.do("shop.sell", by=ana, character="ann", item="tent", price=999)
    play.do("shop.sell", character="ann", item="tent", price=999)

    assert play["ann"].money == 999


def test_cheap_goods_cannot_be_bought_and_sold_at_a_profit(play, ana):
    play.do("module.set", module="harmony")
    play.do("goods.set", item="handgun", index=0.1)

    play.do("shop.buy", by=ana, character="ann", item="handgun")
    play.do("shop.sell", by=ana, character="ann", item="handgun")

    assert play["ann"].money == 10**7 - 40 + 20


@pytest.mark.parametrize(
    ("owned", "changes", "why"),
    [(False, {}, "not Ann's to sell"), (True, {"pilot": "ann"}, "empty"), (True, {"hit_points": 0}, "operational")],
)
def test_a_landmate_is_sold_only_by_its_owner_and_in_working_order(play, ana, owned, changes, why):
    play.do("landmate.create", id="suit", model="guges", owners=[ana] * owned)
    play.set("suit", **changes)

    with pytest.raises(AgainstRules, match=why):
        play.do("shop.sell", by=ana, character="ann", landmate="suit")


def borrow(play, item):
    play.do("module.set", module="factions")
    play.do("faction.create", id="crows", name="The Crows", leaders=["ann"])
    play.do("faction.set", faction="crows", ratings={"resources": 1})
    play.do("faction.ask", character="ann", faction="crows", advantage="requisition", item=item, rolls="5")


@pytest.mark.parametrize("item", ["handgun", "guges"])
def test_what_a_faction_has_lent_is_not_for_sale(play, ana, item):
    borrow(play, item)
    what = {"item": item} if item == "handgun" else {"landmate": play.table.state.all(Landmate)[0].id}

    with pytest.raises(AgainstRules, match="only on loan"):
        play.do("shop.sell", by=ana, character="ann", **what)


def test_a_lent_landmate_is_not_sold_by_the_players_other_character(play, ana):
    borrow(play, "guges")
    play.character("amy", owners=[ana])
    (lent,) = play.table.state.all(Landmate)

    with pytest.raises(AgainstRules, match="only on loan"):
        play.do("shop.sell", by=ana, character="amy", landmate=lent.id)


def test_a_loan_does_not_stop_the_sale_of_other_landmates(play, ana):
    borrow(play, "guges")
    ben = play.join("Ben")
    play.character("bob", owners=[ben])
    play.character("amy", owners=[ana])
    play.do("landmate.create", id="his", model="guges", owners=[ben])
    play.do("landmate.create", id="hers", model="guges", owners=[ana])

    play.do("shop.sell", by=ben, character="bob", landmate="his")
    play.do("shop.sell", by=ana, character="amy", landmate="hers")

    assert len(play.table.state.all(Landmate)) == 1


def test_a_player_gives_away_their_own_gun_but_not_a_lent_one(play, ana):
    borrow(play, "handgun")
    play.character("cal")
    play.do("shop.buy", character="ann", item="handgun", price=0)

    play.do("gear.give", by=ana, character="ann", to="cal", item="handgun")

    with pytest.raises(AgainstRules, match="only on loan"):
        play.do("gear.give", by=ana, character="ann", to="cal", item="handgun-2")


@pytest.mark.parametrize("by_the_gm", [True, False], ids=["the GM hands it over", "a player throws it away"])
def test_a_lent_item_can_still_be_lost(play, ana, by_the_gm):
    borrow(play, "handgun")
    to = {"to": play.character("cal")} if by_the_gm else {}

    play.do("gear.give", by="gm" if by_the_gm else ana, character="ann", item="handgun", **to)

    assert play["ann"].weapons == {}


def test_a_landmate_is_not_sold_from_under_an_attack(play, ana):
    ben = play.join("Ben")
    play.character("bob", owners=[ben], weapons=["handgun"])
    play.do("landmate.create", id="suit", model="guges", owners=[ana])
    play.do("attack", by=ben, attacker="bob", target="suit", weapon="handgun", distance=5, rolls="222")

    with pytest.raises(AgainstRules, match="must be settled first"):
        play.do("shop.sell", by=ana, character="ann", landmate="suit")
