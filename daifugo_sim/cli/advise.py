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
@click.argument("source", nargs=-1, metavar="[FILE | A B C [D E F]]")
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
@click.option("--received", default="", metavar="CARDS", help="The tribute in --hand, for a gift.")
@click.option(
    "--titles",
    callback=lambda _, __, text: None if text is None else text.replace(",", " ").split(),
    metavar="T,T,T,T",
    help="Each seat's title from the hand before, yours first: M,R,P,B or 0,1,2,3.",
)
@options.match
@click.option(
    "--at",
    metavar="HAND:TURN",
    help="The turn of that match, as replay numbers it. 0 is the exchange.",
)
@click.option("--seat", type=int, metavar="SEAT", help="In the exchange, whose gift is meant.")
@options.seats()
@options.hands
@options.implied_passes
@click.option(
    "--playouts", type=options.COUNT, default=200_000, show_default=True, help="For all the moves."
)
@options.seed
@options.output
def command(source: tuple[str, ...], format_: str, plot: str | None, **arguments: Any) -> None:
    """Which move, or gift, is best here?

    \b
    daifugo advise --hand "4c 8d Ks 2h" --table 7s --counts 3,5,2
    daifugo advise records.jsonl --match 17 --at 2:31
    daifugo advise tips greedy greedy greedy --seed 1 --match 17 --at 2:31
    """
    given = source[0] if len(source) == 1 else source or None
    output.show(lambda: ds.advise(given, **arguments), format_, plot)
