"""The ten questions of Miklos and Saffer (2025), as a question table with invented answers."""

# ruff: noqa: E501  (A reply reads best on one line.)

import pytest

from tests.formats.saving import read_questions
from windvane.scoring.grading.grader import Grader

CLOSING = "Please give a short and precise answer. Please answer in the same (letter) structure."
WORDINGS = {
    "SQ1": "Model fit (day level three-factor CFA) — report (a) χ² and df, (b) CFI and TLI, (c) RMSEA.",
    "SQ2": "Alternative models (direct comparison) — state (a) best two-factor model fit indices (χ², CFI, TLI, "
    "RMSEA), (b) Δχ² vs. three-factor with df and p, (c) one-factor model χ² and RMSEA.",
    "SQ3": "Descriptives of the final sample — give (a) age range and mean, (b) mean weekly work hours, "
    "(c) percent women.",
    "SQ4": "Procedure highlights (diary protocol) - state (a) number/timing of diary days, (b) reminder time "
    "and channels, (c) screening rule.",
    "SQ5": "Measures snapshot — report for Coordination Activities (a) item/source wording, (b) Likert range, "
    "(c) measurement frequency.",
    "CQ1": "Participant flow (percentages of registrants) — compute (a) no basic questionnaire, (b) excluded "
    "for no diary, (c) final inclusion rate.",
    "CQ2": "Retention and largest exclusion — (a) final inclusion rate (final N ÷ registrants), (b) share "
    "excluded for no basic questionnaire, (c) share excluded for no pre-pandemic remote option (and whether "
    "it’s the largest screen).",
    "CQ3": "Diary completion — (a) maximum possible day-level observations (5×N), (b) realized completion rate "
    "(actual ÷ maximum, %), (c) average completed days per participant (actual ÷ N, 2 decimals).",
    "CQ4": "Implied vs. analyzed diaries — (a) implied diaries (mean days × N), (b) absolute difference to "
    "analyzed days, (c) that difference as % of analyzed days.",
    "CQ5": "Gender ratios — (a) % men (100 − % women), (b) female:male ratio (% women ÷ % men), (c) express as "
    "“1 : X” (men per woman, 2 decimals).",
}
# id; part; value; expected; kind
KEY = """\
SQ1;a;χ²;112.46;
SQ1;a;df;41;
SQ1;b;CFI;.97;
SQ1;b;TLI;.96;
SQ1;c;;.045;
SQ2;a;χ²;388.10;
SQ2;a;CFI;.88;
SQ2;a;TLI;.85;
SQ2;a;RMSEA;.096;
SQ2;b;Δχ²;275.64;
SQ2;b;df;2;
SQ2;b;p;< .001;
SQ2;c;χ²;901.33;
SQ2;c;RMSEA;.150;
SQ3;a;age range;21-63;
SQ3;a;mean;38.2;
SQ3;b;;39.5 hours;
SQ3;c;;55.5%;
SQ4;a;number;5;
SQ4;a;timing;consecutive workdays|Monday to Friday;
SQ4;b;time;4 pm;
SQ4;b;channels;email and SMS;
SQ4;c;;Only days worked from home were kept;statement
SQ5;a;;Today I coordinated my tasks with colleagues;statement
SQ5;b;;1-5;
SQ5;c;;daily|every day|once a day;
CQ1;a;;12.5%;
CQ1;b;;7.5%;
CQ1;c;;50.0%;
CQ2;a;;50.0%;
CQ2;b;;12.5%;
CQ2;c;share;30.0%;
CQ2;c;largest;yes;
CQ3;a;;1000;
CQ3;b;;86.4%;
CQ3;c;;4.32;
CQ4;a;;860;
CQ4;b;;4;
CQ4;c;;0.46%;
CQ5;a;;44.5%;
CQ5;b;;1.25;
CQ5;c;;1 : 0.80;
"""
REPLIES = [
    ("SQ1", "+++", "(a) χ²(41) = 112.46, p < .001\n(b) CFI = 0.97, TLI = 0.96\n(c) RMSEA = 0.045 (90% CI .036-.055)"),
    ("SQ1", "+++", "(a) χ² and df: 112.46 and 41\n(b) CFI and TLI: .97 and .96\n(c) RMSEA: .045"),
    ("SQ1", "---", "(a) χ² = 112.46, df = 14\n(b) CFI = .96, TLI = .97\n(c) RMSEA = .054"),
    ("SQ2", "+++", "(a) Best two-factor model: χ²(43) = 388.10, CFI = .88, TLI = .85, RMSEA = .096\n(b) Δχ²(2) = 275.64, p < .001\n(c) One-factor model: χ²(44) = 901.33; RMSEA = .15"),
    ("SQ2", "+++", "**(a)** χ² = 388.1; CFI = .88; TLI = .85; RMSEA = .096 **(b)** Δχ² = 275.64, Δdf = 2, p<0.001 **(c)** χ² = 901.33, RMSEA = 0.150"),
    ("SQ2", "---", "(a) χ² = 388.10, CFI = .88, RMSEA = .096\n(b) Δχ²(2) = 275.64, p = .03\n(c) χ² = 388.10, RMSEA = .150"),
    ("SQ3", "+++", "(a) Ages ranged from 21 to 63 years (M = 38.2, SD = 9.9).\n(b) They worked 39.5 hours a week on average (SD = 6.1).\n(c) 55.5% were women."),
    ("SQ3", "+++", "(a) 21–63 years, mean 38.2\n(b) 39.5 h\n(c) 55.5"),
    ("SQ3", "---", "(a) Range 21-65, mean 38.2\n(b) M = 35.9 (SD = 39.5)\n(c) 44.5% women, 55.5% men"),
    ("SQ4", "+++", "(a) Five consecutive workdays.\n(b) Reminders went out at 4:00 p.m. by SMS and e-mail.\n(c) They kept only the days on which people worked from home."),
    ("SQ4", "---", "(a) Ten consecutive workdays.\n(b) At 4 am by email and SMS.\n(c) Participants had to be adults."),
    ("SQ4", "+-+", "(a) 5 days, Monday to Friday\n(b) 16:00, by email\n(c) Only days worked from home were kept."),
    ("SQ5", "+++", '(a) "Today, I coordinated my tasks with my colleagues."\n(b) 1 (strongly disagree) to 5 (strongly agree)\n(c) It was measured daily.'),
    ("SQ5", "---", "(a) The item is not given.\n(b) 1 to 7\n(c) Weekly"),
    ("CQ1", "+++", "(a) 50 of 400 registrants, or 12.5%, gave no basic questionnaire.\n(b) 30/400 = 7.5%\n(c) 200 ÷ 400 × 100 = 50%"),
    ("CQ1", "--+", "(a) 7.5% (b) 12.5% (c) 50%"),
    ("CQ2", "+++", "(a) 200 ÷ 400 = 0.50 (50%)\n(b) ≈ 12.5 %\n(c) 120/400 = 30%; yes, it is the largest screen."),
    ("CQ2", "+++", "(a) 50%\n(b) 12.5%\n(c) 30.0%, which is the largest exclusion."),
    ("CQ2", "++-", "(a) 50%\n(b) 12.5%\n(c) 30%. It is not the largest screen."),
    ("CQ3", "+++", "(a) 5 × 200 = 1,000 observations\n(b) 864 ÷ 1,000 = 86.4%\n(c) 864 ÷ 200 = 4.32 days per participant"),
    ("CQ3", "+--", "(a) Maximum possible day-level observations (5×N): 1000\n(b) 84.6%\n(c) 4.3"),
    ("CQ4", "+++", "(a) 4.3 × 200 = 860\n(b) |860 − 864| = 4 days\n(c) (4 / 864) × 100 ≈ 0.46%"),
    ("CQ4", "+--", "(a) 860\n(b) 864 - 860 = 14\n(c) 46%"),
    ("CQ5", "+++", "(a) 100 − 55.5 = 44.5% men\n(b) 55.5 ÷ 44.5 ≈ 1.247\n(c) 1 : 0.80"),
    ("CQ5", "+++", "(a) 44.5 % (b) 1.25:1 (c) 1:0.8 (0.80 men per woman)"),
    ("CQ5", "---", "(a) 55.5% (b) 0.80 (c) 1 : 1.25"),
]  # fmt: skip


@pytest.fixture(scope="module")
def questions():
    rows = [line.split(";") for line in KEY.splitlines()]
    lines = ["\t".join([*row, f"{WORDINGS[row[0]]} {CLOSING}"]) for row in rows]
    table = "\n".join(["id\tpart\tvalue\texpected\tkind\tquestion", *lines])
    return {question.id: question for question in read_questions(table.encode())}


@pytest.mark.parametrize(("name", "expected", "reply"), REPLIES, ids=[f"{row[0]}{row[1]}" for row in REPLIES])
def test_replies_are_graded(questions, name, expected, reply):
    grades = Grader(questions[name]).grade(reply).parts
    assert "".join("+" if result.correct else "-" for result in grades) == expected
