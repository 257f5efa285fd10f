import os
import sys
from pathlib import Path

import pytest

import daifugo_sim as ds


@pytest.fixture(autouse=True)
def _on_the_path(monkeypatch, tmp_path):
    """Programs find this Python and this package, and so start in the test's own folder."""
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONPATH", str(Path(ds.__file__).parents[1]))
    monkeypatch.chdir(tmp_path)
