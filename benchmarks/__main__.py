"""Print one table of measurements: `python -m benchmarks [NAME ...]`."""

import argparse
import importlib
import inspect
import itertools
import os
import pkgutil
import platform
import textwrap
from collections.abc import Callable, Iterator

import llvmlite.binding as llvm
import numba

import benchmarks
from benchmarks.measuring import Row

Benchmark = Callable[[], Iterator[Row]]

DEFAULT = ["engine.speed", "engine.threads", "peers.decisions", "startup"]
WIDTHS = (40, 24, 12)  # with the gaps, 80


def discover() -> dict[str, Benchmark]:
    """Every public function here that is declared to yield rows, as `module.function`."""
    found = {}
    for each in pkgutil.iter_modules(benchmarks.__path__):
        if not each.name.startswith("_"):
            module = importlib.import_module(f"benchmarks.{each.name}")
            for name, value in vars(module).items():
                is_own = inspect.isfunction(value) and value.__module__ == module.__name__
                if is_own and name[0] != "_" and _yields_rows(value):
                    found[f"{each.name}.{name}"] = value
    return found


def _yields_rows(function: Callable[..., object]) -> bool:
    signature = inspect.signature(function)
    needs_arguments = any(each.default is each.empty for each in signature.parameters.values())
    return signature.return_annotation == Iterator[Row] and not needs_arguments


def select(name: str, known: list[str]) -> list[str]:
    """The benchmarks that a name stands for: a module's, a function's, or `all`."""
    return [each for each in known if name in ("all", each, *each.split("."))]


def lines(row: Row) -> str:
    """A row as text, with long cells folded."""
    cells = [textwrap.wrap(cell, width) for cell, width in zip(row, WIDTHS, strict=True)]
    folded = itertools.zip_longest(*cells, fillvalue="")
    return "\n".join("  ".join(map(str.ljust, parts, WIDTHS)).rstrip() for parts in folded)


def machine() -> str:
    """What the figures were measured on."""
    features = llvm.get_host_cpu_features()
    widths = {"avx512f": "AVX-512", "avx2": "AVX2", "neon": "NEON"}
    vectors = next((name for key, name in widths.items() if features.get(key)), "narrow vectors")
    host = f"{llvm.get_host_cpu_name()} with {vectors}, {os.cpu_count()} cores"
    target = f", compiling for {numba.config.CPU_NAME}" if numba.config.CPU_NAME else ""
    return f"{host}{target}; Python {platform.python_version()}, numba {numba.__version__}"


def _first_line(function: Benchmark) -> str:
    return (function.__doc__ or "").partition("\n")[0]


def main(arguments: list[str] | None = None) -> None:
    """Run the benchmarks named, and print each row as it comes."""
    known = discover()
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        epilog="\n".join(f"{name}\n    {_first_line(each)}" for name, each in known.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    meaning = f"one of those below, either half of one, or all (default: {' '.join(DEFAULT)})"
    parser.add_argument("names", nargs="*", default=DEFAULT, metavar="NAME", help=meaning)
    chosen: list[str] = []
    for name in parser.parse_args(arguments).names:
        chosen += select(name, list(known)) or parser.error(f"no benchmark {name!r}; see --help")

    print(machine(), "", lines(Row("what", "measured", "target")), "-" * 80, sep="\n")
    for name in dict.fromkeys(chosen):
        print(textwrap.fill(f"[{name}] {_first_line(known[name])}", 80), flush=True)
        for row in known[name]():
            print(lines(row), flush=True)
        print()


if __name__ == "__main__":
    main()
