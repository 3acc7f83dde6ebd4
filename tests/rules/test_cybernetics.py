import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid

RICH, BOOST = 10**8, (0, 1)
ARM = {"strength": 1, "dexterity": 1, "armor": 5, "durability": 10}
BODY = {"strength": 1, "dexterity": 1, "constitution": 1, "armor": 5, "body_points": 5, "jump": -1}
DICE, POINTS = range(1, 9), range(5, 41, 5)


@pytest.fixture(autouse=True)
def _ann(play):
    play.character("ann", money=RICH)


def paid(play, op, **args):
    """The price, and what it adds to the month's upkeep."""

    def books():
        return play["ann"].money, play.ask("sheet", character="ann")["monthly"].get("upkeep", 0)

    before = books()
    play.do(op, character="ann", **args)
    return tuple(was - now for was, now in zip(before, books(), strict=True))


def install(play, *implants, **args):
    for implant in implants:
        play.do("implant.install", character="ann", implant=implant, **args)


def pool(play, skill, *situation, **args):
    odds = play.ask("odds.check", character="ann", skill=skill, situation=situation, difficulty=2, **args)
    return odds["dice"], odds["boosts"]


@pytest.mark.parametrize(
    ("implants", "price", "upkeep"),
    [
        ("light-amp broad-spectrum magnification camera computer-link optical-extension", 2_500, 25),
        ("standard-aural comm-link wide-frequency broadband-receiver recorder", 2_500, 25),
        ("standard-optic thermal-optics vocal-transmitter", 5_000, 50),
        ("weapons-link", 7_500, 75),
        ("radar secure-comm-link quick-translator decrypter", 10_000, 100),
        ("artificial-organ", 10_000, 25),
        ("inhalation-filter", 15_000, 150),
        ("epidermal-filter brain-box", 20_000, 200),
        ("blood-filter", 50_000, 5_000),
        ("nerve-amp", 25_000, 250),
        ("brain-plug", 10_000, 50),
        ("muscle-lacing", 80_000, 100),
    ],
)
def test_price_and_upkeep(play, implants, price, upkeep):
    install(play, "standard-optic", "standard-aural")

    for implant in implants.split():
        assert paid(play, "implant.install", implant=implant) == (price, upkeep), implant
        assert paid(play, "implant.remove", implant=implant) == (0, -upkeep), implant


@pytest.mark.parametrize(
    ("implant", "rolls", "effect"),
    [
        ("light-amp", "resistance flash", (2, 0)),
        ("broad-spectrum", "search, tracking", BOOST),
        ("broad-spectrum", "search by-sound", (0, 0)),
        ("magnification", "search at-a-distance", (1, 0)),
        ("computer-link", "computer-ops", BOOST),
        ("wide-frequency", "search by-sound, tracking by-sound", (2, 0)),
        ("wide-frequency", "search", (0, 0)),
        ("inhalation-filter", "resistance airborne-toxin", (2, 0)),
        ("epidermal-filter", "resistance skin-toxin", (2, 0)),
        ("blood-filter", "resistance disease-or-drugs, resistance:drugs", (2, 0)),
        ("nerve-amp", "dodge, firearms", BOOST),
        ("brain-plug", "computer-ops", (1, 1)),
    ],
)
def test_an_implant_helps_its_rolls_while_it_works(play, implant, rolls, effect):
    install(play, "standard-optic", "standard-aural", implant)
    rolls = [each.split() for each in rolls.split(", ")]

    assert {pool(play, *roll) for roll in rolls} == {(3 + effect[0], effect[1])}
    play.set("ann", **{f"implants__{implant}__disabled": True})
    assert {pool(play, *roll) for roll in rolls} == {(3, 0)}


