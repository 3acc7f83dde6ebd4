"""`d6table backup ...`: the dated copies of an SQLite store."""

from pathlib import Path
from typing import Annotated

import typer

from d6table_server.cli.common import AsJson, Failure, StoreOption, existing, is_redis, print_json, sqlite_path
from d6table_server.cli.revoking import access_to, give_access

app = typer.Typer(help="List, take and restore copies of an SQLite store.", no_args_is_help=True)

REASONS = {
    "session": "when a game session ended",
    "migration": "before an upgrade",
    "repair": "before a repair",
    "restore": "before a restore",
    "manual": "by hand",
}


def _path(store: str | None) -> Path:
    if is_redis(store):
        raise Failure("d6table keeps copies of SQLite stores only. On Redis, use `d6table table export`.")
    return sqlite_path(store)


@app.command("list")
def list_backups(store: StoreOption = None, as_json: AsJson = False) -> None:
    """Print the copies, newest first."""
    from d6table_server.stores.sqlite import backups

    found = backups.listed(path := _path(store))
    for taken, reason, file in found:
        size = file.stat().st_size
        if as_json:
            print_json({"backup": file.name, "taken": taken, "reason": reason, "bytes": size, "path": str(file)})
        else:
            when = f"{taken.astimezone():%a %d %b %Y %H:%M}"
            print(f"{file.name:<40}{when}{size / 1e6:9.1f} MB  {REASONS.get(reason, reason)}")
    if not found and not as_json:
        print(f"There are no copies of {existing(path)} yet. One is taken whenever a game session ends.")


@app.command()
def create(store: StoreOption = None) -> None:
    """Take a copy now, also while people play, and print its path."""
    from d6table_server.stores.sqlite import backups

    print(backups.take(existing(_path(store)), "manual"))


@app.command()
def restore(
    backup: Annotated[str, typer.Argument(metavar="BACKUP", help="A name from `backup list`, a path, or `latest`.")],
    store: StoreOption = None,
) -> None:
    """Put a copy back, with all its tables. Stop the server first. What it replaces is kept as another copy."""
    from d6table_server.stores.sqlite import backups

    found = backups.listed(path := _path(store))
    named = {each.path.name: each.path for each in found}
    # The copies taken before a repair or a restore are of a store that someone wanted to be rid of.
    if wanted := [each.path for each in found if each.reason not in ("repair", "restore")]:
        named["latest"] = wanted[0]
    if not (file := named.get(backup, Path(backup))).is_file():
        raise Failure(f"There is no backup {backup!r}. `d6table backup list` prints them.")
    if file.suffix == ".jsonl":
        raise Failure(f"{file} is one table's export. `d6table table import` restores that.")
    access = access_to(path) if path.exists() else None
    kept = backups.restore(path, file)
    links_stay_shut = access and give_access(path, access)
    print(f"Restored {file.name}.{f' The store as it was is kept as {kept}.' if kept else ''}")
    if not links_stay_shut:
        print("If any link was revoked or replaced after that copy was taken, it works again. Revoke it once more.")
