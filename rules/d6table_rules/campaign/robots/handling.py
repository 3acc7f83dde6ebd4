"""What others do to a robot: repair it, hijack it or hack it."""

from collections.abc import Iterable
from typing import Literal

from msgspec import field

from d6table_rules.campaign.common import boxes
from d6table_rules.campaign.common.shared import Someone
from d6table_rules.campaign.common.target_numbers import attempt_test, make_test, skill_dice
from d6table_rules.campaign.robots.machines import ROBOTS, Robot, robot
from d6table_rules.characters.inventory import awake, out_of_the_fight, start_shift
from d6table_rules.characters.pools import own_dice
from d6table_rules.characters.qualities import qualities
from d6table_rules.characters.wounds import die
from d6table_rules.checks.pending_checks import PendingCheck
from d6table_rules.dice.targets import LOWEST
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.engine.viewer import is_secret, owners_if_secret
from d6table_rules.model.log import Facts, shown
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import HOUR, Faces, counted
from d6table_rules.values.refusal import AgainstRules, Invalid


class OnRobot(ForCharacter, kw_only=True):
    robot: Someone
    faces: Faces | None = None


def needs_repair(game: Game, character: Character) -> bool:
    return bool(robot(game, character)) and character.wound_state not in ("unhurt", "dead")


@ROBOTS.rule("robot.repair", "owner")
def repair(game: Game, args: OnRobot) -> None:
    """Mechanics at TN 1 + boxes taken mends a box for each success, and takes an hour for each box taken."""
    mechanic, patient = game.find(Character, args.character), game.find(Character, args.robot)
    if not needs_repair(game, patient):
        # One message for humans and undamaged robots, so that it does not reveal a robot that looks human.
        raise AgainstRules(f"{game.name(patient)} is not a damaged robot that could be repaired.")
    out_of_the_fight(game, patient)
    if "unstoppable" in qualities(game, patient):
        raise AgainstRules(f"{game.name(patient)} will not hold still for repairs.")
    taken = boxes.boxes_taken(patient)
    start_shift(game, mechanic, "repairs", taken * HOUR)
    game.log("gear", mechanic, "sets to work on", patient, f" for {counted(taken, 'hour')}")
    check = RobotRepairCheck(patient=patient.id, graded=True, private=is_secret(patient))
    attempt_test(game, mechanic, skill_dice(game, mechanic, "mechanics"), 1 + taken, check, args.faces)


class RobotRepairCheck(PendingCheck, kw_only=True):
    kind = "a-repair"
    patient: str = field(name="subject")

    def resolve(self, game: Game, character: Character) -> None:
        patient = game.get(Character, self.patient)
        if not patient or not self.successes or not needs_repair(game, patient):
            return
        was_shut_down = patient.body_points <= 0
        boxes.mend(game, patient, self.successes)
        if was_shut_down and patient.body_points > 0:
            _restart(game, patient)


def _restart(game: Game, patient: Character) -> None:
    restart = game.draw("restart", 1, game.dice(patient))
    if restart.result <= (2 if Robot.of(game, patient).head_damage else 1):
        die(game, patient)
        game.log("death", patient, "never starts again", **shown(restart) | Facts(wound_state="dead"))
    else:
        game.log("healing", patient, "starts up again", **shown(restart))


class Seize(OnRobot, kw_only=True):
    robot_faces: Faces | None = None


def _seize(game: Game, args: Seize, skills: Iterable[str], kind: Literal["hijack", "hack"]) -> None:
    """The robot rolls last, so that its player can still spend karma on the roll."""
    attacker, target = game.find(Character, args.character), game.find(Character, args.robot)
    if attacker.id == target.id:
        raise Invalid("That takes two different characters.")
    if not robot(game, target) or target.wound_state == "dead":
        raise AgainstRules(f"{target.name} is not a robot that works.")
    awake(game, attacker, f"a {kind}")
    best = max(skills, key=lambda id: (own_dice(game, attacker, id), id in attacker.skills))
    pool, own = skill_dice(game, attacker, best), skill_dice(game, target, "knowledge")
    audience, tn = owners_if_secret(attacker, target), max(own.base, LOWEST)
    got = make_test(game, attacker, pool, tn, f" to {kind}", faces=args.faces, audience=audience, chosen=True).result
    net = max(target.attributes["knowledge"] // 2, 1)
    check = KeepingControl(difficulty=max(got - net + 1, 0), attack=kind, private=is_secret(attacker, target))
    attempt_test(game, target, own, max(pool.base, LOWEST), check, args.robot_faces, chosen=False)


class KeepingControl(PendingCheck, kw_only=True):
    kind = "keeping-control"
    attack: Literal["hijack", "hack"] = field(name="about")

    def resolve(self, game: Game, character: Character) -> None:
        audience = self.audience(character)
        if self.effect < 0:
            game.log("ruling", character, f"falls to the {self.attack}. The GM rules on it", audience=audience)
        else:
            game.log("roll", character, f"holds out against the {self.attack}", audience=audience)


@ROBOTS.rule("robot.hijack", "gm")
def hijack(game: Game, args: Seize) -> None:
    """The character's best Pilot skill against the robot's Knowledge. It takes a net of half that Knowledge."""
    _seize(game, args, (id for id, each in game.catalog.skills.items() if "pilot" in each.tags), "hijack")


@ROBOTS.rule("robot.hack", "gm")
def hack(game: Game, args: Seize) -> None:
    """As a hijack, with Computer Ops, for someone who is plugged in."""
    _seize(game, args, ("computer-ops",), "hack")