@pytest.mark.parametrize(
    ("implant", "situation", "difficulty"),
    [
        *(("light-amp", "moonlight", 2), ("light-amp", "darkness", 6)),
        *(("thermal-optics", "darkness thick-smoke", 2), ("thermal-optics", "darkness cold-target", 6)),
    ],
)
def test_seeing_in_the_dark(play, implant, situation, difficulty):
    install(play, "standard-optic", implant)

    odds = play.ask("odds.check", character="ann", skill="instincts", situation=situation.split(), difficulty=2)

    assert odds["difficulty"] == difficulty


def test_a_weapons_link_doubles_aiming(play):
    play.character("sniper", weapons=["handgun"], implants=["standard-optic", "weapons-link"])
    play.do("combat.aim", character="sniper")

    play.do("attack", attacker="sniper", target="ann", weapon="handgun")

    assert play.modifiers("attack") == {"Aiming": 1, "Weapons Link": 1}


def test_a_nerve_amp_adds_to_initiative(play):
    install(play, "nerve-amp")

    play.do("combat.start", combatants=[play.character("bob", attributes={"dexterity": 4}), "ann"])

    assert play.state()["combat"]["order"] == ["ann", "bob"]


def test_a_brain_plug_makes_two_computer_actions_free(play):
    install(play, "brain-plug")

    assert [pool(play, "computer-ops", actions=actions)[0] for actions in (1, 2, 3)] == [4, 4, 3]
    play.do("combat.start", combatants=["ann"])
    play.do("roll", character="ann", skill="computer-ops", actions=2, difficulty=1, rolls="333 3")


def test_options_need_slots(play):
    with pytest.raises(AgainstRules, match="0 are free"):
        install(play, "comm-link")
    install(play, "standard-aural", "secure-comm-link", "vocal-transmitter")
    with pytest.raises(AgainstRules, match="0 are free"):
        install(play, "recorder")
    with pytest.raises(AgainstRules, match="Options still sit"):
        play.do("implant.remove", character="ann", implant="standard-aural")
    with pytest.raises(AgainstRules, match="two of those"):
        install(play, "standard-aural", "standard-aural")


@pytest.mark.parametrize(("housing", "slots", "costs"), [("goggles", 4, (1_250, 0)), ("cyber-arm", 2, (2_500, 25))])
def test_goggles_and_limbs_hold_options(play, housing, slots, costs):
    play.do("shop.buy", character="ann", item="goggles")
    install(play, "civilian-arm")
    options = ["light-amp", "camera", "magnification", "computer-link"][:slots]

    assert {paid(play, "implant.install", implant=each, housing=housing) for each in options} == {costs}
    with pytest.raises(AgainstRules, match="0 are free"):
        install(play, "radar", housing=housing)


def test_goggles_make_nobody_a_cyborg_and_go_nowhere_full(play):
    play.do("shop.buy", character="ann", item="goggles")
    install(play, "camera", housing="goggles")

    assert "own-cybernetics" not in play.ask("sheet", character="ann")["advance"]
    with pytest.raises(AgainstRules, match="still sit"):
        play.do("gear.give", character="ann", item="goggles")


def test_a_decrypter_is_upgraded_by_the_die_and_needs_a_computer(play):
    install(play, "standard-aural", "decrypter")

    costs = [paid(play, "implant.install", implant="decrypter", rating=rating) for rating in (4, 5, 6)]

    assert costs == [(20_000, 200), (25_000, 250), (30_000, 300)]
    with pytest.raises(AgainstRules, match="personal computer"):
        pool(play, "computer-ops:decryption", gear="decrypter")
    play.do("shop.buy", character="ann", item="personal-computer")
    assert pool(play, "computer-ops:decryption", gear="decrypter") == (6, 0)


def test_muscle_lacing_goes_to_6d_and_lasts_five_years_from_the_first_step(play):
    play.set("ann", attributes__strength=2)

    assert paid(play, "implant.install", implant="muscle-lacing", rating=5) == (240_000, 100)
    for _ in range(4):
        play.do("clock.advance", months=12)
    install(play, "muscle-lacing")
    with pytest.raises(AgainstRules, match="at most 6D"):
        install(play, "muscle-lacing")
    play.do("clock.advance", months=12)
    assert (play["ann"].attributes["strength"], play["ann"].implants) == (2, {})


