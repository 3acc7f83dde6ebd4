"""The odds hold against the real roller, and tell a player nothing they may not see."""

from collections import Counter, defaultdict
from itertools import product
from statistics import fmean, pstdev

import pytest

from d6table_rules.values.refusal import Forbidden, NotFound

TRIALS = 1000


def trials(play, do, *, undo=True):
    """How often each thing that `do` names came about, starting from the same table every time."""
    counts = Counter()
    for _ in range(TRIALS):
        counts.update(do())
        if undo:
            play.do("undo")
    return counts


def assert_near(count, chance):
    """Within four standard deviations."""
    assert abs(count - TRIALS * chance) <= 4 * max(TRIALS * chance * (1 - chance), 0) ** 0.5 + 1


def assert_average(values, expected):
    """Within four standard errors."""
    assert abs(fmean(values) - expected) <= 4 * pstdev(values) / len(values) ** 0.5 + 0.01


@pytest.fixture
def ana(play):
    seat = play.join("Ana")
    skills = {"firearms": 5, "brawling": 5, "throwing": 3, "martial-arts": 4}
    play.character("kim", owners=[seat], skills=skills, weapons=["submachine-gun"], traits={"lucky": 1, "clumsy": 2})
    play.set("kim", points_prompt="never", gear__grenade=1, moves=["multiple-strikes"])
    play.character("lee", npc=True, armor_value=8, body_points=30, skills={"dodge": 6, "brawling": 4})
    return seat


SHOT = {"attacker": "kim", "target": "lee", "weapon": "submachine-gun"}


STRIKES = {"weapon": "martial-arts", "move": "multiple-strikes", "bonus": 3}


def points(thing):
    return thing.hit_points if hasattr(thing, "hit_points") else thing.body_points


def a_door(play, body_points):
    play.do("cover.create", id="door", model="metal-door")
    play.set("door", max_body_points=40, body_points=body_points, armor_value=10)


def in_a_suit(play, **fields):
    play.do("landmate.create", id="suit", model="domestic-landmate")
    play.do("landmate.board", character="lee", landmate="suit")
    play.set("suit", **fields)


@pytest.mark.parametrize(
    "args",
    [
        {"dice": "4D", "boosts": 2, "difficulty": 4},
        {"character": "kim", "skill": "dodge", "difficulty": 4, "chi": True, "lucky": True},
    ],
)
@pytest.mark.table
def test_a_check_s_odds_match_the_roller(play, ana, args):
    odds = play.ask("odds.check", **args)

    def roll():
        result = play.do("roll", **args)
        named = {"chance": result["effect"] >= 0, "complication": result["complication"]}
        return [*(key for key in named if named[key]), *range(1, result["successes"] + 1)]

    counts = trials(play, roll, undo="chi" in args)
    for key in ("chance", "complication"):
        assert_near(counts[key], odds[key])
    for successes, chance in odds["at_least"].items():
        assert_near(counts[int(successes)], chance)


