"""`d6table table ...`. These work on the store, whether or not a server is running on it."""

import sys
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import typer

from d6table_rules.values.limits import MAX_NAME
from d6table_server.cli import repair
from d6table_server.cli.common import (
    DEFAULT_HOST,
    DEFAULT_PORT,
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
    keys_of,
    opened,
    print_json,
    print_links,
    reading,
    table_named,
)

if TYPE_CHECKING:
    from d6table_server.stores import Store
    from d6table_server.table.table import Table

app = typer.Typer(help="Create, list, export, repair and delete tables, and print their links.", no_args_is_help=True)
app.command()(repair.check)
app.command()(repair.repair)


def _show(store: "Store", table: "Table", url: str | None, *, as_json: bool) -> None:
    if as_json:
        print_json({"table": table.listing.name} | keys_of(table))
    else:
        print_links(table, url or store.note("url") or f"http://{DEFAULT_HOST}:{DEFAULT_PORT}")


def _checked(name: str) -> str:
    if not name.strip() or len(name) > MAX_NAME or not name.isprintable():
        raise Failure(f"A table's name is 1 to {MAX_NAME} printable characters, which {name[:MAX_NAME]!r} is not.")
    return name.strip()


@app.command()
def create(
    names: Annotated[list[str], typer.Argument(metavar="NAME...")],
    store: StoreOption = None,
    url: UrlOption = None,
    as_json: AsJson = False,
) -> None:
    """Make empty tables and print their links."""
    from d6table_server.stores import Listing
    from d6table_server.table.table import Table

    tables = [Table(Listing.new(_checked(name))) for name in names]
    with opened(store, create=True) as opened_store:
        opened_store.create([(table.listing, 0, table.snapshot()) for table in tables])
        for table in tables:
            _show(opened_store, table, url, as_json=as_json)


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
    """Restore an export as a new table, all or nothing, and print its new links."""
    from d6table_server.stores import Listing
    from d6table_server.table.importing import Importer, stage_blobs, stage_changes
    from d6table_server.table.table import Table

    with reading(file) as text:
        export = Importer(text)
        table = Table(Listing.new(_checked(name or export.name)), export.state)
        with opened(store, create=True) as opened_store:
            if table.listing.name.casefold() in map(str.casefold, opened_store.names()):
                raise Failure(
                    f"There is a table named {table.listing.name!r} already. Give this one another with --name."
                )
            try:
                with typer.progressbar(
                    length=export.seq, label="Importing", file=sys.stderr, hidden=not sys.stderr.isatty()
                ) as progress:
                    for count in stage_changes(opened_store, table, export.changes()):
                        progress.update(count)
                stage_blobs(opened_store, table, export.blobs())
                table.rewind()
                opened_store.create([(table.listing, table.seq, table.snapshot())])
            except BaseException:
                opened_store.delete(table.listing.id)
                raise
            _show(opened_store, table, url, as_json=as_json)
