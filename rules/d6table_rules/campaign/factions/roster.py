"""The faction record, its membership, and the benefits that members get automatically."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal, Self, get_args

from d6table_rules.campaign.common.goods import TERMS, Terms
from d6table_rules.campaign.common.living import FREE_LIFESTYLES, Free, Lifestyle, at_level
from d6table_rules.campaign.common.shared import Several
from d6table_rules.campaign.common.target_numbers import make_test
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import LISTS, Module
from d6table_rules.engine.pages import ModuleRecord
from d6table_rules.engine.rule import Args, ForCharacter
from d6table_rules.engine.state import Records
from d6table_rules.engine.timers import MONTH_ENDS
from d6table_rules.engine.viewer import is_secret
from d6table_rules.gm.scene import LEAVES
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import FEW, Character, Thing
from d6table_rules.values.bounded import DiceCount, Faces, Id, Money, Name, Points, Ref, Refs, Value, offering, title
from d6table_rules.values.copies import all_but, replace, without
from d6table_rules.values.refusal import AgainstRules, Invalid, NotFound

FACTIONS = Module("factions", "Player factions", "Organisations that the players lead, fund and call on.")

Attribute = Literal["personnel", "intelligence", "resources", "area", "clout", "strength", "magic"]
Skill = Literal["public-opinion", "recruitment", "income", "growth", "politics", "brass"]
Rating = Literal[Attribute, Skill]
FactionRef = Annotated[Ref, offering("factions")]
RAISED_BY: dict[Attribute, Skill] = {
    "personnel": "recruitment",
    "intelligence": "recruitment",
    "resources": "income",
    "area": "growth",
    "clout": "politics",
    "strength": "brass",
}
STARTING_RATINGS: dict[Rating, int] = dict.fromkeys(get_args(Rating), 1) | {"magic": 0}
INCOME_PRICE_PER_DIE = 20_000


class Faction(ModuleRecord, kw_only=True):
    collection = "factions"
    shown = "name", "ratings", "fund", "credit", "actions", "goods"
    name: Name
    members: Refs = ()
    """Players read them from the panel, which leaves out the hidden."""
    leaders: Refs = ()
    ratings: Mapping[Rating, DiceCount]
    fund: Money = 0
    credit: Points = 0
    """Points put towards the next grade of magic."""
    actions: DiceCount = 0
    goods: Points = 0
    """The highest availability found this month."""
    loans: Annotated[tuple[tuple[Ref, Ref], ...], FEW] = ()
    """The borrower's id and the item's, for each loan."""
    safehouses: Annotated[Mapping[Ref, Lifestyle], FEW] = {}

    def readers(self, records: Records) -> tuple[str, ...]:
        return tuple(seat for id in self.members if (member := records.get(Character, id)) for seat in member.owners)

    def checked(self, game: Game) -> Self:
        for rating in get_args(Rating):
            least = 1 if rating in RAISED_BY else 0
            if self.ratings.get(rating, -1) < least:
                raise Invalid(f"A faction's {title(rating)} is at least {least}.")
        if not set(self.leaders) <= {game.find(Character, id).id for id in self.members}:
            raise Invalid("A faction's leaders are among its members.")
        return replace(self, members=tuple(dict.fromkeys(self.members)), leaders=tuple(dict.fromkeys(self.leaders)))

    @property
    def grade_tn(self) -> int:
        """The target number for the next grade of magic."""
        return 5 + self.ratings["magic"] + 1

    @property
    def grade_cost(self) -> int:
        return self.grade_tn * 3 // 2

    @property
    def income_price(self) -> int:
        return INCOME_PRICE_PER_DIE * (1 + self.ratings["income"])

    @property
    def lifestyle(self) -> Lifestyle:
        return at_level((self.ratings["resources"] + 1) // 2)


def known_factions(game: Game) -> list[Faction]:
    return [each for each in game.all(Faction) if each.is_known(game)]


def find_faction(game: Game, id: str) -> Faction:
    """A faction that the sender does not belong to is refused exactly like a missing one."""
    faction = game.get(Faction, id)
    if not faction or not faction.is_known(game):
        raise NotFound("You belong to no such faction.")
    return faction


def tell_members(game: Game, faction: Faction, actor: Character | None, text: str) -> None:
    game.log("faction", actor, text, audience=faction.readers(game))


def roll_rating(game: Game, faction: Faction, actor: Character, rating: Rating, tn: int, faces: Faces | None) -> int:
    if not faction.ratings[rating]:
        raise AgainstRules(f"{faction.name} has no dice in {title(rating)}.")
    pool = Pool(f"{title(rating)} of {faction.name}", faction.ratings[rating])
    return make_test(game, actor, pool, tn, faces=faces, audience=faction.readers(game), own=False).result


@FACTIONS.on(MONTH_ENDS)
def _new_month(game: Game) -> None:
    for faction in game.all(Faction):
        faction.actions, faction.goods, faction.safehouses = faction.ratings["intelligence"], 0, {}


@FACTIONS.on(FREE_LIFESTYLES)
def _housing(game: Game, character: Character) -> Iterator[Free]:
    for faction in game.all(Faction):
        if character.id in faction.members:
            yield Free(faction.lifestyle, faction.name)
            yield Free(faction.safehouses.get(character.id, "street"), "a safehouse")


@FACTIONS.on(TERMS)
def _found_goods(game: Game, found: Terms, character: Character, bill: bool) -> Terms:
    for faction in game.all(Faction):
        if character.id in faction.members and faction.goods > found.reach and not bill:
            if found.availability > found.reach:
                found = found._replace(reasons=(*found.reasons, f"{faction.name}: goods up to {faction.goods}"))
            found = found._replace(reach=faction.goods)
    return found


@FACTIONS.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    return {"factions": {each.id: each.name for each in known_factions(game)}}


def _remove_member(faction: Faction, id: str) -> None:
    faction.members, faction.leaders = all_but(faction.members, id), all_but(faction.leaders, id)
    faction.safehouses = without(faction.safehouses, id)


@LEAVES.add
def _forget_departed(game: Game, thing: Thing) -> None:
    for faction in game.all(Faction):
        if thing.id in faction.members:
            _remove_member(faction, thing.id)
        faction.loans = tuple((borrower, item) for borrower, item in faction.loans if borrower != thing.id)


class Create(Args, kw_only=True):
    id: Id | None = None
    name: Name
    ratings: dict[Rating, DiceCount] = {}
    """Attributes and skills. Magic starts at 0, and the rest at 1."""
    leaders: Several = ()
    members: Several = ()


class FactionCreated(Value):
    id: str


def _checked_member(game: Game, id: str) -> str:
    if is_secret(character := game.find(Character, id)):
        raise AgainstRules(f"{character.name} is hidden or out of sight, and members know of each other.")
    return id


@FACTIONS.rule("faction.create", "gm")
def create(game: Game, args: Create) -> FactionCreated:
    """Make a faction, with this month's actions ready to spend."""
    ratings = STARTING_RATINGS | args.ratings
    faction = Faction(
        id=game.new_id(Faction, args.id),
        name=args.name.strip(),
        members=tuple(_checked_member(game, id) for id in (*args.leaders, *args.members)),
        leaders=args.leaders,
        ratings=ratings,
        actions=ratings["intelligence"],
    )
    tell_members(game, game.put(faction.checked(game)), None, f"founds the faction {faction.name}")
    return FactionCreated(faction.id)


