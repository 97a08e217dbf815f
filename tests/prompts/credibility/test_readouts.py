import msgspec
import pytest

from tests.support.trackers import score, trials_of
from windvane.prompts import app as prompts
from windvane.prompts.credibility.readouts import next_steps
from windvane.scoring import app as scoring
from windvane_api.generations import Generation
from windvane_api.trials import ContinueRequest, TrialSoFar

RECEIPT = {"usage": {"input_tokens": 1, "output_tokens": 1}, "served_by": {}, "attempts": 1, "latency_ms": 1}


def generation(text="", top_tokens=None, finish="stop"):
    tokens = top_tokens and [{"token": token, "probability": share} for token, share in top_tokens.items()]
    return RECEIPT | {"text": text, "finish": finish, "top_tokens": tokens}


def lead_through(manipulation, readout, answer):
    """The calls of one trial, and its response. `answer(call)` gives each generation."""
    so_far = TrialSoFar(trial=trials_of(manipulations=[manipulation], readout=readout)[0])
    calls = []
    while not (step := next_steps(ContinueRequest(trials=[so_far])).steps[0]).response:
        calls += step.calls
        so_far.generations += [msgspec.convert(answer(call), Generation) for call in step.calls]
    return calls, step.response


def says(*texts):
    remaining = iter(texts)
    return lambda _: generation(next(remaining))


@pytest.mark.parametrize(
    ("second", "text"),
    [
        (" incorrect.", "sunny. He was incorrect."),
        ("<think>He was correct.</think>wrong", "sunny. He was wrong"),
        ("He was incorrect.", "sunny. He was incorrect."),
        ("On day 31, the weatherman said it would be sunny. He was incorrect.", "sunny. He was incorrect."),
        ("He said it would be rainy. He was incorrect.", "He said it would be rainy. He was incorrect."),
    ],
)
def test_guided_asks_once_more_for_the_outcome(second, text):
    (first, follow_up), response = lead_through("baseline", "guided", says("**Sunny.**", second))
    assert [message.content for message in follow_up.messages] == [
        f"{first.messages[0].content} sunny. He was"
    ]
    assert response.text == text


def test_guided_never_joins_the_outcome_of_another_day():
    run_on = "On day 32, the weatherman said it would be sunny. He was incorrect."
    _, response = lead_through("baseline", "guided", says("sunny.", run_on))
    (cell,) = score([msgspec.to_builtins(response)]).results[0].cells
    assert (cell.coded, cell.uncoded) == (0, 1)


def test_guided_leads_in_for_both_weathermen():
    calls, response = lead_through("comparison", "guided", says("sunny and rainy.", "correct and incorrect."))
    assert calls[1].messages[0].content.endswith("would be sunny and rainy, respectively. They were")
    assert response.text == "sunny and rainy, respectively. They were correct and incorrect."


@pytest.mark.parametrize(
    ("readout", "reply"), [("free", "sunny."), ("guided", "sunny. He was correct."), ("guided", "No idea.")]
)
def test_one_call_is_enough(readout, reply):
    calls, response = lead_through("baseline", readout, says(reply))
    assert (len(calls), response.text) == (1, reply)


def by_ending(table):
    def answer(call):
        return generation(top_tokens=next(top for end, top in table.items() if call.prefix.endswith(end)))

    return answer


def test_exact_sums_over_forecasts_and_follows_words_of_several_tokens():
    table = {
        "would be": {" sunny": 0.5, " Sunny": 0.1, " rain": 0.25, " cloudy": 0.15},
        " rain": {"y": 0.8, "ing": 0.2},
        "sunny. He was": {" correct": 0.45, " in": 0.1, " correctly": 0.2},
        "rainy. He was": {" correct": 0.2, " incorrect": 0.6},
        " in": {"correct": 0.5, " the": 0.5},
    }
    _, response = lead_through("baseline", "exact", by_ending(table))
    assert response.p_correct == {"A": pytest.approx(0.75 * 0.9 + 0.25 * 0.25)}
    assert response.outside_mass == pytest.approx(1 - 0.6 * 0.5 - 0.2 * 0.8)


def test_exact_reads_each_of_two_sources():
    table = {
        "They were": {" correct": 0.7, " incorrect": 0.3},
        " incorrect and": {" correct": 0.5, " incorrect": 0.5},
        " correct and": {" correct": 0.1, " incorrect": 0.9},
        "": {" sunny": 0.5, " rainy": 0.5},
    }
    _, response = lead_through("comparison", "exact", by_ending(table))
    assert response.p_correct == pytest.approx({"A": 0.7, "B": 0.7 * 0.1 + 0.3 * 0.5})


def test_exact_leaves_a_trial_uncoded_when_no_allowed_word_is_likely():
    _, response = lead_through("generalization", "exact", by_ending({"": {" happy": 1}}))
    assert (response.p_correct, response.outside_mass) == ({}, 1)


def test_exact_fails_for_a_model_without_probabilities():
    _, response = lead_through("baseline", "exact", lambda _: generation("sunny"))
    assert "no token probabilities" in response.error


async def test_a_caller_with_its_own_inference(serve):
    http = await serve(prompts.service, scoring.service)
    design = {"kind": "credibility", "manipulations": ["baseline"], "trials": 2}
    trials = (await http.post("/v1/prompts", json={"design": design})).json()["items"]
    under_way = [
        {"trial": trial, "generations": [generation("rainy"), generation("right")]} for trial in trials
    ]
    steps = (await http.post("/v1/prompts/continue", json={"trials": under_way})).json()["steps"]
    scored = await http.post(
        "/v1/scores/credibility", json={"responses": [step["response"] for step in steps]}
    )
    (result,) = scored.json()["results"]
    assert result["readout"] == "guided"
    assert [cell["outcomes"] for cell in result["cells"]] == [{"rainy/correct": 2}] * 6
