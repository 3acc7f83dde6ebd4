"""`d6table character ...`: moving a character between tables."""

import sys
from typing import Annotated

import typer

from d6table_server.cli.common import File, StoreOption, TableName, as_gm, id_among, opened, reading, table_named

app = typer.Typer(help="Move characters between tables as JSON files.", no_args_is_help=True)


@app.command()
def export(
    table: TableName,
    character: Annotated[str, typer.Argument(metavar="CHARACTER", help="A name or an id.")],
    store: StoreOption = None,
) -> None:
    """Write a character to stdout."""
    from d6table_rules.model.records import Character

    with opened(store) as opened_store:
        state = table_named(opened_store, table).state
        id = id_among({each.id: each.name for each in state.all(Character)}, character, "character")
        sys.stdout.buffer.write(as_gm(opened_store, table, "character.export", character=id)["json"].encode())


@app.command("import")
def import_character(table: TableName, file: File, store: StoreOption = None) -> None:
    """Add a character from a file to a table, for a player to take."""
    with reading(file) as text:
        json = text.read()
    with opened(store) as opened_store:
        print(f"Imported as {as_gm(opened_store, table, 'character.import', json=json)['id']}.")
