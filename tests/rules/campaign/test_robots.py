"""Robots: building one, what it shrugs off, repair, and being taken over."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid

PRICES = {
    "armor:impact": 1,
    "hardened-armor:ballistic": 3,
    "treads": 0,
    "wheels": 10,
    "propellers": 10,
    "jet-pack": 20,
    "extra-arm": 5,
    "extra-leg": 10,
    "human-look": 1,
    "lifelike": 5,
    "small": 1,
    "tiny": 3,
    "large": 1,
    "huge": 3,
}


@pytest.fixture(autouse=True)
def ana(play):
    """Her Bot is new, with 30 build points and 5 of its own. Kim has Mechanics and Firearms 5D."""
    play.do("module.set", module="robots")
    seat = play.join("Ana")
    play.character("bot", owners=[seat], skills={"stealth": 3, "con": 3})
    play.set("bot", points_prompt="never")
    play.character("kim", weapons=["handgun"], skills={"mechanics": 5, "firearms": 5, "computer-ops": 4})
    return seat


def build(play, *perks, **args):
    play.do("robot.build", character="bot", perks=perks, **args)


def purse(play):
    return play.state()["modules"]["creations"]["bot"]["points"] + play["bot"].character_points


def lost(play, amount, *kinds):
    before = play["bot"].body_points
    play.do("damage", target="bot", amount=amount, kinds=kinds)
    return before - play["bot"].body_points


def repair(play, rolls, **args):
    play.do("robot.repair", **{"character": "kim", "robot": "bot", "rolls": rolls} | args)


def figure(play, name):
    blocks = play.ask("module.panel", module="any", character="bot")["blocks"]
    return next(each for block in blocks for each in block.get("figures", ()) if each["name"] == name)


class TestBuilding:
    def test_three_ballistic_armor_a_human_look_and_small(self, play):
        build(play, *["armor:ballistic"] * 3, "human-look", "small")
        play.do("attack", attacker="kim", target="bot", weapon="handgun", rolls="33322, 3333")

        assert (purse(play), play["bot"].body_points) == (35 - 25, 40 - 3)
        assert lost(play, 5) == 5

    @pytest.mark.parametrize(("perk", "price"), PRICES.items())
    def test_each_perks_price(self, play, perk, price):
        play.set("bot", character_points=20)
        build(play)
        play.do("robot.perk", character="bot", perk=perk)

        assert purse(play) == 50 - 20 - price

    @pytest.mark.parametrize(
        ("perks", "why"),
        [
            (["treads", "wheels"], "rule each other out"),
            (["small", "large"], "rule each other out"),
            (["human-look", "lifelike"], "rule each other out"),
            (["extra-arm", "human-look"], "extra limb"),
            (["lifelike", "extra-leg"], "extra limb"),
            (["treads", "treads"], "already"),
            (["armor:impact"] * 3 + ["hardened-armor:impact"], "at most its Constitution, 3"),
            (["jet-pack"], "costs 20 Character Points, and Bot has 15"),
        ],
    )
    def test_a_refusal_spends_nothing(self, play, perks, why):
        with pytest.raises(AgainstRules, match=why):
            build(play, *perks)
        assert purse(play) == 35

    @pytest.mark.parametrize("perk", ["armor", "armor:magic", "large:very"])
    def test_only_armour_has_a_kind_even_by_override(self, play, perk):
        with pytest.raises(Invalid, match="one kind"):
            build(play, perk)
        with pytest.raises(Invalid, match="one kind"):
            play.set("robots", bot__perks={perk: 1})

    def test_only_at_creation(self, play):
        build(play)
        for id in ("bot", "kim"):
            play.do("creation.finish", character=id)
        with pytest.raises(AgainstRules, match="new character"):
            play.do("robot.perk", character="bot", perk="treads")
        with pytest.raises(AgainstRules, match="new character"):
            play.do("robot.build", character="kim")

    def test_attributes_are_shared_out_and_raised_with_no_maximum(self, play):
        with pytest.raises(AgainstRules, match="18 attribute dice"):
            build(play, attributes={"knowledge": 7})
        build(play, attributes={"knowledge": 7, "presence": 1, "instincts": 1})
        play.set("bot", character_points=200)

        assert play.do("character.advance", character="bot", skill="knowledge")["dice"] == 8
        with pytest.raises(AgainstRules, match="held at 1D"):
            play.do("character.advance", character="bot", skill="presence")

    @pytest.mark.parametrize(
        "field", [{"bot__magic": {"sorcery": 2}}, {"bot__tags": {"awakened": 1}}, {"bot__bio_index": 1}]
    )
    def test_not_with_magic_or_bioware(self, play, field):
        play.set("particulars", **field)
        with pytest.raises(AgainstRules, match="neither magic nor bioware"):
            build(play)

    def test_no_organs_and_no_mutation_afterwards(self, play):
        play.do("module.set", module="mutants")
        play.set("bot", money=100_000, character_points=100)
        build(play)
        with pytest.raises(AgainstRules, match="bioware"):
            play.do("implant.install", character="bot", implant="blood-filter")
        with pytest.raises(AgainstRules, match="a robot already"):
            play.do("mutation.build", character="bot")

    def test_the_panel_offers_only_perks_that_fit(self, play, ana):
        build(play, "treads", "extra-arm", "small", *["armor:impact"] * 3, *["armor:ballistic"] * 3)
        play.set("bot", character_points=20)
        rows = play.ask("module.panel", by=ana, module="robots", character="bot")["blocks"][-1]["rows"]

        offered = [row["cells"][0] for row in rows if row.get("actions")]
        assert offered == ["Propellers", "Jet Pack", "Extra Arm", "Extra Leg"]


class TestBeingOne:
    @pytest.mark.parametrize(("perks", "faces"), [((), "3"), (("human-look",), "333"), (("lifelike",), "333")])
    def test_presence_is_one_die_without_a_look(self, play, perks, faces):
        build(play, *perks)
        play.do("roll", character="bot", skill="presence", rolls=faces)

        assert play.modifiers("roll") == ({} if perks else {"Looks like a machine": -2})

    @pytest.mark.parametrize(("size", "harder"), [("small", 0), ("large", 1), ("huge", 2)])
    @pytest.mark.parametrize("skill", ["stealth", "con:disguise"])
    def test_size_hinders_stealth_and_disguise(self, play, size, harder, skill):
        build(play, size, "human-look")
        play.do("roll", character="bot", skill=skill, difficulty=2, rolls="333")

        assert play.log("roll")[0]["difficulty"] == 2 + harder

    @pytest.mark.parametrize(("purpose", "difficulty"), [("contact", 3), ("employer", 3), ("lie", 2)])
    def test_stigma(self, play, purpose, difficulty):
        build(play, "human-look")
        play.do("roll", character="bot", skill="con", difficulty=2, context={"purposes": [purpose]}, rolls="333")

        assert play.log("roll")[0]["difficulty"] == difficulty

    @pytest.mark.parametrize(("perk", "second"), [("armor:impact", 3), ("hardened-armor:impact", 2)])
    def test_only_hardened_armour_does_not_wear(self, play, perk, second):
        build(play, perk)

        assert [lost(play, 5), lost(play, 5)] == [2, second]

    @pytest.mark.parametrize(
        ("kind", "taken"), [("poison", 0), ("gas", 0), ("disease", 0), ("mind-magic", 0), ("electric", 7)]
    )
    def test_kinds_of_harm(self, play, kind, taken):
        build(play)

        assert lost(play, 5, kind) == taken
        assert not play["bot"].conditions

    def test_stun_does_nothing_unless_it_is_electric(self, play):
        build(play)
        assert play.do("stun.deal", character="bot", boxes=3, rolls="") == {"boxes": 0}
        assert play["bot"].body_points == 40

        play.do("stun.deal", character="bot", boxes=2, kinds=["electric"], resist=False)
        assert play["bot"].body_points == 32

    def test_it_is_neither_afraid_nor_dazed(self, play):
        build(play)
        play.do("condition.add", character="bot", condition="afraid")
        play.character("lee", skills={"martial-arts": 5}, moves=["instant-stun"])
        play.do("attack", attacker="lee", target="bot", weapon="martial-arts", move="instant-stun", rolls="55555")
        play.do("roll", character="bot", skill="strength", rolls="333")

        assert not play.modifiers("roll")
        assert "dazed" not in play["bot"].conditions

    def test_no_essence_and_slow_karma(self, play):
        build(play)
        play.set("karma", bot__awarded=50)

        assert (figure(play, "Essence")["value"], figure(play, "Karma pool")["of"]) == (0, 3)

    def test_living_is_cheaper_and_above_low_needs_approval(self, play, ana):
        play.do("lifestyle.set", by=ana, character="bot", lifestyle="high")
        build(play)
        assert play.state()["modules"]["living"]["bot"]["lifestyle"] == "low"

        assert play.do("lifestyle.set", by=ana, character="bot", lifestyle="low") == {"rent": 800}
        assert play.do("lifestyle.set", by=ana, character="bot", lifestyle="middle") == {"waiting": True}

    def test_it_shuts_down_and_neither_heals_nor_dies_until_the_module_is_off(self, play):
        build(play)
        play.set("options", pulping=True)
        lost(play, 60)
        play.do("clock.advance", days=3, rolls="")
        assert (play["bot"].body_points, play["bot"].wound_state) == (-20, "dying")
        play.set("kim", **{"gear__first-aid-kit": 1})
        with pytest.raises(AgainstRules, match="Medicine can do nothing"):
            play.do("heal.first_aid", character="kim", patient="bot")

        play.do("module.set", module="robots", on=False)
        assert "death-check" in play["bot"].due


class TestRepair:
    def test_four_boxes_take_four_hours_at_tn_five(self, play):
        build(play)
        lost(play, 14)
        repair(play, "5 2 62 1 4")
        assert (play.log("roll")[0]["tn"], play["bot"].body_points) == (5, 34)

        play.do("clock.advance", hours=3)
        with pytest.raises(AgainstRules, match="another 1 hour"):
            repair(play, "")
        play.do("clock.advance", hours=1)
        repair(play, "33333")
        assert play["bot"].body_points == 40

    @pytest.mark.parametrize(
        ("face", "head_damage", "lives"), [(1, False, False), (2, False, True), (2, True, False), (3, True, True)]
    )
    def test_starting_up_again_may_be_the_end(self, play, face, head_damage, lives):
        build(play)
        play.set("robots", bot__head_damage=head_damage)
        lost(play, 43)
        repair(play, f"661 4 2 5 1, {face}")

        assert play.log("roll")[0]["tn"] == 12
        assert (play["bot"].body_points, play["bot"].wound_state) == ((1, "mortally-wounded") if lives else (0, "dead"))

    def test_it_repairs_itself_only_above_zero(self, play):
        build(play)
        lost(play, 4)
        repair(play, "3 2 2", character="bot")
        assert play["bot"].body_points == 40

        lost(play, 40)
        with pytest.raises(AgainstRules, match="no state for repairs"):
            repair(play, "", character="bot")

    @pytest.mark.parametrize("is_robot", [False, True])
    def test_offering_repairs_does_not_unmask_a_lifelike_one(self, play, ana, is_robot):
        play.character("spy", npc=True)
        if is_robot:
            play.do("robot.build", character="spy", perks=["lifelike"])

        assert "Repair" not in str(play.ask("module.panel", by=ana, module="robots", character="bot"))
        with pytest.raises(AgainstRules, match="Spy is not a damaged robot"):
            repair(play, "", by=ana, character="bot", robot="spy")


class TestTakingOver:
    @pytest.mark.parametrize(("faces", "falls"), [("4222", True), ("4422", False)])
    def test_a_hack_needs_a_net_of_half_its_knowledge(self, play, faces, falls):
        build(play)
        play.set("bot", attributes__knowledge=4)
        play.do("robot.hack", character="kim", robot="bot", rolls=f"4443, {faces}")

        assert bool(play.log("ruling")) == falls

    def test_a_hijack_uses_the_trained_pilot_skill(self, play, ana):
        build(play)
        play.set("kim", **{"skills__pilot-aircraft": 0})
        with pytest.raises(Forbidden):
            play.do("robot.hijack", by=ana, character="bot", robot="bot")
        play.do("robot.hijack", character="kim", robot="bot", rolls="3 2 2, 2 2 2")

        assert "falls to the hijack" in play.log("ruling")[0]["text"]

    @pytest.mark.parametrize("hidden", ["kim", "bot"])
    def test_onlookers_learn_nothing_if_either_is_hidden(self, play, hidden):
        build(play)
        onlooker = play.join("Bo")
        play.set(hidden, hidden=True)
        play.do("robot.hack", character="kim", robot="bot", rolls="4444, 222")

        assert play.log("ruling")
        assert not play.log(seat=onlooker)


@pytest.mark.parametrize(
    ("op", "args", "needs"),
    [
        ("trick.learn", {"trick": "charming-chatter"}, "Presence 4D"),
        ("trick.learn", {"trick": "helpful-shout"}, "Command 6D"),
        ("trick.use", {"trick": "rally-the-troops"}, "Command 6D"),
        ("background.take", {"background": "nightlife-host"}, "Presence 3D"),
    ],
)
def test_prerequisites_go_by_the_presence_that_a_robot_rolls(play, op, args, needs):
    for module in ("tricks", "backgrounds"):
        play.do("module.set", module=module)
    play.set("bot", attributes__presence=4, skills={"command": 2})
    play.do("trick.learn", character="bot", trick="rally-the-troops")
    build(play)
    with pytest.raises(AgainstRules, match=f"needs {needs}"):
        play.do(op, character="bot", **args)

    play.do("robot.perk", character="bot", perk="human-look")

    play.do(op, character="bot", **args)


class TestThePresenceThatCounts:
    @pytest.fixture(autouse=True, params=[((), 1), (("human-look",), 3)], ids=["a machine", "a human look"])
    def presence(self, request, play, ana):
        """Bot's sheet has Presence 3D either way, and Command 5D above it."""
        perks, dice = request.param
        build(play, *perks)
        for module in ("tricks", "alignment", "sidekicks"):
            play.do("module.set", module=module)
        play.set("bot", skills={"command": 5}, attributes__strength=5)
        return dice

    @pytest.mark.parametrize(("first", "second"), [("bot", "kim"), ("kim", "bot")])
    def test_a_rivals_target_number(self, play, presence, first, second):
        play.set("kim", skills={"command": 1})
        play.do("roll.tn", character=first, rival=second, skill="command")

        assert {each["actor"]: each["tn"] for each in play.log("roll")} == {"kim": presence + 5, "bot": 4}

    def test_the_target_number_to_ignore_a_taunt(self, play, presence):
        play.set("kim", skills={"willpower": 1})
        play.set("tricks", bot__known=["giant-target"])
        play.do("sustain.set", character="bot", effect="giant-target", targets=["kim"])

        assert play.log("roll")[0]["tn"] == presence + 5

    def test_what_chi_doubles(self, play, presence):
        play.set("bot", chi=1)
        play.do("roll", character="bot", skill="command", difficulty=2, chi=True, rolls="3" * 2 * (presence + 5))

        assert play.modifiers("roll")["Chi"] == presence + 5

    def test_charm_that_was_learnt_beforehand_is_no_help_without_it(self, play, presence):
        play.set("bot", attributes__presence=4)
        play.set("tricks", bot__known=["charming-chatter"])
        play.do("tag.set", character="kim", tag="receptive")
        play.do("roll", character="bot", skill="command", difficulty=2, context={"target": "kim"})

        assert play.modifiers("roll", "supplement") == ({} if presence == 1 else {"Charming Chatter": 4})

    def test_the_most_that_a_blessing_heals(self, play, presence):
        play.set("alignment", bot__saint=100, bot__powers=["blessing-of-the-holy"])
        play.set("particulars", bot__magic={"sorcery": 5})
        play.set("kim", body_points=10)
        play.do(
            "power.use", character="bot", power="blessing-of-the-holy", target="kim", option="sorcery", rolls="55555"
        )

        assert play["kim"].body_points == 10 + 4 * presence

    def test_how_long_a_roar_lasts(self, play, presence):
        play.set("tricks", bot__known=["angry-roar"])
        play.do("trick.use", character="bot", trick="angry-roar", targets=["kim"], rolls="5" * (presence + 5 + 5))

        play.do("clock.advance", seconds=5 * (presence + 5) - 1)
        assert "angry-roar" in play["kim"].conditions
        play.do("clock.advance", seconds=1)
        assert "angry-roar" not in play["kim"].conditions

    @pytest.fixture
    def kid(self, play):
        play.set("settings", sidekick_cap=True)
        play.set("bot", character_points=10)
        play.do("sidekick.seek", character="bot", waive=True)
        id = play.do("sidekick.build", character="bot", name="Kid")["id"]
        play.set(id, character_points=100)
        return id

    def test_the_cap_on_its_sidekick(self, play, presence, kid):
        play.set(kid, attributes__dexterity=3, skills={"dodge": presence + 1})

        assert play.do("character.advance", character=kid, skill="dodge")["dice"] == presence + 5
        with pytest.raises(AgainstRules, match=f"Command, here {presence + 5}D"):
            play.do("character.advance", character=kid, skill="dodge")

    def test_the_cap_on_a_sidekick_that_is_a_machine_itself(self, play, presence, kid):
        play.set("robots", **{f"{kid}__built": True})
        play.set(kid, attributes__presence=3, skills={"con": presence + 3})

        play.do("character.advance", character=kid, skill="con")
        with pytest.raises(AgainstRules, match="mentor's Command"):
            play.do("character.advance", character=kid, skill="con")


