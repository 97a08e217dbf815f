"""Write small dumps of this version's database, for every later version to open.

    python -m tests.runs.dump_schema NAME

Run it once for each release that adds a migration. It never replaces a dump.
"""

import asyncio
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from tests.support.processes import five_processes
from tests.support.runs import CENT_A_CALL, HeldReplies, Runs, error, right_answer, study
from tests.support.upstream import serving_upstream
from tests.support.waiting import eventually
from windvane.local.postgres import EmbeddedPostgres, find_programs

RELEASED = Path(__file__).with_name("released")
BACKLOG = RELEASED / "backlog"
WRONG_ANSWERS = RELEASED / "wrong_answers"
DOCUMENT = {"pages": ["Adding a thousand to nothing gives 1000. " * 14]}


async def make_runs(runs, upstream, worker):
    """One with a correction, one of the other kind, and one that is halfway through."""
    upstream.reply = "The answer is 1000."
    corrected = await runs.finish(study(3, name="corrected", design={"document": DOCUMENT}))
    correction = {"grades": [True], "reason": "Near enough."}
    await runs.http.put(f"/v1/runs/{corrected['id']}/responses/1/grades", json=correction)

    upstream.reply = "The weatherman said that it would be sunny and was correct."
    design = {
        "kind": "credibility",
        "manipulations": ["baseline"],
        "conditions": ["UC"],
        "days": 4,
        "trials": 1,
    }
    await runs.finish({"name": "credibility", "models": ["lab/m"], "design": design})

    upstream.reply = held = HeldReplies(free=2)
    await runs.answered(await runs.submit(study(4, name="halfway")), 2)
    await eventually(lambda: held.waiting == 2)


async def make_backlog(runs, upstream, worker):
    """A run that is paused, one that waits for its provider, one under way and one that is queued."""
    upstream.reply = right_answer
    await runs.finish(study(6, name="paused", budget_usd=0.02))

    upstream.reply = held = HeldReplies()
    await runs.submit(study(2, name="claimed"))
    await eventually(lambda: held.waiting == 2)

    upstream.reply = lambda _: error(503, "Overloaded.")
    await runs.until(await runs.submit(study(2, name="delayed")), lambda run: "reason" in run)

    worker.kill()
    await runs.submit(study(3, name="queued"))


async def make_wrong_answers(runs, upstream, worker):
    """Runs that give one wrong answer four times: paused, corrected, and with a failed call."""
    capital = {"id": "q", "text": "What is Australia's capital?", "parts": [{"expected": ["Canberra"]}]}
    asked = {"repeats": 4, "design": {"questions": [capital]}}
    upstream.reply = "Sydney"
    await runs.finish(study(name="paused", budget_usd=0.02, **asked))

    corrected = await runs.finish(study(name="corrected", **asked))
    correction = {"grades": [False], "reason": "It is not."}
    await runs.http.put(f"/v1/runs/{corrected['id']}/responses/0/grades", json=correction)

    replies = iter([error(400, "Not this one.")])
    upstream.reply = lambda _: next(replies, "Sydney")
    await runs.finish(study(name="failed call", **asked))


def dump(database_url):
    """As plain statements, without the comments and settings that differ between PostgreSQL's versions."""
    command = [find_programs(None) / "pg_dump", "--inserts", "--no-owner", "--no-privileges", database_url]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return "".join(f"{line}\n" for line in lines if line and not line.startswith(("--", "SET ", "\\")))


async def dump_after(scenario, folder):
    postgres = EmbeddedPostgres(folder / "postgres")
    with postgres.in_use():
        async with serving_upstream() as upstream:
            variables = {
                "WINDVANE_DATABASE_URL": postgres.url,
                "WINDVANE_CONFIG": upstream.providers_file(folder, models={"m": CENT_A_CALL}, max_attempts=1),
            }
            if scenario is make_backlog:  # The upstream has no such route, so a delivery stays queued.
                variables["WINDVANE_WEBHOOK_URL"] = f"{upstream.url}/hook"
                variables["WINDVANE_WEBHOOK_SECRET"] = f"whsec_{'A' * 32}"
            async with (
                five_processes(folder, **variables) as processes,
                httpx.AsyncClient(base_url=processes["runs"].url, trust_env=False, timeout=60) as http,
            ):
                await scenario(Runs(http), upstream, processes["worker"])
        return dump(postgres.url)


if __name__ == "__main__":
    scenarios = {RELEASED: make_runs, BACKLOG: make_backlog, WRONG_ANSWERS: make_wrong_answers}
    for destination, scenario in scenarios.items():
        if not (path := destination / f"{sys.argv[1]}.sql").exists():
            with tempfile.TemporaryDirectory() as temporary:
                path.write_text(asyncio.run(dump_after(scenario, Path(temporary))))
