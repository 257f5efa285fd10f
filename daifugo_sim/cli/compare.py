from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("compare")
@click.argument("a")
@click.argument("b")
@options.field
@options.metric
@click.option(
    "--margin",
    type=float,
    metavar="M",
    help="Closer than this is equal.  [default: 0.005, or 0.05 points]",
)
@click.option(
    "--precision",
    type=float,
    metavar="P",
    help="Play on until the difference is known to within P.",
)
@options.matches("no cap")
@options.run
@options.timeout
def command(format_: str, plot: str | None, **arguments: Any) -> None:
    """Is A better than B?

    Each takes the same seats and deals against the same opponents, until the answer is clear.

    \b
    daifugo compare mine.py:dump greedy
    """
    output.show(lambda: ds.compare(**arguments), format_, plot)
