"""The tricks that a character knows, and those they could learn."""

from collections.abc import Iterator
from functools import partial

from d6table_rules.campaign.common.declarations import declared, declared_block
from d6table_rules.campaign.common.entries import catalogue, creation_block, held_name, needing, too_dear
from d6table_rules.campaign.common.sustaining import sustains
from d6table_rules.campaign.tricks.learning import LISTED, TRICKS, Trick, Tricks, known, missing, skills_for
from d6table_rules.engine.game import Game
from d6table_rules.engine.panels import Action, Block, Row, button, button_or_form, form
from d6table_rules.model.records import Character


def _actions(game: Game, character: Character, key: str) -> Iterator[Action]:
    id, _, skill = key.partition(":")
    trick, held = LISTED[id], sustains(game, character, id)
    asked = [each for each in trick.asks if game.is_gm or each != "tn"]
    if held:
        yield button("Let go", "sustain.set", character=character.id, effect=id, on=False)
    if missing(game, character, key):
        return
    if trick.sustained and not held:
        yield button_or_form(
            "Sustain", "sustain.set", asked if trick.passive else [], character=character.id, effect=id
        )
    elif not trick.passive and (game.is_gm or not trick.sustained) and key not in declared(game, character):
        which = {"trick": id, "skill": skill} if skill else {"trick": id}
        yield button_or_form("Use", "trick.use", asked, character=character.id, **which)
    if id == "i-remember-everything":
        yield button("Study Trivia", "trivia.learn", character=character.id)
        if Tricks.of(game, character).trivia is not None:
            yield form("Roll Trivia", "trivia.roll", "difficulty", "witnessed", character=character.id)


def _held(game: Game, character: Character, key: str) -> Row:
    id, lacking = key.partition(":")[0], missing(game, character, key)
    note = needing(lacking) if lacking else LISTED[id].text
    if id == "read-it-later" and (pages := Tricks.of(game, character).stored):
        note += f" Stored: {'; '.join(pages)}."
    cells = held_name(LISTED, key), "sustained" if sustains(game, character, id) else ""
    return Row(cells, tuple(_actions(game, character, key)), note, faint=bool(lacking))


def _offer(game: Game, character: Character, id: str, trick: Trick) -> Action | str:
    if id in known(game, character):
        return "Learnt already."
    if lacking := missing(game, character, id):
        return needing(lacking)
    if reason := too_dear(game, character, trick):
        return reason
    if not trick.per:
        return button("Learn", "trick.learn", character=character.id, trick=id)
    for skill in skills_for(game, trick):
        if f"{id}:{skill}" not in known(game, character) and not missing(game, character, f"{id}:{skill}"):
            return form("Learn", "trick.learn", suggest={"skill": skill}, character=character.id, trick=id)
    which = f"with {LISTED[trick.after].name}" if trick.after else f"at {max(trick.needs_chosen, 1)}D"
    return needing([f"a {'skill' if trick.per == 'skill' else 'Fire Weapons skill'} {which} that it is not learnt for"])


@TRICKS.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if not character:
        yield catalogue("Tricks", LISTED, "CP")
        return
    rows = tuple(_held(game, character, key) for key in known(game, character))
    yield from creation_block(game, character)
    yield from declared_block(game, character)
    yield Block("Tricks", "" if rows else "None yet.", rows=rows)
    yield catalogue("To learn", LISTED, "CP", partial(_offer, game, character), folded=bool(rows))
