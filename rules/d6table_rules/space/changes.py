"""Telling what differs between two sets of walls or zones."""

from collections.abc import Mapping
from itertools import compress, filterfalse
from operator import ne


def changed_ids(before: Mapping[str, object], after: Mapping[str, object]) -> list[str]:
    """Those that are new, gone or different. The rest are skipped without a loop in Python."""
    if before is after:
        return []
    changed = list(compress(after, map(ne, map(before.get, after), after.values())))
    if len(before) + sum(id not in before for id in changed) == len(after):
        return changed
    return changed + list(filterfalse(after.__contains__, before))
