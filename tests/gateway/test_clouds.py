"""OpenRouter, Bedrock, Vertex and Entra ID send what their vendors' SDKs send.

Every credential is given outright, and every address is a server of the test's own.
"""

import asyncio
import hmac
import json
import os
import re
import socket
import sys
from base64 import b64decode
from hashlib import sha256
from urllib.parse import quote

import anthropic
import openai
import pytest
from botocore.session import Session
from cryptography.hazmat.primitives.asymmetric import rsa
from google import genai
from google.oauth2.credentials import Credentials
from openrouter import OpenRouter

from tests.gateway.test_images import SHOWN, read_as_google_does
from tests.gateway.test_vendor_sdks import KEY, PARAMS, SAMPLING, SCHEMA, SYSTEM, USER
from tests.support.tls import private_pem
from tests.support.upstream import PIXEL, PIXEL_URL, completion
from windvane.gateway.providers.clouds import located
from windvane.gateway.providers_file import ProviderEntry

CLAUDE = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
SECRET, SESSION, TOKEN = "aws-secret-0123456789", "aws-session-0123456789", "token-0123456789"
WITH_IMAGE = USER | {"images": [{"url": PIXEL_URL}]}
CONVERSED = {
    "output": {
        "message": {
            "role": "assistant",
            "content": [{"reasoningContent": {"reasoningText": {"text": "Hm."}}}, {"text": "Yes"}],
        }
    },
    "stopReason": "max_tokens",
    "usage": {"inputTokens": 9, "outputTokens": 30, "cacheReadInputTokens": 100, "cacheWriteInputTokens": 20},
}


