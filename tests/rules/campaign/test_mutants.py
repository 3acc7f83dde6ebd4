"""Mutants: building one, each power, and growing."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound

PRICES = {
    "supernatural-ability:combat": 20,
    "pure": 5,
    "regeneration": 15,
    "dual-natured": 15,
    "astral-perception": 10,
    "magic-skill:enchanting": 10,
    "magic-skill:metamagic-masking": 15,
    "thick-skin:impact": 5,
    "technopath": 20,
    "magic-resistance": 10,
    "damage-resistance": 10,
    "improved-attribute:presence": 5,
    "skillful:dodge": 5,
    "savant:dodge": 10,
    "quick": 5,
    "mimic": 15,
    "immunity:cyanide": 5,
    "immunity:all": 20,
    "water-breathing": 10,
    "otaku": 20,
    "telepathy": 15,
    "telepathic-receiver": 5,
    "senses:scent": 5,
    "detection:gold": 10,
}


@pytest.fixture(autouse=True)
def ana(play):
    play.do("module.set", module="mutants")
    seat = play.join("Ana")
    play.character("kim", owners=[seat], body_points=42, skills={"search": 3, "willpower": 4, "firearms": 5})
    play.set("kim", points_prompt="never")
    return seat


def build(play, *powers, character="kim"):
    play.do("mutation.build", character=character, powers=powers)


def use(play, power, **args):
    play.do("mutation.use", character="kim", power=power, **args)
    return "".join(each["text"] for each in play.log("ruling"))


def lost(play, amount, *kinds, rolls=""):
    before = play["kim"].body_points
    play.do("damage", target="kim", amount=amount, kinds=kinds, rolls=rolls)
    return before - play["kim"].body_points


def block(play, seat="gm", character="kim"):
    blocks = play.ask("module.panel", by=seat, module="mutants", character=character)["blocks"]
    return next(each for each in blocks if each["title"] == "Mutant")


def essence(play):
    figure = block(play)["figures"][0]
    return figure["value"], figure["of"]


class TestBuilding:
    @pytest.mark.parametrize(("power", "price"), PRICES.items())
    def test_each_powers_price(self, play, ana, power, price):
        build(play, power)

        assert (
            play.state()["modules"]["creations"]["kim"]["points"],
            play.state()["modules"]["mutants"]["kim"]["points"],
        ) == (5, 25 - price)
        assert len(block(play, ana)["rows"]) == 1

    def test_a_strange_aura(self, play):
        build(play)

        assert "Strange Aura" in str(play.ask("module.panel", module="any", character="kim"))

    @pytest.mark.parametrize(
        ("powers", "why"),
        [
            (["regeneration", "mimic"], "costs 15 mutation points, and Kim has 10"),
            (["quick"] * 4, "no more"),
            (["water-breathing"] * 2, "no more"),
            (["senses:scent"] * 2, "no more"),
            (["magic-skill:sorcery"], "neither casting nor summoning"),
            (["magic-skill:assensing"], "Astral Perception"),
            (["senses:taste"], "one of"),
            (["thick-skin"], "one of"),
            (["pure:very"], "no choice"),
            (["savant:napping"], "no skill"),
            *(([f"immunity:{harm}"], "by its name") for harm in ("ballistic", "blast", "magic", "poison")),
        ],
    )
    def test_a_refusal_spends_nothing(self, play, powers, why):
        with pytest.raises((AgainstRules, Invalid, NotFound), match=why):
            build(play, *powers)
        assert play.state()["modules"]["creations"]["kim"]["points"] == 30

    def test_once_and_no_power_comes_later(self, play):
        with pytest.raises(AgainstRules, match="not a mutant"):
            play.do("mutation.take", character="kim", power="pure")
        build(play, "astral-perception", "magic-skill:assensing")
        with pytest.raises(AgainstRules, match="a mutant already"):
            build(play)
        play.do("creation.finish", character="kim")
        with pytest.raises(AgainstRules, match="new character"):
            play.do("mutation.take", character="kim", power="pure")

    def test_an_override_holds_only_powers_that_can_be(self, play):
        with pytest.raises(Invalid):
            play.set("mutants", kim__powers={"supernatural-ability": 1})
        play.set("mutants", kim__powers={"damage-resistance": 0})

        assert lost(play, 5) == 5

    @pytest.mark.parametrize(("faces", "after", "points"), [("2 63 4 1 5", (6, 8), 0), ("2 61 4 1 5", (5, 7), 16)])
    def test_growing_is_paid_for_only_on_a_success_and_tried_once_a_month(self, play, faces, after, points):
        build(play, "pure")
        play.set("particulars", kim__bio_index=2)
        play.set("kim", character_points=15)
        with pytest.raises(AgainstRules, match="costs 16"):
            play.do("mutation.grow", character="kim")
        assert not block(play).get("actions")

        play.set("kim", character_points=16)
        play.do("mutation.grow", character="kim", rolls=faces)
        assert (play.log("roll")[0]["tn"], essence(play), play["kim"].character_points) == (8, after, points)

        play.set("kim", character_points=50)
        with pytest.raises(AgainstRules, match="once a month"):
            play.do("mutation.grow", character="kim")
        play.do("clock.advance", days=30)
        assert block(play)["actions"][0]["op"] == "mutation.grow"


class TestInnate:
    def test_regeneration_with_two_pure_is_twenty_a_round(self, play):
        build(play, "regeneration", "pure", "pure")
        play.do("combat.start", combatants=["kim"])
        lost(play, 41)
        while play.state()["combat"]["round"] == 1:
            play.do("combat.next")

        assert (essence(play), play["kim"].body_points) == ((8, 8), 21)

    def test_it_stops_at_full_and_leaves_stun_and_the_dead(self, play):
        build(play, "regeneration")
        play.do("stun.deal", character="kim", boxes=1, resist=False)
        lost(play, 20)
        play.do("clock.advance", minutes=1)
        assert (play["kim"].body_points, play.state()["modules"]["bodies"]["kim"]["stun"]) == (42, 1)

        play.set("kim", wound_state="dead")
        play.do("clock.advance", minutes=1)
        assert play["kim"].body_points == 0

    def test_it_waits_while_the_module_is_off(self, play):
        build(play, "regeneration")
        lost(play, 20)
        play.do("module.set", module="mutants", on=False)
        play.do("clock.advance", minutes=1)
        assert play["kim"].body_points == 22

        play.do("module.set", module="mutants")
        play.do("clock.advance", seconds=5)
        assert play["kim"].body_points == 37

    def test_thick_skin_stacks_and_is_of_one_kind(self, play):
        build(play, "thick-skin:ballistic", "thick-skin:ballistic")

        assert [lost(play, 8, "ballistic"), lost(play, 8)] == [2, 8]

    def test_magic_resistance_adds_essence_to_resisting_only(self, play):
        build(play, "magic-resistance")
        play.character("x")
        against_magic = {"context": {"purposes": ["magic"]}}
        play.do("roll", character="kim", skill="willpower", **against_magic)
        assert play.modifiers("roll") == {"Magic Resistance": 6}

        play.do("attack", attacker="kim", target="x", **against_magic)
        assert not play.modifiers("attack")

    def test_damage_resistance_soaks_two_a_success_but_not_magic(self, play):
        build(play, "damage-resistance")

        assert [lost(play, 8, rolls="4 5 61 3 2 1"), lost(play, 5, "magic")] == [2, 5]

    def test_an_improved_attribute_passes_its_maximum(self, play):
        play.set("kim", attributes__presence=5)
        build(play, "improved-attribute:presence", "improved-attribute:presence")

        assert play["kim"].attributes["presence"] == 7

    @pytest.mark.parametrize(("power", "cost"), [("pure", 15), ("skillful:firearms", 12), ("savant:firearms", 10)])
    def test_a_gift_for_one_skill(self, play, power, cost):
        build(play, power)
        play.set("kim", character_points=50)

        assert play.do("character.advance", character="kim", skill="firearms")["cost"] == cost
        assert play.do("character.advance", character="kim", skill="search")["cost"] == 9

    def test_a_savant_cannot_specialise(self, play):
        build(play, "savant:firearms")
        with pytest.raises(AgainstRules, match="cannot specialise"):
            play.do("character.advance", character="kim", skill="firearms:pistol")

    def test_quick(self, play):
        build(play, "quick", "quick")
        play.do("combat.start", combatants=["kim"])

        assert play["kim"].initiative[0] == 5

    @pytest.mark.parametrize(("choice", "taken"), [("cyanide", [0, 3, 3]), ("all", [0, 0, 3])])
    def test_immunity(self, play, choice, taken):
        build(play, f"immunity:{choice}")

        assert [lost(play, 3, "poison", "cyanide"), lost(play, 3, "disease", "flu"), lost(play, 3)] == taken
        assert play.do("stun.deal", character="kim", boxes=2, kinds=["poison", "cyanide"], rolls="") == {"boxes": 0}


class TestUsing:
    @pytest.mark.parametrize(
        ("kind", "name", "dice"),
        [
            *(("healing", "Constitution", 3), ("detection", "Instincts", 3), ("combat", "Strength", 3)),
            *(("manipulation", "Willpower", 4), ("illusion", "Presence", 3)),
        ],
    )
    def test_a_spell_and_its_drain(self, play, kind, name, dice):
        build(play, f"supernatural-ability:{kind}")
        posted = use(play, "supernatural-ability", tn=5, rolls="4" * (dice - 1) + "5, 5522")

        assert f"rolls {name}" in play.log("roll")[0]["text"]
        assert "1 success" in posted
        assert "force 6, and 2 against drain" in posted

    @pytest.mark.parametrize("power", ["dual-natured", "astral-perception", "water-breathing", "senses:thermal"])
    def test_those_with_nothing_to_roll_are_posted(self, play, power):
        build(play, power)

        assert "The GM rules on it" in use(play, power, rolls="")

    @pytest.mark.parametrize(
        ("power", "faces", "posted"),
        [
            ("magic-skill:enchanting", "443222", "2 successes with Magic Skill (Enchanting)"),
            ("otaku", "444222", "3 successes with Otaku"),
            ("detection:gold", "432", "1 success with Detection (Gold), within 30 m"),
        ],
    )
    def test_those_rolled_at_the_gms_target_number(self, play, ana, power, faces, posted):
        build(play, power)
        with pytest.raises(Forbidden):
            use(play, power, by=ana, tn=2)

        assert posted in use(play, power, by=ana, rolls=faces)

    @pytest.mark.parametrize(("faces", "posted"), [("332222", "commands"), ("322222", "cannot command")])
    def test_a_technopath_must_beat_the_device(self, play, faces, posted):
        build(play, "technopath")
        with pytest.raises(Invalid, match="rating"):
            use(play, "technopath")

        assert posted in use(play, "technopath", rating=3, rolls=f"61 5 2, {faces}")

    @pytest.mark.parametrize(
        ("args", "difficulty"),
        [({}, 4), ({"rating": 2, "rolls": "33, 211111"}, 4), ({"rating": 1, "rolls": "61, 211111"}, 2)],
    )
    def test_mimicry_is_sustained_if_it_is_allowed_or_wins(self, play, args, difficulty):
        build(play, "mimic")
        use(play, "mimic", **args)
        play.do("roll", character="kim", skill="search", difficulty=2)

        assert play.log("roll")[0]["difficulty"] == difficulty

    @pytest.mark.parametrize(("power", "why"), [("pure", "by itself"), ("otaku", "no power"), ("senses", "Say which")])
    def test_refusals(self, play, power, why):
        build(play, "pure", "senses:scent", "senses:thermal")
        with pytest.raises((AgainstRules, Invalid), match=why):
            use(play, power)


class TestTelepathy:
    @pytest.fixture
    def bo(self, play):
        play.character("lee", owners=[seat := play.join("Bo")])
        return seat

    def think(self, play, distance=30, **args):
        use(play, "telepathy", target="lee", text="Run.", distance=distance, **args)

    def test_it_is_private_and_reaches_five_metres_an_essence(self, play, bo):
        build(play, "telepathy")
        onlooker = play.join("Cy")
        with pytest.raises(AgainstRules, match="reaches 30 m"):
            self.think(play, 31)
        self.think(play)

        assert [each["said"] for each in play.log(seat=bo)] == ["Run."]
        assert not play.log(seat=onlooker)
        assert "Reply" not in str(block(play, bo, "lee"))
        with pytest.raises(AgainstRules, match="not listening"):
            play.do("telepathy.reply", by=bo, character="lee", target="kim", text="Where?")

    def test_a_receiver_gets_replies(self, play, ana, bo):
        build(play, "telepathy", "telepathic-receiver")
        self.think(play)
        assert "Reply to Kim" in str(block(play, bo, "lee"))

        play.do("telepathy.reply", by=bo, character="lee", target="kim", text="Where?")
        assert [each["said"] for each in play.log(seat=ana)] == ["Where?"]

    def test_a_hidden_telepath_is_heard_and_not_named(self, play, bo):
        build(play, "telepathy")
        play.set("kim", hidden=True)
        self.think(play)

        assert [each["text"] for each in play.log(seat=bo)] == ["Lee hears a thought: Run."]

    @pytest.mark.parametrize(("metres", "faces", "heard"), [(30, "422", ["Run."]), (30, "322", []), (31, "", [])])
    def test_a_receiver_near_either_end_may_overhear(self, play, bo, metres, faces, heard):
        build(play, "telepathy")
        play.character("spy", owners=[cy := play.join("Cy")], skills={"search": 3})
        build(play, "telepathic-receiver", character="spy")
        play.do("distance.set", first="spy", second="lee", metres=metres)
        self.think(play, rolls=faces)

        assert [each["said"] for each in play.log(seat=cy)] == heard


def test_a_power_is_taken_with_its_choice_from_a_list_or_by_name(play, ana):
    play.do("mutation.build", character="kim")
    play.do("mutation.take", by=ana, character="kim", power="skillful", choice="stealth")
    play.do("mutation.take", by=ana, character="kim", power="immunity", choice="Mustard gas")

    blocks = play.ask("module.panel", by=ana, module="mutants", character="kim")["blocks"]
    assert [row["cells"][0] for row in blocks[-2]["rows"]] == ["Skillful (Stealth)", "Immunity (Mustard Gas)"]
    assert "Skillful (Stealth)" in str(play.ask("sheet", by=ana, character="kim"))
    (savant,) = (row for row in blocks[-1]["rows"] if row["cells"][0] == "Savant")
    assert "dodge" in savant["actions"][0]["places"]["choice"][0]
    assert play.ask("modules")["lists"]["mutations"]["savant:dodge"] == "Savant (Dodge)"
