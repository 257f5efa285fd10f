from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("verify")
@click.argument("path", metavar="FILE")
@options.rules
@options.implied_passes
def command(path: str, **arguments: Any) -> int:
    """Check match records against the rules.

    FILE may be - for standard input. --rule applies to records that name no rules, and gives any
    rule of your own that they name. The exit status is 1 if any record is bad.
    """
    result = ds.verify(path, on_problem=lambda problem: output.echo(str(problem)), **arguments)
    output.echo(str(result))
    return 0 if result else 1
