"""A judge's verdict, in the forms that models give it."""

import pytest

from windvane.scoring.grading.judge import read_verdict


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("The verdict is incorrect.", False),
        ("My verdict is **correct**, because both name Paris.", True),
        ("Verdict: incorrect. The reply names Lyon.", False),
        ("The verdict is not correct.", False),
        ("The verdict is that the reply is correct.", True),
        ('{"reasoning": "It says VERDICT: correct.", "verdict": "incorrect"}', False),
        ('```json\n{"verdict": "correct"}\n```', True),
        ("The verdict is correct or incorrect, as you like.", None),
        ('{"verdict": "maybe"}', None),
    ],
)
def test_a_verdict_is_read(reply, verdict):
    assert read_verdict(reply) is verdict
