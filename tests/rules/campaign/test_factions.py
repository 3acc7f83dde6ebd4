import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound

ANN = {"character": "ann", "faction": "crows"}


@pytest.fixture
def ann(play):
    play.do("module.set", module="factions")
    seat = play.join("Ann")
    play.character("ann", owners=[seat], money=100_000)
    play.do("faction.create", id="crows", name="The Crows", leaders=["ann"])
    return seat


def rate(play, **ratings):
    play.do("faction.set", faction="crows", ratings={id.replace("_", "-"): dice for id, dice in ratings.items()})


def crows(play):
    return play.state()["modules"]["factions"]["crows"]


def approve(play, **args):
    (id,) = play.state()["modules"]["petitions"]
    return play.do("petition.approve", petition=id, **args)


@pytest.mark.parametrize(
    ("attribute", "skill"),
    [
        ("personnel", "recruitment"),
        ("intelligence", "recruitment"),
        ("resources", "income"),
        ("area", "growth"),
        ("clout", "politics"),
        ("strength", "brass"),
    ],
)
@pytest.mark.parametrize(("rolls", "reached"), [("4 5 63 2 4", 4), ("4 5 63 2 3", 3)])
def test_increasing_an_attribute(play, ann, attribute, skill, rolls, reached):
    rate(play, **{attribute: 3, skill: 5})

    play.do("faction.act", by=ann, **ANN, action="increase-attribute", attribute=attribute, rolls=rolls)

    assert (crows(play)["ratings"][attribute], crows(play)["actions"]) == (reached, 0)


@pytest.mark.parametrize(("others", "rolls", "share", "fund"), [(1, "4 1 62 5", 1_500, 0), (2, "4 1 1 2", 333, 1)])
def test_income_is_split_among_leaders(play, ann, others, rolls, share, fund):
    rate(play, income=4)
    for number in range(others):
        play.do("faction.member", faction="crows", character=play.character(f"boss-{number}", money=0), role="leader")

    play.do("faction.act", by=ann, **ANN, action="create-income", rolls=rolls)

    assert (play["ann"].money, play["boss-0"].money, crows(play)["fund"]) == (100_000 + share, share, fund)


def test_donations_buy_income(play, ann):
    rate(play, income=2)

    play.do("faction.donate", by=ann, **ANN, money=70_000)

    assert (crows(play)["ratings"]["income"], crows(play)["fund"], play["ann"].money) == (3, 10_000, 30_000)


def test_goods_are_given_at_a_value_the_gm_approves(play, ann):
    play.do("shop.buy", character="ann", item="handgun", count=2)

    assert play.do("faction.donate", by=ann, **ANN, item="handgun", count=2, money=300) == {"waiting": True}
    assert crows(play)["fund"] == 0
    approve(play)
    assert (crows(play)["fund"], play["ann"].weapons) == (300, {})


def test_magic_and_training(play, ann):
    rate(play, resources=4)
    play.set("ann", character_points=9)

    play.do("faction.act", by=ann, **ANN, action="increase-magic", rolls="61 3 65 1")
    assert crows(play)["credit"] == 4
    play.do("faction.train", by=ann, **ANN, skill="magic")
    assert (crows(play)["ratings"]["magic"], crows(play)["credit"], play["ann"].character_points) == (1, 0, 4)
    play.do("faction.train", by=ann, **ANN, skill="brass")
    assert (crows(play)["ratings"]["brass"], play["ann"].character_points) == (2, 0)


