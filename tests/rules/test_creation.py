import pytest

from d6table_rules.catalog.rulebook import rulebook
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound

ATTRIBUTES = ("strength", "dexterity", "constitution", "knowledge", "instincts", "presence")
HUMAN, MUTANT, FULL_CYBORG = ("human", 18, 8, 2), ("mutant", 18, 7, 3), ("full-cyborg", 21, 6, 0)
HUMANS = "badside-scout bureaucrat cop crook government-agent medtech smuggler soldier technician terrorist zealot"
TEMPLATES = dict.fromkeys(HUMANS.split(), HUMAN)
TEMPLATES |= {"cyborg-mercenary": FULL_CYBORG, "robot": FULL_CYBORG, "mutant-weirdo": MUTANT}


def dice(text):
    return dict(zip(ATTRIBUTES, map(int, text), strict=True))


def traits(*ids):
    return dict.fromkeys(ids, 1)


BIOROID = {"type": "bioroid", "attributes": dice("533332")}
BORG = {"type": "full-cyborg", "attributes": dice("743322")}
LIGHT = {"type": "light-cyborg"}
DOCTOR = {"attributes": dice("333432"), "skills": {"sciences": 4, "first-aid": 5, "education": 4, "medicine": 1}}


@pytest.fixture
def ana(play):
    return play.join("Ana")


def create(play, by, **args):
    return play[play.do("character.create", by=by, name="New", **args)["id"]]


def test_the_rulebook_has_these_templates_and_no_others():
    assert rulebook().templates.keys() == TEMPLATES.keys()


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_template_is_a_legal_character_with_nothing_left_to_spend(play, ana, template):
    kind, attribute_dice, skill_dice, advantages = TEMPLATES[template]

    made = create(play, ana, template=template)

    assert (made.type, sum(made.attributes.values()), sum(made.skills.values())) == (kind, attribute_dice, skill_dice)
    good, bad = (
        sum(level for id, level in made.traits.items() if rulebook().traits[id].advantage == wanted)
        for wanted in (True, False)
    )
    assert good == advantages + bad
    assert len(made.moves) == rulebook().templates[template].skills.get("martial-arts", 0)
    assert (made.owners, made.character_points, made.chi, made.wound_state) == ((ana,), 5, 1, "unhurt")
    play.character("target")
    for weapon in made.weapons:
        play.do("attack", attacker=made.id, target="target", weapon=weapon, distance=1, bonus=50)
        assert play.log("damage")


@pytest.mark.parametrize(
    "build",
    [
        pytest.param({"skills": {"dodge": 6, "firearms": 6, "search": 5}}, id="8 skill dice, up to 6D"),
        pytest.param({"skills": {"dodge": 6, "firearms": 6, "firearms:rifle": 7, "law:torts": 6}}, id="half dice"),
        pytest.param({"skills": {"law": 3, "news": 3, "value": 3, "dodge": 3}}, id="3 known under each attribute"),
        pytest.param({"traits": traits("lucky", "wily", "stout", "grouch")}, id="an advantage for a disadvantage"),
        pytest.param({"traits": {"egghead": 2, "contacts": 2, "naive": 1, "dumb": 1}}, id="1 + 1 = 2"),
        pytest.param({"traits": {"egghead": 2, "lucky": 1, "naive": 1}}, id="the cheaper advantage is the bought one"),
        pytest.param({"traits": {"lucky": 1, "wily": 1, "egghead": 2, "clumsy": 2}}, id="or else the dearer"),
        pytest.param({"skills": {"martial-arts": 3}, "moves": ["flip", "disarm", "headbutt"]}, id="a move a die"),
        pytest.param(DOCTOR, id="an advanced skill"),
        pytest.param(BIOROID | {"skills": {"dodge": 6, "firearms": 6, "brawling": 6, "law": 6}}, id="bioroid"),
        pytest.param({"type": "mutant", "attributes": dice("555111"), "traits": traits("lucky", "wily", "stout")}),
        pytest.param(
            LIGHT | {"implants": ["artificial-organ"], "traits": traits("lucky")}, id="an implant for an advantage"
        ),
        pytest.param(LIGHT | {"implants": ["light-amp", "standard-optic"]}, id="an option named before its eye"),
        pytest.param(LIGHT | {"implants": ["civilian-arm"], "skills": {"own-cybernetics": 4}}, id="a limb"),
        pytest.param(LIGHT | {"implants": ["civilian-arm"] * 2}, id="two of a kind"),
        pytest.param(LIGHT | {"implants": ["civilian-optics", "civilian-audio"]}, id="a package is one implant"),
        pytest.param(BORG | {"skills": {"brawling": 7}}, id="a skill known at a 7D attribute"),
    ],
)
def test_a_legal_character_is_made(play, ana, build):
    assert play.ask("character.review", by=ana, name="New", **build)["problems"] == []
    assert create(play, ana, **build).owners == (ana,)


