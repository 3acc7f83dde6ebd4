"""A saint's powers: luck, blessings, miracles and wishes."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import field

from d6table_rules.campaign.alignment.scores import (
    ALIGNMENT,
    Alignment,
    Use,
    activate,
    check_can_spare,
    check_ready,
    pay_for,
    using,
)
from d6table_rules.campaign.common import boxes
from d6table_rules.campaign.common.declarations import PoolKind, check_pool, draw, lend
from d6table_rules.campaign.common.edges_and_essence import EdgesAndEssence, essence
from d6table_rules.campaign.common.karma import PAYER, Karma, unspent
from d6table_rules.campaign.common.magic import post
from d6table_rules.campaign.common.shared import Someone, influence, present
from d6table_rules.campaign.common.target_numbers import attempt_test, own_dice_of, skill_dice
from d6table_rules.characters.actions import act
from d6table_rules.characters.inventory import awake
from d6table_rules.characters.pools import HELD_DOWN
from d6table_rules.checks.pending_checks import PendingCheck
from d6table_rules.dice.targets import LOWEST
from d6table_rules.engine.game import Game
from d6table_rules.engine.pages import Page
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.engine.timers import set_due, when_due
from d6table_rules.engine.viewer import is_secret
from d6table_rules.gm.sessions import SESSION_STARTS
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import FEW, Character
from d6table_rules.values.bounded import DAY, ROUND, DiceCount, Points, Ref, counted
from d6table_rules.values.copies import plus
from d6table_rules.values.refusal import AgainstRules, Invalid

WISH, BLESSED = "moon-granted-wish", "blessed"
BLESSING_TN = 10
"""The patient's essence is subtracted from this."""


@ALIGNMENT.on(SESSION_STARTS)
def _luck_of_the_faithful(game: Game) -> None:
    for page in game.all(Alignment):
        if page.can_use("luck-of-the-faithful") and (character := game.get(Character, page.id)):
            Karma.of(game, PAYER.apply(game, character)).lent += 1
            game.log_privately("karma", character, "has the Luck of the Faithful: 1 more KP")


def _can_be_healed(game: Game, character: Character) -> bool:
    return character.wound_state != "unhurt" and boxes.can_heal(game, character)


def _healing_dice(game: Game, healer: Character, args: Use) -> Pool:
    penalty = act(game, healer, args.actions)
    if args.option != "sorcery":
        return skill_dice(game, healer, "presence", extra=penalty)
    if not (dice := EdgesAndEssence.of(game, healer).magic.get("sorcery")):
        raise AgainstRules(f"{healer.name} has no sorcery.")
    return own_dice_of(game, healer, "Sorcery", dice, "spell", extra=penalty)


@using("blessing-of-the-holy")
def _bless(game: Game, healer: Character, args: Use) -> None:
    activate(game, healer, args)
    patient = healer if args.target is None else game.find(Character, args.target)
    if not _can_be_healed(game, patient) or BLESSED in patient.due:
        raise AgainstRules(f"{game.name(patient)} is unhurt, past such help, or has been blessed within the day.")
    pool, tn = _healing_dice(game, healer, args), max(BLESSING_TN - essence(game, patient), LOWEST)
    set_due(game, patient, BLESSED, DAY)
    blessing = Blessing(patient=patient.id, private=is_secret(patient))
    attempt_test(game, healer, pool, tn, blessing, args.faces)


class Blessing(PendingCheck, kw_only=True):
    kind = "a-blessing"
    patient: str = field(name="subject")
    graded: bool = True

    def resolve(self, game: Game, healer: Character) -> None:
        patient = game.get(Character, self.patient)
        if not patient or not _can_be_healed(game, patient):
            return
        most = HELD_DOWN.apply(game, healer).attributes["presence"]
        if healed := min(self.successes, most, boxes.boxes_taken(patient)):
            boxes.mend(game, patient, healed)
            boxes.stun(game, healer, healed, resist="presence")


