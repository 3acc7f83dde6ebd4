"""A character's work on cybernetics: a Cybernetics roll, and after it a Medicine roll if it takes surgery."""

from msgspec import field

from d6table_rules.characters.inventory import out_of_the_fight, set_disabled, start_shift
from d6table_rules.characters.pools import can_try, pool_for
from d6table_rules.checks.pending_checks import PendingCheck, attempt
from d6table_rules.engine.game import Game
from d6table_rules.gear.cybernetics import everything_fitted, fitted_name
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
    check = ImplantWork(difficulty=CYBERNETICS, patient=patient.id, keys=keys)
    attempt(game, surgeon, pool_for(game, surgeon, "cybernetics", chi=chi), check, faces)


class OperationCheck(PendingCheck, kw_only=True):
    """One of the two rolls of an operation."""

    patient: str = field(name="subject")
    keys: tuple[str, ...] = field(name="others")
    """The implants and limbs being worked on."""

    def report(self, game: Game, outcome: str) -> None:
        if patient := game.get(Character, self.patient):
            names = (fitted_name(game, patient, key) for key in self.keys if key in everything_fitted(patient))
            game.log_privately("gear", patient, f"comes out of surgery with {', '.join(names) or 'nothing'} {outcome}")


class ImplantWork(OperationCheck, kw_only=True):
    kind = "implant-work"

    def resolve(self, game: Game, character: Character) -> None:
        if self.effect < 0 or not can_try(game, character, "medicine"):
            self.report(game, "in need of repair")
            return
        surgery = Surgery(difficulty=MEDICINE, patient=self.patient, keys=self.keys)
        attempt(game, character, pool_for(game, character, "medicine:cybernetic"), surgery, chosen=False)


class Surgery(OperationCheck, kw_only=True):
    kind = "surgery"

    def resolve(self, game: Game, character: Character) -> None:
        if self.effect >= 0 and (patient := game.get(Character, self.patient)):
            for key in self.keys:
                repair_fitted(game, patient, key)
        self.report(game, "working" if self.effect >= 0 else "in need of repair")
