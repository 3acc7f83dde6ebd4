"""The `d6table` command. Each subcommand imports what it needs when it runs, so that `roll` starts quickly."""

import io
import sys
from typing import Annotated

import typer

from d6table_server.cli import backups, characters, dice, maps, rehearse, server, tables, verify
from d6table_server.cli.common import Failure

app = typer.Typer(
    help="A live table for Appleseed D6 Legend.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(server.serve)
app.command("host")(server.host_link)
app.command()(dice.roll)
app.command()(dice.odds)
app.command()(verify.verify)
app.command()(rehearse.rehearse)
app.add_typer(tables.app, name="table")
app.add_typer(characters.app, name="character")
app.add_typer(maps.app, name="map")
app.add_typer(backups.app, name="backup")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"d6table {version('d6table')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    from d6table_rules.values.refusal import Refusal
    from d6table_server.stores import StoreError

    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows would otherwise get a code page that cannot hold every name.
        sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    try:
        app()
    except (Failure, Refusal, StoreError, OSError, UnicodeError) as error:
        # Drop any output that could not be written, or Python would fail on it again as it exits.
        sys.stdout = io.StringIO()
        print(f"d6table: {error}", file=sys.stderr)
        sys.exit(2)
