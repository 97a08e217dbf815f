"""Generated requests against each service's own description."""

import os
import sys
from pathlib import Path

import pytest

from tests.support.commands import Shell
from tests.support.processes import Process
from tests.support.shared import ROOT
from tests.support.studies import content_study, shop_model
from windvane_api import AsyncClient

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
EXAMPLES = os.getenv("WINDVANE_TESTS_FUZZ_EXAMPLES", "10")


@pytest.mark.parametrize("service", ["prompts", "gateway", "scoring", "runs"])
async def test_no_500_and_no_reply_outside_the_schema(service, tmp_path, database_url, upstream):
    upstream.reply = shop_model
    shell = Shell(tmp_path, WINDVANE_DATABASE_URL=database_url, **upstream.stands_in_for_all(tmp_path))
    async with Process("all", tmp_path, shell.env) as server:
        async with AsyncClient(server.url) as client:
            run = await client.wait((await client.submit(content_study())).id)
        shell.write("schemathesis.toml", f'[parameters]\n"path.id" = "{run.id}"\n')
        await shell.run(
            *("run", ROOT / "openapi" / f"{service}.json", "--url", server.url, "--checks", CHECKS),
            *("--max-examples", EXAMPLES, "--seed", "1", "--phases", "examples,fuzzing"),
            *("--suppress-health-check", "all", "--generation-database", "none"),
            program=Path(sys.executable).with_name("schemathesis"),
        )
