"""Mending landmates, armour and cybernetics."""

from msgspec import field

from d6table_rules.characters.actions import act
from d6table_rules.characters.inventory import between_fights, out_of_the_fight, pay, set_disabled, start_shift
from d6table_rules.characters.points import spend_before
from d6table_rules.characters.pools import can_try, pool_for
from d6table_rules.characters.sources import worn, worn_value
from d6table_rules.checks.pending_checks import PendingCheck, attempt
from d6table_rules.dice import odds
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import AnyLandmate, ForCharacter, rule
from d6table_rules.engine.timers import set_due, when_due
from d6table_rules.gear.cybernetic_costs import list_price
from d6table_rules.gear.cybernetics import everything_fitted, fitted_name, full_body
from d6table_rules.gear.part_ratings import price_step
from d6table_rules.gear.surgery import operate, repair_fitted
from d6table_rules.model.records import Character, Implant, Landmate, Part
from d6table_rules.values.bounded import HOUR, Faces, Ref, dollars, duration
from d6table_rules.values.refusal import AgainstRules, Forbidden, NotFound

MECHANICS = 3
HIT_POINTS_PER_SHIFT = 5
LIGHT, HEAVY, WRECK, WRECK_BY_JURY_RIG = 3, 4, 5, 7
CLINIC_PERCENT = 10


class Repair(ForCharacter, kw_only=True):
    chi: bool = False
    faces: Faces | None = None


def _work_a_shift(game: Game, character: Character, skill: str, check: PendingCheck, args: Repair) -> None:
    start_shift(game, character, "repairs")
    spend_before(game, character, chi=args.chi)
    attempt(game, character, pool_for(game, character, skill, chi=args.chi), check, args.faces)


class RepairLandmate(Repair, kw_only=True):
    landmate: AnyLandmate


@rule("landmate.repair", "owner")
def repair_landmate(game: Game, args: RepairLandmate) -> None:
    """Eight hours of Mechanics against 3 plus its complexity restore 5 HP and 1 AV, and as much again per EV."""
    character, suit = game.find(Character, args.character), game.find(Landmate, args.landmate)
    if suit.status in ("exploding", "destroyed"):
        raise AgainstRules(f"{game.name(suit)} is {suit.status}, and past repair.")
    out_of_the_fight(game, game.get(Character, suit.pilot))
    model = game.catalog.landmates[suit.model]
    if game.commands(suit) and suit.hit_points == suit.max_hit_points and suit.armor_value >= model.armor_value:
        raise AgainstRules(f"{suit.name} needs no repair.")
    skill = "mechanics:other-machines" if model.vehicle else "mechanics:landmates"
    check = LandmateRepairCheck(difficulty=MECHANICS + model.complexity, landmate=suit.id)
    _work_a_shift(game, character, skill, check, args)


class LandmateRepairCheck(PendingCheck, kw_only=True):
    kind = "landmate-repair"
    landmate: str = field(name="subject")

    def resolve(self, game: Game, character: Character) -> None:
        suit = game.get(Landmate, self.landmate)
        if suit and self.effect >= 0 and suit.status in ("operational", "disabled"):
            full, times = game.catalog.landmates[suit.model].armor_value, 1 + self.effect
            suit.hit_points = min(suit.hit_points + HIT_POINTS_PER_SHIFT * times, suit.max_hit_points)
            suit.armor_value = max(min(suit.armor_value + times, full), suit.armor_value)
            suit.status = "operational"
            game.log("landmate", character, "repairs", suit)


@rule("armor.repair", "owner")
def repair_armor(game: Game, args: Repair) -> None:
    """Eight hours of Mechanics against 3 plus its complexity restore 1 AV to worn armour, and 1 more per EV."""
    character = game.find(Character, args.character)
    armor = worn(game, character)
    if not armor or worn_value(character) >= armor.armor_value:
        raise AgainstRules(f"{character.name} wears no damaged armour.")
    _work_a_shift(game, character, "mechanics", ArmorRepairCheck(difficulty=MECHANICS + armor.complexity), args)


class ArmorRepairCheck(PendingCheck, kw_only=True):
    kind = "armour-repair"

    def resolve(self, game: Game, character: Character) -> None:
        if (armor := worn(game, character)) and self.effect >= 0:
            points = max(min(1 + self.effect, armor.armor_value - worn_value(character)), 0)
            character.armor_value += points
            game.log_privately("gear", character, f"restores {points} AV to the {armor.name}")


@rule("body.repair", "owner")
def repair_body(game: Game, args: ForCharacter) -> None:
    """Pay to restore a full body's own armour, at 1% of the armour's price a point."""
    character = game.find(Character, args.character)
    body = full_body(character)
    rating = body.ratings.get("armor", 0) if body else 0
    if (points := rating - character.body_armor) <= 0:
        raise AgainstRules(f"{character.name} has no damaged full body.")
    between_fights(game, character, "repairs")
    price = price_step(game, "full-body", "armor", rating).cost // 100 * points
    pay(game, character, price, f"Restoring {points} Armor Value")
    character.body_armor = rating
    character.armor_value += points
    game.log_privately("gear", character, f"pays {dollars(price)} to restore {points} AV")


