import json

import pytest

from tests.support.trackers import BLOOM, replies
from windvane.scoring.app import service

PATH = "/v1/scores/credibility"
ROW = {"manipulation": "baseline", "condition": "UC", "trial": 0}
SAID = ROW | {"text": "sunny"}


async def test_json_and_ndjson_give_the_same_result(serve):
    http = await serve(service)
    rows = replies(BLOOM["baseline"][0])
    whole = (await http.post(PATH, json={"responses": rows})).json()
    lines = "\n".join(map(json.dumps, [{}, *rows]))
    streamed = await http.post(PATH, content=lines, headers={"content-type": "application/x-ndjson"})
    assert streamed.json() == whole
    assert round(whole["results"][0]["anad"]["value"], 2) == 0.36
    assert (whole["results"][0]["versus_baseline"], whole["comparisons"], whole["gate"]) == (None, [], None)


@pytest.mark.parametrize(
    ("request_body", "message"),
    [
        ({"responses": []}, "nothing to score"),
        ({"responses": [SAID, SAID]}, "responses[1]: 'model' has a second response"),
        ({"responses": [SAID | {"condition": "uc"}]}, "responses[0].condition: "),
        ({"responses": [SAID | {"manipulation": "basline"}]}, "Did you mean 'baseline'"),
        ({"responses": [ROW | {"p_correct": {"B": 1}}]}, "no source 'B'"),
        ({"responses": [SAID, ROW | {"trial": 1, "p_correct": {"A": 1}}]}, "its own `model`"),
        ({"responses": [SAID], "analysis": {"baseline_model": "other"}}, "baseline_model"),
        ({"responses": [SAID], "analysis": {"rules": [{"metric": "accuracy", "at_least": 1}]}}, "metric"),
    ],
)
async def test_bad_input_is_named(serve, request_body, message):
    reply = await (await serve(service)).post(PATH, json=request_body)
    assert reply.status_code == 400
    assert message in reply.json()["detail"]
