"""The journal: the GM's notes, handouts and players' diaries.

Writing and showing lie outside undo, as chat does, so undoing a blow never costs anyone what they wrote meanwhile.
"""

import re
from typing import Annotated

from msgspec import Meta

from d6table_rules.engine.game import Game
from d6table_rules.engine.journal_projection import may_read
from d6table_rules.engine.rule import Args, query, rule
from d6table_rules.model.journal import JournalPage, PageText
from d6table_rules.model.records import GM, INVITE, Seat
from d6table_rules.values.bounded import Id, MaxPoints, Name, Ref, Value
from d6table_rules.values.limits import MAX_ITEMS, MAX_PAGES, PAGES_A_PLAYER, PAGES_FOR_PLAYERS
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound

PICTURE = re.compile(r"picture:([0-9a-f]{64})")
Seats = Annotated[tuple[Ref, ...], Meta(min_length=1, max_length=MAX_ITEMS)]


def find_page(game: Game, id: str) -> JournalPage:
    """One that the sender may not read is refused exactly like a missing one."""
    page = game.get(JournalPage, id)
    if not page or not may_read(game.viewer, page):
        raise NotFound("There is no such page in the journal. It may have been deleted.")
    return page


def _own_page(game: Game, id: str) -> JournalPage:
    page = find_page(game, id)
    if not game.viewer.among((page.writer,)):
        raise Forbidden("That page is not yours: only its writer and the GM may change or show it.")
    return page


def _pictures_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(PICTURE.findall(text)))


def _check_room(game: Game) -> None:
    writers = [page.writer for page in game.peek_all(JournalPage)]
    if len(writers) >= MAX_PAGES:
        raise Invalid(f"A journal holds at most {MAX_PAGES:,} pages. Delete some first.")
    if not game.is_gm and writers.count(game.seat.id) >= PAGES_A_PLAYER:
        raise Invalid(f"A player has at most {PAGES_A_PLAYER} pages. Delete some first.")
    if not game.is_gm and len(writers) - writers.count(GM) >= PAGES_FOR_PLAYERS:
        raise Forbidden("The room that is left in the journal is the GM's. Ask the GM to delete some pages.")


def new_page(game: Game, id: str | None, title: str, text: str) -> JournalPage:
    _check_room(game)
    id = game.new_id(JournalPage, id)
    return game.put(JournalPage(id=id, title=title, text=text, writer=game.seat.id, pictures=_pictures_in(text)))


class Write(Args, kw_only=True):
    id: Id | None = None
    """The page to rewrite. If there is none such, the GM makes it."""
    title: Name
    text: PageText
    """Markdown. An uploaded picture is `![what it shows](picture:ADDRESS)`."""
    revision: MaxPoints | None = None
    """Refuse unless the page is still at this revision, so that nobody's words are written over unseen."""


class PageWritten(Value):
    id: str
    revision: int


@rule("journal.write", "player", undo="passes")
def write(game: Game, args: Write) -> PageWritten:
    """Write a page that only its writer and the GM get, or rewrite one. Those who could read it still can."""
    if args.id is None or (game.is_gm and args.revision is None and not game.get(JournalPage, args.id)):
        page = new_page(game, args.id, args.title, args.text)
    elif ((page := _own_page(game, args.id)).title, page.text) != (args.title, args.text):
        if args.revision not in (None, page.revision):
            raise AgainstRules("That page has been changed since you began to edit it, so yours was not saved.")
        page.title, page.text, page.pictures = args.title, args.text, _pictures_in(args.text)
        page.revision += 1
    return PageWritten(page.id, page.revision)


class WithPage(Args, kw_only=True):
    page: Ref


class PageRead(Value):
    text: str
    revision: int


@query("journal.read", "anyone")
def read(game: Game, args: WithPage) -> PageRead:
    """A page's `text`. The state has it only if it is short."""
    page = find_page(game, args.page)
    return PageRead(page.text, page.revision)


class WithReaders(WithPage, kw_only=True):
    seats: Seats | None = None
    """Left out, it is everyone, spectators too."""


def _names(game: Game, seats: tuple[str, ...]) -> str:
    found = [game.get(Seat, id) for id in dict.fromkeys(seats)]
    if None in found or INVITE in seats:
        raise NotFound("One of those has no seat at this table.")
    return ", ".join(seat.name for seat in found if seat)


@rule("journal.show", "player", undo="passes")
def show(game: Game, args: WithReaders) -> None:
    """Open a page of one's own on these screens, or on all. It stays in their journals. The GM may show any page."""
    page = _own_page(game, args.page)
    if args.seats is None:
        page.public = True
        game.log("journal", None, f"shows everyone “{page.title}”", page=page.id)
    else:
        verb, audience = f"shows “{page.title}” to {_names(game, args.seats)}", (game.seat.id, *args.seats)
        page.readers = tuple(id for id in dict.fromkeys(page.readers + args.seats) if game.get(Seat, id))
        game.log("journal", None, verb, audience=audience, page=page.id, seats=args.seats)


@rule("journal.hide", "player", undo="passes")
def hide(game: Game, args: WithReaders) -> None:
    """Take a page back from these seats, or from all but its writer and the GM."""
    page = _own_page(game, args.page)
    if args.seats is None:
        page.public, page.readers = False, ()
    elif page.public:
        raise AgainstRules("Everyone has that page. Take it back from all, and show it again to some.")
    else:
        _names(game, args.seats)
        page.readers = tuple(id for id in page.readers if id not in args.seats)


@rule("journal.remove", "player", undo="passes")
def remove(game: Game, args: WithPage) -> None:
    """Delete a page, from every journal that has it."""
    page = _own_page(game, args.page)
    game.warn(f"This deletes “{page.title}” for good. Undo does not bring it back.")
    game.remove(page)
