"""A team's models and budget. Every call costs one cent."""

import asyncio

import pytest

from tests.support.runs import HeldReplies, Runs, question, study
from tests.support.waiting import eventually
from tests.teams.conftest import services

ASK = {"model": "lab/m", "messages": [{"role": "user", "content": "What is 1 plus 1000?"}]}


async def call(runs, key=None, path="/v1/generations", **fields):
    return await runs.http.post(path, json=ASK | fields, headers={"Idempotency-Key": key} if key else {})


async def test_two_replicas_hold_a_budget_to_within_the_calls_in_flight(platform, upstream):
    platform.write(support={"monthly_budget_usd": 0.05}, billing={"monthly_budget_usd": 0.2})
    replicas = [await platform.start(["gateway"]) for _ in range(2)]

    in_turn = [(await call(replicas[at % 2]("ann"), f"k{at}")).status_code for at in range(8)]
    assert in_turn == [200] * 5 + [402] * 3
    assert (await call(replicas[1]("amy"), "k0")).status_code == 200  # A replay is free.

    at_once = await asyncio.gather(*(call(replicas[at % 2]("bob")) for at in range(80)))
    answered = [reply.status_code for reply in at_once].count(200)
    assert 20 <= answered == len(upstream.calls) - 5 < 20 + 4  # The provider takes four at a time.
    assert {reply.json().get("code") for reply in at_once} == {None, "team_budget_spent"}

    usage = (await replicas[0]("root").http.get("/v1/usage")).json()
    assert [(e["team"], e["key"], e["model"], e["calls"], e["cost_usd"]) for e in usage["items"]] == [
        ("billing", "bob", "lab/m", answered, answered / 100),
        ("support", "ann", "lab/m", 5, 0.05),
    ]
    own = (await replicas[1]("amy").http.get("/v1/usage")).json()
    assert own["teams"] == [{"team": "support", "cost_usd": 0.05, "monthly_budget_usd": 0.05}]
    assert len(own["items"]) == 1
    assert (await replicas[1]("amy").http.get("/v1/usage?month=2020-01")).json()["items"] == []
    assert (await replicas[1]("amy").http.get("/v1/usage?month=May")).status_code == 400


async def test_a_run_and_its_judge_pause_at_the_teams_budget_and_go_on_when_it_is_raised(platform, upstream):
    platform.write(support={"monthly_budget_usd": 0.03})
    ann = (await platform.start())("ann")
    criterion = {"kind": "rubric", "expected": ["It is polite."]}
    questions = [question(number, parts=[criterion]) for number in range(3)]
    upstream.reply = lambda body: '{"correct": true}' if body["model"] == "judge" else "Gladly."
    judged = study(design={"questions": questions}, analysis={"judge": "lab/judge"})

    run = await ann.finish(judged)

    assert (run["status"], len(upstream.calls)) == ("paused", 3)
    assert "monthly budget of $0.03" in run["reason"]
    platform.write(support={"monthly_budget_usd": 1})
    await ann.post(run["id"], "resume")
    assert (await ann.stopped(run["id"]))["status"] == "succeeded"
    usage = (await ann.http.get("/v1/usage")).json()["items"]
    assert [(each["key"], each["model"], each["calls"]) for each in usage] == [
        ("ann", "lab/judge", 3),
        ("ann", "lab/m", 3),
    ]


async def test_a_team_calls_only_its_models_and_under_a_budget_only_priced_ones(platform, upstream):
    platform.write(support={"models": ["lab/m*"]}, billing={"monthly_budget_usd": 9})
    server = await platform.start()
    ann, bob = server("ann"), server("bob")
    unsure = {"questions": [question(1, parts=[{"kind": "rubric", "expected": ["It is polite."]}])]}
    grading = unsure | {"responses": [{"question": "q1", "text": "Gladly."}], "judge": "lab/judge"}

    refused = [
        await call(ann, model="lab/n"),
        await call(ann, model="lab/n", path="/v1/chat/completions"),
        await ann.http.post("/v1/runs", json=study(models=["lab/m", "lab/n"])),
        await ann.http.post("/v1/runs", json=study(analysis={"judge": "lab/judge"})),
        await ann.http.post("/v1/grades", json=grading),
    ]
    unpriced = [await call(bob, model="lab/x"), await bob.http.post("/v1/runs", json=study(models=["lab/x"]))]

    assert [(e.status_code, "model_not_allowed" in e.text) for e in refused] == [(403, True)] * 5
    assert [reply.json()["code"] for reply in unpriced] == ["unpriced_model"] * 2
    assert upstream.calls == []
    assert [each["id"] for each in (await ann.http.get("/v1/models")).json()["data"]] == ["lab/m"]
    assert (await call(ann)).status_code == 200


@pytest.mark.parametrize("other", ["bob", "old"])
async def test_stored_generations_belong_to_a_team(platform, upstream, other):
    server = await platform.start(["gateway"], WINDVANE_API_KEYS="old")
    upstream.reply = held = HeldReplies()
    both = asyncio.gather(call(server("ann"), "same"), call(server(other), "same", seed=1))
    await eventually(lambda: held.waiting == 2)
    held.release.set()
    assert [reply.status_code for reply in await both] == [200, 200]

    await server(other).http.delete("/v1/idempotency-keys?prefix=s")
    batch = {"requests": [ASK | {"id": "1", "idempotency_key": "same"}], "replay_only": True}

    assert "generation" in (await server("amy").http.post("/v1/generations/batch", json=batch)).json()
    assert (await server(other).http.post("/v1/generations/batch", json=batch)).json()["problem"][
        "status"
    ] == 404


async def test_the_runs_of_a_team_that_is_removed_pause(platform, upstream):
    server = await platform.start()
    upstream.reply = held = HeldReplies()
    run_id = await server("ann").submit(study(200))
    await eventually(lambda: held.waiting == 4)

    platform.write({"root": ("platform", "admin")})
    held.release.set()

    run = await server("root").stopped(run_id)
    assert (run["status"], "'support' is not in the keys file" in run["reason"]) == ("paused", True)


@pytest.mark.parametrize(("key", "team"), [("ann", "support"), ("root", "platform")])
async def test_a_persons_own_server_spends_as_its_key(platform, serve, database_url, key, team):
    shared = (await platform.start(["gateway"]))(key).http
    variables = {"WINDVANE_GATEWAY_URL": shared.base_url, "WINDVANE_DATABASE_URL": database_url}
    own = await serve(*services(["prompts", "scoring", "runs", "worker"]), WINDVANE_API_KEY=key, **variables)

    await Runs(own).finish(study(1))

    assert [(e["team"], e["key"]) for e in (await shared.get("/v1/usage")).json()["items"]] == [(team, key)]
