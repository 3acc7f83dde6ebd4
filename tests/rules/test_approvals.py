"""Purchases that need the GM's approval."""

import pytest
from msgspec.structs import replace

from d6table_rules.model.records import Landmate
from d6table_rules.values.refusal import AgainstRules, Forbidden, NotFound

RICH = 10**8
BODY = {"strength": 1, "dexterity": 1, "constitution": 1, "armor": 5, "body_points": 5, "jump": -1}
GOODS = {"gasium-armor", "orc", "combat-landmate", "guges-p", "guges-d", "tank"}
BODIES = {"standard-combat-borg", "advanced-combat-borg"}
ORDERS = [
    *(("shop.buy", {"item": id}) for id in sorted(GOODS)),
    *(("implant.install", {"implant": id}) for id in sorted(BODIES)),
    ("part.install", {"part": "full-body", "ratings": BODY}),
]


@pytest.fixture
def ana(play):
    seat = play.join("Ana")
    play.character("ann", owners=[seat], money=RICH)
    return seat


def ask_for(play, seat, item):
    play.do("shop.buy", by=seat, character="ann", item=item)
    return list(play["ann"].purchases)[-1]


def test_nothing_else_needs_approval(play, ana):
    for query, restricted in (("shop.offers", GOODS), ("clinic.offers", BODIES)):
        offers = play.ask(query, by=ana, character="ann")["offers"]
        assert {id for id, each in offers.items() if each.get("restricted")} == restricted


@pytest.mark.parametrize(("op", "args"), ORDERS)
def test_asking_changes_nothing_until_the_gm_approves(play, ana, op, args):
    ben, before = play.join("Ben"), play["ann"]

    assert play.do(op, by=ana, character="ann", **args) == {"waiting": True}

    assert (replace(play["ann"], purchases={}), play.table.state.all(Landmate), play.log(seat=ben)) == (before, [], [])
    assert ["purchases" in play.state(seat)["characters"]["ann"] for seat in ("gm", ana, ben)] == [True, True, False]
    ((id, purchase),) = play["ann"].purchases.items()
    with pytest.raises(Forbidden):
        play.do("shop.approve", by=ana, character="ann", purchase=id)
    play.do("shop.approve", character="ann", purchase=id)
    assert (play["ann"].money, play["ann"].purchases) == (RICH - purchase.price, {})
    assert play["ann"].stowed_armor or play["ann"].parts or play.table.state.all(Landmate)[0].owners == (ana,)


@pytest.mark.parametrize(
    ("by_the_gm", "told"), [(True, "Ann may not buy ORC."), (False, "Ann no longer asks to buy ORC.")]
)
def test_a_purchase_is_declined_or_withdrawn_alone_and_once(play, ana, by_the_gm, told):
    orc, suit = ask_for(play, ana, "orc"), ask_for(play, ana, "guges-p")
    with pytest.raises(AgainstRules, match="already"):
        ask_for(play, ana, "orc")

    play.do("shop.decline", by="gm" if by_the_gm else ana, character="ann", purchase=orc)

    assert (play.log(seat=ana)[0]["text"], list(play["ann"].purchases), play["ann"].money) == (told, [suit], RICH)
    with pytest.raises(NotFound, match="answered already"):
        play.do("shop.approve", character="ann", purchase=orc)


@pytest.mark.parametrize(("op", "args"), ORDERS)
def test_a_dead_characters_purchase_can_only_be_declined(play, ana, op, args):
    play.do(op, by=ana, character="ann", **args)
    (id,) = play["ann"].purchases
    play.do("override", target="ann", field="wound_state", value="dead")

    with pytest.raises(AgainstRules, match="Ann is dead"):
        play.do("shop.approve", character="ann", purchase=id)

    play.do("shop.decline", character="ann", purchase=id)
    assert (play["ann"].money, play["ann"].purchases) == (RICH, {})


def test_approval_charges_no_more_than_was_agreed_unless_the_gm_names_it(play, ana):
    orc = ask_for(play, ana, "orc")
    play.do("module.set", module="harmony")
    play.do("goods.set", item="orc", index=2)

    with pytest.raises(AgainstRules, match=r"cost \$75,000 when Ann asked, and costs \$150,000 now"):
        play.do("shop.approve", character="ann", purchase=orc)
    play.do("shop.approve", character="ann", purchase=orc, price=100_000)

    assert play["ann"].money == RICH - 100_000


def test_a_faction_is_no_way_round_the_gm(play, ana):
    play.do("module.set", module="factions")
    play.do("faction.create", id="crows", name="The Crows", leaders=["ann"])

    with pytest.raises(AgainstRules, match="needs the GM's approval"):
        play.do("faction.ask", by=ana, character="ann", faction="crows", advantage="buy-sell", item="orc")
