"""Backgrounds. Ann has 3D in everything, no skills, a SIN and the gift of magic."""

import pytest

from d6table_rules.campaign.fame.renown import Fame
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid

# By background: the choices made, the dice it gives, and the pay and the tags while it is current.
TABLE = {
    "citizen": ("", "", 5_000, ""),
    "student": ("law news value", "law+0 news+0 value+0", 0, "educated"),
    "chemist": ("", "first-aid+1 sciences+1", 5_000, ""),
    "cop": ("light-artillery", "firearms+1 light-artillery+1 investigation+1", 5_000, ""),
    "nightlife-host": ("", "presence+1 perform+1 persuasion+1", 1_000, ""),
    "private-eye": ("", "knowledge+1 search+1 investigation+1 con+1", 0, ""),
    "wise-guy": ("melee-weapons", "melee-weapons+1 stealth+1", 0, ""),
    "ganger": ("throwing", "throwing+1 stealth+1", 0, ""),
    "professional-mage": ("sorcery enchanting", "", 0, ""),
    "hedge-wizard": ("", "", 0, ""),
    "celebrity": ("", "presence+1 persuasion+2", 2_000, "distinctive-features public-figure"),
    "socialite": ("", "presence+1 persuasion+1", 0, ""),
    "military": ("firearms firearms heavy-artillery law", "firearms+2 heavy-artillery+1 weapons-tech+1 law+1", 0, ""),
    "shadowrunner": ("silent spell", "", 0, ""),
    "criminal": ("firearms criminal-sin", "stealth+1 firearms+1 computer-ops+1 electronics+2", 0, "criminal-sin"),
    "drifter": ("home-turf", "stealth+1", 0, "home-turf"),
    "daredevil": ("", "constitution+1 running+2", 0, "daredevil"),
    "assassin": ("firearms", "firearms+2 stealth+1 command+1", 0, ""),
    "marine-biologist": ("", "", 0, "water-sprite-x4"),
    "doctor": ("", "first-aid+2", 5_000, ""),
    "pilot": ("pilot-aircraft pilot-hovercraft pilot-aircraft", "pilot-aircraft+2 pilot-hovercraft+1", 5_000, ""),
    "banker": ("business law business", "knowledge+1 business+2 law+1", 5_000, ""),
}
FOR_LIFE = "private-eye hedge-wizard celebrity socialite military shadowrunner criminal assassin marine-biologist"
TAGS_ONCE_ABANDONED = {"student": "educated", "wise-guy": "hunted", "drifter": "home-turf"}
CASH = {"celebrity": 100_000, "shadowrunner": 20_000}
MAGIC = {"professional-mage": ["Sorcery", "Enchanting"], "hedge-wizard": ["Sorcery", "Conjuring", "Grade"]}


@pytest.fixture(autouse=True)
def ana(play):
    for module in ("backgrounds", "fame"):
        play.do("module.set", module=module)
    seat = play.join("Ana")
    play.character("ann", owners=[seat])
    play.set("ann", points_prompt="never", money=0, character_points=0)
    for tag in ("sin", "awakened"):
        play.do("tag.set", character="ann", tag=tag)
    return seat


def take(play, background, choices=None, who="ann", **args):
    choices = TABLE.get(background, ("",))[0] if choices is None else choices
    return play.do("background.take", character=who, background=background, choices=choices.split(), **args)


def abandon(play, background, **args):
    play.do("background.abandon", character="ann", background=background, **args)


def live(play, background, how):
    """It is `current`, `abandoned` from the start, `left` in play, or current with the module `off`."""
    take(play, background, abandoned=how == "abandoned")
    if how == "left":
        abandon(play, background)
    if how == "off":
        play.do("module.set", module="backgrounds", on=False)


def lives(*backgrounds):
    ways = "current", "off", "abandoned", "left"
    return [(each, how) for each in backgrounds for how in ways[: 2 if each in FOR_LIFE.split() else 4]]


