import msgspec
import pytest

from tests.scoring.content.studies import question
from windvane.runs.planning.rules import rule_warnings
from windvane_api.studies import Study

CONTENT = {"kind": "content", "questions": [question("q0"), question("q1", parts=0, group="open")]}
CREDIBILITY = {"kind": "credibility", "manipulations": ["baseline", "likely"]}


def warnings(design, rule, models=("lab/a",), **analysis):
    study = {"design": design, "models": models, "analysis": {"rules": [rule], **analysis}}
    return list(rule_warnings(msgspec.convert(study, Study)))


@pytest.mark.parametrize(
    ("design", "rule", "remedy", "words"),
    [
        (CONTENT | {"variants": 0}, {"metric": "robustness"}, {"variants": 1}, "`variants`"),
        (CONTENT | {"repeats": 1}, {"metric": "agreement"}, {"repeats": 2}, "`repeats`"),
        (CONTENT, {"metric": "faithfulness"}, {"document": {"pages": ["Yes."]}}, "`document`"),
        (
            CONTENT,
            {"metric": "accuracy", "group": "open"},
            {"questions": [question("q1", group="open")]},
            "`parts`",
        ),
        (CREDIBILITY, {"metric": "anad", "manipulation": "probably"}, {"manipulations": None}, "likely"),
    ],
)
def test_a_rule_without_a_figure_is_pointed_out_until_the_design_gives_one(design, rule, remedy, words):
    rule = rule | {"at_least": 0.5}
    (warning,) = warnings(design, rule)
    assert words in warning
    assert warnings(design | remedy, rule) == []


def test_a_regression_needs_another_model_or_an_earlier_run():
    rule, both = {"metric": "accuracy", "max_regression": 0.1}, ["lab/a", "lab/b"]
    assert warnings(CONTENT, rule)
    assert warnings(CONTENT, rule | {"model": "lab/a"}, both)
    assert not warnings(CONTENT, rule, both)
    assert not warnings(CONTENT, rule | {"model": "lab/a"}, both, baseline_model="lab/b")
    assert not warnings(CONTENT, rule, baseline_run="last_passed")
