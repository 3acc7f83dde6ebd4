"""Limit Break: a last fighting trance, paid for with karma and often with a life."""

from collections.abc import Iterable, Iterator

from d6table_rules.campaign.common.boxes import ARMOR_A_POINT
from d6table_rules.campaign.common.edges_and_essence import essence, has_tag
from d6table_rules.campaign.common.karma import REROLL_COST, Pay, Payment, can_pay, pay_karma, payment
from d6table_rules.campaign.common.magic import post
from d6table_rules.campaign.common.petitions import WAITING, Petitioned, petitioned
from d6table_rules.campaign.common.shared import influence
from d6table_rules.catalog.modifiers import Effect, Modifier, Source
from d6table_rules.characters.conditions import afflict, lift
from d6table_rules.characters.pools import SOURCES
from d6table_rules.characters.qualities import QUALITIES, VETOES, Intent, Quality
from d6table_rules.characters.wounds import LAST_STANDS, die, is_pulped, knock_down, set_body_points
from d6table_rules.checks.rolling import ROLLING
from d6table_rules.combat.damage import PROTECTION, Protection
from d6table_rules.combat.order import STOOD_DOWN
from d6table_rules.dice.throw import Throw
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import SWITCHED, Module
from d6table_rules.engine.pages import Page
from d6table_rules.engine.panels import Block, Figure, button
from d6table_rules.engine.prompts import VITAL, Answer, PlainPromptKind, has_player
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.model.pending import Blow, Pool
from d6table_rules.model.records import Character, Choice, Prompt, Thing
from d6table_rules.values.bounded import DAY, Seconds, WoundState, duration
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules

LIMIT_BREAK = Module("limit-break", "Limit Break", "At 0 Body Points, burn 3 KP to fight on in a trance.")

OFFER = PlainPromptKind("limit-break")
BURNS = 3
TRANCE = Effect("Limit Break", (Modifier(difficulty=-3),))
IN_A_TRANCE: tuple[Quality, ...] = "painless", "unstoppable", "deathless", "beyond-medicine"


class Trance(Page, kw_only=True):
    collection, portable = "trances", False
    shown = "on", "wakes_at"
    on: bool = False
    wakes_at: Seconds = 0


def in_trance(game: Game, character: Thing) -> bool:
    page = game.get(Trance, character.id)
    return page is not None and page.on


def _sleep_left(game: Game, character: Character) -> int:
    page = game.get(Trance, character.id)
    return max(page.wakes_at - game.clock.now, 0) if page else 0


def _obstacle(game: Game, character: Character) -> str | None:
    """Why they cannot enter a trance, whatever karma they have."""
    if not character.tally or character.wound_state == "dead":
        return f"A Limit Break is for someone alive and in a fight, which {character.name} is not."
    if in_trance(game, character) or _sleep_left(game, character):
        return f"{character.name} cannot have a second trance."
    return None


def _price(game: Game, character: Character) -> Payment | None:
    """What a trance would cost them now, or None if they cannot have one."""
    return None if _obstacle(game, character) else can_pay(game, character, BURNS, burn=True)


@LIMIT_BREAK.on(QUALITIES)
def _qualities(game: Game, character: Character) -> tuple[Quality, ...]:
    if in_trance(game, character):
        return IN_A_TRANCE
    return ("helpless",) if _sleep_left(game, character) else ()


