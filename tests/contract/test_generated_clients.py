"""openapi-python-client makes a client from each description, and that client can call its service."""

import asyncio
import json
import re
from pathlib import Path

from tests.support.programs import program
from tests.support.runs import right_answer, study
from tests.support.shared import ROOT
from windvane.gateway import app as gateway
from windvane.prompts import app as prompts
from windvane.runs import app as runs
from windvane.runs.worker import app as worker
from windvane.scoring import app as scoring


async def output_of(*command, folder):
    process = await asyncio.create_subprocess_exec(
        *command, cwd=folder, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.STDOUT
    )
    output = (await process.communicate())[0].decode()
    assert process.returncode == 0, output
    return output


async def test_each_generated_client_calls_its_service(serve, database_url, upstream, tmp_path):
    generator = Path(program("openapi-python-client"))
    (tmp_path / "config.yaml").write_text("post_hooks: []")

    async def generate(service):
        arguments = "--path", ROOT / "openapi" / f"{service}.json", "--output-path", service
        options = "--meta", "none", "--config", "config.yaml"
        return await output_of(generator, "generate", *arguments, *options, folder=tmp_path)

    for output in await asyncio.gather(*map(generate, ("prompts", "gateway", "scoring", "runs"))):
        # It has no way to read or write NDJSON, and may leave out nothing else.
        assert output.count("WARNING") == len(
            re.findall("Unsupported content.type application/x-ndjson", output)
        )

    upstream.reply = right_answer
    services = (each.service for each in (prompts, gateway, scoring, runs, worker))
    config = upstream.providers_file(tmp_path)
    http = await serve(*services, WINDVANE_DATABASE_URL=database_url, WINDVANE_CONFIG=config)
    calls = (ROOT / "tests/contract/generated_calls.py").read_text()
    arguments = str(http.base_url), json.dumps(study(2))
    output = await output_of(generator.with_name("python"), "-c", calls, *arguments, folder=tmp_path)
    expected = {"trials": 12, "text": "The answer is 1001.", "scored": 0.5, "run": 1, "graded": [True, True]}
    assert json.loads(output) == expected
