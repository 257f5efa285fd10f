"""Play a million matches, or run any `daifugo` command, with nothing installed beforehand.

python scripts/run.py
python scripts/run.py compare greedy random
"""

import sys

from venvs import run_in

DEFAULT = ["simulate", "greedy", "greedy", "random", "random", "-n", "1M"]

if __name__ == "__main__":
    run_in("run", "plot", "-P", "-m", "daifugo_sim", *(sys.argv[1:] or DEFAULT))
