"""The size of a report, and the CPU time to render it, as a run grows and its replies get longer.

python -m tests.benchmarks.report_size
"""

import asyncio
import random
import tempfile
import time

from tests.report.studies import stored, ward_questions
from windvane.chassis.server import listen, own_url, serving
from windvane.chassis.settings import Settings
from windvane.report.html import render_html
from windvane.report.model import Report, worst_questions
from windvane.scoring.app import service
from windvane_api import AsyncClient, ContentResponse, ContentScoreRequest

TRIALS = [(0, repeat) for repeat in range(5)] + [(variant, 0) for variant in range(1, 6)]
RUNS = [(2, 10, 300), (5, 10_000, 2_000), (20, 500, 100_000)]  # Models, questions, characters in a reply.


def answers(models, questions):
    chance = random.Random(0)
    for model in range(models):
        for question in questions:
            for variant, repeat in TRIALS:
                grades = [chance.random() < 0.9 for _ in question.parts]
                yield ContentResponse(
                    model=f"m{model}", question=question.id, variant=variant, repeat=repeat, grades=grades
                )


async def measure(client, models, number, characters):
    questions = ward_questions(number)
    result = await client.score_content(ContentScoreRequest(questions=questions), answers(models, questions))
    worst = set(worst_questions(result))
    shown = stored([each for each in answers(models, questions) if each.question in worst])
    reply = "It is 42. " * (characters // 10)
    for response in shown:
        response.text = reply
        response.context = response.id  # So that no two replies are shown as one.
    began = time.process_time()
    page = render_html(Report("Size", result, questions=questions, responses=shown))
    print(
        f"{models * number * len(TRIALS):>9,} answers of {characters:>7,} characters, {models:>2} models: "
        f"{len(page.encode()) / 1e6:5.1f} MB in {time.process_time() - began:.1f} CPU-s"
    )


async def main():
    with tempfile.TemporaryDirectory() as home, listen("127.0.0.1", 0) as listener:
        settings = Settings.from_env({"WINDVANE_HOME": home})
        async with serving([service(settings)], settings, listener), AsyncClient(own_url(listener)) as client:
            for run in RUNS:
                await measure(client, *run)


if __name__ == "__main__":
    asyncio.run(main())
