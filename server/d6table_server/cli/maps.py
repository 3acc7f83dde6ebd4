"""`d6table map ...`. These work on the store, whether or not a server is running on it."""

import sys
from typing import Annotated

import typer

from d6table_rules.values.limits import MAX_MAP_METRES
from d6table_server.cli.common import (
    AsJson,
    Failure,
    File,
    StoreOption,
    TableName,
    as_gm,
    encounter_id,
    opened,
    print_json,
    table_named,
)

app = typer.Typer(help="Load maps from files.", no_args_is_help=True)


@app.command("import")
def import_map(
    name: TableName,
    file: File,
    metres_per_cell: Annotated[
        float, typer.Option(metavar="METRES", help="A plain picture is taken to have 100 pixels a cell.")
    ] = 1.5,
    width: Annotated[float | None, typer.Option(metavar="METRES", help="How wide a plain picture is.")] = None,
    encounter: Annotated[str | None, typer.Option(metavar="NAME", help="Load it backstage, into this scene.")] = None,
    store: StoreOption = None,
    as_json: AsJson = False,
) -> None:
    """Load a picture (PNG, WebP, JPEG) or a Universal VTT file as the table's map. Undo takes it back."""
    from d6table_server.pictures.limits import check_file_size
    from d6table_server.pictures.reading import Reader
    from d6table_server.pictures.reports import Job
    from d6table_server.pictures.storing import stored_args

    for option, metres in (("--metres-per-cell", metres_per_cell), ("--width", width)):
        if metres is not None and not 0 < metres <= MAX_MAP_METRES:
            raise Failure(f"{option} must be more than 0 and at most {MAX_MAP_METRES:,}, not {metres:g}.")
    with opened(store) as opened_store:
        table = table_named(opened_store, name)
        encounter = encounter_id(table, encounter)
        try:
            source = file.open("rb")
        except OSError as error:
            raise Failure(f"Cannot read {file}: {error.strerror}.") from None
        with (
            source,
            typer.progressbar(length=100, label="Reading", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar,
        ):
            check_file_size(file.stat().st_size)
            reader = Reader(source, Job("map", metres_per_cell, width))
            contents, tiles = reader.result(lambda done, of: bar.update(100 * done // of - bar.pos))
        args = stored_args(opened_store, table.listing, "map", contents, tiles)
        result = as_gm(opened_store, name, "map.import", **args, encounter=encounter)
    if as_json:
        print_json(result | {"note": contents.note})
        return
    counts = "".join(f", {count:,} {kind}{'s' * (count != 1)}" for kind, count in _named(result["walls"]))
    print(f"Loaded a map of {result['width']:g} by {result['height']:g} m{counts}.")
    if contents.note:
        print(contents.note)


def _named(walls: dict[str, int]) -> list[tuple[str, int]]:
    return [({"low": "low wall"}.get(kind, kind.replace("-", " ")), count) for kind, count in walls.items()]
