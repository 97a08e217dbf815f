"""Write a small dump of this version's database, for every later version to open.

    python -m tests.runs.dump_schema

Run it once for each release that adds a migration. A dump that was released is never made again.
"""

import asyncio
import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path

import httpx

from tests.support.processes import Process, environment
from tests.support.runs import CENT_A_CALL, HeldReplies, Runs, study
from tests.support.upstream import serving_upstream
from tests.support.waiting import eventually
from windvane.local.postgres import EmbeddedPostgres
from windvane.local.postgres_programs import find_programs

RELEASED = Path(__file__).with_name("released")
DOCUMENT = {"pages": ["Adding a thousand to nothing gives 1000. " * 14]}


async def make_runs(runs, upstream):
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


def dump(database_url):
    """As plain statements, without the comments and settings that differ between PostgreSQL's versions."""
    command = [find_programs(None) / "pg_dump", "--inserts", "--no-owner", "--no-privileges", database_url]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return "".join(f"{line}\n" for line in lines if line and not line.startswith(("--", "SET ", "\\")))


async def main(folder):
    postgres = EmbeddedPostgres(folder / "postgres")
    with postgres.in_use():
        async with serving_upstream() as upstream:
            config = upstream.providers_file(folder, models={"m": CENT_A_CALL})
            env = environment(
                WINDVANE_HOME=folder, WINDVANE_DATABASE_URL=postgres.url, WINDVANE_CONFIG=config
            )
            server = Process("all", folder, env)
            try:
                await server.start()
                async with httpx.AsyncClient(base_url=server.url, trust_env=False, timeout=60) as http:
                    await make_runs(Runs(http), upstream)
            finally:
                server.kill()
        return dump(postgres.url)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        (RELEASED / f"{version('windvane')}.sql").write_text(asyncio.run(main(Path(temporary))))