@pytest.mark.parametrize(("natural", "laced"), [(1, 3), (3, 5), (4, 5), (6, 6)])
def test_the_assassins_package_pays_for_two_dice_of_lacing(play, natural, laced):
    play.set("ann", attributes__strength=natural)

    install(play, "assassin-internals")

    assert play["ann"].attributes["strength"] == laced


EYES, EARS = "standard-optic standard-optic-2 ", "standard-aural standard-aural-2 "
FILTERS = "inhalation-filter epidermal-filter blood-filter "


@pytest.mark.parametrize(
    ("package", "price", "contents"),
    [
        ("combat-optics", 25_000, EYES + "weapons-link light-amp broad-spectrum magnification"),
        ("crook-optics", 20_000, EYES + "broad-spectrum computer-link light-amp magnification"),
        ("civilian-optics", 20_000, EYES + "camera computer-link light-amp magnification"),
        ("combat-audio", 20_000, EARS + "secure-comm-link wide-frequency broadband-receiver"),
        ("civilian-audio", 15_000, EARS + "comm-link broadband-receiver recorder wide-frequency"),
        ("combat-internals", 110_000, FILTERS + "nerve-amp"),
        ("assassin-internals", 220_000, "inhalation-filter nerve-amp muscle-lacing"),
        ("vip-internals", 115_000, FILTERS + "brain-box brain-plug"),
    ],
)
def test_implant_packages(play, package, price, contents):
    assert paid(play, "implant.install", implant=package)[0] == price

    assert play["ann"].implants.keys() == set(contents.split())
    with pytest.raises(AgainstRules, match="already"):
        install(play, package)


@pytest.mark.parametrize(
    ("package", "price", "ratings"),
    [
        ("combat-arm", 117_000, [5, 3, 20, 20]),
        ("civilian-arm", 31_500, [3, 3, 5, 10]),
        ("combat-legs", 132_000, [5, 3, 20, 25, 2]),
        ("civilian-legs", 32_750, [3, 2, 10, 15, 1]),
        ("standard-combat-borg", 1_310_000, [5, 4, 5, 30, 30, 2]),
        ("advanced-combat-borg", 4_755_000, [7, 6, 6, 40, 40, 4]),
    ],
)
def test_limb_and_body_packages(play, package, price, ratings):
    assert paid(play, "implant.install", implant=package)[0] == price

    (part,) = play["ann"].parts.values()
    assert [part.ratings[each] for each in (BODY if "borg" in package else [*ARM, "jump"][: len(ratings)])] == ratings


@pytest.mark.parametrize(
    ("part", "rating", "values", "thousands", "upkeeps"),
    [
        ("cyber-arm", "strength", DICE, "5 10 20 40 100 300 750 1500", "50 100 150 200 400 600 1000 5000"),
        ("cyber-arm", "dexterity", DICE, "1 5 10 25 50 150 500 1000", "50 100 150 200 400 600 1000 5000"),
        ("cyber-arm", "armor", POINTS, ".5 .75 1.2 2 5 10 25 75", "0 25 50 75 100 125 150 200"),
        ("cyber-arm", "durability", range(10, 46, 5), "0 2 3 5 10 50 100 500", "0 50 75 100 150 300 700 1500"),
        ("full-body", "jump", range(-1, 6), "0 5 10 25 50 100 500", "0 200 500 1000 3000 7500 15000"),
        ("full-body", "strength", DICE, "0 25 75 150 500 1000 5000 10000", "0 250 750 1200 2000 5000 10000 20000"),
        ("full-body", "dexterity", DICE, "0 50 100 250 750 1500 7000 15000", "0 500 1000 3000 5000 10000 20000 40000"),
        ("full-body", "constitution", DICE, "0 25 50 100 250 500 1000 5000", "0 250 500 1000 2500 5000 10000 50000"),
        ("full-body", "armor", POINTS, "2.5 5 10 20 40 80 250 1000", "25 50 100 200 400 800 2500 10000"),
        ("full-body", "body_points", POINTS, "1 2.5 5 10 25 50 100 500", "10 25 50 100 250 500 1000 5000"),
    ],
)
@pytest.mark.table
def test_a_part_costs_the_sum_of_its_rungs(play, part, rating, values, thousands, upkeeps):
    lowest, (price, upkeep) = (ARM, (6_500, 100)) if part == "cyber-arm" else (BODY, (133_500, 35))
    rungs = [(float(cost) * 1000, int(each)) for cost, each in zip(thousands.split(), upkeeps.split(), strict=True)]

    for value, rung in zip(values, rungs, strict=True):
        costs = paid(play, "part.install", part=part, ratings=lowest | {rating: value})
        assert costs == (price - rungs[0][0] + rung[0], upkeep - rungs[0][1] + rung[1]), value
        play.do("undo")


