import json
import random
import re
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest

from d6table_rules.catalog import rulebook
from d6table_rules.house import ENTRY_TYPES, OPEN_SECTIONS
from d6table_rules.refusal import AgainstRules, Forbidden, Invalid, Refusal
from d6table_rules.tags import TAGS
from d6table_server.book import QUERIES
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
        ("weapons.handgun.damage = 'lots'", "weapons.handgun.damage: 'lots' is not a dice code"),
        ("weapons.handgun.damage = ''", "weapons.handgun.damage: a weapon needs damage"),
        ("weapons.handgun.damge = '4D'", "weapons.handgun.damge: there is no such field. Did you mean 'damage'"),
        ("weapons.handgun.ammo = -1", "weapons.handgun.ammo: Expected"),
        ("weapons.handgun.falloff = 1e-320", "weapons.handgun.falloff: it is at least 1 metre"),
        ("weapons.handgun.ranges = [1, 2, 3, nan]", "weapons.handgun.ranges[3]: Expected"),
        ("weapons.handgun.ranges = [9, 3, 2, 1]", "weapons.handgun.ranges: they run"),
        ("weapons.handgun.skill = 'Firearms'", "weapons.handgun.skill: There is no skill 'Firearms'. Did you mean"),
        ("weapons.handgun.skill = 'dodge'", "weapons.handgun.specialisation: Dodge has no"),
        ("weapons.zap = { skill = 'firearms' }", "weapons.zap: Object missing required field `damage`"),
        ("weapons.zap = { skill = 'firearms', damage = '1D' }", "weapons.zap.ranges: a gun needs ranges"),
        ("weapons.brawling = { skill = 'brawling', damage = '1D', difficulty = 1 }", "weapons.brawling.id:"),
        ("weapons.handgun.specialisation = 'Pistol'", "weapons.handgun.specialisation: an id is up to 64 lower-case"),
        ("weapons.zap = 3", "weapons.zap should be a TOML table"),
        ("weapons.'é'.cost = 3", "weapons.é: an id is"),
        ("weapon.zap.cost = 3", "no section 'weapon'. Did you mean 'weapons'"),
        ("gear.handgun.cost = 1", "gear.handgun.id: weapons has that id"),
        ("gear.mine.blast = [{ metres = 1, damage = 'x' }]", "gear.mine.blast: 'x' is not"),
        ("gear.mine.blast = [{ metres = 2, damage = '1D' }, { metres = 1, damage = '1D' }]", "gear.mine.blast: the"),
        ("landmates.guges.scale = ''", "landmates.guges.scale: There is no scale"),
        ("landmates.guges.hit_points = 9", "landmates.guges.thresholds: they run downwards, from below 9"),
        ("armor.orc.armor_value = 9", "armor.orc.thresholds:"),
        ("conditions.prone.name = ' '", "conditions.prone.name: a name cannot be blank"),
        ("skills.willpower.advanced = true", "skills.willpower.advanced:"),
        ("skills.firearms.specialisations = []", "skills.firearms.specialisations:"),
        ("skills.strength.attribute = 'strength'", "skills.strength.id:"),
        ("skills.law.prerequisites.lore = 2", "skills.law.prerequisites: There is no skill 'lore'"),
        ("skills.law.adds_to = ['conn']", "skills.law.adds_to: no roll has the tag 'conn'"),
        ("traits.wily.modifiers = [{ when = ['Dodge'] }]", "traits.wily.modifiers: no roll has the tag 'Dodge'. Did"),
        ("traits.wily.modifiers = [{ unless = ['con+planing'] }]", "traits.wily.modifiers: no roll has the tag"),
        ("traits.wily.modifiers = [{ dice = 'x' }]", "traits.wily.modifiers[0].dice: Expected"),
        ("moves.flip.inflicts = ['sad']", "moves.flip.inflicts: There is no condition"),
        ("types.human.body = 'combat-arm'", "types.human.body: There is no full-body package"),
        ("implants.decrypter.ratings.03 = 1", "implants.decrypter.ratings: each is a number"),
        ("implants.radar.takes = 9", "templates.robot.implants: the Radar takes 9"),
        ("templates.cop.attributes.luck = 1", "templates.cop.attributes: Invalid enum value 'luck'"),
        ("templates.cop.weapons = ['zap']", "templates.cop.weapons: There is no weapon 'zap'"),
        ("templates.cop.skills.zap = 1", "templates.cop.skills: There is no skill"),
        ("templates.cop.gear.zap = 1", "templates.cop.gear: There is no gear"),
        ("gear.tent.cost = 1\nGear.Tent.cost = 2", "gear.tent is in the file twice"),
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

    with pytest.raises(Invalid, match=r"skills\.lore\.specialisations: Ann has one"):
        play.do("content.load", toml="skills.lore.specialisations = []")
    with pytest.raises(Invalid, match=r"weapons\.laser-rifle\.specialisation"):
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
