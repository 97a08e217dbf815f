"""What holds for any responses at all."""

import json

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.benchmarks.content_coverage import misses, simulate
from tests.scoring.content.studies import answer, question, score
from windvane_api.analysis import METRICS

PARTS = {"q0": 1, "q1": 3, "q2": 2, "open": 0}
QUESTIONS = [question(id, parts, group=[None, "odd"][parts % 2]) for id, parts in PARTS.items()]
RULES = [
    {"metric": metric, bound: 0.4}
    for metric in METRICS["content"]
    for bound in ("at_least", "max_regression")
]
LABELS = st.tuples(
    st.sampled_from([("a", False), ("b", False), ("a", True)]),
    st.sampled_from(list(PARTS)),
    st.integers(0, 2),
    st.integers(0, 3),
)
OUTCOMES = st.tuples(
    st.text("+xy", min_size=3, max_size=3) | st.just("!"), st.lists(st.booleans(), max_size=3)
)


@st.composite
def studies(draw):
    responses = [answer("q0", "+", model="a", repeat=9)]
    drawn = draw(st.dictionaries(LABELS, OUTCOMES, max_size=60))
    for ((model, earlier_run), id, variant, repeat), (grades, claims) in drawn.items():
        labels = {"model": model, "earlier_run": earlier_run, "variant": variant, "repeat": repeat}
        labels["variant_kind"] = [None, "typo", "case"][variant]
        responses.append(answer(id, grades if grades == "!" else grades[: PARTS[id]], **labels))
        if grades != "!":
            responses[-1]["marks"]["claims"] = [{"span": [0, 1], "supported": each} for each in claims]
    return responses


def scored(responses):
    return score(responses, questions=QUESTIONS, analysis={"baseline_model": "a", "rules": RULES})


@settings(max_examples=40)
@given(studies(), st.randoms())
def test_the_order_of_rows_changes_nothing(responses, random):
    assert scored(random.sample(responses, len(responses))) == scored(responses)


@settings(max_examples=80)
@given(studies())
def test_every_figure_is_a_number_within_its_range(responses):
    result = scored(responses)
    json.dumps(msgspec.to_builtins(result), allow_nan=False)
    for scores in result.results:
        for figure in filter(None, (getattr(scores, metric) for metric in METRICS["content"])):
            assert 0 <= figure.low <= figure.value <= figure.high <= 1
            assert 0 <= figure.failure_bounds[0] <= figure.value <= figure.failure_bounds[1] <= 1
            assert 0 <= figure.sd <= 0.5
        if scores.variance:
            shares = msgspec.structs.astuple(scores.variance)
            assert min(shares) >= 0
            assert round(sum(shares), 9) in (0, 1)
    for each in result.comparisons:
        assert -1 <= each.difference.low <= each.difference.value <= each.difference.high <= 1
        assert 0 <= each.p <= each.p_adjusted <= 1
        assert 0 <= each.on_these_questions.p <= each.on_these_questions.p_adjusted <= 1


@settings(max_examples=40)
@given(studies(), st.sampled_from(["accuracy", "consistency", "robustness", "agreement"]), st.randoms())
def test_whatever_the_failed_calls_would_have_said_stays_within_the_bounds(responses, metric, random):
    def answered(response):
        labels = {name: value for name, value in response.items() if name not in ("question", "error")}
        return answer(
            response["question"], "".join(random.choices("+xy", k=PARTS[response["question"]])), **labels
        )

    complete = [answered(each) if "error" in each else each for each in responses]
    for before, after in zip(scored(responses).results, scored(complete).results, strict=True):
        if figure := getattr(before, metric):
            assert (
                figure.failure_bounds[0] - 1e-9
                <= getattr(after, metric).value
                <= figure.failure_bounds[1] + 1e-9
            )


def test_intervals_cover_and_a_model_is_seldom_told_from_itself():
    assert misses(simulate(["easy", "hard", "split"], (5, 30), questions=1_500, studies=300)) == {}
