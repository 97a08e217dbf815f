"""How long a file past a limit takes to be refused, and in how much memory.

python -m tests.benchmarks.file_limits
"""

import time
import tracemalloc

from tests.formats.oversized import OVERSIZED
from tests.formats.saving import read_questions, refusal
from windvane.scoring.importers.detect import read_answers
from windvane_api.limits import MIB


def cpu_s(read, data):
    start = time.process_time()
    assert refusal(read, data).code == "limit_exceeded"
    return time.process_time() - start


def peak_mib(read, data):
    """Measured apart from the time, since tracing slows Python several times over."""
    tracemalloc.start()
    refusal(read, data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / MIB


def main():
    print(f"{'file':24}{'MiB':>6}{'questions s':>13}{'answers s':>11}{'peak MiB':>10}")
    for name, (make, _) in OVERSIZED.items():
        data = make()
        times = f"{cpu_s(read_questions, data):13.2f}{cpu_s(read_answers, data):11.2f}"
        print(f"{name:24}{len(data) / MIB:6.1f}{times}{peak_mib(read_answers, data):10.0f}", flush=True)


if __name__ == "__main__":
    main()
