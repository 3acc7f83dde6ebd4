"""Whom a roll concerns, where it is made and what for. Only modules have a use for these."""

from collections.abc import Set
from typing import Annotated

from msgspec import Meta

from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.model.pending import Context
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import plain_id
from d6table_rules.values.refusal import AgainstRules

ForModules = Meta(extra_json_schema={"module": "any"})
InContext = Annotated[Context, ForModules]
CONTEXT_NAMED: Hook[[Context], None] = Hook()
"""The sender gave a context. A handler refuses a faction, place or purpose that does not exist."""


def checked(game: Game, context: Context | None) -> tuple[str, ...]:
    """Validate a context that the sender gave, and return its tags."""
    if not context:
        return ()
    if not game.modules:
        raise AgainstRules("A roll's context matters only to the campaign modules, and all are off at this table.")
    if context.target is not None:
        game.find(Character, context.target)
    CONTEXT_NAMED(game, context)
    return tags_of(context)


def tags_of(context: Context | None) -> tuple[str, ...]:
    if not context:
        return ()
    parts = {"target": context.target, "faction": context.faction, "place": plain_id(context.place or "")}
    return *context.purposes, *(tag for part, id in parts.items() if id for tag in (part, f"{part}={id}"))


def manner(*, opposed: bool = False, unseen: bool = False) -> list[str]:
    """Tags for a roll: `opposed` if it has no difficulty, and `unseen` if not everyone sees it."""
    return [tag for tag, holds in (("opposed", opposed), ("unseen", unseen)) if holds]


def named(tags: Set[str], part: str) -> str | None:
    """The `target`, `faction` or `place` among a roll's tags."""
    if part not in tags:
        return None
    return next(tag.partition("=")[2] for tag in tags if tag.startswith(f"{part}="))
