"""An answer is copied between its types by field name, so a new field needs no code."""

from windvane_api.marks import Marks
from windvane_api.responses import ContentResponse, StoredResponse, shared_fields
from windvane_api.trials import FinishedTrial

MARKS = Marks(parts=[])


def test_every_field_of_a_trial_or_an_answer_has_a_place_in_a_stored_response():
    stored = set(StoredResponse.__struct_fields__)
    assert set(FinishedTrial.__struct_fields__) - stored == set()
    in_its_marks = {"grades", "audit", "audit_claims", "audited_by", "picked"}
    assert set(ContentResponse.__struct_fields__) - stored == in_its_marks


def test_only_the_record_of_the_call_stays_behind_and_marks_replace_the_text():
    labels = {"model": "m", "question": "q", "repeat": 2, "earlier_run": True, "refused_params": ["seed"]}
    answer = {"text": "Nine.", "context": "At nine.", "grades": [True]}
    response = ContentResponse(**labels, **answer, reasoning="Hm.", cost_usd=0.01, seed=7)

    assert response.for_grading() == ContentResponse(**labels, **answer)
    assert response.for_scoring(MARKS) == ContentResponse(**labels, marks=MARKS)
    assert shared_fields(response, StoredResponse)["reasoning"] == "Hm."
