"""One command being run: a draft of the state, the seat that sent it, and the log it writes."""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import NoReturn, Self, TypeVar, Unpack

from d6table_rules.catalog.rulebook import Catalog
from d6table_rules.dice.counting import scored, summed
from d6table_rules.dice.draws import Draw, Scoring, Source
from d6table_rules.dice.sources import Chance, Dice, TypedDice
from d6table_rules.engine.state import Draft, State
from d6table_rules.engine.viewer import Viewer, is_secret
from d6table_rules.model.log import Entry, Facts, shown
from d6table_rules.model.records import GM, Clock, Combat, Cover, House, Map, Options, Record, Seat, Thing
from d6table_rules.values.limits import KEPT_FOR_THE_GM, MAX_THINGS
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound

T = TypeVar("T", bound=Thing)
RESERVED = frozenset(kind.collection for kind in (Combat, Map, Options, Clock, House))
LOOKS: list[Callable[["Game", bool], None]] = []
"""What `Game.look` calls. The rules of sight lie above the engine, so they add themselves."""


class Halt(Exception):
    """Stops a command before its first roll. It is not a `Refusal`, so a rule that catches those lets it through."""

    def __init__(self, warnings: Sequence[str]) -> None:
        self.warnings = list(dict.fromkeys(warnings))


class _NoDice:
    """The dice of a preview. A rule may fetch its dice before it has checked everything, so only a roll stops it."""

    typed, drawn = False, 0

    def __init__(self, game: "Game") -> None:
        self.game = game

    def roll(self, count: int) -> NoReturn:
        raise Halt(self.game.warnings)


@cache
def _slots(kind: type) -> list[str]:
    """Copying these one by one is four times as fast as `copy.copy`, and a sheet previews every button."""
    return [name for base in kind.__mro__ for name in getattr(base, "__slots__", ())]


