"""Mutants: powers bought once, at creation, and driven by essence."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Self

from msgspec import Meta

from d6table_rules.campaign.bridge import boxes
from d6table_rules.campaign.bridge.boxes import PLATING, STUN_TAKEN, Plating
from d6table_rules.campaign.bridge.entries import (
    NATURES,
    Entry,
    at_creation,
    catalogue,
    check_held,
    choices_of,
    creation_block,
    grant,
    held_name,
    is_new,
    load,
    names,
)
from d6table_rules.campaign.bridge.magic import for_a_ruling, post, posts
from d6table_rules.campaign.bridge.particulars import ESSENCE_GAINS, TAGS, essence, total_essence
from d6table_rules.campaign.bridge.shared import Someone, month
from d6table_rules.campaign.bridge.sustaining import SUSTAINABLE, Sustain, Sustainable, hold, sustains
from d6table_rules.campaign.bridge.target_numbers import (
    USUAL_TN,
    TargetNumber,
    attempt_against,
    attempt_test,
    gms_tn,
    make_test,
    own_dice_of,
    skill_dice,
)
from d6table_rules.catalog import look_up
from d6table_rules.characters.advancement import A_SPECIALISATION_DIE, ADVANCEMENT_PRICE, spend_points
from d6table_rules.characters.pools import SOURCES, own_dice, skill_id
from d6table_rules.characters.qualities import QUALITIES, Quality
from d6table_rules.characters.wounds import BODY_POINTS_SET
from d6table_rules.checks.trials import consequence
from d6table_rules.combat.damage import INCOMING
from d6table_rules.combat.distances import between
from d6table_rules.dice.sources import Dice
from d6table_rules.game import Game
from d6table_rules.gear.inventory import awake, between_fights
from d6table_rules.modifiers import Effect, Modifier, Source
from d6table_rules.modules import LISTS, Module
from d6table_rules.pages import Page
from d6table_rules.panels import Action, Block, Figure, Row, button, form, stored
from d6table_rules.pending import Blow, Pool, Trial
from d6table_rules.records import FEW, Character, Thing
from d6table_rules.refusal import AgainstRules, Invalid
from d6table_rules.rule import ForCharacter
from d6table_rules.timers import set_due, when_due
from d6table_rules.values import (
    ROUND,
    DiceCount,
    Difficulty,
    Faces,
    Label,
    Metres,
    Note,
    Points,
    Refs,
    as_id,
    counted,
    offering,
    title,
)

MUTANTS = Module("mutants", "Mutants", "Powers bought at creation, which grow with essence.")

PRICE, POINTS, METRES_AN_ESSENCE = 25, 25, 5
AILMENTS = frozenset({"drug", "poison", "disease"})
NO_WEAPON = AILMENTS | {"magic", "mind-magic", "gas", "fall"}
NOT_FOR_MUTANTS = "sorcery", "casting", "spellcasting", "conjuring", "summoning"
SPELL_DICE = {
    "healing": "constitution",
    "detection": "instincts",
    "combat": "strength",
    "manipulation": "willpower",
    "illusion": "presence",
}


class Mutation(Entry, kw_only=True):
    choices: tuple[str, ...] = ()
    dearer: dict[str, int] = {}
    """The price of choices that start with these words."""
    stacks: bool = False
    """The same choice may be taken again."""
    most: int = POINTS


MUTATIONS = load("mutations", Mutation)
Power = Annotated[Label, offering("mutations", open=True)]


class Mutant(Page, kw_only=True):
    collection = "mutants"
    shown = "built", "points", "powers", "grown", "tried_in", "heard"
    built: bool = False
    points: DiceCount = 0
    powers: Annotated[dict[Label, DiceCount], FEW] = {}
    grown: DiceCount = 0
    tried_in: Points = 0
    """The month of the last try to grow."""
    heard: Refs = ()
    """Those who may reply to their telepathy."""

    def checked(self, game: Game) -> Self:
        check_held(MUTATIONS, self.powers, "power")
        if any(choice not in SPELL_DICE for choice in choices_of(self.powers, "supernatural-ability")):
            raise Invalid(f"A supernatural ability is one of {', '.join(SPELL_DICE)}.")
        return self


def powers(game: Game, thing: Thing) -> dict[str, int]:
    page = game.get(Mutant, thing.id)
    return page.powers if page else {}


@NATURES.add
def _nature(game: Game, character: Character) -> Iterator[str]:
    if Mutant.of(game, character).built:
        yield "a mutant"


@MUTANTS.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    keys = (f"{id}:{choice}" for id, each in MUTATIONS.items() if len(each.choices) > 1 for choice in each.choices)
    plain = {id: name for id, name in names(MUTATIONS).items() if len(MUTATIONS[id].choices) < 2}
    return {"mutations": dict(sorted((plain | {key: held_name(MUTATIONS, key) for key in keys}).items()))}


@MUTANTS.on(TAGS)
def _tags(game: Game, character: Character) -> Iterator[str]:
    if (page := Mutant.of(game, character)).built:
        yield from ("strange-aura", *["healing-spell"] * ("supernatural-ability:healing" in page.powers))


@MUTANTS.on(ESSENCE_GAINS)
def _gains(game: Game, character: Character) -> tuple[int, int]:
    page = Mutant.of(game, character)
    return page.grown, page.powers.get("pure", 0)


@MUTANTS.on(PLATING)
def _thick_skin(game: Game, character: Character) -> Iterator[Plating]:
    return (Plating("Thick Skin", *each) for each in choices_of(powers(game, character), "thick-skin").items())


@MUTANTS.on(SOURCES)
def _modifiers(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    if not (held := powers(game, character)):
        return ()
    sources = [Effect("Quick", (Modifier(when=("initiative",), dice=held["quick"]),))] if "quick" in held else []
    if "magic" in tags and "magic-resistance" in held:
        sources.append(Effect("Magic Resistance", (Modifier(dice=essence(game, character)),)))
    return sources


@MUTANTS.on(ADVANCEMENT_PRICE)
def _gifted(game: Game, price: int, character: Character, id: str) -> int:
    held, (skill, _, specialisation) = powers(game, character), id.partition(":")
    if f"savant:{skill}" in held:
        if specialisation:
            raise AgainstRules(f"A savant cannot specialise in {title(skill)}.")
        price = max(own_dice(game, character, id), 1) * A_SPECIALISATION_DIE
    return -(-price * 3 // 4) if f"skillful:{id}" in held else price


def _is_immune(game: Game, thing: Thing, kinds: tuple[str, ...]) -> bool:
    immunities = choices_of(powers(game, thing), "immunity")
    return any(kind in immunities or (kind in AILMENTS and "all" in immunities) for kind in kinds)


@MUTANTS.on(INCOMING)
def _resistances(game: Game, blow: Blow, target: Thing, dice: Dice) -> Blow:
    if type(target) is not Character or not (held := powers(game, target)):
        return blow
    if _is_immune(game, target, blow.kinds):
        return boxes.shrug_off(game, target, blow, "Immunity")
    if "damage-resistance" in held and NO_WEAPON.isdisjoint(blow.kinds) and target.wound_state != "dead":
        return boxes.soak(game, target, blow, "Damage Resistance", _essence_dice(game, target, "Damage Resistance"))
    return blow


@MUTANTS.on(STUN_TAKEN)
def _no_stun_from_it(game: Game, count: int, character: Character, kinds: tuple[str, ...]) -> int:
    return 0 if _is_immune(game, character, kinds) else count


@MUTANTS.on(QUALITIES)
def _soaks(game: Game, character: Character) -> tuple[Quality, ...]:
    return ("soaks",) if "damage-resistance" in powers(game, character) else ()


def _regenerates(game: Game, character: Character) -> int:
    able = (
        "regeneration" in powers(game, character) and character.wound_state != "unhurt" and MUTANTS.is_on(game.modules)
    )
    return essence(game, character) // 2 if able and boxes.can_heal(game, character) else 0


@MUTANTS.on(BODY_POINTS_SET)
def _start_regenerating(game: Game, character: Character, before: Character) -> None:
    if "regenerate" not in character.due and _regenerates(game, character):
        set_due(game, character, "regenerate", ROUND)


@when_due("regenerate")
def _regenerate(game: Game, character: Character) -> None:
    if count := _regenerates(game, character):
        boxes.mend(game, character, min(count, boxes.boxes_taken(character)))


def _essence_dice(game: Game, character: Character, name: str, *tags: str) -> Pool:
    return own_dice_of(game, character, name, essence(game, character), *tags)


def _checked_choice(game: Game, character: Character, id: str, choice: str) -> None:
    mutation = MUTATIONS[id]
    if bool(choice) != bool(mutation.choices) or (len(mutation.choices) > 1 and choice not in mutation.choices):
        options = (
            {"any": "a name", "skill": "a skill"}.get(mutation.choices[0], ", ".join(mutation.choices))
            if mutation.choices
            else "nothing"
        )
        raise Invalid(f"{mutation.name} takes, after a colon, {options}.")
    if mutation.choices == ("skill",):
        look_up(game.catalog.skills, choice, "skill")
    elif choice:
        as_id(choice, "choice")
    if id == "magic-skill" and choice in NOT_FOR_MUTANTS:
        raise AgainstRules("A mutant's magic skill is neither casting nor summoning.")
    if choice == "assensing" and powers(game, character).keys().isdisjoint(("dual-natured", "astral-perception")):
        raise AgainstRules("Assensing needs Dual-Natured or Astral Perception.")


def _take(game: Game, character: Character, wanted: str) -> None:
    key, page = skill_id(wanted), Mutant.of(game, character)
    id, _, choice = key.partition(":")
    mutation = look_up(MUTATIONS, id, "power")
    _checked_choice(game, character, id, choice)
    again = key in page.powers and mutation.choices and not mutation.stacks
    if again or sum(choices_of(page.powers, id).values()) >= (mutation.most if mutation.repeatable else 1):
        raise AgainstRules(f"{character.name} can have no more of {held_name(MUTATIONS, key)}.")
    if (cost := mutation.dearer.get(choice.partition("-")[0], mutation.cost)) > page.points:
        raise AgainstRules(f"{mutation.name} costs {cost} mutation points, and {character.name} has {page.points}.")
    Mutant.write(game, character, points=page.points - cost, powers=page.powers | {key: page.powers.get(key, 0) + 1})
    game.log_privately("advance", character, f"spends {cost} mutation points on {held_name(MUTATIONS, key)}")
    if id == "improved-attribute":
        grant(game, character, choice, 1)
    _start_regenerating(game, game.latest(character), character)


class Build(ForCharacter, kw_only=True):
    powers: Annotated[tuple[Label, ...], Meta(max_length=POINTS), offering("mutations", open=True)] = ()
    """One with a choice is written as in `thick-skin:ballistic` or `skillful:stealth`."""


@MUTANTS.rule("mutation.build", "owner")
def build(game: Game, args: Build) -> None:
    """Make a new character a mutant, for 25 Character Points. They get 25 mutation points, for use at creation only."""
    character = game.own(Character, args.character)
    at_creation(game, character, "Mutation")
    if natures := NATURES.all(game, character):
        raise AgainstRules(f"{character.name} is {natures[0]} already.")
    Mutant.write(game, spend_points(game, character, PRICE, "Mutation"), built=True, points=POINTS)
    for power in args.powers:
        _take(game, character, power)


class WithPower(ForCharacter, kw_only=True):
    power: Power


@MUTANTS.rule("mutation.take", "owner")
def take(game: Game, args: WithPower) -> None:
    """Spend mutation points on another power, while the mutant is still being created."""
    character = game.own(Character, args.character)
    if not Mutant.of(game, character).built:
        raise AgainstRules(f"{character.name} is not a mutant. Begin with mutation.build.")
    at_creation(game, character, "A new power")
    _take(game, character, args.power)


class Grow(ForCharacter, kw_only=True):
    faces: Faces | None = None


@MUTANTS.rule("mutation.grow", "owner")
def grow(game: Game, args: Grow) -> None:
    """Once a month, roll essence at TN total + 1. A success adds 1 to the total, for twice that TN in CP."""
    character = game.own(Character, args.character)
    page, wanted = Mutant.of(game, character), total_essence(game, character) + 1
    awake(game, character, "growing")
    between_fights(game, character, "growing")
    if not page.built or page.tried_in == month(game):
        raise AgainstRules(f"Only a mutant grows, and once a month. {character.name} cannot now.")
    if character.character_points < 2 * wanted:
        raise AgainstRules(
            f"Growing costs {2 * wanted} Character Points, and {character.name} has {character.character_points}."
        )
    game.update(page, tried_in=month(game))
    attempt_test(
        game,
        character,
        _essence_dice(game, character, "Essence"),
        wanted,
        Trial("growing", 1, amount=2 * wanted),
        args.faces,
    )


@consequence("growing")
def _grown(game: Game, character: Character, trial: Trial) -> None:
    if trial.effect >= 0 and character.character_points >= trial.amount:
        game.update(character, character_points=character.character_points - trial.amount)
        Mutant.write(game, character, grown=Mutant.of(game, character).grown + 1)
        total = total_essence(game, character)
        game.log_privately(
            "advance", character, f"grows to a total essence of {total}, for {trial.amount} Character Points"
        )


class Use(WithPower, kw_only=True):
    tn: TargetNumber | None = None
    """The GM's, and 4 unless given."""
    rating: Difficulty | None = None
    """A device's, or the force of what is mimicked, unless that is allowed."""
    target: Someone | None = None
    text: Note = ""
    """A telepathic message."""
    distance: Metres | None = None
    faces: Faces | None = None
    rival_faces: Faces | None = None


