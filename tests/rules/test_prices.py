"""The price that is listed is the price that is warned of, and the money that is taken."""

import re

import pytest

from d6table_rules.catalog.rulebook import rulebook
from d6table_rules.values.refusal import AgainstRules, Unconfirmed

RICH = 10**8
BODY = {"strength": 1, "dexterity": 1, "constitution": 1, "armor": 5, "body_points": 5, "jump": -1}
FITTED = ("civilian-optics", "standard-aural", "decrypter", "civilian-arm", "blood-filter", "muscle-lacing")


def money_in(pattern, warnings):
    found = re.search(rf"{pattern} \$([\d,]+)", " ".join(warnings))
    return int(found[1].replace(",", "")) if found else 0


def books(play):
    return play["ann"].money, sum(play.ask("sheet", character="ann")["monthly"].values())


def buy(play, seat, op, **args):
    """The price and the change in upkeep, once it is shown that they were warned of and agreed to."""
    warnings, before = play.warnings(op, by=seat, character="ann", **args), books(play)
    with pytest.raises(Unconfirmed):
        play.do(op, by=seat, agreed=[], character="ann", **args)
    play.do(op, by=seat, agreed=warnings, character="ann", **args)
    for id in play["ann"].purchases:
        assert books(play) == before
        play.do("shop.approve", character="ann", purchase=id)

    taken = tuple(was - now for was, now in zip(before, books(play), strict=True))
    assert taken == (money_in("costs", warnings), money_in("rises by", warnings) - money_in("falls by", warnings))
    return taken


def ann(play, *fitted, **args):
    seat = play.join("Ana")
    play.character("ann", owners=[seat], money=RICH, **args)
    for id in fitted:
        play.do("implant.install", character="ann", implant=id, price=0)
    return seat


@pytest.fixture(params=["human", "with implants", "full cyborg", "on the street"])
def ana(play, request):
    if request.param == "full cyborg":
        return ann(play, type="full-cyborg")
    seat = ann(play, *(() if request.param == "human" else FITTED))
    if request.param == "on the street":
        play.do("module.set", module="harmony")
        for item in ("handgun", "orc", "muscle-lacing", "combat-optics", "cyber-arm", "full-body"):
            play.do("goods.set", item=item, index=1.5)
    return seat


def put_back(play, seq):
    for _ in range(play.table.seq - seq):
        play.do("undo")


@pytest.mark.parametrize(
    ("query", "op", "name"), [("shop.offers", "shop.buy", "item"), ("clinic.offers", "implant.install", "implant")]
)
@pytest.mark.table
def test_every_offer_is_what_happens(play, ana, query, op, name):
    offers = play.ask(query, by=ana, character="ann")["offers"]
    assert len(offers) > 40

    for id, offer in offers.items():
        args, seq = {name: id} | ({"housing": offer["housing"]} if "housing" in offer else {}), play.table.seq
        if "refused" in offer:
            with pytest.raises(AgainstRules, match=re.escape(offer["refused"])):
                play.do(op, by=ana, character="ann", **args)
        else:
            assert buy(play, ana, op, **args) == (offer["price"], offer.get("upkeep", 0)), id
            assert play.table.seq - seq == 1 + offer.get("restricted", False), id
        put_back(play, seq)


@pytest.mark.table
def test_every_rating_of_a_part_adds_the_price_that_is_listed_beside_it(play, ana):
    for part in play.ask("clinic.offers", by=ana, character="ann")["parts"]:
        if "full-body" in play["ann"].parts and part["part"] != "full-body":
            continue
        lowest = {each["rating"]: each["choices"][0]["value"] for each in part["ratings"]}
        for each in part["ratings"]:
            rest = set()
            for choice in each["choices"]:
                seq, ratings = play.table.seq, lowest | {each["rating"]: choice["value"]}
                price, _ = buy(play, ana, "part.install", part=part["part"], ratings=ratings)
                rest.add(price - money_in("·", [choice["text"]]))
                put_back(play, seq)
            assert len(rest) == 1, (part["part"], each["rating"])


@pytest.mark.table
def test_every_advance_warns_of_the_points_it_takes(play):
    seat = ann(play, skills={"dodge": 4})
    play.set("ann", character_points=100)

    for skill, cost in play.ask("sheet", character="ann")["advance"].items():
        (warning,) = play.warnings("character.advance", by=seat, character="ann", skill=skill)
        play.do("character.advance", by=seat, agreed=[warning], character="ann", skill=skill)
        assert warning.endswith(f"costs {cost} Character Points, and leaves Ann {play['ann'].character_points}.")
        play.do("undo")


@pytest.mark.parametrize(
    ("fitted", "strength", "package", "price"),
    [
        pytest.param(["standard-optic", "light-amp"], 3, "combat-optics", 17_500, id="an eye and an option"),
        pytest.param(["blood-filter"], 3, "combat-internals", 60_000, id="a filter"),
        pytest.param([], 4, "assassin-internals", 140_000, id="one die of lacing"),
        pytest.param([], 5, "assassin-internals", 40_000, id="no lacing"),
        pytest.param(["nerve-amp"], 3, "standard-combat-borg", 1_285_000, id="an organ that the new body keeps"),
    ],
)
def test_a_package_does_not_charge_for_what_is_not_needed(play, fitted, strength, package, price):
    seat = ann(play, *fitted, attributes={"strength": strength})

    assert buy(play, seat, "implant.install", implant=package)[0] == price


