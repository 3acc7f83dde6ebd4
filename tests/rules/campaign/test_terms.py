"""The house rules' terms in D6 Legend's: essence, pools, sustaining, magic, free lifestyles and a roll's context."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden


@pytest.fixture(autouse=True)
def ana(play):
    for module in ("backgrounds", "tricks"):
        play.do("module.set", module=module)
    seat = play.join("Ana")
    play.character("kim", owners=[seat], skills={"firearms": 4, "streetwise": 3, "persuasion": 3}, weapons=["handgun"])
    play.set("kim", points_prompt="never", money=10**7)
    play.do("tag.set", character="kim", tag="sin")
    return seat


def block(play, title):
    blocks = play.ask("module.panel", module="any", character="kim")["blocks"]
    return next(each for each in blocks if each["title"] == title)


@pytest.mark.parametrize(
    ("implants", "bio_index", "essence"),
    [
        ([], 0, 6),
        (["artificial-organ"], 0, 5),
        (["artificial-organ", "artificial-organ"], 1, 4),
        (["civilian-arm", "civilian-legs"], 0, 3),
        (["standard-combat-borg"], 0, 1),
        (["standard-combat-borg"], 3, 0),
    ],
)
def test_essence_loses_a_point_a_limb_half_an_implant_and_five_for_a_body(play, implants, bio_index, essence):
    for implant in implants:
        play.do("implant.install", character="kim", implant=implant)
    play.set("particulars", kim__bio_index=bio_index)
    assert block(play, "Essence and tags")["figures"][0]["value"] == essence


def test_a_pool_is_shared_among_a_rounds_rolls_and_comes_back_with_the_next(play, ana):
    play.do("background.take", character="kim", background="shadowrunner", choices=["kind", "combat"])
    play.character("x", npc=True, attributes={"instincts": 1}, body_points=500)
    play.do("combat.start", combatants=["kim", "x"])
    with pytest.raises(AgainstRules, match="1D left"):
        play.do("pool.use", by=ana, character="kim", dice=2)
    play.do("pool.use", by=ana, character="kim", dice=1)
    assert play.ask("odds.check", character="kim", skill="streetwise", difficulty=1)["modifiers"] == []
    play.do("attack", by=ana, attacker="kim", target="x", weapon="handgun")
    assert play.modifiers("attack") == {"Combat pool": 1}
    with pytest.raises(AgainstRules, match="0D left"):
        play.do("pool.use", by=ana, character="kim", dice=1)
    play.do("combat.next")
    play.do("combat.next")
    play.do("pool.use", by=ana, character="kim", dice=1)
    assert play.state()["combat"]["round"] == 2


def test_a_sustained_effect_makes_other_rolls_harder_until_its_holder_passes_out(play, ana):
    play.do("trick.learn", character="kim", trick="ready-for-anything")
    play.do("sustain.set", by=ana, character="kim", effect="ready-for-anything")
    assert play.do("roll", character="kim", skill="streetwise", difficulty=2)["difficulty"] == 4
    play.set("settings", sustain_penalty=1)
    play.do("roll", character="kim", skill="streetwise")
    assert play.modifiers("roll") == {"Sustaining Ready For Anything": -1}
    play.do("condition.add", character="kim", condition="unconscious")
    play.do("condition.remove", character="kim", condition="unconscious")
    assert play.do("roll", character="kim", skill="streetwise", difficulty=2)["difficulty"] == 2


def test_magic_is_rolled_at_the_gms_target_number_and_posted(play, ana):
    with pytest.raises(AgainstRules, match="no magic skill"):
        play.do("magic.use", by=ana, character="kim", magic="sorcery")
    play.set("particulars", kim__magic={"sorcery": 3})
    with pytest.raises(Forbidden):
        play.do("magic.use", by=ana, character="kim", magic="sorcery", tn=2)
    play.do("magic.use", by=ana, character="kim", magic="sorcery", rolls="3 4 5")
    assert "2 successes" in play.log("ruling")[0]["text"]
    play.do("magic.use", character="kim", magic="sorcery", tn=5, rolls="3 4 5")
    assert "1 success " in play.log("ruling")[0]["text"]


def test_a_free_lifestyle_covers_any_up_to_its_level_and_the_statement_adds_up(play):
    play.do("background.take", character="kim", background="nightlife-host")
    play.set("kim", money=500)
    assert play.do("lifestyle.set", character="kim", lifestyle="squatter")["rent"] == 0
    assert play.do("lifestyle.set", character="kim", lifestyle="low")["rent"] == 1_000
    play.do("clock.advance", months=1)
    assert [row["cells"] for row in block(play, "Statement for month 1")["rows"]] == [
        ["Brought forward", "$500"],
        ["Nightlife host", "+$1,000"],
        ["Low lifestyle", "\N{MINUS SIGN}$1,000"],
        ["Carried forward", "$500"],
    ]


def test_the_gm_corrects_a_context_by_adding_or_dropping_dice_and_moving_the_difficulty(play, ana):
    play.do("background.take", character="kim", background="citizen")
    play.do("background.take", character="kim", background="hometown", choices=["Olympus"])
    at_home = {"place": "olympus", "purposes": ["lore"]}
    play.do("roll", by=ana, character="kim", skill="streetwise", difficulty=3, rolls="1 4, 4")
    corrected = play.do("roll.correct", character="kim", context=at_home, rolls="5")
    assert (corrected["successes"], corrected["difficulty"]) == (3, 2)
    corrected = play.do("roll.correct", character="kim", context={}, rolls="")
    assert (corrected["successes"], corrected["difficulty"]) == (2, 3)
    play.do("roll.accept", by=ana, character="kim")
    with pytest.raises(AgainstRules, match="no open check"):
        play.do("roll.correct", character="kim", context=at_home)