posts("a-power")


@MUTANTS.rule("mutation.use", "owner")
def use(game: Game, args: Use) -> None:
    """Use a power. For one that is ruled, the server rolls what there is to roll, and posts it for the GM."""
    character, key = game.own(Character, args.character), skill_id(args.power)
    id, _, choice = key.partition(":")
    mutation, held = look_up(MUTATIONS, id, "power"), choices_of(powers(game, character), id)
    choice = choice or (next(iter(held)) if len(held) == 1 else "")
    if choice not in held:
        raise AgainstRules(
            f"{character.name} has no power {key!r}"
            + f". Say which: {', '.join(held)}." * bool(held)
            + "." * (not held)
        )
    awake(game, character, mutation.name)
    name, tn = held_name(MUTATIONS, f"{id}:{choice}"), gms_tn(game, args.tn)
    if id == "telepathy":
        _send(game, character, args)
    elif id == "supernatural-ability":
        trial = Trial("a-spell", 1, about=f"{name}, at force {essence(game, character)}", amount=tn, graded=True)
        attempt_test(game, character, skill_dice(game, character, SPELL_DICE[choice], "spell"), tn, trial, args.faces)
    elif id == "mimic" and not args.rating:
        _mimicked(game, character, Trial("mimicry", 0))
    elif id in ("technopath", "mimic"):
        if not args.rating:
            raise Invalid("Give the device's rating.")
        trial, theirs = Trial("mimicry" if id == "mimic" else "technopathy", 1), Pool("Its rating", args.rating)
        attempt_against(
            game, character, _essence_dice(game, character, name, id), theirs, trial, args.faces, args.rival_faces
        )
    elif id in ("magic-skill", "otaku", "detection"):
        pool = (
            skill_dice(game, character, "search")
            if id == "detection"
            else _essence_dice(game, character, name, *["computer-ops"] * (id == "otaku"))
        )
        attempt_test(game, character, pool, tn, for_a_ruling("a-power", name), args.faces)
    elif mutation.ruled:
        post(game, character, f"uses {name}")
    else:
        raise AgainstRules(f"{mutation.name} works by itself.")


