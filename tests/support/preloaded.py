"""What every forked `d6table` starts with."""

import pkgutil
from importlib import import_module

import d6table_server
from d6table_server.table.schema import schema

# A forked process runs pytest's script again, as multiprocessing does with any main module.
import_module("pytest")
for module in pkgutil.walk_packages(d6table_server.__path__, "d6table_server."):
    import_module(module.name)
# It reads the rules' source, and remembers what it found.
schema()
