import json
import random
import re
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest

from d6table_rules.catalog.rulebook import rulebook
from d6table_rules.catalog.tags import TAGS
from d6table_rules.gm.house import ENTRY_TYPES, OPEN_SECTIONS
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, Refusal
from d6table_server.table.registry import QUERIES
from support.chaos import Chaos
from support.play import Play

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLE = (DOCS / "house-content.toml").read_text("utf-8")


def inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {inline(each)}' for key, each in value.items() if each is not None) + "}"
    return f"[{', '.join(map(inline, value))}]" if isinstance(value, list | tuple) else json.dumps(value)


def test_the_example_plays(play):
    ana = play.join()
    play.do("content.load", toml=EXAMPLE)
    hunter = play.do("character.create", by=ana, name="Owl", template="night-hunter")["id"]
    play.character("bob")

    play.do("attack", attacker=hunter, target="bob", weapon="laser-rifle", distance=30, rolls="33311 2, 111111")
    assert (play["bob"].body_points, play.modifiers("attack", "boosts")) == (34, {"Hawkeye": 1})
    odds = play.ask("odds.check", character=hunter, skill="search", situation=["moonlight"])
    assert (odds["boosts"], play.ask("sheet", character=hunter)["pools"]["stealth"]["dice"]) == (1, 8)
    assert play[play.do("landmate.create", model="scout-landmate")["id"]].hit_points == 40


def test_a_changed_entry_keeps_its_other_fields_at_this_table_alone(play):
    play.do("content.load", toml="[weapons.handgun]\nammo = 15")
    play.do("content.load", toml="[weapons.handgun]\ncost = 1")

    for table, expected in ((play, (15, 4_999)), (Play(), (12, 4_600))):
        table.do("shop.buy", character=table.character("ann"), item="handgun")
        assert (table["ann"].weapons["handgun"].ammo, table["ann"].money) == expected


