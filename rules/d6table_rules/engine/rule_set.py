"""The ordered list of the files that declare rules and hook handlers. `registry.py` fills it.

Nothing depends on the order of imports: whatever needs an order sorts by `position`.
"""

import sys
from collections.abc import Iterable
from importlib import import_module
from pkgutil import walk_packages

Section = tuple[str, Iterable[str]]
"""A chapter of the command reference, and files that belong to it. A chapter may have several sections."""

CHAPTER_OF: dict[str, str] = {}
"""By the dotted name of each listed file, in the order of the list."""
_positions: dict[str, int] = {}
_declared: dict[str, str] = {}
"""The first thing that each file has declared, for the error if the file is not listed."""
_lists: dict[str, str] = {}
"""For each top-level package, the file that holds its list."""


class DeclarationError(TypeError):
    """A mistake in how a rule or a handler is declared. It is raised on import, and never reaches a player."""


def install(listed_in: str, package: str, sections: Iterable[Section]) -> None:
    """Add files of the package to the end of the list, and import them. `listed_in` is the caller's `__name__`."""
    files = [(f"{package}.{name}", chapter) for chapter, names in sections for name in names]
    for file, chapter in files:
        if file in _positions:
            raise DeclarationError(f"{file} is listed twice in {listed_in}. Remove one.")
        _positions[file], CHAPTER_OF[file] = len(_positions), chapter
    _lists[_top(package)] = listed_in
    for file, what in _declared.items():
        declare(file, what)
    for file, _ in files:
        import_module(file)


def declare(file: str, what: str) -> None:
    """Note that a file declares something. It is checked now if its package's list is installed, or else then."""
    _declared.setdefault(file, what)
    if _top(file) in _lists:
        position(file)


def position(file: str) -> int:
    if file not in _positions:
        raise DeclarationError(
            f"{file} declares {_declared[file]}, but is not in the rule set. "
            f"Add it to the list in {_lists.get(_top(file), 'd6table_rules.registry')}, "
            "at the place where its hook handlers should run."
        )
    return _positions[file]


def import_unlisted_files() -> None:
    """Import all of each package that has a list, so that a file of rules that nothing imports raises its error."""
    for package in _lists:
        for found in walk_packages(sys.modules[package].__path__, f"{package}."):
            if not found.name.endswith(".__main__"):
                import_module(found.name)


def _top(name: str) -> str:
    return name.partition(".")[0]