def expected(how, current, abandoned, off):
    return {"current": current, "off": off}.get(how, abandoned)


def blocks(play, module="any", by="gm"):
    return {each["title"]: each for each in play.ask("module.panel", by=by, module=module, character="ann")["blocks"]}


def figures(play):
    return {each["name"]: each["value"] for block in blocks(play).values() for each in block.get("figures", [])}


def tags(play):
    rows = blocks(play)["Essence and tags"]["rows"]
    return {row["cells"][0].lower().replace(" ", "-") for row in rows} - {"sin", "awakened"}


def rolled(play, skill, who="ann", **context):
    """What modules did to a roll, as (dice, difficulty) by source."""
    play.do("roll", character=who, skill=skill, difficulty=3, context=context)
    found = play.log("roll")[0].get("modifiers", [])
    return {m["source"]: (m.get("dice", 0), m.get("difficulty", 0)) for m in found if m["source"] != "Unskilled"}


def dice(play, who, *skills):
    return [play.ask("odds.check", character=who, skill=each, difficulty=1)["dice"] for each in skills]


def refused(play, words, attempt, kind=AgainstRules):
    before = play.state(), blocks(play)
    with pytest.raises(kind, match=words):
        attempt()
    assert (play.state(), blocks(play)) == before


@pytest.mark.parametrize(("background", "how"), lives(*TABLE))
def test_dice_and_cash_stay_while_pay_and_tags_follow_the_way_of_life(play, background, how):
    _, grants, pay, tagged = TABLE[background]
    magic = dict.fromkeys(MAGIC.get(background, ()), 1)
    live(play, background, how)
    ann = play["ann"]
    raised = {id: dice - 3 for id, dice in ann.attributes.items() if dice != 3}
    assert {f"{id}+{dice}" for id, dice in (raised | ann.skills).items()} == set(grants.split())
    assert tags(play) == set(expected(how, tagged, TAGS_ONCE_ABANDONED.get(background, ""), "").split())
    assert (ann.money, ann.max_body_points > 40) == (CASH.get(background, 0), background == "daredevil")
    assert Fame.of(play.table.state, ann).fame == (2 if background in ("celebrity", "shadowrunner") else 0)
    assert {each["name"]: each["value"] for each in blocks(play)["Essence and tags"]["figures"][2:]} == magic
    play.do("clock.advance", months=1)
    assert play["ann"].money - ann.money == expected(how, pay, 0, 0)


HOME, LORE = {"place": "Olympus"}, {"purposes": ["lore"]}
# The roll, then the dice and difficulty that the background adds while current, and once abandoned.
ROLLS = [
    ("citizen", "bargain", HOME, (0, -1), None),
    ("citizen", "law", HOME | LORE, (0, -1), (0, -1)),
    ("citizen", "law", HOME, None, None),
    ("citizen", "bargain", LORE | {"place": "poseidon"}, None, None),
    ("ganger", "stealth", HOME, (1, 0), None),
    ("ganger", "stealth", {}, None, None),
    ("celebrity", "con", {"purposes": ["disguise"]}, (0, 1), None),
    ("celebrity", "con:disguise", {}, (0, 1), None),
    ("celebrity", "con", {}, None, None),
    ("drifter", "stealth", {"purposes": ["lay-low"]}, (3, 0), None),
    ("drifter", "stealth", {}, None, None),
    ("marine-biologist", "mechanics", {"purposes": ["underwater-build"]}, (3, 0), None),
    ("marine-biologist", "mechanics", {}, None, None),
    ("doctor", "first-aid", LORE, (2, 0), (2, 0)),
    ("doctor", "first-aid", {}, None, None),
    ("doctor", "law", LORE, None, None),
    ("banker", "business", {"purposes": ["launder"]}, (3, 0), (3, 0)),
    ("banker", "business", {}, None, None),
]


