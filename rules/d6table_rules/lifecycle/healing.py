"""Rest, first aid and medical bays."""

from typing import NamedTuple

from msgspec import field

from d6table_rules.catalog.modifiers import Effect, Modifier
from d6table_rules.characters.actions import act
from d6table_rules.characters.conditions import afflict, get_up, hindrance, lift
from d6table_rules.characters.inventory import awake, between_fights, credit, out_of_the_fight, quote, use_up
from d6table_rules.characters.points import spend_before
from d6table_rules.characters.pools import pool_for, skill_id
from d6table_rules.characters.qualities import qualities
from d6table_rules.characters.wounds import DEATH_CHECK_EVERY, set_body_points, start_rest, threshold
from d6table_rules.checks.pending_checks import PendingCheck, attempt
from d6table_rules.checks.rolling import check_aloud
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import SWITCHED
from d6table_rules.engine.rule import ForCharacter, rule
from d6table_rules.engine.timers import set_due, when_due
from d6table_rules.lifecycle.traits import start_routines
from d6table_rules.model.log import Facts, shown
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import DAY, HOUR, Faces, Ref, WoundState, dollars, duration
from d6table_rules.values.copies import without
from d6table_rules.values.refusal import AgainstRules

HEALED_A_SUCCESS, HEALED_AT_MOST, RELAPSE = 5, 25, 10
REST_MODIFIERS = {
    "active": Effect("Stayed active", (Modifier(dice=-1),)),
    "twice-as-long": Effect("Long rest", (Modifier(dice=1),)),
}
BUNGLED = -3
BAY_DOLLARS_AN_HOUR = 100


class Care(NamedTuple):
    first_aid: int
    becomes: WoundState
    bay: int = 0
    stay_dice: int = 0
    stay_unit: int = HOUR


CARE: dict[WoundState, Care] = {
    "unhurt": Care(1, "unhurt"),
    "stunned": Care(1, "unhurt"),
    "wounded": Care(2, "unhurt", 1, 1),
    "seriously-wounded": Care(3, "wounded", 2, 4),
    "mortally-wounded": Care(4, "seriously-wounded", 3, 1, DAY),
    "dying": Care(5, "mortally-wounded", 3, 1, DAY),
    "dead": Care(8, "dying", 8, 10, DAY),
}


def _heal(game: Game, patient: Character, body_points: int, verb: str) -> None:
    set_body_points(game, patient, body_points, revive=True)
    start_routines(game, patient)
    game.log(
        "healing", patient, f"{verb} and is {patient.wound_state.replace('-', ' ')}", wound_state=patient.wound_state
    )


@when_due("rest")
def _rest(game: Game, character: Character) -> None:
    if not 0 < character.body_points < character.max_body_points or "beyond-medicine" in qualities(game, character):
        return
    if "in-medical-bay" in character.conditions:
        start_rest(game, character)
        return
    get_up(game, character)
    body_points = character.body_points
    extra = [REST_MODIFIERS[character.rest]] if character.rest in REST_MODIFIERS else []
    check = check_aloud(
        game,
        character,
        pool_for(game, character, "strength", "opposed", "ignores-wounds", "own-body", extra=extra),
        purpose=" to heal",
    )
    if check.complication:
        _heal(game, character, max(body_points - RELAPSE, 1), "has a relapse")
    else:
        _heal(game, character, body_points + min(check.successes * HEALED_A_SUCCESS, HEALED_AT_MOST), "rests")


class Treatment(PendingCheck, kw_only=True):
    patient: str = field(name="subject")
    wound_state: WoundState = field(name="about")

    def unchanged_patient(self, game: Game) -> Character | None:
        """None if they have gone, or their wound state has changed since the roll."""
        patient = game.get(Character, self.patient)
        return patient if patient and patient.wound_state == self.wound_state else None


class FirstAid(Treatment, kw_only=True):
    kind = "first-aid"

    def resolve(self, game: Game, character: Character) -> None:
        patient = self.unchanged_patient(game)
        if not patient or "beyond-medicine" in qualities(game, patient):
            return
        if self.effect >= 0:
            becomes = threshold(patient.max_body_points, CARE[patient.wound_state].becomes)
            restored = 1 if patient.wound_state == "dying" else max(becomes, patient.body_points)
            lift(game, patient, "unconscious", "stun", "old-injury")
            _heal(game, patient, restored, "is patched up")
        elif self.effect <= BUNGLED:
            afflict(game, patient, "beyond-first-aid", DAY)
            game.log("healing", patient, "is beyond first aid for 24 hours")


