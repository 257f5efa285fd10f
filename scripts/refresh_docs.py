"""Run the docs' examples, and rewrite their commands' outputs and their pictures.

    python scripts/refresh_docs.py [PAGE ...]

tests/test_docs.py runs the same examples, and compares. A page runs from top to bottom in one
empty folder. What happens to a block depends on its language:

python    It is executed, or if its first line is `# NAME.py`, saved as that file.
js        It is saved as the file that its first line names: `// NAME.js`.
pycon     It is a doctest, which is checked and never rewritten.
console   Each `$ daifugo ...` is followed by its standard output, where a line `...` stands for
          any lines. A command may follow `echo 'TEXT' |`, and end in `| head -N` or `> FILE`. One
          that should fail ends in `# exit status N`, and its standard error is shown too. With
          `<!-- slow -->` on the line before the block, the tests run it at a tiny size and compare
          nothing.

A file that the examples make, and that the page links as images/NAME, goes to docs/images/.
"""

import contextlib
import difflib
import doctest
import io
import linecache
import logging
import os
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

from daifugo_sim import cli

ROOT = Path(__file__).resolve().parents[1]
IMAGES = ROOT / "docs" / "images"
ELISION = "..."
TINY = {"--matches": "64", "--generations": "2"}

BLOCK = re.compile(
    r"^(?P<slow><!-- slow -->\n+)?```(?P<language>\w*)\n(?P<body>.*?)^```$", re.M | re.S
)
_EXAMPLE = re.compile(r"^\$ (?P<command>(?:.*\\\n)*.*)\n(?P<output>(?:(?!\$ ).*\n)*)", re.M)
_COMMAND = re.compile(
    r"(?:echo '(?P<input>[^']*)' \|\s+)?"
    r"daifugo(?P<arguments>.*?)(?:\| head -(?:n )?(?P<head>\d+)|> (?P<file>\S+))?"
    r"\s*(?:# exit status (?P<status>\d+))?"
)


class Refreshed(NamedTuple):
    """A page as it should read now, and the pictures that it made."""

    text: str
    pictures: dict[str, bytes]


def pages() -> list[Path]:
    """Every page of the manual."""
    return [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def _shrunk(arguments: list[str]) -> list[str]:
    """The same command line at a tiny size. Of two values for an option, the later counts."""
    parameters = cli.daifugo.commands[arguments[0]].params
    flags = {flag for parameter in parameters for flag in parameter.opts}
    return arguments + [f"{flag}={value}" for flag, value in TINY.items() if flag in flags]


def _run_command(command: str, is_tiny: bool) -> list[str]:
    """The lines that a page should show under a command."""
    parts = _COMMAND.fullmatch(command.replace("\\\n", " "))
    if parts is None:
        raise AssertionError(f"Only daifugo can be run, so put this in an sh block: {command}")
    arguments = shlex.split(parts["arguments"], comments=True)
    typed, out, err = parts["input"] or "", io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()))),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        status = cli.run(_shrunk(arguments) if is_tiny else arguments)
    if status != int(parts["status"] or 0):
        raise AssertionError(f"$ {command}\nended with exit status {status}:\n{err.getvalue()}")
    lines = out.getvalue().splitlines()
    if parts["file"]:
        Path(parts["file"]).write_text(out.getvalue(), "utf-8")
        lines = []
    if parts["head"]:
        lines = lines[: int(parts["head"])]
    if status:
        lines += err.getvalue().splitlines()
    return [line.rstrip() for line in lines]


