"""The journal's pages belong to the table. Their pins belong to a scene, and go on and off stage with it."""

from typing import Annotated

from msgspec import Meta

from d6table_rules.model.map import Point
from d6table_rules.model.records import Record
from d6table_rules.values.bounded import Address, Name, Ref
from d6table_rules.values.limits import MAX_PAGE_TEXT

PageText = Annotated[str, Meta(max_length=MAX_PAGE_TEXT)]


class JournalPage(Record, kw_only=True):
    collection = "journal"
    title: Name
    text: PageText
    """Markdown."""
    writer: Ref
    revision: int = 1
    """It goes up whenever the title or the text changes."""
    readers: tuple[Ref, ...] = ()
    """The seats that it has been shown to."""
    public: bool = False
    """It has been shown to everyone, which includes those who join later."""
    pictures: tuple[Address, ...] = ()
    """Those in the text. They are repeated here so that the store can tell that they are in use."""


class Pin(Record, kw_only=True):
    """The page with this id is kept with the scene. A pin can outlast its page, and is then shown to nobody."""

    collection = "pins"
    at: Point | None = None
