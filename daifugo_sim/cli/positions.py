import json

import click

from daifugo_sim.cli import options, output


@click.command("positions")
@click.option("-n", "count", type=options.COUNT, default="1000", help="How many.  [default: 1000]")
@click.option("--seed", default=0, show_default=True, metavar="S", help="Fixes them all.")
@options.rules
def command(count: int, seed: int, rules: tuple[str, ...]) -> None:
    """Write positions with their legal moves, to test an engine.

    Each is a line of JSON, as from testing.example_positions. With no --rule, they vary over the
    16 sets of house rules.
    """
    from daifugo_sim.notation.rules import rules_from  # they are slow to import
    from daifugo_sim.testing import example_positions

    if count < 0:
        raise click.BadParameter(f"{count} is below 0.", param_hint="-n")
    for position in example_positions(count, seed, rules_from(rules) if rules else None):
        output.echo(json.dumps(position))
