"""Loading a package's names on first use, from the imports that it shows to type checkers."""

import ast
import functools
import importlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any


def lazy_names(package: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A `__getattr__` and a `__dir__` for a package whose imports stand under `TYPE_CHECKING`."""
    module = sys.modules[package]

    @functools.cache
    def homes() -> dict[str, str]:
        tree = ast.parse(Path(str(module.__file__)).read_bytes())
        imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
        return {each.name: str(node.module) for node in imports for each in node.names}

    def load(name: str) -> Any:
        if name not in module.__all__:
            raise AttributeError(
                f"module {package!r} has no attribute {name!r}", name=name, obj=module
            )
        setattr(module, name, getattr(importlib.import_module(homes()[name]), name))
        return getattr(module, name)

    return load, lambda: sorted(module.__all__)