SCENES = {
    "a burst": ({"mode": "burst"}, lambda play: None),
    "against a Dodge": ({}, lambda play: play.set("lee", reactions="auto")),
    "a pulled punch": ({"weapon": "brawling", "pulled": True}, lambda play: play.set("lee", body_points=9)),
    "a grenade": ({"weapon": "grenade", "distance": 40}, lambda play: play.set("lee", reactions="auto")),
    "piercing a larger target": (
        {},
        lambda play: (
            play.set("lee", scale="car"),
            play.set("kim", **{"weapons__submachine-gun__loaded": "armor-piercing"}),
        ),
    ),
    "soaking and pulping": (
        {"mode": "auto", "chi": True},
        lambda play: play.set("options", strength_soak=True, pulping=True),
    ),
    "a failing landmate": ({"mode": "auto"}, lambda play: in_a_suit(play, hit_points=5, armor_value=12)),
    "a sound landmate": ({}, lambda play: in_a_suit(play, armor_value=15)),
    "cover itself": ({"target": "door"}, lambda play: a_door(play, 9)),
    "through holed cover": ({"behind": "door", "mode": "auto"}, lambda play: a_door(play, 30)),
    "through cover that breaks": (
        {"behind": "door", "mode": "auto"},
        lambda play: (a_door(play, 8), play.set("options", strength_soak=True), play.set("lee", armor_value=1)),
    ),
    "two strikes": (STRIKES, lambda play: play.set("lee", armor_value=9, body_points=24)),
    "two soaked strikes": (
        STRIKES,
        lambda play: (play.set("options", strength_soak=True), play.set("lee", armor_value=1)),
    ),
    "two strikes at a landmate": (STRIKES, lambda play: in_a_suit(play, armor_value=10)),
    "HESH": ({}, lambda play: play.set("kim", **{"weapons__submachine-gun__loaded": "hesh"})),
}


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.table
def test_an_attack_s_odds_match_the_roller(play, ana, scene):
    args, stage = SCENES[scene]
    stage(play)
    odds = play.ask("odds.attack", **SHOT | args)

    struck = "suit" if play["suit"] else args.get("target", "lee")
    had, pilot_had, losses = points(play[struck]), play["lee"].body_points, []

    def attack():
        play.do("attack", **SHOT | args)
        losses.append(had - max(points(play[struck]), 0))
        happened = {
            "hit": play.log("damage"),
            "through": losses[-1] or play["lee"].body_points < pilot_had,
            "cover_destroyed": "behind" in args and not play["door"].body_points,
            play["lee"].wound_state: struck != "door",
        }
        suit = [play["suit"].status.replace("exploding", "disabled")] if play["suit"] else []
        return [*suit, *(key for key in happened if happened[key])]

    counts = trials(play, attack)
    expected = {key: odds.get(key, 0) for key in ("hit", "through", "cover_destroyed")}
    expected |= odds.get("wound_states", {}) | odds.get("statuses", {})
    assert struck == "door" or sum(odds["wound_states"].values()) == pytest.approx(1)
    for key in counts.keys() | expected.keys():
        assert_near(counts[key], expected.get(key, 0))
    assert_average(losses, odds["lost"])


def test_two_strikes_wear_the_armour_between_them(play, ana):
    """Each of 2D against Armor Value 7, enumerated: too fine a difference for trials to show."""
    play.set("kim", traits={}, attributes__strength=3)
    play.set("lee", armor_value=7)
    play.set("options", half_effect_dice=True)
    odds = play.ask("odds.attack", **SHOT | STRIKES | {"bonus": -3})
    hits = play.ask("odds.check", dice="1D", difficulty=4)["at_least"]

    def lost(dice):
        rolls = [sum(faces) for faces in product(range(1, 7), repeat=dice)]
        return fmean(max(a - 7, 0) + max(b - 7 + (a > 7), 0) for a in rolls for b in rolls)

    by_dice = {2: hits["4"] - hits["6"], 3: hits["6"] - hits["8"]}
    assert odds["lost"] == pytest.approx(sum(p * lost(dice) for dice, p in by_dice.items()), rel=0.02)


CROWDS = {
    "a grenade": {"weapon": "grenade", "distance": 7, "nearby": {"near": 3, "far": 7}},
    "a spray": {"mode": "spray", "distance": 7, "also": ["near"], "bystanders": ["far"]},
}


@pytest.mark.parametrize("crowd", CROWDS)
@pytest.mark.table
def test_everyone_s_risk_matches_the_roller(play, ana, crowd):
    play.character("near", npc=True, skills={"dodge": 6}, reactions="auto")
    play.character("far", npc=True, scale="car")
    args, amounts = SHOT | CROWDS[crowd], defaultdict(list)
    risks = play.ask("odds.attack", **args)["at_risk"]

    def attack():
        play.do("attack", **args)
        for entry in play.log("damage"):
            amounts[entry["actor"]].append(entry["amount"])
        return []

    trials(play, attack)
    assert amounts.keys() == {each["target"] for each in risks}
    for each in risks:
        assert_near(len(amounts[each["target"]]), each["hit"])
        assert_average(amounts[each["target"]], each["damage"])


