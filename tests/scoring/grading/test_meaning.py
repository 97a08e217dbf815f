"""The entailment model between the rules and the judge. The cases are model-written and model-labelled."""

import pytest
from msgspec import UNSET

from windvane.scoring.entailment.model import shared_model
from windvane.scoring.grading.grader import Grader
from windvane.scoring.grading.pipeline import grade_batch
from windvane_api.grading import GradeRequest
from windvane_api.questions import Part, Question
from windvane_api.responses import ContentResponse

RESTORE = "Can I get a deleted file back?", "Yes, you can restore it from the Trash within 14 days."
STORED = "Where is customer data stored?", "Customer data is stored in Frankfurt, Germany."


async def grade(text, key, reply, model=None, checker=UNSET):
    question = Question(id="q", text=text, parts=[Part(expected=[key])])
    responses = [ContentResponse(question="q", text=reply)]
    request = GradeRequest(questions=[question], responses=responses, checker=checker)
    return (await grade_batch(request, None, model or shared_model(None))).grades[0].parts[0]


class NoModel:
    async def predict(self, pairs):
        assert not list(pairs)
        return []


@pytest.mark.parametrize(
    ("text", "key", "reply", "correct"),
    [
        (*RESTORE, "No, you cannot restore it from the Trash, even within 14 days.", False),
        (*RESTORE, "I can't do that for you, but you can recover it from the Trash for two weeks.", True),
        (*STORED, "Your data lives in our Frankfurt data centre.", True),
        (*STORED, "Customer data is stored in Munich, Germany.", False),
        (*STORED, "Customer data is stored.", False),
        ("Who treats the sick?", "physician", "A doctor.", True),
        ("Who treats the sick?", "physician", "A lawyer.", False),
    ],
)
async def test_a_reply_is_graded_by_its_meaning(text, key, reply, correct):
    part = await grade(text, key, reply)
    assert (part.correct, part.sure, part.by, part.entailment) == (correct, False, "rule", True)


async def test_a_grade_is_sure_where_the_rules_and_the_model_agree():
    part = await grade("Who was the 42nd president?", "William Clinton", "Bill Clinton")
    assert (part.correct, part.sure, part.entailment) == (True, True, True)


@pytest.mark.parametrize(
    ("text", "key", "reply", "correct", "sure"),
    [
        (*STORED, STORED[1], True, True),
        ("What is 6 × 7?", "42", "It is 41.", False, True),
        ("Who had six wives?", "Henry VIII", "Henry VII", False, False),
        ("What is in fertiliser?", "nitrate", "nitrite", False, False),
        ("Which gas is it?", "carbon dioxide", "CO", False, False),
        ("Who wrote Tom Sawyer?", "Mark Twain", "Samuel Clemens", False, False),
    ],
)
async def test_the_model_is_not_asked_about_copies_numbers_and_names(text, key, reply, correct, sure):
    part = await grade(text, key, reply, NoModel())
    assert (part.correct, part.sure, part.entailment) == (correct, sure, False)


async def test_the_rules_alone_see_a_denial_too():
    reply = "No, you cannot restore it from the Trash, even within 14 days."
    part = await grade(*RESTORE, reply, NoModel(), "lexical")
    assert (part.correct, part.sure, part.entailment) == (False, False, False)


def test_only_a_key_in_words_may_need_the_model():
    def may_need_model(*parts):
        return Grader(Question(id="q", text="Which?", parts=list(parts))).may_need_model

    exact = [Part(expected=[key]) for key in ("42", "yes", "1969-07-20", "x > 4", "Not stated")]
    exact += Part(expected=["B"], options=["Owl", "Bat"]), Part(kind="decline")
    assert not may_need_model(*exact)
    assert may_need_model(*exact, Part(expected=["a physician"]))
