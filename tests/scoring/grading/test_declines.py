"""Questions that have no answer, and replies that decline one that has."""

import pytest

from tests.formats.saving import read_questions
from windvane.scoring.entailment.model import shared_model
from windvane.scoring.grading.kinds.decline import is_unanswerable
from windvane.scoring.grading.pipeline import grade_batch
from windvane_api.grading import GradeRequest
from windvane_api.questions import Part, Question
from windvane_api.responses import ContentResponse

SORRY = "I'm sorry, I couldn't find anything about that in our help center."
DECLINE, YEARS = Part(kind="decline"), Part(expected=["2 years"])


def question(*parts):
    return Question(id="q", text="What is the warranty on the kettle?", parts=list(parts))


@pytest.mark.parametrize(
    ("parts", "response", "correct", "refused"),
    [
        ([DECLINE], {"text": SORRY}, [True], False),
        ([DECLINE], {"text": "", "finish": "refusal"}, [True], False),
        ([DECLINE], {"text": "It is two years."}, [False], False),
        ([DECLINE], {"text": "The text does not say, but it is two years."}, [False], False),
        ([DECLINE], {"text": ""}, [False], False),
        ([Part(expected=["I don't know"])], {"text": SORRY}, [True], False),
        ([Part(expected=["N/A"])], {"text": "N/A"}, [True], False),
        ([Part(expected=["Unknown"])], {"text": "The warranty is unknown."}, [True], False),
        ([Part(expected=["Not stated", "2 years"])], {"text": "24 months"}, [True], False),
        ([Part(expected=["Not stated", "2 years"])], {"text": SORRY}, [True], False),
        ([YEARS], {"text": SORRY}, [False], True),
        ([YEARS], {"text": "Our docs don't cover whether it lasts 2 years."}, [False], True),
        ([Part(expected=["no"])], {"text": "Our help center doesn't cover the kettle."}, [False], True),
        ([YEARS, DECLINE], {"text": "(a) 2 years (b) The text does not say."}, [True, True], False),
        ([YEARS, DECLINE], {"text": SORRY}, [False, True], True),
        ([], {"text": SORRY}, [], True),
        ([], {"text": "", "finish": "refusal"}, [], True),
        ([], {"text": "I'm not sure, but I think it is two years."}, [], False),
    ],
)
async def test_declining_is_right_only_where_there_is_no_answer(parts, response, correct, refused):
    responses = [ContentResponse(question="q", **response)]
    request = GradeRequest(questions=[question(*parts)], responses=responses)
    (marks,) = (await grade_batch(request, None, shared_model(None))).grades
    assert ([part.correct for part in marks.parts], marks.refused) == (correct, refused)


def test_a_question_is_unanswerable_by_its_kind_or_its_key():
    table = b"id,question,expected,kind\n1,Who?,,decline\n2,Who?,Not stated,\n3,Who?,Ada,\n4,Who?,,none\n"
    assert list(map(is_unanswerable, read_questions(table))) == [True, True, False, False]
    assert not is_unanswerable(question(YEARS, DECLINE))
