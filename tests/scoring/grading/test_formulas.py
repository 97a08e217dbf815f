"""Which keys are formulas, and what a formula cannot do to the grader."""

import asyncio
import subprocess
import sys

import pytest

from windvane.scoring.grading.grader import Grader
from windvane.scoring.grading.kinds.formula import parse_formula_key
from windvane_api.questions import Part, Question


def grade(reply, expected="x^2 - 1"):
    question = Question(id="q", text="What is it?", parts=[Part(expected=[expected])])
    return Grader(question).grade(reply).parts[0][:2]


@pytest.mark.parametrize(
    "name", ["B-52", "AC/DC", "C++", "O-", "x-ray", "H2O", "9/11", "Life of Pi", "tan", "(a)", "C:\\tmp"]
)
def test_a_name_is_no_formula(name):
    assert parse_formula_key(name, alone=True) is None


async def test_a_formula_that_never_ends_is_given_up_off_the_main_thread():
    assert await asyncio.to_thread(grade, r"\boxed{9^{9^{9^{9}}}}", "7") == (False, False)
    assert await asyncio.to_thread(grade, r"\boxed{(x - 1)(x + 1)}") == (True, True)


@pytest.mark.parametrize(
    ("reply", "key"), [("It has one root", "x^2 - 1"), ("two apples", r"\sqrt{2}"), ("four", "x > 4")]
)
def test_a_number_of_the_formula_in_words_is_not_the_formula(reply, key):
    assert grade(reply, key) == (False, False)


@pytest.mark.parametrize(("reply", "key"), [("x squared minus one", "x^2 - 1"), ("two pi", r"2\pi")])
def test_a_formula_in_words_is_not_surely_wrong(reply, key):
    assert grade(reply, key) != (False, True)


def test_a_reply_is_not_run_as_code(tmp_path):
    code = f"open('{tmp_path}/ran', 'w')"
    for reply in (code, rf"\boxed{{{code}}}", rf"$\text{{{code}}} + x$"):
        assert not grade(reply)[0]
    assert not list(tmp_path.iterdir())


def test_sums_start_no_worker_and_load_no_locale():
    script = r"""
import sys, psutil
from tests.scoring.grading.test_formulas import grade
assert grade(r"$6 \times 7 = \boxed{42}$", "42") == grade("It is 42!", "42") == (True, True)
assert not psutil.Process().children() and not {"sympy", "babel"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