@pytest.mark.parametrize(
    ("background", "how", "skill", "context", "change"),
    [(id, how, skill, at, expected(how, *ways, None)) for id, skill, at, *ways in ROLLS for _, how in lives(id)],
)
def test_a_modifier_shows_under_its_name_on_the_rolls_it_is_for(play, background, how, skill, context, change):
    take(play, "hometown", "Olympus")
    live(play, background, how)
    found = {source.lower().replace(" ", "-"): each for source, each in rolled(play, skill, **context).items()}
    found.pop("hometown", None)
    assert found == ({background: change} if change else {})


@pytest.mark.parametrize(("background", "bonus"), [("chemist", 1), ("private-eye", 2)])
def test_a_hometown_helps_streetwise_and_lore_there_and_a_private_eye_doubly(play, background, bonus):
    take(play, background)
    take(play, "hometown", "OLYMPUS")
    for skill, context in (("streetwise", HOME), ("news", HOME | LORE), ("streetwise", HOME | LORE)):
        assert rolled(play, skill, **context) == {"Hometown": (bonus, 0)}
    assert rolled(play, "news", **HOME) == rolled(play, "streetwise", place="poseidon", **LORE) == {}
    assert blocks(play)["Creation"]["figures"][0]["value"] == 30
    play.do("module.set", module="backgrounds", on=False)
    assert rolled(play, "streetwise", **HOME) == {}


def test_an_assassins_arms_are_harder_for_others_to_spot(play):
    take(play, "assassin")
    spot = {"purposes": ["spot-arms"]}
    assert rolled(play, "search", play.character("bob"), target="ann", **spot) == {"Well-hidden arms": (0, 2)}
    assert rolled(play, "search", "bob", target="ann") == rolled(play, "search", target="bob", **spot) == {}
    play.do("module.set", module="backgrounds", on=False)
    assert rolled(play, "search", "bob", target="ann", **spot) == {}


# A $200 item of availability 6, as a kind of goods at a street index. Then its availability and price while current.
GOODS = [
    *(("chemist", kind, 3, 4, 200) for kind in ("drug", "poison", "chemical")),
    ("chemist", "medicine", 3, 6, 600),
    ("wise-guy", "illegal", 3, 5, 400),
    ("wise-guy", "illegal", 1.5, 5, 200),
    ("wise-guy", "illegal", 2.3, 5, 260),
    ("wise-guy", "drug", 3, 6, 600),
    ("ganger", "magic", 3, 5, 600),
    ("professional-mage", "magic", 3, 5, 600),
    ("professional-mage", "focus", 3, 5, 200),
    ("military", "medical", 3, 6, 480),
    ("military", "medicine", 1, 6, 160),
    ("military", "drug", 1, 6, 200),
    ("doctor", "medicine", 3, 4, 600),
    ("doctor", "drug", 3, 6, 600),
]


@pytest.mark.parametrize(
    ("background", "how", "kind", "index", "terms"),
    [(id, how, kind, index, terms) for id, kind, index, *terms in GOODS for _, how in lives(id)],
)
def test_goods_come_easier_only_while_it_is_current(play, background, how, kind, index, terms):
    play.do("goods.set", item="holdout-pistol", availability=6, index=index, kinds=[kind])
    live(play, background, how)
    quote = play.ask("goods.quote", character="ann", item="holdout-pistol")
    assert [quote["availability"], quote["price"]] == (terms if how == "current" else [6, round(200 * index)])


@pytest.mark.parametrize(("background", "how"), lives("nightlife-host", "ganger", "professional-mage"))
def test_only_the_hosts_free_lifestyle_outlasts_the_job(play, background, how):
    live(play, background, how)
    current = [0, 0, 5_000] if background == "ganger" else [0, 1_000, 5_000]
    full = [100, 1_000, 5_000]
    rents = [play.do("lifestyle.set", character="ann", lifestyle=id)["rent"] for id in ("squatter", "low", "middle")]
    assert rents == expected(how, current, current if background == "nightlife-host" else full, full)


