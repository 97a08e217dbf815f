import asyncio
from contextlib import asynccontextmanager
from typing import Annotated, Any, Literal

import pytest
from litestar import Request, get, post
from litestar.params import JSONBody, QueryParameter

from windvane.chassis import callers, ndjson, pagination
from windvane.chassis.auth import check_binding
from windvane.chassis.server import listen, own_url, serving
from windvane.chassis.service import Injected, Service
from windvane.chassis.service_client import ServiceClient
from windvane.chassis.settings import Settings
from windvane_api import limits
from windvane_api.credibility_scores import CredibilityScoreRequest
from windvane_api.problems import ProblemError
from windvane_api.responses import CredibilityResponse
from windvane_api.studies import Study

Tone = Annotated[Literal["soft", "loud"], QueryParameter()]

STUDY = {"models": ["lab/m"], "design": {"kind": "credibility"}}


@post("/v1/echo", status_code=200)
async def echo(data: JSONBody[Study]) -> Study:
    return data


@get("/v1/greeting")
async def greeting(word: Injected[str], limit: pagination.Limit = 1, tone: Tone = "soft") -> list[str]:
    return [word.upper() if tone == "loud" else word] * limit


@post("/v1/count", status_code=200, request_max_body_size=limits.STREAMED_BODY_BYTES)
async def count(request: Request[Any, Any, Any]) -> list[int]:
    _, pages = await ndjson.read_batch(request, CredibilityScoreRequest, CredibilityResponse, page_size=2)
    return [len(page) async for page in pages]


def service(_):
    return Service("gateway", [echo, greeting, count], {"word": "hello"})


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"modles": []}, "Unknown field `modles`. Did you mean `models`?"),
        (
            {"design": {"kind": "credibility", "trails": 3}},
            "design: Unknown field `trails`. Did you mean `trials`?",
        ),
        ({"design": {"kind": "contents"}}, "design.kind: Unknown value `contents`. Did you mean `content`?"),
        ({"design": {}}, "The field `kind` is missing. Add it, as `content` or `credibility`."),
        ({"design": {"kind": "credibility", "readout": "x"}}, "Use one of: exact, free, guided."),
        (
            {"design": {"kind": "credibility", "trials": 10**6}},
            "design.trials: Too large: the limit is 10,000.",
        ),
        ({"seed": "5"}, "seed: Expected `int`, got `str`."),
        ({"models": "lab/m"}, "models: Expected `array`, got `str`. Make it a list"),
        ({"params": None}, "params: Expected `object`, got `null`. Give a value, or leave an optional"),
        ({"name": "a\0b"}, "name: A name cannot hold line ends or other control characters."),
        ({"name": "a\n"}, "name: A name cannot hold line ends or other control characters."),
        ({"models": ["lab/m", "lab/m"]}, "The model id 'lab/m' is used 2 times."),
    ],
)
async def test_invalid_input_is_explained(serve, change, said):
    reply = await (await serve(service)).post("/v1/echo", json=STUDY | change)
    assert (reply.status_code, reply.headers["content-type"]) == (400, "application/problem+json")
    assert said in reply.json()["detail"]


@pytest.mark.parametrize(
    ("change", "path", "cause", "remedy"),
    [
        ({"models": ["lab/m", ""]}, ["models", 1], "It is empty.", "Fill it in."),
        (
            {"design": {"kind": "credibility", "trials": 10**6}},
            ["design", "trials"],
            "Too large: the limit is 10,000.",
            "Lower it.",
        ),
        (
            {"analysis": {"rules": [{"metric": "anad", "at_most": 30}]}},
            ["analysis", "rules", 0, "at_most"],
            "anad runs from 0 to 1, so nothing could miss 30.",
            "For 30%, write 0.3.",
        ),
        (
            {"analysis": {"checker": "judge"}},
            ["analysis"],
            "`checker: judge` needs a model.",
            "Name one in `judge`.",
        ),
    ],
)
async def test_a_problem_names_its_field_as_data(serve, change, path, cause, remedy):
    problem = (await (await serve(service)).post("/v1/echo", json=STUDY | change)).json()
    assert (problem["path"], problem["cause"], problem["remedy"]) == (path, cause, remedy)


def nested_extra(depth):
    return b'{"params": {"extra": {"a": %s}}}' % (b"[" * depth + b"]" * depth)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        pytest.param(b"", "has no body", id="empty"),
        pytest.param(b'{"models": [', "Send one JSON value", id="cut off"),
        pytest.param(b'{"name": "\xff"}', "in UTF-8", id="not UTF-8"),
        pytest.param(b"[" * 100_000, "nesting: the limit is 64", id="brackets"),
        pytest.param(nested_extra(70), "nesting: the limit is 64", id="deep"),
        pytest.param(nested_extra(100_000), "nesting: the limit is 64", id="deeper than the stack"),
    ],
)
async def test_broken_bodies_are_refused(serve, body, said):
    reply = await (await serve(service)).post("/v1/echo", content=body)
    assert reply.status_code == 400
    assert said in reply.json()["detail"]


