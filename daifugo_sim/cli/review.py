from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("review")
@click.argument("source", metavar="FILE")
@click.option(
    "--seat", type=int, metavar="SEAT", help="Whose play.  [default: yours, in a match from play]"
)
@options.match
@options.rules
@options.implied_passes
@click.option(
    "--playouts", type=options.COUNT, default=10_000, show_default=True, help="For each decision."
)
@options.seed
@options.threads
@options.output
@options.html
def command(format_: str, plot: str | None, html: str | None, **arguments: Any) -> None:
    """Which of one seat's moves in a match were mistakes?

    The table has the clear losses. CSV and JSON have every decision.

    \b
    daifugo review records.jsonl --match 17 --seat 2
    """

    def with_its_page(review: Any) -> Any:
        if html is not None:
            review.html(html)
        return review

    output.show(lambda: ds.review(**arguments), format_, plot, with_its_page)
