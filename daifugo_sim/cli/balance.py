from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("balance")
@click.option(
    "--vary",
    multiple=True,
    metavar="RULE",
    help="A rule to switch alone: off if the table has it, or else on. Rules joined by + go "
    "together. Repeatable.  [default: each of the table's own, or with none the house rules]",
)
@options.matches("3000, each played several ways in each row")
@options.run
def command(format_: str, plot: str | None, **arguments: Any) -> None:
    """What does each rule do to the game itself?

    For a table, and for each rule switched alone, it gives how often the rule acts, how long a hand
    takes, what the opening lead is worth, how much skill counts and how often the poor catch up.
    The players are expert and tips, and every row has the same deals.

    \b
    daifugo balance --rule japanese
    daifugo balance --rule tycoon --vary jack-back --vary foul-joker+foul-two
    """
    output.show(lambda: ds.balance(**arguments), format_, plot)
