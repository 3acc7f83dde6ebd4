"""The secret roll by which an observer recognises a famous character."""

from d6table_rules.campaign.common.shared import Someone
from d6table_rules.campaign.common.target_numbers import make_test, skill_dice
from d6table_rules.campaign.fame.renown import Fame, Sighting, fame_of
from d6table_rules.campaign.fame.world import FAME
from d6table_rules.catalog.modifiers import Effect, Modifier
from d6table_rules.characters.inventory import awake
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.gm.scene import LEAVES
from d6table_rules.model.records import Character, Thing
from d6table_rules.values.bounded import Faces, Value, counted
from d6table_rules.values.copies import without
from d6table_rules.values.limits import MAX_DICE
from d6table_rules.values.refusal import AgainstRules, Invalid

BASE_TN = 12
"""To recognise someone with no fame."""


class Recognise(ForCharacter, kw_only=True):
    observer: Someone
    faces: Faces | None = None


class Recognition(Value):
    successes: int


@FAME.rule("fame.recognise", "gm")
def recognise(game: Game, args: Recognise) -> Recognition:
    """In secret, the observer rolls Streetwise at TN 12 - fame, once for each value of that fame."""
    character, observer = game.find(Character, args.character), game.find(Character, args.observer)
    page, fame = Fame.of(game, character), fame_of(game, character)
    seen = page.seen_by.get(observer.id, Sighting())
    if observer.id == character.id:
        raise Invalid("The observer is someone other than the one to be recognised.")
    awake(game, observer, "recognising anyone")
    if fame in seen.at_fames:
        raise AgainstRules(f"{observer.name} has had their chance to recognise {character.name} at fame {fame}.")
    # Fame is a modifier, so that the minimum target number applies after the observer's penalties.
    renown = Effect("Fame", (Modifier(difficulty=-min(fame, MAX_DICE)),))
    pool = skill_dice(game, observer, "streetwise", extra=[renown])
    successes = make_test(
        game, observer, pool, BASE_TN, " to place a face", faces=args.faces, audience=(), chosen=True, own=False
    ).result
    seen = Sighting((*seen.at_fames, fame), max(successes, seen.successes))
    page.seen_by = {**page.seen_by, observer.id: seen}
    if successes:
        knows = f": their name, titles and {counted(successes - 1, 'past job')}"
        game.log("standing", observer, "recognises", character, knows, audience=())
    else:
        game.log("standing", observer, "does not recognise", character, audience=())
    return Recognition(successes)


@LEAVES.add
def _forget_observer(game: Game, thing: Thing) -> None:
    for page in game.all(Fame):
        if thing.id in page.seen_by and page.id != thing.id:
            page.seen_by = without(page.seen_by, thing.id)
