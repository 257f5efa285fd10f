from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options


@click.command("serve")
@click.argument("strategy")
@options.rules
@click.option("--seed", type=int, metavar="S", help="For the strategy's chance.  [default: drawn]")
def command(**arguments: Any) -> None:
    """Play for an app: answer each line of JSON with a move.

    \b
    echo '{"hand": "5h 9s 9d JK", "table": "7c"}' | daifugo serve expert

    --rule applies to requests that name no rules, and gives any rule of your own that they name.
    The lines are described in docs/other-languages.md.
    """
    ds.serve(**arguments)