def _elided_like(shown: list[str], actual: list[str]) -> list[str]:
    """The actual lines, with the same parts left out as in those shown."""
    pattern = "".join(
        r"(?:.*\n)*?" if line == ELISION else re.escape(f"{line}\n") for line in shown
    )
    if re.fullmatch(pattern, "".join(f"{line}\n" for line in actual)):
        return shown
    cuts = [index for index, line in enumerate(shown) if line == ELISION]
    if not cuts:
        return actual
    head, rest = actual[: cuts[0]], actual[cuts[0] :]
    tail_start = max(0, len(rest) - len(shown[cuts[-1] + 1 :]))
    middle, kept = rest[:tail_start], []
    for line in shown[cuts[0] : cuts[-1] + 1]:
        if line == ELISION:
            kept.append(line)
        elif middle:
            kept += difflib.get_close_matches(line, middle, n=1, cutoff=0)
            middle = middle[middle.index(kept[-1]) + 1 :]
    return head + kept + rest[tail_start:]


def _run_console(body: str, is_tiny: bool) -> str:
    if not body.startswith("$ "):
        raise AssertionError(f"A console block must start with a command:\n{body}")

    def refreshed(example: re.Match[str]) -> str:
        actual = _run_command(example["command"], is_tiny)
        if is_tiny:
            return example[0]
        shown = example["output"].rstrip("\n").splitlines()
        gap = [""] * (len(example["output"].splitlines()) - len(shown))
        return "\n".join([f"$ {example['command']}", *_elided_like(shown, actual), *gap, ""])

    return _EXAMPLE.sub(refreshed, body)


def _run_python(body: str, page: Path, line: int, names: dict[str, Any]) -> None:
    if file := re.match(r"# ([\w-]+\.py)\n", body):
        Path(file[1]).write_text(body, "utf-8")
    else:
        text, name = "\n" * line + body, f"{page}, from line {line}"
        linecache.cache[name] = len(text), None, text.splitlines(True), name  # as a notebook does
        exec(compile(text, name, "exec"), names)


def _run_doctest(body: str, page: Path, line: int, names: dict[str, Any]) -> None:
    test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), line)
    test.globs = names  # and not a copy, so that later blocks see what this one defines
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    report = io.StringIO()
    if runner.run(test, out=report.write, clear_globs=False).failed:
        raise AssertionError(report.getvalue())


@contextlib.contextmanager
def _empty_folder() -> Iterator[None]:
    """Work in a new folder at 80 columns, without notices, and forget the modules found there."""
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        mock.patch.dict(os.environ, COLUMNS="80"),
        mock.patch.object(sys, "path", [folder, *sys.path]),
        mock.patch.object(logging.getLogger("daifugo_sim"), "disabled", True),
    ):
        try:
            yield
        finally:
            for file in Path().glob("*.py"):
                sys.modules.pop(file.stem, None)


def run_page(page: Path, *, in_full: bool) -> Refreshed:
    """Run a page's examples, and raise if one fails. Slow ones are tiny unless `in_full`."""
    text, names = page.read_text("utf-8"), {"__name__": "__main__"}

    def refreshed(block: re.Match[str]) -> str:
        body, line = block["body"], text.count("\n", 0, block.start("body"))
        if block["language"] == "python":
            _run_python(body, page, line, names)
        elif block["language"] == "js":
            Path(body.partition("\n")[0].removeprefix("// ")).write_text(body, "utf-8")
        elif block["language"] == "pycon":
            _run_doctest(body, page, line, names)
        elif block["language"] == "console":
            body = _run_console(body, is_tiny=bool(block["slow"]) and not in_full)
        return f"{text[block.start() : block.start('body')]}{body}```"

    with _empty_folder():
        new_text = BLOCK.sub(refreshed, text)
        linked = map(Path, re.findall(r"images/([\w.-]+)\)", text))
        return Refreshed(new_text, {p.name: p.read_bytes() for p in linked if p.is_file()})


def refresh(page: Path) -> None:
    """Rewrite a page's outputs and pictures."""
    text, pictures = run_page(page, in_full=True)
    page.write_text(text, "utf-8", newline="\n")
    for name, content in pictures.items():
        IMAGES.mkdir(parents=True, exist_ok=True)
        (IMAGES / name).write_bytes(content)


if __name__ == "__main__":
    for chosen in [Path(name).resolve() for name in sys.argv[1:]] or pages():
        refresh(chosen)