def _damaged(patient: Character, key: str) -> Implant | Part:
    fitted = everything_fitted(patient).get(key)
    if not (fitted and (fitted.disabled or (isinstance(fitted, Part) and fitted.damage))):
        raise NotFound(f"{patient.name} has no such implant or limb that is damaged.")
    return fitted


class Service(ForCharacter, kw_only=True):
    implant: Ref
    """An implant or a limb."""


@rule("clinic.repair", "owner")
def repair_at_a_clinic(game: Game, args: Service) -> None:
    """Have a clinic repair an implant or a limb, without a roll, for a tenth of its price."""
    character = game.find(Character, args.character)
    price = list_price(game, _damaged(character, args.implant)) * CLINIC_PERCENT // 100
    between_fights(game, character, "repairs")
    name = fitted_name(game, character, args.implant)
    pay(game, character, price, f"Repairing the {name}")
    repair_fitted(game, character, args.implant)
    game.log_privately("gear", character, f"pays {dollars(price)} to have the {name} repaired")


class RepairImplant(Repair, kw_only=True):
    patient: Ref
    implant: Ref
    """An implant or a limb."""
    jury_rig: bool = False
    """A stopgap that holds for an hour per EV."""


def _repair_difficulty(part: Part) -> int:
    durability = part.ratings.get("durability", 1)
    left = durability - part.damage
    return WRECK if left * 4 < durability else HEAVY if left * 2 <= durability else LIGHT


def _skill_for_own_implants(game: Game, character: Character, difficulty: int) -> str:
    """The skill that is likelier to succeed. Unskilled use is harder, so more dice are not always better."""

    def chance(skill: str) -> float:
        pool = pool_for(game, character, skill)
        return odds.at_least(pool.chances(), pool.difficulty(difficulty))

    return max((each for each in ("cybernetics", "own-cybernetics") if can_try(game, character, each)), key=chance)


@rule("implant.repair", "owner")
def repair_implant(game: Game, args: RepairImplant) -> None:
    """Cybernetics against 3 for light damage, 4 with half the durability gone and 5 for a wreck. It takes a round.

    An organ takes surgery by someone else: Cybernetics against 3, then Medicine against 5.
    """
    character, patient = game.find(Character, args.character), game.find(Character, args.patient)
    if not game.commands(patient):
        raise Forbidden(f"What is inside {game.name(patient)} is not yours to see. Ask the GM to make this repair.")
    fitted, part = _damaged(patient, args.implant), patient.parts.get(args.implant)
    if not part and game.catalog.implants[fitted.model].kind == "organ" and not args.jury_rig:
        spend_before(game, character, chi=args.chi)
        operate(game, character, patient, (args.implant,), args.faces, chi=args.chi)
        return
    difficulty = _repair_difficulty(part) if part else LIGHT
    skill = _skill_for_own_implants(game, character, difficulty) if patient.id == character.id else "cybernetics"
    if args.jury_rig:
        if part and not part.disabled:
            raise AgainstRules(
                f"The {fitted_name(game, patient, args.implant)} still works, so a stopgap would add nothing."
            )
        skill, difficulty = "jury-rig", WRECK_BY_JURY_RIG if difficulty == WRECK else difficulty
    act(game, character, whole_round=True)
    spend_before(game, character, chi=args.chi)
    check_kind = JuryRigCheck if args.jury_rig else ImplantRepairCheck
    check = check_kind(difficulty=difficulty, patient=patient.id, key=args.implant)
    attempt(game, character, pool_for(game, character, skill, chi=args.chi), check, args.faces)


class CheckOnAnImplant(PendingCheck, kw_only=True):
    patient: str = field(name="subject")
    key: str = field(name="about")
    """The implant or limb."""


class ImplantRepairCheck(CheckOnAnImplant, kw_only=True):
    kind = "implant-repair"

    def resolve(self, game: Game, character: Character) -> None:
        if (patient := game.get(Character, self.patient)) and self.effect >= 0:
            repair_fitted(game, patient, self.key)
            game.log_privately("gear", patient, f"has the {fitted_name(game, patient, self.key)} repaired")


class JuryRigCheck(CheckOnAnImplant, kw_only=True):
    kind = "jury-rigging"

    def resolve(self, game: Game, character: Character) -> None:
        if not (patient := game.get(Character, self.patient)) or self.effect <= 0:
            return
        seconds = self.effect * HOUR
        if patient.jury_rigged and "jury-rig" in patient.due:
            # A character has one timer for all their stopgaps, so all fail when the first does.
            seconds = min(seconds, patient.due["jury-rig"] - game.clock.now)
        patient.jury_rigged = tuple(dict.fromkeys((*patient.jury_rigged, self.key)))
        set_due(game, patient, "jury-rig", seconds)
        set_disabled(game, patient, self.key, disabled=False)
        name = fitted_name(game, patient, self.key)
        game.log_privately("gear", patient, f"has the {name} going for {duration(seconds)}")


@when_due("jury-rig")
def _gives_out(game: Game, patient: Character) -> None:
    for key in patient.jury_rigged:
        set_disabled(game, patient, key, disabled=True)
        game.log_privately("gear", patient, f"has the jury-rigged {fitted_name(game, patient, key)} give out")
    patient.jury_rigged = ()
