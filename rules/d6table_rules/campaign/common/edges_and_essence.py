"""What the house rules add to a character: tags, essence and magic skills."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Annotated

from d6table_rules.campaign.common.shared import SHARED
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend, Gather
from d6table_rules.engine.modules import LISTS
from d6table_rules.engine.pages import Page
from d6table_rules.engine.panels import Block, Figure, Row, button, form, stored
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.model.records import FEW, Character
from d6table_rules.values.bounded import DiceCount, Id, Ref, as_id, offering, title
from d6table_rules.values.copies import without
from d6table_rules.values.refusal import AgainstRules

HUMAN_ESSENCE, FULL_BODY = 6, 5
USUAL_TAGS = (
    *("adept", "aptitude-gambling", "awakened", "captured", "common-sense", "cranial-bomb", "distinctive-features"),
    *("distinctive-style", "eidetic", "healing-spell", "hunted", "pacifist", "perceptive", "receptive", "sin"),
    "unreceptive",
)
ATTITUDES = ("receptive", "unreceptive")
"""Tags for how someone responds to charm. Only the GM sees them."""

TAGS: Gather[[Character], str] = Gather()
"""Tags that come with a module's entries."""
ESSENCE_GAINS: Gather[[Character], int] = Gather()
ESSENCE: Amend[int, [Character]] = Amend()


class EdgesAndEssence(Page, kw_only=True):
    collection = "particulars"
    shown = "tags", "bio_index", "magic"
    tags: Annotated[Mapping[Id, DiceCount], FEW] = {}
    """Edges, flaws and the like, each with how many times it is held."""
    bio_index: DiceCount = 0
    magic: Annotated[Mapping[Id, DiceCount], FEW] = {}
    """Dice in magic skills, and the grade of initiation."""
    attitude: Ref | None = None


def tags(game: Game, character: Character) -> Counter[str]:
    return Counter(EdgesAndEssence.of(game, character).tags) + Counter(TAGS.all(game, character))


def has_tag(game: Game, character: Character, tag: str) -> bool:
    return tag in tags(game, character)


def total_essence(game: Game, character: Character) -> int:
    return HUMAN_ESSENCE + sum(ESSENCE_GAINS.all(game, character))


def essence(game: Game, character: Character) -> int:
    """What cybernetics and bioware have left of the total."""
    if "full-body" in character.parts:
        halves = 2 * FULL_BODY
    else:
        limbs = sum(2 if part.model == "cyber-legs" else 1 for part in character.parts.values())
        halves = 2 * limbs + sum(each.housing != "goggles" for each in character.implants.values())
    left = 2 * (total_essence(game, character) - EdgesAndEssence.of(game, character).bio_index) - halves
    return ESSENCE.apply(game, max(left // 2, 0), character)


@SHARED.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    return {"tags": {id: title(id) for id in USUAL_TAGS}}


class Tag(ForCharacter, kw_only=True):
    tag: Annotated[Ref, offering("tags", open=True)]
    on: bool = True


@SHARED.rule("tag.set", "gm")
def set_tag(game: Game, args: Tag) -> None:
    """Give or take an edge, a flaw or a legal identity (SIN). Only the GM sees Receptive and Unreceptive."""
    character, tag = game.find(Character, args.character), as_id(args.tag, "tag")
    page = EdgesAndEssence.of(game, character)
    if (tag in page.tags or tag == page.attitude) == args.on:
        raise AgainstRules(f"{character.name} {'has' if args.on else 'was not given'} the tag {title(tag)}.")
    if tag in ATTITUDES:
        page.attitude = tag if args.on else None
    else:
        page.tags = {**page.tags, tag: 1} if args.on else without(page.tags, tag)
    audience = () if tag in ATTITUDES else character.owners
    game.log("tag", character, f"{'gains' if args.on else 'loses'} the tag {title(tag)}", audience=audience)


def _row(page: EdgesAndEssence, tag: str, count: int) -> Row:
    """A tag that comes with a module's entry cannot be removed by itself."""
    cells = (f"{title(tag)} x{count}" if count > 1 else title(tag),)
    if tag not in page.tags and tag != page.attitude:
        return Row(cells)
    return Row(cells, (button("Remove", "tag.set", character=page.id, tag=tag, on=False),))


@SHARED.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if not character:
        return
    page, held = EdgesAndEssence.of(game, character), tags(game, character)
    if page.attitude and game.is_gm:
        held[page.attitude] = 1
    rows = (_row(page, tag, count) for tag, count in held.items())
    figures = (
        Figure("Essence", essence(game, character), total_essence(game, character)),
        stored("Bio index", page, "bio_index"),
        *(stored(title(id), page, f"magic.{id}") for id in page.magic),
    )
    actions = (form("Give a tag", "tag.set", "tag", character=character.id),)
    yield Block("Essence and tags", figures=figures, rows=tuple(rows), actions=actions)