@pytest.mark.parametrize(
    ("build", "rule"),
    [
        ({"attributes": dice("433333")}, "18 attribute dice, not 19"),
        ({"attributes": dice("533331")}, "Strength must be 1D to 4D"),
        ({"attributes": dice("444330")}, "Presence must be 1D to 4D"),
        ({"skills": {"dodge": 6, "firearms": 6, "search": 6}}, "8 skill dice, not 9"),
        ({"skills": {"dodge": 6, "firearms": 6, "search": 5, "law:torts": 4}}, "8 skill dice, not 8.5"),
        ({"skills": {"dodge": 7}}, "6D at most"),
        ({"skills": {"firearms:rifle": 8}}, "7D at most"),
        ({"skills": {"dodge": 2}}, "starts from 3D"),
        ({"skills": {"firearms": 5, "firearms:rifle": 5}}, "too low"),
        ({"skills": {"dodge:bullets": 4}}, "Dodge has no specialisations"),
        ({"skills": {"strength": 4}}, "an attribute, not a skill"),
        ({"skills": {"law": 3, "news": 3, "value": 3, "tactics": 3}}, "at most 3 Knowledge skills"),
        (DOCTOR | {"skills": DOCTOR["skills"] | {"first-aid": 4}}, "Medicine needs First Aid 5D"),
        ({"skills": {"own-cybernetics": 4}}, "needs an implant"),
        ({"traits": traits("lucky", "wily", "stout")}, "takes disadvantages of its level"),
        ({"traits": {"egghead": 1, "contacts": 2, "naive": 1}}, "takes disadvantages of its level"),
        ({"traits": {"egghead": 2, "intuitive": 1}}, "beyond the 2 free places"),
        ({"traits": {"egghead": 2, "gearhead": 2, "lucky": 1, "clumsy": 2, "dumb": 1}}, "fill 5 places"),
        ({"traits": traits("lucky", "wily", "stout", "appeal", "naive", "dumb")}, "may buy one more"),
        ({"traits": {"lucky": 2}}, "Lucky has no level 2"),
        ({"moves": ["flip"]}, "gives 0 moves"),
        ({"implants": ["nerve-amp"]}, "human cannot start with Nerve Amp"),
        ({"implants": ["combat-arm"]}, "human cannot start with Combat Arm"),
        ({"weapons": ["automatic-rifle"] * 2, "armor": "kevlar-vest", "template": "cop"}, r"cost \$4,000"),
        ({"armor": "full-body-armor"}, r"\$5,000 to spend"),
        (BIOROID | {"attributes": dice("633322")}, "Strength must be 1D to 5D"),
        (BIOROID | {"skills": {"dodge": 6, "firearms": 6, "throwing": 5}}, "at least 3"),
        (BIOROID | {"traits": traits("lucky")}, "beyond the 0 free places"),
        ({"type": "mutant", "skills": {"dodge": 6, "firearms": 6, "search": 5}}, "7 skill dice"),
        (LIGHT | {"implants": ["artificial-organ"] * 3}, "at most 2 implants"),
        (LIGHT | {"implants": ["artificial-organ"], "traits": traits("lucky", "wily")}, "beyond the 1 free"),
        (LIGHT | {"implants": ["artificial-organ"], "traits": {"egghead": 2}}, "beyond the 1 free"),
        (LIGHT | {"implants": ["light-amp"]}, "0 are free"),
        (LIGHT | {"implants": ["civilian-legs"] * 2}, "no limb left"),
        (LIGHT | {"implants": ["civilian-optics"] * 2}, "would add nothing"),
        (LIGHT | {"implants": ["civilian-optics", "camera"]}, "already"),
        *((LIGHT | {"implants": [id]}, "cannot start with") for id in ("combat-legs", "nerve-amp", "muscle-lacing")),
        (BORG | {"implants": ["nerve-amp"]}, "cannot start with"),
        (BORG | {"attributes": dice("733521")}, "Knowledge must be 1D to 4D"),
        (BORG | {"implants": ["light-amp", "radar", "camera", "magnification", "weapons-link"]}, "4 optic options"),
        (BORG | {"implants": ["comm-link", "recorder", "decrypter"]}, "2 aural options"),
        (BORG | {"implants": ["standard-optic"]}, "two of those already"),
    ],
)
def test_each_rule_is_told_alone_by_the_review_and_by_the_refusal(play, ana, build, rule):
    (problem,) = play.ask("character.review", by=ana, name="New", **build)["problems"]

    with pytest.raises(AgainstRules, match=rule) as refusal:
        create(play, ana, **build)

    assert problem in str(refusal.value)


def test_a_bioroid_has_only_one_attribute_at_5d(play, ana):
    with pytest.raises(AgainstRules, match="Dexterity must be 1D to 4D"):
        create(play, ana, type="bioroid", attributes=dice("553222"))


def test_every_broken_rule_is_listed_at_once(play, ana):
    build = {"attributes": dice("533333"), "skills": {"dodge": 7, "dodge:left": 8}, "moves": ["flip"], "armor": "orc"}
    build |= LIGHT | {"implants": ["radar", "nerve-amp", "brain-box"], "traits": traits("lucky")}

    with pytest.raises(AgainstRules) as refusal:
        create(play, ana, **build)

    rules = ("not 20", "Strength must", "6D at most", "no specialisations", "0 moves", "$75,000", "2 implants")
    assert [rule for rule in (*rules, "0 are free", "takes disadvantages") if rule not in str(refusal.value)] == []


