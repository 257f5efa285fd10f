import json
from pathlib import Path

import daifugo_sim as ds

MINE = 'def f(view, moves, risk=0.5, bold=True):\n    """Takes [b]risks."""\n    return moves[0]\n'


def test_every_built_in_describes_itself(daifugo):
    rows = json.loads(daifugo("strategies --format json").out)
    assert [row["strategy"] for row in rows][:2] == ["random", "greedy"]
    assert all(row["description"] for row in rows)
    assert rows == ds.strategies().to_dict("records")
    table = daifugo("strategies").out
    assert all(row["strategy"] in table for row in rows)


def test_it_shows_a_users_strategy_with_its_parameters(daifugo):
    Path("mine.py").write_text(MINE)
    assert daifugo("strategies mine.py:f,bold=off --format csv").out.splitlines() == [
        "strategy,description,parameters",
        '"mine.py:f,bold=off",Takes [b]risks.,risk=0.5 bold=off',
    ]
    assert "Takes [b]risks." in daifugo("strategies mine.py:f").out
