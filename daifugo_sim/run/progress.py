"""A progress bar, drawn only on a terminal or in a notebook."""

import contextlib
import datetime
import importlib
import math
import sys
import time
from collections.abc import Callable, Iterator

from daifugo_sim.errors import ipython_shell

Show = Callable[[int, int], None]
"""Takes the matches played, and how many there will probably be."""

_FIRST_WAIT, _BETWEEN_UPDATES = 0.5, 0.25  # seconds, in a notebook


@contextlib.contextmanager
def _in_a_notebook(things: str) -> Iterator[Show]:
    """The browser's own bar, which needs no widgets. A quick run leaves no output at all."""
    output = importlib.import_module("IPython.display").DisplayHandle()
    draw, due_at = output.display, time.monotonic() + _FIRST_WAIT
    first: tuple[float, int] | None = None  # from which the rate counts, after any compiling

    def show(done: int, total: int) -> None:
        nonlocal draw, due_at, first
        now, total = time.monotonic(), max(done, total)
        first = first or (now, done)
        if now > due_at:
            text = f"{done:,} of {total:,} {things}"
            if done > first[1]:
                left = (total - done) * (now - first[0]) / (done - first[1])
                text += f", {datetime.timedelta(seconds=math.ceil(left))} left"
            bar = f'<progress value="{done}" max="{total}"></progress> {text}'
            draw({"text/html": bar, "text/plain": text}, raw=True)
            draw, due_at = output.update, now + _BETWEEN_UPDATES

    try:
        yield show
    finally:
        if draw == output.update:
            draw({"text/html": "", "text/plain": ""}, raw=True)


@contextlib.contextmanager
def _on_a_terminal(things: str) -> Iterator[Show]:
    from rich import console, progress

    bar = progress.Progress(
        progress.BarColumn(bar_width=20),
        progress.TextColumn("{task.completed:,.0f} of {task.total:,.0f} " + things),
        progress.TextColumn("{task.fields[rate]:,.0f}/s"),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task("", rate=0)

    def show(done: int, total: int) -> None:
        bar.update(task, completed=done, total=max(done, total), rate=bar.tasks[0].speed or 0)
        bar.start()

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()


def progress_bar(wanted: bool, things: str = "matches") -> contextlib.AbstractContextManager[Show]:
    """A bar that appears with the first update, and goes away at the end."""
    if wanted and hasattr(ipython_shell(), "kernel"):
        return _in_a_notebook(things)
    if wanted and sys.stderr and sys.stderr.isatty():
        return _on_a_terminal(things)
    return contextlib.nullcontext(lambda done, total: None)
