"""Starts a worker. weft passes this text to the interpreter, and its sqlmesh package as the first line of input."""

import importlib
import importlib.util
import json
import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

# The project's code may print or read, so the conversation moves off the standard streams.
requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
sys.stdout = sys.stderr
sys.path[:] = [folder for folder in sys.path if folder]
sources: dict[str, str] = json.loads(requests.readline())


class Embedded:
    """Imports weft's package from memory, ahead of any SQLMesh that is installed."""

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if name not in sources:
            return None
        return importlib.util.spec_from_loader(name, self, is_package=name == "sqlmesh")  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(compile(sources[module.__name__], f"<weft>/{module.__name__}", "exec"), vars(module))


sys.meta_path.insert(0, Embedded())
importlib.import_module("sqlmesh._worker").serve(requests, replies)