@LIMIT_BREAK.on(SOURCES)
def _easier(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    return (TRANCE,) if in_trance(game, character) else ()


@LIMIT_BREAK.on(ROLLING)
def _only_fighting(game: Game, pool: Pool, character: Character, chosen: bool) -> Pool:
    if not chosen:
        return pool
    if left := _sleep_left(game, character):
        raise AgainstRules(f"Nothing wakes {character.name} for {duration(left)}.")
    if in_trance(game, character) and not game.is_gm and pool.tags.isdisjoint(("combat", "athletics")):
        raise AgainstRules(f"In a trance {character.name} only fights and moves. The GM may ask for other rolls.")
    return pool


@LIMIT_BREAK.on(REROLL_COST)
def _first_is_free(game: Game, cost: int, character: Character, throw: Throw) -> int:
    return 0 if not throw.rerolls and in_trance(game, character) else cost


def _armor_value(game: Game, character: Character) -> int:
    return 2 * essence(game, character) * ARMOR_A_POINT


@LIMIT_BREAK.on(PROTECTION)
def _hardened(game: Game, protection: Protection, target: Thing, blow: Blow) -> Protection:
    if type(target) is not Character or "magic" in blow.kinds or not in_trance(game, target):
        return protection
    least = _armor_value(game, target)
    return replace(
        protection,
        at_least=max(protection.at_least, least),
        reasons=(*protection.reasons, Modifier(f"Limit Break: at least {least} AV")),
    )


@LIMIT_BREAK.on(VETOES)
def _no_leaving(game: Game, character: Character, intent: Intent) -> None:
    if intent == "leave-the-fight" and in_trance(game, character):
        raise AgainstRules(f"{character.name} is in a trance, and will not leave the fight. End the trance first.")


def _offered(game: Game, character: Character) -> Prompt | None:
    return next((each for each in game.all(Prompt) if OFFER.matches(each) and each.character == character.id), None)


@LIMIT_BREAK.on(LAST_STANDS)
def _offer(game: Game, character: Character, was: WoundState) -> bool:
    """Offer a Limit Break when they start dying, and again before they would be pulped."""
    if _offered(game, character):
        return True
    matters = was != "dying" or is_pulped(game, character)
    if not (matters and has_player(character) and (paid := _price(game, character))):
        return False
    choices = Choice("break", f"Limit Break (burn {paid})", op="limit.break"), Choice("keep", "Fall")
    text = "You are down. In a trance you fight on, and die when it ends."
    OFFER.ask(game, character, text, choices)
    return True


@LIMIT_BREAK.on(VITAL)
def _would_be_pulped(game: Game, prompt: Prompt) -> bool:
    character = game.get(Character, prompt.character)
    return OFFER.matches(prompt) and character is not None and is_pulped(game, character)


@OFFER.on_answer
def _declined(game: Game, character: Character, answer: Answer | None) -> None:
    if character.wound_state != "dead" and is_pulped(game, character):
        die(game, character)
        game.warn(f"{character.name} dies.")
        game.log("death", character, "dies", wound_state="dead")


@LIMIT_BREAK.rule("limit.break", "owner")
def limit_break(game: Game, args: Pay) -> Petitioned | None:
    """In a fight, burn 3 KP to enter a trance. Above 0 Body Points it takes the GM's approval of what set it off."""
    character = game.find(Character, args.character)
    if obstacle := _obstacle(game, character):
        raise AgainstRules(obstacle)
    price = payment(game, character, BURNS, args.harmony, burn=True)
    game.warn(f"{character.name} burns {price} for good, and dies if the trance ends at 0 Body Points or less.")
    if character.body_points > 0 and petitioned(game, character, "limit.break", args, "a Limit Break"):
        return WAITING
    if prompt := _offered(game, character):
        game.remove(prompt)
    paid = pay_karma(game, character, BURNS, args.harmony, burn=True)
    Trance.of(game, character).on = True
    lift(game, character, "unconscious", "stun", "prone", "thrown")
    influence(game, LIMIT_BREAK, character, "trance")
    if character.tally and character.tally.finished == "wounded":
        character.tally = replace(character.tally, finished=None)
    game.log("trance", character, f"burns {paid} and breaks their limit")
    return None


@LIMIT_BREAK.on(STOOD_DOWN)
def _end(game: Game, character: Character) -> None:
    if not in_trance(game, character):
        return
    lift(game, character, "trance")
    page = Trance.of(game, character)
    page.on = False
    if character.body_points > 0:
        page.wakes_at = game.clock.now + DAY
        # Setting the same Body Points again starts the natural healing that the trance prevented.
        set_body_points(game, character, character.body_points)
        afflict(game, character, "unconscious", DAY)
        knock_down(game, character)
        game.log("trance", character, "collapses, and nothing wakes them for a day")
    elif character.wound_state != "dead":
        die(game, character)
        game.log("death", character, "dies as the trance ends", wound_state="dead")
        if has_tag(game, character, "cranial-bomb"):
            post(game, character, "has a cranial bomb, which goes off")


@LIMIT_BREAK.on(SWITCHED)
def _end_if_the_fight_is_over(game: Game) -> None:
    """A fight may have ended while the module was off."""
    for page in game.all(Trance):
        if page.on and (character := game.get(Character, page.id)) and not character.tally:
            page.on = False
            lift(game, character, "trance")


@LIMIT_BREAK.rule("trance.end", "gm")
def end(game: Game, args: ForCharacter) -> None:
    """End a trance, as the end of the fight does: at 0 Body Points or less in death, or else in a day's sleep."""
    character = game.find(Character, args.character)
    if not in_trance(game, character):
        raise AgainstRules(f"{character.name} is not in a trance.")
    _end(game, character)


@LIMIT_BREAK.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    text = (
        "In a trance every roll is 3 easier and its first reroll is free, wounds do nothing, and nothing heals. "
        "It ends with the fight: in death at 0 Body Points or less, or else in a day's sleep."
    )
    if not character:
        yield Block("Limit Break", text)
        return
    state, actions = "Calm", []
    if in_trance(game, character):
        state, actions = "In a trance", [button("End the trance", "trance.end", character=character.id)]
    elif left := _sleep_left(game, character):
        state = f"Asleep for {duration(left)}"
    elif paid := _price(game, character):
        actions = [button(f"Limit Break (burn {paid})", "limit.break", character=character.id)]
    figures = Figure("State", state), Figure("Armor Value in a trance", _armor_value(game, character))
    yield Block("Limit Break", text, figures, actions=tuple(actions))