def test_a_part_is_built_only_from_its_ladders(play):
    with pytest.raises(Invalid, match="exactly these ratings"):
        play.do("part.install", character="ann", part="cyber-legs", ratings={"strength": 1})
    with pytest.raises(AgainstRules, match="one of 0, 5, 10"):
        play.do("part.install", character="ann", part="cyber-arm", ratings=ARM | {"armor": 7})
    with pytest.raises(AgainstRules, match="no limb left"):
        install(play, "civilian-arm", "combat-arm", "civilian-arm")


def test_a_lone_leg_is_half_a_pair_and_a_hindrance(play):
    assert paid(play, "part.install", part="cyber-leg", ratings=ARM | {"jump": 0}) == (5_750, 150)
    assert pool(play, "dodge") == (2, 0)


def test_a_limb_lends_its_own_dice(play):
    install(play, "combat-arm", "combat-legs")

    assert [pool(play, "lifting"), pool(play, "lifting", limb="cyber-arm")] == [(3, 0), (5, 0)]
    assert pool(play, "jumping") == (7, 0)


@pytest.mark.parametrize(
    ("op", "args", "faces", "body_points"),
    [
        ("implant.install", {"implant": "standard-combat-borg"}, "111111111 3", 30 + 36 + 5 + 10),
        ("part.install", {"part": "full-body", "ratings": BODY}, "6 3", 5 + 6 + 5 + 10),
    ],
)
def test_a_full_body_has_its_base_plus_the_usual_roll(play, op, args, faces, body_points):
    play.set("ann", type="bioroid", body_points=35, **{"used__missed-treatments": 1})

    play.do(op, character="ann", rolls=faces, **args)

    ann = play["ann"]
    assert (ann.type, ann.max_body_points, ann.body_points) == ("full-cyborg", body_points, body_points - 5)
    assert ann.implants.keys() >= set((EYES + EARS + FILTERS + "brain-box brain-plug").split())
    assert (ann.used, list(ann.due)) == ({}, ["rest"])


def test_a_full_body_takes_eight_optical_options_and_no_lacing(play):
    install(play, "standard-combat-borg", "camera", "radar", "computer-link", "thermal-optics")

    with pytest.raises(AgainstRules, match="0 are free"):
        install(play, "optical-extension")
    with pytest.raises(AgainstRules, match="natural Strength"):
        install(play, "muscle-lacing")


def test_a_full_bodys_armour_is_mended_at_one_percent_a_point(play):
    install(play, "standard-combat-borg")
    for _ in range(2):
        play.do("damage", target="ann", amount=31)

    assert (paid(play, "body.repair"), play["ann"].armor_value) == ((1_600, 0), 30)


def break_arm(play, damage, key="cyber-arm"):
    install(play, "combat-arm")
    play.set("ann", **{f"parts__{key}__damage": damage, f"parts__{key}__disabled": damage == 20})


