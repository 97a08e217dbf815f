"""Logs and tables sort a call's outcome as the gateway does."""

import json

import pytest

from tests.formats.saving import as_csv, as_jsonl
from tests.scoring.importers.logs import inspect_log, result, sample
from windvane.scoring import app as scoring

REFUSED = """Error code: 400 - {'error': {'message': 'No.', 'code': 'cyber_policy'}}"""


def ended(number, reason):
    return sample(number, "I", output={"choices": [{"message": {"content": ""}, "stop_reason": reason}]})


# One right answer, then a refusal, a refusal as an error, a cut-off reply and a failure.
INSPECT = [
    sample(1, "C"),
    ended(2, "content_filter"),
    sample(3, None, scores=None, error={"message": REFUSED}),
    ended(4, "max_tokens"),
    ended(5, "unknown"),
]
PROMPTFOO = [
    result(1, True, reply={"output": "yes", "finishReason": "tool_calls"}),
    result(2, False, reply={"output": "", "finishReason": "SAFETY"}),
    result(3, False, reply={"error": REFUSED}, failureReason=2),
    result(4, False, reply={"output": "", "finishReason": "max_tokens"}),
    result(5, False, reply={"output": "", "finishReason": "abort"}),
]
TABLE = [
    ["question", "expected", "answer", "finish_reason", "error"],
    ["One?", "1", "1", "stop", ""],
    ["Two?", "2", "", "MODEL_ARMOR", ""],
    ["Three?", "3", "", "", REFUSED],
    ["Four?", "4", "", "length", ""],
    ["Five?", "5", "It is", "abort", ""],
]


@pytest.mark.parametrize(
    "data",
    [json.dumps(inspect_log(INSPECT)).encode(), as_jsonl(PROMPTFOO), as_csv(TABLE)],
    ids=["Inspect", "promptfoo", "table"],
)
async def test_only_failures_are_left_out_of_accuracy(serve, data):
    http = await serve(scoring.service)
    table = await http.post("/v1/responses/read", content=data)
    outcomes = ["failed" if "error" in each else each.get("finish") for each in table.json()["responses"]]
    assert outcomes == [None, "refusal", "refusal", "length", "failed"]
    scored = (await http.post("/v1/scores/content", content=table.content)).json()
    assert scored["results"][0]["accuracy"]["value"] == 1 / 4
