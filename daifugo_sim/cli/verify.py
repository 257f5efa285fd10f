import json
from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output

_OF_A_PROBLEM = "line", "match", "hand", "turn", "clause", "reason", "legal", "legal_under"


def _verify_as_json(path: str, **arguments: Any) -> bool:
    """Print each problem as it is found, and so keep none, within one JSON object."""
    before = opening = '{"problems": ['

    def show(problem: "ds.RecordError") -> None:
        nonlocal before
        output.echo(before + json.dumps({key: getattr(problem, key) for key in _OF_A_PROBLEM}))
        before = ","

    result = ds.verify(path, on_problem=show, **arguments)
    counts = json.dumps({key: value for key, value in vars(result).items() if key != "problems"})
    output.echo(f"{opening * (not result.bad)}], {counts.removeprefix('{')}")
    return bool(result)


@click.command("verify")
@click.argument("path", metavar="FILE")
@options.rules
@options.implied_passes
@options.text_or_json("json gives one object, with the problems and the counts.")
def command(path: str, format_: str, **arguments: Any) -> int:
    """Check match records against the rules.

    FILE may be - for standard input. --rule applies to records that name no rules, and gives any
    rule of your own that they name. The exit status is 1 if any record is bad.
    """
    if format_ == "json":
        return 0 if _verify_as_json(path, **arguments) else 1
    result = ds.verify(path, on_problem=lambda problem: output.echo(str(problem)), **arguments)
    output.echo(str(result))
    return 0 if result else 1
