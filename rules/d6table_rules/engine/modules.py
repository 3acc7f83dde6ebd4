"""Optional modules, which the GM switches on table by table. The core knows them only through its hooks."""

import sys
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Annotated, Concatenate, ParamSpec, TypeVar

from d6table_rules.catalog.rulebook import look_up
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Gather, Hook
from d6table_rules.engine.panels import Block, for_seat
from d6table_rules.engine.prompts import holding_up, skip_all
from d6table_rules.engine.rule import (
    ANY_MODULE,
    COMMANDS,
    QUERIES,
    Args,
    Handler,
    OwnCharacter,
    Who,
    query,
    rule,
)
from d6table_rules.engine.rule_set import declare, position
from d6table_rules.model.records import Character, Modules
from d6table_rules.values.bounded import Ref, Value, offering
from d6table_rules.values.refusal import AgainstRules

P = ParamSpec("P")
R = TypeVar("R")
Panel = Callable[[Game, Character | None], Iterable[Block]]

MODULES: dict[str, "Module"] = {}
SWITCHED: Hook[[], None] = Hook()
"""A module has just gone on or off."""
COMMANDING: Hook[[str, Args], None] = Hook()
"""A module's command is about to run. A handler may refuse it."""
LISTS: Hook[[], dict[str, dict[str, str]]] = Hook()
"""Names by id, for the arguments whose schema says that it `offers` that list."""


class Module:
    """A campaign module. The one with the id `ANY_MODULE` holds what they share, and is on whenever any other is."""

    def __init__(self, id: str, name: str, text: str) -> None:
        self.id, self.name, self.text = id, name, text
        self.panels: Gather[[Character | None], Block] = Gather()
        self.file: str = sys._getframe(1).f_globals["__name__"]
        """The file that declares it, whose place in the rule set is the module's place in the list of modules."""
        declare(self.file, f"the campaign module {id}")
        MODULES[id] = self

    def is_on(self, on: tuple[str, ...]) -> bool:
        return bool(on) if self.id == ANY_MODULE else self.id in on

    def rule(self, op: str, who: Who, *, timeless: bool = False) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            @wraps(handler)
            def checked(game: Game, args: Args) -> Value | None:
                COMMANDING(game, op, args)
                return handler(game, args)

            rule(op, who, book=COMMANDS, module=self.id, timeless=timeless)(checked)
            return handler

        return register

    def query(self, op: str, who: Who) -> Callable[[Handler], Handler]:
        return rule(op, who, book=QUERIES, module=self.id)

    def on(self, hook: Hook[P, R]) -> Callable[[Callable[Concatenate[Game, P], R]], Callable[Concatenate[Game, P], R]]:
        return lambda handler: hook.add(handler, self.is_on)

    def panel(self, draw: Panel) -> Panel:
        """Add blocks to the module's panel. `draw` is given a character only if the asker owns them."""
        return self.panels.add(draw)


class Switch(Args, kw_only=True):
    module: Annotated[Ref, offering("modules")]
    on: bool = True


@rule("module.set", "gm", timeless=True)
def switch(game: Game, args: Switch) -> None:
    """Switch a module on or off. Off, its commands are refused and its effects wait, and nothing is lost."""
    module = look_up({id: each for id, each in MODULES.items() if id != ANY_MODULE}, args.module, "module")
    word = "on" if args.on else "off"
    if module.is_on(game.modules) == args.on:
        raise AgainstRules(f"The module {module.name} is {word} already.")
    if not args.on and holding_up(game):
        game.warn("Open prompts are skipped.")
    game.log("module", None, f"switches {word} the module {module.name}")
    if not args.on:
        skip_all(game)
    game.modules = game.put(Modules(on=tuple(sorted({*game.modules} ^ {module.id})))).on
    SWITCHED(game)


class ModuleSummary(Value):
    id: str
    name: str
    text: str
    on: bool


class ModuleList(Value):
    modules: list[ModuleSummary]
    lists: dict[str, dict[str, str]]
    """For each list that an argument offers, the names of its entries by id."""


@query("modules", "anyone")
def modules(game: Game, args: Args) -> ModuleList:
    """Every module with whether it is `on`, and the `lists` that arguments offer. `any` is what they all share."""
    ordered = sorted(MODULES.values(), key=lambda each: position(each.file))
    lists = {"modules": {each.id: each.name for each in ordered if each.id != ANY_MODULE}}
    for some in LISTS(game):
        for name, entries in some.items():
            lists[name] = lists.get(name, {}) | entries
    return ModuleList(
        [ModuleSummary(each.id, each.name, each.text, each.is_on(game.modules)) for each in ordered], lists
    )


class Show(Args, kw_only=True):
    module: Ref
    character: OwnCharacter | None = None


class ModulePanel(Value):
    blocks: list[Block]


@query("module.panel", "anyone")
def panel(game: Game, args: Show) -> ModulePanel:
    """A module as the sender may see it, in `blocks` to draw: for the table, and for one of their characters."""
    module = look_up(MODULES, args.module, "module")
    if not module.is_on(game.modules):
        raise AgainstRules(f"The module {module.name} is off at this table.")
    character = None if args.character is None else game.find(Character, args.character)
    return ModulePanel([for_seat(game, block) for block in module.panels.all(game, character)])
