import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("strategies")
@click.argument("names", nargs=-1, metavar="[STRATEGY]...")
@options.format_
def command(names: tuple[str, ...], format_: str) -> None:
    """List the strategies and their parameters.

    By default it lists the built-in ones, weakest first.
    """
    from daifugo_sim.display.tables import Section

    rows = ds.strategies(*names)
    if format_ == "table":
        output.echo_tables([Section({str(name): list(rows[name]) for name in rows}, labels=3)])
    else:
        output.echo_rows(rows, format_)