def test_found_goods_are_sold_at_street_price_for_the_month(play, ann):
    play.do("goods.set", item="tent", availability=10, index=2)
    with pytest.raises(AgainstRules, match="availability 10"):
        play.do("shop.buy", by=ann, character="ann", item="tent")

    play.do("faction.act", by=ann, **ANN, action="find-goods", rolls="64")
    play.do("shop.buy", by=ann, character="ann", item="tent")

    assert play["ann"].money == 99_700
    with pytest.raises(AgainstRules, match="at street price"):
        play.do("faction.ask", by=ann, **ANN, advantage="buy-sell", item="tent")
    rate(play, intelligence=3)
    with pytest.raises(AgainstRules, match="no actions left"):
        play.do("faction.act", by=ann, **ANN, action="find-goods")
    assert "faction.act" not in str(play.ask("module.panel", by=ann, module="factions", character="ann"))
    play.do("clock.advance", months=1)
    assert (crows(play)["goods"], crows(play)["actions"]) == (0, 3)


@pytest.mark.parametrize(("index", "paid_back"), [(3, 150), (0.5, 75)])
def test_trade_is_at_list_price_and_makes_no_profit(play, ann, index, paid_back):
    play.do("goods.set", item="tent", index=index)

    play.do("faction.ask", by=ann, **ANN, advantage="buy-sell", item="tent")
    play.do("faction.ask", by=ann, **ANN, advantage="buy-sell", item="tent", sell=True)
    approve(play)

    assert (play["ann"].money, play["ann"].gear) == (99_850 + paid_back, {})


@pytest.mark.parametrize(
    ("resources", "lifestyle"),
    [
        (1, "squatter"),
        (2, "squatter"),
        (3, "low"),
        (4, "low"),
        (5, "middle"),
        (6, "middle"),
        (7, "high"),
        (8, "high"),
        (9, "luxury"),
        (12, "luxury"),
    ],
)
def test_lifestyle(play, ann, resources, lifestyle):
    rate(play, resources=resources)

    assert play.do("faction.ask", by=ann, **ANN, advantage="lifestyle") == {"lifestyle": lifestyle}
    assert play.do("lifestyle.set", character="ann", lifestyle=lifestyle) == {"rent": 0}


@pytest.mark.parametrize(
    ("asked", "rating", "named", "tn"),
    [
        ({"advantage": "bail-out"}, "clout", 5, 5),
        ({"advantage": "bail-out", "rival_gang": True}, "strength", 5, 5),
        ({"advantage": "backup"}, "personnel", None, 4),
        ({"advantage": "backup"}, "personnel", 8, 8),
        ({"advantage": "find-work"}, "public_opinion", 3, 3),
        ({"advantage": "answer-questions"}, "personnel", 5, 5),
        ({"advantage": "requisition", "item": "tent"}, "resources", None, 4),
        ({"advantage": "safehouse"}, "area", None, 4),
        ({"advantage": "safehouse", "where": "same-continent"}, "area", None, 6),
        ({"advantage": "safehouse", "where": "another-continent"}, "area", None, 8),
        ({"advantage": "safehouse", "where": "remote"}, "area", None, 12),
    ],
)
def test_advantages_are_rolled_once_approved(play, ann, asked, rating, named, tn):
    rate(play, intelligence=5, **{rating: 2})

    assert play.do("faction.ask", by=ann, **ANN, **asked, rolls="") == {"waiting": True}
    assert approve(play, tn=named, rolls="661 2") == {"successes": 1}
    assert play.log("roll", ann)[0]["tn"] == tn


def test_the_gm_reads_what_is_asked_and_initiation_is_posted(play, ann):
    play.do("faction.ask", by=ann, **ANN, advantage="bail-out", rival_gang=True, tn=2)
    assert "against a rival gang from The Crows, suggesting TN 2" in play.log()[0]["text"]
    rate(play, magic=2)
    play.do("faction.ask", **ANN, advantage="group-initiation")
    assert "up to grade 2" in play.log("faction", ann)[0]["text"]


def test_a_safehouse_lasts_the_month(play, ann):
    rate(play, area=6)

    play.do("faction.ask", **ANN, advantage="safehouse", rolls="4 4 4 4 4 4")

    assert play.do("lifestyle.set", character="ann", lifestyle="luxury") == {"rent": 0}
    play.do("clock.advance", months=1)
    assert (play["ann"].money, play.do("lifestyle.set", character="ann", lifestyle="low")) == (100_000, {"rent": 1_000})


