"""What needs the GM's approval. A player's command waits as a petition, and the GM's own goes straight through."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
from msgspec import Meta

from d6table_rules.campaign.common.shared import SHARED, name_for
from d6table_rules.campaign.common.target_numbers import TargetNumber
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import LISTS, MODULES
from d6table_rules.engine.pages import ModuleRecord
from d6table_rules.engine.panels import Block, Row, button, form
from d6table_rules.engine.rule import COMMANDS, Args, perform
from d6table_rules.engine.state import Records
from d6table_rules.gm.scene import LEAVES
from d6table_rules.model.records import Character, Thing
from d6table_rules.values.bounded import Note, Ref, Value, offering
from d6table_rules.values.refusal import AgainstRules, Invalid, NotFound

MOST_WAITING = 10


class Petitioned(Value):
    """The command waits for the GM to approve it."""

    waiting: bool


WAITING = Petitioned(waiting=True)


class Petition(ModuleRecord, kw_only=True):
    collection = "petitions"
    shown = "character", "op", "text"
    character: Ref
    op: Ref
    text: Note
    """What is asked for, in words that follow `asks for`."""
    args: Annotated[str, Meta(max_length=60_000)]
    """As JSON."""

    def readers(self, records: Records) -> tuple[str, ...]:
        character = records.get(Character, self.character)
        return character.owners if character else ()

    def checked(self, game: Game) -> "Petition":
        if (before := game.get(Petition, self.id)) and (before.op, before.args) != (self.op, self.args):
            raise Invalid("A petition is approved or declined as it was sent. Decline it, and send the command.")
        return self


def _is_kept_in_petition(field: str) -> bool:
    """A petition is carried out with the GM's rights, so the player's typed faces and target number are dropped."""
    return field not in ("label", "tn") and not field.endswith("faces")


def petitioned(game: Game, character: Character, op: str, args: Args, text: str) -> bool:
    """File a player's command as a petition, replacing any with the same text. Returns false for the GM's own."""
    if game.is_gm:
        return False
    theirs = [each for each in game.all(Petition) if each.character == character.id]
    if same := next((each for each in theirs if (each.op, each.text) == (op, text)), None):
        game.warn(f"{character.name} has asked for {text} already, and this takes the place of that request.")
        game.remove(same)
    elif len(theirs) >= MOST_WAITING:
        raise AgainstRules(f"{character.name} has {MOST_WAITING} requests waiting for the GM. Take one back first.")
    sent = {field: value for field, value in msgspec.to_builtins(args).items() if _is_kept_in_petition(field)}
    json = msgspec.json.encode(sent).decode()
    game.put(Petition(id=game.new_id(Petition), character=character.id, op=op, text=text, args=json))
    game.log_privately("petition", character, f"asks the GM for {text}")
    return True


@LEAVES.add
def _withdraw(game: Game, thing: Thing) -> None:
    for petition in game.all(Petition):
        if petition.character == thing.id:
            game.remove(petition)


@SHARED.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    known = (each for each in game.all(Petition) if each.is_known(game))
    return {"petitions": {each.id: f"{name_for(game, each.character)}: {each.text}" for each in known}}


class Decide(Args, kw_only=True):
    petition: Annotated[Ref, Value, offering("petitions")]


class Approve(Decide, kw_only=True):
    tn: TargetNumber | None = None
    """For a roll whose target number the GM sets."""


def _decided(game: Game, id: str, verdict: str) -> Petition:
    petition = game.get(Petition, id)
    if not petition or not (character := game.get(Character, petition.character)) or not game.commands(character):
        raise NotFound("That request is not waiting any more. It may have been decided already.")
    game.remove(petition)
    game.log(
        "petition", None, f"{verdict} the request of", character, f" for {petition.text}", audience=character.owners
    )
    return petition


@SHARED.rule("petition.approve", "gm", timeless=True)
def approve(game: Game, args: Approve) -> Value | None:
    """Carry out the command that a player's petition holds."""
    petition = _decided(game, args.petition, "approves")
    return perform(game, petition.op, msgspec.json.decode(petition.args) | ({"tn": args.tn} if args.tn else {}))


@SHARED.rule("petition.decline", "player", timeless=True)
def decline(game: Game, args: Decide) -> None:
    """Turn a petition down, or take back one's own."""
    _decided(game, args.petition, "declines" if game.is_gm else "takes back")


def _row(game: Game, petition: Petition) -> Row:
    cells, asked = (name_for(game, petition.character), petition.text), COMMANDS[petition.op]
    no = button("Decline" if game.is_gm else "Take back", "petition.decline", petition=petition.id)
    if asked.module and not MODULES[asked.module].is_on(game.modules):
        return Row(cells, (no,), "Its module is off.", faint=True)
    if "tn" in asked.args.__struct_fields__:
        return Row(cells, (form("Approve", "petition.approve", "tn", petition=petition.id), no))
    return Row(cells, (button("Approve", "petition.approve", petition=petition.id), no))


@SHARED.panel
def petitions_block(game: Game, _: Character | None) -> Iterator[Block]:
    theirs = [each for each in game.all(Petition) if each.is_known(game)]
    if theirs:
        yield Block("Waiting for the GM", rows=tuple(_row(game, each) for each in theirs))
