"""Powers that a mutant chooses to use. For most, the server rolls and the GM rules."""

from collections.abc import Callable

from msgspec import field

from d6table_rules.campaign.common.edges_and_essence import essence
from d6table_rules.campaign.common.entries import held_name
from d6table_rules.campaign.common.magic import RuledCheck, post
from d6table_rules.campaign.common.shared import Someone
from d6table_rules.campaign.common.sustaining import SUSTAINABLE, Sustain, Sustainable, hold
from d6table_rules.campaign.common.target_numbers import (
    TargetNumber,
    attempt_against,
    attempt_test,
    gms_tn,
    make_test,
    skill_dice,
)
from d6table_rules.campaign.mutants import telepathy
from d6table_rules.campaign.mutants.powers import (
    MUTANTS,
    MUTATIONS,
    SPELL_DICE,
    WithPower,
    essence_dice,
    mutation_of,
    powers,
    reach,
)
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.inventory import awake
from d6table_rules.characters.pools import skill_id
from d6table_rules.checks.pending_checks import PendingCheck
from d6table_rules.engine.game import Game
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Difficulty, Faces, Metres, Note, counted
from d6table_rules.values.refusal import AgainstRules, Invalid


class Use(WithPower, kw_only=True):
    tn: TargetNumber | None = None
    """Only the GM may set it. It is 4 unless given."""
    rating: Difficulty | None = None
    """A device's rating, or the force of the magic to mimic. Leave it out if the mimicry is unopposed."""
    target: Someone | None = None
    text: Note = ""
    """A telepathic message."""
    distance: Metres | None = None
    faces: Faces | None = None
    rival_faces: Faces | None = None


def _held_key(game: Game, character: Character, wanted: str) -> str:
    """The key under which they hold the power. `wanted` may omit the choice if they hold only one."""
    id = wanted.partition(":")[0]
    mutation, held = look_up(MUTATIONS, id, "power"), powers(game, character)
    keys = [key for key in held if wanted in (key, key.partition(":")[0])]
    if not keys:
        raise AgainstRules(f"{character.name} has no power {held_name(MUTATIONS, wanted)}.")
    if len(keys) > 1:
        raise Invalid(f"Say which {mutation.name}: {', '.join(held_name(MUTATIONS, key) for key in keys)}.")
    return keys[0]


@MUTANTS.rule("mutation.use", "owner")
def use(game: Game, args: Use) -> None:
    """Use a power. For one that is ruled, the server rolls what there is to roll, and posts it for the GM."""
    character = game.find(Character, args.character)
    key = _held_key(game, character, skill_id(args.power))
    mutation, id = mutation_of(key), key.partition(":")[0]
    awake(game, character, mutation.name)
    if id in USES:
        USES[id](game, character, key, args)
    elif mutation.ruled:
        post(game, character, f"uses {held_name(MUTATIONS, key)}")
    else:
        raise AgainstRules(f"{mutation.name} works by itself.")


def _cast(game: Game, character: Character, key: str, args: Use) -> None:
    pool, tn = skill_dice(game, character, SPELL_DICE[key.partition(":")[2]], "spell"), gms_tn(game, args.tn)
    about = f"{held_name(MUTATIONS, key)}, at force {essence(game, character)}"
    attempt_test(game, character, pool, tn, SpellCheck(spell=about, tn=tn), args.faces)


class SpellCheck(PendingCheck, kw_only=True):
    kind = "a-spell"
    spell: str = field(name="about")
    tn: int = field(name="amount")
    graded: bool = True

    def resolve(self, game: Game, character: Character) -> None:
        drain = make_test(game, character, skill_dice(game, character, "willpower"), self.tn, " against drain").result
        successes = counted(self.successes, "success", "es")
        post(game, character, f"gets {successes} with {self.spell}, and {drain} against drain")


class PowerCheck(RuledCheck):
    kind = "a-power"


def _roll_for_a_ruling(game: Game, character: Character, pool: Pool, about: str, args: Use) -> None:
    attempt_test(game, character, pool, gms_tn(game, args.tn), PowerCheck(used=about), args.faces)


def _use_magic_skill(game: Game, character: Character, key: str, args: Use) -> None:
    name = held_name(MUTATIONS, key)
    _roll_for_a_ruling(game, character, essence_dice(game, character, name), name, args)


def _use_otaku(game: Game, character: Character, key: str, args: Use) -> None:
    _roll_for_a_ruling(game, character, essence_dice(game, character, "Otaku", "computer-ops"), "Otaku", args)


def _detect(game: Game, character: Character, key: str, args: Use) -> None:
    about = f"{held_name(MUTATIONS, key)}, within {reach(game, character)} m"
    _roll_for_a_ruling(game, character, skill_dice(game, character, "search"), about, args)


def _command_a_device(game: Game, character: Character, key: str, args: Use) -> None:
    if not args.rating:
        raise Invalid("Give the device's rating.")
    pool, device = essence_dice(game, character, "Technopath"), Pool("Its rating", args.rating)
    attempt_against(game, character, pool, device, TechnopathyCheck(), args.faces, args.rival_faces)


class TechnopathyCheck(PendingCheck, kw_only=True):
    kind = "technopathy"

    def resolve(self, game: Game, character: Character) -> None:
        post(game, character, "commands the device" if self.effect >= 0 else "cannot command the device")


def _mimic(game: Game, character: Character, key: str, args: Use) -> None:
    if args.rating:
        pool, magic = essence_dice(game, character, "Mimic", "mimic"), Pool("Its force", args.rating)
        attempt_against(game, character, pool, magic, MimicryCheck(), args.faces, args.rival_faces)
    else:
        hold(game, character, "mimic")
        post(game, character, "copies the magic unopposed, and sustains it")


class MimicryCheck(PendingCheck, kw_only=True):
    kind = "mimicry"

    def resolve(self, game: Game, character: Character) -> None:
        if self.effect >= 0:
            hold(game, character, "mimic")
        post(game, character, "copies the magic, and sustains it" if self.effect >= 0 else "fails to copy the magic")


def _refuse_to_sustain_directly(game: Game, character: Character, args: Sustain) -> None:
    raise AgainstRules("Mimic is taken up by using the power.")


def _use_telepathy(game: Game, character: Character, key: str, args: Use) -> None:
    if args.target is None or args.target == character.id or not args.text.strip():
        raise Invalid("Telepathy takes a target other than the sender, and a text.")
    telepathy.send(game, character, game.find(Character, args.target), args.text.strip(), args.distance)


SUSTAINABLE["mimic"] = Sustainable(MUTANTS, _refuse_to_sustain_directly, spares=lambda character, tags: "spell" in tags)
USES: dict[str, Callable[[Game, Character, str, Use], None]] = {
    "supernatural-ability": _cast,
    "magic-skill": _use_magic_skill,
    "otaku": _use_otaku,
    "detection": _detect,
    "technopath": _command_a_device,
    "mimic": _mimic,
    "telepathy": _use_telepathy,
}
