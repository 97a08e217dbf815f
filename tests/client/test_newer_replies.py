import json

import msgspec
import pytest
import yaml

from tests.support.shared import ROOT
from windvane_api.grading import Grades
from windvane_api.newer_replies import decode_reply
from windvane_api.responses import StoredResponse
from windvane_api.runs import Result, Run
from windvane_api.studies import Study
from windvane_api.wire import Page

EXAMPLES = {
    name: example
    for service in ("runs", "scoring")
    for name, example in yaml.safe_load(
        (ROOT / f"services/windvane/{service}/examples.yaml").read_text()
    ).items()
}


def with_news(value):
    """With an unknown field in every object that has a `metric`, a `label` or `models`."""
    if isinstance(value, dict):
        news = {"news": 1} if value.keys() & {"metric", "label", "models"} else {}
        return {key: with_news(each) for key, each in value.items()} | news
    return list(map(with_news, value)) if isinstance(value, list) else value


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("getStudy", Study),
        ("getResult", Result),
        ("listResponses", Page[StoredResponse]),
        ("gradeResponses", Grades),
    ],
)
def test_unknown_fields_are_skipped(name, reply):
    example = EXAMPLES[name]["reply"]
    known = msgspec.json.decode(msgspec.json.encode(example), type=reply)
    assert decode_reply(msgspec.json.encode(with_news(example)), reply) == known


def test_an_unknown_value_is_kept():
    run = decode_reply(msgspec.json.encode(EXAMPLES["getRun"]["reply"] | {"status": "archived"}), Run)
    assert (run.status, run.created_at.tzinfo is None) == ("archived", False)


@pytest.mark.parametrize("other", [{"id": "x"}, [], "ok"])
def test_another_server_s_reply_is_still_refused(other):
    with pytest.raises(msgspec.ValidationError):
        decode_reply(json.dumps(other).encode(), Run)
