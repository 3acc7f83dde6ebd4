"""Random commands from every op, with arguments read off their types and drawn from what is on the table."""

import random

from msgspec import inspect

from d6table_rules.catalog.rulebook import rulebook
from d6table_rules.engine.pages import Page, module_kinds
from d6table_rules.model.journal import JournalPage
from d6table_rules.model.records import Character, Combat, Cover, Encounter, Landmate, LastCheck, Prompt
from d6table_rules.values.bounded import ATTRIBUTES
from d6table_server.table.registry import COMMANDS, QUERIES
from d6table_server.table.starter_scenes import CAST
from support import campaign
from support.house_content import random_content
from support.play import Play

# Sorted, since ops are declared in the order that their files happen to be imported, and a seed must give one game.
BOOK = dict(sorted((COMMANDS | QUERIES).items()))
SHAPES = {op: inspect.type_info(rule.args) for op, rule in BOOK.items()}
OFTEN = {
    "attack": 25,
    "combat.next": 20,
    "damage": 8,
    "prompt.answer": 15,
    "override": 12,
    "clock.advance": 3,
    "odds.attack": 3,
    "content.load": 6,
}
RARELY = {"remove": 0.3, "seat.remove": 0.05, "session.start": 0.2, "session.end": 0.2, "combat.end": 0.4}
RARELY |= {"module.set": 0.5}
HOUSE = '[weapons.handgun]\ndamage = "6D"\n[skills.hacking]\nattribute = "knowledge"\n'
CHARACTER_FIELDS = (
    "character",
    "attacker",
    "rival",
    "patient",
    "to",
    "combatant",
    "combatants",
    "before",
    "characters",
    "surprised",
    "ambushers",
    "awards",
    "chi",
    "grant_chi",
)
THING_FIELDS = ("target", "targets", "also", "bystanders", "nearby", "first", "second", "things")
SECRET_FACE = "5ec2e7" * 10 + "face"
SECRETS = SECRET_FACE.encode(), b"zz-hidden", b"Zz-Hidden", b"Zz Hidden", b"ZzMasked", b"ZzNote", *campaign.SECRETS


def staged(seed, *, modules=False):
    play = Play(seed)
    seats = ["spectator", play.join("Ana"), play.join("Ben")]
    for op, args in CAST:
        play.do(op, **args)
    play.character(
        "agent",
        template="government-agent",
        owners=[seats[2]],
        money=10**7,
        reactions="ask",
        traits={"addiction": 2, "lucky": 1},
    )
    play.character("zz-hidden", template="soldier", npc=True, hidden=True, reactions="auto")
    play.character("boss", name="ZzMasked", mask="Stranger", template="cyborg-mercenary", npc=True, reactions="auto")
    play.set("kestrel", owners=[seats[1]], gm_notes="ZzNote", money=10**7)
    play.set("wren", owners=seats[1:])
    play.do("journal.write", id="plot", title="ZzNote", text="ZzNote")
    play.do("journal.pin", page="plot")
    play.do("journal.write", by=seats[1], title="Diary", text="Rain again.")
    for thing in ("zz-hidden", "boss"):
        play.do("portrait.set", thing=thing, picture=SECRET_FACE)
    play.do("cover.create", model="metal-door")
    if modules:
        campaign.stage(play, seats)
    return play, seats


def would_reveal(state, op, args):
    """The GM may give a secret away on purpose, which would spoil the search for leaks."""
    target = state.thing(args.get("target"))
    is_secret = target and (target.id in ("zz-hidden", "boss") or target.name.startswith("Zz"))
    on_purpose = op == "override" and bool(is_secret) and args["field"] in ("hidden", "mask", "owners", "npc")
    on_purpose |= op != "faction.act" and "zz" in (args.get("faction"), args.get("field", "").partition(".")[0])
    on_purpose |= op == "journal.show" and "Zz" in getattr(state.get(JournalPage, args["page"]), "text", "")
    return on_purpose or (op == "encounter.deploy" and args.get("hidden") is False) or args.get("seat") == "spectator"


