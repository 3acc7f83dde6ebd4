"""Robots: built from perks, immune to much, and mended only with tools."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Self, get_args

from msgspec.structs import replace

from d6table_rules.campaign.bridge import boxes
from d6table_rules.campaign.bridge.boxes import PLATING, STUN_TAKEN, ArmorKind, Plating
from d6table_rules.campaign.bridge.entries import (
    NATURES,
    Entry,
    at_creation,
    catalogue,
    check_held,
    choices_of,
    creation_block,
    held_name,
    is_new,
    load,
    names,
)
from d6table_rules.campaign.bridge.karma import POINTS_A_KARMA
from d6table_rules.campaign.bridge.living import NEEDS_APPROVAL, RENT, Lifestyle, level
from d6table_rules.campaign.bridge.magic import post
from d6table_rules.campaign.bridge.particulars import ESSENCE, TAGS, Particulars
from d6table_rules.campaign.bridge.shared import Someone
from d6table_rules.campaign.bridge.target_numbers import attempt_test, make_test, skill_dice
from d6table_rules.catalog import look_up
from d6table_rules.characters.advancement import ADVANCEMENT_PRICE, spend_points
from d6table_rules.characters.body_points import roll_body_points
from d6table_rules.characters.pools import SOURCES, skill_id
from d6table_rules.characters.qualities import QUALITIES, Quality, qualities
from d6table_rules.characters.wounds import die
from d6table_rules.checks.trials import consequence
from d6table_rules.combat.damage import INCOMING
from d6table_rules.dice.sources import Dice
from d6table_rules.dice.targets import LOWEST
from d6table_rules.game import Game
from d6table_rules.gear.cybernetics import VETOED_GOODS
from d6table_rules.gear.inventory import out_of_the_fight, start_shift
from d6table_rules.modifiers import Effect, Modifier, Source
from d6table_rules.modules import LISTS, Module
from d6table_rules.pages import Page
from d6table_rules.panels import Action, Block, Figure, Row, button, form, stored
from d6table_rules.pending import Blow, Pool, Trial
from d6table_rules.records import FEW, Character, Thing
from d6table_rules.refusal import AgainstRules, Invalid
from d6table_rules.rule import ForCharacter
from d6table_rules.values import (
    HOUR,
    PHYSICAL,
    Attribute,
    DiceCount,
    Difficulty,
    Faces,
    Label,
    Ref,
    Refs,
    counted,
    offering,
    title,
)

ROBOTS = Module("robots", "Robots", "Characters who are machines, built from perks and mended by repair.")

PRICE, POINTS_A_KARMA_POINT = 20, 25
LOOKS, LIMBS, ARMORS = {"human-look", "lifelike"}, {"extra-arm", "extra-leg"}, ("armor", "hardened-armor")
IMMUNE_TO = frozenset({"poison", "drug", "gas", "disease", "mind-magic"})
STIGMA = Effect("Stigma", (Modifier(when=("social+contact", "social+employer"), difficulty=1),))
A_MACHINE: tuple[Quality, ...] = "unfeeling", "deathless", "beyond-medicine", "limitless"


class Perk(Entry, kw_only=True):
    group: str | None = None


PERKS = load("perks", Perk)


class Robot(Page, kw_only=True):
    collection = "robots"
    shown = "built", "perks", "head_damage"
    built: bool = False
    perks: Annotated[dict[Label, DiceCount], FEW] = {}
    head_damage: bool = False

    def checked(self, game: Game) -> Self:
        check_held(PERKS, self.perks, "perk")
        return self


def robot(game: Game, thing: Thing) -> Robot | None:
    page = game.get(Robot, thing.id)
    return page if page and page.built else None


def _robot_named(game: Game, id: str) -> Character:
    if not robot(game, character := game.find(Character, id)):
        raise AgainstRules(f"{game.name(character)} is not a robot.")
    return character


@NATURES.add
def _nature(game: Game, character: Character) -> Iterator[str]:
    if robot(game, character):
        yield "a robot"


@ROBOTS.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    kinds = [f"{id}:{kind}" for id in ARMORS for kind in get_args(ArmorKind)]
    return {
        "perks": {key: held_name(PERKS, key) for key in kinds}
        | {id: name for id, name in names(PERKS).items() if id not in ARMORS}
    }


@ROBOTS.on(QUALITIES)
def _qualities(game: Game, character: Character) -> tuple[Quality, ...]:
    return A_MACHINE if robot(game, character) else ()


@ROBOTS.on(SOURCES)
def _modifiers(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    if not (page := robot(game, character)):
        return ()
    sources: list[Source] = [STIGMA, *(PERKS[id] for id in page.perks if id in PERKS)]
    if LOOKS.isdisjoint(page.perks) and (above := character.attributes["presence"] - 1):
        sources.append(Effect("Looks like a machine", (Modifier(when=("presence",), dice=-above),)))
    return sources


@ROBOTS.on(ADVANCEMENT_PRICE)
def _presence_held(game: Game, price: int, character: Character, id: str) -> int:
    if id == "presence" and (page := robot(game, character)) and LOOKS.isdisjoint(page.perks):
        raise AgainstRules("A robot's Presence is held at 1D unless it has Human Look or Lifelike.")
    return price


@ROBOTS.on(TAGS)
def _tags(game: Game, character: Character) -> Iterator[str]:
    if page := robot(game, character):
        yield from ("sinless", "stigma", *(id for id in page.perks if id in PERKS and PERKS[id].group == "size"))


@ROBOTS.on(PLATING)
def _plating(game: Game, character: Character) -> Iterator[Plating]:
    if page := robot(game, character):
        for id in ARMORS:
            for kind, points in choices_of(page.perks, id).items():
                yield Plating(PERKS[id].name, kind, points, id == "hardened-armor")


@ROBOTS.on(ESSENCE)
def _no_essence(game: Game, essence: int, character: Character) -> int:
    return 0 if robot(game, character) else essence


@ROBOTS.on(POINTS_A_KARMA)
def _slow_karma(game: Game, points: int, character: Character) -> int:
    return POINTS_A_KARMA_POINT if robot(game, character) else points


@ROBOTS.on(RENT)
def _cheap_to_keep(game: Game, rent: int, character: Character) -> int:
    return rent * 80 // 100 if robot(game, character) else rent


@ROBOTS.on(NEEDS_APPROVAL)
def _above_low(game: Game, character: Character, lifestyle: Lifestyle) -> bool:
    return bool(robot(game, character)) and level(lifestyle) > level("low")


@ROBOTS.on(VETOED_GOODS)
def _no_bioware(game: Game, character: Character, item: str) -> None:
    if robot(game, character):
        catalog, package = game.catalog, game.catalog.packages.get(item)
        implants = [catalog.implants[id] for id in (package.implants if package else (item,)) if id in catalog.implants]
        if "full-body" in (item, package and package.part) or any(each.kind == "organ" for each in implants):
            raise AgainstRules("A robot has no use for bioware, organs or a cyborg's body.")


@ROBOTS.on(INCOMING)
def _harm(game: Game, blow: Blow, target: Thing, dice: Dice) -> Blow:
    if not blow.kinds or not robot(game, target):
        return blow
    if not IMMUNE_TO.isdisjoint(blow.kinds):
        return boxes.shrug_off(game, target, blow, "A robot")
    if "electric" in blow.kinds:
        return replace(
            blow, amount=blow.amount + 2, modifiers=(*blow.modifiers, Modifier("Electricity on a robot: +2"))
        )
    return blow


@ROBOTS.on(STUN_TAKEN)
def _no_stun(game: Game, count: int, character: Character, kinds: tuple[str, ...]) -> int:
    if not robot(game, character):
        return count
    if "electric" in kinds:
        boxes.hurt_by_stun(game, character, count)
    return 0


def _fit(game: Game, character: Character, wanted: str) -> None:
    key = skill_id(wanted)
    id, _, kind = key.partition(":")
    perk, perks = look_up(PERKS, id, "perk"), Robot.of(game, character).perks
    if (kind in get_args(ArmorKind)) != (id in ARMORS) or (kind and id not in ARMORS):
        raise Invalid(
            "Armour is of one kind, as in armor:ballistic or hardened-armor:impact. No other perk has a kind."
        )
    if key in perks and not perk.repeatable:
        raise AgainstRules(f"{character.name} has {perk.name} already.")
    if perk.group and (
        rival := next((each for each in perks if each in PERKS and PERKS[each].group == perk.group), None)
    ):
        raise AgainstRules(f"{perk.name} and {PERKS[rival].name} rule each other out.")
    perks = perks | {key: perks.get(key, 0) + 1}
    if not LOOKS.isdisjoint(perks) and not LIMBS.isdisjoint(perks):
        raise AgainstRules("An extra limb rules out both Human Look and Lifelike.")
    if kind and sum(perks.get(f"{each}:{kind}", 0) for each in ARMORS) > character.attributes["constitution"]:
        raise AgainstRules(
            f"A robot has at most its Constitution, {character.attributes['constitution']}, in points of {kind} armour."
        )
    Robot.write(game, spend_points(game, character, perk.cost, held_name(PERKS, key)), perks=perks)


class Build(ForCharacter, kw_only=True):
    perks: Annotated[Refs, offering("perks")] = ()
    """Armour is of a kind, as in `armor:ballistic`. Name a repeatable perk again for more of it."""
    attributes: dict[Attribute, Difficulty] = {}
    """The same dice in all, shared out anew with no maximum. Body Points are then rolled again."""


@ROBOTS.rule("robot.build", "owner")
def build(game: Game, args: Build) -> None:
    """Make a new human character a robot, for 20 Character Points and those of its perks."""
    character = game.own(Character, args.character)
    at_creation(game, character, "Being a robot")
    if natures := NATURES.all(game, character) + ["a user of magic"] * bool(Particulars.of(game, character).magic):
        raise AgainstRules(f"{character.name} is {natures[0]} already.")
    if character.type != "human":
        raise AgainstRules("A robot is built on a human's dice. Make the character a human first.")
    attributes = character.attributes | args.attributes
    if (dice := sum(attributes.values())) != (had := sum(character.attributes.values())):
        raise AgainstRules(f"{character.name} has {had} attribute dice to share out, not {dice}.")
    Robot.write(game, spend_points(game, character, PRICE, "Being a robot"), built=True)
    for id in character.implants.values():
        _no_bioware(game, character, id.model)
    rebuilt = game.update(character, attributes=attributes)
    if any(attributes[each] != character.attributes[each] for each in PHYSICAL if each != "dexterity"):
        roll_body_points(game, rebuilt, None)
    for perk in args.perks:
        _fit(game, rebuilt, perk)


class Fit(ForCharacter, kw_only=True):
    perk: Annotated[Ref, offering("perks")]


@ROBOTS.rule("robot.perk", "owner")
def fit(game: Game, args: Fit) -> None:
    """Give a robot another perk, while it is still being created."""
    character = _robot_named(game, game.own(Character, args.character).id)
    at_creation(game, character, "A perk")
    _fit(game, character, args.perk)


class OnRobot(ForCharacter, kw_only=True):
    robot: Someone
    faces: Faces | None = None


@ROBOTS.rule("robot.repair", "owner")
def repair(game: Game, args: OnRobot) -> None:
    """Mechanics at TN 1 + boxes taken mends a box for each success, and takes an hour for each box taken."""
    mechanic, patient = game.own(Character, args.character), _robot_named(game, args.robot)
    if patient.wound_state in ("unhurt", "dead"):
        raise AgainstRules(
            f"{game.name(patient)} is {'past repair' if patient.wound_state == 'dead' else 'undamaged'}."
        )
    out_of_the_fight(game, patient)
    if "unstoppable" in qualities(game, patient):
        raise AgainstRules(f"{game.name(patient)} will not hold still for repairs.")
    taken = boxes.boxes_taken(patient)
    mechanic = start_shift(game, mechanic, "repairs", taken * HOUR)
    game.log("gear", mechanic, "sets to work on", patient, f" for {counted(taken, 'hour')}")
    trial = Trial("a-repair", 1, subject=patient.id, graded=True)
    attempt_test(game, mechanic, skill_dice(game, mechanic, "mechanics"), 1 + taken, trial, args.faces)


@consequence("a-repair")
def _repaired(game: Game, mechanic: Character, trial: Trial) -> None:
    patient = game.get(Character, trial.subject)
    if not patient or not trial.successes or patient.wound_state == "dead":
        return
    if boxes.mend(game, patient, trial.successes).body_points > 0 >= patient.body_points:
        faces = tuple(game.dice(patient).roll(1))
        if faces[0] <= 1 + Robot.of(game, patient).head_damage:
            game.log("death", die(game, patient), "never starts again", faces=faces, wound_state="dead")
        else:
            game.log("healing", patient, "starts up again", faces=faces)


class Seize(OnRobot, kw_only=True):
    robot_faces: Faces | None = None


def _seize(game: Game, args: Seize, skills: Iterable[str], kind: str) -> None:
    """The robot rolls last, so that its player has the roll open to karma."""
    attacker, target = game.find(Character, args.character), _robot_named(game, args.robot)
    if attacker.id == target.id:
        raise Invalid("That takes two different characters.")
    pool: Pool = max((skill_dice(game, attacker, each) for each in skills), key=lambda pool: pool.dice)
    own = skill_dice(game, target, "knowledge")
    audience = target.owners if attacker.hidden else None
    got = make_test(
        game, attacker, pool, max(own.base, LOWEST), f" to {kind}", faces=args.faces, audience=audience, chosen=True
    ).result
    net = max(target.attributes["knowledge"] // 2, 1)
    trial = Trial("keeping-control", max(got - net + 1, 0), about=kind, private=attacker.hidden)
    attempt_test(game, target, own, max(pool.base, LOWEST), trial, args.robot_faces, chosen=False)


@consequence("keeping-control")
def _seized(game: Game, target: Character, trial: Trial) -> None:
    if trial.effect < 0:
        post(game, target, f"falls to the {trial.about}")
    else:
        game.log(
            "roll", target, f"holds out against the {trial.about}", audience=target.owners if trial.private else None
        )


@ROBOTS.rule("robot.hijack", "gm")
def hijack(game: Game, args: Seize) -> None:
    """The character's best Pilot skill against the robot's Knowledge. It takes a net of half that Knowledge."""
    _seize(game, args, (id for id, each in game.catalog.skills.items() if "pilot" in each.tags), "hijack")


@ROBOTS.rule("robot.hack", "gm")
def hack(game: Game, args: Seize) -> None:
    """As `robot.hijack`, with Computer Ops, for someone who is plugged in."""
    _seize(game, args, ("computer-ops",), "hack")


@ROBOTS.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if not character:
        yield catalogue("Perks", PERKS, "CP", lambda id, perk: None, folded=False)
        return
    id, page, new = character.id, robot(game, character), is_new(game, character)
    others = (
        form("Repair a robot", "robot.repair", "robot", character=id),
        *(form(f"{title(each)} a robot", f"robot.{each}", "robot", character=id) for each in ("hijack", "hack")),
    )
    yield from creation_block(game, character)
    if not page:
        building = (form(f"Build as a robot ({PRICE} CP)", "robot.build", "attributes", character=id),) * new
        yield Block("Robot", f"{character.name} is not one.", actions=building + others)
        return

    def offer(key: str, perk: Perk) -> Action | None:
        if key in ARMORS:
            return form("Fit", "robot.perk", suggest={"perk": f"{key}:ballistic"}, character=id)
        return button("Fit", "robot.perk", character=id, perk=key) if perk.repeatable or key not in page.perks else None

    rows = (
        Row((held_name(PERKS, key, count),), note=PERKS[key.partition(":")[0]].text)
        for key, count in page.perks.items()
    )
    figures = (
        Figure("Boxes taken", boxes.boxes_taken(character), boxes.BOXES),
        stored("Head damage", page, "head_damage"),
    )
    yield Block(
        "Robot", "It shuts down at 0 Body Points, and only repair mends it.", figures, rows=tuple(rows), actions=others
    )
    if new:
        yield catalogue("Perks", PERKS, "CP", offer, folded=False)