@pytest.mark.parametrize("field", ["moves", "implants", "weapons"])
def test_the_review_does_not_pass_what_does_not_exist(play, ana, field):
    with pytest.raises(NotFound, match="nonesuch"):
        play.ask("character.review", by=ana, name="New", skills={"martial-arts": 3}, **{field: ["nonesuch"]})


@pytest.mark.parametrize(
    ("build", "faces", "body_points"),
    [
        pytest.param({}, "1 3 4 6 2, 6 2", 44, id="the book's example"),
        pytest.param({"attributes": dice("113333")}, "2 5 6, 1", 28, id="a Wild 1 is 3"),
        pytest.param({"skills": {"resistance": 4}}, "1 1 1 1 1 1, 3", 39, id="Resistance stands in if higher"),
        pytest.param({"type": "full-cyborg"}, "1 1 1 1 1, 2", 59, id="a full body adds 25"),
        pytest.param({"type": "full-cyborg", "body": {"strength": 4, "body_points": 20}}, "111111 2", 58, id="traded"),
        pytest.param({"implants": ["muscle-lacing"]}, "1 1 1 1 1, 2", 34, id="lacing adds nothing"),
    ],
)
def test_body_points(play, build, faces, body_points):
    made = create(play, "gm", rolls=faces, **build)

    assert (made.body_points, made.max_body_points) == (body_points, body_points)
    assert f"rolls {body_points} Body Points" in play.log()[-1]["text"]


def test_a_new_full_cyborg_has_a_body_and_the_debt_for_it(play, ana):
    made = create(play, ana, **BORG)

    assert (made.armor_value, made.debt, made.parts["full-body"].ratings["jump"]) == (25, 50_000, 2)
    assert sorted(each.model for each in made.implants.values()) == [
        *("blood-filter", "brain-box", "epidermal-filter", "inhalation-filter"),
        *("standard-aural", "standard-aural", "standard-optic", "standard-optic"),
    ]
    play.do("roll", character=made.id, skill="presence")
    assert play.modifiers() == {"Full Cyborg": -1}


def test_each_starting_muscle_lacing_is_a_die_of_strength(play):
    assert create(play, "gm", **LIGHT, implants=["muscle-lacing"] * 2).attributes["strength"] == 5


@pytest.mark.parametrize(
    ("build", "money"),
    [
        ({"weapons": ["handgun", "sword"], "armor": "kevlar-vest"}, 3_300),
        ({"template": "cop"}, 1_000),
        ({"template": "cop", "weapons": ["handgun", "handgun"]}, 600),
        ({"template": "cop", "weapons": [], "armor": "leather"}, 900),
    ],
)
def test_a_player_pays_for_what_the_template_does_not_give(play, ana, build, money):
    assert create(play, ana, **build).money == money


@pytest.mark.parametrize(
    "args",
    [
        *({"body_points": 99}, {"armor_value": 0}, {"money": 1}, {"job": "fbi-rookie"}, {"body": {"armor": 40}}),
        *({"scale": "tank"}, {"mask": "X"}, {"npc": True}, {"hidden": True}, {"owners": ["gm"]}, {"id": "mine"}),
        {"faces": [6, 6, 6, 6, 6, 5]},
    ],
    ids=lambda args: next(iter(args)),
)
def test_only_the_gm_sets(play, ana, args):
    with pytest.raises(Forbidden):
        create(play, ana, **args)


@pytest.mark.parametrize("args", [{"body_points": 9, "faces": [1]}, {"body": {"armor": 5}}, {"faces": [1, 1]}])
def test_an_argument_that_would_do_nothing_is_refused(play, args):
    with pytest.raises(Invalid):
        create(play, "gm", **args)


def test_only_its_players_read_a_new_characters_roll(play, ana):
    ben = play.join("Ben")

    create(play, ana)

    assert [len(play.log(seat=seat)) for seat in (ana, ben)] == [2, 1]


def test_a_player_takes_a_free_character_and_gives_it_up(play, ana):
    ben, _, _ = play.join("Ben"), play.character("free"), play.character("thug", npc=True)

    play.do("character.take", by=ana, character="free")
    with pytest.raises(AgainstRules, match="has a player"):
        play.do("character.take", by=ben, character="free")
    with pytest.raises(Forbidden, match="NPC"):
        play.do("character.take", by=ben, character="thug")
    play.do("character.update", by=ana, character="free", name=" Deunan ")
    play.do("character.release", by=ana, character="free")

    assert (play["free"].owners, play["free"].name) == ((), "Deunan")


def test_a_file_from_before_the_creation_rules_changed_imports_as_it_is(play):
    traits = {"egghead": 2, "intuitive": 1}
    old = create(play, "gm", template="medtech", traits=traits, **LIGHT, implants=["combat-arm", "nerve-amp"])

    brought = play[play.do("character.import", json=play.ask("character.export", character=old.id)["json"])["id"]]

    assert (brought.traits, brought.parts, brought.implants) == (traits, old.parts, old.implants)