def housed_in_a_base(play):
    play.do("module.set", module="base")
    play.set("bot", money=100_000)
    play.do("base.pay", character="bot", money=100_000)
    play.do("base.propose", lifestyle="high", stats={"living-space": 1})
    play.do("base.agree")
    play.do("base.move_in", character="bot")


def housed_by_a_faction(play):
    play.do("module.set", module="factions")
    play.do("faction.create", id="crows", name="The Crows", leaders=["bot"])
    play.do("faction.set", faction="crows", ratings={"resources": 7})
    assert play.do("faction.ask", character="bot", faction="crows", advantage="lifestyle") == {"lifestyle": "low"}


def housed_in_a_safehouse(play):
    play.do("module.set", module="factions")
    play.do("faction.create", id="crows", name="The Crows", leaders=["bot"])
    play.do("faction.set", faction="crows", ratings={"area": 6})
    play.do("faction.ask", character="bot", faction="crows", advantage="safehouse", rolls="444444")


def housed_by_friends(play):
    play.do("module.set", module="backgrounds")
    play.do("background.take", character="bot", background="socialite", rolls="5")


@pytest.mark.parametrize("house", [housed_in_a_base, housed_by_a_faction, housed_in_a_safehouse, housed_by_friends])
def test_a_free_lifestyle_goes_above_low_only_as_far_as_the_gm_approves(play, ana, house):
    build(play)
    house(play)
    assert play.do("lifestyle.set", by=ana, character="bot", lifestyle="middle") == {"waiting": True}
    assert figure(play, "Lifestyle")["value"] == "Low"

    (petition,) = play.state()["modules"]["petitions"]

    assert play.do("petition.approve", petition=petition) == {"rent": 0}
    assert figure(play, "Lifestyle")["value"] == "Middle"
