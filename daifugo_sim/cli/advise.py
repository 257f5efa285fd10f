from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


def _numbers(context: click.Context, option: click.Parameter, text: str | None) -> Any:
    try:
        return None if text is None else tuple(map(int, text.replace(",", " ").split()))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a list of numbers, such as 5,0,7.") from None


@click.command("advise")
@click.argument("source", required=False, metavar="[FILE]")
@click.option("--hand", metavar="CARDS", help="The cards that you hold, in seat 0.")
@options.position
@click.option("--table-seat", type=int, metavar="SEAT", help="Who made the last play.")
@click.option("--seen", default="", metavar="CARDS", help="The cards played in this hand.")
@click.option("--counts", callback=_numbers, metavar="N,N,N", help="The cards of each other seat.")
@click.option("--direction", default=1, metavar="1|-1", help="-1 if play has been turned round.")
@click.option(
    "--barred",
    callback=_numbers,
    default="",
    metavar="SEATS",
    help="They passed on an earlier play.",
)
@options.match
@click.option("--at", metavar="HAND:TURN", help="The turn of that match, as replay numbers it.")
@options.implied_passes
@click.option(
    "--playouts", type=options.COUNT, default=200_000, show_default=True, help="For all the moves."
)
@options.seed
@options.output
def command(format_: str, plot: str | None, **arguments: Any) -> None:
    """Which move is best here?

    \b
    daifugo advise --hand "4c 8d Ks 2h" --table 7s --counts 3,5,2
    daifugo advise records.jsonl --match 17 --at 2:31
    """
    output.show(lambda: ds.advise(**arguments), format_, plot)
