"""The words that a modifier's `when` and `unless` can match."""

from collections.abc import Iterable

from d6table_rules.catalog import entries
from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.catalog.rulebook import SECTIONS, Catalog, rulebook, suggestion
from d6table_rules.values.bounded import ATTRIBUTES

TAGS = (
    *("roll", "skill", "opposed", "attack", "melee", "ranged", "reaction", "shot-at", "point-blank", "initiative"),
    *("piloting", "multiple-actions", "heat-sight", "ignores-wounds"),
)
"""The tags that the rules put on rolls. `all_tags` adds those from the catalogue."""


def _modifiers(entry: object) -> tuple[Modifier, ...]:
    level_2 = getattr(entry, "level_2", None)
    return (*getattr(entry, "modifiers", ()), *(level_2.modifiers if level_2 else ()))


def tags_in(entry: object) -> list[str]:
    return [tag for each in _modifiers(entry) for tags in (*each.when, *each.unless) for tag in tags.split("+")]


def all_tags(catalog: Catalog) -> tuple[str, ...]:
    book = rulebook()
    suits: list[entries.Armor | entries.LandmateModel] = [*catalog.armor.values(), *catalog.landmates.values()]
    ownable = (*catalog.traits, *catalog.conditions, *catalog.implants, *catalog.gear, *catalog.ammunition)
    ownable += ("cyber-arm", "cyber-leg", "cyber-legs", "full-body", *(id for suit in suits for id in suit.fittings))
    return (
        *(*TAGS, *ATTRIBUTES, *catalog.skills, *catalog.situations),
        *(tag for skill in catalog.skills.values() for tag in skill.tags),
        *(tag for section in SECTIONS for entry in getattr(book, section).values() for tag in tags_in(entry)),
        *(f"has-{id}" for id in ownable),
    )


def misspelt(used: Iterable[str], tags: tuple[str, ...]) -> str | None:
    """A complaint about the first unknown tag, or None. Such a tag would silently never match."""
    for tag in used:
        base = tag.partition(":")[0]
        if base not in tags or tag != tag.lower() or " " in tag:
            return f"no roll has the tag {tag!r}.{suggestion(base, tags)}"
    return None
