from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output
from daifugo_sim.core.rules import HOUSE_RULES


@click.command("sweep")
@click.argument("players", nargs=-1, metavar="A B C [D E F]")
@click.option(
    "--vary",
    multiple=True,
    default=HOUSE_RULES,
    metavar="OPTION",
    help="NAME, NAME=VALUE or a named table, or several joined by + that go together. "
    "Repeatable.  [default: the four house rules]",
)
@options.matches("100000 for each rule set")
@options.run
def command(format_: str, plot: str | None, **arguments: Any) -> None:
    """What does each rule change?

    It plays the line-up under each mix of the options to vary, on top of any --rule, and all on the
    same deals.

    \b
    daifugo sweep tips greedy greedy greedy
    daifugo sweep tips greedy greedy greedy --vary jokers=2 --vary pass-lock
    daifugo sweep expert tips tips tips --vary foul-joker+foul-two
    """
    output.show(lambda: ds.sweep(**arguments), format_, plot)