def test_a_changed_type_or_armour_sets_the_clock_for_those_who_have_it(play):
    play.character("ann", armor="leather")

    play.do("content.load", toml="types.human.treatment_days = 1\narmor.leather.charge_hours = 1")

    assert play["ann"].due == {"treatment": 86_400, "charge": 3_600}


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("\ufeff" + EXAMPLE, id="a byte order mark"),
        pytest.param(EXAMPLE.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(EXAMPLE.replace("\n", " \t\n  ").rstrip(), id="stray spaces"),
        pytest.param(EXAMPLE.replace("[weapons.laser-rifle]", '[ Weapons."Laser Rifle" ]'), id="a heading in words"),
        pytest.param(EXAMPLE.replace("armor_value", "Armor-Value"), id="a field in capitals"),
        pytest.param(EXAMPLE.replace("\n", "\r"), id="CR"),
        pytest.param(EXAMPLE.replace(" = ", "\N{NO-BREAK SPACE}= "), id="copied from a web page"),
        pytest.param(re.sub(r"= (\d+)", r'= "\1"', EXAMPLE), id="numbers in quotes"),
        pytest.param(EXAMPLE.replace("armor", "armour"), id="British spelling"),
        pytest.param(
            re.sub(r'"[a-z+-]+"', lambda id: id[0].replace("-", " ").replace("+", " + ").title(), EXAMPLE),
            id="references, choices and tags in words",
        ),
        pytest.param(EXAMPLE.replace("night-owl = 1", '"Night Owl" = 1').replace("strength", "Strength"), id="keys"),
    ],
)
def test_a_file_as_people_save_it(play, text):
    clean = Play()
    clean.do("content.load", toml=EXAMPLE)

    play.do("content.load", toml=text)

    assert play.state()["house"] == clean.state()["house"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("weapons.handgun.damage = 'lots'", "Handgun (under Weapons), Damage: 'lots' is not a dice code"),
        ("weapons.handgun.damage = ''", "Handgun (under Weapons), Damage: a weapon needs damage"),
        ("weapons.handgun.damge = '4D'", "(under Weapons): Damge does not belong here. The nearest is Damage"),
        ("weapons.handgun.ammo = -1", "Handgun (under Weapons): Ammo must be a whole number from 0 to 1,000,000"),
        ("weapons.handgun.falloff = 1e-320", "Handgun (under Weapons), Falloff: it is at least 1 metre"),
        ("weapons.handgun.ranges = [1, 2, 3, nan]", "Entry 4 in Ranges must be a number from 0 to 100,000"),
        ("weapons.handgun.ranges = [9, 3, 2, 1]", "Handgun (under Weapons), Ranges: they run"),
        (
            "weapons.handgun.skill = 'Firearm'",
            "Handgun (under Weapons), Skill: There is no skill 'firearm'. Did you mean",
        ),
        ("weapons.handgun.skill = 'dodge'", "Handgun (under Weapons), Specialisation: Dodge has no"),
        ("weapons.zap = { skill = 'firearms' }", "Zap (under Weapons): Damage is missing"),
        ("weapons.zap = { skill = 'firearms', damage = '1D' }", "Zap (under Weapons), Ranges: a gun needs ranges"),
        (
            "weapons.brawling = { skill = 'brawling', damage = '1D', difficulty = 1 }",
            "Brawling (under Weapons), Heading:",
        ),
        ("weapons.handgun.specialisation = '?'", "Specialisation must be a name of up to 64 small letters"),
        ("weapons.zap = 3", "Zap (under Weapons) needs a heading of its own"),
        ("weapons.'刀'.cost = 3", "Write the heading under Weapons with up to 64 Latin letters"),
        ("weapon.zap.cost = 3", "no section “weapon”. Did you mean 'weapons'"),
        ("gear.handgun.cost = 1", "Handgun (under Gear), Heading: it is under Weapons already"),
        ("gear.mine.blast = [{ metres = 1, damage = 'x' }]", "Mine (under Gear), Blast: 'x' is not"),
        (
            "gear.mine.blast = [{ metres = 2, damage = '1D' }, { metres = 1, damage = '1D' }]",
            "Mine (under Gear), Blast: the",
        ),
        ("landmates.guges.scale = ''", "Guges (under Landmates), Scale: There is no scale"),
        ("landmates.guges.hit_points = 9", "Guges (under Landmates), Thresholds: they run downwards, from below 9"),
        ("armor.orc.armor_value = 9", "Orc (under Armour), Thresholds:"),
        ("conditions.prone.name = ' '", "Prone (under Conditions), Name: a name cannot be blank"),
        ("skills.willpower.advanced = true", "Willpower (under Skills), Advanced:"),
        ("skills.firearms.specialisations = []", "Firearms (under Skills), Specialisations:"),
        ("skills.strength.attribute = 'strength'", "Strength (under Skills), Heading:"),
        ("skills.law.prerequisites.lore = 2", "Law (under Skills), Prerequisites: There is no skill 'lore'"),
        ("skills.law.adds_to = ['conn']", "Law (under Skills), Adds to: no roll has the tag 'conn'"),
        (
            "traits.wily.modifiers = [{ when = ['Dodg'] }]",
            "Wily (under Traits), Modifiers: no roll has the tag 'dodg'. Did",
        ),
        (
            "traits.wily.modifiers = [{ unless = ['con+planing'] }]",
            "Wily (under Traits), Modifiers: no roll has the tag",
        ),
        ("traits.wily.modifiers = [{ dice = 'x' }]", "Dice in entry 1 in Modifiers must be a whole number"),
        ("moves.flip.inflicts = ['sad']", "Flip (under Moves), Inflicts: There is no condition"),
        ("types.human.body = 'combat-arm'", "Human (under Types), Body: There is no full-body package"),
        ("implants.decrypter.ratings.03 = 1", "Decrypter (under Implants), Ratings: each is a number"),
        ("implants.radar.takes = 9", "Robot (under Templates), Implants: the Radar takes 9"),
        ("templates.cop.attributes.luck = 1", "Cop (under Templates): Attributes cannot have “luck”"),
        ("templates.cop.weapons = ['zap']", "Cop (under Templates), Weapons: There is no weapon 'zap'"),
        ("templates.cop.skills.zap = 1", "Cop (under Templates), Skills: There is no skill"),
        ("templates.cop.gear.zap = 1", "Cop (under Templates), Gear: There is no gear"),
        ("gear.tent.cost = 1\nGear.Tent.cost = 2", "Tent (under Gear) is in the file twice"),
        ("templates.cop.skills = { Dodge = 4, dodge = 5 }", "Cop (under Templates) has “dodge” twice"),
        ("[weapons", "not valid TOML"),
        pytest.param("gear.tent.cost = " + "9" * 5000, "not valid TOML", id="a number of no end"),
    ],
)
def test_a_mistake_names_the_entry_and_field_and_loads_nothing(play, line, message):
    with pytest.raises(Invalid, match=re.escape(message)):
        play.do("content.load", toml=f"jobs.barista.salary = 1\n{line}")

    assert "house" not in play.state()


