"""Sending, answering and overhearing telepathic messages."""

from typing import Annotated

from msgspec import Meta

from d6table_rules.campaign.common.shared import Someone
from d6table_rules.campaign.common.target_numbers import USUAL_TN, make_test, skill_dice
from d6table_rules.campaign.mutants.powers import MUTANTS, Mutant, powers, reach
from d6table_rules.characters.conditions import hindrance
from d6table_rules.characters.inventory import awake
from d6table_rules.combat.distances import between
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.engine.viewer import is_secret
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Note
from d6table_rules.values.limits import MAX_ITEMS
from d6table_rules.values.refusal import AgainstRules, Invalid

RECEIVER = "telepathic-receiver"


def _in_reach(game: Game, mutant: Character, other: Character) -> bool:
    metres = between(game, mutant, other)
    return metres is not None and metres <= reach(game, mutant)


def _is_receiving(game: Game, character: Character) -> bool:
    return RECEIVER in powers(game, character) and not hindrance(game, character, "reacts")


def send(game: Game, sender: Character, target: Character, text: str, metres: float | None) -> None:
    if between(game, sender, target, metres) is None:
        raise Invalid(f"Say how far away {game.name(target)} is.")
    if not _in_reach(game, sender, target):
        raise AgainstRules(f"{sender.name}'s telepathy reaches {reach(game, sender)} m.")
    if _is_receiving(game, sender):
        page = Mutant.of(game, sender)
        page.heard = tuple(dict.fromkeys((target.id, *page.heard)))[:MAX_ITEMS]
    _deliver(game, sender, target, text)


def _deliver(game: Game, sender: Character, target: Character, text: str) -> None:
    game.log("chat", sender, "thinks to", target, audience=sender.owners + target.owners, said=text)
    if is_secret(sender):
        game.log_privately("chat", target, "hears a thought:", said=text)
    for listener in game.all(Character):
        if listener.id not in (sender.id, target.id) and _overhears(game, listener, sender, target):
            game.log_privately("chat", listener, "overhears a thought:", said=text)


def _overhears(game: Game, listener: Character, *ends: Character) -> bool:
    """The roll spends none of the listener's declarations, as that would reveal that a message was sent."""
    if not _is_receiving(game, listener) or not any(_in_reach(game, listener, end) for end in ends):
        return False
    pool = skill_dice(game, listener, "search")
    return make_test(game, listener, pool, USUAL_TN, " to overhear", audience=(), own=False).result > 0


def listens_for(game: Game, telepath: Character, character: Character) -> bool:
    spoke_to_them = character.id in Mutant.of(game, telepath).heard
    return spoke_to_them and _is_receiving(game, telepath) and _in_reach(game, telepath, character)


class Reply(ForCharacter, kw_only=True):
    target: Someone
    text: Annotated[Note, Meta(pattern=r"\S")]


@MUTANTS.rule("telepathy.reply", "owner")
def reply(game: Game, args: Reply) -> None:
    """Answer a telepath who has spoken to this character, is a receiver too, and is still in range."""
    character, telepath = game.find(Character, args.character), game.find(Character, args.target)
    awake(game, character, "telepathy")
    if not listens_for(game, telepath, character):
        raise AgainstRules(f"{game.name(telepath)} is not listening for {character.name}'s thoughts.")
    _deliver(game, character, telepath, args.text.strip())
