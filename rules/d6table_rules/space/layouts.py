"""The way in to a map's geometry. Importing this file does not import shapely or numpy."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from d6table_rules.model.map import Wall
from d6table_rules.space.caches import Cache

if TYPE_CHECKING:
    from d6table_rules.space.layout import Layout

# A weight is in segments, of about 1 kB each. The constant stands for what even an empty map holds.
_by_address: "Cache[tuple[object, Layout]]" = Cache(200_000, lambda entry: entry[1].segments + 300)


def layout(walls: Mapping[str, Wall]) -> "Layout":
    """The geometry of these walls, which must never be changed afterwards."""
    # The entry holds on to the walls, so no other object can take their address while it is cached.
    return (_by_address.get(id(walls)) or _by_address.put(id(walls), (walls, layout_like(walls))))[1]


def layout_like(walls: Mapping[str, Wall]) -> "Layout":
    """As `layout`, for a mapping that is put together anew each time, so its address is not worth remembering."""
    from d6table_rules.space.originals import layout_of

    return layout_of(walls)
