"""Fitted numbers. scripts/fit_lookahead.py writes this file."""

import numpy as np

_TEXT = """
0.85 0.81 0.95 0.77 0.90 0.88 0.17 0.37 1.22 0.82
"""

WEIGHTS = np.array(_TEXT.split(), np.float64).reshape(1, 10)
