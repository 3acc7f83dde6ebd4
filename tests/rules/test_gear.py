import pytest

from d6table_rules.model.records import Landmate
from d6table_rules.values.refusal import AgainstRules, Forbidden, NotFound

PRICES = """
    portable-phone 100 secure-communicator 1000 portable-decrypter 5000 wide-range-scanner 500 scrambler 750
    portable-translator 1500 personal-computer 1000 goggles 250 food-rations 10 tent 150 water-filtration-unit 100
    grenade 100 plastic-explosive 300 mine 250 grappling-line 75 handcuffs 30 backpack 40 sniffer 500 first-aid-kit 50
    flight-rig 100000 kevlar-vest 1000 full-body-armor 10000 gasium-armor 25000 civilian-powered-armor 15000 orc 75000
"""
SALARIES = {
    "government": "mail-room 25 low-bureaucrat 25 committee-member 35 committee-head 65 department-head 70",
    "fbi": "prospect 25 rookie 30 detective 35 chief-officer 45 team-leader 75",
    "research": "intern 20 researcher 30 lead-researcher 40 field-head 50 chief-scientist 75",
    "police": "patrol 25 detective 30 swat 35 eswat 40 eswat-leader 60",
}


def figures(text):
    words = text.split()
    return dict(zip(words[::2], map(int, words[1::2]), strict=True))


def pool(play, skill, *situation):
    odds = play.ask("odds.check", character="ann", skill=skill, situation=situation, difficulty=2)
    return odds["dice"], odds["boosts"]


@pytest.fixture
def ana(play):
    seat = play.join("Ana")
    play.character("ann", owners=[seat], money=200_000)
    play.set("ann", character_points=0)
    return seat


@pytest.mark.parametrize(("item", "price"), figures(PRICES).items())
def test_prices(play, ana, item, price):
    play.do("shop.buy", character="ann", item=item)

    assert play["ann"].money == 200_000 - price
    assert item in play["ann"].gear | play["ann"].stowed_armor


def test_each_kind_of_ware_arrives_in_its_own_way(play, ana):
    for item, count in (("handgun", 2), ("hesh", 2), ("first-aid-kit", 1), ("guges", 1)):
        play.do("shop.buy", by=ana, character="ann", item=item, count=count)

    ann, (suit,) = play["ann"], play.table.state.all(Landmate)
    assert {key: (gun.ammo, gun.drawn) for key, gun in ann.weapons.items()} == dict.fromkeys(
        ("handgun", "handgun-2"), (12, False)
    )
    assert (ann.gear, suit.owners, ann.money) == ({"hesh": 100, "first-aid-kit": 2}, (ana,), 78_850)


@pytest.mark.parametrize(
    ("args", "refusal", "rule"),
    [
        ({"item": "guges-d"}, AgainstRules, r"costs \$600,000"),
        ({"item": "guges-d", "price": 1}, Forbidden, "Only the GM"),
        ({"item": "handgn"}, NotFound, "Did you mean 'handgun'"),
        ({"item": "leather", "count": 2}, AgainstRules, "a second Leather"),
    ],
)
def test_the_shop_refuses(play, ana, args, refusal, rule):
    with pytest.raises(refusal, match=rule):
        play.do("shop.buy", by=ana, character="ann", **args)


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("shop.buy", {"item": "tent"}),
        ("implant.install", {"implant": "nerve-amp"}),
        ("character.advance", {"skill": "law"}),
    ],
)
def test_the_dead_do_no_errands(play, ana, op, args):
    play.set("ann", wound_state="dead")

    with pytest.raises(AgainstRules, match="dead, and in no state"):
        play.do(op, by=ana, character="ann", **args)


def test_the_gm_gives_even_to_the_overdrawn(play, ana):
    play.set("ann", money=-5)

    play.do("shop.buy", character="ann", item="tent", price=0)

    assert (play["ann"].money, play["ann"].gear) == (-5, {"tent": 1})


def test_handing_over_moves_things_as_they_are_and_only_the_two_know(play, ana):
    ben, cat = play.join("Ben"), play.join("Cat")
    play.character("bob", owners=[ben], money=0)
    for item in ("handgun", "leather", "hesh"):
        play.do("shop.buy", character="ann", item=item, price=0)
    play.set("ann", weapons__handgun__ammo=5, stowed_armor__leather=4)

    for what in ({"item": "handgun"}, {"item": "leather"}, {"item": "hesh", "count": 20}, {"money": 700}):
        play.do("gear.give", by=ana, character="ann", to="bob", **what)
        assert (len(play.log(seat=ben)), play.log(seat=cat)) == (1, [])

    ann, bob = play["ann"], play["bob"]
    assert (ann.weapons, ann.stowed_armor, ann.gear, ann.money) == ({}, {}, {"hesh": 30}, 199_300)
    assert (bob.weapons["handgun"].ammo, bob.stowed_armor, bob.gear, bob.money) == (
        5,
        {"leather": 4},
        {"hesh": 20},
        700,
    )