class Game(Draft):
    __slots__ = (
        "agreed",
        "chance",
        "clock_interrupted",
        "draws",
        "entries",
        "is_gm",
        "is_preview",
        "looked",
        "modules",
        "named_in_secret",
        "rehearsal",
        "secret_dice",
        "sender",
        "viewer",
        "warnings",
    )

    def __init__(self, state: State, seat: Seat, chance: Chance) -> None:
        Draft.__init__(self, state)
        self.act_as(seat)
        self.chance = chance
        self.modules = state.modules
        self.rehearsal = False
        """The roll is only being worked out for its odds."""
        self.secret_dice = False
        """How many dice the sender rolls may depend on what only the GM knows."""
        self.entries: list[Entry] = []
        self.draws: list[Draw] = []
        self.named_in_secret: tuple[Thing, ...] = ()
        """The hidden things that the command names. Its label is shown only to those who know of them all."""
        self.warnings: tuple[str, ...] = ()
        self.agreed: Sequence[str] | None = None
        """The warnings that the sender has accepted. None if they need not be asked, or have been."""
        self.is_preview = False
        self.clock_interrupted = False
        """A rule has asked that no more of an advance should pass."""
        self.looked: Sequence[object] | None = ()
        """The changes that the party's sight has been brought up to date with. None where no party is looking."""

    def act_as(self, seat: Seat) -> None:
        """Make this seat the sender."""
        self.sender = seat
        """The seat as it was given, which must not be changed. Rules use `seat`."""
        self.is_gm = seat.id == GM
        self.viewer = Viewer(seat.id)

    @property
    def seat(self) -> Seat:
        """The sender. Most commands never ask, and so make no copy of it."""
        return self.get(Seat, self.sender.id) or self.sender

    @property
    def catalog(self) -> Catalog:
        return self.state.catalog(self.get(House, "house")) if House in self.copies else self.state.in_force

    @property
    def options(self) -> Options:
        return self.get_or_blank(Options, "options")

    def peek_options(self) -> Options:
        """As `options`, on the terms of `peek`."""
        return self.peek(Options, "options") or self.options

    @property
    def clock(self) -> Clock:
        return self.get_or_blank(Clock, "clock")

    @property
    def now(self) -> int:
        """The clock's reading, which is quicker than taking a copy of the clock."""
        return (self.peek(Clock, "clock") or self.clock).now

    @property
    def combat(self) -> Combat | None:
        return self.get(Combat, "combat")

    @property
    def map(self) -> Map | None:
        return self.get(Map, "map")

    def look(self, last: bool = False) -> None:
        """Bring the party's sight up to date, before something is told and `last` at the end of the command."""
        if self.looked is not None and (self.state.maps[Map] or self.copies.get(Map)):
            for look in LOOKS:
                look(self, last)

    def keeps_secrets(self, tags: Set[str]) -> bool:
        """What the GM alone knows may change a player's roll, but not the odds that they ask for or are quoted."""
        return (self.rehearsal and not self.is_gm) or "quoted" in tags

    def savepoint(self) -> Callable[[], None]:
        restore_records, logged, warnings = super().savepoint(), len(self.entries), self.warnings
        interrupted, public, secret = self.clock_interrupted, self.chance.public, self.chance.secret
        recorded, drawn, looked = len(self.draws), (public.drawn, secret.drawn), self.looked

        def restore() -> None:
            restore_records()
            del self.entries[logged:], self.draws[recorded:]
            public.drawn, secret.drawn = drawn
            self.warnings, self.clock_interrupted, self.looked = warnings, interrupted, looked

        return restore

    @contextmanager
    def dry_run(self) -> Iterator[None]:
        """Take back the block's changes, draws, log entries and warnings when it ends, even by an exception.

        Records go back too, so keep what you learn in plain values or in a `copy()`.
        """
        restore = self.savepoint()
        try:
            yield
        finally:
            restore()

    def for_preview(self) -> Self:
        """A separate game, to be thrown away, that starts from this one's records and halts at the first roll."""
        preview = object.__new__(type(self))
        for name in _slots(type(self)):
            setattr(preview, name, getattr(self, name))
        Draft.__init__(preview, self.state)
        for before, after, _ in self.differences():
            if after:
                preview.put(after.copy())
            elif before:
                preview.remove(before)
        preview.act_as(self.seat)
        preview.draws = []
        preview.entries, preview.warnings, preview.agreed, preview.is_preview = [], (), None, True
        return preview

    def commands(self, thing: Thing) -> bool:
        return self.is_gm or self.sender.id in self.owners(thing)

    def sees(self, thing: Thing) -> bool:
        return self.is_gm or self.viewer.knows_of(thing, self)

    def name(self, thing: Thing) -> str:
        """What the sender calls it, for use in a refusal."""
        return self.viewer.name_of(thing, self)

    def find(self, kind: type[T], id: str) -> T:
        """A thing that is hidden, or has never been seen, is refused exactly like a missing one."""
        thing = self.thing(id)
        if not thing or is_secret(thing):
            if not thing or not self.sees(thing):
                if thing and self.viewer.has_met(thing, self):
                    raise AgainstRules(f"{self.name(thing)} is out of sight.")
                raise NotFound(f"There is no character, landmate or cover {id!r} at this table.")
            self.named_in_secret += (thing,)
        if not isinstance(thing, kind):
            raise NotFound(f"{self.name(thing)} is not {'cover' if kind is Cover else f'a {kind.__name__.lower()}'}.")
        return thing

    def own(self, kind: type[T], id: str) -> T:
        thing = self.find(kind, id)
        if not self.commands(thing):
            raise Forbidden(f"{self.name(thing)} is not yours: only its own players and the GM act for it.")
        return thing

    def new_id(self, kind: type[Record], chosen: str | None = None) -> str:
        room = MAX_THINGS - self.count(kind)
        if room <= KEPT_FOR_THE_GM and not self.is_gm:
            raise Forbidden(f"The room that is left for {kind.collection} is the GM's. Ask the GM to remove some.")
        if room <= 0:
            raise Invalid(f"A table holds at most {MAX_THINGS:,} {kind.collection}. Remove some first.")
        if chosen is None:
            return self.chance.new_id()
        if not self.is_gm:
            raise Forbidden("Only the GM may choose an id. Leave it out to be given one.")
        if self.thing(chosen) or self.get(kind, chosen) or chosen in RESERVED:
            raise Invalid(f"The id {chosen!r} is taken. Choose another, or leave it out.")
        return chosen

    def warn(self, sentence: str) -> None:
        """Tell the sender of a price or a loss before it happens. It must come before the command's first roll."""
        self.warnings += (sentence,)

    def confirm_warnings(self) -> None:
        """Called before the first roll, or else at the end, so that declining never shows how the dice would fall."""
        agreed, self.agreed = self.agreed, None
        if self.is_preview or (agreed is not None and not set(self.warnings) <= set(agreed)):
            raise Halt(self.warnings)

    def dice(self, *about: Thing | None, secret: bool = False) -> Dice:
        """`about` is everything that the roll's log entry will name. If any is a secret, so are the dice."""
        if self.is_preview:
            return _NoDice(self)
        self.confirm_warnings()
        self.look()
        return self.chance.secret if secret or is_secret(*about) else self.chance.public

    def typed(self, faces: Sequence[int]) -> TypedDice:
        if not self.is_gm and not self.options.players_type_faces:
            raise Forbidden("Only the GM may type in faces at this table. Leave them out and the server rolls.")
        if not self.is_gm and self.secret_dice:
            # Otherwise a player could find out the number of dice, unnoticed, by trying numbers of faces.
            raise Forbidden(
                "What only the GM knows may change this roll's dice. Leave the faces out and the server rolls."
            )
        self.confirm_warnings()
        return TypedDice(faces)

    def rolling(
        self, faces: Sequence[int] | None, about: Thing | None, *, secret: bool = False
    ) -> AbstractContextManager[Dice]:
        """Dice for one roll: the typed faces, which it must use up exactly, or else the server's."""
        return nullcontext(self.dice(about, secret=secret)) if faces is None else self.typed(faces)

    def draw(self, purpose: str, count: int, dice: Dice, *, add: int = 0, times: int = 1, less: int = 0) -> Draw:
        """Roll dice that are summed, and then `less` more to take off. Log it with `shown`."""
        faces, off = tuple(dice.roll(count)), tuple(dice.roll(less)) if less else ()
        return self.record(purpose, dice, faces, summed(faces, add, times, off), None, add, times, off)

    def record(
        self,
        purpose: str,
        dice: Dice,
        faces: tuple[int, ...],
        result: int,
        scoring: Scoring | None = None,
        add: int = 0,
        times: int = 1,
        less: tuple[int, ...] = (),
        worth: tuple[int, ...] = (),
    ) -> Draw:
        """Record the faces that `dice` has just given."""
        source: Source = "typed" if dice.typed else "public" if dice is self.chance.public else "secret"
        position = None if dice.typed else dice.drawn - len(faces) - len(less)
        draw = Draw(purpose, faces, result, source, position, scoring, add, times, less, worth)
        if faces or less:
            self.draws.append(draw)
        return draw

    def record_scored(self, purpose: str, dice: Dice, faces: tuple[int, ...], scoring: Scoring, add: int = 0) -> Facts:
        """Count and record faces that score successes, and give the facts to log."""
        count = scored(faces, scoring, add)
        facts = shown(self.record(purpose, dice, faces, count.result, scoring, add))
        facts["scores"], facts["regular"] = count.scores, count.regular
        if count.supplement:
            facts["supplement"] = count.supplement
        if scoring.tn is not None:
            facts["tn"], facts["totals"] = scoring.tn, count.totals
        return facts

    def log(
        self,
        kind: str,
        actor: Thing | None,
        verb: str,
        target: Record | None = None,
        detail: str = "",
        *,
        audience: tuple[str, ...] | None = None,
        source: Thing | None = None,
        secret: Facts | None = None,
        facts: Facts | None = None,
        **more: Unpack[Facts],
    ) -> None:
        """Names go in as `actor` and `target`, never in the text, so that masks and hiding hold.

        Facts may be given one by one, or together as `facts`, which is quicker.
        """
        facts = facts | more if facts and more else facts or more
        self.look()
        # The entry is read by those who could see these things now, whatever the rest of the command does to them.
        actor, target, source = actor and actor.copy(), target and target.copy(), source and source.copy()
        self.entries.append(Entry(kind, actor, verb, target, detail, facts, audience, source, secret))

    def announce(self, kind: str, text: str, **facts: Unpack[Facts]) -> None:
        """Log a line that is about the whole table and has no actor."""
        self.log(kind, None, "", detail=text, **facts)

    def log_privately(self, kind: str, actor: Thing, verb: str, **facts: Unpack[Facts]) -> None:
        self.log(kind, actor, verb, audience=self.owners(actor), **facts)
