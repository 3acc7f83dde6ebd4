"""Comparing what an earlier version stored with what is read from it now."""


def holds(now, then):
    """Whether all that was there is there still. Fields may have been added, at any depth."""
    if isinstance(then, dict):
        return isinstance(now, dict) and all(holds(now.get(key), then[key]) for key in then)
    if isinstance(then, list):
        return isinstance(now, list) and len(now) == len(then) and all(map(holds, now, then))
    return now == then
