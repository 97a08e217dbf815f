"""Peak memory of all services and their PostgreSQL while many models are asked about a 210-page document.

    python -m tests.benchmarks.long_document [MODELS ...]

Each model has a provider of its own, takes a second to answer, and is asked 200 times.
"""

import sys
import tempfile
from pathlib import Path

import uvloop

from tests.benchmarks.annual_report import AnnualReport
from tests.benchmarks.instant_upstream import instant_upstream
from tests.benchmarks.measured_runs import MB_A_MIB, sums_study, verdict, warm_server

PAGES = 210
MOST_MB = 500


async def measure(models, upstream):
    study = sums_study(40, repeats=5, document={"pages": AnnualReport(PAGES).pages})
    names = ["lab", *(f"lab{number}" for number in range(1, models))]
    study |= {"models": [f"{name}/m" for name in names], "analysis": {"checker": "lexical"}}
    with tempfile.TemporaryDirectory() as temporary:
        async with warm_server(Path(temporary), upstream, names=names) as server:
            cost = await server.measure(study)
    print(f"{models:>3} models{cost.peak_mib * MB_A_MIB:>6.0f} MB{cost.cpu_ms_each:>6.1f} CPU-ms an answer")
    return cost.peak_mib * MB_A_MIB


async def main(counts):
    with instant_upstream(latency_s=1) as upstream:
        peaks = [await measure(models, upstream) for models in counts]
    return verdict(max(peaks) <= MOST_MB, f"Within {MOST_MB} MB")


if __name__ == "__main__":
    sys.exit(0 if uvloop.run(main([*map(int, sys.argv[1:])] or [12])) else 1)
