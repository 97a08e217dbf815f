"""Every route and page, tried with no key, with a reader and with a runner of another team."""

import asyncio

from litestar.routes import HTTPRoute

from tests.support.runs import study
from windvane.chassis.server import create_app
from windvane.chassis.settings import Settings
from windvane.cli.hosting import ALL_SERVICES, build

# What the three get. None stands for anything but a refusal: the request holds nothing of the team's.
OPEN = (None, None, None)
READS = (401, 200, None)
SPENDS = (401, 403, None)
READS_OWN = (401, 200, 404)
CHANGES_OWN = (401, 403, 404)
INTERNAL = (401, 403, 403)
PAGE = (303, 200, None)
RUNNERS_PAGE = (303, 403, None)
OWN_PAGE = (303, 200, 404)
OWN_FORM = (303, 403, 404)

ROUTES = {
    OPEN: "GET /healthz, GET /readyz, GET /ui/sign-in, POST /ui/sign-out",
    (403, 403, 403): "POST /ui/sign-in",
    READS: "GET /metrics, GET /openapi.json, GET /docs, GET /v1/models, GET /v1/model-card, GET /v1/runs",
    SPENDS: """POST /v1/prompts, POST /v1/prompts/continue, POST /v1/paraphrases, POST /v1/documents/read,
        POST /v1/questions/read, POST /v1/questions/write, POST /v1/generations, POST /v1/generations/batch,
        POST /v1/chat/completions, DELETE /v1/idempotency-keys, GET /v1/usage, POST /v1/grades,
        POST /v1/grades/audit, POST /v1/judge-samples, POST /v1/entailment-model, POST /v1/power,
        POST /v1/power/rules, POST /v1/power/stopping,
        POST /v1/responses/read, POST /v1/scores/content, POST /v1/scores/credibility,
        POST /v1/scores/faithfulness, POST /v1/runs, POST /v1/runs/import, POST /v1/estimates,
        GET /v1/audit-log, PUT /v1/drafts/{id}""",
    READS_OWN: """GET /v1/runs/{id}, GET /v1/runs/{id}/series, GET /v1/runs/{id}/study,
        GET /v1/runs/{id}/result, GET /v1/runs/{id}/comparison, GET /v1/runs/{id}/responses,
        GET /v1/runs/{id}/responses/{response}, GET /v1/runs/{id}/report, GET /v1/runs/{id}/export,
        GET /v1/runs/{id}/review, GET /v1/runs/{id}/audit, GET /v1/runs/{id}/events, GET /v1/drafts/{id}""",
    CHANGES_OWN: """POST /v1/runs/{id}/cancel, POST /v1/runs/{id}/resume, POST /v1/runs/{id}/rescore,
        POST /v1/runs/{id}/reference, DELETE /v1/runs/{id}, PUT /v1/runs/{id}/responses/{response}/grades,
        DELETE /v1/runs/{id}/responses/{response}/grades""",
    INTERNAL: "GET /internal/sessions/{id}, PUT /internal/sessions/{id}, DELETE /internal/sessions/{id}",
    PAGE: "GET /, GET /ui",
    RUNNERS_PAGE: "GET /ui/new",
    (200, 403, None): "POST /ui/drafts/{draft_id}",  # A stranger's form travels on in the sign-in page.
    OWN_PAGE: """GET /ui/runs/{run_id}, GET /ui/runs/{run_id}/report, GET /ui/runs/{run_id}/report.html,
        GET /ui/runs/{run_id}/export, GET /ui/runs/{run_id}/grades, GET /ui/runs/{run_id}/audit,
        GET /ui/runs/{run_id}/replies, GET /ui/runs/{run_id}/series, GET /ui/runs/{run_id}/questions.xlsx,
        GET /ui/compare, GET /ui/compare/question, GET /ui/drafts/{draft_id},
        GET /ui/drafts/{draft_id}/questions""",
    OWN_FORM: """POST /ui/runs/{run_id}/cancel, POST /ui/runs/{run_id}/resume, POST /ui/runs/{run_id}/again,
        POST /ui/runs/{run_id}/reference, POST /ui/runs/{run_id}/grades, POST /ui/runs/{run_id}/audit,
        GET /ui/drafts/{draft_id}/estimate""",
}
EXPECTED = {route.strip(): statuses for statuses, routes in ROUTES.items() for route in routes.split(",")}
DRAFT = "d" * 32


def test_every_route_is_listed_here(tmp_path):
    settings = Settings.from_env({"WINDVANE_HOME": str(tmp_path)})
    app = create_app([build(name, settings) for name in ALL_SERVICES], settings, asyncio.Event())

    routes = [route for route in app.routes if isinstance(route, HTTPRoute)]
    served = {f"{method} {each.path_format}" for each in routes for method in each.methods - {"OPTIONS"}}

    assert served == set(EXPECTED)


def request_for(route, run, earlier):
    method, path = route.split()
    own_id = DRAFT if "drafts" in path else run
    request = {"method": method, "url": path.format(id=own_id, run_id=run, draft_id=DRAFT, response=0)}
    if path.startswith("/ui/compare"):
        return request | {"params": {"run": run, "baseline": earlier, "question": "q0", "model": "lab/m"}}
    if path.startswith("/ui"):
        return request | {"params": {"format": "csv"}, "data": {"response": "0", "seen": "0", "undo": "1"}}
    if method == "PUT" and path.endswith("grades"):
        return request | {"json": {"grades": [False], "reason": "Mine now."}}
    queries = {"comparison": {"baseline_run": earlier}, "model-card": {"model": "lab/m"}}
    return request | {"params": queries.get(path.rpartition("/")[2])}


async def test_nobody_gets_more_than_their_key_allows(platform, upstream):
    server = await platform.start()
    ann, secret = server("ann"), study(2, name="secret-name")
    earlier, run = [(await ann.finish(secret))["id"] for _ in range(2)]
    draft = {"questions": secret["design"]["questions"], "table_name": "secret-name"}
    assert (await ann.http.put(f"/v1/drafts/{DRAFT}", json=draft)).status_code == 204
    before = await ann.get(run), await ann.responses(run), len(upstream.calls)

    wrong = []
    # What another team writes under the draft's id is a draft of its own, so that comes last.
    for route in sorted(EXPECTED, key=lambda route: "drafts" in route and not route.startswith("GET")):
        for key, expected in zip([None, "viewer", "bob"], EXPECTED[route], strict=True):
            reply = await server(key).http.request(**request_for(route, run, earlier))
            status = reply.status_code
            is_right = status == expected if expected else status not in (401, 403) and status < 500
            if not is_right or (
                key != "viewer" and ("secret-name" in reply.text or "plus 1000" in reply.text)
            ):
                wrong.append((route, key, status))

    assert wrong == []
    assert (await ann.get(run), await ann.responses(run), len(upstream.calls)) == before
    assert (await ann.http.get(f"/v1/drafts/{DRAFT}")).json()["table_name"] == "secret-name"
