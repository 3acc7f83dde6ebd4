"""A character's work on cybernetics: a Cybernetics roll, and after it a Medicine roll if it takes surgery."""

from d6table_rules.characters.inventory import out_of_the_fight, set_disabled, start_shift
from d6table_rules.characters.pools import can_try, pool_for
from d6table_rules.checks.trials import attempt, consequence
from d6table_rules.engine.game import Game
from d6table_rules.gear.cybernetics import everything_fitted, fitted_name
from d6table_rules.model.pending import Trial
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Faces
from d6table_rules.values.copies import all_but, replace
from d6table_rules.values.refusal import AgainstRules

CYBERNETICS, MEDICINE = 3, 5


def repair_fitted(game: Game, patient: Character, key: str) -> None:
    patient.jury_rigged = all_but(patient.jury_rigged, key)
    set_disabled(game, patient, key, disabled=False)
    if part := patient.parts.get(key):
        patient.parts = {**patient.parts, key: replace(part, damage=0, armor_lost=0)}


def operate(
    game: Game, surgeon: Character, patient: Character, keys: tuple[str, ...], faces: Faces | None, *, chi: bool = False
) -> None:
    """Disable the fitted implants or limbs in `keys`, and start the two rolls that must succeed for them to work."""
    if surgeon.id == patient.id:
        raise AgainstRules("Nobody can operate on themselves. That takes another surgeon, or a clinic.")
    if not all(can_try(game, surgeon, skill) for skill in ("cybernetics", "medicine")):
        raise AgainstRules(f"To operate, {surgeon.name} needs both Cybernetics and Medicine.")
    out_of_the_fight(game, patient)
    start_shift(game, surgeon, "surgery")
    for key in keys:
        set_disabled(game, patient, key, disabled=True)
    trial = Trial("implant-work", CYBERNETICS, subject=patient.id, others=keys)
    attempt(game, surgeon, pool_for(game, surgeon, "cybernetics", chi=chi), trial, faces)


def _report(game: Game, trial: Trial, outcome: str) -> None:
    if patient := game.get(Character, trial.subject):
        names = (fitted_name(game, patient, key) for key in trial.others if key in everything_fitted(patient))
        game.log_privately("gear", patient, f"comes out of surgery with {', '.join(names) or 'nothing'} {outcome}")


@consequence("implant-work")
def _go_on_to_medicine(game: Game, surgeon: Character, trial: Trial) -> None:
    if trial.effect < 0 or not can_try(game, surgeon, "medicine"):
        _report(game, trial, "in need of repair")
        return
    surgery = Trial("surgery", MEDICINE, subject=trial.subject, others=trial.others)
    attempt(game, surgeon, pool_for(game, surgeon, "medicine:cybernetic"), surgery, chosen=False)


@consequence("surgery")
def _finish(game: Game, surgeon: Character, trial: Trial) -> None:
    if trial.effect >= 0 and (patient := game.get(Character, trial.subject)):
        for key in trial.others:
            repair_fitted(game, patient, key)
    _report(game, trial, "working" if trial.effect >= 0 else "in need of repair")
