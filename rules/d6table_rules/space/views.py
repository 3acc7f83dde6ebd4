"""What can be seen from one point, as a shape."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely

from d6table_rules.model.map import Point
from d6table_rules.space.boxes import Box
from d6table_rules.space.rim import Rim
from d6table_rules.space.vectors import Bools, Floats, Ints, as_complex, as_points, preceding


class View:
    def __init__(self, viewer: Point, rim: Rim, near: Ints) -> None:
        self.viewer, self._rim = viewer, rim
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

    def may_show(self, bodies: Sequence[tuple[float, float, float]]) -> list[bool]:
        """Given the x, y and width of each, which may reach into the view, even if only by sticking through a wall."""
        x, y, width = (np.array(bodies) - (*self.viewer, 0)).T
        found: list[bool] = self._rim.may_hold(x, y, width / 2, np.hypot(x, y) - width / 2).tolist()
        return found


def outline_meets(centimetres: Sequence[int], box: Box) -> bool:
    """For a view as it is stored: the x and y of each corner in turn."""
    return bool(shapely.intersects(shapely.polygons(as_points(centimetres) / 100), shapely.box(*box)))