@consequence("a-spell")
def _cast(game: Game, character: Character, trial: Trial) -> None:
    drain = make_test(game, character, skill_dice(game, character, "willpower"), trial.amount, " against drain").result
    post(
        game,
        character,
        f"gets {counted(trial.successes, 'success', 'es')} with {trial.about}, and {drain} against drain",
    )


@consequence("technopathy")
def _commanded(game: Game, character: Character, trial: Trial) -> None:
    post(game, character, "commands the device" if trial.effect >= 0 else "cannot command the device")


@consequence("mimicry")
def _mimicked(game: Game, character: Character, trial: Trial) -> None:
    if trial.effect >= 0:
        hold(game, character, "mimic")
    post(game, character, "copies the magic, and sustains it" if trial.effect >= 0 else "fails to copy the magic")


def _by_using_it(game: Game, character: Character, args: Sustain) -> None:
    raise AgainstRules("Mimic is taken up by using it, with mutation.use.")


SUSTAINABLE["mimic"] = Sustainable(MUTANTS, _by_using_it, spares=lambda character, tags: "spell" in tags)


def _in_range(game: Game, mutant: Character, other: Character) -> bool:
    metres = between(game, mutant, other)
    return metres is not None and metres <= METRES_AN_ESSENCE * essence(game, mutant)


