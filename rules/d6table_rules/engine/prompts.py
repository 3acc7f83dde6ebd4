"""Questions the table waits on. The GM can answer or skip any of them, so nobody can stall a game."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook, Registry
from d6table_rules.engine.rule import COMMANDS, Args, perform, rule
from d6table_rules.model.pending import Pending
from d6table_rules.model.records import Character, Choice, Prompt
from d6table_rules.values.bounded import DiceCount, Faces, Ref
from d6table_rules.values.refusal import AgainstRules, Invalid, NotFound


class Answer(Args, kw_only=True):
    prompt: Ref
    choice: Ref
    faces: Faces | None = None
    chi: bool = False
    lucky: bool = False
    actions: DiceCount | None = None
    """With a first reaction: how many actions to declare for the round, this one included."""


class Skip(Args, kw_only=True):
    prompt: Ref


Resume = Callable[[Game, Character, Any, Answer | None], None]
"""Takes up the pending business. With no answer, it does what an NPC would."""

RESUMES: Registry[Resume] = Registry()
on_answer = RESUMES.under
VITAL: Hook[[Prompt], bool] = Hook()
"""Whether a character's life hangs on the answer."""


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
    """Settle what holds up play, and whatever follows from it, as an NPC would."""
    refuse_if_vital(game, holding_up(game, involving))
    while waiting := [each for each in holding_up(game, involving) if not is_vital(game, each)]:
        close(game, waiting[0], None)


def is_vital(game: Game, prompt: Prompt) -> bool:
    return any(VITAL(game, prompt))


def refuse_if_vital(game: Game, prompts: Iterable[Prompt]) -> None:
    """A prompt that a life hangs on is never settled in passing: only by its answer, or by skipping that very one."""
    for prompt in prompts:
        if is_vital(game, prompt) and (character := game.get(Character, prompt.character)):
            whose = f"{game.name(character)}'s" if game.sees(character) else "A"
            raise AgainstRules(f"{whose} life hangs on an open prompt. It must be answered or skipped first.")


def holding_up(game: Game, involving: str | None = None) -> list[Prompt]:
    """A roll the GM has asked for can wait as long as it likes. Every other prompt is part of something unfinished."""
    return [
        each
        for each in game.all(Prompt)
        if each.kind != "request" and involving in (None, each.character, each.against)
    ]


def _open_prompt(game: Game, id: str) -> Prompt:
    prompt = game.get(Prompt, id)
    character = game.get(Character, prompt.character) if prompt else None
    if not prompt or not character or not game.sees(character):
        raise NotFound("There is no open prompt like that. It may have been answered already.")
    game.own(Character, character.id)
    return prompt


def close(game: Game, prompt: Prompt, answer: Answer | None) -> None:
    game.remove(prompt)
    if character := game.get(Character, prompt.character):
        logged = len(game.entries)
        RESUMES[prompt.kind](game, character, prompt.pending, answer)
        for entry in game.entries[logged:]:
            entry.prompt = entry.prompt or prompt.id


@rule("prompt.answer", "owner", timeless=True)
def answer(game: Game, args: Answer) -> None:
    """Answer a prompt with one of its choices."""
    prompt = _open_prompt(game, args.prompt)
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
    close(game, _open_prompt(game, args.prompt), None)