class Admission(Treatment, kw_only=True):
    kind = "a-medical-bay"

    def resolve(self, game: Game, character: Character) -> None:
        patient = self.unchanged_patient(game)
        if not patient or self.effect < 0 or "in-medical-bay" in patient.conditions:
            return
        care = CARE[patient.wound_state]
        length = game.draw("medical-bay", care.stay_dice, game.dice(patient))
        stay = length.result * care.stay_unit
        bill, reasons = quote(game, patient, "medical-bay", stay // HOUR * BAY_DOLLARS_AN_HOUR, bill=True)
        credit(game, patient, -bill)
        afflict(game, patient, "in-medical-bay")
        set_due(game, patient, "discharge", stay)
        verb = f"goes into a medical bay for {duration(stay)}, at {dollars(bill)}"
        game.log("healing", patient, verb, **shown(length) | Facts(modifiers=reasons))


class Treat(ForCharacter, kw_only=True):
    patient: Ref
    specialisation: Ref | None = None
    """Of First Aid or Medicine, where it suits the injury."""
    chi: bool = False
    lucky: bool = False
    faces: Faces | None = None


def tries_today(patient: Character, kind: str) -> int:
    return patient.used.get(kind, 0) if kind in patient.due else 0


def _treat(game: Game, healer: Character, skill: str, check: Treatment, patient: Character, args: Treat) -> None:
    """Each further try of a kind within a day of the first is 1 harder."""
    if "beyond-medicine" in qualities(game, patient):
        raise AgainstRules(f"Medicine can do nothing for {game.name(patient)} as they are.")
    spend_before(game, healer, chi=args.chi, lucky=args.lucky)
    tries = tries_today(patient, check.kind)
    patient.used = {**patient.used, check.kind: tries + 1}
    if not tries:
        set_due(game, patient, check.kind, DAY)
    extra = [Effect("Earlier tries today", (Modifier(difficulty=tries),))] * bool(tries)
    id = skill_id(f"{skill}:{args.specialisation}") if args.specialisation else skill
    attempt(game, healer, pool_for(game, healer, id, extra=extra, chi=args.chi, lucky=args.lucky), check, args.faces)


@when_due("first-aid")
@when_due("a-medical-bay")
def _new_day(game: Game, patient: Character) -> None:
    lapsed = (kind for kind in ("first-aid", "a-medical-bay") if kind not in patient.due)
    patient.used = without(patient.used, *lapsed)


@rule("heal.first_aid", "owner")
def first_aid(game: Game, args: Treat) -> None:
    """Use a charge of a first-aid kit. It takes the whole round, and each further try that day is 1 harder."""
    medic, patient = game.find(Character, args.character), game.find(Character, args.patient)
    name, conditions = game.name(patient), patient.conditions
    if patient.wound_state == "unhurt" and conditions.keys().isdisjoint(("unconscious", "old-injury")):
        raise AgainstRules(f"{name} needs no first aid.")
    if patient.wound_state == "dead" and "just-died" not in conditions:
        raise AgainstRules("First aid on the dead must begin in the next round. Only a medical bay can help now.")
    if "beyond-first-aid" in conditions:
        raise AgainstRules(f"A bungled try bars first aid on {name} for 24 hours.")
    act(game, medic, whole_round=True)
    check = FirstAid(
        difficulty=CARE[patient.wound_state].first_aid, patient=patient.id, wound_state=patient.wound_state
    )
    use_up(game, medic, "first-aid-kit")
    _treat(game, medic, "first-aid", check, patient, args)


@rule("heal.medical_bay", "owner")
def medical_bay(game: Game, args: Treat) -> None:
    """Roll Medicine to put a patient in a bay. They pay $100 an hour, and come out with all their Body Points."""
    doctor, patient = game.find(Character, args.character), game.find(Character, args.patient)
    if not CARE[patient.wound_state].bay or "in-medical-bay" in patient.conditions:
        raise AgainstRules(f"{game.name(patient)} has no need of a medical bay, or is in one.")
    awake(game, doctor, "surgery")
    between_fights(game, doctor, "surgery")
    out_of_the_fight(game, patient)
    if not game.commands(patient) and not hindrance(game, patient, "acts"):
        raise AgainstRules(f"{game.name(patient)} can speak for themselves, and pays. Ask the GM to admit them.")
    care = CARE[patient.wound_state]
    check = Admission(difficulty=care.bay, patient=patient.id, wound_state=patient.wound_state)
    least = care.stay_dice * care.stay_unit // HOUR * BAY_DOLLARS_AN_HOUR
    # The doctor's player may not learn of another character's discounts.
    low, high = (
        quote(game, patient, "medical-bay", listed, bill=True).price if game.commands(patient) else listed
        for listed in (least, 6 * least)
    )
    game.warn(
        f"If admitted, {game.name(patient)} pays from {dollars(low)} to {dollars(high)}, by the length of the stay."
    )
    _treat(game, doctor, "medicine", check, patient, args)


@when_due("discharge")
def _discharge(game: Game, patient: Character) -> None:
    if "in-medical-bay" in patient.conditions:
        lift(game, patient, "in-medical-bay", "unconscious", "old-injury", "prone", "thrown")
        _heal(game, patient, patient.max_body_points, "leaves the medical bay")


@SWITCHED.add
def _restart_timers(game: Game) -> None:
    """A module that kept someone from healing or from dying may be off now, and another may have come on."""
    for character in game.all(Character):
        if character.wound_state not in ("unhurt", "dead"):
            set_body_points(game, character, character.body_points)
        if character.wound_state == "dying" and character.due.keys().isdisjoint(("death-check", "death")):
            set_due(game, character, "death-check", DEATH_CHECK_EVERY)
