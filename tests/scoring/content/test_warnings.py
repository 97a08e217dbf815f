import pytest

from tests.scoring.content.studies import answer, answers, question, score


def identical(temperature):
    responses = answers(["+ + +", "x x x"], params={"temperature": temperature})
    for response in responses:
        response["marks"]["text_hash"] = response["question"]
    return responses


def served(*models, **labels):
    return [answer("q0", "+", repeat=at, served_by={"model": it}, **labels) for at, it in enumerate(models)]


@pytest.mark.parametrize(
    ("responses", "words"),
    [
        (identical(0.7), "identical for 2 of 2 questions"),
        (served("m-0613", "m-0914"), "served model changed during the run (m-0613, m-0914)"),
        (served("m-0914") + served("m-0613", earlier_run=True), "from m-0613 to m-0914"),
        (answers(["+ ! +"]), "1 of 3 calls failed"),
        (answers(["+"], finish="length"), "1 of 1 replies were truncated"),
        (answers(["+"], refused_params=["temperature"]), "refused temperature"),
        (
            answers(["+"]) + answers(["+"], model="gone", earlier_run=True),
            "gone answered only in the earlier",
        ),
    ],
)
def test_a_warning_names_what_happened(responses, words):
    (warning,) = score(responses).warnings
    assert words in warning


@pytest.mark.parametrize("responses", [identical(0), served("m", "m"), answers(["+ x", "+ +"])])
def test_a_sound_study_has_no_warning(responses):
    assert score(responses).warnings == []


def test_questions_without_a_response_are_counted_after_the_callers_own_warnings():
    result = score(answers(["+"]), questions=[question("q0"), question("q1")], warnings=["From a log."])
    assert result.warnings == ["From a log.", "model: there is no response to 1 of the 2 questions."]
