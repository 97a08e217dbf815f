"""Intervals, comparisons and gates that allow for the grader's error, and the audit that measures it."""

import json

import numpy as np
import pytest

from tests.benchmarks import grader_error
from tests.scoring.content.studies import comparison, score
from tests.support.shared import shared_file
from tests.support.upstream import prompt_of
from windvane.gateway import app as gateway
from windvane.scoring.app import service

LEXICAL = {"checker": "lexical"}


def questions(count, **key):
    return [{"id": f"q{n}", "text": "Where?", "parts": [{"expected": ["Porto"]} | key]} for n in range(count)]


def reply(number, correct, sure=True, text=None, by="rule", **labels):
    grade = {"label": "a", "correct": bool(correct), "sure": bool(sure), "by": by, "span": None}
    marks = {"parts": [grade], "text_hash": text or repr((number, labels))}
    return {"question": f"q{number}", "marks": marks, **labels}


def scored(replies, *rules, **fields):
    count = 1 + max(int(each["question"][1:]) for each in replies)
    analysis = {"rules": [{"metric": "accuracy"} | rule for rule in rules]}
    return score(replies, questions=questions(count), analysis=analysis, **fields)


def accuracy(replies, **fields):
    return scored(replies, **fields).results[0].accuracy


@pytest.fixture
async def post(serve):
    http = await serve(service)

    async def post(key, texts, rule, **response):
        request = {
            "questions": questions(len(texts), **key),
            "responses": [{"question": f"q{n}", "text": text, **response} for n, text in enumerate(texts)],
            "analysis": {"rules": [{"metric": "accuracy"} | rule]} | LEXICAL,
        }
        return (await http.post("/v1/scores/content", json=request)).json()

    return post


@pytest.mark.parametrize(
    ("key", "text", "response"),
    [
        ({"expected": ["42"]}, "The answer is 42.", {}),
        ({"expected": ["$5"]}, "It costs five dollars.", {}),
        ({"expected": ["yes"]}, "Yes, it is.", {}),
        ({"expected": ["2024-03-31"]}, "On 31 March 2024.", {}),
        ({"expected": ["B"], "options": ["Lisbon", "Porto"]}, "The answer is (B).", {}),
        ({"expected": ["The Douro"]}, "douro!", {}),
        ({"expected": ["It lies in Porto."], "kind": "statement"}, "it lies in porto", {}),
        ({"expected": ["Porto"]}, "Somewhere up north.", {"grades": [True]}),
    ],
)
async def test_grades_that_carry_no_error_keep_the_plain_interval(post, key, text, response):
    result = await post(key, [text] * 40, {"at_least": 1, "decide_by": "value"}, **response)

    figure = result["results"][0]["accuracy"]
    assert figure["low"] == pytest.approx(40 / (40 + 2.0227**2), abs=1e-4)  # Wilson's, with t for 39.
    assert ("grader_share" not in figure, result["gate"]["verdict"]) == (True, "pass")


async def test_unsure_grades_do_not_pass_for_all_right(post):
    key = {"expected": ["You can restore it from the Trash within 14 days."], "kind": "statement"}
    texts = ["You can restore it from the Trash within 14 days, they say, but that is a lie."] * 7

    (rule,) = (await post(key, texts, {"at_least": 1, "decide_by": "value"}))["gate"]["rules"]

    assert (rule["verdict"], rule["checks"]) == ("inconclusive", 7)


@pytest.mark.parametrize("by", ["rule", "judge"])
def test_a_fallible_grade_widens_every_figure_and_leaves_its_value(by):
    rows = [
        (n, n % 4 > 0, {"repeat": r, "variant": v}) for n in range(200) for r in range(2) for v in range(2)
    ]
    fallible = scored([reply(n, right, by == "judge", by=by, **labels) for n, right, labels in rows]).results[
        0
    ]
    known = scored([reply(n, right, by="person", **labels) for n, right, labels in rows]).results[0]

    for metric in ("accuracy", "consistency", "robustness", "agreement"):
        wide, plain = getattr(fallible, metric), getattr(known, metric)
        assert (wide.value, wide.graded, plain.grader_share) == (plain.value, None, None)
        assert wide.low < plain.low <= plain.high <= wide.high
        assert wide.grader_share == pytest.approx(
            1 - (plain.high - plain.low) / (wide.high - wide.low), abs=0.01
        )