class Set(Args, kw_only=True):
    faction: FactionRef
    name: Name | None = None
    ratings: dict[Rating, DiceCount] = {}


@FACTIONS.rule("faction.set", "gm")
def set_ratings(game: Game, args: Set) -> None:
    """Change a faction's name, attributes or skills."""
    faction = find_faction(game, args.faction)
    faction.name = (args.name or faction.name).strip()
    faction.ratings = {**faction.ratings, **args.ratings}
    changes = "".join(f", {title(rating)} {dice}" for rating, dice in args.ratings.items())
    tell_members(game, faction.checked(game), None, f"changes the faction {faction.name}{changes}")


class InFaction(ForCharacter, kw_only=True):
    faction: FactionRef


class Enrol(InFaction, kw_only=True):
    role: Literal["member", "leader", "none"] = "member"


@FACTIONS.rule("faction.member", "gm")
def enrol(game: Game, args: Enrol) -> None:
    """Make a character a member or a leader of a faction, or neither."""
    character, faction = game.find(Character, args.character), find_faction(game, args.faction)
    if args.role != "none":
        faction.members = *all_but(faction.members, character.id), _checked_member(game, character.id)
        faction.leaders = all_but(faction.leaders, character.id)
        if args.role == "leader":
            faction.leaders += (character.id,)
    elif character.id in faction.members:
        _remove_member(faction, character.id)
    else:
        raise AgainstRules(f"{character.name} does not belong to {faction.name}.")
    text = f"leaves {faction.name}" if args.role == "none" else f"is a {args.role} of {faction.name}"
    game.log("faction", character, text, audience=faction.readers(game) + character.owners)


def as_member(game: Game, args: InFaction) -> tuple[Character, Faction]:
    character, faction = game.find(Character, args.character), find_faction(game, args.faction)
    if character.id not in faction.members or character.wound_state == "dead":
        raise AgainstRules(f"{character.name} is not a living member of {faction.name}.")
    return character, faction
