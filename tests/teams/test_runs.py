"""What belongs to a team, and the record of who did what."""

import json

import asyncpg
import pytest

from tests.runs.deliveries.events import receiving
from tests.runs.dump_schema import RELEASED
from tests.support.runs import study
from tests.support.waiting import eventually
from windvane.chassis.settings import Settings
from windvane.formats.keys_file import with_keys_file
from windvane.runs.deliveries.by_team import configured_destinations
from windvane_api import AsyncClient

SECRET = "whsec_" + "A" * 32
GATED = {"baseline_run": "last_passed", "rules": [{"metric": "accuracy", "max_regression": 0.99}]}


async def listed(runs, path="/v1/runs", **query):
    return (await runs.http.get(path, params=query)).json()["items"]


async def test_two_teams_share_no_keys_series_or_corrections(platform, upstream):
    server = await platform.start()
    ann, bob, root = server("ann"), server("bob"), server("root")
    upstream.reply = "No idea: 7."

    async def submit(runs, questions):
        body = study(questions, name="nightly", analysis=GATED)
        reply = await runs.http.post("/v1/runs", json=body, headers={"Idempotency-Key": "build-417"})
        return (await runs.stopped(reply.json()["id"]))["id"]

    anns = await submit(ann, 3)
    correction = {"grades": [True], "reason": "Fine.", "apply_to": "identical"}
    await ann.http.put(f"/v1/runs/{anns}/responses/0/grades", json=correction)
    await ann.post(anns, "reference")
    bobs = await submit(bob, 4)
    amys = (await server("amy").finish(study(3, name="nightly", analysis=GATED)))["id"]

    assert await submit(server("amy"), 3) == anns
    assert (await bob.accuracy(bobs), await ann.accuracy(amys)) == (0, pytest.approx(1 / 3))
    assert (await ann.responses(amys))[0]["corrections"][0]["by"] == "ann"
    assert "baseline_run" not in await bob.get(bobs, "result")
    assert (await ann.get(amys, "result"))["baseline_run"] == anns
    assert [each["run"]["id"] for each in (await root.get(bobs, "series"))["runs"]] == [bobs]
    assert [run["id"] for run in await listed(bob)] == [bobs]
    assert await listed(bob, team="support") == []
    assert [run["team"] for run in await listed(root)] == ["support", "billing", "support"]
    assert (await bob.http.get(f"/v1/runs/{bobs}/comparison?baseline_run={anns}")).status_code != 200
    borrowed = {"baseline_run": anns}
    for reply in [
        await bob.http.post("/v1/runs", json=study(3, analysis=borrowed)),
        await root.http.post(f"/v1/runs/{bobs}/rescore", json={"analysis": borrowed}),
    ]:
        assert "there is no run" in reply.json()["detail"]


async def test_the_audit_log_says_who_did_what_and_outlives_the_run(platform, database_url):
    server = await platform.start()
    ann, root = server("ann"), server("root")
    run = (await ann.finish(study(2)))["id"]
    await server("bob").finish(study(1))
    await server("amy").http.put(
        f"/v1/runs/{run}/responses/1/grades", json={"grades": [False], "reason": "No."}
    )
    browser = server(None).http
    await browser.post("/ui/sign-in", data={"key": "viewer"})
    assert (await browser.get(f"/ui/runs/{run}/export?format=csv")).status_code == 200
    await ann.post(run, "reference")
    as_ann = {"Windvane-On-Behalf-Of": "role=admin&team=support&name=ann"}
    for key in ("root", "bob"):
        assert (await server(key).http.delete(f"/v1/runs/{run}", headers=as_ann)).status_code == 403
    assert (await root.http.delete(f"/v1/runs/{run}")).status_code == 204

    assert [(each["key"], each["action"]) for each in await listed(ann, "/v1/audit-log")] == [
        ("root", "deleted"),
        ("ann", "named_reference"),
        ("viewer", "exported"),
        ("amy", "corrected"),
        ("ann", "started"),
    ]
    async with AsyncClient(str(root.http.base_url), "bob") as bob:
        assert [each.key async for each in bob.audit_log()] == ["bob"]
        assert [(each.team, each.cost_usd) for each in (await bob.usage()).teams] == [("billing", 0.01)]
    first = (await root.http.get("/v1/audit-log?limit=4")).json()
    assert len(await listed(root, "/v1/audit-log", cursor=first["next_cursor"])) == 2
    sql = await asyncpg.connect(database_url)
    assert await sql.fetchval("SELECT count(*) FROM gateway.generations") == 1  # Only bob's reply is left.
    await sql.close()


async def test_a_teams_webhook_hears_of_its_own_runs_alone(platform):
    async with receiving() as supports, receiving() as operators:
        platform.write(support={"webhook_url": supports.url, "webhook_secret": SECRET})
        variables = {"WINDVANE_WEBHOOK_URL": operators.url, "WINDVANE_WEBHOOK_SECRET": SECRET}
        server = await platform.start(WINDVANE_API_KEYS="old", **variables)

        runs = {key: (await server(key).finish(study(1)))["id"] for key in ("bob", "ann", "old")}
        await eventually(lambda: supports.requests and operators.requests)

    for receiver, key in [(supports, "ann"), (operators, "old")]:
        assert [json.loads(body)["data"]["id"] for _, body in receiver.requests] == [runs[key]]


def test_the_operators_mlflow_token_goes_only_to_the_operators_server(platform):
    platform.write(support={"mlflow_experiment": "ours"}, billing={"mlflow_url": "http://theirs.test\n"})
    env = {"WINDVANE_MLFLOW_URL": "http://shared.test", "MLFLOW_TRACKING_TOKEN": "token"}
    settings = with_keys_file(Settings.from_env(env | {"WINDVANE_KEYS_FILE": str(platform.file)}))

    def mlflow(team):
        return [(e.url, e.experiment, e.headers) for e in configured_destinations(settings, team).values()]

    assert mlflow("support") == [("http://shared.test", "ours", {"Authorization": "Bearer token"})]
    assert mlflow("billing") == [("http://theirs.test", "windvane", {})]
    assert mlflow("platform") == []


async def test_runs_from_before_teams_belong_to_the_team_default(platform, database_url):
    sql = await asyncpg.connect(database_url)
    await sql.execute((RELEASED / "0.1.0.sql").read_text())
    await sql.close()
    platform.write({"old-hand": ("default", "reader"), "bob": ("billing", "runner")})

    server = await platform.start(WINDVANE_API_KEYS="first,second")

    runs = {run["name"]: run["id"] for run in await listed(server("second"))}
    assert (await server("old-hand").stopped(runs["halfway"]))["status"] == "succeeded"
    assert (len(runs), len(await listed(server("old-hand"))), await listed(server("bob"))) == (3, 3, [])