def test_the_checks_that_it_names_about_halve_the_grader_s_part():
    def figure(audited):
        truth = {n: {"audit": [n % 5 != 1]} for n in range(audited)}  # It overturns one in five.
        return accuracy([reply(n, True, False, **truth.get(n, {})) for n in range(600)])

    def added(found):
        return found.grader_share * (found.high - found.low)

    before = figure(0)
    assert 0.35 < added(figure(before.checks_to_halve)) / added(before) < 0.75


def test_the_audited_figure_is_that_of_prediction_powered_inference():
    """ppi-python 0.2.3 gives 0.75 for these labels, from 0.658 to 0.842, or 0.676 to 0.824 as PPI++."""
    audits = {n: [n >= 7] for n in range(70)} | {420 + n: [n < 12] for n in range(30)}

    result = scored(
        [reply(n, n < 420, False, **({"audit": audits[n]} if n in audits else {})) for n in range(600)]
    )

    figure, (audit,) = result.results[0].accuracy, result.audits
    assert (figure.value, figure.graded) == (pytest.approx(0.75), 0.7)
    assert (figure.low, figure.high) == pytest.approx((0.676, 0.824), abs=0.03)
    assert (audit.replies, audit.agreement.value) == (100, 0.81)


def test_an_audit_also_corrects_grades_that_were_taken_as_exact():
    replies = [reply(n, True, by="caller", **({"audit": [n % 5 > 0]} if n < 100 else {})) for n in range(600)]
    figure = accuracy(replies)
    assert (figure.value, figure.low < 0.75) == (pytest.approx(0.8), True)


@pytest.mark.filterwarnings("error")
def test_a_judge_may_overturn_one_of_a_question_s_repeats():
    overturned = reply(0, True, repeat=0, audit=[False], audited_by="judge")
    (scores,) = scored([overturned, reply(0, True, repeat=1)]).results
    assert (scores.questions[0].accuracy, scores.agreement.value) == (0.5, 0)


def test_a_correction_by_eye_is_no_sample():
    figure = accuracy([reply(n, n < 20, n < 20, by="person" if n < 20 else "rule") for n in range(100)])
    assert (figure.value, figure.graded) == (0.2, None)


def test_an_earlier_audit_counts_only_for_the_same_served_model():
    strata = {"unsure_wrong": {"audited": 50, "mistaken": 25, "share": 1}}
    audits = [{"model": "model", "replies": 50, "strata": strata, "served_models": ["v1"]}]
    values = [
        accuracy(
            [reply(n, False, False, served_by={"model": served}) for n in range(99)], earlier_audits=audits
        ).value
        for served in ("v1", "v2")
    ]
    assert values == [0.5, 0]


def test_claims_have_an_error_and_an_audit_of_their_own():
    def faithfulness(audited=0, **claim):
        rows = [reply(n, True) for n in range(200)]
        for n, row in enumerate(rows):
            row["marks"]["claims"] = [
                {"span": [0, 1], "supported": True, "sure": False, "by": "rule"} | claim
            ]
            row |= {"audit_claims": [n % 4 > 0]} if n < audited else {}
        return scored(rows).results[0].faithfulness

    assert faithfulness(verbatim=True).low > 0.97 > 0.8 > faithfulness().low
    assert (faithfulness(40).value, faithfulness(40).graded) == (pytest.approx(0.75), 1)


def test_equally_good_models_are_seldom_called_different_when_one_is_misgraded_twice_as_often():
    random, called, studies = np.random.default_rng(0), 0, 60
    for _ in range(studies):
        replies = []
        for model, missed in (("terse", 0.05), ("wordy", 0.1)):
            right, is_missed, doubted = random.random((3, 400)) < [[0.75], [missed], [0.3]]
            sure = ~(doubted | (is_missed & (random.random(400) < 0.7)))
            replies += [reply(n, right[n] and not is_missed[n], sure[n], model=model) for n in range(400)]
        found = comparison(scored(replies))
        called += {found.verdict, found.on_these_questions.verdict} & {"better", "worse"} != set()
    assert called / studies <= 0.06


def test_a_real_gap_still_shows():
    replies = [reply(n, n % 10 < right, n % 3, model=f"m{right}") for right in (9, 5) for n in range(200)]
    found = comparison(scored(replies))
    assert (found.verdict, found.on_these_questions.verdict) == ("worse", "worse")