@pytest.mark.parametrize(
    ("part", "ratings", "costs", "has"),
    [
        ("cyber-arm", {"strength": 1, "dexterity": 1}, (6_000, 100), {"armor": 0, "durability": 10}),
        ("cyber-legs", {"strength": 1, "dexterity": 3}, (15_000, 200), {"armor": 0, "durability": 10, "jump": -1}),
        ("full-body", BODY, (133_500, 35), {}),
    ],
)
def test_the_cheapest_parts(play, part, ratings, costs, has):
    assert buy(play, ann(play), "part.install", part=part, ratings=ratings) == costs
    assert play["ann"].parts[part].ratings == ratings | has


def test_a_bodys_fittings_are_charged_at_their_list_price():
    fittings = rulebook().packages["full-body-fittings"]

    assert fittings.cost == sum(rulebook().implants[id].cost for id in fittings.implants)


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("implant.install", {"implant": "standard-combat-borg"}),
        ("part.install", {"part": "full-body", "ratings": BODY}),
    ],
)
def test_a_full_body_names_all_that_it_replaces(play, op, args):
    seat = ann(play, "combat-arm", "muscle-lacing", "brain-plug")
    play.do("implant.install", character="ann", implant="radar", housing="cyber-arm")

    warnings = play.warnings(op, by=seat, character="ann", **args)

    assert "Ann loses these for good, with no refund: Cyber Arm, Muscle Lacing, Radar." in warnings


def test_removing_an_implant_warns_of_the_loss_and_the_upkeep(play):
    seat = ann(play, "nerve-amp")

    assert buy(play, seat, "implant.remove", implant="nerve-amp") == (0, -250)


def test_a_bodys_attributes_are_bought_with_money_and_shown_as_they_are(play):
    seat = ann(play, type="full-cyborg")
    play.set("ann", character_points=500, attributes__dexterity=4)
    with pytest.raises(AgainstRules, match="bought at a clinic"):
        play.do("character.advance", by=seat, character="ann", skill="strength")
    upgrades = play.ask("clinic.offers", character="ann")["upgrades"]

    assert (upgrades["dexterity"]["price"], upgrades["strength"]["price"]) == (750_000, 150_000)
    assert "Dexterity 4D" in play.ask("clinic.offers", character="ann")["fitted"]["full-body"]["figures"]
    assert buy(play, seat, "body.upgrade", attribute="strength") == (150_000, 1_200 - 750)
    before = play["ann"].max_body_points
    play.do("body.upgrade", character="ann", attribute="constitution", dice=5, faces=[1, 6])
    assert (play["ann"].attributes["constitution"], play["ann"].max_body_points) == (5, before + 4 + 6)


def test_slots_are_listed_as_they_are_given(play):
    ann(play, "standard-optic", "camera", "civilian-arm")
    play.character("borg", type="full-cyborg", implants=["radar"])

    def slots(id):
        return [tuple(each.values()) for each in play.ask("clinic.offers", character=id)["slots"]]

    assert slots("ann") == [("Optic", 1, 2), ("Cyber Arm", 0, 2)]
    assert slots("borg") == [("Optic", 1, 8), ("Aural", 0, 8)]


@pytest.mark.parametrize(
    "build", [{"type": "full-cyborg"}, {"type": "light-cyborg", "implants": ["civilian-legs", "civilian-optics"]}]
)
def test_a_contract_pays_for_starting_cybernetics_and_nothing_later_until_the_gm_ends_it(play, build):
    seat = ann(play, **build)

    def upkeep():
        return -play.ask("sheet", character="ann")["monthly"].get("upkeep", 0)

    covered = sum(each["covered"] for each in play.ask("clinic.offers", character="ann")["fitted"].values())
    assert (upkeep(), covered > 0) == (0, True)
    buy(play, seat, "implant.install", implant="nerve-amp")
    assert upkeep() == 250
    play.do("upkeep.contract", character="ann", covered=False)
    assert upkeep() == 250 + covered
    play.do("upkeep.contract", character="ann", covered=True)
    assert upkeep() == 0


def test_repairs_that_cost_money_warn_of_it(play):
    seat = ann(play, "standard-combat-borg")
    play.do("damage", target="ann", amount=31)
    play.set("ann", **{"implants__nerve-amp__disabled": True})

    assert buy(play, seat, "body.repair") == (800, 0)
    assert buy(play, seat, "clinic.repair", implant="nerve-amp") == (2_500, 0)
    assert not play["ann"].implants["nerve-amp"].disabled


@pytest.mark.parametrize(
    ("money", "given", "left"), [(9_000, None, (1_000, 0)), (500, None, (0, 7_500)), (900, 100, (800, 7_900))]
)
def test_debt_is_paid_early(play, money, given, left):
    seat = ann(play)
    play.set("ann", money=money, debt=8_000)

    play.do("debt.pay", by=seat, character="ann", money=given)

    assert (play["ann"].money, play["ann"].debt) == left


@pytest.mark.parametrize(
    ("money", "debt", "given", "why"),
    [
        (900, 0, None, "owes nothing"),
        (900, 50, 51, r"only \$50"),
        (10, 50, 20, r"has \$10"),
        (-5, 50, None, "pays nothing"),
    ],
)
def test_nobody_repays_more_than_they_owe_or_have(play, money, debt, given, why):
    seat = ann(play)
    play.set("ann", money=money, debt=debt)

    with pytest.raises(AgainstRules, match=why):
        play.do("debt.pay", by=seat, character="ann", money=given)
