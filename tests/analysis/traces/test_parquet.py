"""What we write, three other libraries read."""

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

from daifugo_sim.analysis.traces.parquet.files import ParquetFile
from daifugo_sim.analysis.traces.parquet.pages import Lists

NAMES = ["大富豪", "b", "unused"]


def group_of(rows, random):
    lengths = random.integers(1, 5, rows)
    columns = {"match": np.arange(rows) + 10**12 * rows, "flag": random.random(rows) < 0.5}
    for low, high in [(0, 0), (-128, 127), (-1, 255), (300, 555), (-(2**15), 2**15 - 1)]:
        values = random.choice([low, high, (low + high) // 2], rows)
        columns[f"from {low}"] = values.astype(np.int8 if high < 128 else np.int16)
    return columns | {
        "word": random.integers(-(2**63), 2**63 - 1, 2 * rows)[::2],
        "share": random.random(rows, np.float32),
        "name": pd.Categorical.from_codes(random.integers(-1, 2, rows), NAMES, ordered=True),
        "missing": pd.Categorical.from_codes(np.full(rows, -1), NAMES),
        "list": Lists(random.integers(-1, 9000, lengths.sum(), np.int16), lengths),
    }


def cells(column):
    if isinstance(column, Lists):
        return [each.tolist() for each in np.split(column.values, column.lengths.cumsum()[:-1])]
    return [None if pd.isna(cell) else cell for cell in column.tolist()]


@pytest.mark.parametrize("sizes", [[1], [7, 8, 9], [4096, 4097, 9000], range(1, 20)])
def test_every_kind_of_column_comes_back(tmp_path, sizes):
    random, file, path = np.random.default_rng(1), ParquetFile(), tmp_path / "table.parquet"
    for group in (groups := [group_of(rows, random) for rows in sizes]):
        file.add(group)
    path.write_bytes(file.finish({b"key": b"value" * 100}))
    expected = {name: [c for each in groups for c in cells(each[name])] for name in groups[0]}
    assert pq.read_table(path).to_pydict() == expected
    assert pl.read_parquet(path).to_dict(as_series=False) == expected
    assert duckdb.read_parquet(str(path)).pl().to_dict(as_series=False) == expected
    assert pq.read_metadata(path).metadata[b"key"] == b"value" * 100

    kinds = {
        name: each.dtype for name, each in groups[0].items() if name not in ("list", "missing")
    }
    assert pd.read_parquet(path).dtypes[[*kinds]].to_dict() == kinds
    for index, group in enumerate(groups):
        known = pq.read_metadata(path).row_group(index).column(0).statistics
        assert (known.min, known.max) == (group["match"][0], group["match"][-1])