def test_the_error_cancels_on_identical_replies():
    def width(**fields):
        replies = [reply(n, n % 4, False, model=model, **fields) for model in "ab" for n in range(200)]
        found = comparison(scored(replies)).difference
        return found.high - found.low

    assert width(text="same") == pytest.approx(width(by="person"))
    assert width() > 3 * width(text="same")


def test_an_unchanged_free_text_bot_passes_a_regression_gate_without_an_audit():
    random, studies = np.random.default_rng(0), 25
    chances = np.where(np.arange(200) < 40, 0.5, 1)[:, None]  # Its grade varies on a fifth of the questions.

    def run(**labels):
        right, sure = random.random((200, 5)) < chances, random.random((200, 5)) > 0.4
        return [reply(n, right[n, r], sure[n, r], repeat=r, **labels) for n in range(200) for r in range(5)]

    rule = {"max_regression": 0.05, "decide_by": "these_questions"}
    passes = sum(scored(run() + run(earlier_run=True), rule).gate.verdict == "pass" for _ in range(studies))
    assert passes / studies >= 0.8


@pytest.mark.parametrize("corrected", [{}, {"earlier_run": True}], ids=["the later run", "the earlier run"])
@pytest.mark.parametrize("by", ["person", "judge"])
def test_identical_replies_have_one_grade_in_a_comparison(corrected, by):
    other = {} if corrected else {"earlier_run": True}
    replies = [
        reply(
            n,
            labels is corrected and r == 0,
            False,
            "same",
            by if labels is corrected and r == 0 else "rule",
            repeat=r,
            **labels,
        )
        for labels in (corrected, other)
        for n in range(50)
        for r in range(2)
    ]
    assert {each.difference.value for each in scored(replies).comparisons} == {0}


async def test_the_judge_audits_a_sample_of_each_model(serve, upstream, tmp_path, database_url):
    upstream.reply = lambda body: "VERDICT: " + ("correct" if "Oporto" in prompt_of(body) else "incorrect")
    config = upstream.providers_file(tmp_path)
    http = await serve(service, gateway.service, WINDVANE_CONFIG=config, WINDVANE_DATABASE_URL=database_url)
    request = {
        "questions": [
            each | {"text": f"Where is shop {each['id']}?"} for each in questions(50, expected=["42"])
        ],
        "responses": [
            {"question": f"q{n}", "model": m, "text": f"At 7, in {m}."}
            for m in ("Oporto", "Faro")
            for n in range(50)
        ],
        "analysis": {"judge": "lab/judge", "audit": {"by": "judge", "size": 10}} | LEXICAL,
    }

    result = (await http.post("/v1/scores/content", json=request)).json()

    figures = {
        each["model"]: (each["accuracy"]["value"], each["accuracy"].get("graded"))
        for each in result["results"]
    }
    assert figures == {"Oporto": (1, 0), "Faro": (0, None)}
    assert len(upstream.calls) == result["judge_spend"]["calls"] == 20
    assert not any("sure" in json.loads(call["messages"][-1]["content"]) for call in upstream.calls)


def test_intervals_hold_the_people_s_figures_for_real_systems_even_by_the_rules_alone():
    table = np.array(list(grader_error.measure(shared_file("data"), draws=3, checker="lexical").values()))
    held, width, _, audited_held, audited_width, _ = table.mean(axis=0)
    assert (held >= 0.9, width <= 0.135, audited_held >= 0.9, audited_width <= 0.1) == (True,) * 4, table


def test_two_prompts_of_one_model_keep_their_own_audits():
    def side(model, truth):
        audit = lambda n: {"audit": [truth(n)]} if n % 3 == 0 else {}  # noqa: E731
        return [
            reply(n, n >= 100, False, model=model, served_by={"model": "m"}, **audit(n)) for n in range(200)
        ]

    result = scored(side("a", lambda n: n >= 100) + side("b", lambda n: True))

    assert comparison(result).difference.value == pytest.approx(0.5)


def test_one_side_alone_may_have_caught_an_exact_grade():
    def side(model, audited):
        return [
            reply(n, n > 9, by="caller", model=model, **({"audit": [True]} if n in audited else {}))
            for n in range(40)
        ]

    assert comparison(scored(side("a", (0, 20)) + side("b", (20,)))).difference.value < 0
