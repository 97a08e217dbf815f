"""What submitting a study of 62 MiB costs the runs service, and how long its probes wait meanwhile.

    python -m tests.benchmarks.large_study

One study has 200,000 questions of three parts, and the other 2,000 with a long context each.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

import httpx
import msgspec
import uvloop

from tests.benchmarks.instant_upstream import instant_upstream
from tests.benchmarks.measured_runs import providers_file, verdict
from tests.benchmarks.usage import cpu_s, longest_probe_s, peak_mb
from tests.support.processes import five_processes
from windvane.local.postgres import EmbeddedPostgres

SIZE = 62 * 2**20
MOST_MB, MOST_PROBE_S = 500, 1
FILLER = "The ledger of the harbour lists every ship and its cargo. " * 600


def study(count, field):
    def question(number, padding):
        parts = [{"expected": [str(number + part)]} for part in range(3)]
        asked = {"id": f"q{number}", "text": f"What are (a) {number}, (b) one more and (c) two more? "}
        return asked | {"parts": parts, field: asked.get(field, "") + FILLER[:padding]}

    padding = SIZE // count - len(msgspec.json.encode(question(count, 0)))
    questions = [question(number, padding) for number in range(count)]
    design = {"kind": "content", "questions": questions, "repeats": 1, "variants": 0}
    return msgspec.json.encode({"models": ["lab/m"], "design": design, "analysis": {"checker": "lexical"}})


async def measure(name, body, runs):
    runs.kill()
    await runs.start()  # Its peak is that of this study alone.
    before = cpu_s(runs.popen.pid)
    async with httpx.AsyncClient(trust_env=False, timeout=None) as http:
        request = asyncio.create_task(http.post(f"{runs.url}/v1/runs", content=body))
        probe_s = await asyncio.to_thread(longest_probe_s, runs.url, request)
        request.result().raise_for_status()
    used_s, megabytes = cpu_s(runs.popen.pid) - before, peak_mb(runs.popen.pid)
    print(f"{name:<16}{len(body) / 2**20:>5.0f} MiB{used_s:>6.1f} CPU-s{megabytes:>6.0f} MB{probe_s:>6.2f} s")
    return megabytes <= MOST_MB and probe_s <= MOST_PROBE_S


async def main():
    with tempfile.TemporaryDirectory() as temporary, instant_upstream() as upstream:
        folder = Path(temporary)
        postgres = EmbeddedPostgres(folder / "postgres")
        variables = {"WINDVANE_CONFIG": providers_file(folder, upstream)}
        with postgres.in_use():
            async with five_processes(folder, WINDVANE_DATABASE_URL=postgres.url, **variables) as processes:
                processes["worker"].kill()
                held = [
                    await measure("Long contexts", study(2_000, "context"), processes["runs"]),
                    await measure("Many questions", study(200_000, "text"), processes["runs"]),
                ]
    return verdict(all(held), f"Within {MOST_MB} MB, with every probe answered in {MOST_PROBE_S} s")


if __name__ == "__main__":
    sys.exit(0 if uvloop.run(main()) else 1)
