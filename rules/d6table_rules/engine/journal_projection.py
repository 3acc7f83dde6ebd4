"""What a seat may know of the journal's pages and their pins."""

from binascii import a2b_base64

from d6table_rules.engine.map_projection import View
from d6table_rules.engine.state import Records
from d6table_rules.engine.viewer import Viewer
from d6table_rules.model.journal import JournalPage, Pin
from d6table_rules.model.map import Point
from d6table_rules.model.records import Map
from d6table_rules.model.sight import Fog, Ground, cell_of

SHORT_TEXT = 2_000
"""A longer text is left out of the state, to keep a welcome small. `journal.read` gives it."""


def may_read(viewer: Viewer, page: JournalPage) -> bool:
    return page.public or viewer.among((page.writer, *page.readers))


def page_view(viewer: Viewer, page: JournalPage) -> View | None:
    if not may_read(viewer, page):
        return None
    shown: View = {"id": page.id, "title": page.title, "writer": page.writer, "revision": page.revision}
    shown["public"] = page.public
    if len(page.text) <= SHORT_TEXT:
        shown["text"] = page.text
    if viewer.among((page.writer,)):
        shown["readers"] = list(page.readers)
    return shown


def pin_view(viewer: Viewer, pin: Pin, records: Records) -> View | None:
    """A player sees a pin only if they may read its page and the party has seen its place."""
    page, map = records.get(JournalPage, pin.id), records.get(Map, "map")
    if not page or not may_read(viewer, page):
        return None
    if map and pin.at and (not map.fog or _is_explored(pin.at, records) or viewer.is_gm()):
        return {"id": pin.id, "at": pin.at}
    return {"id": pin.id} if viewer.is_gm() else None


def _is_explored(point: Point, records: Records) -> bool:
    if not (fog := records.get(Fog, "fog")):
        return False
    block, bit = cell_of(point, fog.cell)
    ground = records.get(Ground, block)
    return bool(ground and int.from_bytes(a2b_base64(ground.cells), "big") & bit)