@pytest.mark.parametrize(("face", "lifestyle"), [("1", "Street"), ("2", "Squatter"), ("3", "Low"), ("6", "Luxury")])
def test_a_socialite_lives_out_the_month_on_one_die_and_then_rolls_again(play, face, lifestyle):
    take(play, "socialite", rolls="4")
    assert play.do("lifestyle.set", character="ann", lifestyle="middle")["rent"] == 0
    play.do("clock.advance", months=1, rolls=face)
    assert figures(play)["Lifestyle"] == ("Luxury" if face == "6" else "Middle")
    play.do("lifestyle.set", character="ann", lifestyle="street")
    assert figures(play)["Lifestyle"] == lifestyle


def test_a_socialites_karma_and_hosts_wait_while_the_module_is_off(play):
    take(play, "socialite", rolls="6")
    assert (figures(play)["Karma pool"], figures(play)["Lifestyle"]) == (2, "Luxury")
    play.do("module.set", module="backgrounds", on=False)
    play.do("clock.advance", months=1, rolls="")
    assert (figures(play)["Karma pool"], figures(play)["Lifestyle"]) == (1, "Street")
    play.do("module.set", module="backgrounds")
    assert (figures(play)["Karma pool"], figures(play)["Lifestyle"]) == (2, "Luxury")


def test_a_drifter_lives_no_better_than_a_squatter_by_any_road(play):
    play.do("lifestyle.set", character="ann", lifestyle="high")
    for background in ("spread-thin", "ganger", "drifter"):
        take(play, background)
    assert figures(play)["Lifestyle"] == "Squatter"
    refused(play, "than squatter", lambda: play.do("lifestyle.set", character="ann", lifestyle="low"))
    play.do("module.set", module="backgrounds", on=False)
    play.do("lifestyle.set", character="ann", lifestyle="high")
    play.do("module.set", module="backgrounds")
    assert figures(play)["Lifestyle"] == "Squatter"
    abandon(play, "drifter")
    assert figures(play)["Lifestyle"] == "Low"


@pytest.mark.parametrize("host", ["base", "faction", "safehouse"])
def test_a_drifter_lives_no_better_for_free(play, host):
    play.do("module.set", module="base" if host == "base" else "factions")
    if host == "base":
        play.set("ann", money=10_000)
        play.do("base.pay", character="ann", money=10_000)
        play.do("base.propose", lifestyle="high", stats={"living-space": 1})
        play.do("base.agree")
        play.do("base.move_in", character="ann")
    else:
        ratings = {"resources": 7} if host == "faction" else {"area": 5}
        play.do("faction.create", id="crows", name="The Crows", leaders=["ann"], ratings=ratings)
    if host == "safehouse":
        play.do("faction.ask", character="ann", faction="crows", advantage="safehouse", rolls="44444")
    assert figures(play)["Lifestyle"] == "High"

    take(play, "drifter")

    assert figures(play)["Lifestyle"] == "Squatter"


@pytest.mark.parametrize(
    ("background", "choices", "pool"),
    [("military", None, "combat"), *(("shadowrunner", f"kind {id}", id) for id in ("combat", "computer-ops", "spell"))],
)
def test_a_pool_has_one_die_of_one_kind(play, background, choices, pool):
    take(play, background, choices)
    for kind in ("combat", "computer-ops", "spell"):
        with pytest.raises(AgainstRules, match=f"{int(kind == pool)}D left"):
            play.do("pool.use", character="ann", pool=kind, dice=2)
    play.do("module.set", module="backgrounds", on=False)
    refused(play, "0D left", lambda: play.do("pool.use", character="ann", pool=pool, dice=1))


def test_a_shadowrunner_has_a_title_and_alone_is_paid_more(play):
    take(play, "shadowrunner")
    assert Fame.of(play.table.state, play["ann"]).titles == {"secrecy": "silent"}
    play.character("bob", owners=[play.join("Ben")])
    assert play.do("mission.end", pay=4_000)["pay"] == {"ann": 2_100, "bob": 2_000}
    play.do("module.set", module="backgrounds", on=False)
    assert play.do("mission.end", pay=4_000)["pay"] == {"ann": 2_000, "bob": 2_000}


