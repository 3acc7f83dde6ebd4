"""What every forked `d6table` starts with: all that a process imports or works out only once."""

import gc
import io
import pkgutil
from contextlib import closing, redirect_stdout
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from websockets.datastructures import Headers
from websockets.http11 import Request

import d6table_server
from d6table_server.cli import app
from d6table_server.http.site import Site
from d6table_server.stores.sqlite import SqliteStore
from d6table_server.table.starter import create_starter
from d6table_server.table.table import Table

# A forked process runs pytest's script again, as multiprocessing does with any main module.
for name in ("pytest", "support.forking", "platformdirs", "uvloop"):
    import_module(name)
for module in pkgutil.walk_packages(d6table_server.__path__, "d6table_server."):
    import_module(module.name)

with redirect_stdout(io.StringIO()):
    app(["odds", "4D"], standalone_mode=False)
with TemporaryDirectory() as folder, closing(SqliteStore(Path(folder) / "store.db")) as store:
    Table.load(store, create_starter(store).id)
for path in ("/catalog.json", "/catalog-brief.json", "/schema.json"):
    Site().respond(Request(path, Headers()))

# A collection in a forked process would otherwise copy every page of this.
gc.freeze()