def test_a_loan_is_returned_and_never_sold_or_given(play, ann):
    play.do("faction.ask", **ANN, advantage="requisition", item="handgun", rolls="4")

    with pytest.raises(AgainstRules, match="only on loan"):
        play.do("faction.ask", by=ann, **ANN, advantage="buy-sell", item="handgun", sell=True)
    with pytest.raises(AgainstRules, match="only on loan"):
        play.do("faction.donate", by=ann, **ANN, item="handgun", money=500)
    play.do("faction.return", by=ann, **ANN, item="handgun")
    assert (play["ann"].weapons, crows(play)["loans"]) == ({}, [])


@pytest.mark.parametrize(
    ("op", "args", "refusal", "reason"),
    [
        ("faction.ask", {"advantage": "requisition", "item": "grenade"}, AgainstRules, "neither consumables"),
        ("faction.ask", {"advantage": "requisition", "item": "slugs"}, AgainstRules, "neither consumables"),
        ("faction.ask", {"advantage": "requisition", "item": "muscle-lacing"}, AgainstRules, "nor implants"),
        ("faction.ask", {"advantage": "requisition"}, Invalid, "Choose an item"),
        ("faction.ask", {"advantage": "safehouse", "tn": 2}, Forbidden, "Only the GM"),
        ("faction.ask", {"advantage": "answer-questions", "tn": 2}, AgainstRules, "above TN 1"),
        ("faction.ask", {"advantage": "group-initiation"}, AgainstRules, "no Magic"),
        ("faction.ask", {"advantage": "buy-sell", "item": "tent", "sell": True}, AgainstRules, "has 0"),
        ("faction.act", {"action": "increase-attribute"}, Invalid, "Choose an attribute"),
        ("faction.donate", {"money": 100_001}, AgainstRules, r"has \$100,000"),
        ("faction.train", {"skill": "magic"}, AgainstRules, "costs 9 Character Points, and Ann has 5"),
        ("faction.return", {"item": "tent"}, AgainstRules, "has not lent"),
    ],
)
def test_refusals(play, ann, op, args, refusal, reason):
    with pytest.raises(refusal, match=reason):
        play.do(op, by=ann, **ANN, **args)


def test_only_leaders_act_and_attributes_have_a_floor(play, ann):
    play.do("faction.member", **ANN, role="member")

    with pytest.raises(AgainstRules, match="Only a leader"):
        play.do("faction.act", by=ann, **ANN, action="find-goods")
    for value in (0, None):
        with pytest.raises(Invalid, match="at least 1"):
            play.do("override", target="factions", field="crows.ratings.area", value=value)


@pytest.mark.table
def test_only_members_know_of_it(play, ann):
    bob = play.join("Bob")
    play.do("faction.member", faction="crows", character=play.character("bob", owners=[bob]))
    assert "crows" in play.state(bob)["modules"]["factions"]
    play.do("faction.member", faction="crows", character="bob", role="none")

    play.do("faction.act", by=ann, **ANN, action="create-income", rolls="5")

    for seat in (bob, "spectator"):
        seen = play.update(seat), play.state(seat), play.ask("modules", by=seat)
        assert "crows" not in f"{seen} {play.ask('module.panel', by=seat, module='factions')}".lower()
    with pytest.raises(NotFound, match="no such faction"):
        play.do("faction.donate", by=bob, character="bob", faction="crows", money=1)


def test_a_member_who_is_hidden_is_not_shown(play, ann):
    play.do("faction.member", faction="crows", character=play.character("mole", npc=True))
    play.set("mole", hidden=True)

    assert "mole" not in f"{play.state(ann)} {play.ask('module.panel', by=ann, module='factions')}".lower()
