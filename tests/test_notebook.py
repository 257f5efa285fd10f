"""The example notebook in a real kernel, with some cells of our own after it."""

from pathlib import Path

import nbclient
import nbformat

ADDED = {
    "misspelt": 'def ask():\n    ds.simulate(["gredy"] * 4)\nask()',
    "mistyped": 'ds.simulate(["greedy"] * 4, "1M")',
    "failing": "def bad(view, moves):\n    return max(moves, key=lambda move: move.rank)\n"
    "ds.Game(1).ask(ds.strategy(bad, jit=False))",
    "progress": "import daifugo_sim.run.progress as p; p._FIRST_WAIT = 0\n"
    'ds.simulate(["greedy"] * 4, 100_000, seed=1);',
}


def test_it_runs_and_shows_what_the_commands_do(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(Path(__file__).parents[1] / "docs" / "first-strategy.ipynb", 4)
    own = [cell for cell in notebook.cells if cell.cell_type == "code"]
    tagged = {"tags": ["raises-exception"]}
    added = {name: nbformat.v4.new_code_cell(code, metadata=tagged) for name, code in ADDED.items()}
    notebook.cells += added.values()
    bars = []

    class Client(nbclient.NotebookClient):
        def process_message(self, message, cell, index):
            if cell is added["progress"]:
                bars.append(message["content"].get("data", {}).get("text/html"))
            return super().process_message(message, cell, index)

    Client(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    _, results, turns, explained, review, verdict, last = (
        "".join(out.get("text") or out["data"].get("text/html", "") for out in cell.outputs)
        for cell in own
    )
    assert all(each in results for each in ("95% interval", "20,000 matches, seed 1, standard"))
    assert "3c 3d" in turns
    assert explained.split("<tbody>")[1].split("</td>")[0].endswith("cover otherwise")
    assert "<iframe" in review
    assert ("patient is better than eager" in verdict, last.strip()) == (True, "better")
    assert "image/png" in own[-1].outputs[-1]["data"]

    assert "\n".join(added["misspelt"].outputs[-1].traceback).splitlines()[1:] == [
        "    ask()",
        f"Cell In[{len(own) + 1}], line 2, in ask",
        '    ds.simulate(["gredy"] * 4)',
        "InputError: Unknown strategy 'gredy'. Did you mean greedy?",
    ]
    assert len(added["mistyped"].outputs[-1].traceback) == 2
    assert added["failing"].outputs[-1].evalue.count(f"Cell In[{len(own) + 3}], line 2") == 1
    first, *_, cleared = (bar for bar in bars if bar is not None)
    assert ("<progress" in first, "of 100,000 matches" in first, cleared) == (True, True, "")
