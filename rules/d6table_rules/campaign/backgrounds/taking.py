"""Taking a background, with its choices and grants, and abandoning one."""

from collections import Counter
from typing import Annotated, cast, get_args

from msgspec import Meta

from d6table_rules.campaign.backgrounds.effects import cap_lifestyle, roll_for_host
from d6table_rules.campaign.backgrounds.entries import BACKGROUNDS, LISTED, Background, Past, Pick
from d6table_rules.campaign.common.declarations import PoolKind
from d6table_rules.campaign.common.edges_and_essence import EdgesAndEssence, has_tag
from d6table_rules.campaign.common.entries import NATURES, at_creation, grant, lacks
from d6table_rules.campaign.common.magic import GRADE
from d6table_rules.campaign.common.petitions import WAITING, Petitioned, petitioned
from d6table_rules.campaign.fame.renown import TITLES, add_fame, give_title
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.inventory import credit
from d6table_rules.characters.pools import attribute_of, listing, own_dice
from d6table_rules.characters.qualities import qualities
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.lifecycle.advancement import points_to_spare, spend_points
from d6table_rules.lifecycle.budgets import SKILL_LIMIT, SPECIALISATION_LIMIT, attribute_limit
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Ref, Refs, as_id, counted, offering, plain_id, title
from d6table_rules.values.copies import all_but, plus, replace
from d6table_rules.values.limits import MAX_DICE
from d6table_rules.values.refusal import AgainstRules, Invalid


def options(game: Game, pick: Pick) -> list[str] | None:
    """The ids that the player may pick from, or None if any name is allowed."""
    skills = {id: each for id, each in game.catalog.skills.items() if not each.advanced}
    guns = [id for id, each in skills.items() if "fire-weapons" in each.tags]
    return {
        "fire-weapons": guns,
        "other-fire-weapons": [id for id in guns if id != "firearms"],
        "weapons": [*guns, "melee-weapons", "throwing"],
        "knowledge": [id for id, each in skills.items() if each.attribute == "knowledge" and not each.needs_implant],
        "aircraft": ["pilot-aircraft", "pilot-hovercraft"],
        "titles": list(TITLES),
        "pools": list(get_args(PoolKind)),
        "tags": list(pick.tags),
    }.get(pick.among)


def _picked(game: Game, background: Background, choices: Refs) -> list[tuple[Pick, str]]:
    wanted = [pick for pick in background.picks for _ in range(pick.count)]
    if choices and not wanted:
        raise Invalid(f"{background.name} takes no choices.")
    if len(choices) != len(wanted):
        kinds = (
            f"{pick.count} of {', '.join(map(title, options(game, pick) or [pick.among]))}" for pick in background.picks
        )
        raise Invalid(f"{background.name} takes {counted(len(wanted), 'choice')}: {', then '.join(kinds)}.")
    picked = [
        (pick, choice.strip() if pick.among == "places" else as_id(choice, "choice"))
        for pick, choice in zip(wanted, choices, strict=True)
    ]
    for pick, choice in picked:
        if pick.among == "places" and not 0 < len(plain_id(choice)) <= 64:
            raise Invalid("Give the hometown a name of up to 64 letters.")
        if (allowed := options(game, pick)) is not None and choice not in allowed:
            names = ", ".join(map(title, allowed))
            raise Invalid(f"{title(choice)} is not among {background.name}'s choices there: {names}.")
        if pick.apart and picked.count((pick, choice)) > 1:
            raise Invalid(f"{background.name} takes {pick.count} different ones, and {title(choice)} is there twice.")
        if pick.among == "magic" and choice == GRADE:
            raise Invalid("A grade of initiation is not a magic skill.")
    return picked


def _without_current_dice(game: Game, character: Character) -> Character:
    """A copy without the dice from current backgrounds.

    Abandoned backgrounds are judged against this, so that the order of taking them does not matter.
    """
    on_top = Counter(Past.of(game, character).on_top)
    attributes = {id: dice - on_top[id] for id, dice in character.attributes.items()}
    skills = {id: dice - on_top[id] for id, dice in character.skills.items()}
    return replace(character, attributes=attributes, skills=skills)


def _room_below_the_maximum(game: Game, character: Character, id: str) -> int:
    before = _without_current_dice(game, character)
    if listing(game, id):
        return max((SPECIALISATION_LIMIT if ":" in id else SKILL_LIMIT) - own_dice(game, before, id), 0)
    if "limitless" in qualities(game, character):
        return MAX_DICE
    attribute = attribute_of(id, None)
    limit = attribute_limit(game.catalog.types[character.type], attribute, before.attributes)
    return max(limit - before.attributes[attribute], 0)


def _cap_skills(game: Game, character: Character, attribute: str, dice: int) -> None:
    """Raising an attribute raises its skills. Takes dice off any skill that would then pass its maximum."""
    skills = dict(character.skills)
    for id, own in _without_current_dice(game, character).skills.items():
        if (skill := listing(game, id)) and skill.attribute == attribute and not skill.advanced:
            skills[id] -= max(min(dice - _room_below_the_maximum(game, character, id), own), 0)
    character.skills = skills


def _give_dice(game: Game, character: Character, id: str, dice: int, *, current: bool) -> None:
    if current:
        page = Past.of(game, character)
        page.on_top = plus(page.on_top, id, dice)
    else:
        dice = min(dice, _room_below_the_maximum(game, character, id))
        _cap_skills(game, character, id, dice)
    grant(game, character, id, dice)


def _give_magic(game: Game, character: Character, id: str, dice: int) -> None:
    page = EdgesAndEssence.of(game, character)
    page.magic = plus(page.magic, id, dice)


def _give_pool(game: Game, character: Character, kind: PoolKind) -> None:
    page = Past.of(game, character)
    page.pools = plus(page.pools, kind)


