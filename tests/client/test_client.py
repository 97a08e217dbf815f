import asyncio
import inspect

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as StubServer

from tests.support.processes import free_port
from tests.support.studies import content_study, shop_model
from windvane.cli.hosting import ALL_SERVICES, build
from windvane_api import AsyncClient, Client, ProblemError

RUN = {
    "id": "run_1",
    "name": "n",
    "kind": "content",
    "status": "succeeded",
    "progress": {"total": 1, "answered": 1, "failed": 0},
    "usage": {"input_tokens": 1, "output_tokens": 1},
    "elapsed_s": 1,
    "created_at": "2026-01-01T00:00:00Z",
    "a_field_of_a_later_version": True,
}


def test_the_two_clients_have_the_same_methods():
    def methods(client):
        return {
            name: inspect.signature(method).parameters
            for name, method in vars(client).items()
            if not name.startswith("_") and name not in ("close", "aclose")
        }

    assert methods(Client) == methods(AsyncClient)


async def test_the_sync_client_submits_waits_and_pages(serve, database_url, upstream, tmp_path):
    upstream.reply = shop_model
    services = [lambda settings, name=name: build(name, settings) for name in ALL_SERVICES]
    config = upstream.providers_file(tmp_path)
    http = await serve(
        *services, WINDVANE_DATABASE_URL=database_url, WINDVANE_CONFIG=config, WINDVANE_API_KEYS="k"
    )
    study = content_study()
    study["design"]["repeats"] = 400

    def use():
        with Client(str(http.base_url), "k") as client:
            run = client.submit(study, idempotency_key="once")
            assert client.submit(study, idempotency_key="once").id == run.id
            seen = []
            assert client.wait(run.id, seen.append) == seen[-1]
            assert seen[-1].progress.answered == 1200
            assert len({response.id for response in client.responses(run.id)}) == 1200
            assert [each.id for each in client.runs()] == [run.id]
            assert client.result(run.id).results[0].accuracy.value == pytest.approx(2 / 3)
        with Client(str(http.base_url), "wrong") as client, pytest.raises(ProblemError) as refusal:
            client.run(run.id)
        assert refusal.value.problem.code == "unauthorized"

    await asyncio.to_thread(use)


async def test_a_server_that_has_answered_is_waited_for_and_a_submission_keeps_its_key():
    keys = []

    async def flaky(request):
        keys.append(request.headers.get("Idempotency-Key"))
        return web.Response(status=502, text="Bad gateway") if len(keys) in (2, 3) else web.json_response(RUN)

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", flaky)
    async with StubServer(app) as server, AsyncClient(str(server.make_url(""))) as client:
        await client.run("run_1")
        assert (await client.submit(content_study())).id == "run_1"
    assert keys[1] == keys[2] == keys[3] is not None


@pytest.mark.parametrize(("run_id", "code"), [("run_1", "server_unreachable"), ("../healthz", "not_found")])
async def test_failures_are_problems_even_inside_a_running_loop(run_id, code):
    with (
        Client(f"http://user:secret@127.0.0.1:{free_port()}") as client,
        pytest.raises(ProblemError) as failure,
    ):
        client.run(run_id)
    assert failure.value.problem.code == code
    assert "secret" not in str(failure.value)
