"""Run the tests on every core, with nothing installed beforehand. Arguments go to pytest.

python scripts/test.py
python scripts/test.py tests/game -n 0
"""

import os
import sys

from venvs import ROOT, run_in

# Each worker gets one unbroken stretch of the suite. So the workers start on different kernels,
# and each later finds the others' in the compile cache. More than four would mostly compile twice.
WORKERS = ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]

if __name__ == "__main__":
    os.chdir(ROOT)
    run_in("test", "dev", "-m", "pytest", *WORKERS, *sys.argv[1:])
