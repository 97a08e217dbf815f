"""What each page costs to open, with real replies to 500 questions and a series of 60 runs.

    python -m tests.benchmarks.pages DATA

The CPU is that of the server and its PostgreSQL, at a page's first opening.
"""

import asyncio
import tempfile
from itertools import cycle
from pathlib import Path

from tests.benchmarks.instant_upstream import instant_upstream
from tests.benchmarks.labelled_data import parse_arguments, read_rows
from tests.benchmarks.measured_runs import warm_server
from tests.benchmarks.usage import cpu_s

RULES = [{"metric": "accuracy", "max_regression": 0.05, "decide_by": "value"}]


async def keep_series(runs, rows, nights):
    """The systems take turns, twelve nights each."""
    questions = [
        {
            "id": row["id"],
            "text": row["question"],
            "parts": [{"expected": list(filter(str.strip, row["expected"]))}],
        }
        for row in rows
    ]
    systems, ids = cycle(system for system in rows[0]["answers"] for _ in range(12)), []
    for night, system in zip(range(nights), systems, strict=False):
        responses = [
            {
                "model": "assistant",
                "question": row["id"],
                "text": row["answers"][system]["answer"],
                "served_by": {"model": system},
            }
            for row in rows
        ]
        analysis = {"checker": "lexical", "baseline_run": "last_passed", "rules": RULES}
        request = {
            "name": "nightly",
            "tags": {"night": str(night)},
            "questions": questions,
            "responses": responses,
            "analysis": analysis,
        }
        ids.append((await runs.http.post("/v1/runs/import", json=request)).raise_for_status().json()["id"])
        await runs.stopped(ids[-1])
    return ids


def addresses(first, last, question):
    pair = f"run={last}&baseline={first}"
    own = [
        f"/ui/runs/{last}{page}"
        for page in ("", "/report", "/series", "/replies", "/replies?search=zebra", "/grades", "/audit")
    ]
    return [
        "/",
        "/ui/new",
        *own,
        f"/ui/compare?{pair}",
        f"/ui/compare/question?{pair}&model=assistant&question={question}",
    ]


async def main(data):
    rows = read_rows(data / "systems/evouna_nq.jsonl")[:500]
    with tempfile.TemporaryDirectory() as folder, instant_upstream() as upstream:
        async with warm_server(Path(folder), upstream) as server:
            first, *_, last = await keep_series(server.runs, rows, 60)
            print("| Page | CPU-s |\n|---|--:|")
            for address in addresses(first, last, rows[0]["id"]):
                before = cpu_s(server.pid, server.postgres_pid)
                (await server.runs.http.get(address)).raise_for_status()
                spent_s = cpu_s(server.pid, server.postgres_pid) - before
                print(f"| {address.replace(last, 'ID').partition('?run')[0]} | {spent_s:.2f} |")


if __name__ == "__main__":
    asyncio.run(main(parse_arguments(__doc__, {"pages": ["systems/evouna_nq.jsonl"]})[0]))