@pytest.fixture(autouse=True)
def no_other_credentials(monkeypatch, tmp_path):
    """No library finds this machine's own, looks for a metadata server or leaves loopback."""
    for name in [name for name in os.environ if re.match("(?i)AWS_|GOOGLE_|AZURE_|OPENAI_|.*_PROXY", name)]:
        monkeypatch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "GOOGLE_APPLICATION_CREDENTIALS"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AZURE_TOKEN_CREDENTIALS", "AzureCliCredential")
    resolve, others = socket.getaddrinfo, []

    def only_loopback(host, *args, **options):
        if host != "127.0.0.1":
            others.append(host)
            raise OSError(f"{host} is not a server of this test")
        return resolve(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    yield
    assert not others


def assert_alike(ours, theirs, *headers):
    assert (ours.method, ours.path, ours.body) == (theirs.method, theirs.path, theirs.body)
    assert [ours.headers[name] for name in headers] == [theirs.headers[name] for name in headers]


async def test_openai_is_told_the_organisation_and_the_project(start, provider, monkeypatch):
    env = {"OPENAI_ORG_ID": "org-1", "OPENAI_PROJECT_ID": "proj_2", "OPENAI_API_KEY": KEY}
    env["OPENAI_BASE_URL"] = f"{provider.url}/v1"
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    async with openai.AsyncOpenAI() as client:
        await client.chat.completions.create(model="m", messages=[USER])
    gateway = await start(env=env, others={"openai": {"headers": {"X-Team": "a"}}})
    await gateway.generate(model="openai/m", messages=[USER])
    assert_alike(*provider.seen, "authorization", "openai-organization", "openai-project")


async def test_openrouter(start, provider):
    model, url = "openai/gpt-4o-mini", f"{provider.url}/api/v1"
    provider.script = [completion("Yes") | {"created": 1, "system_fingerprint": None}]
    async with OpenRouter(api_key=KEY, server_url=url) as client:
        await client.chat.send_async(model=model, messages=[SYSTEM, SHOWN], seed=7, **PARAMS)
    gateway = await start(env={"OPENROUTER_API_KEY": KEY, "OPENROUTER_BASE_URL": url})
    ask = {"model": f"openrouter/{model}", "messages": [SYSTEM, SHOWN], "seed": 7, **PARAMS}
    reply = (await gateway.http.post("/v1/chat/completions", json=ask)).json()
    theirs, ours = provider.seen
    assert theirs.body.pop("stream") is False
    assert_alike(ours, theirs, "authorization", "content-type")
    assert reply["cost_usd"] == pytest.approx((100 * 0.15 + 10 * 0.6) / 1e6)
    assert (await gateway.generate(model=ask["model"], prefix="A"))["code"] == "prefix_unsupported"


def signature_of(seen, body):
    """Signature Version 4, worked out from what arrived, as AWS describes it."""
    scope, names = re.search(
        r"Credential=\w+/(\S+), SignedHeaders=(\S+),", seen.headers["authorization"]
    ).groups()
    headers = "".join(f"{name}:{seen.headers[name]}\n" for name in names.split(";"))
    request = "\n".join([seen.method, quote(seen.path), "", headers, names, sha256(body).hexdigest()])
    text = ["AWS4-HMAC-SHA256", seen.headers["x-amz-date"], scope, sha256(request.encode()).hexdigest()]
    key = f"AWS4{SECRET}".encode()
    for step in [*scope.split("/"), "\n".join(text)]:
        key = hmac.digest(key, step.encode(), "sha256")
    return scope.partition("/")[2], names, key.hex()


async def test_bedrock(start, provider, monkeypatch):
    keys = {"AWS_ACCESS_KEY_ID": "AKIDEXAMPLE", "AWS_SECRET_ACCESS_KEY": SECRET, "AWS_SESSION_TOKEN": SESSION}
    for name, value in keys.items():
        monkeypatch.setenv(name, value)
    bodies = []

    async def converse(request):
        bodies.append(await request.read())
        return CONVERSED

    provider.script = [converse, converse, (403, {"Message": f"The token {SESSION} has expired"})]
    client = Session().create_client("bedrock-runtime", "eu-west-1", endpoint_url=provider.url)
    image = {"image": {"format": "png", "source": {"bytes": b64decode(PIXEL)}}}
    schema = {"jsonSchema": {"name": "reply", "schema": json.dumps(SCHEMA)}}
    await asyncio.to_thread(
        client.converse,
        modelId=CLAUDE,
        system=[{"text": "Be brief."}],
        messages=[{"role": "user", "content": [image, {"text": "Größe?"}]}],
        inferenceConfig={"maxTokens": 50, "temperature": 0.5, "topP": 0.9, "stopSequences": ["END"]},
        outputConfig={"textFormat": {"type": "json_schema", "structure": schema}},
    )
    gateway = await start(env={"AWS_REGION": "eu-west-1", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": provider.url})
    messages = [SYSTEM, WITH_IMAGE]
    ask = {"model": f"bedrock/{CLAUDE}", "messages": messages, "params": PARAMS, "json_schema": SCHEMA}
    generation = await gateway.generate(**ask, seed=7)
    assert_alike(*provider.seen, "content-type", "x-amz-security-token")
    signed = [signature_of(*each) for each in zip(provider.seen, bodies, strict=True)]
    assert signed[0][:2] == signed[1][:2]
    for seen, (_, _, signature) in zip(provider.seen, signed, strict=True):
        assert seen.headers["authorization"].endswith(f"Signature={signature}")
    assert [generation[name] for name in ("text", "reasoning", "finish")] == ["Yes", "Hm.", "length"]
    assert (generation["usage"]["input_tokens"], generation["refused_params"]) == (129, ["seed"])
    assert generation["cost_usd"] == pytest.approx((9 * 3.3 + 100 * 0.33 + 20 * 4.125 + 30 * 16.5) / 1e6)
    refused = await gateway.generate(**ask)
    assert (refused["code"], "The token [redacted] has expired" in refused["detail"]) == (
        "upstream_auth",
        True,
    )


async def test_bedrock_takes_an_api_key_and_names_its_failures(start, provider):
    gateway = await start(env={"AWS_BEARER_TOKEN_BEDROCK": KEY, "AWS_ENDPOINT_URL": provider.url})
    for message, code in [
        ("Input is too long for requested model.", "context_overflow"),
        ("The provided model identifier is invalid.", "unknown_model"),
    ]:
        provider.script = [(400, {"message": message})]
        assert (await gateway.generate(model="bedrock/arn:aws:bedrock:::profile/x"))["code"] == code
    assert provider.seen[0].path == "/model/arn%3Aaws%3Abedrock%3A%3A%3Aprofile%2Fx/converse"
    assert provider.seen[0].headers["authorization"] == f"Bearer {KEY}"


async def test_what_a_cloud_lacks_is_named_before_any_request(start, provider, monkeypatch):
    env = {"AWS_ENDPOINT_URL": provider.url, "GOOGLE_VERTEX_BASE_URL": provider.url}
    others = {
        "aws": {"protocol": "bedrock", "base_url": provider.url, "region": "us-east-1"},
        "google": {"protocol": "vertex", "base_url": provider.url, "project": "p"},
    }
    monkeypatch.setitem(sys.modules, "azure.identity", None)
    gateway = await start(env=env, others=others, credentials="entra_id")
    for name, code, said in [
        ("bedrock", "missing_key", "AWS_REGION"),
        ("vertex", "missing_key", "GOOGLE_CLOUD_PROJECT"),
        ("lab", "missing_key", "the extra `azure`"),
        ("aws", "upstream_auth", "Unable to locate credentials"),
        ("google", "upstream_auth", "was not found"),
    ]:
        problem = await gateway.generate(model=f"{name}/m")
        assert (problem["code"], said in problem["detail"]) == (code, True), problem
    assert provider.seen == []


@pytest.fixture
async def vertex(start, provider, tmp_path, monkeypatch):
    """A gateway with a service account, whose token comes from the test's server."""
    key = private_pem(rsa.generate_private_key(65537, 2048)).decode()
    account = {"type": "service_account", "client_email": "a@p.test", "private_key": key, "project_id": "p"}
    account |= {"token_uri": f"{provider.url}/token"}
    (tmp_path / "GOOGLE_APPLICATION_CREDENTIALS").write_text(json.dumps(account))
    monkeypatch.setenv("GOOGLE_CLOUD_QUOTA_PROJECT", "payer")
    env = {"GOOGLE_CLOUD_PROJECT": "p", "GOOGLE_CLOUD_LOCATION": "europe-west4"}
    return await start(env=env | {"GOOGLE_VERTEX_BASE_URL": provider.url})


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
async def test_gemini_on_vertex(vertex, provider):
    candidate = {"content": {"role": "model", "parts": [{"text": "Yes"}]}, "finishReason": "STOP"}
    reply = {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount": 1}}
    provider.script = [reply, {"access_token": TOKEN, "expires_in": 3600}, reply]
    place = {"project": "p", "location": "europe-west4", "http_options": {"base_url": provider.url}}
    credentials = Credentials(TOKEN, quota_project_id="payer")
    async with genai.Client(vertexai=True, credentials=credentials, **place).aio as client:
        config = {"system_instruction": "Be brief.", "seed": 7, **SAMPLING}
        contents = [genai.types.Part.from_bytes(data=b64decode(PIXEL), mime_type="image/png"), "Größe?"]
        await client.models.generate_content(model="gemini-2.5-flash", contents=contents, config=config)
    ask = {
        "model": "vertex/gemini-2.5-flash",
        "messages": [SYSTEM, WITH_IMAGE],
        "params": SAMPLING,
        "seed": 7,
    }
    generations = await asyncio.gather(vertex.generate(**ask), vertex.generate(**ask))
    theirs, token, ours, _ = provider.seen
    assert token.path == "/token"
    for each in (theirs, ours):
        read_as_google_does(each.body["contents"][0]["parts"][0]["inlineData"])
    assert_alike(ours, theirs, "authorization", "x-goog-user-project", "content-type")
    assert [each["cost_usd"] for each in generations] == pytest.approx([(9 * 0.3 + 2.5) / 1e6] * 2)


async def test_claude_on_vertex(vertex, provider):
    model, usage = "claude-sonnet-4-5@20250929", {"input_tokens": 9, "output_tokens": 1}
    reply = {"content": [{"type": "text", "text": "Yes"}], "stop_reason": "end_turn", "usage": usage}
    provider.script = [reply, {"access_token": TOKEN, "expires_in": 3600}, reply]
    place = {"project_id": "p", "region": "europe-west4", "base_url": f"{provider.url}/v1"}
    async with anthropic.AsyncAnthropicVertex(access_token=TOKEN, **place) as client:
        # The newest version of the protocol has no sampling parameters, so the SDK is held to the one before.
        held = SAMPLING | {"anthropic_version": "vertex-2023-10-16"}
        image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PIXEL}}
        messages = [{"role": "user", "content": [image, {"type": "text", "text": "Größe?"}]}]
        await client.messages.create(model=model, messages=messages, max_tokens=50, extra_body=held)
    params = SAMPLING | {"max_tokens": 50}
    generation = await vertex.generate(model=f"vertex/{model}", messages=[WITH_IMAGE], params=params, seed=7)
    assert_alike(provider.seen[2], provider.seen[0], "authorization", "content-type")
    assert (generation["text"], generation["usage"], generation["refused_params"]) == ("Yes", usage, ["seed"])
    card = await vertex.http.get("/v1/model-card", params={"model": f"vertex/{model}"})
    assert card.json()["token_probabilities"] is False


@pytest.mark.parametrize("region", ["global", "eu", "us-east5"])
def test_the_addresses_are_those_of_the_sdks(region):
    ours = located(ProviderEntry(protocol="vertex"), {"GOOGLE_CLOUD_LOCATION": region}).base_url
    assert f"{ours}/v1/" == anthropic.AnthropicVertex(region=region, access_token=TOKEN).base_url
    if region == "us-east5":
        client = Session().create_client("bedrock-runtime", "us-east-2", None, True, None, None, "a", "b")
        ours = located(ProviderEntry(protocol="bedrock"), {"AWS_DEFAULT_REGION": "us-east-2"}).base_url
        assert ours == client.meta.endpoint_url


async def test_entra_id(start, provider, tmp_path, monkeypatch):
    """The token comes through azure-identity, from a stand-in for Azure's command."""
    command, token = tmp_path / "az", json.dumps({"accessToken": TOKEN, "expires_on": 4_000_000_000})
    command.write_text(f"#!/bin/sh\necho \"$@\" >> {tmp_path}/asked\necho '{token}'\n")
    command.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    entry = {"api_version": "2024-10-21"}
    async with openai.AsyncAzureOpenAI(
        azure_endpoint=provider.url, azure_ad_token_provider=lambda: TOKEN, **entry
    ) as client:
        await client.chat.completions.create(model="m", messages=[USER])
    gateway = await start(protocol="azure", base_url=provider.url, credentials="entra_id", **entry)
    await gateway.batch(3, messages=[USER])
    assert_alike(provider.seen[1], provider.seen[0], "authorization")
    assert "api-key" not in provider.seen[1].headers
    assert (tmp_path / "asked").read_text().count("https://cognitiveservices.azure.com") == 1
