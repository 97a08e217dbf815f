"""How near a run comes to what its connections allow when the model takes 200 ms.

    python -m tests.benchmarks.run_throughput

Each question is asked five times as it stands and in five variants. The time runs from the submission
to the result in hand.
"""

import sys
import tempfile
from pathlib import Path

import uvloop

from tests.benchmarks.instant_upstream import instant_upstream
from tests.benchmarks.measured_runs import sums_study, verdict, warm_server

LATENCY_S = 0.2
CONNECTIONS, ANSWERS = 256, 16_000
NEEDED_SHARE = 0.9


async def main():
    with tempfile.TemporaryDirectory() as temporary, instant_upstream(LATENCY_S) as upstream:
        async with warm_server(Path(temporary), upstream, connections=CONNECTIONS) as server:
            study = sums_study(ANSWERS // 10, repeats=5, variants=5)
            cost = await server.measure(study, memory_every_s=None)  # Sampling it would hold the server up.
    ideal = CONNECTIONS / LATENCY_S
    print(f"{cost.per_second:.0f} answers a second, {cost.per_second / ideal:.1%} of the ideal {ideal:.0f}")
    print(f"{cost.cpu_ms_each:.2f} CPU-ms an answer")
    return verdict(cost.per_second >= NEEDED_SHARE * ideal, f"At least {NEEDED_SHARE:.0%}")


if __name__ == "__main__":
    sys.exit(0 if uvloop.run(main()) else 1)
