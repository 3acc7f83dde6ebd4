"""What a rule says happened. Who gets to read which part is decided in `engine/log_projection.py`."""

from typing import Any, Literal, TypedDict

from msgspec import Struct

from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.dice.draws import Draw
from d6table_rules.model.map import Point
from d6table_rules.model.records import Record, Thing
from d6table_rules.values.bounded import Status, WoundState


class Facts(TypedDict, total=False):
    draws: tuple[Draw, ...]
    """Where its faces come from. `shown` gives both."""
    faces: tuple[int, ...]
    scores: tuple[int, ...]
    regular: int
    """How many of the faces are regular dice. The rest are the Wild Die and what followed from it."""
    typed: bool
    supplement: int
    """How many of the last faces were rolled on the side, as a supplement."""
    tn: int
    """The target number, or 0 on an open test. With it come the dice's `totals`, and there is no Wild Die."""
    totals: tuple[int, ...]
    modifiers: tuple[Modifier, ...]
    successes: int
    complication: bool
    reaction: bool
    """The roll answers an attack."""
    difficulty: int
    effect: int
    outcome: str
    check: str
    """The id to spend Character Points on, while more may be spent."""
    roll: str
    """The id of the check that the entry is about, whether or not anything can still change it."""
    revision: int
    """With `roll`: how many times its result had been changed."""
    amount: int
    lost: int
    """Body Points or Hit Points."""
    wound_state: WoundState
    status: Status
    field: str
    before: Any
    after: Any
    undone: int
    said: str
    page: str
    """The page of the journal that is shown, to these `seats` or else to all."""
    seats: tuple[str, ...]
    point: Point
    """Where a blast went off."""
    reach: float
    weapon: str
    """What an attack was made with. Rehearsals read it, and no client is sent it."""
    aimed: Point
    """Where a grenade that scattered was thrown."""
    event: Literal["begins", "ends", "succeeds", "fails"]
    """What becomes of a fight, a game session or a mission."""
    down: bool
    """The blow leaves them unable to fight."""
    points: int
    """The Character Points that the GM gives everyone. What each character gets is private."""
    pay: int
    """A mission's, for the whole team."""


def shown(*draws: Draw) -> Facts:
    """The facts of a log entry that shows these draws. A roll of no dice is no draw."""
    drawn: tuple[Draw, ...] = ()
    faces: tuple[int, ...] = ()
    typed = False
    for draw in draws:
        if draw.faces or draw.less:
            drawn += (draw,)
            faces += draw.faces
            typed = typed or draw.source == "typed"
    return {"draws": drawn, "faces": faces, "typed": typed}


class Entry(Struct, gc=False):
    """It reads as a sentence: the actor's name, `verb`, the target's name, `detail`."""

    kind: str
    actor: Thing | None
    verb: str
    target: Record | None
    detail: str
    facts: Facts
    audience: tuple[str, ...] | None
    """The only seats besides the GM's that may see it."""
    source: Thing | None
    """Who did this to the actor."""
    secret: Facts | None
    """For the GM alone."""
    prompt: str | None = None
    """The prompt whose settling wrote it."""
    label: str | None = None
