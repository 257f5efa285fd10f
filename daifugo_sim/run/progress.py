"""A progress bar on standard error, drawn only on a terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator

Show = Callable[[int, int], None]
"""Takes the matches played, and how many there will probably be."""


@contextlib.contextmanager
def progress_bar(wanted: bool, things: str = "matches") -> Iterator[Show]:
    """A bar that appears with the first update, and goes away at the end."""
    if not (wanted and sys.stderr and sys.stderr.isatty()):
        yield lambda done, total: None
        return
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