@pytest.mark.parametrize("what", [{"money": 200_001}, {"item": "tent"}, {"item": "handgun"}])
def test_nobody_gives_what_they_lack(play, ana, what):
    with pytest.raises(AgainstRules):
        play.do("gear.give", by=ana, character="ann", to=play.character("bob"), **what)


@pytest.mark.parametrize(("theirs", "worn", "carried"), [(2, 4, 2), (5, 5, 4)])
def test_a_gift_of_armour_tells_the_giver_nothing_of_what_the_taker_has(play, ana, theirs, worn, carried):
    play.character("spy", npc=True, armor="leather", armor_value=theirs, money=10**12)
    play.set("ann", stowed_armor__leather=4)

    play.do("gear.give", by=ana, character="ann", to="spy", item="leather")
    play.do("gear.give", by=ana, character="ann", to="spy", money=1)

    assert (play["spy"].armor_value, play["spy"].stowed_armor) == (worn, {"leather": carried})


def test_new_armour_replaces_worn_armour_but_not_whole_armour(play):
    play.character("ann", armor="leather", armor_value=1)

    play.do("shop.buy", character="ann", item="leather")

    assert play["ann"].armor_value == 6
    with pytest.raises(AgainstRules, match="second"):
        play.do("shop.buy", character="ann", item="leather")


@pytest.mark.parametrize(
    ("armor", "value", "pools"),
    [
        ("leather", 6, {"dodge": (3, 0)}),
        ("kevlar-vest", 18, {"dodge": (2, 0), "dexterity": (2, 0), "search": (3, 0)}),
        ("full-body-armor", 22, {"dodge": (1, 0), "search": (2, 0), "tracking": (2, 0), "lifting": (3, 0)}),
        ("gasium-armor", 25, {"lifting": (3, 1), "dodge": (3, 1), "swimming": (3, 1), "law": (3, 0)}),
        (
            "civilian-powered-armor",
            18,
            {"strength": (4, 1), "jumping": (5, 1), "dodge": (3, 0), "computer-ops": (3, 1)},
        ),
        ("orc", 30, {"strength": (5, 1), "jumping": (7, 0), "dodge": (3, 0), "search": (3, 1)}),
    ],
)
def test_armour(play, armor, value, pools):
    play.character("ann", armor=armor)

    assert (play["ann"].armor_value, {skill: pool(play, skill) for skill in pools}) == (value, pools)


@pytest.mark.parametrize(("armor", "values"), [("civilian-powered-armor", (14, 10, 6)), ("orc", (23, 16, 9))])
def test_powered_armour_loses_a_die_at_each_threshold_and_locks_at_nothing(play, armor, values):
    play.character("ann", armor=armor)

    for lost, value in enumerate(values):
        play.set("ann", armor_value=value + 1)
        assert pool(play, "law")[0] == 3 - lost
        play.set("ann", armor_value=value)
        assert pool(play, "law")[0] == 2 - lost

    play.set("ann", armor_value=0)
    with pytest.raises(AgainstRules, match="locked up"):
        play.do("attack", attacker="ann", target=play.character("bob"))
    play.do("armor.wear", character="ann")
    assert play["ann"].stowed_armor == {armor: 0}


def test_gasium_runs_eight_hours_and_recharges_in_five_minutes(play):
    play.character("ann", armor="gasium-armor")
    seen = []

    for op, args in (
        *(("clock.advance", {"seconds": 8 * 3600 - 1}), ("clock.advance", {"seconds": 1})),
        *(("armor.recharge", {"character": "ann"}), ("clock.advance", {"minutes": 5})),
    ):
        play.do(op, **args)
        seen.append(pool(play, "dodge"))

    assert seen == [(3, 1), (2, 0), (2, 0), (3, 1)]


def test_armour_keeps_its_wear_and_stacks_on_a_full_body(play):
    ben = play.join()
    play.character("ann", type="full-cyborg", armor="kevlar-vest")
    play.do("damage", target="ann", amount=44)

    play.do("armor.wear", character="ann")
    assert (play["ann"].armor_value, play["ann"].stowed_armor) == (25, {"kevlar-vest": 17})
    play.do("armor.wear", character="ann", armor="kevlar-vest")
    assert play["ann"].armor_value == 42
    assert [entry["text"] for entry in play.log(seat=ben)] == ["Ann changes armour."]


