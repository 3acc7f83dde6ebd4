"""Working out what can be seen from a point."""

import numpy as np

from d6table_rules.model.map import Point
from d6table_rules.space.drawing import Drawing
from d6table_rules.space.points import Size
from d6table_rules.space.rim import nearest, spans_of
from d6table_rules.space.vectors import Bools, Complexes, Floats, Ints, as_complex
from d6table_rules.space.views import View

FIRST_BATCH, MAX_BATCH = 240, 768
MAX_REFINEMENTS = 12


def sweep(drawing: Drawing, opaque: Bools, viewer: Point, size: Size) -> View:
    """The nearest segments are taken first. On most maps they hide all the rest, which then cost almost nothing."""
    origin, ends, (x, y, radius) = complex(*viewer), as_complex(drawing.ends), drawing.circles
    x, y = x - origin.real, y - origin.imag
    least = np.sqrt(x * x + y * y) - radius
    taken, waiting = _split(np.arange(len(ends)), least, batch := FIRST_BATCH)
    near, first = [taken], np.concatenate([_border(viewer, size), ends.take(taken[opaque[taken]], axis=0)])
    rim, ahead = nearest(spans_of(first.T.copy() - origin))
    while len(waiting := waiting[least[waiting] <= rim.depths.max()]):
        waiting = waiting[rim.may_hold(x[waiting], y[waiting], radius[waiting], least[waiting])]
        taken, waiting = _split(waiting, least[waiting], batch := min(batch * 2, MAX_BATCH))
        near.append(taken)
        if len(taken := taken[opaque[taken]]):
            rim, ahead = nearest(rim.spans, *ahead, spans_of(ends.take(taken, axis=0).T.copy() - origin))
    for _ in range(MAX_REFINEMENTS):
        if not ahead:
            break
        rim, ahead = nearest(rim.spans, *ahead)
    return View(viewer, size, rim, np.concatenate(near))


def _split(segments: Ints, distances: Floats, count: int) -> tuple[Ints, Ints]:
    """The nearest few, and the rest."""
    if len(segments) > count:
        segments = segments[distances.argpartition(count)]
    return segments[:count], segments[count:]


def _border(viewer: Point, size: Size) -> Complexes:
    """The map's edges, moved out if need be to have the viewer inside them."""
    (x, y), (width, height) = viewer, size
    left, top, right, bottom = min(0, x - 1e-3), min(0, y - 1e-3), max(width, x + 1e-3), max(height, y + 1e-3)
    a, b, c, d = complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)
    return np.array([(a, b), (b, c), (c, d), (d, a)])
