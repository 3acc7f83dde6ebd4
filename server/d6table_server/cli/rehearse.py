"""`d6table rehearse`. It only reads the store, so it works whether or not a server is running."""

import sys
from contextlib import closing
from typing import Annotated

import typer

from d6table_server.cli.common import (
    AsJson,
    Failure,
    StoreOption,
    TableName,
    encounter_id,
    id_among,
    opened,
    print_json,
    table_named,
)
from d6table_server.rehearsals.limits import LARGEST_SEED, MOST_FIGHTS

MOST_WORKERS = 256


def _cast_changes(given: list[str]) -> dict[str, int]:
    from d6table_rules.tactics.rehearsal_scene import MOST_OF_ONE

    counts, changes = [str(count) for count in range(MOST_OF_ONE + 1)], {}
    for each in given:
        who, _, count = each.rpartition("=")
        if not who or count not in counts:
            raise Failure(f"--cast takes a name and a count from 0 to {MOST_OF_ONE}, as in Sniper=0, not {each!r}.")
        changes[who] = int(count)
    return changes


def rehearse(
    name: TableName,
    encounter: Annotated[
        str | None, typer.Option(metavar="NAME", help="Play this scene against the party, not the live one.")
    ] = None,
    fights: Annotated[int, typer.Option(metavar="N", min=1, max=MOST_FIGHTS, help="How many to play.")] = 1000,
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=LARGEST_SEED, help="Repeats an earlier rehearsal exactly.")
    ] = None,
    cast: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=COUNT", help="Show before and after: 0 leaves someone out, and 2 adds a copy."),
    ] = None,
    sample: Annotated[bool, typer.Option("--sample", help="Also print the first fight, blow by blow.")] = False,
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MOST_WORKERS, help="Processes. [default: one for each core]")
    ] = None,
    store: StoreOption = None,
    as_json: AsJson = False,
) -> None:
    """Play a scene's fight many times, to learn its odds.

    The tactician plays both sides. The table is not changed.
    """
    import msgspec

    from d6table_rules.tactics.rehearsal import SampleLine
    from d6table_rules.tactics.rehearsal_report import RehearsalReport, Totals
    from d6table_rules.tactics.rehearsal_scene import Scene
    from d6table_server.cli.rehearsal_chart import report_lines, sample_lines
    from d6table_server.rehearsals.dice import new_seed
    from d6table_server.rehearsals.scenes import scene_of
    from d6table_server.rehearsals.workers import WorkerDied, Workers

    changes, chosen_seed = _cast_changes(cast or []), new_seed() if seed is None else seed
    with opened(store) as opened_store:
        table = table_named(opened_store, name)
        encounter = encounter_id(table, encounter)
        scene = unchanged = scene_of(table, encounter, {})
        if changes:
            names = {each.id: each.name for each in unchanged.cast}
            scene = scene_of(table, encounter, {id_among(names, who, "character"): changes[who] for who in changes})

    def play(scene: Scene, label: str) -> tuple[RehearsalReport, list[SampleLine]]:
        totals, lines, hidden = Totals(scene), list[SampleLine](), not sys.stderr.isatty()
        with (
            closing(Workers(scene, chosen_seed, fights, workers).fights()) as played,
            typer.progressbar(
                played, fights, label, file=sys.stderr, hidden=hidden, show_pos=True, show_eta=False
            ) as bar,
        ):
            for fight in bar:
                totals.add(fight)
                lines += fight.lines
        return totals.report(), lines

    try:
        before = play(unchanged, "Before")[0] if changes else None
        report, lines = play(scene, "After " if before else "Rehearsing")
    except WorkerDied as error:
        raise Failure(str(error)) from None
    if as_json:
        extras = {"seed": chosen_seed} | ({"before": before} if before else {}) | ({"sample": lines} if sample else {})
        print_json(msgspec.to_builtins(report) | msgspec.to_builtins(extras))
    else:
        print(*sample_lines(lines if sample else []), *report_lines(report, before, chosen_seed), sep="\n")
