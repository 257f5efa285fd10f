"""Files of weights. docs/training.md describes the format. Nothing in one is ever run."""

import hashlib
import io
import json
import math
import zipfile
from typing import Any, NamedTuple

import numpy as np

from daifugo_sim.bots.evaluator.features import FEATURES, NOTHING, ROWS
from daifugo_sim.errors import InputError
from daifugo_sim.jit.accumulator import UNITS, Shorts

FORMAT = 1
MOST_BYTES = 2**24
LARGEST = 512
"""The most that an entry may be, either way. A sum of 63 rows then fits 16 bits."""

DRAWN = "drawn tables"
"""What a file has for its rules if it was trained under random rule sets."""

_KIND = "daifugo-sim weights"


class Fitted(NamedTuple):
    """A weight matrix, and where it comes from."""

    weights: Shorts
    rules: str  # as `Rules` prints them, or `DRAWN`
    hands: int  # of training under those rules


def to_bytes(fitted: Fitted) -> bytes:
    """The content of a file of these weights."""
    about = {"kind": _KIND, "format": FORMAT, "rules": fitted.rules, "hands": fitted.hands}
    file = io.BytesIO()
    text = json.dumps(about | {"features": FEATURES}).encode()
    np.savez_compressed(file, about=np.array(text), rows=fitted.weights[NOTHING + 1 :])
    return file.getvalue()


def digest_of(fitted: Fitted) -> bytes:
    """A hash that saved runs keep. Features that are added or moved later leave it as it is."""
    digest = hashlib.sha256(fitted.rules.encode())
    for name in sorted(FEATURES):
        rows = fitted.weights[FEATURES.blocks[name][0] :][: math.prod(FEATURES[name].values())]
        digest.update(name.encode() + rows.astype("<i2").tobytes() if rows.any() else b"")
    return digest.digest()


def _arrays(content: bytes) -> tuple[Any, Any]:
    """A file's description and its rows, unchecked, unless they would unpack to too much."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(each.file_size for each in archive.infolist()) > MOST_BYTES:
            raise ValueError("too large")
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        return json.loads(arrays["about"].item()), arrays.get("rows")


def _weight_matrix(features: dict[str, Any], rows: Shorts) -> Shorts:
    """A file's rows, each moved to where this version has its feature. Any others are zero."""
    weights = np.zeros((ROWS, UNITS), np.int16)
    first = 0  # the file's row at which the next feature starts
    for name, axes in features.items():
        if name not in FEATURES or not isinstance(axes, dict):
            raise InputError(f"it has a feature that this version lacks, {name!r}")
        if [*axes.items()] != [*FEATURES[name].items()]:
            raise InputError(f"its feature {name!r} has other axes than in this version")
        start, size = FEATURES.blocks[name][0], math.prod(FEATURES[name].values())
        if first + size <= len(rows):
            weights[start : start + size] = rows[first : first + size]
        first += size
    if first != len(rows) or not first:
        raise InputError(f"it has {len(rows):,} rows, and its features need {first:,}")
    return weights


def from_bytes(content: bytes) -> Fitted:
    """What a file holds. An `InputError` gives the reason against it, as part of a sentence."""
    try:
        about, rows = _arrays(content)
        is_ours = about["kind"] == _KIND
    except Exception:  # zipfile, zlib, NumPy and json each have their own
        is_ours = False
    if not is_ours:
        raise InputError("it is damaged, or no file of weights")
    if about.get("format") != FORMAT:
        found = about.get("format")
        raise InputError(f"it has format {found!r}, and this version reads format {FORMAT}")
    rules, hands, features = (about.get(each) for each in ("rules", "hands", "features"))
    if [type(rules), type(hands), type(features)] != [str, int, dict] or not 0 <= hands < 2**62:
        raise InputError("its rules, hands or features are missing or wrong")
    if not isinstance(rows, np.ndarray) or rows.dtype.str[1:] != "i2" or rows.shape[1:] != (UNITS,):
        raise InputError(f"its rows are not of {UNITS} 16-bit integers")
    if np.abs(rows.astype(int)).max(initial=0) > LARGEST:
        raise InputError(f"it has a weight beyond ±{LARGEST}")
    return Fitted(_weight_matrix(features, rows), rules, hands)
