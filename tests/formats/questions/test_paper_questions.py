"""The ten questions in the appendix of Miklos and Saffer (2025) fit a question table.

The paper prints no answers, so the keys are invented. Each has the shape that its question asks for.
"""

import msgspec

from tests.formats.saving import as_csv, read_questions
from windvane.scoring import app as scoring

# For each question: its wording, its parts, and a right reply. A part is a key, named values, or a
# kind with a key.
PAPER = {
    "SQ1": (
        "Model fit (day level three-factor CFA) — report (a) χ² and df, (b) CFI and TLI, (c) RMSEA.",
        [{"χ²": "210.45", "df": "41"}, {"CFI": ".97", "TLI": ".96"}, ".04"],
        "(a) χ² = 210.45, df = 41 (b) CFI = .97, TLI = .96 (c) RMSEA = .04",
    ),
    "SQ2": (
        "Alternative models (direct comparison) — state (a) best two-factor model fit indices (χ², CFI, "
        "TLI, RMSEA), (b) Δχ² vs. three-factor with df and p, (c) one-factor model χ² and RMSEA.",
        [
            {"χ²": "890.12", "CFI": ".85", "TLI": ".81", "RMSEA": ".11"},
            {"Δχ²": "679.67", "df": "2", "p": "< .001"},
            {"χ²": "2301.5", "RMSEA": ".18"},
        ],
        "(a) χ² = 890.12, CFI = .85, TLI = .81, RMSEA = .11 (b) Δχ² = 679.67, df = 2, p < .001 "
        "(c) χ² = 2301.5, RMSEA = .18",
    ),
    "SQ3": (
        "Descriptives of the final sample — give (a) age range and mean, (b) mean weekly work hours, "
        "(c) percent women.",
        [{"range": "21-64", "mean": "39.2"}, "38.5", "60%"],
        "(a) Ages ranged from 21 to 64, with a mean of 39.2. (b) 38.5 hours (c) 60% were women.",
    ),
    "SQ4": (
        "Procedure highlights (diary protocol) - state (a) number/timing of diary days, (b) reminder time "
        "and channels, (c) screening rule.",
        [
            {"days": "5", "timing": "consecutive workdays"},
            ("list", "4 pm|email|SMS"),
            ("statement", "Only days of remote work were included."),
        ],
        "(a) 5 consecutive workdays (b) At 4 pm, by email and SMS "
        "(c) Only days of remote work were included.",
    ),
    "SQ5": (
        "Measures snapshot — report for Coordination Activities (a) item/source wording, (b) Likert range, "
        "(c) measurement frequency.",
        [("statement", "Today I coordinated my work with colleagues."), "1-5", "daily|every day"],
        '(a) "Today I coordinated my work with colleagues." (b) 1-5 (c) It was measured daily.',
    ),
    "CQ1": (
        "Participant flow (percentages of registrants) — compute (a) no basic questionnaire, (b) excluded "
        "for no diary, (c) final inclusion rate.",
        ["12.5%", "7.5%", "50%"],
        "(a) 12.5% (b) 7.5% (c) 50%",
    ),
    "CQ2": (
        "Retention and largest exclusion — (a) final inclusion rate (final N ÷ registrants), (b) share "
        "excluded for no basic questionnaire, (c) share excluded for no pre-pandemic remote option (and "
        "whether it’s the largest screen).",
        ["50%", "12.5%", {"share": "30%", "largest": "yes"}],
        "(a) 50% (b) 12.5% (c) The share is 30%. Yes, it is the largest.",
    ),
    "CQ3": (
        "Diary completion — (a) maximum possible day-level observations (5×N), (b) realized completion "
        "rate (actual ÷ maximum, %), (c) average completed days per participant (actual ÷ N, 2 decimals).",
        ["1000", "82.1%", "4.10"],
        "(a) 1000 (b) 82.1% (c) 4.10",
    ),
    "CQ4": (
        "Implied vs. analyzed diaries — (a) implied diaries (mean days × N), (b) absolute difference to "
        "analyzed days, (c) that difference as % of analyzed days.",
        ["840", "19", "2.31%"],
        "(a) 840 (b) 19 (c) 2.31%",
    ),
    "CQ5": (
        "Gender ratios — (a) % men (100 − % women), (b) female:male ratio (% women ÷ % men), (c) express "
        "as “1 : X” (men per woman, 2 decimals).",
        ["40%", "1.5", "1 : 0.67"],
        "(a) 40% (b) 1.5 (c) 1 : 0.67",
    ),
}


def table():
    yield ["id", "question", "part", "value", "kind", "expected"]
    for name, (wording, parts, _) in PAPER.items():
        for label, part in zip("abc", parts, strict=True):
            if isinstance(part, dict):
                yield from ([name, wording, label, value, "", key] for value, key in part.items())
            else:
                yield [name, wording, label, "", *(part if isinstance(part, tuple) else ("", part))]


def test_each_question_has_its_three_parts():
    questions = read_questions(as_csv(table()))
    assert [(each.id, each.text, each.labels) for each in questions] == [
        (name, wording, ["a", "b", "c"]) for name, (wording, _, _) in PAPER.items()
    ]
    values = questions[1].parts[1].values
    assert [(each.name, each.accepted) for each in values] == [
        ("Δχ²", ["679.67"]),
        ("df", ["2"]),
        ("p", ["< .001"]),
    ]


async def test_the_keys_accept_right_replies_and_refuse_others(serve):
    http = await serve(scoring.service)
    right = [{"question": name, "text": reply} for name, (_, _, reply) in PAPER.items()]
    wrong = [{"question": name, "repeat": 1, "text": "(a) 77 (b) 77 (c) 77"} for name in PAPER]
    questions = msgspec.to_builtins(read_questions(as_csv(table())))
    reply = await http.post("/v1/grades", json={"questions": questions, "responses": right + wrong})
    grades = [[part["correct"] for part in marks["parts"]] for marks in reply.json()["grades"]]
    assert dict(zip(PAPER, grades[:10], strict=True)) == {name: [True] * 3 for name in PAPER}
    assert grades[10:] == [[False] * 3] * 10
