"""What each trick needs, what it costs, and what its panel offers."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Invalid

ATTRIBUTES = "strength", "dexterity", "constitution", "knowledge", "instincts", "presence"
NEEDS = {
    "helpful-shout": {"command": 6},
    "aid-another:search": {"search": 6},
    "explosive-expert": {"demolitions": 6},
    "charming-chatter": {"presence": 4},
    "awkward-moment": {"presence": 4},
    "sprinter": {"running": 6},
    "angry-roar": {"command": 6, "strength": 5},
    "rally-the-troops": {"command": 6},
    "trick-shot:firearms": {"firearms": 6},
    "explode-vehicle:firearms": {"firearms": 6},
    "i-remember-everything": {"eidetic": "tag"},
    "sweeper": {"instincts": 4, "electronics": 6, "perceptive": "tag"},
    "too-quiet": {"instincts": 4, "tactics": 6},
    "ready-for-anything": {"instincts": 3},
    "healing-stim": {"first-aid": 4, "healing-spell": "tag"},
    "ultrasilent": {"electronics": 6, "stealth": 6},
    "hes-smarter-than-i-am": {"knowledge": 4, "common-sense": "tag"},
    "master-plan": {"knowledge": 4, "tactics": 6, "command": 6},
    "giant-target": {"command": 6},
    "distracting": {"presence": 4, "perform": 6},
    "master-cook": {"throwing": 4, "demolitions": 4},
    "bullet-deflection": {"melee-weapons": 6, "dexterity": 4},
    "master-teacher": {"education": 6},
    "snaaaake": {"electronics": 6},
    "enrage": {"constitution": 4, "command": 6},
    "blade-flurry": {"melee-weapons": 6, "dexterity": 3},
}


@pytest.fixture(autouse=True)
def switched_on(play):
    play.do("module.set", module="tricks")


def create(play, needs):
    attributes = {id: dice for id, dice in needs.items() if id in ATTRIBUTES}
    skills = {id: dice for id, dice in needs.items() if id not in ATTRIBUTES and dice != "tag"}
    play.character("kim", npc=True, attributes=attributes, skills=skills)
    play.set("particulars", kim__tags={id: 1 for id, dice in needs.items() if dice == "tag"})


def learn(play, key):
    trick, _, skill = key.partition(":")
    play.do("trick.learn", character="kim", trick=trick, skill=skill or None)


def rows(play, title):
    blocks = play.ask("module.panel", module="tricks", character="kim")["blocks"]
    (block,) = (each for each in blocks if each["title"] == title)
    return {row["cells"][0]: [action["text"] for action in row.get("actions", ())] for row in block["rows"]}


@pytest.mark.parametrize("key", NEEDS)
def test_each_is_learnt_once_for_a_point(play, key):
    create(play, NEEDS[key])
    learn(play, key)

    assert (play["kim"].character_points, len(rows(play, "Tricks"))) == (4, 1)
    with pytest.raises(AgainstRules, match="already"):
        learn(play, key)


@pytest.mark.parametrize(("key", "short"), [(key, each) for key, needs in NEEDS.items() for each in needs])
def test_one_short_of_any_need_is_refused_by_name(play, key, short):
    needs = dict(NEEDS[key])
    if (had := needs.pop(short)) != "tag":
        needs[short] = had - 1
    create(play, needs)

    with pytest.raises(AgainstRules, match=f"(?i)needs.*{short.replace('-', '.')}"):
        learn(play, key)
    assert play["kim"].character_points == 5


@pytest.mark.parametrize(
    ("first", "second"), [("buying-successes:search", "taking-20:search"), ("i-remember-everything", "read-it-later")]
)
def test_some_follow_from_another(play, first, second):
    create(play, {"eidetic": "tag"})
    learn(play, "buying-successes:dodge")
    with pytest.raises(AgainstRules, match=r"needs (Buying Successes \(Search\)|I Remember Everything)"):
        learn(play, second)
    learn(play, first)
    learn(play, second)

    assert play["kim"].character_points == 2


@pytest.mark.parametrize("key", ["focused-skill", "focused-skill:strength", "trick-shot:search", "sprinter:running"])
def test_a_skill_is_named_where_it_belongs_even_by_override(play, key):
    create(play, {})
    with pytest.raises(Invalid):
        learn(play, key)
    with pytest.raises(Invalid):
        play.set("tricks", kim__known=[key])


def test_an_override_is_put_into_the_usual_spelling(play):
    create(play, {"search": 6})
    play.set("tricks", kim__known=["aid-another:Search"])

    assert rows(play, "Tricks") == {"Aid Another (Search)": ["Use"]}


def test_a_need_counts_at_each_use_too(play):
    create(play, {"running": 6})
    with pytest.raises(AgainstRules, match="has not learnt"):
        play.do("trick.use", character="kim", trick="sprinter")
    learn(play, "sprinter")
    play.set("kim", skills__running=2)

    assert rows(play, "Tricks") == {"Sprinter": []}
    with pytest.raises(AgainstRules, match="needs Running 6D"):
        play.do("trick.use", character="kim", trick="sprinter")


def test_with_no_points_nothing_is_learnt(play):
    create(play, {})
    play.set("kim", character_points=0)
    with pytest.raises(AgainstRules, match="costs 1 Character Point"):
        learn(play, "ready-for-anything")


def test_the_panel_offers_what_can_be_learnt(play):
    create(play, {})

    offered = [name for name, actions in rows(play, "To learn").items() if actions]
    assert offered == ["Focused Skill", "Buying Successes", "Ready for Anything"]
