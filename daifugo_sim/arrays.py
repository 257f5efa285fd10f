"""Letting a function of one value take a whole array, Series or list of them."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.errors import InputError

ONE = (int, np.integer)
"""The usual types of a single move. Asking for these first costs a strategy next to nothing."""


def is_many(value: object) -> bool:
    """Whether this is an array or a Series, of any library."""
    return bool(getattr(value, "shape", ()))


def words_of(values: Any) -> NDArray[np.int64]:
    """Cards or moves as an array. Floats are refused, since they hold too few bits."""
    array = np.asarray(values)
    if array.dtype.hasobject and all(isinstance(each, ONE) for each in array.flat):
        return array.astype(np.int64)
    if array.dtype.kind in "iub" or not array.size:
        return array.astype(np.int64, copy=False)
    fix = "ds.parse_cards and ds.parse_move read text."
    if array.dtype.kind == "f":
        fix = (
            "A float cannot hold them all. pandas makes floats of a column with missing values, "
            "as after shift or merge: give fill_value=0, or convert to 'Int64' before it."
        )
    kind = array.dtype if array.ndim else type(values).__name__
    raise TypeError(f"Cards and moves are integers, not {kind}. {fix}")


def like(given: tuple[Any, ...], results: Any) -> Any:
    """The `results`, with the labels of any pandas objects among the `given` arguments."""
    pandas: Any = sys.modules.get("pandas")
    labelled = [
        each for each in given if pandas and isinstance(each, pandas.Series | pandas.DataFrame)
    ]
    if not labelled:
        return results
    first = labelled[0]
    if not all(first.index.equals(each.index) for each in labelled):
        raise InputError("These Series have different indexes. Take them from the same rows.")
    if results.ndim == 1:
        return pandas.Series(results, first.index, name=first.name, copy=False)
    return pandas.DataFrame(results, first.index, getattr(first, "columns", None), copy=False)


def joined_texts(
    texts: list[str], picks: NDArray[np.integer], lengths: NDArray[np.integer], between: str
) -> Any:
    """An array of strings. Each joins the next `lengths[i]` of the `texts` that `picks` index."""
    import pyarrow as pa
    import pyarrow.compute as pc

    pieces = pa.array(texts, pa.large_string()).take(picks)
    lists = pa.LargeListArray.from_arrays(np.append(0, lengths.cumsum()), pieces)
    return pc.binary_join(lists, pa.scalar(between, pa.large_string())).to_numpy(
        zero_copy_only=False
    )


def for_each_distinct(function: Callable[[Any], Any], values: NDArray[Any], kind: type) -> Any:
    """An array of a function's results. It is called once for each different value."""
    import pandas as pd

    codes, distinct = pd.factorize(values.ravel(), use_na_sentinel=False)
    return np.array([*map(function, distinct.tolist())], kind)[codes].reshape(values.shape)