@pytest.mark.parametrize(
    ("args", "choice"),
    [
        *(({"situation": ["light-smoke"]}, choice) for choice in ("dodge", "full-dodge", "none")),
        *(({"weapon": "brawling"}, choice) for choice in ("brawling", "full-brawling")),
        *(({"weapon": "grenade", "distance": 40}, choice) for choice in ("dodge", "none")),
        ({"weapon": "grenade", "distance": 20, "target": "dummy", "nearby": {"lee": 4}}, "dodge"),
    ],
    ids=str,
)
@pytest.mark.table
def test_a_reaction_prompt_s_chances_match_the_roller(play, ana, args, choice):
    play.character("dummy", npc=True)
    play.set("lee", npc=False, owners=[ana], reactions="ask", points_prompt="never", skills__dodge=0)
    play.do("attack", **SHOT | args)
    shown, amounts = next(each for each in play.prompt.choices if each.id == choice), []

    def answer():
        play.answer(choice)
        hits = [entry["amount"] for entry in play.log("damage") if entry["actor"] == "lee"]
        amounts.append(sum(hits))
        return ["hit"] * len(hits)

    assert_near(trials(play, answer)["hit"], shown.chance)
    if args.get("weapon") == "grenade":
        assert int(shown.note.split()[0]) == pytest.approx(fmean(amounts), abs=1.5)


def test_a_poor_dodge_is_worse_than_none(play, ana):
    play.set("kim", traits={})
    play.set("lee", npc=False, owners=[ana], reactions="ask", skills__dodge=0)

    play.do("attack", distance=50, **SHOT)

    chances = {each.id: round(each.chance, 2) for each in play.prompt.choices}
    assert (chances["none"], chances["dodge"]) == (0.18, 0.86)


@pytest.mark.parametrize("suited", [False, True])
@pytest.mark.parametrize(
    "secret",
    [
        {"armor_value": 30},
        {"armor": "orc"},
        {"body_armor": 9},
        {"max_body_points": 90},
        {"attributes__strength": 9},
        {"reactions": "auto"},
        {"stuns": 2},
        {"type": "full-cyborg"},
        {"parts": {"cyber-arm": {"model": "cyber-arm", "ratings": {"armor": 40}}}},
    ],
    ids=str,
)
def test_a_player_s_odds_ignore_an_npc_s_secrets(play, ana, secret, suited):
    play.set("options", strength_soak=True)
    play.set("kim", **{"weapons__submachine-gun__loaded": "hesh" if "armor" in secret else "standard-rounds"})
    if suited:
        in_a_suit(play, hit_points=5)
    args = SHOT | {"at_limb": "cyber-arm", "situation": ["called-shot-large"]}
    before = play.ask("odds.attack", by=ana, **args)

    play.set("lee", **secret)

    assert play.ask("odds.attack", by=ana, **args) == before


@pytest.mark.parametrize(
    "secret", [{"hit_points": 3}, {"armor_value": 1}, {"max_hit_points": 500}, {"model": "guges-d"}], ids=str
)
def test_a_player_s_odds_ignore_a_concealed_landmate_s_figures(play, ana, secret):
    play.set("options", strength_soak=True)
    in_a_suit(play, concealed=True)
    before = play.ask("odds.attack", by=ana, **SHOT)

    play.set("suit", **secret)

    assert play.ask("odds.attack", by=ana, **SHOT) == before


@pytest.mark.parametrize(("hidden", "target"), [("lee", "suit"), ("suit", "lee")])
def test_a_player_s_odds_do_not_tell_of_a_hidden_pilot_or_suit(play, ana, hidden, target):
    play.do("landmate.create", id="suit", model="car")
    play.set(hidden, hidden=True)
    play.do("distance.set", first="kim", second=target, metres=15)
    before = play.ask("odds.attack", by=ana, **SHOT | {"target": target})

    play.do("landmate.board", character="lee", landmate="suit")

    assert play.ask("odds.attack", by=ana, **SHOT | {"target": target}) == before


@pytest.mark.parametrize("crowd", CROWDS)
@pytest.mark.parametrize("secret", [{"reactions": "auto"}, {"armor_value": 30}, {"body_points": 39}], ids=str)
def test_a_player_s_odds_ignore_the_secrets_of_others_at_risk(play, ana, crowd, secret):
    for id in ("near", "far"):
        play.character(id, npc=True, skills={"dodge": 6})
    before = play.ask("odds.attack", by=ana, **SHOT | CROWDS[crowd])

    play.set("near", **secret)

    assert play.ask("odds.attack", by=ana, **SHOT | CROWDS[crowd]) == before