def _send(game: Game, sender: Character, args: Use) -> None:
    if args.target is None or args.target == sender.id or not args.text.strip():
        raise Invalid("Telepathy takes a target other than the sender, and a text.")
    target = game.find(Character, args.target)
    if between(game, sender, target, args.distance) is None:
        raise Invalid(f"Say how far away {game.name(target)} is, as distance.")
    if not _in_range(game, sender, target):
        raise AgainstRules(f"{sender.name}'s telepathy reaches {METRES_AN_ESSENCE * essence(game, sender)} m.")
    if "telepathic-receiver" in (page := Mutant.of(game, sender)).powers:
        game.update(page, heard=tuple(dict.fromkeys((target.id, *page.heard)))[:POINTS])
    _think(game, sender, target, args.text.strip())


def _think(game: Game, sender: Character, target: Character, text: str) -> None:
    game.log("chat", sender, "thinks to", target, audience=sender.owners + target.owners, said=text)
    for page in game.all(Mutant):
        listener = game.get(Character, page.id)
        if listener and "telepathic-receiver" in page.powers and listener.id not in (sender.id, target.id):
            near = any(_in_range(game, listener, end) for end in (sender, target)) and listener.wound_state != "dead"
            if (
                near
                and make_test(
                    game, listener, skill_dice(game, listener, "search"), USUAL_TN, " to overhear", audience=()
                ).result
            ):
                game.log_privately("chat", listener, "overhears a thought:", said=text)


