"""The virtual environments of run.py and test.py, made with the standard library alone."""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]


def _call(*command: object) -> None:
    """Take one step of an install, leaving standard output to the results."""
    if subprocess.call([str(word) for word in command], stdout=sys.stderr):
        sys.exit("The install failed, for the reason above. Mend that, and run this again.")


def prepare(name: str, extra: str) -> Path:
    """The Python of an environment that has this clone and one extra, installed if need be."""
    folder = ROOT / ".venvs" / name
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    stamp = folder / "installed.txt"  # it exists only after an install that ran to its end
    place = [ascii(str(ROOT)), sys.version.split()[0]]
    wanted = [*place, extra, hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()]
    found = stamp.read_text().splitlines() if stamp.exists() and python.exists() else []
    if found != wanted:
        print(f"Installing into {folder}. Later runs reuse it.", file=sys.stderr, flush=True)
        stamp.unlink(missing_ok=True)
        if found[: len(place)] != place:
            _call(sys.executable, "-m", "venv", "--clear", folder)
        quietly = ("--quiet", "--disable-pip-version-check")
        _call(python, "-m", "pip", "install", *quietly, "--editable", f"{ROOT}[{extra}]")
        stamp.write_text("\n".join(wanted))
    return python


def run_in(name: str, extra: str, *arguments: str) -> NoReturn:
    """Hand this process over to an environment's Python."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"daifugo-sim needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    try:
        command = [str(prepare(name, extra)), *arguments]
    except KeyboardInterrupt:
        print("Interrupted. The next run will install again.", file=sys.stderr)
        sys.exit(130)
    if sys.platform != "win32":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child, which answers it
    sys.exit(subprocess.call(command))