async def test_a_lone_surrogate_is_replaced_and_a_pair_is_kept(serve):
    body = rb'{"name": "\ud83d\ude00 \ud83d \\ud83d", "models": ["a/b"], "design": {"kind": "credibility"}}'
    reply = await (await serve(service)).post("/v1/echo", content=body)
    assert reply.json()["name"] == "😀 \ufffd \\ud83d"


@pytest.mark.parametrize("route", ["/v1/echo", "/v1/count"])
async def test_a_body_over_the_limit_is_refused_by_name(serve, route):
    reply = await (await serve(service)).post(route, content=b" " * (limits.BODY_BYTES + 1))
    assert reply.status_code == 413
    assert "67,108,864 bytes" in reply.json()["detail"]


async def test_routing_and_query_errors_are_problems(serve):
    http = await serve(service)
    assert (await http.get("/v1/greeting?limit=2")).json() == ["hello", "hello"]
    too_many = (await http.get("/v1/greeting?limit=1001")).json()
    assert too_many["detail"] == "limit: Too large: the limit is 1,000. Lower it."
    assert too_many["code"] == "limit_exceeded"
    assert "Did you mean `loud`?" in (await http.get("/v1/greeting?tone=lowd")).json()["detail"]
    assert (await http.get("/nowhere")).json()["code"] == "not_found"
    assert (await http.get("/v1/echo")).json()["code"] == "method_not_allowed"


async def test_ndjson_arrives_in_pages_and_errors_name_the_line(serve):
    http = await serve(service)
    row = b'{"manipulation": "baseline", "condition": "UC", "text": ""}\r\n'
    headers = {"content-type": ndjson.MEDIA_TYPE}
    assert (await http.post("/v1/count", content=b"{}\n\n" + row * 5, headers=headers)).json() == [2, 2, 1]
    refused = await http.post("/v1/count", content=b"{}\n" + row + b"{}", headers=headers)
    assert refused.json()["detail"].startswith("Line 3: ")


@pytest.mark.parametrize(
    ("key", "status"), [("old", 200), ("new", 200), ("ne", 401), ("old,new", 401), (None, 401)]
)
async def test_any_listed_key_opens_and_probes_need_none(serve, key, status):
    http = await serve(service, WINDVANE_API_KEYS="old, new\n")
    headers = {"authorization": f"Bearer {key}"} if key else {}
    for route in ("/v1/greeting", "/metrics", "/openapi.json", "/docs"):
        assert (await http.get(route, headers=headers)).status_code == status
    for probe in ("/healthz", "/readyz"):
        assert (await http.get(probe, headers=headers)).status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:1"}, 200),
        ({"host": "[::1]:1"}, 200),
        ({"host": "windvane.example"}, 200),
        ({"host": "other.example"}, 403),
        ({"host": "127.0.0.1.other.example"}, 403),
        ({"host": "localhost:1", "origin": "http://localhost:1"}, 200),
        ({"host": "localhost:1", "origin": "http://localhost:2"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
    ],
)
async def test_without_keys_only_own_names_and_pages_get_in(serve, headers, status):
    http = await serve(service, WINDVANE_ALLOWED_HOSTS="Windvane.example")
    assert (await http.post("/v1/echo", json=STUDY, headers=headers)).status_code == status


def test_without_keys_only_loopback_is_bound():
    check_binding("127.0.0.1", Settings.from_env({}))
    check_binding("0.0.0.0", Settings.from_env({"WINDVANE_API_KEYS": "k"}))
    with pytest.raises(ProblemError, match="WINDVANE_API_KEYS"):
        check_binding("0.0.0.0", Settings.from_env({}))


async def test_a_peer_sends_its_key_and_passes_problems_on(serve):
    callers.current.set(callers.OPERATOR)
    url = str((await serve(service, WINDVANE_API_KEYS="k")).base_url)

    def peer(key):
        return ServiceClient(
            Settings.from_env({"WINDVANE_GATEWAY_URL": url, "WINDVANE_API_KEY": key}), "gateway"
        )

    async with peer("k") as trusted, peer("wrong") as stranger:
        assert await trusted.get("/v1/greeting", list[str]) == ["hello"]
        with pytest.raises(ProblemError, match="`models` is missing"):
            await trusted.post("/v1/echo", {}, Study)
        with pytest.raises(ProblemError, match="WINDVANE_API_KEY") as refusal:
            await stranger.get("/v1/greeting", list[str])
    assert refusal.value.problem.status == 503


async def test_a_service_is_alive_but_not_ready_while_it_starts():
    callers.current.set(callers.OPERATOR)
    listener, may_start = listen("127.0.0.1", 0), asyncio.Event()
    settings = Settings.from_env({"WINDVANE_GATEWAY_URL": own_url(listener)})

    @asynccontextmanager
    async def slowly():
        await may_start.wait()
        yield

    async def start_and_stop():
        async with serving([Service("gateway", lifespan=slowly)], settings, listener):
            pass

    server = asyncio.create_task(start_and_stop())
    async with ServiceClient(settings, "gateway") as peer:
        assert await peer.get("/healthz", dict) == {"status": "ok"}
        with pytest.raises(ProblemError, match="starting"):
            await peer.get("/readyz", dict)
    may_start.set()
    await server