def test_a_skill_keeps_the_specialisations_that_something_has(play):
    play.do("content.load", toml=EXAMPLE + "[skills.lore]\nattribute = 'knowledge'\nspecialisations = ['myths']")
    play.character("ann", skills={"lore:myths": 4})
    play.do("encounter.save", name="Later", things=["ann"], clear=True)

    with pytest.raises(Invalid, match=r"Lore \(under Skills\), Specialisations: Ann has one"):
        play.do("content.load", toml="skills.lore.specialisations = []")
    with pytest.raises(Invalid, match=r"Laser rifle \(under Weapons\), Specialisation"):
        play.do("content.load", toml="skills.energy-weapons.specialisations = []")


def test_only_the_gm_loads_and_not_under_a_waiting_roll(play):
    ana = play.join()
    play.do("shop.buy", character=play.character("ann", owners=[ana]), item="mine")
    play.do("explosive.set", character="ann", explosive="mine", rolls="2 2, 2")

    with pytest.raises(Forbidden):
        play.do("content.load", by=ana, toml=EXAMPLE)
    with pytest.raises(AgainstRules, match="waiting on a prompt"):
        play.do("content.load", toml="gear.mine.blast = []")


@pytest.mark.parametrize("section", OPEN_SECTIONS)
def test_the_rulebook_passes_as_house_content_and_the_manual_has_its_fields(play, section):
    entries = msgspec.to_builtins(getattr(rulebook(), section))

    assert len(play.do("content.load", toml=f"{section} = {inline(entries)}")["entries"]) == len(entries)
    manual = (DOCS / "house-content.md").read_text("utf-8")
    assert [
        word for word in (section, *ENTRY_TYPES[section].__struct_fields__, *TAGS) if f"`{word}`" not in manual
    ] == []


@pytest.mark.parametrize("seed", range(4))
def test_whatever_loads_can_only_ever_be_refused(seed):
    play, choose = Play(seed), random.Random(seed)
    seats = ["gm", play.join(), play.join()]
    chaos, loaded = Chaos(play, seats, seed), 0
    cast = ("government-agent", "cyborg-mercenary", "terrorist", "soldier")
    for template in cast:
        play.character(template, template=template, owners=seats[1:2], money=10**9, reactions="auto")
    play.do("landmate.create", model="guges")
    in_play = {"guges", "human", "full-cyborg", "character", "standard-rounds", "prone", "stun", "dodge"}
    in_play.update(re.findall(r"[a-z-]+", repr([play[id] for id in cast])))
    entries = [(each, id) for each in OPEN_SECTIONS for id in getattr(rulebook(), each) if id in in_play]

    for _ in range(200):
        section, id = choose.choice(entries)
        field = choose.choice(msgspec.inspect.type_info(ENTRY_TYPES[section]).fields)
        if (value := choose.choice([chaos.value(field.name, field.type)] * 4 + ["", []])) is not None:
            with suppress(Invalid):
                play.do("content.load", toml=f"{section}.{id}.{field.name} = {inline(value)}")
                loaded += 1
    for _ in range(500):
        by, op, args = chaos.next()
        with suppress(Refusal):
            (play.ask if op in QUERIES else play.do)(op, by=by, **args)

    assert loaded > 40