class Chaos:
    def __init__(self, play, seats, seed):
        self.play, self.seats, self.random = play, seats, random.Random(seed)
        self.subject = None

    def ids(self, *kinds):
        return [record.id for kind in kinds for record in self.play.table.state.all(kind)]

    def next(self):
        """A sender, an op and its arguments, which may or may not be legal."""
        while would_reveal(self.play.table.state, *(drawn := self.draw())[1:]):
            pass
        return drawn

    def draw(self):
        pick, state = self.random.choice, self.play.table.state
        if state.modules and self.random.random() < 0.35 and (pressed := campaign.press(self)):
            return pressed
        ops = [op for op, rule in BOOK.items() if state.modules or not (rule.module or op.startswith("module"))]
        op = self.random.choices(ops, [(OFTEN | RARELY).get(op, 1) for op in ops])[0]
        turn = combat.turn if (combat := state.get(Combat, "combat")) and self.random.random() < 0.8 else None
        self.subject = state.get(Character, turn or pick(self.ids(Character) or [None]))
        args = self.struct(SHAPES[op])
        if op == "override":
            args = self.override()
        elif op == "prompt.answer" and (prompts := state.all(Prompt)):
            prompt = pick(prompts)
            args |= {"prompt": prompt.id, "choice": pick(prompt.choices).id}
            self.subject = state.get(Character, prompt.character)
        elif op == "roll.spend" and (checks := state.all(LastCheck)):
            args = {"character": (check := pick(checks)).id, "check": check.check}
        elif op.startswith("petition.") and (petitions := self.ids(module_kinds()["petitions"])):
            args["petition"] = pick(petitions)
        elif op in ("attack", "odds.attack") and "at" not in args:
            args["target"] = self.text("target")
        elif op == "portrait.set":
            args["thing"] = self.text("target")
        elif op == "content.load":
            args = {"toml": random_content(self)}
        elif op == "combat.start":
            busy = [each.id for each in state.all(module_kinds()["alternates"]) if each.busy]
            args["combatants"] = [id for id in self.ids(Character) if id not in busy][:12]
        elif op in ("damage", "clock.advance", "roll", "roll.tn"):
            args |= pick(
                {
                    "damage": [{"dice": "9D"}, {"amount": 70}],
                    "roll": [{"dice": "3D"}, {"character": self.text("character"), "skill": self.text("skill")}],
                    "roll.tn": [{"character": self.text("character"), "skill": self.text("skill"), "tn": 4}],
                }.get(op, [{"seconds": 30}, {"minutes": 7}, {"days": 1}, {"days": 20}])
            )
        owners = [seat for seat in (self.subject.owners if self.subject else ()) if self.play.seat(seat)]
        seated = [seat for seat in self.seats if self.play.seat(seat)]
        return pick(["gm", "gm", *owners, *owners, pick(seated)]), op, args

    def shape(self, op):
        return SHAPES[op]

    def override_a_module(self):
        collection, kind = self.random.choice(list(module_kinds().items()))
        field = self.random.choice(inspect.type_info(kind).fields)
        ids = self.ids(Character if issubclass(kind, Page) else kind) or ["nothing"]
        path = field.name if kind.single else f"{self.random.choice(ids)}.{field.name}"
        return {"target": collection, "field": path, "value": self.value(field.name, field.type)}

    def override(self):
        if self.play.table.state.modules and self.random.random() < 0.3:
            return self.override_a_module()
        target = self.random.choice([*self.ids(Character, Landmate, Cover), "options", "combat"])
        state = self.play.table.state
        record = state.thing(target) or next((each[target] for each in state.maps.values() if target in each), None)
        if not record:
            return {"target": target, "field": "round", "value": 2}
        field = self.random.choice(inspect.type_info(type(record)).fields)
        return {"target": target, "field": field.name, "value": self.value(field.name, field.type)}

    def struct(self, shape):
        wanted = (
            "weapon",
            "template",
            "item",
            *["context", "purposes"] * (self.random.random() < 0.3 and bool(self.play.table.state.modules)),
        )
        return {
            field.name: self.value(field.name, field.type)
            for field in shape.fields
            if field.required
            or self.random.random() < (0.9 if field.name in wanted else 0.02 if field.name in ("faces", "id") else 0.06)
        }

    def value(self, name, shape):
        pick = self.random.choice
        match shape:
            case inspect.Metadata(extra_json_schema={"offers": offered}):
                lists = self.play.ask("modules")["lists"] | {"characters": self.ids(Character)}
                some = [pick(list(lists.get(offered) or ["nothing"])) for _ in range(pick([1, 1, 2, 3]))]
                return some if isinstance(shape.type, inspect.VarTupleType) else some[0]
            case inspect.Metadata():
                return self.value(name, shape.type)
            case inspect.UnionType():
                return self.value(name, pick(shape.types))
            case inspect.StructType():
                return self.struct(shape)
            case inspect.BoolType():
                return self.random.random() < 0.6
            case inspect.IntType() | inspect.FloatType():
                least = shape.gt + 0.5 if shape.ge is None else shape.ge
                usual = (min(max(each, least), shape.le) for each in (1, 1, 2, 2, 3, 3, 5, 8, 20, 40))
                return pick([least, shape.le, *usual])
            case inspect.LiteralType():
                return pick(shape.values)
            case inspect.VarTupleType():
                return [
                    self.value(name, shape.item_type) for _ in range(max(pick([1, 1, 2, 3]), shape.min_length or 0))
                ]
            case inspect.TupleType():
                return [self.value(name, each) for each in shape.item_types]
            case inspect.DictType():
                return {
                    self.value(name, shape.key_type): self.value(name, shape.value_type) for _ in range(pick([1, 2]))
                }
            case inspect.StrType():
                return self.text(name)
        return None

    def text(self, name):
        book, subject = rulebook(), self.subject
        has = [*subject.weapons, *subject.gear] if subject else []
        if name in ("character", "attacker") and subject:
            return subject.id
        known = {
            **dict.fromkeys(
                (*CHARACTER_FIELDS, "pilot", "held_by", "turn", "order", "interrupted"), self.ids(Character)
            ),
            **dict.fromkeys(THING_FIELDS, self.ids(Character, Character, Landmate, Cover)),
            **dict.fromkeys(("skill", "rival_skill", "skills"), (*book.skills, *ATTRIBUTES, "firearms:pistol")),
            **dict.fromkeys(("landmate", "carrying"), self.ids(Landmate)),
            **dict.fromkeys(("owners", "seat", "seats"), self.seats[1:3]),
            **dict.fromkeys(
                ("limb", "at_limb", "housing"), (*(subject.parts if subject else ()), "cyber-arm", "goggles")
            ),
            **dict.fromkeys(("move", "moves"), (*(subject.moves * 9 if subject else ()), *book.moves)),
            **dict.fromkeys(("condition", "conditions"), book.conditions),
            **dict.fromkeys(("trait", "traits"), book.traits),
            **dict.fromkeys(("implant", "implants"), (*book.implants, *book.packages, "cyber-arm")),
            **dict.fromkeys(("armor", "stowed_armor"), book.armor),
            **dict.fromkeys(
                ("item", "gear"), (*has * 5, *book.weapons, *book.armor, *book.gear, *book.ammunition, "guges")
            ),
            "weapon": (*(subject.weapons if subject else ()), *has, "brawling", "martial-arts"),
            "weapons": book.weapons,
            "magic": ("sorcery",),
            "module": campaign.THIRTEEN,
            "ammunition": book.ammunition,
            "model": (*book.landmates, *book.cover),
            "template": book.templates,
            "type": book.types,
            "scale": book.scales,
            "job": book.jobs,
            "situation": book.situations,
            "explosive": ("grenade", "mine", "plastic-explosive"),
            "behind": self.ids(Cover),
            "encounter": self.ids(Encounter),
            "page": self.ids(JournalPage),
            "picture": ("a" * 64,),
            "prompt": self.ids(Prompt),
            "squad": [each.squad for each in self.play.table.state.all(Character) if each.squad],
            "dice": ("4D", "7D+1"),
            "user": ("u1", "u2"),
            "digest": ("0" * 64,),
            "toml": (HOUSE,),
            "due": (
                "rest",
                "death",
                "death-check",
                "treatment",
                "craving",
                "discharge",
                "struggle",
                "lacing",
                "recharged",
            ),
        }
        return self.random.choice(list(known.get(name, ())) or [f"word{self.random.randrange(99)}"])
