from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("sweep")
@click.argument("players", nargs=-1, metavar="A B C D")
@options.matches("100000 for each rule set")
@options.run
def command(format_: str, plot: str | None, **arguments: Any) -> None:
    """What does each house rule change?

    It plays the line-up under all 16 rule sets on the same deals. Any --rule is on in all of them.

    \b
    daifugo sweep tips greedy greedy greedy
    """
    output.show(lambda: ds.sweep(**arguments), format_, plot)
