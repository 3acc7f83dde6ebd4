import re

import pytest

from d6table_rules.catalog.rulebook import rulebook

# Each skill with its default difficulty, 0 for none, and a * if it takes the whole round.
SKILLS = {
    "strength": "brawling 2, climbing 3, jumping 0, lifting 0",
    "dexterity": """acrobatics 3, dodge 0, drive 2, archaic-weapons 0, firearms 0, light-artillery 0, heavy-artillery 0,
        vehicle-weapons 0, remote-weapons 0, martial-arts 3, melee-weapons 0, pilot-landmate 2, pilot-hovercraft 2,
        pilot-aircraft 2, ride-horse 2 *, running 2, throwing 0""",
    "constitution": "endurance 2, resistance 3 *, swimming 2, willpower 2",
    "knowledge": """bureaucracy 2 *, business 3 *, computer-ops 2 *, carpentry 3 *, cybernetics 2 *, demolitions 3 *,
        own-cybernetics 2 *, education 2 *, electronics 0 *, engineering 3 *, first-aid 0 *, jury-rig 0 *, language 2,
        law 2 *, mechanics 2 *, medicine 0 *, navigation 2 *, news 2 *, robotics 3 *, sciences 2, streetwise 2 *,
        tactics 3 *, value 2 *, weapons-tech 3 *""",
    "instincts": "gambling 2 *, investigation 2 *, profile 0 *, search 3 *, stealth 0 *, survival 3 *, tracking 3 *",
    "presence": "bargain 0 *, command 2, con 0, perform 3 *, persuasion 2",
}
ADVANTAGES = """acute-senses ambidextrous appeal cat-footed contacts egghead flexible gearhead hawkeye intuitive
    iron-will lucky resources stout tree-hugger wily"""
DISADVANTAGES = "addiction clumsy criminal-past debt dependent disorganized dumb grouch injury naive phobia technophobe"


@pytest.mark.parametrize("attribute", SKILLS)
def test_the_skills(attribute):
    listed = {
        f"{id} {skill.difficulty or 0}{' *' * (skill.time == 'round')}"
        for id, skill in rulebook().skills.items()
        if skill.attribute == attribute
    }

    assert listed == {each.strip() for each in SKILLS[attribute].split(",")}


def test_the_traits_and_their_levels():
    def those(test):
        return " ".join(sorted(id for id, trait in rulebook().traits.items() if test(trait))).split()

    assert those(lambda trait: trait.advantage) == ADVANTAGES.split()
    assert those(lambda trait: not trait.advantage) == DISADVANTAGES.split()
    assert those(lambda trait: trait.level == 2) == ["clumsy", "egghead", "gearhead", "technophobe"]
    assert those(lambda trait: trait.level_2) == [
        "addiction",
        "contacts",
        "criminal-past",
        "injury",
        "phobia",
        "resources",
    ]


@pytest.mark.parametrize("skill", ["cybernetics", "engineering", "medicine", "robotics"])
def test_an_advanced_skill_is_on_no_sheet_until_it_is_learnt(play, skill):
    play.character("ann")
    play.character("bob", skills={skill: 1})

    assert [play.ask("sheet", character=id)["pools"].get(skill, {}).get("base") for id in ("ann", "bob")] == [None, 1]


@pytest.mark.parametrize("roll", ["first-aid", "sciences:biology", "investigation medical"])
def test_medicine_adds_its_dice(play, roll):
    skill, *situation = roll.split()

    play.do(
        "roll", character=play.character("ann", skills={"medicine": 2}), skill=skill, situation=situation, difficulty=1
    )

    assert play.modifiers() == {"Medicine": 2}


def test_everyone_has_a_native_tongue_at_3d_and_pays_only_for_more(play):
    attributes = {"strength": 4, "dexterity": 4, "knowledge": 1}
    play.character("ann", attributes=attributes)
    skills = {"dodge": 6, "firearms": 6, "search": 6, "language:native": 5}

    assert play.ask("odds.check", character="ann", skill="language:native")["dice"] == 3
    assert play.ask("character.review", name="Bob", attributes=attributes, skills=skills)["problems"] == []


def test_every_skill_move_trait_condition_and_situation_says_what_it_is():
    book = rulebook()
    entries = [*book.skills.values(), *book.moves.values(), *book.conditions.values(), *book.situations.values()]
    texts = [(each.name, each.text) for each in entries]
    texts += [(trait.name, trait.at(level).text) for trait in book.traits.values() for level in (1, 2)]
    assert [name for name, text in texts if not text.endswith(".")] == []


def test_a_traits_text_states_each_of_its_modifiers():
    for trait in rulebook().traits.values():
        for effect in (trait.at(1), trait.at(2)):
            stated = set(re.findall(r"[+-]\dD\b|Boost", effect.text))
            applied = {"Boost" if each.boosts else f"{each.dice:+}D" for each in effect.modifiers}
            assert applied <= stated, trait.name