def _give_choice(game: Game, character: Character, pick: Pick, choice: str, *, current: bool) -> None:
    match pick.among:
        case "magic":
            _give_magic(game, character, choice, pick.dice)
        case "titles":
            give_title(game, character, choice)
        case "pools":
            _give_pool(game, character, cast(PoolKind, choice))
        case "places":
            page = Past.of(game, character)
            page.hometown, page.hometown_name = plain_id(choice), choice
        case "tags":
            Past.of(game, character).tags += (choice,)
        case _:
            _give_dice(game, character, choice, pick.dice, current=current)


def _apply(
    game: Game, character: Character, background: Background, picked: list[tuple[Pick, str]], *, current: bool
) -> None:
    for id, dice in background.grants.items():
        _give_dice(game, character, id, dice, current=current)
    for id, dice in background.magic.items():
        _give_magic(game, character, id, dice)
    if background.pool:
        _give_pool(game, character, background.pool)
    for pick, choice in picked:
        _give_choice(game, character, pick, choice, current=current)
    credit(game, character, background.money)
    add_fame(game, character, background.fame)
    cap_lifestyle(game, character)


def obstacle(game: Game, character: Character, id: str, *, abandoned: bool) -> str | None:
    """The reason why a new character cannot take this background, or None if they can."""
    page, background = Past.of(game, character), LISTED[id]
    if page.has(id):
        return f"{character.name} has {background.name} already."
    if abandoned and not background.can_be_abandoned:
        return f"{background.name} is never abandoned."
    # A background abandoned later keeps its slot. Otherwise a character could take every one in turn.
    kind, taken, extra = (
        ("abandoned", page.abandoned, "complicated-past")
        if abandoned
        else ("current", page.current + page.left, "spread-thin")
    )
    slots = 2 if page.has(extra) else 1
    if background.slot and sum(LISTED[each].slot for each in taken) >= slots:
        more = "" if page.has(extra) else f" {LISTED[extra].name} makes room for one more."
        return f"{character.name} has no room for another {kind} background.{more}"
    if not abandoned and background.rules_out and background.rules_out in page.current:
        return f"Nobody is a current {background.name} and {title(background.rules_out)} at once."
    if background.never_tag and has_tag(game, character, background.never_tag):
        return f"{background.name} is not for someone with the tag {title(background.never_tag)}."
    if "awakened" in background.needs_tags and "a robot" in NATURES.all(game, character):
        return "A robot has no magic."
    judged = _without_current_dice(game, character) if abandoned else character
    if missing := lacks(game, judged, background.needs, background.needs_tags):
        return f"{background.name} needs {' and '.join(missing)}."
    return None


def _needs_approval(game: Game, character: Character, background: Background) -> bool:
    """One that grants money needs approval for a player's second character, or players could farm money."""
    if background.approval:
        return True
    theirs = (each for each in game.all(Character) if game.seat.id in each.owners or each.id in game.seat.made)
    return background.money > 0 and any(each.id != character.id for each in theirs)


class WithBackground(ForCharacter, kw_only=True):
    background: Annotated[Ref, offering("backgrounds")]


class Take(WithBackground, kw_only=True):
    abandoned: bool = False
    choices: Annotated[tuple[Ref, ...], Meta(max_length=10)] = ()
    """In the order of its description: a skill for each die to place, a tag, a title, a pool, or the hometown."""


@BACKGROUNDS.rule("background.take", "owner")
def take(game: Game, args: Take) -> Petitioned | None:
    """Give a new character a background. One current and one abandoned are free."""
    character, background = game.find(Character, args.character), look_up(LISTED, args.background, "background")
    at_creation(game, character, "A background")
    if reason := obstacle(game, character, args.background, abandoned=args.abandoned):
        raise AgainstRules(reason)
    picked = _picked(game, background, args.choices)
    text = f"{'an abandoned' if args.abandoned else 'the'} background {background.name}"
    if (left := points_to_spare(game, character, background.cost)) < 0:
        price = counted(background.cost, "Character Point")
        raise AgainstRules(f"{background.name} costs {price}, and {character.name} has {left + background.cost}.")
    game.warn(f"{character.name} takes {text} for good.")
    if _needs_approval(game, character, background) and petitioned(game, character, "background.take", args, text):
        if background.cost:
            game.warn(f"Once the GM approves, it costs {counted(background.cost, 'Character Point')}.")
        return WAITING
    game.log_privately("advance", character, f"takes {text}")
    if background.cost:
        spend_points(game, character, background.cost, background.name)
    page = Past.of(game, character)
    if args.abandoned:
        page.abandoned += (args.background,)
    else:
        page.current += (args.background,)
    _apply(game, character, background, picked, current=not args.abandoned)
    if args.background == "socialite":
        roll_for_host(game, character)
    if args.background == "nightlife-host":
        contacts = counted(character.attributes["presence"] // 2, "contact")
        game.log_privately("ruling", character, f"has {contacts}. The GM rules on it")
    return None


@BACKGROUNDS.rule("background.abandon", "owner")
def abandon(game: Game, args: WithBackground) -> None:
    """Leave a current background for good, with its job and its duty. The dice it gave stay."""
    character, background = game.find(Character, args.character), look_up(LISTED, args.background, "background")
    page = Past.of(game, character)
    if not background.can_be_abandoned:
        raise AgainstRules(f"{background.name} is never abandoned.")
    if args.background not in page.current:
        raise AgainstRules(f"{background.name} is not a current background of {character.name}'s.")
    game.warn(f"{character.name} leaves {background.name} for good, with its job and its duty, and takes up no other.")
    page.current = all_but(page.current, args.background)
    page.left += (args.background,)
    game.log_privately("advance", character, f"abandons the background {background.name}")
