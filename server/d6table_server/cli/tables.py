"""`d6table table ...`. These work on the store, whether or not a server is running on it."""

import sys
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import typer

from d6table_server.cli import repair
from d6table_server.cli.common import (
    AsJson,
    Failure,
    File,
    StoreOption,
    TableName,
    TableNames,
    UrlOption,
    as_gm,
    id_of,
    ids_of,
    known_url,
    opened,
    print_json,
    print_links,
    reading,
    table_named,
)

if TYPE_CHECKING:
    from d6table_server.stores import Store
    from d6table_server.table.table import Table

app = typer.Typer(help="Create, list, rename, export, repair and delete tables.", no_args_is_help=True)
app.command()(repair.check)
app.command()(repair.repair)


def _show(store: "Store", table: "Table", url: str | None, *, as_json: bool) -> None:
    from d6table_server.hosting import keys_of

    if as_json:
        print_json({"table": table.listing.name} | keys_of(table))
    else:
        print_links(table, url or known_url(store))


@app.command()
def create(
    names: Annotated[list[str], typer.Argument(metavar="NAME...")],
    store: StoreOption = None,
    url: UrlOption = None,
    as_json: AsJson = False,
) -> None:
    """Make empty tables and print their links."""
    from d6table_server import hosting

    checked = list(map(hosting.checked_name, names))
    with opened(store, create=True) as opened_store:
        for table in hosting.create(opened_store, checked):
            _show(opened_store, table, url, as_json=as_json)


@app.command()
def rename(
    name: TableName, new_name: Annotated[str, typer.Argument(metavar="NAME")], store: StoreOption = None
) -> None:
    """Give a table another name. Its links stay as they are."""
    from d6table_server.hosting import checked_name

    with opened(store) as opened_store:
        opened_store.rename(id_of(opened_store, name), checked_name(new_name))


@app.command("list")
def list_tables(store: StoreOption = None, as_json: AsJson = False) -> None:
    """Print the tables' names."""
    with opened(store) as opened_store:
        for name in opened_store.names():
            if as_json:
                print_json({"table": name})
            else:
                print(name)


@app.command()
def links(
    names: TableNames = None,
    store: StoreOption = None,
    url: UrlOption = None,
    as_json: AsJson = False,
) -> None:
    """Print the links of some tables, or of all."""
    from d6table_server.table.table import Table

    with opened(store) as opened_store:
        for id in ids_of(opened_store, names).values():
            if table := Table.load(opened_store, id):
                _show(opened_store, table, url, as_json=as_json)


@app.command()
def delete(
    name: TableName,
    store: StoreOption = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Delete a table and its whole history, for good."""
    with opened(store) as opened_store:
        id = id_of(opened_store, name)
        try:
            yes = yes or typer.confirm(f"Delete {name!r} and its whole history?", err=True)
        except typer.Abort:
            yes = False
        if not yes:
            raise Failure("Nothing was deleted. Answer y, or pass --yes.")
        opened_store.delete(id)
    print(f"Deleted {name}.")


@app.command()
def content(name: TableName, file: File, store: StoreOption = None) -> None:
    """Load house content from a TOML file into a table."""
    with reading(file) as text:
        toml = text.read()
    with opened(store) as opened_store:
        print(f"Loaded {', '.join(as_gm(opened_store, name, 'content.load', toml=toml)['entries'])}.")


@app.command()
def export(
    name: TableName,
    store: StoreOption = None,
    public: Annotated[bool, typer.Option("--public", help="Only what spectators saw, for `d6table verify`.")] = False,
) -> None:
    """Write a table and its whole history to stdout, as JSON Lines. It holds the GM's secrets, but no keys."""
    from d6table_server.stores import Append, blobs
    from d6table_server.table.commands import exporting

    with opened(store) as opened_store:
        table = table_named(opened_store, name)
        id, seq, pages = table.listing.id, table.seq, range(0, table.seq, exporting.PAGE)
        with typer.progressbar(pages, label="Exporting", file=sys.stderr, hidden=not sys.stderr.isatty()) as progress:
            if public:
                pieces = exporting.public_export(opened_store, id, table.listing.name, seq, progress)
            else:
                blob = blobs.first(opened_store, id)
                opening = exporting.opening(table.listing.name, seq, exporting.all_records(table.state), blob)
                changes = (exporting.page(opened_store, id, after, seq) for after in progress)
                pieces = chain([opening], chain.from_iterable(changes), exporting.blob_lines(opened_store, id, blob))
            sys.stdout.buffer.writelines(map(str.encode, pieces))
        sys.stdout.flush()
        if opened_store.append([Append(table.listing, table.head, [])])[0] in ("deleted", "rolled-back"):
            raise Failure(exporting.INTERRUPTED)


@app.command("import")
def import_table(
    file: File,
    name: Annotated[str | None, typer.Option(help="A name for it, in place of the one in the file.")] = None,
    store: StoreOption = None,
    url: UrlOption = None,
    as_json: AsJson = False,
) -> None:
    """Restore an export as a new table, and print its links. If it fails, nothing is imported."""
    from d6table_server import hosting
    from d6table_server.table.importing import Importer

    with reading(file) as text:
        export = Importer(text)
        name = hosting.checked_name(name or export.name)
        with opened(store, create=True) as opened_store:
            if hosting.is_taken(opened_store, name):
                raise Failure(f"There is a table named {name!r} already. Give this one another with --name.")
            hidden = not sys.stderr.isatty()
            with typer.progressbar(length=export.seq, label="Importing", file=sys.stderr, hidden=hidden) as progress:
                table = hosting.restore(opened_store, export, name, progress.update)
            _show(opened_store, table, url, as_json=as_json)
