"""Scoring's queue: who goes first, who is turned away, and what is dropped."""

import asyncio
import os
import threading
import time

import pytest

from tests.support.waiting import eventually
from windvane.chassis.callers import OPERATOR, current
from windvane.chassis.service_client import ServiceClient
from windvane.chassis.settings import Settings
from windvane.runs.job_types import Retry, ScoreJob
from windvane.runs.jobs.retry_policy import after_problem
from windvane.scoring import work_queue
from windvane.scoring.app import service
from windvane.scoring.faithfulness import pipeline
from windvane.scoring.work_queue import WorkQueue, compute, map_on_cores
from windvane_api.grading import FaithfulnessResult
from windvane_api.problems import ProblemError, parse_problem

LARGE = 100_000
FAITHFULNESS = "/v1/scores/faithfulness"
REPLY = "The shop opens at 9 on weekdays. Parking costs 40 dollars. " * 100
HEAVY = {"document": {"pages": ["The shop opens at 9 on weekdays."]}, "checker": "lexical"}
ONE_WORD = {
    "questions": [{"id": "q", "text": "What is six times seven?", "parts": [{"expected": ["42"]}]}],
    "responses": [{"question": "q", "text": "42"}],
}


def heavy(replies=1):
    return HEAVY | {"responses": [{"text": REPLY}] * replies}


@pytest.fixture
def held(monkeypatch):
    """Each step that checks claims is noted, and waits until the test lets it go."""
    gate, check = threading.Event(), pipeline._check_replies
    gate.steps = 0

    def waiting(*arguments):
        gate.steps += 1
        gate.wait(30)
        return check(*arguments)

    monkeypatch.setattr(pipeline, "_check_replies", waiting)
    monkeypatch.setattr(work_queue, "_PROCESS_WORTH_S", 1e9)
    yield gate
    gate.set()


async def test_a_request_that_has_had_less_time_goes_first():
    queue, order = WorkQueue(cores=1, capacity=9), []

    async def request(name, steps):
        with queue.admit(LARGE):
            for _ in range(steps):
                await compute(lambda: order.append(name) or time.sleep(0.02))

    long = asyncio.ensure_future(request("long", 20))
    await eventually(lambda: order)
    await request("short", 2)
    assert order.count("long") < 15
    long.cancel()


async def test_a_small_request_passes_a_full_queue_and_a_large_one_is_told_to_wait(serve, held):
    http = await serve(service, WINDVANE_SCORING_CORES=1, WINDVANE_SCORING_QUEUE=1)
    first = asyncio.ensure_future(http.post(FAITHFULNESS, json=heavy()))
    await eventually(lambda: held.steps)

    assert (await http.post("/v1/grades", json=ONE_WORD)).json()["grades"][0]["parts"][0]["correct"]
    refused = await http.post(FAITHFULNESS, json=heavy())
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "2")
    assert isinstance(after_problem(ProblemError(parse_problem(refused.content)), ScoreJob()), Retry)

    current.set(OPERATOR)
    async with ServiceClient(
        Settings.from_env({"WINDVANE_SCORING_URL": str(http.base_url)}), "scoring"
    ) as other:
        waiting = asyncio.ensure_future(other.post(FAITHFULNESS, heavy(), FaithfulnessResult))
        await asyncio.sleep(0.1)
        assert (waiting.done(), held.steps) == (False, 1)
        held.set()
        assert (await waiting).responses[0].value == (await first).json()["responses"][0]["value"] == 0.5


async def test_work_is_dropped_when_its_caller_hangs_up(serve, held):
    http = await serve(service, WINDVANE_SCORING_CORES=1, WINDVANE_SCORING_QUEUE=1)
    gone = asyncio.ensure_future(http.post(FAITHFULNESS, json=heavy(40)))
    await eventually(lambda: held.steps)
    gone.cancel()

    async def has_room():  # A body that it lets in is refused for what it holds.
        return (await http.post(FAITHFULNESS, content=b" " * LARGE)).status_code == 400

    await eventually(has_room)
    held.set()
    assert (await http.post(FAITHFULNESS, json=heavy())).status_code == 200
    assert held.steps == 2


async def test_its_depth_counts_those_that_need_a_core():
    queue, gate = WorkQueue(cores=1, capacity=9), threading.Event()

    async def request(work):
        with queue.admit(LARGE):
            await work()

    busy = [asyncio.ensure_future(request(lambda: compute(gate.wait))) for _ in range(3)]
    at_the_judge = asyncio.ensure_future(request(asyncio.Event().wait))
    await asyncio.sleep(0.01)
    depth = queue.depth
    gate.set()
    await asyncio.gather(*busy)
    assert (depth, queue.depth) == (3, 0)
    at_the_judge.cancel()


async def test_further_cores_get_processes_which_give_the_same_grades(serve, monkeypatch):
    pages = ["The shop opens at 9 on weekdays.", "Parking costs 4 dollars."]
    responses = [{"question": "q", "text": f"It is {40 + at % 3}. {REPLY[: 3000 + at]}"} for at in range(20)]
    request = ONE_WORD | {"responses": responses, "document": {"pages": pages}, "checker": "lexical"}
    alone = await (await serve(service, WINDVANE_SCORING_CORES=1)).post("/v1/grades", json=request)

    monkeypatch.setattr(work_queue, "_PROCESS_WORTH_S", -1)
    together = await (await serve(service, WINDVANE_SCORING_CORES=2)).post("/v1/grades", json=request)
    assert (together.status_code, together.json()) == (200, alone.json())
    with WorkQueue(cores=2, capacity=1, processes=1).admit(LARGE):
        assert len(set(await map_on_cores(lambda _: compute(os.getpid, portable=True), range(2)))) == 2


@pytest.mark.parametrize("value", ["0", "two", "1.5", "-1"])
def test_a_setting_that_is_no_count_is_refused(value):
    with pytest.raises(ProblemError, match="WINDVANE_SCORING_CORES is not a count"):
        service(Settings.from_env({"WINDVANE_SCORING_CORES": value}))
