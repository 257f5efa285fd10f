"""Fitted numbers. scripts/fit_lookahead.py writes this file."""

import numpy as np

_TEXT = """
0.85 0.80 1.09 0.81 0.92 0.89 0.16 0.36 1.23 0.82
"""

WEIGHTS = np.array(_TEXT.split(), np.float64).reshape(1, 10)
