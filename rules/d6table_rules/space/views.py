"""What can be seen from one point, as a shape."""

from collections.abc import Sequence
from functools import cached_property
from threading import Lock

import numpy as np
import shapely

from d6table_rules.model.map import Point
from d6table_rules.space.boxes import Box
from d6table_rules.space.vectors import Bools, Floats, as_points, lines, segments, unit


class View:
    def __init__(self, viewer: Point, points: Floats) -> None:
        self.viewer, self.points = viewer, points
        self._outline = shapely.polygons(points)
        shapely.prepare(self._outline)
        # shapely lets go of the GIL, and a prepared geometry is not safe in two threads at once.
        self._lock = Lock()

    @cached_property
    def polygon(self) -> shapely.Geometry:
        outline = shapely.Polygon(self.points)
        return outline if outline.is_valid else shapely.make_valid(outline, method="structure", keep_collapsed=False)

    @cached_property
    def box(self) -> Box:
        return Box(*shapely.bounds(self._outline).tolist())

    def holds(self, points: Floats) -> Bools:
        with self._lock:
            return np.asarray(shapely.contains_xy(self._outline, points[..., 0], points[..., 1]))

    def may_show(self, bodies: Sequence[tuple[Point, float]]) -> list[bool]:
        """Given their places and widths, which bodies reach into the view, even if only by sticking through a wall."""
        if not bodies:
            return []
        places, widths = zip(*bodies, strict=True)
        centres = as_points(places)
        across = unit(centres - self.viewer)[:, ::-1] * (0.5, -0.5) * np.array(widths)[:, None]
        spans = lines(segments(centres - across, centres + across))
        with self._lock:
            found: list[bool] = np.asarray(shapely.intersects(self._outline, spans)).tolist()
        return found


def outline_meets(centimetres: Sequence[int], box: Box) -> bool:
    """For a view as it is stored: the x and y of each corner in turn."""
    return bool(shapely.intersects(shapely.polygons(as_points(centimetres) / 100), shapely.box(*box)))