@using("left-hand-of-god")
def _miracle(game: Game, character: Character, args: Use) -> None:
    activate(game, character, args)
    post(game, character, "asks for a small miracle")


class Wish(Page, kw_only=True):
    """Karma that is on loan to a saint for the round."""

    collection, portable = "wishes", False
    lenders: Annotated[Mapping[Ref, Points], FEW] = {}
    had: Points = 0
    """The borrowed karma that the saint held before the wish, which is not paid back to these lenders."""


@using(WISH)
def _wish(game: Game, character: Character, args: Use) -> None:
    """Payment comes first, so that a player with no karma cannot learn from the refusal who is a saint."""
    saint = character if args.target is None else game.find(Character, args.target)
    if saint.id != character.id:
        awake(game, character, "a wish")
    pay_for(game, character, args)
    check_ready(game, saint, WISH)
    if WISH in saint.conditions or "wish" in saint.due:
        raise AgainstRules(f"A wish has been granted to {game.name(saint)} this round already.")
    influence(game, ALIGNMENT, saint, WISH, seconds=ROUND)
    set_due(game, saint, "wish", ROUND)
    game.put(Wish(id=saint.id, had=Karma.of(game, PAYER.apply(game, saint)).lent))


class Lend(ForCharacter, kw_only=True):
    saint: Someone
    karma: DiceCount = 0
    dice: DiceCount = 0
    pool: PoolKind = "combat"
    boxes: DiceCount = 0


@ALIGNMENT.rule("wish.lend", "owner")
def lend_to(game: Game, args: Lend) -> None:
    """While a Moon-Granted Wish lasts, lend the saint karma or pool dice for the round, or give boxes to heal them."""
    ally, saint = game.find(Character, args.character), game.find(Character, args.saint)
    if WISH not in saint.conditions or ally.id == saint.id:
        raise AgainstRules(f"No wish is being granted to {game.name(saint)} that {ally.name} could join.")
    awake(game, ally, "helping")
    if not (args.karma or args.dice or args.boxes):
        raise Invalid("Give some karma, dice or boxes.")
    game.log("power", ally, "lends their strength to", saint)
    if args.karma:
        _lend_karma(game, ally, saint, args.karma)
    if args.dice:
        check_pool(game, ally, args.pool, args.dice)
        draw(game, ally, args.pool, args.dice)
        lend(game, saint, args.pool, args.dice)
    if args.boxes:
        if not _can_be_healed(game, saint):
            raise AgainstRules(f"{game.name(saint)} is unhurt, or past such help.")
        check_can_spare(ally, args.boxes)
        game.warn(f"{ally.name} loses {counted(args.boxes * boxes.box(ally), 'Body Point')}.")
        boxes.bleed(game, ally, args.boxes)
        boxes.mend(game, saint, args.boxes)


def _lend_karma(game: Game, ally: Character, saint: Character, points: int) -> None:
    lender, borrower = PAYER.apply(game, ally), PAYER.apply(game, saint)
    if points > unspent(game, lender):
        raise AgainstRules(f"{ally.name} has {unspent(game, lender)} KP of their own to lend.")
    game.warn(f"{ally.name} lends {points} KP, and gets back only what is not spent this round.")
    Karma.of(game, lender).spent += points
    Karma.of(game, borrower).lent += points
    wish = Wish.of(game, saint)
    wish.lenders = plus(wish.lenders, lender.id, points)


@when_due("wish")
def _return_unspent_karma(game: Game, saint: Character) -> None:
    wish, saints_karma = Wish.of(game, saint), Karma.of(game, PAYER.apply(game, saint))
    for lender in present(game, tuple(wish.lenders)):
        repaid = min(wish.lenders[lender.id], max(saints_karma.lent - wish.had, 0))
        saints_karma.lent -= repaid
        lenders_karma = Karma.of(game, lender)
        lenders_karma.spent = max(lenders_karma.spent - repaid, 0)
    game.remove(wish)