@pytest.mark.parametrize(("hidden", "seen"), [("near", "suit"), ("suit", "near"), ("near", None)])
def test_a_player_s_odds_and_warnings_tell_of_nobody_hidden_in_a_blast(play, ana, hidden, seen):
    throw = SHOT | {"weapon": "grenade", "distance": 5}
    play.character("near", npc=hidden != "near")
    play.do("landmate.create", id="suit", model="car")
    play.set(hidden, hidden=True)
    if seen:
        play.do("distance.set", first="lee", second=seen, metres=3)
    before = play.ask("odds.attack", by=ana, **throw), play.warnings("attack", by=ana, **throw)

    if seen:
        play.do("landmate.board", character="near", landmate="suit")
    else:
        play.do("distance.set", first="lee", second=hidden, metres=3)

    assert (play.ask("odds.attack", by=ana, **throw), play.warnings("attack", by=ana, **throw)) == before
    assert {each["target"] for each in before[0]["at_risk"]} == {"lee", "kim", seen} - {None}


def test_a_player_guesses_at_the_armour_of_cover(play, ana):
    a_door(play, 20)
    guesses = {"armor_value": 8, "max_points": 30, "behind": "door"}
    blind = play.ask("odds.attack", by=ana, **SHOT | guesses)
    right = play.ask("odds.attack", by=ana, cover_armor_value=10, **SHOT | guesses)

    assert right | {"guessed": {}} == play.ask("odds.attack", behind="door", **SHOT)
    play.set("door", armor_value=25)
    assert play.ask("odds.attack", by=ana, **SHOT | guesses) == blind


def test_the_right_guesses_give_a_player_the_gm_s_odds(play, ana):
    guess = play.ask("odds.attack", by=ana, armor_value=8, max_points=30, **SHOT)

    assert guess["guessed"] == {"armor_value": 8, "max_body_points": 30, "body_points": 30}
    assert guess | {"guessed": {}} == play.ask("odds.attack", **SHOT)


def test_odds_are_only_for_one_s_own_against_what_one_sees(play, ana):
    with pytest.raises(Forbidden):
        play.ask("odds.attack", by=ana, attacker="lee", target="kim")
    with pytest.raises(Forbidden):
        play.ask("odds.check", by=ana, character="lee", skill="dodge")
    play.set("lee", hidden=True)
    with pytest.raises(NotFound):
        play.ask("odds.attack", by=ana, **SHOT)


@pytest.mark.parametrize("passed", [False, True])
def test_odds_can_be_asked_out_of_turn_and_cost_nothing(play, ana, passed):
    play.do("combat.start", combatants=["kim", "lee"], rolls="6 1" if passed else "1 6")
    if passed:
        play.do("combat.next")
    before = play.state()

    assert play.ask("odds.attack", by=ana, chi=True, actions=2, distance=15, **SHOT)["dice"] == 9
    assert play.state() == before


def test_a_standing_dodge_is_in_everyone_s_odds(play, ana):
    play.set("lee", reactions="auto")
    play.do("combat.start", combatants=["kim", "lee"], rolls="6 1")
    play.do("attack", actions=2, rolls="33333, 2222", **SHOT)

    odds = play.ask("odds.attack", by=ana, **SHOT)

    assert (odds["reaction"], odds["difficulty"]) == ("standing", 5)


@pytest.mark.parametrize(("weapon", "blast"), [("submachine-gun", False), ("grenade", True)])
def test_the_odds_give_the_distance_to_the_target_and_say_if_it_is_a_blast(play, ana, weapon, blast):
    play.do("distance.set", first="kim", second="lee", metres=12)
    for said, metres in (({}, 12), ({"distance": 15}, 15)):
        odds = play.ask("odds.attack", by=ana, **SHOT | {"weapon": weapon} | said)
        assert (odds["distance"], odds["blast"]) == (metres, blast)


def test_the_sheet_says_why_a_round_is_over(play, ana):
    play.do("combat.start", combatants=["kim", "lee"])
    assert play.ask("sheet", by=ana, character="kim")["finished"] is None
    play.do("damage", target="kim", amount=play["kim"].body_points // 3)
    told = play.ask("sheet", by=ana, character="kim")["finished"]
    assert told.endswith("lost the rest of this round's actions to a wound.")
