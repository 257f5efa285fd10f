from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("train")
@click.option(
    "--out",
    required=True,
    metavar="FILE",
    help="Where to keep the weights. If it has some, training carries on from them.",
)
@click.option(
    "--field",
    multiple=True,
    metavar="C",
    help="Take one seat against this opponent in every other. Or repeat it for each of two to "
    "five, which sets the size of the table.  [default: self-play]",
)
@click.option("--minutes", type=float, metavar="M", help="How long.  [default: 10, without -n]")
@options.matches("as many as there is time for")
@click.option("--afresh", is_flag=True, help="Start from nothing, not from the shipped weights.")
@click.option(
    "--drawn-tables",
    is_flag=True,
    help="Play half of the matches at other tables, drawn at random.",
)
@options.seed
@options.rules
@options.hands
@options.threads
@options.output
def command(format_: str, plot: str | None, field: tuple[str, ...], **arguments: Any) -> None:
    """Fit expert to a table, or to beat one field.

    \b
    daifugo train --rule tycoon --rule players=6 --out six.npz
    daifugo simulate expert,weights=six.npz expert expert ...
    daifugo train --field mine.py:careful --minutes 2 --out best.npz
    """
    output.show(lambda: ds.train(field=field or None, **arguments), format_, plot)