@pytest.mark.parametrize("accepted", [True, False])
@pytest.mark.parametrize(("faces", "pay"), [("6 2 3, 1", {"ann": 50, "bob": 50}), ("5 5 5", {"bob": 100})])
def test_a_marine_biologist_needs_a_six_to_join_a_dry_mission(play, ana, faces, pay, accepted):
    take(play, "marine-biologist")
    play.set("ann", skills={"willpower": 0}, points_prompt="always")
    play.character("bob", owners=[play.join("Ben")])
    play.do("mission.dry", by=ana, character="ann", rolls=faces)
    if accepted:
        play.do("roll.accept", by=ana, character="ann")
        assert rolled(play, "bargain") == ({"Dry Mission": (-1, 0)} if "ann" in pay else {})
        assert rolled(play, "law") == {}
        refused(play, "has rolled for this mission", lambda: play.do("mission.dry", character="ann"))
    assert play.do("mission.end", pay=100, points=3) == {"pay": pay, "points": dict.fromkeys(pay, 3)}
    assert rolled(play, "bargain") == {}
    assert set(play.do("mission.end")["pay"]) == {"ann", "bob"}


@pytest.mark.parametrize("order", [1, -1])
def test_only_a_current_background_passes_the_maximums_whichever_is_taken_first(play, order):
    play.character("bob", attributes={"presence": 4}, skills={"persuasion": 6, "perform": 5})
    for background, abandoned in (("nightlife-host", True), ("celebrity", False))[::order]:
        take(play, background, who="bob", abandoned=abandoned)
        assert ["2 contacts" in each["text"] for each in play.log("ruling")] == [True] * abandoned
    assert dice(play, "bob", "presence", "persuasion", "perform") == [5, 9, 7]


@pytest.mark.parametrize(("abandoned", "totals"), [(True, [4, 6, 6, 6, 7, 7]), (False, [4, 10, 7, 6, 8, 7])])
def test_an_abandoned_attribute_die_lifts_no_skill_past_its_maximum(play, abandoned, totals):
    skills = {"business": 6, "law": 6, "news": 5, "law:torts": 7, "sciences:physics": 6}
    take(play, "banker", "business " * 3, play.character("bob", skills=skills), abandoned=abandoned)
    assert dice(play, "bob", "knowledge", *skills) == totals


def test_an_abandoned_background_cannot_lean_on_a_current_ones_dice(play):
    play.set("ann", attributes__presence=2)
    take(play, "celebrity")
    refused(play, "needs Presence 3D", lambda: take(play, "nightlife-host", abandoned=True))


@pytest.mark.parametrize(("extra", "abandoned", "left"), [("complicated-past", True, 27), ("spread-thin", False, 24)])
def test_a_second_slot_is_bought_and_there_is_no_third(play, extra, abandoned, left):
    take(play, "doctor", abandoned=abandoned)
    take(play, "pilot", abandoned=not abandoned)
    refused(play, f"(?i){extra.replace('-', ' ')}", lambda: take(play, "cop", abandoned=abandoned))
    take(play, extra)
    take(play, "cop", abandoned=abandoned)
    assert blocks(play)["Creation"]["figures"][0]["value"] == left
    refused(play, "no room", lambda: take(play, "citizen", abandoned=abandoned))
    refused(play, "already", lambda: take(play, extra))


@pytest.mark.parametrize(
    ("background", "choices", "words"),
    [
        ("doctor", "law", "takes no choices"),
        ("student", "law", "3 choices: 3 of .*Business"),
        ("student", "law law news", "Law is there twice"),
        ("student", "law news dodge", "Dodge is not among"),
        ("banker", "law law medicine", "Medicine is not among"),
        ("cop", "firearms", "Firearms is not among"),
        ("pilot", "pilot-landmate " * 3, "Pilot Landmate is not among"),
        ("criminal", "firearms sin", "Hunted, Criminal SIN"),
        ("professional-mage", "sorcery grade", "not a magic skill"),
        ("hometown", "", "1 choice"),
    ],
)
def test_a_wrong_choice_is_named(play, background, choices, words):
    refused(play, words, lambda: take(play, background, choices), Invalid)


