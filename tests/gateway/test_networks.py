"""Certificates and proxies, for providers, deliveries and the client alike."""

import httpx
import pytest
from aiohttp import web

from tests.runs.deliveries.events import event, run
from tests.support.tls import private_authority
from tests.support.upstream import completion
from windvane.chassis.server import listen, own_url
from windvane.runs.deliveries.destination import TransientDeliveryError
from windvane.runs.deliveries.mlflow import mlflow_servers
from windvane_api import AsyncClient, network
from windvane_api.problems import ProblemError

VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")


@pytest.fixture
async def private(tmp_path, monkeypatch):
    """The address of a server with a private certificate, and its authority's file."""
    for variable in VARIABLES:
        monkeypatch.delenv(variable, raising=False)
    authority, context = private_authority(tmp_path)

    async def answer(request):
        found = {"experiment": {"experiment_id": "1"}, "runs": [{"info": {"run_id": "r"}}]}
        return web.json_response(completion("Hello.") | found)

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", answer)
    runner, listener = web.AppRunner(app, access_log=None, shutdown_timeout=0.1), listen("127.0.0.1", 0)
    await runner.setup()
    await web.SockSite(runner, listener, ssl_context=context).start()
    yield own_url(listener).replace("http:", "https:"), str(authority)
    await runner.cleanup()


async def test_a_certificate_that_is_not_trusted_is_named_at_once(start, private):
    gateway = await start(base_url=private[0])
    probed = await gateway.http.get("/v1/model-card", params={"model": "lab/m", "probe": True})
    for problem in (await gateway.generate(), probed.json()):
        assert (problem["code"], problem["retryable"]) == ("upstream_certificate", False)
        assert "unable to get local issuer certificate" in problem["detail"]
        assert "REQUESTS_CA_BUNDLE" in problem["remedy"]


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
async def test_a_variable_names_the_authority(start, private, variable):
    url, authority = private
    gateway = await start(base_url=url, env={variable: authority})
    assert (await gateway.generate())["text"] == "Hello."


async def test_the_systems_store_is_trusted(start, private, monkeypatch):
    url, authority = private
    monkeypatch.setattr(network, "_LINUX_STORES", ("/no/such/store", authority))
    monkeypatch.setattr(network, "_context", network._context.__wrapped__)
    assert (await (await start(base_url=url)).generate())["text"] == "Hello."


def test_only_openssls_variables_replace_the_public_authorities(private):
    def authorities(variable):
        return len(network.trusted_certificates({variable: private[1]}).get_ca_certs())

    assert authorities("SSL_CERT_FILE") == 1
    assert authorities("REQUESTS_CA_BUNDLE") > 100
    with pytest.raises(ProblemError, match=r"REQUESTS_CA_BUNDLE names /none\.pem"):
        network.trusted_certificates({"REQUESTS_CA_BUNDLE": "/none.pem"})


async def test_mlflow_takes_its_own_variable(private):
    url, authority = private
    with pytest.raises(TransientDeliveryError, match="certificate that is not trusted"):
        await mlflow_servers({"WINDVANE_MLFLOW_URL": url})["mlflow"].send(event(run()))
    env = {"WINDVANE_MLFLOW_URL": url, "MLFLOW_TRACKING_SERVER_CERT_PATH": authority}
    await mlflow_servers(env)["mlflow"].send(event(run()))


async def test_the_client_trusts_the_same(private, monkeypatch):
    url, authority = private
    with pytest.raises(ProblemError, match="certificate that is not trusted"):
        async with AsyncClient(url) as client:
            await client.run("r")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", authority)
    with pytest.raises(ProblemError, match="its reply is not Windvane's"):
        async with AsyncClient(url) as client:
            await client.run("r")


@pytest.mark.parametrize(
    ("host", "is_exempt"),
    [
        ("10.255.0.1:8000", True),
        ("11.0.0.1", False),
        ("172.31.9.9", True),
        ("172.32.0.1", False),
        ("[fd12::1]", True),
        ("[fe12::1]", False),
        ("192.0.2.7", True),
        ("192.0.2.70", False),
        ("vllm.svc", True),
        ("a.corp.test", True),
        ("evilcorp.test", False),
        ("one.test:8443", True),
        ("one.test:9443", False),
        ("10.0.0.1.test", False),
        ("127.0.0.2", True),
    ],
)
def test_no_proxy_takes_names_addresses_and_ranges(host, is_exempt):
    exempt = "10.0.0.0/8, 172.16.0.0/12,fd00::/8,192.0.2.7,.svc,*.corp.test,one.test:8443,,10.0.0.0/99"
    proxy = network.proxy_for(httpx.URL(f"https://{host}"), {"HTTPS_PROXY": "p.test:1", "NO_PROXY": exempt})
    assert (proxy and str(proxy.url)) == (None if is_exempt else "http://p.test:1")
