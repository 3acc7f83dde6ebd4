"""JSON Merge Patch (RFC 7396): a nil removes a key, a map merges, and anything else replaces."""

from typing import Any


def diff(before: Any, after: Any) -> Any:
    """The patch from one value to another. For two maps it is empty if nothing differs."""
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return after
    patch = {key: diff(before.get(key), value) for key, value in after.items() if before.get(key) != value}
    return patch | dict.fromkeys(before.keys() - after.keys())


def apply(target: Any, patch: Any) -> Any:
    """The patched value. What the patch does not touch is shared with `target`, which is left as it was."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = apply(merged.get(key), value)
    return merged