class Reply(ForCharacter, kw_only=True):
    target: Someone
    text: Annotated[Note, Meta(pattern=r"\S")]


@MUTANTS.rule("telepathy.reply", "owner")
def reply(game: Game, args: Reply) -> None:
    """Answer a telepath who has spoken to this character, is a receiver too, and is still in range."""
    character, telepath = game.own(Character, args.character), game.find(Character, args.target)
    awake(game, character, "telepathy")
    if character.id not in Mutant.of(game, telepath).heard or not _in_range(game, telepath, character):
        raise AgainstRules(f"{game.name(telepath)} is not listening for {character.name}'s thoughts.")
    _think(game, character, telepath, args.text.strip())


ASKED = {"telepathy": ("target", "text", "distance"), "technopath": ("rating",), "mimic": ("rating",)}


def _held(game: Game, character: Character, key: str, count: int) -> Row:
    id = key.partition(":")[0]
    who: dict[str, Any] = {"character": character.id, "power": key}
    asked = ASKED.get(id, ("tn",) * game.is_gm)
    actions = [form("Use", "mutation.use", *asked, **who) if asked else button("Use", "mutation.use", **who)]
    if id == "mimic" and sustains(game, character, id):
        actions.append(button("Let go", "sustain.set", character=character.id, effect=id, on=False))
    usable = MUTATIONS[id].ruled or id == "telepathy"
    return Row((held_name(MUTATIONS, key, count),), tuple(actions) * usable, MUTATIONS[id].text)


@MUTANTS.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if not character:
        yield catalogue("Powers", MUTATIONS, "MP", lambda id, each: None, folded=False)
        return
    id, page, new = character.id, Mutant.of(game, character), is_new(game, character)
    replying = form("Reply to a telepath", "telepathy.reply", "target", "text", character=id)
    yield from creation_block(game, character)
    if not page.built:
        building = (button(f"Make a mutant ({PRICE} CP)", "mutation.build", character=id),) * new
        yield Block("Mutant", f"{character.name} is not one.", actions=(*building, replying))
        return

    def offer(key: str, mutation: Mutation) -> Action | None:
        if mutation.cost > page.points or (choices_of(page.powers, key) and not mutation.repeatable):
            return None
        if not mutation.choices:
            return button("Take", "mutation.take", character=id, power=key)
        return form(
            "Take",
            "mutation.take",
            suggest={"power": f"{key}:{mutation.choices[0] * (len(mutation.choices) > 1)}"},
            character=id,
        )

    total = total_essence(game, character)
    figures = (
        Figure("Essence (E)", essence(game, character), total),
        *[stored("Mutation points", page, "points", POINTS)] * new,
    )
    growing = (button(f"Grow ({2 * (total + 1)} CP)", "mutation.grow", character=id),) * (page.tried_in != month(game))
    yield Block(
        "Mutant",
        figures=figures,
        rows=tuple(_held(game, character, *each) for each in page.powers.items()),
        actions=(*growing, replying),
    )
    if new:
        yield catalogue("Powers", MUTATIONS, "MP", offer, folded=False)
