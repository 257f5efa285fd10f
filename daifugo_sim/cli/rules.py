import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("rules")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@options.rules
@options.format_
def command(names: tuple[str, ...], rules: tuple[str, ...], format_: str) -> None:
    """List the options and the named tables.

    With names, it says in plain words what they add up to.

    \b
    daifugo rules tycoon skip=5
    """
    from daifugo_sim.analysis.rulebook import summary_of
    from daifugo_sim.display.tables import Section
    from daifugo_sim.notation.rules import rules_from

    chosen = rules_from(names + rules)
    rows = ds.rules(chosen) if names or rules else ds.rules()
    if format_ != "table":
        output.echo_rows(rows, format_)
        return
    notes = ["Choose any of them with --rule, which can be repeated."]
    if names or rules:
        rest = "All else is as in" if len(rows) else "This is"
        notes = [f"{summary_of(chosen)} {rest} the standard game."]
    columns = {name: list(rows[name]) for name in ("rule", "clause", "meaning")}
    output.echo_tables([Section(columns, labels=3)] if len(rows) else [], notes)
