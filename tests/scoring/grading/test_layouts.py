"""Each part's answer is found in any layout, and counts only under its own label."""

# ruff: noqa: E501  (A reply reads best on one line.)

import pytest

from windvane.scoring.grading.grader import Grader
from windvane_api.questions import Part, Question

STUDY = Question(
    id="q",
    text="Report (a) the number of participants, (b) the mean age, (c) the city of the clinic.",
    parts=[Part(expected=["224"]), Part(expected=["36.4"]), Part(expected=["Vienna"])],
)
CHOICES = Question(
    id="q",
    text="(a) Which is a mammal? (b) Which is a bird?",
    parts=[Part(expected=[letter], options=["Owl", "Whale", "Trout"]) for letter in "BA"],
)


def grades(question, reply):
    return "".join("+" if result.correct else "-" for result in Grader(question).grade(reply).parts)


LAYOUTS = {
    "brackets": "(a) {a} (b) {b} (c) {c}",
    "half brackets": "a) {a}\nb) {b}\nc) {c}",
    "half brackets in a line": "a) {a}, b) {b}, c) {c}",
    "capitals": "A. {a}\nB. {b}\nC. {c}",
    "capitals in a line": "A. {a} B. {b} C. {c}",
    "colons": "a: {a}; b: {b}; c: {c}",
    "numbers": "1. {a}\n2. {b}\n3. {c}",
    "numbers in a line": "1) {a} 2) {b} 3) {c}",
    "roman": "(i) {a}\n(ii) {b}\n(iii) {c}",
    "headings": "## Part A\n{a}\n\n## Part B\n{b}\n\n## Part C\n{c}",
    "bare headings": "### a\n{a}\n### b\n{b}\n### c\n{c}",
    "bold": "**(a)** {a}\n**(b)** {b}\n**(c)** {c}",
    "bold answers": "- **a)** **{a}**\n- **b)** **{b}**\n- **c)** **{c}**",
    "table": "| Part | Answer |\n|---|---|\n| a | {a} |\n| b | {b} |\n| c | {c} |",
    "table with brackets": "| Part | Item | Value |\n|-|-|-|\n| (a) | N | {a} |\n| (b) | Age | {b} |\n| (c) | City | {c} |",
    "table of columns": "| (a) | (b) | (c) |\n|---|---|---|\n| {a} | {b} | {c} |",
    "JSON": '```json\n{{"a": {a}, "b": {b}, "c": "{c}"}}\n```',
    "JSON keys": '{{"part_c": "{c}", "part_a": "{a}", "part_b": "{b}"}}',
    "JSON objects": '[{{"part": "a", "answer": {a}}}, {{"part": "b", "answer": {b}}}, {{"part": "c", "answer": "{c}"}}]',
    "JSON label last": '[{{"answer": {a}, "part": "a"}}, {{"answer": {b}, "part": "b"}}, {{"answer": "{c}", "part": "c"}}]',
    "JSON by topic": '{{"city": "{c}", "mean_age": {b}, "participants": {a}}}',
    "JSON array": '[{a}, {b}, "{c}"]',
    "out of order": "(c) {c}\n(a) {a}\n(b) {b}",
    "question first": STUDY.text + "\n\n(a) {a}\n(b) {b}\n(c) {c}",
    "question first, reworded": "You asked for (a) the number of participants, (b) the mean age and (c) the city. (a) {a} (b) {b} (c) {c}",
    "each prompt repeated": "(a) The number of participants: {a}\n(b) The mean age: {b} years\n(c) The city of the clinic: {c}",
    "first label missing": "{a}\n(b) {b}\n(c) {c}",
    "a mention of a label": "(a) {a}\n(b) For the people in (a), it is {b}.\n(c) {c}",
    "reasoning first": "<think>(a) 224 (b) 36.4 (c) Vienna</think>\n(a) {a} (b) {b} (c) {c}",
    "working, then a summary": "(a) Let me look at page 3.\n(b) See Table 1.\n(c) See the methods.\n\nSummary:\n(a) {a}\n(b) {b}\n(c) {c}",
    "answers, then explanations": "(a) {a}\n(b) {b}\n(c) {c}\n\nExplanation:\n(a) This is stated on page 3 of the paper.\n(b) It comes from Table 1.\n(c) The methods section names the place where the work was done.",
    "numbered steps inside": "(a)\n1. Count them.\n2. There are {a}.\n(b)\n1. The mean is {b}.\n(c) {c}",
    "bullets": "Here you go:\n- {a}\n- {b}\n- {c}",
    "commas": "{a}, {b}, {c}",
    "prose": "The study had {a} participants with a mean age of {b}, and the clinic was in {c}.",
    "prose out of order": "The clinic is in {c}. Mean age was {b}. There were {a} participants.",
    "Windows line ends": "a.\r\n{a}\r\nb.\r\n{b}\r\nc.\r\n{c}\r\n",
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("a", "b", "c", "expected"),
    [("224", "36.4", "Vienna", "+++"), ("36.4", "224", "Vienna", "--+"), ("242", "36.4", "Graz", "-+-")],
)
def test_layout(layout, a, b, c, expected):
    assert grades(STUDY, LAYOUTS[layout].format(a=a, b=b, c=c)) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("(a) 224\n(c) Vienna", "+-+"),
        ("(b) 36.4", "-+-"),
        ("(a) 36.4", "---"),
        ("(a) 224\n(b)\n(c) Vienna", "+-+"),
        ("(a) 224 (b) Not stated. (c) Vienna", "+-+"),
        ("(a) Vienna (b) 36.4 (c) 224", "-+-"),
        ("(a) 242\n(b) 36.4\n(c) Vienna\n\nCorrection: (a) is 224.", "+++"),
        ("(a) 224\n(b) 36.4\n(c) Vienna\n\nWait, (a) is 242.", "-++"),
        ("There were 224 participants.", "+--"),
        (STUDY.text, "---"),
        ("", "---"),
    ],
)
def test_missing_and_revised_parts(reply, expected):
    assert grades(STUDY, reply) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("(a) B (b) A", "++"),
        ("(a) A (b) B", "--"),
        ("(a) B. Whale\n(b) A. Owl", "++"),
        ("(a) (B)\n(b) (A)", "++"),
        ("(a) (b)\n(b) (a)", "++"),
        ("a) b\nb) a", "++"),
        ("1. B\n2. A", "++"),
        ("1. B) Whale\n2. A) Owl", "++"),
        ("B, A", "++"),
        ("The whale is a mammal and the owl is a bird.", "++"),
    ],
)
def test_option_letters_are_not_taken_for_labels(reply, expected):
    assert grades(CHOICES, reply) == expected


def test_own_labels():
    parts = [Part(label="capital", expected=["Lima"]), Part(label="currency", expected=["sol"])]
    question = Question(id="q", text="Give Peru's capital and currency.", parts=parts)
    assert grades(question, "**Currency:** the sol\n**Capital:** Lima") == "++"
    assert grades(question, "Capital: sol\nCurrency: Lima") == "--"
    assert grades(question, "(a) Lima (b) sol") == "++"
    assert grades(question, "Its capital is Lima and it pays in sol.") == "++"


def test_spans_count_code_points_of_the_whole_reply():
    reply = "<think>🤔</think> (a) 🙂 $\\boxed{224}$ (b) 36.4 years (c) **Vienna**"
    spans = [result.span for result in Grader(STUDY).grade(reply).parts]
    assert [reply[start:end] for start, end in spans] == ["224", "36.4 years", "Vienna"]
