"""Traits and natures that do something of their own: addictions, phobias, contacts, a bioroid's treatments."""

from msgspec import field

from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.body_points import LACING
from d6table_rules.characters.conditions import afflict, lift
from d6table_rules.characters.points import spend_before, use_trait
from d6table_rules.characters.pools import pool_for
from d6table_rules.characters.sources import MISSED, worn
from d6table_rules.characters.wounds import die
from d6table_rules.checks.pending_checks import PendingCheck, attempt
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter, rule
from d6table_rules.engine.timers import cancel, set_due, when_due
from d6table_rules.gear.cybernetics import LACING_LASTS
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import DAY, HOUR, Faces, Ref, title
from d6table_rules.values.copies import without
from d6table_rules.values.refusal import AgainstRules

BEATEN_AT, ONCE_BEATEN = 7, 2


def start_routines(game: Game, character: Character) -> Character:
    """Start the timers for what recurs or runs out, and cancel those that no longer apply."""
    alive, armor = character.wound_state != "dead", worn(game, character)
    periods = {
        "treatment": game.catalog.types[character.type].treatment_days * DAY * alive,
        "craving": DAY * (character.traits.get("addiction") == 2) * alive,
        "lacing": LACING_LASTS * (LACING in character.implants),
        "charge": armor.charge_hours * HOUR if armor and "unpowered" not in character.conditions else 0,
        "jury-rig": HOUR * bool(character.jury_rigged),
    }
    for event, seconds in periods.items():
        if not seconds:
            cancel(game, character, event)
        elif event not in character.due:
            set_due(game, character, event, seconds)
    return character


class WithTrait(ForCharacter, kw_only=True):
    trait: Ref


@rule("trait.use", "owner")
def use(game: Game, args: WithTrait) -> None:
    """Call on a trait with so many uses a game session, such as Contacts."""
    character = game.find(Character, args.character)
    use_trait(game, character, args.trait)
    game.log_privately("trait", character, f"calls on {game.catalog.traits[args.trait].name}")


class Temptation(PendingCheck, kw_only=True):
    """A roll against a temptation or a phobia."""

    kind = "resisting"
    trait: str = field(name="about")

    def resolve(self, game: Game, character: Character) -> None:
        if self.trait == "phobia" and self.effect < 0:
            afflict(game, character, "afraid")
        elif self.trait == "phobia":
            lift(game, character, "afraid")
        game.log_privately("trait", character, "gives in" if self.effect < 0 else "holds firm")


class Craving(PendingCheck, kw_only=True):
    """The daily roll against a level 2 addiction."""

    kind = "self-control"

    def resolve(self, game: Game, character: Character) -> None:
        days = character.used.get("days-clean", 0)
        if days < BEATEN_AT:
            character.used = {**character.used, "days-clean": 0 if self.effect < 0 else days + 1}
        if self.effect < 0:
            game.log_privately("trait", character, "gives in")


class Resist(WithTrait, kw_only=True):
    trigger: Ref = "common"
    """How often one meets it. Only a phobia has a rare trigger."""
    chi: bool = False
    faces: Faces | None = None


@rule("trait.resist", "owner")
def resist(game: Game, args: Resist) -> None:
    """Roll Willpower against a temptation or a phobia. For a level 2 addiction it is the day's roll, made early."""
    character = game.find(Character, args.character)
    level = character.traits.get(args.trait)
    if not level or not (triggers := game.catalog.traits[args.trait].at(level).willpower):
        raise AgainstRules(f"{character.name} has no {title(args.trait)} to resist.")
    if args.trait == "phobia" and "afraid" in character.conditions and not game.is_gm:
        raise AgainstRules(
            f"{character.name} is afraid for as long as the trigger is there, or until the GM allows a roll."
        )
    spend_before(game, character, chi=args.chi)
    difficulty = look_up(triggers, args.trigger, "trigger")
    check: PendingCheck = Temptation(difficulty=difficulty, trait=args.trait, private=True)
    if "craving" in character.due and args.trait == "addiction":
        if character.due["craving"] - game.clock.now > DAY:
            raise AgainstRules(f"{character.name} has made today's roll.")
        check = _todays_craving(character)
        set_due(game, character, "craving", character.due["craving"] - game.clock.now + DAY)
    _roll_willpower(game, character, check, args.faces, chi=args.chi)


def _roll_willpower(game: Game, character: Character, check: PendingCheck, faces: Faces | None, *, chi: bool) -> None:
    fear = isinstance(check, Temptation) and check.trait == "phobia"
    attempt(
        game, character, pool_for(game, character, "willpower", *["fear"] * fear, chi=chi), check, faces, chosen=False
    )


def _todays_craving(character: Character) -> Craving:
    days = character.used.get("days-clean", 0)
    return Craving(difficulty=ONCE_BEATEN if days >= BEATEN_AT else days + 1, private=True)


@when_due("craving")
def _crave(game: Game, character: Character) -> None:
    start_routines(game, character)
    _roll_willpower(game, character, _todays_craving(character), None, chi=False)


@rule("character.treat", "owner")
def treat(game: Game, args: ForCharacter) -> None:
    """Give a bioroid their longevity treatment now. They get it by themselves unless they are cut off."""
    character = game.find(Character, args.character)
    if "treatment" not in character.due:
        raise AgainstRules(f"{character.name} needs no longevity treatment.")
    if "cut-off" in character.conditions and not game.is_gm:
        raise AgainstRules(f"{character.name} is cut off from treatment until the GM says otherwise.")
    cancel(game, character, "treatment")
    _treated(game, character)
    game.log_privately("trait", character, "has a longevity treatment")


def _treated(game: Game, character: Character) -> None:
    character.used = without(character.used, MISSED)
    start_routines(game, character)


@when_due("treatment")
def _treatment_due(game: Game, character: Character) -> None:
    if "cut-off" not in character.conditions:
        _treated(game, character)
        return
    missed = character.used.get(MISSED, 0) + 1
    character.used = {**character.used, MISSED: missed}
    start_routines(game, character)
    game.log_privately("trait", character, f"misses a longevity treatment: -{missed}D to every attribute")
    if missed >= character.attributes["constitution"]:
        die(game, character)
        game.log("death", character, "dies", wound_state="dead")
