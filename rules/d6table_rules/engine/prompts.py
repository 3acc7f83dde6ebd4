"""Prompts: questions to a player that play waits on. The GM can answer or skip any, so nobody can stall a game."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, Generic, TypeVar

from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook, Registry
from d6table_rules.engine.rule import COMMANDS, Args, Owned, perform, rule
from d6table_rules.model.pending import Pending, StoredCheck
from d6table_rules.model.records import Character, Choice, Prompt
from d6table_rules.values.bounded import DiceCount, Faces, Ref
from d6table_rules.values.refusal import AgainstRules, Invalid, NotFound


def _own_prompt(game: Game, id: str) -> Prompt:
    """The open prompt with this id, if it is for one of the sender's characters."""
    prompt = game.get(Prompt, id)
    character = game.get(Character, prompt.character) if prompt else None
    if not prompt or not character or not game.sees(character):
        raise NotFound("There is no open prompt like that. It may have been answered already.")
    game.own(Character, character.id)
    return prompt


OwnPrompt = Annotated[Ref, Owned(_own_prompt)]


class Answer(Args, kw_only=True):
    prompt: OwnPrompt
    choice: Ref
    faces: Faces | None = None
    chi: bool = False
    lucky: bool = False
    actions: DiceCount | None = None
    """With a first reaction: how many actions to declare for the round, this one included."""


class Skip(Args, kw_only=True):
    prompt: OwnPrompt


P = TypeVar("P", bound=Pending)
AnswerHandler = Callable[[Game, Character, P, Answer | None], None]
"""Continues what a prompt interrupted. The answer is None if the prompt was skipped: then it does what an NPC would."""
PlainAnswerHandler = Callable[[Game, Character, Answer | None], None]

ANSWER_HANDLERS: Registry[AnswerHandler[Any]] = Registry()
on_answer = ANSWER_HANDLERS.under
VITAL: Hook[[Prompt], bool] = Hook()
"""Whether a character's life depends on the answer."""
SETTLED: Hook[[], None] = Hook()
"""At the end of a command that may have closed a prompt, for whatever was waiting on it."""


class PromptKind(Generic[P]):
    """A kind of prompt, and the type of what it keeps while it waits for an answer.

    SOAK = PromptKind("soak", Blow)

    @SOAK.on_answer
    def _soak(game: Game, character: Character, blow: Blow, answer: Answer | None) -> None: ...

    SOAK.ask(game, character, "12 damage is about to get through.", choices, blow)
    """

    def __init__(self, name: str, pending: type[P]) -> None:
        self.name = name
        """Stored and sent as the prompt's `kind`."""
        self._pending = pending

    def on_answer(self, handler: AnswerHandler[P]) -> AnswerHandler[P]:
        ANSWER_HANDLERS[self.name] = handler
        return handler

    def ask(
        self,
        game: Game,
        character: Character,
        text: str,
        choices: Sequence[Choice],
        pending: P,
        against: str | None = None,
    ) -> None:
        """`against` is the id of the other party, such as the attacker."""
        assert self.name in ANSWER_HANDLERS, f"Prompts of the kind {self.name} have no handler."
        ask(game, self.name, character, text, choices, pending, against)

    def matches(self, prompt: Prompt) -> bool:
        return prompt.kind == self.name

    def pending_in(self, prompt: Prompt) -> P | None:
        """What the prompt keeps, or None if it is of another kind."""
        return prompt.pending if self.matches(prompt) and isinstance(prompt.pending, self._pending) else None


class PlainPromptKind:
    """A kind of prompt that keeps nothing while it waits."""

    def __init__(self, name: str, *, stored_as: str | None = None) -> None:
        self._kind = PromptKind(name, StoredCheck)
        # The stored format gives every prompt something pending, so these hold an empty check.
        self._placeholder = StoredCheck(stored_as or name, 0)

    def on_answer(self, handler: PlainAnswerHandler) -> PlainAnswerHandler:
        self._kind.on_answer(lambda game, character, _, answer: handler(game, character, answer))
        return handler

    def ask(self, game: Game, character: Character, text: str, choices: Sequence[Choice]) -> None:
        self._kind.ask(game, character, text, choices, self._placeholder)

    def matches(self, prompt: Prompt) -> bool:
        return self._kind.matches(prompt)


def has_player(character: Character) -> bool:
    return bool(character.owners) and not character.npc


def ask(
    game: Game,
    kind: str,
    character: Character,
    text: str,
    choices: Sequence[Choice],
    pending: Pending,
    against: str | None = None,
) -> None:
    id = game.new_id(Prompt)
    game.put(
        Prompt(
            id=id,
            kind=kind,
            character=character.id,
            against=against,
            text=text,
            choices=tuple(choices),
            pending=pending,
        )
    )


def skip_all(game: Game, involving: str | None = None) -> None:
    """Skip every prompt that holds up play, and any that skipping them opens."""
    refuse_if_vital(game, holding_up(game, involving))
    while waiting := [each for each in holding_up(game, involving) if not is_vital(game, each)]:
        close(game, waiting[0], None)


def is_vital(game: Game, prompt: Prompt) -> bool:
    return any(VITAL(game, prompt))


def refuse_if_vital(game: Game, prompts: Iterable[Prompt]) -> None:
    """A prompt that a life depends on must be answered or skipped itself, never as a side effect of a command."""
    for prompt in prompts:
        if is_vital(game, prompt) and (character := game.get(Character, prompt.character)):
            whose = f"{game.name(character)}'s" if game.sees(character) else "A"
            raise AgainstRules(f"{whose} life hangs on an open prompt. It must be answered or skipped first.")


def holding_up(game: Game, involving: str | None = None) -> list[Prompt]:
    """The prompts that interrupt an unfinished action, which is all but the GM's requests for a roll."""
    prompts = game.all(Prompt)
    return prompts and [
        each for each in prompts if each.kind != "request" and involving in (None, each.character, each.against)
    ]


def close(game: Game, prompt: Prompt, answer: Answer | None) -> None:
    """Remove the prompt and run its handler. With no answer, it is skipped."""
    game.remove(prompt)
    if character := game.get(Character, prompt.character):
        logged = len(game.entries)
        ANSWER_HANDLERS[prompt.kind](game, character, prompt.pending, answer)
        for entry in game.entries[logged:]:
            entry.prompt = entry.prompt or prompt.id


@rule("prompt.answer", "owner", timeless=True)
def answer(game: Game, args: Answer) -> None:
    """Answer a prompt with one of its choices."""
    prompt = _own_prompt(game, args.prompt)
    choices = {choice.id: choice for choice in prompt.choices}
    if args.choice not in choices:
        offered = "; ".join(choice.text for choice in prompt.choices)
        raise Invalid(f"That is not one of this prompt's choices: {offered}.")
    if not (op := choices[args.choice].op):
        close(game, prompt, args)
        return
    given: dict[str, Any] = {"character": prompt.character, **choices[args.choice].args}
    if "prompt" in COMMANDS[op].args.__struct_fields__:
        given["prompt"] = prompt.id
    if args.faces is not None:
        given["faces"] = args.faces
    perform(game, op, given)


@rule("prompt.skip", "owner", timeless=True)
def skip(game: Game, args: Skip) -> None:
    """Settle a prompt as an NPC would: react if that helps on average, and spend nothing."""
    close(game, _own_prompt(game, args.prompt), None)
