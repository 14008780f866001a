"""Everything that works without Qt."""

import os

# core/threads.py holds BLAS to one thread. On a Mac, only this can, and only before NumPy loads.
os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