@pytest.mark.parametrize(
    ("background", "tag"),
    [
        *((id, "sin") for id in ("citizen", "student", "cop", "military")),
        *(("professional-mage", "awakened"), ("hedge-wizard", "awakened")),
        *(("hedge-wizard", "adept"), ("assassin", "pacifist")),
    ],
)
def test_a_tag_that_is_missing_or_in_the_way_is_named(play, background, tag):
    play.do("tag.set", character="ann", tag=tag, on=tag not in ("sin", "awakened"))
    refused(play, f"(?i)the tag {tag}", lambda: take(play, background))


@pytest.mark.parametrize("background", [*FOR_LIFE.split(), "hometown"])
def test_some_are_never_abandoned(play, background):
    refused(play, "never abandoned", lambda: take(play, background, abandoned=True))
    refused(play, "never abandoned", lambda: abandon(play, background))


@pytest.mark.parametrize(("first", "second"), [("ganger", "wise-guy"), ("wise-guy", "ganger")])
def test_gang_and_family_are_not_both_current_and_leaving_frees_no_slot(play, first, second):
    take(play, "spread-thin")
    take(play, first)
    refused(play, "at once", lambda: take(play, second))
    abandon(play, first)
    refused(play, "not a current background", lambda: abandon(play, first))
    take(play, second)
    refused(play, "no room", lambda: take(play, "doctor"))


def test_it_takes_ones_own_new_character_the_points_and_the_module(play):
    ben = play.join("Ben")
    refused(play, None, lambda: take(play, "doctor", by=ben), Forbidden)
    refused(play, "no living marine biologist", lambda: play.do("mission.dry", character="ann"))
    play.do("creation.open", character="ann", points=5)
    refused(play, "costs 6 Character Points, and Ann has 5", lambda: take(play, "spread-thin"))
    play.do("creation.finish", character="ann")
    refused(play, "for a new character", lambda: take(play, "doctor"))
    play.do("module.set", module="backgrounds", on=False)
    refused(play, "needs the module", lambda: take(play, "doctor"))


@pytest.mark.parametrize("has_another", [False, True])
@pytest.mark.parametrize("background", ["wise-guy", "celebrity", "shadowrunner", "doctor"])
def test_the_family_waits_for_the_gm_and_so_does_cash_for_a_second_character(play, ana, background, has_another):
    play.character("bob", owners=[ana] if has_another else [])
    waits = background == "wise-guy" or (has_another and background in CASH)
    assert take(play, background, by=ana) == ({"waiting": True} if waits else {})
    if waits:
        assert (play["ann"].skills, play["ann"].money) == ({}, 0)
        play.do("petition.approve", **blocks(play)["Waiting for the GM"]["rows"][0]["actions"][0]["args"])
    assert blocks(play, "backgrounds", ana)["Backgrounds"]["rows"][0]["cells"][1] == "current"


@pytest.mark.parametrize("town", ["São Paulo", "St. John's", "東京"])
def test_a_hometown_is_kept_as_it_was_typed(play, town):
    play.do("background.take", character="ann", background="hometown", choices=[town])
    (listed,) = (id for id, name in play.ask("modules")["lists"]["places"].items() if name == town)

    assert blocks(play, "backgrounds")["Backgrounds"]["figures"][0]["value"] == town
    for place in (listed, town):
        assert rolled(play, "streetwise", place=place) == {"Hometown": (1, 0)}


def test_abandoning_warns_first(play, ana):
    take(play, "student")

    (warning,) = play.warnings("background.abandon", by=ana, character="ann", background="student")

    assert warning.startswith("Ann leaves Student for good")
