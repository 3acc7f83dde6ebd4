"""What can be seen from one point, as a shape."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress

import numpy as np
import shapely

from d6table_rules.model.map import Point
from d6table_rules.space.boxes import Box
from d6table_rules.space.points import Size
from d6table_rules.space.rim import Rim
from d6table_rules.space.vectors import Bools, Floats, Ints, as_complex, as_points, preceding

Body = tuple[Point, float]
"""A centre and a width."""


class View:
    def __init__(self, viewer: Point, size: Size, rim: Rim, near: Ints) -> None:
        self.viewer, self._size, self._rim = viewer, size, rim
        self.near = near
        """The drawing's segments that may be in view."""
        ring = (rim.rays * rim.depths).T.ravel()
        ring = ring[abs(ring - preceding(ring)) > 1e-5] + complex(*viewer)
        self.points: Floats = ring.view(np.float64).reshape(-1, 2)
        """Its outline."""

    @cached_property
    def polygon(self) -> shapely.Geometry:
        outline = shapely.Polygon(self.points)
        return outline if outline.is_valid else shapely.make_valid(outline, method="structure", keep_collapsed=False)

    def holds(self, points: Floats) -> Bools:
        return self._rim.holds(as_complex(points) - complex(*self.viewer))

    def parts_inside(self, ends: Floats, margin: float) -> tuple[Ints, Floats, Floats]:
        return self._rim.parts_inside(as_complex(ends).T.copy() - complex(*self.viewer), margin)

    def hides(self, bodies: Sequence[Body]) -> set[Body]:
        """Those that surely do not reach into the view, not even by sticking through a wall.

        The view ends at the map's edge, so it cannot tell for a body that reaches over that.
        """
        x, y, width = np.array([each for (x, y), width in bodies for each in (x, y, width)]).reshape(-1, 3).T
        radius, (right, bottom) = width / 2, self._size
        on_the_map = np.minimum(np.minimum(x, right - x), np.minimum(y, bottom - y)) >= radius
        x, y = x - self.viewer[0], y - self.viewer[1]
        return set(compress(bodies, (on_the_map & ~self._rim.may_hold(x, y, radius, np.hypot(x, y) - radius)).tolist()))


def outline_meets(centimetres: Sequence[int], box: Box) -> bool:
    """For a view as it is stored: the x and y of each corner in turn."""
    return bool(shapely.intersects(shapely.polygons(as_points(centimetres) / 100), shapely.box(*box)))
