"""Dice at the command line, with no table."""

import re
from typing import Annotated

import typer

from d6table_server.cli.common import AsJson, Failure, print_json

Pool = Annotated[str, typer.Argument(metavar="DICE", help="A pool such as 4D.")]
Boosts = Annotated[int, typer.Option(min=0, max=100, help="Rolls of the Wild Die that go again on a 5.")]
TargetNumber = Annotated[
    int | None, typer.Option("--tn", min=2, max=100, help="Roll target-number dice: no Wild Die, and sixes add up.")
]
DIFFICULTIES = (
    "Very Easy",
    "Easy",
    "Moderate",
    "Difficult",
    "Very Difficult",
    "Extremely Difficult",
    "Heroic",
    "Unearthly",
    "Legendary",
    "Impossible",
)


def _faces(text: str) -> list[int]:
    faces = re.findall(r"[^\s,;]+", text)
    if wrong := [face for face in faces if face not in set("123456")]:
        raise Failure(f"{wrong[0]!r} is not a face. Give numbers from 1 to 6, as in --faces 2,5,3,6,1.")
    return [int(face) for face in faces]


def _no_boosts(boosts: int) -> None:
    if boosts:
        raise Failure("Target-number dice have no Wild Die, so --tn takes no --boosts.")


def _print_test(chains: tuple[tuple[int, ...], ...], tn: int, difficulty: int | None, *, as_json: bool) -> None:
    from d6table_rules.dice.check import verdict
    from d6table_rules.dice.targets import is_botch, reaching

    totals, successes, botch = list(map(sum, chains)), reaching(chains, tn), is_botch(chains)
    if as_json:
        against = {} if difficulty is None else {"difficulty": difficulty, "effect": successes - difficulty}
        faces = [face for chain in chains for face in chain]
        print_json(
            {"faces": faces, "totals": totals, "tn": tn, "successes": successes, "botch": botch, "complication": botch}
            | against
        )
        return
    print(f"{len(chains)}D at TN {tn}: {' '.join(map(str, totals))}")
    print(verdict(successes, difficulty) + (", a botch" if botch else ""))


def roll(
    dice: Pool,
    difficulty: Annotated[int | None, typer.Option(min=1, max=100, help="The successes needed.")] = None,
    boosts: Boosts = 0,
    faces: Annotated[
        str | None,
        typer.Option(help="Real dice: the regular ones, the Wild Die, then its rerolls. With --tn, die by die."),
    ] = None,
    tn: TargetNumber = None,
    as_json: AsJson = False,
) -> None:
    """Make a check, or with --tn a success test."""
    from d6table_rules.dice.check import roll_check, verdict
    from d6table_rules.dice.codes import pool_code
    from d6table_rules.dice.sources import TypedDice
    from d6table_rules.dice.targets import roll_chains
    from d6table_server.fair_dice.dice_streams import Stream

    pool, typed = pool_code(dice), None if faces is None else TypedDice(_faces(faces))
    if tn:
        _no_boosts(boosts)
        chains = roll_chains(typed or Stream(0), pool)
        if typed:
            typed.finish()
        _print_test(chains, tn, difficulty, as_json=as_json)
        return
    check = roll_check(typed or Stream(0), pool, boosts)
    if typed:
        typed.finish()
    if as_json:
        against = {} if difficulty is None else {"difficulty": difficulty, "effect": check.successes - difficulty}
        print_json({"faces": check.faces, "successes": check.successes, "complication": check.complication} | against)
        return
    regular, wild = (" ".join(map(str, some)) for some in (check.faces[: check.regular], check.faces[check.regular :]))
    effect = "" if difficulty is None else f" (Effect Value {check.successes - difficulty})"
    print(f"{pool}D: {regular}{', ' * bool(regular)}Wild Die {wild}")
    print(f"{verdict(check.successes, difficulty, check.complication)}{effect}")


def odds(dice: Pool, boosts: Boosts = 0, tn: TargetNumber = None, as_json: AsJson = False) -> None:
    """Print a pool's exact chance at each difficulty.

    With --tn, it is the chance of each number of successes.
    """
    from d6table_rules.dice import targets
    from d6table_rules.dice.codes import pool_code
    from d6table_rules.dice.odds import complication, successes, table

    pool = pool_code(dice)
    if tn:
        _no_boosts(boosts)
        chances = table(targets.successes(pool, tn), targets.botch(pool))
        chances["botch"] = chances["complication"]
    else:
        chances = table(successes(pool, boosts), complication(pool))
    if as_json:
        print_json(chances)
        return
    names = ["or more successes"] * min(pool, len(DIFFICULTIES)) if tn else DIFFICULTIES
    for name, (count, chance) in zip(names, chances["at_least"].items(), strict=False):
        print(f"{count:>2}  {name:<20}{chance:>8.2%}  {'#' * round(chance * 30)}".rstrip())
    print(f"    {'Botch' if tn else 'Complication':<20}{chances['complication']:>8.2%}")