@pytest.mark.parametrize(("damage", "difficulty"), [(9, 3), (10, 4), (15, 4), (16, 5), (20, 5)])
def test_mending_a_limb(play, damage, difficulty):
    break_arm(play, damage)
    play.character("tech", skills={"cybernetics": 5})

    play.do("implant.repair", character="tech", patient="ann", implant="cyber-arm", rolls="33333")

    arm = play["ann"].parts["cyber-arm"]
    assert (play.log("roll")[0]["difficulty"], arm.damage, arm.disabled) == (difficulty, 0, False)


@pytest.mark.parametrize(
    ("skills", "dice", "difficulty"),
    [
        pytest.param({"cybernetics": 3}, 3, 3, id="3D trained beats 4D unskilled"),
        pytest.param({"cybernetics": 1}, 4, 4, id="4D unskilled beats 1D trained"),
        pytest.param({"cybernetics": 3, "own-cybernetics": 0}, 4, 3, id="both trained"),
        pytest.param({}, 4, 4, id="neither"),
    ],
)
def test_ones_own_limb_is_mended_with_the_skill_likelier_to_succeed(play, skills, dice, difficulty):
    break_arm(play, 5)
    play.set("ann", attributes__knowledge=4, skills=skills)

    play.do("implant.repair", character="ann", patient="ann", implant="cyber-arm", rolls="3" * dice)

    assert play.log("roll")[0]["difficulty"] == difficulty


def test_ones_own_limb_is_mended_with_the_better_skill_in_a_whole_round(play):
    break_arm(play, 5)
    play.set("ann", **{"skills__cybernetics": 1, "skills__own-cybernetics": 2})
    play.do("combat.start", combatants=["ann"])
    repair = {"character": "ann", "patient": "ann", "implant": "cyber-arm"}

    play.do("implant.repair", rolls="22222", **repair)

    with pytest.raises(AgainstRules, match="whole round"):
        play.do("implant.repair", **repair)


def test_a_jury_rig_holds_an_hour_per_effect_and_a_second_does_not_prolong_it(play):
    play.character("tech", skills={"jury-rig": 11})
    for key, faces in (("cyber-arm", "33333333322"), ("cyber-arm-2", "3" * 11)):
        break_arm(play, 20, key)
        play.do("implant.repair", character="tech", patient="ann", implant=key, jury_rig=True, rolls=faces)

    play.do("clock.advance", minutes=119)
    assert not play["ann"].parts["cyber-arm"].disabled
    play.do("clock.advance", minutes=1)
    assert play["ann"].parts["cyber-arm"].disabled


@pytest.mark.parametrize(("field", "key"), [("parts", "cyber-arm"), ("implants", "standard-optic")])
def test_a_stopgap_does_not_become_a_repair_by_way_of_a_file(play, field, key):
    install(play, "combat-arm")
    install(play, "standard-optic")
    play.set("ann", jury_rigged=[key])

    copy = play.do("character.import", json=play.ask("character.export", character="ann")["json"])["id"]

    assert [getattr(play[id], field)[key].disabled for id in ("ann", copy)] == [False, True]


def test_a_new_limb_does_not_give_out_with_the_stopgap_on_the_old(play):
    break_arm(play, 20)
    play.set("ann", jury_rigged=["cyber-arm"])
    play.do("implant.remove", character="ann", implant="cyber-arm")
    install(play, "combat-arm")

    play.do("clock.advance", days=1)

    assert not play["ann"].parts["cyber-arm"].disabled


def test_a_player_cannot_probe_for_anothers_implants(play):
    ben = play.join()
    play.character("tech", skills={"cybernetics": 5}, owners=[ben])
    break_arm(play, 5)
    told = set()

    for implant in ("cyber-arm", "radar"):
        with pytest.raises(Forbidden) as refusal:
            play.do("implant.repair", by=ben, character="tech", patient="ann", implant=implant)
        told.add(str(refusal.value))
    play.do("implant.repair", character="tech", patient="ann", implant="cyber-arm", rolls="33333")

    assert len(told) == 1
    assert "cyber" not in " ".join(entry["text"] for entry in play.log(seat=ben))
