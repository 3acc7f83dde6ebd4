"""Every button on every panel: it does what it says, at the price it shows, and asks before it takes anything."""

import re

import pytest

from d6table_rules.campaign.common.entries import Creation
from d6table_rules.campaign.common.karma import Karma
from d6table_rules.campaign.mutants.powers import Mutant
from d6table_rules.engine.modules import MODULES
from d6table_rules.model.records import Character
from d6table_rules.values.refusal import Refusal
from support.campaign import stage
from support.play import Play

PRICE = re.compile(r"\b(\d+) (CP|MP)\b|\$([\d,]+)")
SCENES = {
    "rich": lambda play: None,
    "poor": lambda play: [
        (play.set(id, money=150, character_points=1), play.set("creations", **{f"{id}__points": 0}))
        for id in ("adept", "unit", "fresh")
    ],
    "fighting": lambda play: play.do("combat.start", combatants=["boss", "adept", "unit", "fresh"]),
    "dying": lambda play: [play.set(id, body_points=0) for id in ("adept", "unit", "fresh")],
}


def staged():
    play = Play()
    seats = [play.join(name) for name in ("Ana", "Ben", "Eve")]
    play.character("boss", npc=True)
    stage(play, seats)
    play.character("fresh", owners=[seats[0]], money=50_000)
    play.do("sidekick.seek", character="adept", waive=True)
    play.do("base.move_in", character="adept")
    return play


def offered(play, seat, character):
    """Each action, with the words that stand beside it."""
    for module in MODULES:
        for block in play.ask("module.panel", by=seat, module=module, character=character)["blocks"]:
            for part in (block, *block.get("rows", ())):
                for action in part.get("actions", ()):
                    yield action, " ".join((action["text"], *part.get("cells", ())[1:]))


def purse(play, id):
    state = play.table.state
    character = state.get(Character, id)
    karma = Karma.of(state, character)
    return {
        "$": character.money,
        "CP": character.character_points + Creation.of(state, character).points,
        "MP": Mutant.of(state, character).points,
        "KP": -karma.spent - karma.burned,
    }


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("id", ["adept", "unit", "fresh"])
@pytest.mark.parametrize("as_gm", [False, True], ids=["player", "gm"])
def test_a_button_is_accepted_at_its_price_or_says_why_not(scene, id, as_gm):
    play = staged()
    SCENES[scene](play)
    seat, pressed = "gm" if as_gm else play[id].owners[0], 0

    for action, words in list(offered(play, seat, id)):
        op, args = action["op"], action.get("args", {})
        if "form" in action:
            continue
        if reason := action.get("refused"):
            with pytest.raises(Refusal, match=re.escape(reason)):
                play.do(op, by=seat, **args)
            continue
        before, warnings = purse(play, id), play.warnings(op, by=seat, **args)
        result = play.do(op, by=seat, **args)
        spent = {unit: before[unit] - now for unit, now in purse(play, id).items()}
        rolled = any("faces" in entry for entry in play.log())
        for count, unit, money in PRICE.findall(words) if not rolled and not result.get("waiting") else ():
            assert spent[unit or "$"] == int(count or money.replace(",", "")), (op, args)
        assert warnings or max(spent.values()) <= 0, (op, args, spent)
        play.do("undo")
        pressed += 1

    assert pressed


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("id", ["adept", "unit", "fresh"])
def test_a_greyed_form_is_refused(scene, id):
    play = staged()
    SCENES[scene](play)
    for action, _ in offered(play, seat := play[id].owners[0], id):
        suggested = {name: value for name, value in action.get("form", {}).items() if value is not None}
        if action.get("refused"):
            with pytest.raises(Refusal):
                play.do(action["op"], by=seat, **action.get("args", {}), **suggested)


def test_a_form_is_greyed_only_if_nothing_filled_in_would_do():
    play = staged()
    seat = play["adept"].owners[0]

    def paying():
        return next(action for action, _ in offered(play, seat, "adept") if action["op"] == "base.pay")

    assert "refused" not in paying()
    play.set("adept", wound_state="dead")
    assert paying()["refused"] == "Adept is dead and cannot do that."


@pytest.mark.parametrize(
    ("op", "args", "words"),
    [
        ("creation.finish", {}, "gives up 5 unspent build points"),
        ("background.take", {"background": "citizen", "abandoned": True}, "for good"),
        ("base.move_out", {}, "gives up the base's free high lifestyle"),
        ("base.pay", {"money": 700}, "costs $700"),
        ("lifestyle.set", {"lifestyle": "luxury"}, "$100,000 at each month's end"),
        ("harmony.cash", {"points": 2}, "2 Harmony Points of 20 for $2,000"),
        ("gamble", {"rating": 4}, "stakes $4,000"),
        ("mutation.grow", {}, "14 Character Points if it succeeds"),
        ("power.use", {"power": "left-hand-of-god"}, "KP"),
    ],
)
def test_what_a_player_cannot_take_back_warns_first(op, args, words):
    play = staged()
    play.set("creations", adept__points=5)

    assert words in " ".join(play.warnings(op, by=play["adept"].owners[0], character="adept", **args))
