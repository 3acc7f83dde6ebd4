"""A table with all thirteen modules in use, and random commands drawn from their panels."""

from d6table_rules.engine.modules import MODULES
from d6table_rules.engine.rule import ANY_MODULE
from d6table_rules.model.records import Character
from d6table_rules.values.refusal import Refusal

THIRTEEN = [id for id in MODULES if id != ANY_MODULE]
EXPERT = dict.fromkeys(
    (
        *("command", "demolitions", "running", "firearms", "electronics", "tactics", "stealth", "perform"),
        *("melee-weapons", "throwing", "education", "first-aid", "mechanics", "gambling"),
    ),
    7,
)
SECRETS = b"ZzFaction", b"\xa6sinner", b"and sinner ", b"seen_by", b"known_as", b"attitude"


def switch_all_on(play):
    for module in THIRTEEN:
        play.do("module.set", module=module)


def versed(play, id, seat):
    """A character with every trick and power, a background and a mutation."""
    attributes = {"strength": 5, "dexterity": 5, "constitution": 4, "knowledge": 4, "instincts": 4, "presence": 4}
    weapons = ["handgun", "knife", "knife"]
    play.character(id, owners=[seat], attributes=attributes, skills=EXPERT, weapons=weapons, money=10**7)
    play.set(id, character_points=200, reactions="ask", gear={"grenade": 9, "portable-phone": 1})
    play.set("karma", **{f"{id}__granted": 30})
    for tag in ("eidetic", "perceptive", "common-sense", "healing-spell", "sin"):
        play.do("tag.set", character=id, tag=tag)
    play.do("mutation.build", character=id, powers=["damage-resistance", "telepathy"])
    play.do("background.take", character=id, background="military", choices=[*["firearms"] * 3, "law"])
    lists = play.ask("modules")["lists"]
    for trick in lists["tricks"]:
        try:
            play.do("trick.learn", character=id, trick=trick)
        except Refusal:
            play.do("trick.learn", character=id, trick=trick, skill="firearms")
    for side in ("saint", "sinner"):
        play.do("alignment.add", character=id, side=side, points=100, only=True)
    for power in lists["powers"]:
        play.do("power.learn", character=id, power=power)
    play.do("harmony.award", character=id, reason="gm-fiat", points=20)


def stage(play, seats):
    seats += play.join("Cai"), play.join("Dee")
    switch_all_on(play)
    versed(play, "adept", seats[3])
    play.character("unit", owners=[seats[4]], money=10**6, reactions="ask")
    play.do("robot.build", character="unit", perks=["armor:ballistic", "hardened-armor:impact", "large"])
    play.do("base.pay", character="adept", money=200_000)
    play.do("base.propose", lifestyle="high", stats={"computers": 2, "security": 2, "living-space": 1})
    play.do("base.agree")
    play.do("faction.create", name="Union", leaders=["adept"], members=["unit"], ratings={"intelligence": 9})
    play.do("faction.create", id="zz", name="ZzFaction", leaders=["boss"])
    play.set("settings", harmony_cash=True)
    play.set("particulars", adept__magic={"sorcery": 4})
    play.do("trivia.learn", character="adept")
    play.do("title.set", character="adept", title="malicious")
    play.do("fame.add", character="adept", points=9)
    play.do("fame.add", character="adept", points=20, faction="eswat")


def buttons(play, seat, module, character):
    """Every action on a panel, as that seat is shown it."""
    blocks = play.ask("module.panel", by=seat, module=module, character=character)["blocks"]
    return [
        action for block in blocks for part in (block, *block.get("rows", ())) for action in part.get("actions", ())
    ]


def press(chaos):
    """A sender, and a command from one of their panels with its form filled in at random."""
    pick, state = chaos.random.choice, chaos.play.table.state
    characters = state.all(Character)
    subject = pick([each for each in characters if each.owners] or [None] if chaos.random.random() < 0.9 else [None])
    seat = pick(["gm", *(each for each in subject.owners * 2 if chaos.play.seat(each))]) if subject else "gm"
    chaos.subject = subject
    module = pick([ANY_MODULE, "tricks", "tricks", *state.modules])
    if module not in (ANY_MODULE, *state.modules) or not (
        offered := buttons(chaos.play, seat, module, subject and subject.id)
    ):
        return None
    action = pick(offered)
    asked = {
        field.name: chaos.value(field.name, field.type) if suggested is None else suggested
        for field in chaos.shape(action["op"]).fields
        if field.name in action.get("form", ()) and (field.required or chaos.random.random() < 0.7)
        for suggested in [action["form"][field.name]]
    }
    return seat, action["op"], asked | action.get("args", {})
