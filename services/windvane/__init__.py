"""Windvane: can a language model's answers be relied on?"""

import os

# Scoring gives each core its own work. OpenBLAS's threads would spin on all of them after every product.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