@pytest.mark.parametrize(
    ("item", "roll", "dice", "difficulty"),
    [
        ("tent", {"skill": "survival", "situation": ["shelter"], "difficulty": 1}, 4, 2),
        ("grappling-line", {"skill": "climbing", "difficulty": 1}, 4, 2),
        ("portable-decrypter", {"skill": "computer-ops:decryption", "gear": "portable-decrypter"}, 3, None),
        ("portable-translator", {"skill": "language:french", "gear": "portable-translator"}, 3, None),
        ("portable-phone", {"dice": "3D", "gear": "portable-phone", "task": "tap"}, 3, 2),
        ("secure-communicator", {"dice": "3D", "gear": "secure-communicator", "task": "tap"}, 3, 4),
        ("scrambler", {"dice": "3D", "gear": "portable-phone", "task": "tap", "situation": ["scrambled"]}, 3, 4),
        ("handcuffs", {"skill": "strength", "gear": "handcuffs", "task": "break"}, 3, 6),
        ("mine", {"dice": "3D", "gear": "mine", "task": "spot"}, 3, 4),
        ("sniffer", {"dice": "3D", "gear": "sniffer", "task": "use"}, 3, 1),
    ],
)
def test_gear_in_a_roll(play, item, roll, dice, difficulty):
    play.character("ann", attributes={"knowledge": 1})
    play.do("shop.buy", character="ann", item=item)

    assert play.do("roll", character="ann", rolls="3" * dice, **roll).get("difficulty") == difficulty


@pytest.mark.parametrize("track", SALARIES)
def test_a_twelfth_of_a_salary_comes_each_month(play, track):
    ranks = figures(SALARIES[track])
    for rank in ranks:
        play.character(rank, job=f"{track}-{rank}", money=0)

    play.do("clock.advance", days=89)

    assert {rank: play[rank].money for rank in ranks} == {rank: 2 * (k * 1000 // 12) for rank, k in ranks.items()}


def test_the_months_statement_is_private_and_the_dead_have_none(play, ana):
    ben = play.join("Ben")
    play.set("ann", job="fbi-rookie", debt=400)
    play.set(play.character("bob", job="fbi-rookie", money=0), wound_state="dead")

    play.do("clock.advance", months=1)

    statement = "Ann ends the month with $202,100: salary +$2,500, repayment \N{MINUS SIGN}$400."
    assert play.log("money", ana)[0]["text"] == statement
    assert (play.log("money", ben), play["bob"].money, play["ann"].debt) == ([], 0, 0)


@pytest.mark.parametrize(
    ("faces", "after"),
    [
        pytest.param("3333222", (0, 30, "disabled"), id="under 3 + 2 does nothing"),
        pytest.param("3333322", (5, 31, "operational"), id="5 HP and 1 AV"),
        pytest.param("3333333", (15, 33, "operational"), id="as much again per EV"),
    ],
)
def test_a_shift_of_landmate_repair(play, faces, after):
    play.character("ann", skills={"mechanics": 7})
    play.do("landmate.create", id="suit", model="guges")
    play.set("suit", hit_points=0, armor_value=30)

    play.do("landmate.repair", character="ann", landmate="suit", rolls=faces)

    assert (play["suit"].hit_points, play["suit"].armor_value, play["suit"].status) == after
    play.do("clock.advance", hours=7)
    with pytest.raises(AgainstRules, match="another 1 hour"):
        play.do("landmate.repair", character="ann", landmate="suit")
    play.do("clock.advance", hours=1)
    play.set("suit", hit_points=64, armor_value=34)
    play.do("landmate.repair", character="ann", landmate="suit", rolls="3333333")
    assert (play["suit"].hit_points, play["suit"].armor_value) == (65, 35)


def test_only_those_who_can_see_its_figures_are_told_that_a_landmate_is_whole(play, ana):
    play.do("landmate.create", id="suit", model="guges", concealed=True)

    with pytest.raises(AgainstRules, match="needs no repair"):
        play.do("landmate.repair", character="ann", landmate="suit")
    play.do("landmate.repair", by=ana, character="ann", landmate="suit")


def test_repairs_take_a_mechanic_who_is_awake_and_something_left_to_mend(play):
    play.character("ann", armor="orc", armor_value=1)
    play.do("landmate.create", id="suit", model="guges")
    play.set("suit", status="destroyed")
    play.set("ann", body_points=0)

    with pytest.raises(AgainstRules, match="past repair"):
        play.do("landmate.repair", character="ann", landmate="suit")
    with pytest.raises(AgainstRules, match="no state for repairs"):
        play.do("armor.repair", character="ann")


def test_armour_repair(play):
    play.character("ann", armor="orc", armor_value=25, skills={"mechanics": 7})

    play.do("armor.repair", character="ann", rolls="3333333")

    assert play["ann"].armor_value == 28
