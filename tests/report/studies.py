"""Small studies with scripted answers, scored by the real scoring service."""

import random
from datetime import UTC, datetime

import msgspec

from windvane.report.model import Report
from windvane_api import (
    Analysis,
    ContentDesign,
    ContentResponse,
    ContentScoreRequest,
    CredibilityResponse,
    CredibilityScoreRequest,
    Document,
    Params,
    Part,
    Question,
    Run,
    Study,
    Subject,
)
from windvane_api.generations import Usage
from windvane_api.grading import GradeRequest
from windvane_api.responses import StoredResponse
from windvane_api.runs import Progress

HOSTILE = "<script>alert(1)</script> =1+1 \x00\x1b[31m \u202e</p></details>]]> [x](http://a.test) | @team"


def ward_questions(number):
    return [
        Question(
            id=f"Q{ward}",
            text=f"In ward {ward}, (a) how many patients enrolled, and (b) how many withdrew?",
            parts=[Part(expected=[str(100 + ward)]), Part(expected=[str(20 + ward)])],
            group="easy" if ward % 2 else "complex",
        )
        for ward in range(1, number + 1)
    ]


def ward_reply(ward, enrolled=True, withdrew=True):
    return (
        f"(a) {100 + ward if enrolled else 900} patients enrolled in ward {ward}.\n"
        f"(b) {20 + ward if withdrew else 77} patients withdrew from ward {ward}."
    )


def graded(model, *questions):
    """For each question a string, with + for a right repeat, - for a wrong one and ! for a failed call."""
    return [
        ContentResponse(
            model=model,
            question=f"Q{ward}",
            repeat=repeat,
            **(
                {"error": "No answer."}
                if sign == "!"
                else {"text": ward_reply(ward, sign == "+", sign == "+")}
            ),
        )
        for ward, signs in enumerate(questions, 1)
        for repeat, sign in enumerate(signs)
    ]


def ward_answers(model, skill, questions=6, repeats=5, variants=3):
    """Each part is right with the chance `skill`."""
    chance = random.Random(f"{model} {skill}")
    trials = [(0, repeat) for repeat in range(repeats)] + [(variant + 1, 0) for variant in range(variants)]
    return [
        ContentResponse(
            model=model,
            question=f"Q{ward}",
            variant=variant,
            repeat=repeat,
            variant_kind=[None, "typo", "polite", "lower_case"][variant],
            text=ward_reply(ward, chance.random() < skill, chance.random() < skill),
        )
        for ward in range(1, questions + 1)
        for variant, repeat in trials
    ]


async def content_report(client, responses, questions=None, name="Ward study", **analysis):
    wards = len({response.question for response in responses})
    questions = questions or ward_questions(wards)
    pages = [
        f"In ward {ward}, {100 + ward} patients enrolled. {20 + ward} patients withdrew from ward {ward}."
        for ward in range(1, wards + 1)
    ]
    document = Document(name="wards.pdf", pages=pages)
    graded = await client.grade(GradeRequest(questions=questions, responses=responses, document=document))
    marked = [
        msgspec.structs.replace(response, marks=marks)
        for response, marks in zip(responses, graded.grades, strict=True)
    ]
    request = ContentScoreRequest(
        questions=questions, responses=marked, document=document, analysis=Analysis(**analysis)
    )
    study = Study(
        models=[Subject(id=each, model="lab/m") for each in dict.fromkeys(each.model for each in responses)],
        design=ContentDesign(questions=questions, document=document),
        params=Params(temperature=0.7),
    )
    return Report(
        name, await client.score_content(request), run_of(responses), study, responses=stored(marked)
    )


async def credibility_report(client, responses, name="Weatherman", **analysis):
    responses = msgspec.convert(responses, list[CredibilityResponse])
    request = CredibilityScoreRequest(responses=responses, analysis=Analysis(**analysis))
    result = await client.score_credibility(request)
    return Report(name, result, run_of(responses, kind="credibility"), responses=stored(responses))


def stored(responses):
    return [
        msgspec.convert(msgspec.to_builtins(each) | {"id": str(at), "model": each.model}, StoredResponse)
        for at, each in enumerate(responses)
    ]


def run_of(responses, kind="content"):
    failed = sum(response.error is not None for response in responses)
    return Run(
        id="run_0123456789abcdef",
        name="study",
        kind=kind,
        status="succeeded",
        progress=Progress(total=len(responses), answered=len(responses) - failed, failed=failed),
        usage=Usage(input_tokens=600 * len(responses), output_tokens=30 * len(responses)),
        cost_usd=0.0123,
        elapsed_s=200,
        created_at=datetime(2026, 2, 3, 14, 5, tzinfo=UTC),
    )
