from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("explain")
@click.argument("a")
@click.argument("b")
@options.field
@click.option(
    "--by",
    default="kind",
    show_default=True,
    metavar="kind|cards|title",
    help="A row for each kind of decision, number of cards left, or title.",
)
@click.option(
    "--precision",
    type=float,
    metavar="P",
    help="Play until each row is known to within P points a hand; -n is then a cap.  "
    "[default: 0.01, unless -n is given]",
)
@options.matches("until --precision")
@options.run
@options.timeout
def command(format_: str, plot: str | None, **arguments: Any) -> None:
    """At which decisions does A lose to B?

    Wherever B would not make A's move, the hand is played out after each move, with B in that seat.

    \b
    daifugo explain mine.py:dump expert
    """
    output.show(lambda: ds.explain(**arguments), format_, plot)
